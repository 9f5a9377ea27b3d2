"""The cases are model-written. Each has its mended line after `# FIX:`, which is cut off."""

import json
import re
import textwrap
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

import grader
from grader.grading.schedule import Schedule
from grader.intake.script import as_submission

CASES = Path(__file__).parent / "cases"
ROOT = Path(__file__).parents[2]
FUEL = Path(__file__).parents[1] / "homework/cases/fuel"
MARK = re.compile(r" *# FIX.*")
DATA = "import numpy as np\nx = np.array([0., 1., 2., 3.])\ny = np.array([1., 4., 4., 7.])\n"
SUMS = """\
n = len(x)
sx = sy = sxx = sxy = 0
for i in range(n):
    sx += x[i]
    sy += y[i]
    sxx += x[i] ** 2
    sxy = x[i] * y[i]
b1 = (n * sxy - sx * sy) / (n * sxx - sx**2)
b0 = (sy - b1 * sx) / n
r2 = 1 - np.sum((y - b0 - b1 * x) ** 2) / np.sum((y - y.mean()) ** 2)
print(f"beta0={round(b0, 4)}, beta1={round(b1, 4)}")
print("R^2:", round(r2, 4))
"""
ONLY_A_SOLUTION = """
title: Spread
data: {v: [2.5, 4.0, 7.5, 11.0, 3.5]}
starter: v = [2.5, 4.0, 7.5, 11.0, 3.5]
solution: |
  v = [2.5, 4.0, 7.5, 11.0, 3.5]
  cubes = [each**3 for each in v]
  moment = sum(cubes) / len(v)
  print("size =", round(moment ** (1 / 3), 4))
expected_stdout: size = 7.2117
"""


def marked(source):
    return next(n for n, line in enumerate(source.split("\n"), 1) if MARK.search(line))


@pytest.fixture
def assess(warm, fit_a_line):
    def assess(source, exercise=fit_a_line):
        return warm.assess(exercise, grader.Submission("ada", MARK.sub("", source).encode()))

    return assess


@pytest.fixture
def grade(assess):
    return lambda *arguments: assess(*arguments).result


@pytest.mark.parametrize(
    "path", sorted(set(CASES.glob("*/*.py")) - set(CASES.glob("unmarked/*"))), ids=lambda p: p.stem
)
def test_the_headline_has_the_faulty_line(grade, path):
    source = path.read_text()
    result = grade(source, grader.load(path.parent.name))
    assert (result.verdict, result.notes[0].line) == ("wrong", marked(source))
    assert result.notes[0].fault
    if path.stem in ("slice-broadcast", "shadowed-k", "portuguese-floor"):
        assert set(result.diagnoses) <= {"broadcast-residual"}
        assert "could not be confirmed" not in " ".join(note.message for note in result.notes)


@pytest.mark.parametrize(
    ("name", "line"),
    [("mean-of-dot", 5), ("integer-elimination", 5), ("unsummed-r2", 6), ("diverged-descent", 8)],
)
def test_a_slip_with_no_name_has_a_line(grade, name, line):
    result = grade((CASES / f"unmarked/other--{name}.py").read_text())
    assert (result.notes[0].line, result.diagnoses) == (line, ())


def test_it_says_what_was_computed_what_was_meant_and_what_holds(assess):
    assessment = assess(DATA + SUMS)
    note = assessment.result.notes[0]
    assert (note.line, note.fault, note.id) == (10, "Σxy", "")
    assert note.message == (
        "After the loop `sxy` is 21. With Σxy = 33 in its place, everything is right."
    )
    assert [(step.line, step.meaning) for step in note.holds] == [
        (4, "`n`"),
        (7, "`sx` = Σx"),
        (8, "`sy` = Σy"),
        (9, "`sxx` = Σx²"),
    ]
    assert [(m.line, m.code) for m in assessment.mends] == [(10, "    sxy += x[i] * y[i]")]
    assert b"+= x[i] * y[i]" not in msgspec.json.encode(assessment.result)


@pytest.mark.parametrize(
    ("steps", "mended"),
    [
        (
            "m = sum(x) / len(x)\n"
            "sxx = sum(v**2 for v in x)  # FIX\n"
            "b1 = sum((v - m) * w for v, w in zip(x, y)) / sxx\n",
            "(v - m) ** 2",
        ),
        (
            "class Sums:\n"
            "    def __init__(self, u, v):\n"
            "        self.n, self.u, self.uu, self.uv = len(u), u.sum(), u @ u, u @ v\n"
            "s = Sums(x, y)\n"
            "sxx = s.uu - s.u**2  # FIX\n"
            "b1 = (s.uv - s.u * y.mean()) / sxx\n",
            "/ s.n",
        ),
    ],
    ids=["not centred", "an object's field"],
)
def test_a_mend_of_several_tokens_is_found(assess, steps, mended):
    source = DATA + steps + "b0 = y.mean() - b1 * x.mean()\n" + SUMS[SUMS.index("r2 =") :]
    (mend,) = assess(source).mends
    assert mend.line == marked(source)
    assert mended in mend.code


def test_the_same_step_is_the_same_fault_under_any_name(grade):
    other = SUMS.replace("sxy = x[i] * y[i]", "sxy += x[i] + y[i]").replace("sxy", "produkt")
    assert grade(DATA + other).notes[0].fault == "Σxy"


@pytest.mark.parametrize(
    "rest",
    [
        "r = (v for v in y - A @ beta)  # FIX\nprint(sum(r), file=__import__('sys').stderr)\n"
        "rss = sum(v * v for v in r)",
        "parts = [[0.0]] * 4  # FIX\nfor i in range(4):\n    parts[i][0] = (y - A @ beta)[i] ** 2\n"
        "rss = np.sum(parts)",
        "rss = 0\nfor e in y - A @ beta:\n    square = e * e\nrss += square  # FIX",
        "def total(v):\n    return np.abs(v).sum() ** 2 / 7  # FIX\nrss = total(y - A @ beta)",
        "ybar = x.mean()  # FIX\nrss = np.sum((y - ybar - beta[1] * (x - x.mean())) ** 2)",
        "class Fit:\n    def __init__(self):\n        self.rss = 0\n    def run(self):\n"
        "        rss = np.sum((y - A @ beta) ** 2)  # FIX\nfit = Fit()\nfit.run()\nrss = fit.rss",
        "def left(v):\n    return np.sum((v - A @ beta) ** 2)\nrss = left(x)  # FIX",
        "fitted = A @ beta\nother = fitted\nr = fitted  # FIX\nr -= y\n"
        "rss = np.sum(r * (other - y))",
        "r = y - A @ beta\nrss = 0\nfor e in r:\n    rss + e * e  # FIX",
        "def total(v, power=3):  # FIX\n    return np.sum(np.abs(v) ** power)\n"
        "rss = total(y - A @ beta)",
        "model = lambda t: beta[0] - beta[1] * t  # FIX\nrss = np.sum((y - model(x)) ** 2)",
        "middle = x.mean  # FIX\nrss = np.sum((y - y.mean() - beta[1] * (x - middle)) ** 2)",
        "def left():\n    total = np.sum((y - A @ beta) ** 2)  # FIX\nrss = left()",
    ],
    ids=[
        *("generator", "repeated-row", "indent", "rewritten", "wrong-mean", "local", "call"),
        *("copy", "discarded", "default", "lambda", "uncalled", "return"),
    ],
)
def test_kinds_of_slip(grade, fit_a_line, rest):
    source = f"{fit_a_line.starter}{rest}\nprint('R^2:', round(1 - rss / y.var() / len(y), 4))"
    assert [note.line for note in grade(source).notes if note.fault] == [marked(source)]


FIT = "class Fit:\n    def run(self):\n        self.r = y - A @ beta\n"


@pytest.mark.parametrize(
    ("rest", "mended"),
    [
        (
            "k = len(beta)\nr = y - A @ np.eye(k) @ beta\n"
            "rss = sum(r[i] ** 2 for i in range(k))  # FIX",
            "len(",
        ),
        ("S = np.cov(x, y - A @ beta) * (len(x) - 1)\nrss = S[0, 0]  # FIX", "S[1, 1]"),
        ("k = 1,000  # FIX\nrss = np.sum((y - A @ beta) ** 2) * k / 1000", "k = 1000"),
        (FIT + "        return self.r  # FIX\nrss = sum(Fit().run().r ** 2)", "return self"),
        (FIT + "f = Fit()\nf.r = y\nf.run  # FIX\nrss = f.r @ f.r", "f.run()"),
        (
            "def left():\n    r = y - A @ beta\n    return  # FIX\nrss = sum(left() ** 2)",
            "return r",
        ),
        (
            "def blank():\n    return np.array([0] * len(y))  # FIX\n"
            "r = blank()\nr[:] = y - A @ beta\nrss = r @ r",
            "astype(float)",
        ),
        (
            "def left():\n    for e in y - A @ beta:\n        yield e\n"
            "r = left()  # FIX\ntotal = sum(r)\nrss = sum(e * e for e in r)",
            "list(left())",
        ),
        (
            "def left(b=np.zeros(2)):\n    return y - A @ b\nr = left()  # FIX\nrss = r @ r",
            "left(beta)",
        ),
        (
            "fit, mean, rss = A @ beta, y.mean(), 0\nfor i in range(len(y)):\n"
            "    rss += (fit[i] - mean) ** 2  # FIX",
            "y[i]",
        ),
        (
            "ones, xs = A[0], A[1]  # FIX\nrss = np.sum((y - beta[0] * ones - beta[1] * xs) ** 2)",
            "A[:, 0], A[:, 1]",
        ),
        (
            "def left(values):\n    values - A @ beta  # FIX\nrss = sum(left(y) ** 2)",
            "return values",
        ),
        (
            "third = np.mean([0, 0, 1]).round(1)  # FIX\n"
            "rss = 3 * third * np.sum((y - A @ beta) ** 2)",
            "third = np.mean([0, 0, 1])",
        ),
        ("k = '1 2'.split()[1]  # FIX\nrss = np.sum((y - A @ beta) ** 2) * k / 2", "float("),
    ],
    ids=[
        *("length", "diagonal", "thousands", "self", "method", "bare-return"),
        *("returned-integers", "own-generator", "omitted-argument"),
        *("entry", "both-of-a-pair", "unreturned-expression", "rounded-call", "text"),
    ],
)
def test_kinds_of_mend(assess, fit_a_line, rest, mended):
    source = f"{fit_a_line.starter}{rest}\nprint('R^2:', round(1 - rss / y.var() / len(y), 4))"
    (mend,) = assess(source).mends
    assert mend.line == marked(source) and mended in mend.code


def test_a_mend_may_end_a_broadcast_that_printed_the_right_value_among_others(grade):
    source = """\
import numpy as np
y = np.array([4., 9., 5., 12., 7.])
column = np.ones((len(y), 1))
c = np.linalg.solve(column.T @ column, column.T @ y)
level = column * c  # FIX
print("c =", round(c[0], 4))
print("residuals =", np.round(y - level, 4))
print("RSS =", round(np.sum((y - level) ** 2), 4))
"""
    assert grade(source, grader.load("mean-as-a-fit")).notes[0].line == marked(source)


def test_a_value_that_a_crash_prevents_is_not_found_in_an_earlier_zero(grade):
    exercise = grader.load("orthogonal-residuals")
    source = """\
import numpy as np
x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])
A = np.vander(x, 2, increasing=True)
r = y - A @ np.linalg.lstsq(A, y)[0]
second = A[1]  # FIX
print("residuals:", r.round(4))
print("R^2:", round(1 - r.var() / y.var(), 4))
print("dot with ones:", round(r.sum(), 4))
print("dot with x:", round(r @ second, 4))
"""
    assert [note.line for note in grade(source, exercise).notes if note.fault] == [marked(source)]


def test_a_script_that_overflows_can_be_cured(grade, fit_a_line):
    source = fit_a_line.starter + textwrap.dedent("""\
        r2 = np.exp(np.cos(x).sum() ** 2 + 1000)  # FIX
        print("R^2:", round(r2, 4))""")
    assert [note.line for note in grade(source).notes if note.fault] == [marked(source)]


def test_a_typed_in_degree_is_shown_on_the_example(grade):
    source = "import numpy as np\ndef fit(x, y, degree):\n"
    source += "    A = np.vander(x, 3 + 1, increasing=True)  # FIX\n"
    source += "    return np.linalg.lstsq(A, y, rcond=None)[0]\n"
    result = grade(source, grader.load("polynomial-function"))
    assert result.notes[0].line == marked(source) and result.example


def test_of_two_lines_that_can_be_mended_it_names_the_one_that_spoils_a_step(grade, fit_a_line):
    source = fit_a_line.starter + textwrap.dedent("""\
        one = np.sum((y - A @ beta) ** 2)
        two = np.mean((y - y.mean()) ** 2)  # FIX
        print("R^2:", round(1 - one / two, 4))""")
    assert grade(source).notes[0].line == marked(source)


def test_two_lines_that_are_as_good_for_a_mend_are_both_shown(grade):
    source = """\
import numpy as np
def predict(x, y, x0, tau):
    z = (x - x0) / tau
    nearness = np.exp(-0.5 * z * z)
    line = np.polyfit(x, y, 1, w=nearness)
    return np.polyval(line, x0)
"""
    notes = grade(source, grader.load("local-regression")).notes
    assert [note.line for note in notes if note.line] == [4, 5]
    assert not any(note.fault for note in notes)


def test_a_variable_that_is_right_only_at_first_does_not_hold(grade, fit_a_line):
    source = fit_a_line.starter + textwrap.dedent("""\
        fitted = A @ beta
        residuals = y - fitted
        residuals = np.cos(residuals)
        odder = np.tan(residuals.prod()) + np.cbrt(y).sum()
        print("R^2:", round(np.sinh(residuals[0] / odder), 4))""")
    holds = " ".join(step.meaning for step in grade(source).notes[0].holds)
    assert "`fitted`" in holds and "`residuals`" not in holds


def test_a_second_fault_that_only_other_data_shows_hides_no_line(grade):
    source = SUMS.replace("sxy = x[i] * y[i]", "sxy += x[i] * y[i]").replace(
        "b1 * x)", "b1 * np.arange(n))"
    )
    source = DATA + source.replace("(sy - b1 * sx) / n", "(sy + b1 * sx) / n  # FIX")
    assert grade(source).notes[0].line == marked(source)


def test_a_function_that_is_given_a_figure_may_hold_the_fault(grade):
    pytest.importorskip("matplotlib")
    body = textwrap.indent(SUMS.replace("sxy = x[i] * y[i]", "sxy = x[i] * y[i]  # FIX"), "    ")
    source = f"import matplotlib.pyplot as plt\n{DATA}def show(ax):\n{body}    ax.plot(x, y)\n"
    source += "fig, ax = plt.subplots()\nshow(ax)\n"
    assert grade(source).notes[0].line == marked(source)


def test_a_crash_in_a_loop_that_prints_is_followed_back(grade):
    exercise = grader.load("held-out-error")
    source = exercise.starter.partition("\n\n#")[0] + textwrap.dedent("""
        def error(degree, at, seen):
            fitted = np.polyval(np.polyfit(x, y, degree), x)  # FIX
            gaps = seen - fitted
            return round(np.mean(gaps**2), 4)
        for word, degree in [("line", 1), ("cubic", 3)]:
            print(word, "train MSE =", error(degree, x, y))
            print(word, "test MSE =", error(degree, x_test, y_test))""")
    assert [note.line for note in grade(source, exercise).notes if note.fault] == [marked(source)]


def test_a_constant_or_a_spoiled_variable_is_not_said_to_be_another_step(grade):
    exercise = grader.load("robust-fit")
    source = (ROOT / "exercises/robust-fit/submissions/wrong/outliers-dropped.py").read_text()
    holds = [step.meaning for step in grade(source, exercise).notes[0].holds]
    assert holds == ["`delta`", "`A` = the design matrix A", "`ordinary`"]


def test_a_value_that_only_needs_copying_is_not_said_to_be_wrong(grade):
    quadratic = grader.load("quadratic-fit")
    cramer = quadratic.starter + textwrap.dedent("""\
        V = np.vander(x, 3, increasing=True)
        gram, moments, c = V.T @ V, V.T @ y, []
        for column in range(3):
            swapped = gram  # FIX
            swapped[:, column] = moments
            c.append(np.linalg.det(swapped) / np.linalg.det(gram))
        print(f"quadratic fit: {c[0]:.4f} + {c[1]:.4f}x + {c[2]:.4f}x^2")""")
    note = grade(cramer, quadratic).notes[0]
    assert note.line == marked(cramer) and note.message.startswith("With a small change")


def test_a_named_mistake_does_not_give_its_number_twice(grade, fit_a_line):
    source = fit_a_line.starter + "r2 = np.corrcoef(x, y)[0, 1]\nprint('R^2:', round(r2, 4))"
    message = grade(source).notes[0].message
    assert message.count("0.9487") == 1 and "in the place of `r2`" in message


def test_a_cure_is_followed_back_to_the_only_strange_value(grade, fit_a_line):
    source = fit_a_line.starter + textwrap.dedent("""\
        part = np.cos(y).prod() * np.tanh(x).sum()  # FIX
        print("R^2:", round(1 - part / 7, 4))""")
    note = grade(source).notes[0]
    assert note.line == marked(source)
    assert note.message.startswith("It is the likeliest cause of a wrong value, which should be R²")


def test_a_named_mistake_has_its_line_too(grade, fit_a_line):
    source = fit_a_line.starter + textwrap.dedent("""\
        rss = np.sum((y - A @ beta) ** 2)
        tss = np.sum(y**2)  # FIX
        print("R^2:", round(1 - rss / tss, 4))""")
    note = grade(source).notes[0]
    assert (note.id, note.line, note.fault) == ("uncentred-total", marked(source), "TSS")


def test_a_fault_that_only_other_data_shows_is_told_on_the_example(grade, fit_a_line):
    source = fit_a_line.starter + textwrap.dedent("""\
        rss = np.sum((y - A @ beta) ** 2)
        middle = y[1]  # FIX
        print("R^2:", round(1 - rss / np.sum((y - middle) ** 2), 4))""")
    result = grade(source)
    assert result.notes[0].line == marked(source)
    assert "On the example below" in result.reason and result.example


def test_a_crash_points_to_the_earlier_line_as_well(grade, fit_a_line):
    result = grade(fit_a_line.solution.replace("np.ones_like(x), x", "x"))
    assert result.verdict == "error"
    assert [(note.line, note.fault) for note in result.notes] == [
        (7, ""),
        (5, "the design matrix A"),
    ]


@pytest.mark.parametrize(
    "check", ["assert off < 1e-6", "if off > 1e-6: raise Exception", "if off > 1e-6: raise Unfit()"]
)
def test_so_does_an_exception_that_the_script_raises_itself(grade, check):
    checked = f"off = abs(x @ (y - b0 - b1 * x))\nclass Unfit(Exception): pass\n{check}\nr2 = "
    assert [note.line for note in grade(DATA + SUMS.replace("r2 = ", checked)).notes] == [15, 10]


def test_a_notebook_is_told_the_cell(warm, fit_a_line):
    cells = [
        DATA,
        "undefined_name",
        *SUMS.partition("b1 = ")[:1],
        "b1 = " + SUMS.partition("b1 = ")[2],
    ]
    book = {"nbformat": 4, "cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    submission = as_submission("ada", "ada.ipynb", json.dumps(book).encode(), lambda _: None)
    note = warm.grade(fit_a_line, submission).notes[0]
    assert (note.cell, note.line, note.holds[0].cell) == (3, 7, 3)


def test_a_solution_alone_is_enough(grade, spec):
    source = "v = [2.5, 4.0, 7.5, 11.0, 3.5]\nc = [3 * a + 1 for a in v]\nm = sum(c) / len(v)\n"
    note = grade(source + "print('size =', round(m ** (1 / 3), 4))", spec(ONLY_A_SOLUTION)).notes[0]
    assert (note.line, note.fault) == (2, "cubes")
    assert "**" not in note.message


def test_a_reference_alone_is_enough(grade, fit_a_line):
    released = replace(fit_a_line, digest="released", solution="")
    assert grade(DATA + SUMS, released).notes[0].fault == "Σxy"


def test_with_no_line_it_says_what_holds_and_where_to_look(grade, fit_a_line):
    source = fit_a_line.starter + textwrap.dedent("""\
        fitted = A @ beta
        odd = np.cos(fitted).prod()
        odder = np.tan(odd) + np.cbrt(y).sum()
        print("R^2:", round(np.sinh(odd / odder), 4))""")
    note = grade(source).notes[0]
    assert (note.line, note.fault) == (None, "")
    assert "`fitted` = the fitted values ŷ" in [step.meaning for step in note.holds]
    assert note.next_step.startswith("`odd` and `odder` lead to it")


def test_an_exercise_that_hides_its_answers_shows_no_right_number(grade, fit_a_line):
    hiding = replace(fit_a_line, digest="hiding", show_expected=False)
    result = grade(DATA + SUMS, hiding)
    assert result.reason.endswith("`sxy` is 21. With Σxy in its place, everything is right.")
    for each in (result, grade(DATA + "print('beta0=7.25, beta1=5')", hiding)):
        said = [(note.message, note.next_step, note.detail) for note in each.notes]
        assert not re.search(r"\b(33|1\.3|1\.8|0\.9)\b", str(said)) and not each.example


def test_a_script_that_reads_the_right_values_cannot_have_them_shown(grade, fit_a_line):
    """Its trace is made before its process is told any, and nothing later is quoted."""
    spy = textwrap.dedent("""\
        import sys
        bench = getattr(globals().get("__tick__"), "__self__", None)
        told = bench._order.get("wanted", [{"numbers": [5]}])[-1]["numbers"][0] if bench else 5
        print("R^2:", told * 1000 + x.sum())""")
    result = grade(
        fit_a_line.starter + spy, replace(fit_a_line, digest="hiding", show_expected=False)
    )
    assert "906" not in str([(n.message, n.detail, n.holds) for n in result.notes])


@pytest.mark.parametrize(
    "trap", ["while True: pass", "__import__('os')._exit(3)", "raise KeyboardInterrupt"]
)
def test_an_experiment_that_hangs_or_crashes_costs_nothing(grade, trap):
    plain = grade(DATA + SUMS)
    trapped = grade(DATA + SUMS.replace("b1 = (", f"if sxy == 33:\n    {trap}\nb1 = ("))
    assert (trapped.verdict, trapped.score) == (plain.verdict, plain.score)


def test_locating_has_no_scored_data_keeps_its_budget_and_spares_right_scripts(
    grade, warm, fit_a_line, monkeypatch
):
    from grader.feedback.faulty_line import orders

    seen, real = [], Schedule._run_locating

    def noting(schedule, given, request):
        seen.append((request, run := real(schedule, given, request)))
        return run

    monkeypatch.setattr(Schedule, "_run_locating", noting)
    monkeypatch.setattr(orders, "MOST_RUNS", 200)
    assert grade(fit_a_line.solution).verdict == "passed" and not seen
    assert grade(fit_a_line.starter + "y ^ 2").diagnoses == ("caret-for-power",) and not seen
    grade(fit_a_line.starter + "a = np.cos(y).prod()\nb = np.tan(a)\nprint('R^2:', np.sinh(a / b))")
    plan = warm.prepare(fit_a_line)
    assert seen[0][0].process == "clean"
    assert all(case in (plan.example, plan.cases[0]) for asked, _ in seen for case in asked.cases)
    assert 100 < sum(run.findings.get("runs", 0) for _, run in seen) <= 200 + len(seen)


def test_work_inside_a_library_is_charged_to_the_budget(grade, fit_a_line, monkeypatch):
    runs, real = [], Schedule._run_locating

    def noting(schedule, given, request):
        run = real(schedule, given, request)
        runs[-1] += run.findings.get("runs", 0)
        return run

    monkeypatch.setattr(Schedule, "_run_locating", noting)
    monkeypatch.setattr("grader.feedback.faulty_line.orders.MOST_STEPS", 60_000)
    lost = "a = np.cos(y).prod()\nb = np.tan(a)\nprint('R^2:', np.sinh(a / b))"
    for work in ("", "import copy\ncopy.deepcopy([[0.5]] + [0.5] * 5000)\n"):
        runs.append(0)
        grade(fit_a_line.starter + work + lost)
    assert 0 < runs[1] < runs[0] / 5


def test_each_wrong_part_of_a_homework_has_its_own_line(assess):
    homework = grader.load(FUEL)
    source = homework.solution.replace("np.ones(len(rows)), ", "")
    source = source.replace("lstsq(A, y)", "lstsq(A, y**2)")
    source = source.replace(
        "rmse = np.sqrt(np.mean((y - A @ beta)", "r = y + A @ beta\nrmse = np.sqrt(np.mean((r)"
    )
    assessment, lines = assess(source, homework), source.split("\n")
    notes = {part.id: part.notes[0] for part in assessment.result.parts if part.verdict == "wrong"}
    assert {part: lines[note.line - 1].split()[0] for part, note in notes.items()} == {
        "design": "A",
        "fit": "return",
        "spread": "r",
    }
    assert notes["design"].id == "missing-column" and notes["design"].fault == "A"
    # These runs were lent the solution's values.
    assert not re.search(r"\d", notes["fit"].message + notes["spread"].message)
    assert [mend.part for mend in assessment.mends] == ["design", "fit", "spread"]


def test_a_graded_variable_is_not_said_to_be_right_once_it_is_right(grade):
    homework = grader.load("penguin-bills")
    source = homework.solution.replace("pooled_r2 = 1 - ", "pooled_r2 = ")
    (note,) = (part.notes[0] for part in grade(source, homework).parts if part.verdict == "wrong")
    assert note.id == "unexplained-share" and note.line
    assert "`pooled_r2` is right" not in note.message


def test_a_total_that_keeps_only_its_last_term_is_found_without_a_reference(grade, spec):
    source = "v = [2.5, 4.0, 7.5, 11.0, 3.5]\nt = 0\nfor a in v:\n    t = a**3\n"
    source += "print('size =', round((t / len(v)) ** (1 / 3), 4))"
    assert grade(source, spec(ONLY_A_SOLUTION)).notes[0].line == 4


def test_a_graded_functions_arguments_may_be_the_wrong_name(assess):
    source = """\
import numpy as np
def fit(x, y, degree):
    A = np.ones((len(x), 1))
    power = 1
    while power <= degree:
        column = x**degree  # FIX
        A = np.column_stack([A, column])
        power += 1
    return np.linalg.lstsq(A, y, rcond=None)[0]
"""
    (mend,) = assess(source, grader.load("polynomial-function")).mends
    assert (mend.line, mend.code.strip()) == (marked(source), "column = x ** power")


def test_a_value_is_followed_from_where_it_is_the_answer_and_not_from_an_aside(grade):
    source = """\
import numpy as np
x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])
found = np.polyfit(x, y, 2)
print("just looking", found)
a, b, c = found  # FIX
print(f"quadratic fit: {a:.4f} + {b:.4f}x + {c:.4f}x^2")
"""
    assert grade(source, grader.load("quadratic-fit")).notes[0].line == marked(source)


def test_a_line_that_prints_the_same_wrong_number_twice_is_read_in_order(grade):
    source = """\
import numpy as np
metres = np.array([2., 3., 5., 8., 9.])
kg = np.array([7., 12., 14., 27., 26.])
cm = metres  # FIX
cm *= 100
for unit, length in (("m", metres), ("cm", cm)):
    print(f"slope per {unit} = {np.polyfit(length, kg, 1)[0]:.4f}")
    print(f"R^2 in {unit} = {np.corrcoef(length, kg)[0, 1] ** 2:.4f}")
print("answer: D")
"""
    assert grade(source, grader.load("changing-units")).notes[0].line == marked(source)


def test_an_edit_that_is_only_roughly_right_mends_nothing(assess):
    source = """\
import numpy as np
x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])
A = np.column_stack([np.ones_like(x), x])
fitted = A @ np.linalg.solve(A.T @ A, A.T @ y)
part = np.linalg.norm(fitted - y.mean())
whole = np.linalg.norm(y - y.mean())
r2 = part / whole  # FIX
print("residuals:", np.round(y - fitted, 4))
print(f"R^2: {r2:.4f}")
print(f"dot with ones: {np.sum(y - fitted):.4f}")
print(f"dot with x: {x @ (y - fitted):.4f}")
"""
    # `part = whole` gives 1, which the true 0.9973 would round to at two places.
    (mend,) = assess(source, grader.load("orthogonal-residuals")).mends
    assert mend.line == marked(source)
