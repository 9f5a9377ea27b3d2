"""Mistakes in matrix arithmetic."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from reference import linalg
from reference.data import Matrix, shape
from reference.expressions import entrywise
from reference.methods.matrix import Calculation, product
from reference.mistakes.record import Variants, mistake


def _instead(model: Calculation, operation: str, wrong: Callable[..., Any]) -> Variants:
    if operation in model.operations:
        yield model.using(**{operation: lambda _: wrong})


def _both_matrices(a: Any, b: Any) -> bool:
    return len(shape(a)) == len(shape(b)) == 2


@mistake(
    "statistic",
    Calculation,
    "{label} multiplies matching entries, which is what `*` does to arrays. A matrix product "
    "pairs each row with each column.",
    "Work out one entry by hand, and look up numpy's operator for matrix products.",
)
def elementwise_product(model: Calculation) -> Variants:
    def star(a: Any, b: Any) -> Any:
        if shape(a)[1:] == shape(b):
            return tuple(linalg.times(row, b) for row in a)
        return entrywise("*", a, b) if shape(a) == shape(b) else product(a, b)

    return _instead(model, "@", star)


@mistake(
    "statistic",
    Calculation,
    "{label} is a matrix product, where the product of matching entries was asked for.",
    "numpy has an operator for each. Check which is which.",
)
def product_for_elementwise(model: Calculation) -> Variants:
    return _instead(
        model, "*", lambda a, b: product(a, b) if _both_matrices(a, b) else entrywise("*", a, b)
    )


@mistake(
    "statistic",
    Calculation,
    "{label} has its factors in the opposite order, and for matrices the order matters.",
    "Which factor gives the result its rows, and which its columns?",
)
def reversed_product(model: Calculation) -> Variants:
    return _instead(
        model, "@", lambda a, b: product(b, a) if shape(b)[-1:] == shape(a)[:1] else product(a, b)
    )


@mistake(
    "statistic",
    Calculation,
    "{label} pairs rows with rows. A matrix product pairs rows with columns.",
    "Check the order of the indices on your second factor.",
)
def rows_with_rows(model: Calculation) -> Variants:
    def wrong(a: Any, b: Any) -> Any:
        fits = _both_matrices(a, b) and len(a[0]) == len(b[0])
        return linalg.inner_products(a, b) if fits else product(a, b)

    return _instead(model, "@", wrong)


@mistake(
    "statistic",
    Calculation,
    "{label} uses a matrix as it stands, where its transpose is needed.",
    "Transposing gives a new array and leaves the old one alone. Do you use the new one?",
)
def missing_transpose(model: Calculation) -> Variants:
    return _instead(model, "transpose", lambda a: a)


@mistake(
    "statistic",
    Calculation,
    "{label} has the shape of the transpose, but `reshape` keeps the entries in reading order.",
    "The first row should become the first column. Does it?",
)
def reshape_for_transpose(model: Calculation) -> Variants:
    def reshaped(a: Any) -> Any:
        if len(shape(a)) < 2:
            return a
        flat = [x for row in a for x in row]
        return tuple(tuple(flat[i : i + len(a)]) for i in range(0, len(flat), len(a)))

    return _instead(model, "transpose", reshaped)


@mistake(
    "statistic",
    Calculation,
    "{label} is a multiple of the inverse: the last scaling step is missing.",
    "Multiply the matrix by your inverse. What is on the diagonal?",
)
def unscaled_inverse(model: Calculation) -> Variants:
    return _instead(
        model, "inv", lambda a: entrywise("*", linalg.inverse(a), linalg.determinant(a))
    )


@mistake(
    "statistic",
    Calculation,
    "{label} adds the two products of a 2 × 2 determinant.",
    "A matrix with two equal rows has a determinant of zero. Try your formula on one.",
)
def determinant_sign(model: Calculation) -> Variants:
    def added(a: Matrix) -> Fraction:
        return (
            a[0][0] * a[1][1] + a[0][1] * a[1][0] if shape(a) == (2, 2) else linalg.determinant(a)
        )

    return _instead(model, "det", added)


@mistake(
    "statistic",
    Calculation,
    "{value} counts rows or columns. The rank counts only those that are independent.",
    "Can one column be made from the others?",
)
def size_for_rank(model: Calculation) -> Variants:
    yield from _instead(model, "rank", lambda a: Fraction(len(a)))
    yield from _instead(model, "rank", lambda a: Fraction(len(a[0])))
