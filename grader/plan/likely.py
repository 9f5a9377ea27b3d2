"""For a spec with no answers, guess them: its expected output may plainly be a least-squares fit.

A guess never fails anyone. It only sends to review a script whose output follows the data in some
other way than any fit that gives the expected output.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from grader.exercise.data import cells, numeric
from grader.exercise.record import Data, Exercise
from grader.exercise.solving import model_of
from grader.plan.exact import NO_ANSWER
from grader.plan.record import Case
from grader.values.answer import Answer, Items
from grader.values.groups import key_of
from grader.values.precision import agrees
from reference.options import Ols

QUANTITIES = ("beta", "r2", "adjusted_r2", "rss", "tss", "sigma", "se", "t", "fitted", "residuals")
FEWEST_DIGITS = 4
"""An output with fewer could match a fit by chance."""

Guesses = tuple[tuple[Items, ...], ...]
"""For each value, what it may be."""


def likely(exercise: Exercise, cases: Sequence[Case], responses: tuple[str, ...]) -> list[Guesses]:
    """The guesses for each case, or none unless a fit accounts for most expected values."""
    values = exercise.answer.values
    if len(responses) != 1:
        return []
    columns = [n for n, item in numeric(exercise.data).items() if isinstance(item, list)]
    inputs = tuple(name for name in columns if name not in responses)
    squares = tuple(f"{name}^2" for name in inputs)
    for terms in (("1", *inputs), ("1", *inputs, *squares), inputs):
        fit = Ols(response=responses[0], terms=terms)
        visible = dict(_offered(fit, exercise.data))
        keys = [[k for k, q in visible.items() if agrees(v.items, q, v.places)] for v in values]
        matched = [value.text for value, own in zip(values, keys, strict=True) if own]
        digits = sum(len(text.lstrip("-0.").replace(".", "")) for text in matched)
        if digits >= FEWEST_DIGITS and 2 * len(matched) > len(values):
            tables = (dict(_offered(fit, case.data)) for case in cases)
            return [
                tuple(tuple(table[key] for key in own if key in table) for own in keys)
                for table in tables
            ]
    return []


def line_synonyms(answer: Answer) -> dict[str, str]:
    """The labels of a straight line's coefficients, where they say that this is what they are."""
    keys = {key_of(value.label) for value in answer.values}
    for pair in (("intercept", "slope"), ("beta0", "beta1")):
        if keys.issuperset(pair) and "beta2" not in keys:
            return dict(zip(("intercept", "slope"), pair, strict=True))
    return {}


def _offered(fit: Ols, data: Data) -> Iterator[tuple[tuple[str, int], Items]]:
    """Each quantity whole, and each of its entries."""
    with suppress(*NO_ANSWER):
        model = model_of(fit, data)
        for name in QUANTITIES:
            with suppress(*NO_ANSWER):
                whole = tuple(map(float, cells(model.get(name))))
                yield (name, -1), whole
                yield from (((name, at), (entry,)) for at, entry in enumerate(whole[:20]))
