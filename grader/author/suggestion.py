"""For a spec with no answers, suggest the `reference` that its expected output plainly follows."""

from collections.abc import Iterator
from contextlib import suppress

from grader.exercise.data import cells, numeric
from grader.exercise.record import Data, Exercise
from grader.exercise.solving import model_of
from grader.plan.exact import NO_ANSWER
from grader.values.answer import Items
from grader.values.precision import agrees
from reference.options import Ols

QUANTITIES = ("beta", "r2", "adjusted_r2", "rss", "tss", "sigma", "se", "t", "fitted", "residuals")
FEWEST_DIGITS = 4
"""An output with fewer could match a fit by chance."""
MOST_ENTRIES = 20


def suggested_reference(exercise: Exercise) -> str:
    """Advice that names a fit which accounts for most expected values. Empty if none does."""
    values = exercise.answer.values
    columns = [name for name, item in numeric(exercise.data).items() if isinstance(item, list)]
    for response in reversed(columns):
        inputs = tuple(name for name in columns if name != response)
        squares = tuple(f"{name}^2" for name in inputs)
        for terms in (("1", *inputs), ("1", *inputs, *squares), inputs):
            offered = list(_offered(Ols(response=response, terms=terms), exercise.data))
            matched = {
                value: name
                for value in values
                for name, items in reversed(offered)
                if agrees(value.items, items, value.places)
            }
            digits = sum(len(value.text.lstrip("-0.").replace(".", "")) for value in matched)
            if digits >= FEWEST_DIGITS and 2 * len(matched) > len(values):
                fit = f"{{method: ols, response: {response}, terms: [{', '.join(terms)}]}}"
                fields = ", ".join(f"`{{{{ {name} }}}}`" for name in matched.values())
                return f"It fits `reference: {fit}`, with {fields} in `output`."
    return ""


def _offered(fit: Ols, data: Data) -> Iterator[tuple[str, Items]]:
    """Each quantity whole, and each of its entries, as a template names them."""
    with suppress(*NO_ANSWER):
        model = model_of(fit, data)
        for name in QUANTITIES:
            with suppress(*NO_ANSWER):
                whole = tuple(map(float, cells(model.get(name))))
                yield name, whole
                yield from ((f"{name}[{at}]", (n,)) for at, n in enumerate(whole[:MOST_ENTRIES]))
