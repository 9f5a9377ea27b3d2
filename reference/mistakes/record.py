"""What a mistake is, and how one is written."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from reference.methods.several import Several
from reference.model import Model

Stage = Literal["fit", "statistic"]
Variants = Iterable[Model]
Change = Callable[[Fraction], Fraction]


class Mistake(NamedTuple):
    id: str
    message: str
    """What was seen and why it happens. It may hold `{value}` and `{label}`."""
    next_step: str
    stage: Stage
    """`fit` if it changes the coefficients."""
    models: type[Model] | tuple[type[Model], ...]
    variants: Callable[[Any], Variants]
    needs: tuple[str, ...] = ()
    """If any, it is a fair account only of a script that prints one of these quantities."""

    def apply(self, model: Model) -> list[Model]:
        """The model under each usual form of the wrong formula. Nothing is computed yet."""
        if isinstance(model, Several):
            each: Any = zip(*map(self.apply, model.parts), strict=False)
            return [model.with_parts(parts) for parts in each]
        return list(self.variants(model)) if isinstance(model, self.models) else []


def mistake(
    stage: Stage,
    models: type[Model] | tuple[type[Model], ...],
    message: str,
    next_step: str,
    needs: tuple[str, ...] = (),
) -> Callable[[Callable[[Any], Variants]], Mistake]:
    """The function's name gives the id."""

    def define(variants: Callable[[Any], Variants]) -> Mistake:
        name = variants.__name__.replace("_", "-")
        return Mistake(name, message, next_step, stage, models, variants, needs)

    return define


def as_in(model: Model, *names: str) -> dict[str, Callable[[Any], Any]]:
    """Formulas that give these steps the values they have in another model."""
    return {name: lambda _, name=name: getattr(model, name) for name in names}  # type: ignore[misc]
