"""Scripts with plots, spare variables and helpers, which must not hide the faulty line."""

import pytest

import grader
from grader.feedback.faulty_line.observations import stated_in
from grader.feedback.faulty_line.search import Search
from tests.faulty_line.test_faulty_line import DATA, MARK, marked

FIT = "A = np.column_stack([np.ones_like(x), x])\nb = np.linalg.solve(A.T @ A, A.T @ y)\n"
FIRST = "print(f'beta0={round(b[0], 4)}, beta1={round(b[1], 4)}')\n"
SECOND = "print('R^2:', round(1 - rss / y.var() / len(y), 4))"

BUNDLED = """\
import numpy as np
x = np.array([1., 2., 3.])
y = np.array([3., 5., 8.])
sxx = np.sum((x - x.mean()) ** 2)
sxy = np.sum(x * y)
slope = np.polyfit(x, y, 1)[0]
found = {"Sxx": sxx, "Sxy": sxy, "slope": slope, "intercept": y.mean() - slope * x.mean()}
for label in found:
    print(label, "=", round(found[label], 4))
"""


@pytest.fixture
def lines(warm):
    def lines(source, exercise="fit-a-line"):
        submission = grader.Submission("ada", MARK.sub("", source).encode())
        notes = warm.grade(grader.load(exercise), submission).notes
        return [note.line for note in notes if note.fault]

    return lines


@pytest.fixture
def searches(monkeypatch):
    begun, real = [], Search.run
    monkeypatch.setattr(Search, "run", lambda search: begun.append(search) or real(search))
    return begun


@pytest.mark.parametrize(
    "rest",
    [
        "line = lambda t: b[0] + b[1] * t\nfitted = []\nfor i in range(len(x)):\n"
        "    fitted.append(line(y[i]))  # FIX\nrss = np.sum((y - fitted) ** 2)\n",
        "import matplotlib.pyplot as plt\nr = y - A @ b\nfor j in range(len(x)):\n"
        "    plt.text(x[j], r[j], 'row')\nrss = 0\nfor i in range(len(x)):\n"
        "    rss += r[i] * r[j]  # FIX\n",
        "line = lambda t: b[0] + b[1] * t\nown = x.copy()\n"
        "fitted = line(y)  # FIX\nrss = np.sum((y - fitted) ** 2)\n",
        "sums = {'left': np.sum((y - A @ b) ** 2), 'all': y @ y}\nget = lambda key: sums[key]\n"
        "rss = get('all')  # FIX\n",
    ],
    ids=[
        "a lambda's argument",
        "an index left by a plot",
        "a lambda's call",
        "a key that is passed",
    ],
)
def test_the_faulty_line_is_found_among_the_clutter(lines, rest):
    source = DATA + FIT + FIRST + rest + SECOND
    assert lines(source) == [marked(source)]


def test_a_value_that_is_printed_from_a_dictionary_owes_nothing_to_the_others(lines, searches):
    assert lines(BUNDLED, "slope-from-sums") == [5]
    feeding = {node.point.line for node in searches[0].found.ends.feeding}
    assert {5, 7, 9} <= feeding and feeding.isdisjoint({4, 6})


def test_a_line_after_a_long_loop_is_cheap_to_try(lines, searches):
    source = DATA + FIT + "for _ in range(9000):\n    b = 1 * b\n" + FIRST
    assert lines(source + "rss = np.sum((x - A @ b) ** 2)\n" + SECOND) == [9]
    before, after = map(searches[0]._bench.price, (4, 8))
    assert before == 1 and after < 0.2


def test_the_numbers_of_a_task_are_read_without_its_powers_and_references():
    prompt = r"Take three steps of 0.1, at 95%. See doi:10.24432/C5 for $x^2$ and $10^{-7}$."
    assert set(stated_in(prompt)) == {3, 0.1, 95, 0.95, 10}


def test_a_step_holds_though_its_helper_is_misused_on_another_line(grade):
    squares = "def gap(u, v):\n    return np.sum((u - v) ** 2)\nrss = gap(y, A @ b)\n"
    rest = "tss = gap(x, y.mean())\nprint('R^2:', round(1 - rss / tss, 4))"
    note = grade(DATA + FIT + FIRST + squares + rest).notes[0]
    assert note.line == 10 and "`rss` = RSS" in [step.meaning for step in note.holds]
