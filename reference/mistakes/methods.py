"""Mistakes in two-stage, partial and nonlinear least squares."""

from reference import linalg, real
from reference.data import Matrix, Vector
from reference.expressions import Node
from reference.linalg import ONE
from reference.methods.nonlinear import NonlinearFit
from reference.methods.pls import PartialFit
from reference.methods.two_stage import TwoStageFit
from reference.mistakes.record import Variants, mistake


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
