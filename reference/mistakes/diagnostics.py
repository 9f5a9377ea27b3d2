"""Mistakes in predictions, held-out error, leverage, conditioning and the sums behind a line."""

from fractions import Fraction

from reference import linalg
from reference.data import Matrix
from reference.fit import Fit
from reference.linalg import ONE
from reference.methods.least_squares import LeastSquares, Projection
from reference.mistakes.record import Variants, as_in, mistake
from reference.real import sqrt
from reference.regression import Regression

_INDICES = (
    "largest_residual_index",
    "largest_leverage_index",
    "outlier_index",
    "largest_cooks_index",
)


@mistake(
    "statistic",
    Regression,
    "{label} follows from the slopes alone, with the intercept left out.",
    "A new point needs a row built just as the rows of the design matrix were.",
)
def dropped_intercept(model: Regression) -> Variants:
    if model.intercept is not None and model.varying:
        slopes = model.using(
            coefficients=lambda m: tuple(
                b * (j != m.intercept) for j, b in enumerate(model.coefficients)
            )
        )
        yield model.using(**as_in(slopes, "predicted", "test_fitted"))
        yield model.using(**as_in(slopes, "fitted"))


@mistake(
    "statistic",
    Regression,
    "{label} is the error on the training data, which the fit has already seen.",
    "Predict the held-out rows, and compare with their responses.",
)
def training_error(model: Regression) -> Variants:
    if model.held_out[1]:
        yield model.using(test_residuals=lambda m: m.residuals, test_r2=lambda m: m.r2)


@mistake(
    "statistic",
    Regression,
    "The new rows are not on the scale that the fit was made on: they are raw, or standardised "
    "by their own means and spreads.",
    "Whose means and standard deviations do the coefficients assume?",
)
def rescaled_test_data(model: Regression) -> Variants:
    if model.options.standardise:
        raw = model.using(scaling=lambda _: None)
        yield model.using(**as_in(raw, "test_design", "gradients"))
        if len(model.held_out[1]) > 1:
            sample = model.options.standardise == "sample"
            own = model.using(scaling=lambda m: m.z_scaling(m.held_out[0], sample))
            yield model.using(**as_in(own, "test_design"))


@mistake(
    "statistic",
    LeastSquares,
    "Your slopes are for standardised predictors, but the response is still in its own units.",
    "Which variables does the prompt ask you to standardise?",
)
def response_not_standardised(model: LeastSquares) -> Variants:
    def times_std_of_y(ddof: int) -> LeastSquares:
        return model.using(
            standardised_beta=lambda m: linalg.scaled(
                model.standardised_beta, sqrt(m.syy / (m.n - ddof))
            )
        )

    return times_std_of_y(0), times_std_of_y(1)


@mistake(
    "statistic",
    LeastSquares,
    "{label} is a variance or a covariance. Sxx and Sxy are sums, and are not divided by anything.",
    "The divisor cancels in the slope, so check these two values on their own.",
)
def averaged_sums(model: LeastSquares) -> Variants:
    def over(count: int) -> LeastSquares:
        return model.using(
            sxx=lambda _: model.sxx / count,
            sxy=lambda _: model.sxy / count,
            syy=lambda _: model.syy / count,
        )

    return (over(model.n), over(model.n - 1)) if len(model.varying) == 1 else ()


@mistake(
    "statistic",
    Projection,
    "Your matrix takes the response to its residuals. The hat matrix takes it to the fitted "
    "values.",
    "Multiply your matrix by y, and see which of the two you get.",
    needs=("hat", "leverage", "hat_trace"),
)
def residual_maker(model: Projection) -> Variants:
    def complement(m: Projection) -> Matrix:
        return tuple(map(linalg.minus, linalg.identity(m.n), model.hat))

    yield from _also_applied(
        model.using(
            hat=complement,
            leverage=lambda _: tuple(1 - h for h in model.leverage),
            hat_trace=lambda m: m.n - model.hat_trace,
        )
    )


def _also_applied(model: Projection) -> Variants:
    """A wrong hat matrix by itself, and with the fitted values taken from it."""
    yield model
    yield model.using(fitted=lambda m: linalg.matvec(m.hat, m.response))


@mistake(
    "statistic",
    Projection,
    "Your hat matrix has no inverse in it, which is right only for orthonormal columns.",
    "Projecting twice should change nothing. Try that with your matrix.",
    needs=("hat", "leverage", "hat_trace"),
)
def hat_without_inverse(model: Projection) -> Variants:
    yield from _also_applied(
        model.using(levers=lambda m: m.design, hat_trace=lambda m: linalg.total(m.leverage))
    )


@mistake(
    "statistic",
    LeastSquares,
    "Your leverages leave out the share that every point has through the intercept.",
    "The leverages should add up to the number of coefficients. Do yours?",
)
def leverage_without_intercept(model: LeastSquares) -> Variants:
    if model.intercept is not None and model.varying and model.weights is None:
        yield model.using(leverage=lambda m: tuple(h - Fraction(1, m.n) for h in model.leverage))


@mistake(
    "statistic",
    LeastSquares,
    "{label} treats every residual as equally variable. A point with high leverage pulls the fit "
    "towards itself, which shrinks its own residual.",
    "Where should each point's leverage come in?",
)
def ignored_leverage(model: LeastSquares) -> Variants:
    yield model.using(slack=lambda m: (ONE,) * m.n)


@mistake(
    "statistic",
    LeastSquares,
    "{label} is studentised in the other way: one kind estimates σ from all the points, and the "
    "other leaves the point out.",
    "Check which kind the prompt defines.",
)
def other_studentisation(model: LeastSquares) -> Variants:
    yield model.using(
        studentised=lambda _: model.externally_studentised,
        externally_studentised=lambda _: model.studentised,
    )


@mistake(
    "statistic",
    LeastSquares,
    "Your Cook's distances are all too large by the same factor, the number of coefficients.",
    "Compare your denominator with the prompt's.",
)
def unscaled_cooks(model: LeastSquares) -> Variants:
    yield model.using(
        cooks_distance=lambda m: tuple(d * m.parameters for d in model.cooks_distance)
    )


@mistake(
    "statistic",
    Fit,
    "{value} counts the rows from 1, and this exercise counts them from 0, as Python does.",
    "Print the index itself.",
)
def counted_from_one(model: Fit) -> Variants:
    yield model.using(**{name: lambda _, name=name: model.get(name) + 1 for name in _INDICES})


@mistake(
    "statistic",
    Regression,
    "{label} belongs to AᵀA and not to A. Forming that product squares the singular values.",
    "Check which matrix you pass in.",
)
def squared_singular_values(model: Regression) -> Variants:
    yield model.using(singular_values=lambda _: tuple(s * s for s in model.singular_values))


@mistake(
    "statistic",
    Regression,
    "Your product has a row and a column for each point. The normal equations have one for each "
    "coefficient.",
    "Work out the shape of the product with its factors in each order.",
)
def outer_gram(model: Regression) -> Variants:
    if model.n <= 50:
        yield model.using(
            gram=lambda m: linalg.inner_products(m.design, m.design),
            **as_in(model, "normal_matrix", "coefficients", "rank", "determined"),
        )
