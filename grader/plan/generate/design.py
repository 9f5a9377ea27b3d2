"""The linear problem in an exercise's data, and how hard another data set makes it to iterate."""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from grader.exercise.data import cells
from grader.exercise.record import Data, Exercise
from grader.exercise.solving import model_of
from grader.plan.generate.draw import Seen
from reference import columns, linalg
from reference.data import Matrix, columns_of, shape
from reference.methods.several import Several
from reference.options import Design, Local, Matrices, Nonlinear, Ols, Options, Sparse, TwoStage
from reference.problems import ProblemError
from reference.regression import Regression

MOST_SLOWER = 2
"""How many times smaller the least eigenvalue of AᵀA may be."""

Floats = list[float]


def linear_problem(seen: Seen) -> Options | None:
    """The reference if it has a design matrix, or else the fit that the data's shape suggests."""
    options, data = seen.options, seen.data
    if isinstance(options, Local):
        return Ols(response=options.response, terms=options.terms, minimum_norm=True)
    if isinstance(options, Design):
        return options
    arrays = [name for name in seen.roles.responses if shape(data[name])]
    if not arrays or isinstance(options, Nonlinear | Sparse):
        return None
    response = arrays[-1]
    terms = [name for name in seen.roles.inputs if shape(data[name])[:1] == (len(data[response]),)]
    is_complete = isinstance(options, Matrices) or any(
        not seen.observed(name) or any(len(set(c)) == 1 for c in columns_of(data[name]))
        for name in terms
    )
    terms = terms if is_complete else ["1", *terms]
    return Ols(response=response, terms=tuple(terms), minimum_norm=True) if terms else None


def regression_of(problem: Options, data: Data) -> Regression:
    model = model_of(problem, data)
    model = model.parts[0] if isinstance(model, Several) else model
    assert isinstance(model, Regression)
    return model


def names_in(regression: Regression) -> tuple[str, ...]:
    """The items that a fit is made on. An instrument is one, and a weight is not."""
    instruments = regression.others if isinstance(regression.options, TwoStage) else ()
    return columns.names_in([*regression.terms, *instruments])


def design_of(regression: Regression) -> list[Floats]:
    """The design's columns, with the held-out rows after the others."""
    held_out = regression.test_design if regression.held_out[1] else ()
    rows = [*regression.design, *held_out]
    return [[float(cell) for cell in column] for column in zip(*rows, strict=True)]


class Difficulty(NamedTuple):
    """A data set's against the visible one's. Each is 1 where they are alike."""

    overshoot: float
    """By how much a step must be shortened so as not to diverge."""
    slowness: float
    """How many times as many steps of one length are needed."""

    @property
    def is_fair(self) -> bool:
        return self.overshoot <= 1 + 1e-6 and self.slowness <= MOST_SLOWER


class Gauge:
    """Measures data sets against the visible one, whether a gradient is a sum or a mean."""

    def __init__(self, exercise: Exercise, seen: Seen, visible: Regression | None) -> None:
        self.visible = visible
        self.extremes = _extremes(visible) if visible else []
        self.entries = seen.roles.inputs if isinstance(seen.options, Sparse) else ()
        self.size = _size(exercise.data, self.entries)
        # No sum over more rows can stay as small, and this author asks for nothing else.
        rows = exercise.hidden.rows
        self.sums_count = not (visible and rows) or rows[0] <= visible.all_rows <= rows[1]

    def of(self, data: Data, regression: Regression | None) -> Difficulty:
        if not (regression and self.visible):
            return Difficulty(max(1, _size(data, self.entries) / (self.size or 1)), 1)
        if regression.rank != self.visible.rank:
            raise ProblemError("they have another rank than the visible data")
        more = regression.n / self.visible.n
        counts = (1, more) if self.sums_count else (more,)
        pairs = list(zip(_extremes(regression), self.extremes, strict=True))
        return Difficulty(
            max(1, *(new[0] / old[0] / min(counts) for new, old in pairs)),
            max(old[1] / new[1] * max(counts) for new, old in pairs),
        )


def _size(data: Data, names: Sequence[str]) -> float:
    return sum(float(cell) ** 2 for name in names for cell in cells(data[name]))


def _extremes(regression: Regression) -> list[tuple[float, float]]:
    """The largest and the least eigenvalue above zero, of AᵀA and of the method's own matrix."""
    found = [(_largest(regression.normal_matrix), 1 / _largest(regression.normal_inverse))]
    if regression.normal_matrix is not regression.gram:
        found += [(_largest(regression.gram), 1 / _largest(linalg.gram_inverse(regression.gram)))]
    return found


def _largest(matrix: Matrix) -> float:
    """The largest eigenvalue of a positive semidefinite matrix, by power iteration."""
    rows = [[float(cell) for cell in row] for row in matrix]
    # No eigenvector of a matrix of short decimals is at right angles to this start.
    vector, value = [math.sqrt(row[i] * (i + math.pi)) for i, row in enumerate(rows)], 0.0
    for _ in range(200):
        length = math.hypot(*vector)
        vector = [sum(map(mul, row, vector)) / length for row in rows]
        value, before = math.hypot(*vector), value
        if value - before <= 1e-7 * value:
            break
    return value
