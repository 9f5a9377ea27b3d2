"""Mistakes in the residuals and in what sums them up: RSS, R² and the mean squared error."""

from fractions import Fraction
from math import trunc

from reference import linalg
from reference.fit import Fit, Inference
from reference.methods.least_squares import LeastSquares
from reference.methods.sparse import SparseFit
from reference.mistakes.record import Variants, mistake
from reference.real import sqrt
from reference.regression import Regression


@mistake(
    "statistic",
    Fit,
    "{value} comes from adding the residuals and then squaring. They cancel in the sum, so a "
    "poor fit looks perfect.",
    "Check the order of the squaring and the summing. Where does the bracket close?",
)
def squared_sum(model: Fit) -> Variants:
    yield model.using(rss=lambda m: m.residual_sum**2)


@mistake(
    "statistic",
    Fit,
    "{value} is the share of the variation that the fit leaves unexplained.",
    "What should R² be for a perfect fit, and what does your formula give?",
)
def unexplained_share(model: Fit) -> Variants:
    yield model.using(r2=lambda m: m.rss / m.tss)


@mistake(
    "statistic",
    Fit,
    "{value} is the correlation r, not R².",
    "For a least-squares fit, how are the two related?",
)
def r_not_squared(model: Fit) -> Variants:
    yield model.using(r2=lambda m: sqrt(1 - m.rss / m.tss))
    if isinstance(model, LeastSquares) and model.is_line:
        yield model.using(r2=lambda m: m.correlation)


@mistake(
    "statistic",
    Fit,
    "{value} is the square of the value that was asked for.",
    "Check whether the value was already a square when you squared it.",
)
def squared_twice(model: Fit) -> Variants:
    yield model.using(r2=lambda m: (1 - m.rss / m.tss) ** 2)
    if isinstance(model, LeastSquares):
        yield model.using(correlation=lambda _: model.correlation**2)


@mistake(
    "statistic",
    Fit,
    "{value} measures the total variation from zero, which makes any fit to large values look "
    "good.",
    "R² compares the fit with the best constant guess. What is that guess?",
)
def uncentred_total(model: Fit) -> Variants:
    yield model.using(tss=lambda m: m.squares(m.response))
    if isinstance(model, Regression) and model.intercept is None:
        yield model.using(centred_r2=lambda m: 1 - m.rss / m.squares(m.response))


@mistake(
    "statistic",
    Regression,
    "{value} measures the total variation from the mean. This model has no intercept, so it "
    "cannot fall back on the mean.",
    "What does this model predict when all its coefficients are zero? Compare with that.",
)
def centred_total(model: Regression) -> Variants:
    if model.intercept is None:
        yield model.using(tss=lambda m: m.squares(m.response, m.y_mean))


@mistake(
    "statistic",
    Fit,
    "{value} takes the spread of the fitted values as the total. `r2_score` does this when its "
    "arguments are swapped.",
    "The total should not depend on the fit. Whose variation is being explained?",
)
def total_from_fitted(model: Fit) -> Variants:
    yield model.using(tss=lambda m: m.squares(m.fitted, m.y_mean))
    yield model.using(tss=lambda m: m.squares(linalg.deviations(m.fitted)))


@mistake(
    "statistic",
    LeastSquares,
    "{value} takes the spread of the predictor as the total.",
    "Whose variation is being explained?",
)
def total_from_x(model: LeastSquares) -> Variants:
    if model.is_line:
        yield model.using(tss=lambda m: m.sxx)


@mistake(
    "statistic",
    Fit,
    "{value} compares every response with every fitted value. Subtracting arrays of shapes "
    "(n, 1) and (n,) gives an n × n table, with no error.",
    "Print the shape of your residuals.",
)
def broadcast_residual(model: Fit) -> Variants:
    def every_pair(m: Fit) -> Fraction:
        y, fitted = m.response, m.fitted
        squares = linalg.sum_of_squares(y) + linalg.sum_of_squares(fitted)
        return m.n * squares - 2 * linalg.total(y) * linalg.total(fitted)

    yield model.using(rss=every_pair)
    yield model.using(rss=every_pair, mse=lambda m: m.rss / m.n**2)


@mistake(
    "statistic",
    (Fit, SparseFit),
    "{value} uses the length of a vector where its sum of squares is needed. `np.linalg.norm` "
    "has already taken a square root.",
    "How is a vector's length related to its sum of squares?",
)
def unsquared_norms(model: Fit | SparseFit) -> Variants:
    if isinstance(model, SparseFit):
        yield model.using(rss=lambda _: model.residual_norm, residual_norm=lambda m: m.rss)
    else:
        wrong = model.using(rss=lambda m: sqrt(m.squares(m.residuals)))
        yield wrong.using(tss=lambda _: sqrt(model.tss))
        yield wrong


@mistake(
    "statistic",
    Inference,
    "{value} is adjusted R², which charges for each coefficient. Plain R² was asked for.",
    "Leave the degrees of freedom out of it.",
)
def adjusted_r2(model: Inference) -> Variants:
    yield model.using(
        r2=lambda m: 1 - m.variance / (m.tss / (m.n - m.centred)), adjusted_r2=lambda m: m.r2
    )


@mistake(
    "statistic",
    Fit,
    "{value} sets a mean against a sum, so it is off by a factor of about n. `np.var` and "
    "`np.mean` divide by the count, and `np.sum` does not.",
    "Make the two parts of your ratio the same kind of quantity.",
)
def mean_with_sum(model: Fit) -> Variants:
    yield model.using(r2=lambda m: 1 - m.rss / m.n / m.tss)
    yield model.using(r2=lambda m: 1 - m.rss / (m.tss / m.n))
    yield model.using(r2=lambda m: 1 - m.rss / (m.tss / (m.n - 1)))


@mistake(
    "statistic",
    Fit,
    "{value} adds up the sizes of the residuals, and not their squares.",
    "What does least squares make least?",
)
def absolute_residuals(model: Fit) -> Variants:
    def sizes(values: tuple[Fraction, ...]) -> Fraction:
        return linalg.total([abs(v) for v in values])

    wrong = model.using(rss=lambda m: sizes(m.residuals))
    yield wrong
    yield wrong.using(tss=lambda m: sizes(linalg.deviations(m.response)))


@mistake(
    "statistic",
    Fit,
    "Your residuals have the opposite sign to the usual ones.",
    "Should a point above the fit have a positive residual or a negative one?",
)
def reversed_residuals(model: Fit) -> Variants:
    yield model.using(residuals=lambda m: linalg.minus(m.fitted, m.response))


@mistake(
    "statistic",
    Fit,
    "{label} follows from fitted values that lost their fractional part. An array made like an "
    "array of integers can hold only integers.",
    "Print the `dtype` of the array that holds your fitted values.",
)
def integer_fitted(model: Fit) -> Variants:
    if all(y.denominator == 1 for y in model.observed):
        yield model.using(fitted=lambda _: tuple(Fraction(trunc(v)) for v in model.fitted))


@mistake(
    "statistic",
    (Fit, SparseFit),
    "{label} is the square of what was asked for, so it is in squared units.",
    "Which step brings it back to the units of the data?",
)
def missing_root(model: Fit | SparseFit) -> Variants:
    yield model.using(residual_norm=lambda m: m.rss)
    if isinstance(model, Fit):
        yield model.using(rmse=lambda m: m.mse, test_rmse=lambda m: m.get("test_mse"))
    if isinstance(model, Inference):
        yield model.using(sigma=lambda m: m.variance)
        yield model.using(se=lambda m: linalg.diagonal(m.covariance))


@mistake(
    "statistic",
    Fit,
    "{label} is the square root of what was asked for.",
    "A mean squared error is in the squared units of the data. Is yours?",
)
def extra_root(model: Fit) -> Variants:
    wrong = model.using(mse=lambda _: model.rmse)
    if isinstance(model, Regression):
        wrong = wrong.using(test_mse=lambda m: sqrt(m.get("test_rss") / len(model.held_out[1])))
    yield wrong


@mistake(
    "statistic",
    Fit,
    "{label} is a sum where a mean was asked for, or the reverse.",
    "Should it grow when there are more points?",
)
def sum_for_mean(model: Fit) -> Variants:
    yield model.using(mse=lambda m: m.rss, test_mse=lambda m: m.get("test_rss"))
    yield model.using(rss=lambda _: model.mse, tss=lambda _: model.tss / model.n)
