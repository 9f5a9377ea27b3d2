"""Mistakes that belong to one method or option: weights, penalties, instruments and the like."""

from collections.abc import Callable
from fractions import Fraction

from reference import linalg, real
from reference.data import Matrix, Vector
from reference.expressions import Node
from reference.linalg import ONE, ZERO
from reference.methods.least_squares import LeastSquares, Weighted
from reference.methods.local import LocalFit
from reference.methods.nonlinear import NonlinearFit
from reference.methods.pls import PartialFit
from reference.methods.ridge import RidgeFit
from reference.methods.two_stage import TwoStageFit
from reference.mistakes.record import Variants, as_in, mistake
from reference.regression import Regression

Change = Callable[[Fraction], Fraction]
Scaling = tuple[tuple[Fraction, Fraction], ...]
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
    "Check every sum and every mean behind {label} for its weights.",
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


@mistake(
    "fit",
    TwoStageFit,
    "Your numbers are those of ordinary least squares: the instruments have had no effect.",
    "Check what your second stage regresses on.",
)
def ignored_instruments(model: TwoStageFit) -> Variants:
    yield model.using(normal_matrix=lambda m: m.gram, normal_target=lambda m: m.moment)


@mistake(
    "fit",
    TwoStageFit,
    "Your coefficients are those of the response on the instruments themselves.",
    "An instrument is not a stand-in for the predictor. What does the first stage make from it?",
)
def reduced_form(model: TwoStageFit) -> Variants:
    if len(model.given_instruments) == model.width:
        yield model.refit(projected_columns=lambda m: m.instruments)


@mistake(
    "fit",
    TwoStageFit,
    "Your first stage leaves out the intercept or another exogenous term.",
    "Which of the second stage's columns must the first stage have as well?",
)
def incomplete_first_stage(model: TwoStageFit) -> Variants:
    def on(instruments: Matrix) -> TwoStageFit:
        short = model.using(instruments=lambda _: instruments)
        return model.using(
            projected_columns=lambda m: tuple(
                (short if j in model.endogenous else model).projected_columns[j]
                for j in range(m.width)
            )
        )

    given = model.given_instruments
    varying = tuple(z for z in given if len(set(z)) > 1)
    outside = tuple(z for z in given if z not in model.raw_columns or z not in varying)
    return [on(kept) for kept in (varying, outside) if 0 < len(kept) < len(given)]


@mistake(
    "statistic",
    TwoStageFit,
    "{label} comes from the second stage's own residuals, which use the first stage's fitted "
    "values. They are not the model's errors.",
    "Which values of the predictors does the model itself speak of?",
)
def second_stage_residuals(model: TwoStageFit) -> Variants:
    yield model.using(
        fitted=lambda m: linalg.matvec(linalg.transpose(m.projected_columns), m.coefficients)
    )


@mistake(
    "fit",
    PartialFit,
    "Your numbers are right for another number of components.",
    "Count how many times your loop runs, and how many components you keep.",
)
def component_count(model: PartialFit) -> Variants:
    def keeping(count: int) -> PartialFit:
        return model.using(components=lambda _: count)

    most = len(model.varying)
    counts = {model.count - 1, model.count + 1, most} - {model.count}
    return [keeping(count) for count in sorted(counts) if 1 <= count <= most]


@mistake(
    "fit",
    NonlinearFit,
    "Your parameters are those after a single Gauss–Newton step. One step solves only the "
    "problem linearised at the start.",
    "Repeat from the new parameters until they stop changing.",
)
def single_step(model: NonlinearFit) -> Variants:
    yield model.using(coefficients=lambda m: m.first_beta)


@mistake(
    "fit",
    NonlinearFit,
    "Your parameters fit the logarithm of the response. That minimises relative errors, "
    "which is another problem.",
    "It makes a good starting point. From there, minimise the squared errors of y itself.",
)
def log_linearised(model: NonlinearFit) -> Variants:
    def on_logs(m: NonlinearFit) -> Vector:
        curve = m.curve_on(m.data, m.n, m.formula._replace(root=Node("log", (m.formula.root,))))
        return m.minimise(curve, tuple(map(real.log, m.response)), model.coefficients)

    if model.formula.root.operation in ("*", "exp") and min(model.observed) > 0:
        yield model.using(coefficients=on_logs)


@mistake(
    "statistic",
    NonlinearFit,
    "Your step has the right size and points uphill.",
    "Is your Jacobian that of the curve or of the residuals? The two differ in sign.",
)
def uphill_step(model: NonlinearFit) -> Variants:
    yield model.using(first_step=lambda _: linalg.scaled(model.first_step, -ONE))


def _rescaled(
    model: Regression, change: Callable[[Fraction, Fraction], tuple[Fraction, Fraction]]
) -> Variants:
    def scaling(_: Regression) -> Scaling:
        pairs = enumerate(model.scaling or ())
        return tuple(change(*pair) if j in model.varying else pair for j, pair in pairs)

    if model.options.standardise:
        yield model.using(scaling=scaling)


@mistake(
    "fit",
    Regression,
    "Your standard deviations divide by n where the prompt's divide by n − 1, or the reverse. "
    "numpy and pandas differ in their defaults.",
    "Check which the prompt asks for, and look up `ddof`.",
)
def standardising_ddof(model: Regression) -> Variants:
    def ratio() -> Fraction:
        root = real.sqrt(Fraction(model.n, model.n - 1))
        return 1 / root if model.options.standardise == "sample" else root

    yield from _rescaled(model, lambda mean, std: (mean, std * ratio()))
    if not model.options.standardise:
        yield model.using(stds=lambda _: linalg.scaled(model.stds, ratio()))


@mistake(
    "fit",
    Regression,
    "Your predictors are divided by their variances, so they do not end with the same spread.",
    "Print the standard deviation of each standardised column. It should be 1.",
)
def variance_scaling(model: Regression) -> Variants:
    return _rescaled(model, lambda mean, std: (mean, std**2))


@mistake(
    "fit",
    Regression,
    "Your numbers come from predictors that were not standardised, or only half so.",
    "Print the mean and standard deviation of each column that you fit. They should be 0 and 1.",
)
def not_standardised(model: Regression) -> Variants:
    yield from _rescaled(model, lambda mean, std: (ZERO, ONE))
    yield from _rescaled(model, lambda mean, std: (mean, ONE))
    yield from _rescaled(model, lambda mean, std: (ZERO, std))
    if isinstance(model, LeastSquares) and not model.options.standardise:
        yield model.using(standardised_beta=lambda m: tuple(m.beta[j] for j in m.varying))


@mistake(
    "fit",
    Regression,
    "Your columns share one mean and one standard deviation, taken over the whole matrix.",
    "Each column needs its own. Look up the `axis` argument.",
)
def missing_axis(model: Regression) -> Variants:
    def pooled(*_: Fraction) -> tuple[Fraction, Fraction]:
        everything = tuple(x for j in model.varying for x in model.raw_columns[j])
        return model.z_scaling((everything,), model.options.standardise == "sample")[0]

    return _rescaled(model, pooled) if len(model.varying) > 1 else ()


def _fitted_on(model: Regression, keep_training: bool) -> Variants:
    def joined(training: Vector, test: Vector) -> Vector:
        return training + test if keep_training else test

    if model.held_out[1] and not isinstance(model, (*_WEIGHTED, TwoStageFit)):
        yield model.using(
            design_columns=lambda _: tuple(
                map(joined, model.design_columns, linalg.transpose(model.test_design))
            ),
            response=lambda _: joined(model.response, model.held_out[1]),
        )


@mistake(
    "fit",
    Regression,
    "Your fit has seen the test data, so its error there flatters it.",
    "Fit on the training rows alone, and use the test rows only to measure the error.",
)
def test_data_in_fit(model: Regression) -> Variants:
    for leaky in (*_fitted_on(model, True), *_fitted_on(model, False)):
        yield model.using(**as_in(leaky, "coefficients", "normal_matrix", "normal_target"))
        yield leaky
