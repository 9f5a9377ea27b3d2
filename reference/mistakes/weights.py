"""Mistakes in weighted and locally weighted fits."""

from reference import linalg, real
from reference.data import Vector
from reference.linalg import ONE
from reference.methods.least_squares import Weighted
from reference.methods.local import LocalFit
from reference.mistakes.record import Change, Variants, as_in, mistake
from reference.regression import Regression

_WEIGHTED = (Weighted, LocalFit)


def _reweighted(model: Weighted | LocalFit, change: Change) -> Variants:
    """The wrong weights throughout, or in the fit alone."""
    if isinstance(model, LocalFit):
        wrong: Regression = model.using(kernel=lambda _: lambda d: change(model.kernel(d)))
    else:
        wrong = model.using(weights=lambda _: real.summable([*map(change, model.weights)]))
    yield wrong
    if isinstance(model, Weighted) or model.one_fit:
        yield model.using(**as_in(wrong, "coefficients"))


@mistake(
    "fit",
    _WEIGHTED,
    "Your fit uses the squares of the weights. Scaling a row scales its residual, and the "
    "residual is then squared. `np.polyfit` treats its `w` in the same way.",
    "What must a row be scaled by for its squared residual to get the stated weight?",
)
def squared_weights(model: Weighted | LocalFit) -> Variants:
    return _reweighted(model, lambda w: w * w)


@mistake(
    "fit",
    _WEIGHTED,
    "Your fit uses the square roots of the weights, so it favours the good rows too little.",
    "Write down the sum that your code minimises, and compare it with the one in the prompt.",
)
def root_weights(model: Weighted | LocalFit) -> Variants:
    return _reweighted(model, real.sqrt)


@mistake(
    "fit",
    Weighted,
    "Your fit uses the weights upside down, so the least reliable rows count the most.",
    "Should a noisy measurement pull on the fit more, or less?",
)
def inverted_weights(model: Weighted) -> Variants:
    yield from _reweighted(model, lambda w: 1 / w)
    yield from _reweighted(model, lambda w: 1 / real.sqrt(w))


@mistake(
    "fit",
    _WEIGHTED,
    "Your numbers are those of an ordinary fit, in which every row counts the same.",
    "Follow the weights through your code. Do they reach the step that solves?",
)
def ignored_weights(model: Weighted | LocalFit) -> Variants:
    return _reweighted(model, lambda _: ONE)


@mistake(
    "fit",
    _WEIGHTED,
    "The weights are on one side of your equations only.",
    "Whatever is done to a row of the design must be done to that row's response too.",
)
def one_sided_weights(model: Weighted | LocalFit) -> Variants:
    def moment_with(change: Change) -> Regression:
        def moment(m: Regression) -> Vector:
            weighted = linalg.times([*map(change, model.weights)], m.response)
            return linalg.matvec(m.design_columns, weighted)

        return model.using(moment=moment)

    if isinstance(model, Weighted) or model.one_fit:
        yield moment_with(lambda _: ONE)
        yield moment_with(real.sqrt)
        yield model.using(gram=lambda m: linalg.gram(m.design))


@mistake(
    "statistic",
    Weighted,
    "{label} leaves the weights out, although the fit itself uses them.",
    "Check every sum and every mean behind it for its weights.",
)
def unweighted_summary(model: Weighted) -> Variants:
    plain = model.using(weights=lambda _: None, **as_in(model, "coefficients"))
    yield model.using(**as_in(plain, "rss", "tss"))
    yield model.using(**as_in(plain, "y_mean"))
    yield model.using(**as_in(plain, "tss"))
    yield model.using(**as_in(plain, "orthogonality"))


@mistake(
    "fit",
    LocalFit,
    "Your weights fall off with distance at another rate than the prompt's kernel.",
    "Compare your exponent with the prompt's, piece by piece: each square, and the constant.",
)
def kernel_width(model: LocalFit) -> Variants:
    def with_exponent(exponent: Change) -> LocalFit:
        return model.using(kernel=lambda _: lambda square: real.exp(-exponent(square)))

    tau = model.bandwidth
    if model.options.kernel == "gaussian":
        yield with_exponent(lambda square: square / (2 * tau))
        yield with_exponent(lambda square: square / (2 * tau) ** 2)
        yield with_exponent(lambda square: square / 2 * tau**2)
        yield with_exponent(lambda square: real.sqrt(square) / (2 * tau**2))
