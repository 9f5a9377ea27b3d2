"""An exercise about a method refuses the library that would do it, and allows the others."""

import pytest

import grader

SHORTCUTS = [
    ("transpose-and-inverse", "import sympy\nsympy.eye(2).inv()"),
    ("normal-equations", "from scipy import stats\nstats.linregress([0, 1], [1, 2])"),
    ("slope-from-sums", "from sklearn.linear_model import LinearRegression\nLinearRegression()"),
    ("ridge", "from sklearn import linear_model\nlinear_model.Ridge()"),
    ("gauss-newton", "import scipy.optimize as so\nso.curve_fit"),
    ("standard-errors", "import statsmodels.api as sm\nsm.OLS"),
    ("sparse-smoothing", "from scipy.sparse.linalg import cg\ncg"),
]
HELPERS = [
    ("transpose-and-inverse", "det = 1\ninv = 1 / det\ninv"),
    ("gauss-newton", "def least_squares():\n    pass\nleast_squares()"),
    ("standard-errors", "from scipy import stats\nstats.t.cdf(0, 3)"),
    ("sparse-smoothing", "import scipy.sparse\nscipy.sparse.eye(2)"),
]


@pytest.mark.parametrize(("name", "code"), SHORTCUTS)
def test_a_shortcut_is_refused(grade, name, code):
    exercise = grader.load(name)
    assert "forbidden-method" in grade(f"{exercise.solution}\n{code}", exercise).diagnoses


@pytest.mark.parametrize(("name", "code"), HELPERS)
def test_what_only_helps_is_allowed(grade, name, code):
    exercise = grader.load(name)
    assert grade(f"{exercise.solution}\n{code}", exercise).verdict == "passed"
