"""Textbook answers, typed here as fractions and text, against what the course expects."""

from fractions import Fraction as F

import pytest

import grader
from reference import exact

THREE_POINTS = {"x": [1, 2, 3], "y": [3, 5, 8]}
FIVE_POINTS = {"x": [1, 2, 3, 4, 5], "y": [2.1, 3.9, 6.2, 7.8, 10.1]}

KNOWN = {
    "matrix-arithmetic": (
        {"A": [[1, 9, 7], [8, 1, 2]], "B": [[3, 2, 1, 5], [5, 4, 7, 3], [6, 9, 6, 8]]},
        {"AB": [90, 101, 106, 88, 41, 38, 27, 59]},
    ),
    "rank-and-collinearity": ({"A": [[1, 4, 1], [2, 3, 1], [3, 2, 1]]}, {"rank": [2]}),
    "normal-equations": (
        THREE_POINTS,
        {"AtA": [3, 6, 6, 14], "Aty": [16, 37], "beta": [F(1, 3), F(5, 2)]},
    ),
    "slope-from-sums": (
        THREE_POINTS,
        {"Sxx": [2], "Sxy": [5], "intercept": [F(1, 3)], "slope": [F(5, 2)]},
    ),
    "prediction": (
        {"x": [2, 3, 5, 7, 9], "y": [4, 5, 7, 10, 15], "x_new": 8},
        {"beta": [F(25, 82), F(249, 164)], "prediction": [F(25, 82) + 8 * F(249, 164)]},
    ),
    "falling-line": (
        {"x": [49, 69, 89, 99, 109], "y": [124, 95, 71, 45, 18]},
        {"intercept": [F(122537, 580)], "slope": [F(-983, 580)]},
    ),
    "rounding-too-early": (
        {"x": [4, 4.5, 5, 5.5, 6, 6.5, 7], "y": [33, 42, 45, 51, 53, 61, 62]},
        {"beta": [F(-75, 28), F(19, 2)]},
    ),
}

KNOWN_LINES = {
    "fit-a-line": ({"x": [0, 1, 2, 3], "y": [1, 4, 4, 7]}, ["beta0=1.3, beta1=1.8", "R^2: 0.9"]),
    "four-places": (FIVE_POINTS, ["intercept=0.0500, slope=1.9900"]),
    "quadratic-fit": (FIVE_POINTS, ["quadratic fit: 0.2000 + 1.8614x + 0.0214x^2"]),
    "orthogonal-residuals": (FIVE_POINTS, ["R^2: 0.9973", "dot with ones: 0.0", "dot with x: 0.0"]),
    "prediction": ({"x_new": 8}, ["prediction = 12.45"]),
}

CONCEPTS = {
    "tall-systems": "Mixes of a few columns reach few vectors",
    "the-ones-column": "Their sum is zero",
    "adding-a-column": "No, because the new coefficient is free to be zero",
}


def exercise_on(name, data):
    exercise = grader.load(name)
    assert {item: exact(exercise.data[item]) for item in data} == {
        item: exact(value) for item, value in data.items()
    }
    return exercise


@pytest.mark.parametrize("name", KNOWN)
def test_expects_the_known_values(name):
    data, known = KNOWN[name]
    expected = {value.label: value.items for value in exercise_on(name, data).answer.values}
    for label, numbers in known.items():
        assert expected[label] == pytest.approx([float(n) for n in numbers], rel=1e-14), label


@pytest.mark.parametrize("name", KNOWN_LINES)
def test_expects_the_known_lines(name):
    data, lines = KNOWN_LINES[name]
    assert set(lines) <= set(exercise_on(name, data).expected_stdout.splitlines())


def test_the_widely_copied_answer_is_wrong(warm):
    exercise = grader.load("rounding-too-early")
    source = exercise.solution.replace("np.round(beta, 4)", "[-2.67, 9.51]")
    result = warm.grade(exercise, grader.Submission("copier", source.encode()))
    assert {mark.label: mark.status for mark in result.marks} == {
        "inverse": "right",
        "beta": "wrong",
    }


@pytest.mark.parametrize("name", CONCEPTS)
def test_only_the_true_choice_passes_and_each_other_is_explained(name, warm):
    exercise = grader.load(name)
    (right,) = (key for key, text in exercise.choices.items() if text.startswith(CONCEPTS[name]))
    assert f"answer: {right}" not in exercise.shown_stdout + exercise.starter

    headlines = set()
    for letter in exercise.choices:
        source = exercise.solution.replace(f"answer: {right}", f"answer: {letter}")
        result = warm.grade(exercise, grader.Submission("chooser", source.encode()))
        assert result.verdict == ("passed" if letter == right else "wrong")
        headlines.update(result.diagnoses[:1])
        if letter != right:
            assert right not in [mark.expected for mark in result.marks]
            assert f"answer: {right}" not in repr(result)
            assert CONCEPTS[name].lower() not in repr(result).lower()
    assert len(headlines) == len(exercise.choices) - 1
    assert headlines <= {mistake.id for mistake in exercise.mistakes}
