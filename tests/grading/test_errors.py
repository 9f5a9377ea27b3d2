import pytest
from msgspec.structs import replace

SETUP = """\
import numpy as np
x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])
A = np.column_stack([np.ones_like(x), x])
"""
FAMILIES = [
    ("solve-tall-matrix", "np.linalg.solve(A, y)", "A is array (4, 2)"),
    ("solve-tall-matrix", "np.linalg.inv(A)", ""),
    ("star-for-matmul", "A.T * A", "(2,4) and (4,2)"),
    ("caret-for-power", "y ^ 2", ""),
    ("caret-for-power", "1.5 ^ 2", ""),
    ("shape-mismatch", "A @ y", "A is array (4, 2), y is array (4,)"),
    ("shape-mismatch", "y - y[:3]", "(4,) (3,)"),
    ("singular-matrix", "np.linalg.inv(np.ones((2, 2)))", ""),
    ("lstsq-tuple", "beta = np.linalg.lstsq(A, y)\nA @ beta", ""),
    ("lstsq-tuple", "beta = np.linalg.lstsq(A, y)\nround(beta[0], 4)", ""),
    ("lstsq-tuple", "a, b = np.linalg.lstsq(A, y, rcond=None)", ""),
    ("lstsq-tuple", "y - A @ np.linalg.lstsq(A, y)", ""),
    ("array-not-number", "beta = np.linalg.lstsq(A, y)[0]\nround(beta, 4)", ""),
    ("array-not-number", "print(f'{y:.4f}')", ""),
    ("waits-for-input", "int(input('Degree? '))", ""),
    ("curly-quotes", "print(“done”)", "“"),
    ("pasted-character", "z = y − x", "−"),
    ("pasted-character", "z\u00a0= 1", "U+00A0"),
    ("missing-import", "math.sqrt(2)", "import math"),
    ("unavailable-package", "import pandsa", "`pandsa`"),
    ("unavailable-package", "import numpy.linag as a; print(a.det(A))", "no module named `linag`"),
    ("unavailable-package", "from numpy import meen; print(meen(y))", "nothing named `meen`"),
    ("undefined-name", "print(a)", "Did you mean `A`?"),
    ("unclosed-bracket", "print((1)", ""),
    ("unclosed-quote", "print('a)", ""),
    ("indentation", "  print(1)", ""),
    ("print-statement", "print 'a'", ""),
    ("notebook-text", "%matplotlib inline", ""),
    ("missing-times", "z = 2x", ""),
    ("missing-times", "y[0](x)", ""),
    ("syntax-error", "if x", ""),
    ("not-a-matrix", "np.linalg.lstsq(x, y)", ""),
    ("list-not-array", "[1, 2] - 1.5", ""),
    ("missing-brackets", "np.ones(4, 1)", ""),
    ("missing-brackets", "np.column_stack(x, y)", ""),
    ("in-linalg", "np.inv(A)", "np.linalg.inv"),
    ("not-called", "y - y.mean", ""),
    ("no-value", "round(None, 4)", ""),
    ("unfinished", "raise NotImplementedError", ""),
    ("text-not-number", "'R^2: ' + 0.9", ""),
    ("text-not-number", "typed = '2'; typed * 0.5", ""),
    ("list-not-array", "typed = '2'; row = [1]; row * float(typed)", ""),
    ("bad-index", "y[4]", ""),
    ("unpacking", "a, b = y", ""),
    ("division-by-zero", "1 / 0", ""),
    ("missing-file", "np.loadtxt('points.csv')", ""),
    ("not-permitted", "raise PermissionError(13, 'no')", ""),
    ("array-not-number", "b = np.zeros(2)\nb[0] = y[:2]", ""),
    ("endless-recursion", "f = lambda: f(); f()", ""),
    ("", "raise KeyError('{0} {x}')", "KeyError: '{0} {x}'"),
]


@pytest.mark.parametrize(("family", "code", "said"), FAMILIES)
def test_an_error_is_explained_at_the_students_line(grade, family, code, said):
    result = grade(SETUP + code + "\n")
    (note,) = result.notes
    assert (result.verdict, result.score, note.id) == ("error", 0, family)
    assert note.line == 5 + code.count("\n")
    text = "\n".join((note.message, note.next_step, note.detail))
    assert said in text and note.next_step and "grader" not in text and "Traceback" not in text


@pytest.mark.parametrize(
    ("source", "family"),
    [
        (b"import sys; sys.exit(3)", "failure-status"),
        (b"import ctypes; ctypes.string_at(0)", "interpreter-crash"),
        ("print('é')".encode("latin-1"), "not-utf8"),
    ],
)
def test_other_failures_are_errors(grade, source, family):
    result = grade(source)
    assert (result.verdict, result.diagnoses) == ("error", (family,))


def test_an_error_in_the_students_module_is_shown_there(grade):
    (note,) = grade("import mine\nmine.f()", mine="def f():\n    return 1 / 0\n").notes
    assert "mine.py, line 2" in note.detail and "return 1 / 0" in note.detail


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("while True:\n    x = x + 1\n    y = y + 1", "time-limit"),
        ("import time; time.sleep(20)", "time-limit"),
        ("np.ones((40_000, 40_000))", "memory-limit"),
        ("while True: print(x)", "output-limit"),
    ],
)
def test_a_limit_names_the_line_that_was_running(grade, fit_a_line, code, limit):
    # Only the limit that is meant is short, so that no other can come first on a busy machine.
    short = {"cpu": 0.2} if "x + 1" in code else {"wall": 0.2} if "sleep" in code else {}
    limits = replace(fit_a_line.limits, **short)
    result = grade(SETUP + code, replace(fit_a_line, digest=code, limits=limits))
    assert (result.verdict, result.score, result.diagnoses) == ("limit", 0, (limit,))
    assert result.notes[0].line == 5
