"""Mistakes that can befall any printed number, whatever the mathematics behind it."""

from collections.abc import Callable, Sequence
from math import isfinite, trunc
from typing import NamedTuple

from grader.values.answer import Value
from grader.values.precision import agrees, numbers

Numbers = Sequence[float]


class Slip(NamedTuple):
    id: str
    explains: Callable[[Numbers, Value], bool]
    message: str
    next_step: str
    habit: str = ""
    """What the source must also show, because being near the answer could mean many things."""


def _is(change: Callable[[Numbers, Value], Numbers]) -> Callable[[Numbers, Value], bool]:
    return lambda seen, value: agrees(
        tuple(seen), tuple(change(numbers(value.items), value)), value.places
    )


def is_near(seen: Numbers, right: Numbers) -> bool:
    """Within a quarter of the largest number."""
    return agrees(tuple(seen), tuple(right), 12, slack=0.25 * max([0.1, *map(abs, right)]))


def _percent(seen: Numbers, value: Value) -> bool:
    right = tuple(100 * number for number in numbers(value.items))
    return agrees(tuple(seen), right, value.places, slack=0.05 * all(0 < n <= 100 for n in right))


def _cut(places: Callable[[Value], int]) -> Callable[[Numbers, Value], bool]:
    def cut(right: Numbers, value: Value) -> Numbers:
        scale = 10 ** places(value)
        return [trunc(round(n * scale, 6)) / scale if isfinite(n * scale) else n for n in right]

    return _is(cut)


def _transposed(right: Numbers, value: Value) -> Numbers:
    rows = value.text.count("[") - 1
    width = len(right) // rows if rows > 1 else 1
    return [number for column in range(width) for number in right[column::width]]


def is_coarse(seen: Numbers, value: Value) -> bool:
    """Whether each number is a correct rounding to some smaller number of places."""
    right = numbers(value.items)
    return len(seen) == len(right) and all(
        isfinite(n)
        and any(round(n, k) == n and agrees((n,), (exact,), k) for k in range(1, value.places + 1))
        for n, exact in zip(seen, right, strict=True)
    )


TOO_FEW_DECIMALS = Slip(
    "too-few-decimals",
    is_coarse,
    "{label} is right as far as it goes, but it is rounded to too few places.",
    "Round it to {places} places.",
)

SLIPS = (
    Slip(
        "flipped-sign",
        _is(lambda right, _: [-number for number in right]),
        "{label} has the right size and the wrong sign.",
        "Look for a subtraction that is the wrong way round.",
    ),
    Slip(
        "percentage",
        _percent,
        "{label} is 100 times too large: it is a percentage.",
        "Print it as a plain share.",
    ),
    Slip(
        "transposed",
        _is(_transposed),
        "{label} has its rows and columns exchanged.",
        "Check its shape against the expected output, and where you transpose.",
    ),
    Slip(
        "reversed-order",
        _is(lambda right, _: right[::-1]),
        "{label} has the right numbers in reverse order.",
        "Check which end your method starts from.",
    ),
    Slip(
        "integer-truncation",
        _cut(lambda _: 0),
        "{label} has lost everything after its decimal point.",
        "Look for `int`, `//`, `%d`, or an array of integers that is given fractions.",
    ),
    Slip(
        "cut-not-rounded",
        _cut(lambda value: value.places),
        "{label} is cut off after {places} places, where it should be rounded.",
        "Use `round`, or a format such as `:.{places}f`.",
        habit="cuts",
    ),
    TOO_FEW_DECIMALS,
)

EARLY_ROUNDING = Slip(
    "early-rounding",
    lambda *_: False,  # It has no formula. It is found by running without the rounding.
    "{label} was computed from a value that had already been rounded. Without that, it is right.",
    "Keep every digit while you compute, and round only as you print.",
    habit="rounds-early",
)

NOT_CONVERGED = Slip(
    "not-converged",
    lambda seen, value: is_near(seen, numbers(value.items)),
    "{label} is on its way to the answer, but the iteration stopped too soon.",
    "Let it run until the change in each step is far smaller than the last printed place.",
    habit="iterates",
)

IDS = (
    *(slip.id for slip in (*SLIPS, EARLY_ROUNDING, NOT_CONVERGED)),
    *("hardcoded", "missing-line", "many-guesses", "swapped-values", "changed-data"),
    *("forbidden-method", "required-method"),
)
"""The diagnoses of a `wrong` result that need no reference."""
