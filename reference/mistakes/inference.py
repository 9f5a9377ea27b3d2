"""Mistakes in standard errors, tests and intervals."""

from collections.abc import Callable
from fractions import Fraction

from reference import distributions, linalg
from reference.fit import Inference
from reference.methods.least_squares import LeastSquares
from reference.mistakes.record import Variants, as_in, mistake
from reference.real import sqrt


@mistake(
    "statistic",
    Inference,
    "{label} follows from dividing RSS by n. The fit has used up some degrees of freedom, so "
    "that understates the noise.",
    "How many of the residuals are free to vary once the coefficients are fitted?",
)
def n_for_df(model: Inference) -> Variants:
    yield model.using(variance=lambda m: m.rss / m.n)
    yield model.using(df=lambda m: m.n)


@mistake(
    "statistic",
    Inference,
    "{value} is plain R², which never falls when a column is added. Adjusted R² was asked for.",
    "Where do the degrees of freedom come in?",
)
def unadjusted_r2(model: Inference) -> Variants:
    yield model.using(adjusted_r2=lambda m: m.r2, nested_adjusted_r2=lambda m: m.get("nested_r2"))


@mistake(
    "statistic",
    Inference,
    "{label} follows from miscounted degrees of freedom.",
    "Count the fitted coefficients again, with the intercept counted exactly once.",
)
def miscounted_df(model: Inference) -> Variants:
    def counting(df: Callable[[Inference], int]) -> Variants:
        yield model.using(df=df)
        yield model.using(variance=lambda m: m.rss / df(m))

    yield from counting(lambda m: m.n - m.parameters + 1)
    yield from counting(lambda m: m.n - m.parameters - 1)
    if model.width > 2:
        yield from counting(lambda m: m.n - 1)
    if model.width > 3:
        yield from counting(lambda m: m.n - 2)
    yield model.using(df=lambda m: m.n - 1, **as_in(model, "variance"))
    if isinstance(model, LeastSquares):
        yield model.using(df_model=lambda m: m.parameters)


@mistake(
    "statistic",
    Inference,
    "{label} divides by the degrees of freedom, as an estimate of the noise does. A plain mean "
    "was asked for.",
    "How many squared errors are you averaging?",
)
def df_for_n(model: Inference) -> Variants:
    yield model.using(mse=lambda m: m.variance)


@mistake(
    "statistic",
    Inference,
    "Your standard errors depend on the design alone: the size of the noise is missing.",
    "Should noisier data make the coefficients more certain, or less?",
)
def unscaled_covariance(model: Inference) -> Variants:
    yield model.using(covariance=lambda m: m.unit_covariance)


@mistake(
    "statistic",
    Inference,
    "Your standard errors scale with the wrong power of the noise: a standard deviation and a "
    "variance have changed places.",
    "If every y is doubled, each standard error should double. Do yours?",
)
def sigma_for_variance(model: Inference) -> Variants:
    def scaled_by(factor: Callable[[Inference], Fraction]) -> Inference:
        return model.using(
            covariance=lambda m: [linalg.scaled(row, factor(m)) for row in m.unit_covariance]
        )

    return scaled_by(lambda m: m.sigma), scaled_by(lambda m: m.variance**2)


@mistake(
    "statistic",
    LeastSquares,
    "Your standard errors invert only the diagonal of a matrix, as if the columns were unrelated.",
    "Is the diagonal of an inverse the same as the inverse of the diagonal?",
)
def diagonal_inverse(model: LeastSquares) -> Variants:
    yield model.using(
        unit_covariance=lambda m: linalg.diagonal_matrix([1 / x for x in linalg.diagonal(m.gram)])
    )


@mistake(
    "statistic",
    Inference,
    "Your standard errors are divided by √n once too often. The design already accounts for the "
    "number of points.",
    "Compare your formula with the prompt's, and not with that for the standard error of a mean.",
)
def extra_root_n(model: Inference) -> Variants:
    yield model.using(se=lambda m: linalg.scaled(model.se, 1 / sqrt(Fraction(m.n))))


@mistake(
    "statistic",
    Inference,
    "{label} counts one tail of the distribution only.",
    "A coefficient can be far from zero in either direction. How much lies in each tail?",
)
def one_tail(model: Inference) -> Variants:
    yield model.using(p=lambda _: tuple(p / 2 for p in model.p))
    if model.level > Fraction(51, 100):
        yield model.using(t_critical=lambda m: distributions.t_critical(2 * m.level - 1, m.spare))


@mistake(
    "statistic",
    Inference,
    "{label} is measured from the wrong side of the distribution.",
    "A larger statistic should give a smaller p-value, whatever its sign. Does yours?",
)
def wrong_tail(model: Inference) -> Variants:
    yield model.using(
        p=lambda m: tuple(2 - p if t < 0 else p for p, t in zip(model.p, m.t, strict=True))
    )
    yield model.using(p=lambda _: tuple(1 - p / 2 for p in model.p))
    yield model.using(p=lambda _: tuple(2 - p for p in model.p))
    if isinstance(model, LeastSquares):
        yield model.using(f_p=lambda _: 1 - model.f_p)


@mistake(
    "statistic",
    Inference,
    "{label} comes from the normal distribution. With the noise estimated from a few points, "
    "that claims too much certainty.",
    "Which distribution allows for the noise being an estimate?",
)
def normal_for_t(model: Inference) -> Variants:
    yield model.using(
        p=lambda m: tuple(map(distributions.normal_tails, m.t)),
        t_critical=lambda m: distributions.normal_critical(m.level),
    )
    if model.level == Fraction(95, 100):
        yield model.using(t_critical=lambda _: Fraction("1.96"))
        yield model.using(t_critical=lambda _: Fraction(2))


@mistake(
    "statistic",
    Inference,
    "Your intervals for the mean response and for a new observation are mixed up. A new "
    "observation brings its own noise, and the mean does not.",
    "Which of the two does the prompt ask for, and which should be wider?",
)
def mixed_intervals(model: Inference) -> Variants:
    if model.points:
        yield model.using(new_variances=lambda m: m.mean_variances)
        yield model.using(
            mean_variances=lambda _: model.new_variances, **as_in(model, "new_variances")
        )


@mistake(
    "statistic",
    Inference,
    "Your interval allows for the noise, but not for the uncertainty of the fit itself.",
    "Should the interval be as narrow far from the data as it is in the middle?",
)
def constant_interval(model: Inference) -> Variants:
    if model.points:
        yield model.using(new_variances=lambda m: (m.variance,) * len(m.predicted))


@mistake(
    "statistic",
    LeastSquares,
    "{label} compares two sums of squares as they stand. F compares mean squares.",
    "What is each sum of squares divided by?",
)
def f_without_df(model: LeastSquares) -> Variants:
    yield model.using(f=lambda m: (m.tss - m.rss) / m.rss)
    yield model.using(f=lambda m: (m.tss - m.rss) / m.variance)
