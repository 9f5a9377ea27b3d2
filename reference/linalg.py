"""Exact linear algebra on tuples of fractions.

The loops run on integers over a common denominator, which is many times faster than adding
fractions, since each of those sums takes a greatest common divisor.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm, prod
from operator import mul
from typing import NamedTuple

from reference import limits
from reference.data import Matrix, Vector
from reference.errors import ProblemError
from reference.real import sqrt

Values = Sequence[Fraction]
Rows = Sequence[Values]
ZERO, ONE = Fraction(0), Fraction(1)


def transpose(a: Rows) -> Matrix:
    return tuple(zip(*a, strict=True))


def diagonal(a: Rows) -> Vector:
    return tuple(row[i] for i, row in enumerate(a) if i < len(row))


def diagonal_matrix(values: Values) -> Matrix:
    size = len(values)
    return tuple((ZERO,) * i + (x,) + (ZERO,) * (size - i - 1) for i, x in enumerate(values))


def identity(size: int) -> Matrix:
    return diagonal_matrix((ONE,) * size)


def add(a: Rows, b: Rows) -> Matrix:
    if (len(a), len(a[0])) != (len(b), len(b[0])):
        raise ProblemError(f"cannot add a {_size(a)} matrix and a {_size(b)} matrix")
    return tuple(tuple(x + y for x, y in zip(u, v, strict=True)) for u, v in zip(a, b, strict=True))


def minus(u: Values, v: Values) -> Vector:
    return tuple(x - y for x, y in zip(u, v, strict=True))


def times(u: Values, v: Values) -> Vector:
    """Entry by entry."""
    return tuple(x * y for x, y in zip(u, v, strict=True))


def scaled(u: Values, factor: Fraction) -> Vector:
    return tuple(x * factor for x in u)


def total(u: Values) -> Fraction:
    numerators, denominator = _integers(u)
    return Fraction(sum(numerators), denominator)


def mean(u: Values) -> Fraction:
    return total(u) / len(u)


def deviations(u: Values) -> Vector:
    centre = mean(u)
    return tuple(x - centre for x in u)


def dot(u: Values, v: Values) -> Fraction:
    if len(u) != len(v):
        raise ProblemError(f"cannot multiply vectors of {len(u)} and {len(v)} values")
    left, below = _integers(u)
    right, under = (left, below) if v is u else _integers(v)
    return Fraction(sum(map(mul, left, right)), below * under)


def sum_of_squares(u: Values) -> Fraction:
    return dot(u, u)


def norm(u: Values) -> Fraction:
    return sqrt(dot(u, u))


def inner_products(us: Rows, vs: Rows) -> Matrix:
    """Entry (i, j) is the dot product of us[i] and vs[j]."""
    if len(us[0]) != len(vs[0]):
        raise ProblemError(
            f"cannot multiply a {_size(us)} matrix by a {len(vs[0])}×{len(vs)} matrix"
        )
    left = [_integers(u) for u in us]
    right = left if vs is us else [_integers(v) for v in vs]
    entries = len(us) * len(vs)
    if entries * len(us[0]) > 64:
        a, b = max(_words(u) for u, _ in left), max(_words(v) for v, _ in right)
        each = len(us[0]) * (40 + a * b) + 1000 + 100 * (a + b) + (a + b) ** 2
        limits.afford(entries * each, "an exact matrix product")
    return tuple(
        tuple(Fraction(sum(map(mul, u, v)), below * under) for v, under in right)
        for u, below in left
    )


def matmul(a: Rows, b: Rows) -> Matrix:
    return inner_products(a, transpose(b))


def matvec(a: Rows, v: Values) -> Vector:
    return tuple(row[0] for row in inner_products(a, (v,)))


def gram(a: Rows) -> Matrix:
    """AᵀA."""
    columns = transpose(a)
    return inner_products(columns, columns)


class Echelon(NamedTuple):
    rows: Matrix
    """The rows of the reduced row echelon form that are not zero."""
    pivots: tuple[int, ...]
    """The column of each row's leading one."""
    determinant: Fraction
    """Meaningful for a square matrix only."""


def echelon(a: Rows) -> Echelon:
    """Bareiss's elimination, in which every entry is a minor, so that each division is exact."""
    cleared = [_integers(row) for row in a]
    rows = [row for row, _ in cleared]
    steps = min(len(rows), len(rows[0]))
    words = steps * max(map(_words, rows)) / 2
    limits.afford(len(rows) * len(rows[0]) * steps * (150 + 2 * words**2), "an exact elimination")
    pivots: list[int] = []
    previous = sign = 1
    for column in range(len(rows[0])):
        top = len(pivots)
        found = next((i for i in range(top, len(rows)) if rows[i][column]), None)
        if found is None:
            continue
        if found != top:
            rows[top], rows[found], sign = rows[found], rows[top], -sign
        lead = rows[top]
        pivot = lead[column]
        for i, row in enumerate(rows):
            if i != top:
                factor = row[column]
                rows[i] = [
                    (pivot * x - factor * y) // previous for x, y in zip(row, lead, strict=True)
                ]
        previous = pivot
        pivots.append(column)
    full = len(pivots) == len(rows)
    return Echelon(
        tuple(tuple(Fraction(x, previous) for x in row) for row in rows[: len(pivots)]),
        tuple(pivots),
        Fraction(sign * previous, prod(below for _, below in cleared)) if full else ZERO,
    )


def rank(a: Rows) -> int:
    return len(echelon(gram(a) if len(a) > 2 * len(a[0]) else a).pivots)


def determinant(a: Rows) -> Fraction:
    _require_square(a, "a determinant")
    return echelon(a).determinant


def solve_many(a: Rows, b: Rows) -> Matrix:
    """The one X for which AX = B."""
    _require_square(a, "an inverse")
    size = len(a)
    if len(b) != size:
        raise ProblemError(f"the matrix has {size} rows, but the right-hand side has {len(b)}")
    rows, pivots, _ = echelon([(*left, *right) for left, right in zip(a, b, strict=True)])
    found = sum(pivot < size for pivot in pivots)
    if found < size:
        raise ProblemError(f"the {_size(a)} matrix is singular (its rank is {found})")
    return tuple(row[size:] for row in rows)


def solve(a: Rows, b: Values) -> Vector:
    """The one x for which Ax = b."""
    return tuple(row[0] for row in solve_many(a, [(x,) for x in b]))


def inverse(a: Rows) -> Matrix:
    return solve_many(a, identity(len(a)))


def pseudoinverse(a: Rows) -> Matrix:
    """Moore and Penrose's, from A = CF with C the pivot columns and F the echelon rows."""
    f, pivots, _ = echelon(gram(a) if len(a) > len(a[0]) else a)
    if not pivots:
        return transpose(a)
    c = [[row[j] for j in pivots] for row in a]
    left = solve_many(gram(c), transpose(c))
    if len(pivots) == len(a[0]):
        return left
    return matmul(transpose(f), solve_many(inner_products(f, f), left))


def lstsq(a: Rows, b: Values) -> Vector:
    """The shortest x that minimises the length of b − Ax."""
    return matvec(pseudoinverse(gram(a)), matvec(transpose(a), b))


def _integers(values: Values) -> tuple[list[int], int]:
    ratios = [x.as_integer_ratio() for x in values]
    common = lcm(*{below for _, below in ratios})
    return [above * (common // below) for above, below in ratios], common


def _words(values: list[int]) -> float:
    """The size of the longest, in the 30-bit digits that Python computes with."""
    return max(max(values), -min(values)).bit_length() / 30


def _size(a: Rows) -> str:
    return f"{len(a)}×{len(a[0])}"


def _require_square(a: Rows, what: str) -> None:
    if len(a) != len(a[0]):
        raise ProblemError(f"only a square matrix has {what}, and this one is {_size(a)}")
