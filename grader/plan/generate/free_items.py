"""Draw other numbers for an item that follows no trend, keeping its structure."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain
from random import Random
from typing import Any

from reference import linalg, structure
from reference.data import Matrix, Vector, shape
from reference.structure import Combination, Kind, is_coded

TRIES = 40


def draw_scalar(value: Fraction, rng: Random) -> Fraction:
    """Another number of the same sign and size. Zero stays, and a share stays below one."""
    unit = Kind.of([value]).unit
    ticks = round(abs(value) / unit)
    if not ticks:
        return value
    high = max(2 * ticks, ticks + 3)
    drawn = rng.randrange(
        max(1, ticks // 2), min(high, int(1 / unit) - 1) if abs(value) < 1 else high
    )
    return (drawn + (drawn >= ticks)) * (unit if value > 0 else -unit)


def draw_free(value: Any, rng: Random) -> Any:
    """A number, vector or matrix whose entries follow no trend."""
    if len(shape(value)) == 2:
        return _matrix(value, rng)
    if not shape(value):
        return draw_scalar(value, rng)
    if len(value) > 2 and is_coded(value):
        return tuple(rng.sample(value, len(value)))
    entry = _entries(value, rng)
    return Kind.of(value).settle([entry() for _ in value])


def _entries(like: Sequence[Fraction], rng: Random) -> Callable[[], Fraction]:
    kind = Kind.of(like)
    low, high = int(min(like) / kind.unit), int(max(like) / kind.unit)
    margin = max((high - low) // 4, (9 - high + low) // 2, 1)
    low = max(low - margin, int(not kind.zero)) if kind.sign > 0 else low - margin
    high = min(high + margin, -int(not kind.zero)) if kind.sign < 0 else high + margin
    return lambda: rng.randint(low, high) * kind.unit


def _matrix(a: Matrix, rng: Random) -> Matrix:
    old, flat, empty = linalg.transpose(a), [*chain(*a)], structure.empty_diagonals(a)
    symmetric, rows = a == old, range(len(a))
    order = rng.sample(rows, len(a))
    if is_coded(flat) or linalg.identity(len(old)) == (gram := linalg.gram(a)) or gram == a:
        # Codes, orthonormal columns and projections survive only a change of order.
        if empty and len(a) == len(old) and not symmetric:
            return a
        return tuple(tuple(a[i][j] for j in order) if symmetric else a[i] for i in order)
    if symmetric and linalg.rank(a) < len(a):
        scales = [Fraction(rng.randint(1, 3)) for _ in rows]
        return tuple(linalg.scaled(linalg.times(a[i], scales), scales[i]) for i in rows)
    kind, entry = Kind.of(flat)._replace(direction=0, distinct=False), _entries(flat, rng)
    coded = [len(a) > 2 and not symmetric and is_coded(column) for column in old]
    definite = symmetric and structure.is_definite(a)

    def fresh() -> list[Vector]:
        new = [
            [x if coded[j] or j - i in empty else entry() for i, x in enumerate(column)]
            for j, column in enumerate(old)
        ]
        if symmetric:
            new = [[new[min(i, j)][max(i, j)] for i in rows] for j in rows]
        for i in rows if definite else ():
            new[i][i] = kind.unit + sum(map(abs, new[i]))
        return [tuple(column) for column in new]

    def fits(columns: list[Vector]) -> bool:
        return (
            kind.holds([*chain(*columns)])
            and empty <= structure.empty_diagonals(linalg.transpose(columns))
            and (not symmetric or tuple(columns) == linalg.transpose(columns))
        )

    return linalg.transpose(redraw(old, fresh, fits, affine=False))


def redraw(
    old: Sequence[Vector],
    fresh: Callable[[], list[Vector]],
    fits: Callable[[list[Vector]], bool],
    affine: bool,
) -> list[Vector]:
    """Fresh columns with the old ones' exact relations and no others, or else the old ones."""
    related = structure.relations(old, affine=affine)
    combinations = [r for r in related.values() if isinstance(r, Combination)]
    # Moving by this many units at a time keeps a column such as (a + b)/2 on its grid.
    stride = math.lcm(*(w.denominator for r in combinations for w in r.weights))
    for attempt in range(TRIES):
        new = fresh()
        for j, column in enumerate(old):
            if j in related:
                new[j] = related[j].of(new)
            elif stride > 1 and attempt % 2:
                step = stride * Kind.of(column).unit
                moves = linalg.minus(new[j], column)
                new[j] = linalg.minus(column, [-round(move / step) * step for move in moves])
        if fits(new) and structure.relations(new, affine=affine).keys() == related.keys():
            return new
    return list(old)
