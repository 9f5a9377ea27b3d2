"""What went into which value, in scripts with shared functions, loops that print and iterations."""

import ast

import pytest

import grader
from grader.instrument.outline import TICK, Outline
from grader.instrument.points import AT, points_of
from grader.runtime.tracer import Tracer
from tests.faulty_line.fitting import located
from tests.faulty_line.test_faulty_line import MARK, marked

MEAN = "def mean(v):\n    return sum(v) / len(v)\n"
RECURSIVE = """
beta, P, squares, seen = np.zeros(2), 100 * np.eye(2), 0, 0
names = ["seventies", "eighties", "nineties"]
for u, target in zip(rates.inflation, rates.interest):
    a = np.array([1, u])
    miss = target - a @ beta
    gain = P @ a / (0.9 + a @ P @ a)
    beta = beta + gain * miss
    P = {}  # FIX
    squares = squares + miss**2
    seen = seen + 1
    if seen % 40 == 0:
        print(names.pop(0), "=", np.round(beta, 4))
print("forecast RMSE =", round((squares / seen) ** 0.5, 4))
print("batch =", np.round(np.polyfit(rates.inflation, rates.interest, 1)[::-1], 4))
"""


def lines_behind(source):
    """For each value that is printed, the lines that went into it."""
    outline = Outline([ast.parse(source)], "script")
    points = points_of(outline, with_parts=False)
    tracer = Tracer(points, in_full=False)
    names = {AT: tracer.at, TICK: lambda *_: True}
    for unit in range(len(outline.units)):
        own = [p.watched(at) for at, p in enumerate(points) if p.statement.unit == unit]
        exec(outline.code(unit, own), names)
    return [
        {p.statement.node.lineno for at, p in enumerate(points) if int(bits, 16) >> at & 1}
        for bits in (point["lineage"] for point in tracer.report() if point["kind"] == "printed")
    ]


def test_each_call_of_a_function_has_its_own_lineage():
    source = MEAN + "a = [1]\nb = [2]\nprint(mean(a))\nprint(mean(b))"
    assert lines_behind(source) == [{2, 3, 5}, {2, 4, 6}]


def test_a_statement_that_calls_a_function_twice_has_both_lineages():
    source = "def f(k):\n    if k:\n        return 1\n    return 2\nprint(f(1) + f(0))"
    assert lines_behind(source) == [{2, 3, 4, 5}]


def test_a_lambdas_result_comes_from_what_each_call_gives_it():
    source = "twice = lambda v: 2 * v\na = 1\nb = 2\nc = twice(a)\nd = twice(b)\nprint(d)"
    assert lines_behind(source) == [{1, 3, 5, 6}]


def test_an_item_that_a_function_puts_into_its_argument_reaches_the_caller():
    source = "def fill(t):\n    t[0] = 1\ndef spare(t):\n    t = [0]\n    t[0] = 2\n"
    (lines,) = lines_behind(source + "table = [0]\nfill(table)\nspare(table)\nprint(table[0])")
    assert 2 in lines and 5 not in lines


def test_an_item_owes_nothing_to_the_others_in_its_container():
    source = "d = {}\na = 1\nd['a'] = a\nb = 2\nd['b'] = b\nprint(b)\nprint(d['b'])"
    assert lines_behind(source) == [{4, 6}, {1, 2, 3, 4, 5, 7}]


@pytest.fixture
def headline(warm):
    def headline(exercise, rest):
        source = (exercise := grader.load(exercise)).starter + rest
        result = warm.grade(exercise, grader.Submission("ada", MARK.sub("", source).encode()))
        note = next((note for note in result.notes if note.fault), None)
        assert note and note.line == marked(source)
        return note

    return headline


def test_an_edit_that_squares_a_counter_does_not_end_the_search(headline):
    headline("recursive-least-squares", RECURSIVE.format("(P - np.outer(gain, a) * P) / 0.9"))


def test_an_iteration_goes_astray_at_its_first_wrong_turn(warm, tmp_path):
    (path := tmp_path / "recursive-least-squares/ada.py").parent.mkdir()
    rest = RECURSIVE.format("P - np.outer(gain, gain) + np.eye(2) / 3")
    path.write_text(grader.load(path.parent.name).starter + rest)
    _, ((signs, is_faulty), *_) = located(warm, path)
    assert ["goes astray first" in each for each in signs] == is_faulty


def test_a_line_that_prints_every_value_may_crash_on_other_data(headline):
    rest = """
import math
def show(name, value):
    print(name, "=", np.round(value, 4))
A = np.column_stack([np.ones(len(y)), clay, sand])
beta = np.linalg.pinv(A) @ y
show("rank", np.linalg.matrix_rank(A))
show("beta", beta)
total = 0
for entry in beta:
    total += entry * 2  # FIX
show("length", math.sqrt(total))
"""
    headline("minimum-norm", rest)


def test_a_number_is_not_taken_from_inside_an_array_that_the_same_line_prints(headline):
    rest = """
times = lambda w: A * w  # FIX
for name, value in ("rank", np.linalg.matrix_rank(A)), ("Au", times(u)), ("Av", times(v)):
    print(name, "=", value)
"""
    headline("rank-and-collinearity", rest)


def test_a_scripts_own_method_is_not_taken_for_numpys_rounding(headline):
    rest = """
class Fit:
    def around(self, r):
        return 1 - np.tanh(r).sum() / 7  # FIX
print("R^2:", Fit().around(y - A @ beta))
"""
    headline("fit-a-line", rest)


def test_a_call_passes_the_default_that_it_leaves_out():
    outline = Outline([ast.parse("def f(v, k=1):\n    return v * k\nc = f(3)")], "script")
    *_, omitted = (p for p in points_of(outline, with_parts=False) if p.writes == "0:k" and p.slot)
    names = {AT: lambda _, default: default + 1, TICK: lambda *_: True}
    exec(outline.code(0), names)
    exec(outline.code(1, [omitted.watched(0, replacing=True)]), names)
    assert names["c"] == 6


@pytest.mark.parametrize(
    "source",
    [
        "import math\ndef sqrt(v, k=1):\n    return v\nprint(math.sqrt(4))",
        "def f(v):\n    return v\nprint(f(1))\ndef f(v, k=1):\n    return v",
        "class C:\n    def abs(self, v, k=1):\n        return k\nprint(abs(1))",
    ],
    ids=["library", "defined twice", "method"],
)
def test_a_default_is_not_passed_to_another_function_of_the_same_name(source):
    assert len(lines_behind(source)) == 1


def test_a_librarys_own_kind_of_error_is_followed_back(headline):
    rest = """
import statistics
guesses = [beta[0] + beta[1] * u for u in x[1:]]  # FIX
print("R^2:", round(statistics.correlation(guesses, list(y)) ** 2, 4))
"""
    headline("fit-a-line", rest)


def test_a_wrong_value_that_is_a_number_from_the_starter_is_not_said_to_be_typed_in(warm):
    lasso = grader.load("lasso")
    *rest, last = lasso.solution.strip().split("\n")
    assert "largest lambda" in last
    source = "\n".join([*rest, 'print("largest lambda =", lam)'])
    result = warm.grade(lasso, grader.Submission("ada", source.encode()))
    assert result.diagnoses == ("constant-value",)


def test_a_quantity_that_cures_is_not_said_to_be_meant_if_the_mend_gives_another(headline):
    rest = """
logs = np.log(gdp["gdp"][10:]).to_numpy()  # FIX
g, c = np.exp(np.polyfit(np.arange(len(logs)), logs, 1))
forecast = c * g ** (len(gdp) - 1)
print(f"c = {c:.4f}\\ng = {g:.4f}\\ndoubling time = {np.log(2) / np.log(g):.4f}")
print(f"forecast = {forecast:.4f}\\ntoo high by = {forecast - gdp['gdp'].iloc[-1]:.4f}")
"""
    assert "fitted values" not in headline("exponential-growth", rest).message
