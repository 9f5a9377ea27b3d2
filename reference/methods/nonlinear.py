"""Nonlinear least squares."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Self

from reference import columns, limits, linalg, real
from reference.columns import Items
from reference.data import Data, Matrix, Vector, shape
from reference.errors import ProblemError
from reference.expressions import Formula, parse
from reference.fit import Inference
from reference.methods import descent
from reference.model import Roles, quantity, step
from reference.options import Nonlinear

_PATH_STEPS = 5
_PLAIN_STEPS = 50


class NonlinearFit(Inference):
    def __init__(self, options: Nonlinear, data: Items) -> None:
        super().__init__(data)
        self.options = options
        self.names = tuple(options.start)
        self.width = len(self.names)
        if not 0 < self.width <= limits.PARAMETERS:
            raise ProblemError(f"`start` takes 1 to {limits.PARAMETERS} values", option="start")
        self.formula = parse(options.model, "model", [*self.names, *data])
        for name in self.names:
            if name not in self.formula.names:
                raise ProblemError(f"`{name}` does not appear in `model`", option="start")
        self.start = tuple(columns.scalar(text, "start", data) for text in options.start.values())
        self.variables = tuple(name for name in self.formula.names if name not in self.names)
        self.predictors = tuple(name for name in self.variables if shape(data[name]))
        for name in self.predictors:
            if len(shape(data[name])) > 1:
                raise ProblemError(f"`{name}` is a matrix, where a column is needed", name=name)
        self.response_formula = parse(options.response, "response", data)
        given = [parse(name, "model", data) for name in self.predictors]
        columns.row_count([self.response_formula], data)
        rows = columns.row_count([*given, self.response_formula], data)
        if not self.width <= rows <= limits.NONLINEAR_ROWS:
            raise ProblemError(
                f"too {'few' if rows < self.width else 'many'} points: there are {rows:,}, and "
                f"this fit takes {self.width} to {limits.NONLINEAR_ROWS:,}",
                name=self.response_formula.names[0],
            )
        self.observed = columns.one_column(self.response_formula, data, rows)
        self.points = columns.read_points(options.at, self.predictors, data)
        self.read_level(options.level)
        self.curve = self.curve_on(data, rows, self.formula)

    @property
    def roles(self) -> Roles:
        options, data = self.options, self.data
        constants = tuple(name for name in self.variables if name not in self.predictors)
        return self._roles(
            self.response_formula.names,
            self.predictors + columns.names_of(data, options.at),
            constants + columns.names_of(data, options.start, options.level),
            self.points.partners if self.points else None,
        )

    def curve_on(self, data: Items, rows: int, formula: Formula) -> descent.Curve:
        limits.afford(rows * formula.cost * 4, "the nonlinear fit", "model")
        each = [
            {
                name: data[name][i] if name in self.predictors else data[name]
                for name in self.variables
            }
            for i in range(rows)
        ]
        return descent.Curve(formula, self.names, each)

    def values_at(self, data: Items, rows: int) -> Vector:
        return _linearise(self.curve_on(data, rows, self.formula), self.coefficients)[0]

    def minimise(self, curve: descent.Curve, response: Vector, start: Vector) -> Vector:
        return _fractions(descent.minimise(curve, _decimals(response), _decimals(start)))

    def gauss_newton(self, beta: Vector) -> Vector:
        return _fractions(
            descent.gauss_newton(self.curve, _decimals(self.response), _decimals(beta))
        )

    @step
    def coefficients(self) -> Vector:
        return self.minimise(self.curve, self.response, self.start)

    @quantity
    def beta(self) -> Vector:
        """The parameters, in the order of `start`."""
        return self.coefficients

    @quantity
    def fitted(self) -> Vector:
        return _linearise(self.curve, self.coefficients)[0]

    @quantity
    def jacobian(self) -> Matrix:
        """J, the curve's derivative on each row by each parameter, at `beta`."""
        return _linearise(self.curve, self.coefficients)[1]

    @quantity
    def orthogonality(self) -> Vector:
        """Jᵀr."""
        return linalg.matvec(linalg.transpose(self.jacobian), self.residuals)

    @step
    def unit_covariance(self) -> Matrix:
        return linalg.inverse(linalg.gram(self.jacobian))

    @step
    def gradients(self) -> Matrix:
        points = self.required_points()
        curve = self.curve_on(points.data, points.rows, self.formula)
        return _linearise(curve, self.coefficients)[1]

    @quantity
    def start_residuals(self) -> Vector:
        """The residuals at `start`."""
        return linalg.minus(self.response, _linearise(self.curve, self.start)[0])

    @quantity
    def start_rss(self) -> Fraction:
        """The sum of their squares."""
        return self.squares(self.start_residuals)

    @quantity
    def start_jacobian(self) -> Matrix:
        """J at `start`."""
        return _linearise(self.curve, self.start)[1]

    @quantity
    def first_step(self) -> Vector:
        """The change that one Gauss–Newton step makes to `start`."""
        return linalg.minus(self.gauss_newton(self.start), self.start)

    @quantity
    def first_beta(self) -> Vector:
        """The parameters after that step."""
        return tuple(b + d for b, d in zip(self.start, self.first_step, strict=True))

    @quantity
    def first_rss(self) -> Fraction:
        """RSS after that step."""
        return self.assuming(beta=self.first_beta).rss

    @quantity
    def iterates(self) -> Matrix:
        """The parameters after each of the first five Gauss–Newton steps, as rows."""
        path = [self.first_beta]
        while len(path) < _PATH_STEPS:
            path.append(self.gauss_newton(path[-1]))
        return tuple(path)

    @step
    def plain_steps(self) -> int | None:
        """How many undamped steps reach `beta` to seven digits, if any number does."""
        beta, goal = self.start, self.coefficients
        try:
            for count in limits.paced(range(_PLAIN_STEPS), "Gauss–Newton"):
                if linalg.norm(linalg.minus(beta, goal)) <= linalg.norm(goal) / 10**7:
                    return count
                beta = self.gauss_newton(beta)
        except ProblemError:
            pass
        return None

    def explained(self) -> Data:
        name = self.response_formula.root.name
        return {name: self.fitted} if name else {}

    def resembles(self, other: Self) -> bool:
        """A script may fairly take only about as many plain steps as the other problem needs."""
        if other.plain_steps is None:
            return all(a * b >= 0 for a, b in zip(self.beta, other.beta, strict=True))
        return self.plain_steps is not None and self.plain_steps <= other.plain_steps + 1


def _linearise(curve: descent.Curve, beta: Vector) -> tuple[Vector, Matrix]:
    values, jacobian = curve.linearise(_decimals(beta))
    return _fractions(values), tuple(map(_fractions, jacobian))


def _decimals(values: Vector) -> list[Decimal]:
    return [real.to_decimal(x, descent.CONTEXT) for x in values]


def _fractions(values: Sequence[Decimal]) -> Vector:
    try:
        return tuple(Fraction(real.CONTEXT.plus(x)) for x in values)
    except ArithmeticError:
        raise ProblemError(f"the curve passes 1e{limits.MAGNITUDE}", option="model") from None
