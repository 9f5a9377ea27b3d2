"""QR and singular values, from the exact AᵀA.

Forming AᵀA loses nothing in exact arithmetic, unlike in floating point.
"""

from fractions import Fraction

from reference import limits, linalg, real
from reference.data import Matrix, Vector
from reference.errors import ProblemError
from reference.linalg import ZERO, Rows


def triangular_factor(gram: Rows) -> Matrix:
    """The R of A = QR that has a positive diagonal."""
    if linalg.rank(gram) < len(gram):
        raise ProblemError("the columns are linearly dependent, so QR has no one answer")
    rows = [tuple(row) for row in gram]
    for i in limits.paced(range(len(rows)), "an exact QR factorisation"):
        for below in range(i + 1, len(rows)):
            step = linalg.scaled(rows[i], rows[below][i] / rows[i][i])
            rows[below] = linalg.minus(rows[below], step)
    return tuple(
        tuple(real.sqrt(x * x / row[i]) * (1 if x > 0 else -1) for x in row)
        for i, row in enumerate(rows)
    )


def qr(a: Rows) -> tuple[Matrix, Matrix]:
    """The thin factors, with a positive diagonal in R."""
    r = triangular_factor(linalg.gram(a))
    return linalg.matmul(a, linalg.inverse(r)), r


def roots_of_eigenvalues(gram: Rows) -> Vector:
    """The singular values of A, largest first. Those that are zero are exactly zero."""
    size, rank = len(gram), linalg.rank(gram)
    if not rank:
        return (ZERO,) * size
    # The product of the traces bounds the digits that the smallest eigenvalue loses.
    spread = _trace(gram) * _trace(linalg.gram_inverse(gram))
    precision = 200 + int(spread).bit_length()
    limits.afford(size**3 * (30_000 + precision**2 / 20), "finding singular values")
    context = real.precise()
    with context.workprec(precision):
        matrix = context.matrix([[real.to_mpf(x) for x in row] for row in gram])
        values = sorted(context.eigsy(matrix, eigvals_only=True), reverse=True)
        roots = tuple(real.from_mpf(context.sqrt(x)) for x in values[:rank])
    return roots + (ZERO,) * (size - rank)


def singular_values(a: Rows) -> Vector:
    return roots_of_eigenvalues(linalg.gram(a if len(a) >= len(a[0]) else linalg.transpose(a)))


def condition_number(values: Vector) -> Fraction:
    """From the singular values."""
    if not values[-1]:
        raise ProblemError("the matrix is singular, so its condition number is infinite")
    return values[0] / values[-1]


def _trace(a: Rows) -> Fraction:
    return linalg.total(linalg.diagonal(a))
