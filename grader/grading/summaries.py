"""The numbers that a student might work out on paper, or copy from an earlier run, and type."""

from collections.abc import Collection, Sequence
from itertools import combinations_with_replacement
from math import fsum

from grader.exercise.data import numeric
from grader.plan.record import Case
from grader.values.precision import numbers

MOST_COLUMNS = 8
MOST_COPIED = 8
"""The numbers of one value that anyone would type again."""


def summaries(
    case: Case, values: Sequence[int], without: Collection[str] = ()
) -> dict[tuple[object, ...], float]:
    """A case's sums and means, and the numbers of some of its values, by keys that all share."""
    found: dict[tuple[object, ...], float] = {}
    for index in values if case.answer else ():
        assert case.answer
        own = numbers(case.answer.values[index].items)[:MOST_COPIED]
        found.update(((index, at), number) for at, number in enumerate(own))
    columns = {
        name: list(map(float, item))
        for name, item in numeric(case.data).items()
        if name not in without and type(item) is list and type(item[0]) is not list
    }
    means = {name: fsum(column) / len(column) for name, column in columns.items()}
    for name in list(columns)[:MOST_COLUMNS]:
        found["sum", name], found["mean", name] = fsum(columns[name]), means[name]
    for a, b in combinations_with_replacement(list(columns)[:MOST_COLUMNS], 2):
        if len(columns[a]) == len(columns[b]):
            pairs = list(zip(columns[a], columns[b], strict=True))
            found["products", a, b] = fsum(u * v for u, v in pairs)
            found["centred", a, b] = fsum((u - means[a]) * (v - means[b]) for u, v in pairs)
    return found


def is_rounding_of(typed: float, exact: float) -> bool:
    """Whether a number is another as one would type it. The sign may be typed apart."""
    typed, exact = abs(typed), abs(exact)
    return bool(typed) and any(abs(typed - round(exact, n)) < 1e-12 for n in range(2, 13))
