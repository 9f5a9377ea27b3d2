"""Mistakes in ridge regression."""

from reference import real
from reference.linalg import ZERO
from reference.methods.ridge import RidgeFit
from reference.mistakes.record import Change, Variants, mistake


@mistake(
    "fit",
    RidgeFit,
    "Your penalty shrinks the intercept too, so the fit depends on where y's zero happens to be.",
    "Look at the entry of your penalty matrix that belongs to the column of ones.",
)
def penalised_intercept(model: RidgeFit) -> Variants:
    if model.intercept is not None and not model.options.penalise_intercept:
        yield model.using(penalties=lambda m: (m.penalty,) * m.width)


@mistake(
    "fit",
    RidgeFit,
    "Your penalty spares the intercept, and this exercise penalises every coefficient.",
    "Read the objective in the prompt again. Which coefficients does its penalty cover?",
)
def unpenalised_intercept(model: RidgeFit) -> Variants:
    if model.intercept is not None and model.options.penalise_intercept:
        yield model.using(
            penalties=lambda m: tuple(m.penalty * (j != m.intercept) for j in range(m.width))
        )


def _repenalised(model: RidgeFit, *changes: Change) -> Variants:
    def variant(change: Change) -> RidgeFit:
        return model.using(penalties=lambda _: tuple(map(change, model.penalties)))

    return map(variant, changes)


@mistake(
    "fit",
    RidgeFit,
    "Your numbers are those of an ordinary fit: the penalty has had no effect.",
    "Try a far larger penalty. The slopes should shrink towards zero.",
)
def ignored_penalty(model: RidgeFit) -> Variants:
    return _repenalised(model, lambda _: ZERO)


@mistake(
    "fit",
    RidgeFit,
    "Your fit uses another power of the penalty. Rows stacked under the design are squared "
    "along with the residuals, and a term of the normal equations is not.",
    "Write down the sum that your code minimises, and compare it with the one in the prompt.",
)
def squared_penalty(model: RidgeFit) -> Variants:
    return _repenalised(model, lambda penalty: penalty**2, real.sqrt)


@mistake(
    "fit",
    RidgeFit,
    "Your penalty is off by a factor of 2 or of n. Books and libraries differ on whether the "
    "error is a sum or a mean, and on whether it is halved.",
    "Match your objective to the one in the prompt, constants included.",
)
def scaled_penalty(model: RidgeFit) -> Variants:
    n = model.n
    return _repenalised(model, lambda x: x * n, lambda x: x / n, lambda x: x * 2, lambda x: x / 2)


@mistake(
    "fit",
    RidgeFit,
    "Your penalty is subtracted, which rewards large coefficients.",
    "Try a larger penalty. The slopes should shrink towards zero.",
)
def subtracted_penalty(model: RidgeFit) -> Variants:
    return _repenalised(model, lambda penalty: -penalty)


@mistake(
    "fit",
    RidgeFit,
    "Your penalty was added to every entry of the matrix. numpy spreads a number over a whole "
    "array.",
    "Print the matrix before and after adding the penalty. Which entries should change?",
)
def penalty_everywhere(model: RidgeFit) -> Variants:
    yield model.using(
        penalised_gram=lambda m: tuple(tuple(x + m.penalty for x in row) for row in m.gram)
    )
