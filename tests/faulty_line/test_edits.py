"""Which edits of a statement are tried. Those that could only crash are not worth a run."""

import ast

import pytest

from grader.instrument.outline import Outline
from grader.instrument.sight import Observed
from grader.instrument.trial_edits import trial_edits


def mends(source, at, ranks, *, unset=(), fractional=(), cost=1):
    outline = Outline([ast.parse(source)], "script")
    observed = Observed(ranks, set(fractional), {at: set(unset)}, set(), [97.5], is_tall=False)
    statement = outline.statements[at]
    edits = trial_edits(outline, statement, cost, observed)
    return [edit.mended(statement).strip() for edit in edits]


def test_a_variable_is_not_read_before_it_has_a_value():
    source = "a = 1\nb = 2\nfor i in range(3):\n    c = a\n    d = c"
    ranks = dict.fromkeys("abcdi", 0)
    assert {"c = b", "c = d", "c += a"} <= set(mends(source, 3, ranks))
    found = set(mends(source, 3, ranks, unset="cd"))
    assert "c = b" in found and found.isdisjoint({"c = c", "c = d", "c += a"})


def test_a_comprehensions_variable_is_used_only_inside_it():
    found = mends("a = 1\nv = [1]\nc = sum(a for e in v) / a", 2, {"a": 0, "v": 1, "c": 0})
    assert "c = sum((e for e in v)) / a" in found
    assert "c = sum((a for e in v)) / e" not in found


def test_an_index_is_not_replaced_by_a_fraction():
    source, ranks = "i = j = 0\nf = 0.5\nv = [1]\nc = v[i]", dict.fromkeys("ijfc", 0) | {"v": 1}
    found = mends(source, 3, ranks, fractional="f")
    assert "c = v[j]" in found and "c = v[f]" not in found


def test_a_fits_data_is_not_taken_for_a_count():
    source = "import numpy as np\nx = y = [1]\nc = np.polyfit(x, y, 1)"
    assert "c = np.polyfit(x, y ** 2, 1)" in mends(source, 2, {"x": 1, "y": 1}, cost=2)


def test_each_other_column_is_tried_once():
    found = mends("t = {}\nt['z'] = t['y'] + t.x + t['x']\nc = t.y", 2, {"t": 2, "c": 1})
    assert [found.count(f"c = t.{column}") for column in "xy"] == [1, 0]


@pytest.mark.parametrize(
    ("source", "cost", "mended"),
    [
        ("for i in v:\n    r = v - i\nc = sum(r)", 2, "c = sum(v - i)"),
        ("import numpy as np\nc = v @ r * M", 2, "c = np.outer(v, r) @ M"),
        ("c = [sum(e) for e in M]", 1, "c = [sum(e) ** 2 for e in M]"),
        ("c = zip(M)", 1, "c = zip(*M)"),
        ("c = 1e10", 1, "c = 1e-10"),
        ("c = 10 ^ -10", 1, "c = 10 ** (-10)"),
        ("c = M.sum(axis=0) / M.max(axis=0)", 2, "c = M.sum(axis=1) / M.max(axis=1)"),
        ("r = v = 0\nv2 = r2 = 0\nc = v * v2", 2, "c = r * r2"),
        ("v = 0\nc = v % i", 1, "c = v // (len(v) // i)"),
        ("c = M[0][1] / M[1][1]", 1, "c = M[0][1] / M[0][0]"),
        ("c = v[:-1]", 2, "c = v[1:]"),
        ("c = M['x{i}']", 1, "c = M[f'x{i}']"),
        ("c = sum(abs(v))", 2, "c = abs(sum(v))"),
        ("c = range(1, i + 1)", 1, "c = range(0, i)"),
        ("c = v**2 - r**2", 2, "c = (v - r) ** 2"),
        ("c = abs(v) - abs(r)", 2, "c = abs(v - r)"),
        ("c = v - i", 2, "c = v - v.mean()"),
        ("import numpy as np\nc = v / i", 2, "c = v / np.linalg.norm(v)"),
        ("c = ols('y ~ a + b')", 1, "c = ols('y ~ a * b')"),
        ("c = M.dot(v)", 1, "c = v.dot(M)"),
        ("c = solve(M, v)", 3, "c = solve(M, M.T @ v)"),
        ("c = polyfit(v, r, 1)", 2, "c = polyfit(v, r, 1, w=v)"),
        ("c = i in v", 1, "c = i not in v"),
        ("c = sum(v)", 3, "c = sum(v[1:])"),
        ("c = M.mean() / M.std()", 2, "c = M.mean(axis=0) / M.std(axis=0)"),
        ("for i in v:\n    r[i] = v[i] - M[i][0]", 2, "r[i] = (v[i] - M[i][0]) / M[i][i]"),
    ],
    ids=[
        *("stale", "two-products", "gathered", "star", "exponent-sign", "caret", "twice", "twins"),
        *("dealt-out", "on-the-diagonal", "other-end", "unformatted", "nested", "shifted"),
        *("squared-apart", "called-apart", "own-mean", "own-length", "model", "pair", "factor"),
        *("weights", "membership", "stretch", "like-calls", "pivot"),
    ],
)
def test_a_slip_has_its_mend_among_the_edits(source, cost, mended):
    last = source.count("\n")
    assert mended in mends(source, last, {"v": 1, "r": 1, "M": 2, "i": 0}, cost=cost)


def test_edits_that_only_wrap_a_value_come_after_those_that_add_nothing():
    found = mends("M = 0\nc = M[0, 1] @ M", 1, {"M": 2, "c": 1})
    assert found.index("c = M[1, 0] @ M") < found.index("c = M.T[0, 1] @ M")


@pytest.mark.parametrize("adding", ["v.append({})", "v += [{}]", "v[0] = {}"])
def test_a_list_is_never_put_into_itself(adding):
    found = mends("v = w = r = []\n" + adding.format("r"), 1, {"v": 1, "w": 1, "r": 1})
    assert adding.format("w") in found and adding.format("v") not in found


def test_a_number_that_the_task_states_is_tried():
    assert "c = percentile(v, 97.5)" in mends("c = percentile(v, 90)", 0, {"v": 1}, cost=2)


def test_an_edit_says_whether_it_keeps_to_the_numbers_of_the_task():
    outline, traits = Outline([ast.parse("held = 3")], "script"), {}
    (statement,), stated = outline.statements, [3, 4]
    observed = Observed({"held": 0}, set(), {0: set()}, set(), stated, is_tall=False)
    for edit in trial_edits(outline, statement, 1, observed):
        traits[edit.mended(statement)] = edit.traits(outline, statement, stated)
    assert "changes a stated number" in traits["held = 2"]
    assert "changes a stated number" not in traits["held = 4"]
