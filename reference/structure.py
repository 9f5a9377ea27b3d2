"""What data visibly is: its grid, signs and order, and the exact relations between its columns."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from typing import NamedTuple

from reference import limits, linalg
from reference.data import Matrix, Vector
from reference.linalg import ONE, ZERO, Values

_ENDLESS_PLACES = 6


class Kind(NamedTuple):
    unit: Fraction
    """The last decimal place that the values use."""
    sign: int
    """1 or −1 if no value has the other sign, else 0."""
    zero: bool
    direction: int
    """1 or −1 if strictly increasing or decreasing, else 0."""
    distinct: bool

    @classmethod
    def of(cls, values: Values) -> "Kind":
        ticks, common = linalg.integers(values)
        places = (k for k in range(common.bit_length()) if 10**k % common == 0)
        steps = {(b > a) - (b < a) for a, b in pairwise(ticks)}
        return cls(
            Fraction(1, 10 ** next(places, _ENDLESS_PLACES)),
            1 if min(ticks) >= 0 else -1 if max(ticks) <= 0 else 0,
            0 in ticks,
            steps.pop() if len(steps) == 1 else 0,
            len(set(ticks)) == len(ticks),
        )

    def holds(self, values: Values) -> bool:
        other = Kind.of(values)
        return (
            all(self.unit.denominator % v.denominator == 0 for v in values)
            and (not self.sign or (other.sign == self.sign and other.zero <= self.zero))
            and self.direction in (0, other.direction)
            and other.distinct >= self.distinct
        )

    def settle(self, values: Sequence[float | Fraction]) -> Vector:
        """A column of this kind that is near these values."""
        places = self.unit.denominator
        ticks = [round(v * places) for v in values]
        if self.distinct:
            for below, above in pairwise(sorted(range(len(ticks)), key=ticks.__getitem__)):
                ticks[above] = max(ticks[above], ticks[below] + 1)
        if self.direction:
            ticks.sort(reverse=self.direction < 0)
        shortfall = max(0, (not self.zero) - min(self.sign * t for t in ticks))
        return tuple(Fraction(t + self.sign * shortfall, places) for t in ticks)


def is_coded(values: Values) -> bool:
    """A constant or a dummy, which has no other values to take."""
    return all(v == values[0] for v in values) or any(
        all(v in codes for v in values) for codes in ((0, 1), (-1, 1))
    )


def is_sorted(values: Values) -> bool:
    ticks, _ = linalg.integers(values)
    return ticks[0] != ticks[-1] and sorted(ticks) in (ticks, ticks[::-1])


def is_regular(values: Values) -> bool:
    """Evenly spaced or centred, on which many wrong formulas give the right answer."""
    ticks, _ = linalg.integers(values)
    gaps = {b - a for a, b in pairwise(sorted(ticks))}
    return len(ticks) > 2 and (len(gaps) == 1 or not sum(ticks))


def empty_diagonals(a: Matrix) -> set[int]:
    """Column minus row, for each diagonal of zeros, as in a triangular or banded matrix."""
    filled = {j - i for i, row in enumerate(a) for j, x in enumerate(row) if x}
    return set(range(1 - len(a), len(a[0]))) - filled


def is_definite(a: Matrix) -> bool:
    """Whether a symmetric matrix is positive definite, as floating point sees it."""
    rows = [[float(x) for x in row] for row in a]
    while rows:
        (pivot, *top), *rest = rows
        if not pivot > 0:
            return False
        rows = [
            [x - lead * y / pivot for x, y in zip(row, top, strict=True)] for lead, *row in rest
        ]
    return True


class Combination(NamedTuple):
    """A constant plus a multiple of each earlier column."""

    constant: Fraction
    weights: Vector

    def of(self, columns: Sequence[Vector]) -> Vector:
        table = [(ONE,) * len(columns[0]), *columns[: len(self.weights)]]
        return linalg.matvec(linalg.transpose(table), (self.constant, *self.weights))


class Product(NamedTuple):
    """Of two earlier columns, as x² is in a design matrix that was typed out."""

    left: int
    right: int

    def of(self, columns: Sequence[Vector]) -> Vector:
        return linalg.times(columns[self.left], columns[self.right])


Relations = Mapping[int, Combination | Product]


def relations(columns: Sequence[Vector], *, affine: bool = True) -> Relations:
    """The columns that follow exactly from earlier ones. `affine` allows an added constant."""
    if len(columns) > 2 * limits.COLUMNS:
        return {}
    rows = len(columns[0])
    found: dict[int, Combination | Product] = {
        j: Product(a, b)
        for j, column in enumerate(columns)
        if rows > 2 and not is_coded(column)
        for a, b in combinations_with_replacement(range(j), 2)
        if all(z == x * y for z, x, y in zip(column, columns[a], columns[b], strict=True))
    }
    for constant in (ONE, ZERO) if affine else (ZERO,):
        table = ((constant,) * rows, *columns)
        echelon, pivots, _ = linalg.echelon(linalg.inner_products(table, table))
        # With as many independent columns as rows, every further one depends on them by chance.
        if len(pivots) < rows:
            for j in set(range(1, len(table))) - set(pivots):
                known = dict(zip(pivots, (row[j] for row in echelon), strict=True))
                first, *rest = (known.get(k, ZERO) for k in range(j))
                found[j - 1] = Combination(first, tuple(rest))
            break
    return found
