"""What every method with a design matrix shares."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Self

from reference import columns, factors, linalg
from reference.columns import Items
from reference.data import Data, Matrix, Vector, shape
from reference.errors import ProblemError
from reference.expressions import Formula
from reference.fit import Fit
from reference.linalg import ONE, ZERO
from reference.model import Roles, as_steady, quantity, step
from reference.options import Design
from reference.real import sqrt


class Regression(Fit):
    minimum_norm = False

    def __init__(self, options: Design, data: Items, others: Sequence[Formula] = ()) -> None:
        """`others` are the method's own formulas for columns, such as weights."""
        super().__init__(data)
        self.options = options
        self.terms = columns.parse_terms(options.terms, "terms", data)
        self.others = tuple(others)
        self.response_formula = columns.parse_terms(options.response, "response", data)[0]
        self.all_rows = columns.row_count([*self.terms, self.response_formula, *others], data)
        if not any(shape(data[name]) for name in self.response_formula.names):
            raise self.response_formula.error("it is a single number, where a column is needed")
        self.predictors = tuple(n for n in columns.names_in(self.terms) if shape(data[n]))
        self.points = columns.read_points(options.at, self.predictors, data)
        self.kept = self.all_rows
        if options.holdout is not None:
            self.kept -= columns.whole_number(options.holdout, "holdout", data, self.all_rows - 1)
        every = columns.build_columns(self.terms, data, self.all_rows)
        response = columns.one_column(self.response_formula, data, self.all_rows)
        self.raw_columns = tuple(column[: self.kept] for column in every)
        self.observed = response[: self.kept]
        self.width = len(every)
        self.held_out = self._read_test(options) or (
            tuple(column[self.kept :] for column in every),
            response[self.kept :],
        )
        constant = [j for j, c in enumerate(self.raw_columns) if c[0] and c.count(c[0]) == len(c)]
        self.intercept = constant[0] if constant else None
        """The index of the constant column."""
        self.varying = tuple(j for j in range(self.width) if j != self.intercept)
        self.is_line = self.width == 2 and self.intercept is not None
        if self.is_line and all(not term.root.operands for term in self.terms):
            self.coefficient_names = ("intercept", "slope")[:: -1 if self.intercept else 1]

    def _read_test(self, options: Design) -> tuple[Matrix, Vector] | None:
        if options.test is None:
            return None
        if options.holdout is not None:
            raise ProblemError("give `test` or `holdout`, not both", option="holdout")
        formulas = [*self.terms, self.response_formula]
        needed = [name for name in columns.names_in(formulas) if shape(self.data[name])]
        columns.require_keys(options.test, needed, "test")
        for name, other in options.test.items():
            if other not in self.data:
                raise ProblemError(f"`{other}` is not in the data", option="test")
            size = shape(self.data[other])
            if not size or size[1:] != shape(self.data[name])[1:]:
                raise ProblemError(f"`{other}` must have the same columns as `{name}`", name=other)
        given = columns.parse_terms(list(options.test.values()), "test", self.data)
        rows = columns.row_count(given, self.data)
        data = {**self.data, **{name: self.data[other] for name, other in options.test.items()}}
        return (
            columns.build_columns(self.terms, data, rows),
            columns.one_column(self.response_formula, data, rows),
        )

    @property
    def roles(self) -> Roles:
        options, data = self.options, self.data
        test = options.test or {}
        formulas = [*self.terms, *self.others]
        responses = self.response_formula.names
        inputs = columns.names_in(formulas) + columns.names_of(data, options.at, *self.tuning())
        fixed = columns.names_of(data, options.holdout, *self.settings())
        exponents = (n for f in formulas for n in f.exponents if not shape(data[n]))
        return self._roles(
            responses + tuple(test[name] for name in responses if name in test),
            inputs + tuple(test[name] for name in inputs if name in test),
            (*fixed, *exponents),
            {other: name for name, other in test.items()}
            | (self.points.partners if self.points else {}),
        )

    def tuning(self) -> tuple[str, ...]:
        """The method's numeric options that may change with the inputs."""
        return ()

    def settings(self) -> tuple[str, ...]:
        """The method's numeric options that must not change."""
        return ()

    @step
    def scaling(self) -> tuple[tuple[Fraction, Fraction], ...] | None:
        """What standardising takes from each column, and what it then divides by."""
        if self.options.standardise is None:
            return None
        return self.z_scaling(self.raw_columns, self.options.standardise == "sample")

    def z_scaling(self, raw: Matrix, ddof: int) -> tuple[tuple[Fraction, Fraction], ...]:
        # Dividing by the reciprocal of a root gives all the columns one denominator.
        spreads = [linalg.sum_of_squares(linalg.deviations(column)) for column in raw]
        return tuple(
            (linalg.mean(column), 1 / sqrt((len(column) - ddof) / spread))
            if spread
            else (ZERO, ONE)
            for column, spread in zip(raw, spreads, strict=True)
        )

    def rescaled(self, raw: Matrix) -> Matrix:
        if self.scaling is None:
            return raw
        return tuple(
            tuple((x - centre) / scale for x in column)
            for column, (centre, scale) in zip(raw, self.scaling, strict=True)
        )

    def design_at(self, data: Items, rows: int) -> Matrix:
        return linalg.transpose(self.rescaled(columns.build_columns(self.terms, data, rows)))

    def values_at(self, data: Items, rows: int) -> Vector:
        return linalg.matvec(self.design_at(data, rows), self.coefficients)

    @step
    def design_columns(self) -> Matrix:
        return self.rescaled(self.raw_columns)

    @step
    def weighted_columns(self) -> Matrix:
        if self.weights is None:
            return self.design_columns
        return tuple(map(self.weighted, self.design_columns))

    @quantity
    def design(self) -> Matrix:
        """The design matrix A."""
        return linalg.transpose(self.design_columns)

    @quantity
    def gram(self) -> Matrix:
        """AᵀA, or AᵀWA with weights."""
        return linalg.inner_products(self.weighted_columns, self.design_columns)

    @quantity
    def moment(self) -> Vector:
        """Aᵀy, or AᵀWy with weights."""
        return linalg.matvec(self.weighted_columns, self.response)

    @quantity
    def rank(self) -> int:
        """The rank of A."""
        return linalg.rank(self.gram)

    @step
    def parameters(self) -> int:
        return self.rank

    @step
    def centred(self) -> bool:
        # Dummies for every group hold a constant between them.
        with_ones = (*self.design_columns, (ONE,) * self.n)
        return self.intercept is not None or self.rank == linalg.rank(linalg.transpose(with_ones))

    @step
    def normal_matrix(self) -> Matrix:
        return self.gram

    @step
    def normal_target(self) -> Vector:
        return self.moment

    @step
    def normal_inverse(self) -> Matrix:
        return linalg.gram_inverse(self.normal_matrix)

    @step
    def coefficients(self) -> Vector:
        return linalg.matvec(self.normal_inverse, self.normal_target)

    @step
    def determined(self) -> bool:
        """Raises unless the coefficients have one answer."""
        if self.minimum_norm or linalg.rank(self.normal_matrix) == self.width:
            return True
        if self.n < self.width:
            raise ProblemError(
                f"too few points: {self.n} cannot determine {self.width} coefficients",
                option="terms",
                name=self.response_formula.names[0],
            )
        pivots = linalg.echelon(self.normal_matrix).pivots
        first = next(j for j in range(self.width) if j not in pivots)
        which = f"`{self.terms[first].text}`" if len(self.terms) == self.width else first + 1
        raise ProblemError(
            f"the design is singular: column {which} is a combination of those before it, so the "
            "coefficients have no one answer. Drop a term, or use `ols` with `minimum_norm: true`",
            option="terms",
        )

    @quantity
    def beta(self) -> Vector:
        """The coefficients, in the order of `terms`."""
        return self.coefficients if self.determined else ()

    @quantity
    def beta_norm(self) -> Fraction:
        """The length of `beta`."""
        return linalg.norm(self.beta)

    @quantity
    def ols_beta(self) -> Vector:
        """The coefficients of ordinary least squares on the same design, for comparison."""
        return linalg.lstsq(self.design, self.response)

    @quantity
    def fitted(self) -> Vector:
        return linalg.matvec(self.design, self.coefficients)

    @quantity
    def orthogonality(self) -> Vector:
        """Aᵀr, or AᵀWr with weights."""
        return linalg.matvec(self.weighted_columns, self.residuals)

    @step
    def predicted(self) -> Vector:
        return linalg.matvec(self.gradients, self.coefficients) if self.determined else ()

    @step
    def gradients(self) -> Matrix:
        points = self.required_points()
        return self.design_at(points.data, points.rows)

    @quantity
    def means(self) -> Vector:
        """The mean of each column but the intercept's, before any standardising."""
        return tuple(linalg.mean(self.raw_columns[j]) for j in self.varying)

    @quantity
    def stds(self) -> Vector:
        """Their standard deviations: dividing by n, or by n − 1 with `standardise: sample`."""
        scaling = self.scaling or self.z_scaling(self.raw_columns, 0)
        steady = [len(set(column)) == 1 for column in self.raw_columns]
        return tuple(ZERO if steady[j] else scaling[j][1] for j in self.varying)

    @quantity
    def original_beta(self) -> Vector:
        """The coefficients in the data's own units, undoing `standardise`."""
        if self.scaling is None:
            return self.beta
        beta = [b / scale for b, (_, scale) in zip(self.beta, self.scaling, strict=True)]
        if self.intercept is None:
            raise ProblemError("undoing `standardise` needs the term `1`", option="terms")
        shift = linalg.dot(beta, [centre for centre, _ in self.scaling])
        beta[self.intercept] -= shift / self.raw_columns[self.intercept][0]
        return tuple(beta)

    @quantity
    def singular_values(self) -> Vector:
        """Those of A (of √W A with weights), largest first."""
        return factors.roots_of_eigenvalues(self.gram)[: self.n]

    @quantity
    def condition_number(self) -> Fraction:
        """The largest singular value over the smallest."""
        return factors.condition_number(self.singular_values)

    @step
    def test_design(self) -> Matrix:
        if not self.held_out[1]:
            raise ProblemError("held-out error needs the option `test` or `holdout`", option="test")
        return linalg.transpose(self.rescaled(self.held_out[0]))

    @quantity
    def test_fitted(self) -> Vector:
        """The predictions for the held-out rows."""
        return linalg.matvec(self.test_design, self.coefficients) if self.determined else ()

    @quantity
    def test_residuals(self) -> Vector:
        """Their errors."""
        return linalg.minus(self.held_out[1], self.test_fitted)

    @quantity
    def test_rss(self) -> Fraction:
        """The sum of their squares."""
        return linalg.sum_of_squares(self.test_residuals)

    @quantity
    def test_mse(self) -> Fraction:
        """The mean of their squares."""
        return self.test_rss / len(self.test_residuals)

    @quantity
    def test_rmse(self) -> Fraction:
        """Its square root."""
        return sqrt(self.test_mse)

    @quantity
    def test_r2(self) -> Fraction:
        """R² on the held-out rows, about their own mean."""
        rss = self.test_rss
        return self.share_explained(rss, linalg.sum_of_squares(linalg.deviations(self.held_out[1])))

    @step
    def drawn(self) -> tuple[Vector, Vector]:
        if self.options.holdout is None:
            return self.response, self.fitted
        return self.response + self.held_out[1], self.fitted + self.test_fitted

    def explained(self) -> Data:
        name = self.response_formula.root.name
        if not name:
            return {}
        held = linalg.matvec(self.test_design, self.coefficients) if self.held_out[1] else ()
        if self.options.test:
            return {name: self.fitted, self.options.test[name]: held}
        return {name: self.fitted + held}

    @step
    def inflation(self) -> Fraction:
        """About the square of the condition number of A, with its columns scaled alike."""
        return linalg.dot(linalg.diagonal(self.gram), linalg.diagonal(self.normal_inverse))

    def resembles(self, other: Self) -> bool:
        return self.rank == other.rank and as_steady(self.inflation, other.inflation)

    def with_intercept(self, slopes: Sequence[Fraction]) -> Vector:
        """These slopes, with the intercept that takes the fit through the means."""
        at = self.intercept
        if at is None:
            return tuple(slopes)
        rest = linalg.dot(slopes, [self.column_means[j] for j in self.varying]) if slopes else 0
        return (*slopes[:at], (self.y_mean - rest) / self.column_means[at], *slopes[at:])

    @step
    def column_means(self) -> Vector:
        count = self.n if self.weights is None else linalg.total(self.weights)
        return tuple(linalg.total(column) / count for column in self.weighted_columns)

    def refit(self, **formulas: Any) -> Self:
        """Coefficients from a changed problem, with everything else from this one."""
        changed = self.using(**formulas)
        return self.using(coefficients=lambda _: changed.coefficients)
