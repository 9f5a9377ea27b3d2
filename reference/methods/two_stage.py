"""Two-stage least squares."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Self

from reference import columns, linalg
from reference.columns import Items
from reference.data import Matrix, Vector
from reference.errors import ProblemError
from reference.fit import Inference
from reference.model import quantity, step
from reference.options import TwoStage
from reference.regression import Regression

_STRONG_F = Fraction(10)


class TwoStageFit(Regression, Inference):
    options: TwoStage

    def __init__(self, options: TwoStage, data: Items) -> None:
        formulas = columns.parse_terms(options.instruments, "instruments", data)
        super().__init__(options, data, formulas)
        every = columns.build_columns(formulas, data, self.all_rows)
        self.given_instruments = tuple(column[: self.kept] for column in every)
        self.read_level(options.level)
        if linalg.rank(self.normal_matrix) < self.rank:
            raise ProblemError(
                f"the instruments identify {linalg.rank(self.normal_matrix)} of {self.rank} "
                "coefficients. List `1` and every exogenous term, and for each other term one "
                "instrument that is correlated with it",
                option="instruments",
            )

    def settings(self) -> tuple[str, ...]:
        return (self.options.level,)

    @step
    def instruments(self) -> Matrix:
        """Z's columns."""
        return self.given_instruments

    @step
    def instrument_gram(self) -> Matrix:
        return linalg.inner_products(self.instruments, self.instruments)

    @step
    def stage_one(self) -> Matrix:
        """Row j holds the coefficients of design column j on the instruments."""
        moments = linalg.inner_products(self.design_columns, self.instruments)
        return linalg.matmul(moments, linalg.gram_inverse(self.instrument_gram))

    @step
    def projected_columns(self) -> Matrix:
        return linalg.matmul(self.stage_one, self.instruments)

    @step
    def normal_matrix(self) -> Matrix:
        return linalg.inner_products(self.projected_columns, self.projected_columns)

    @step
    def normal_target(self) -> Vector:
        return linalg.matvec(self.projected_columns, self.response)

    @step
    def unit_covariance(self) -> Matrix:
        return self.normal_inverse if self.determined else ()

    @step
    def endogenous(self) -> tuple[int, ...]:
        pairs = zip(self.design_columns, self.projected_columns, strict=True)
        return tuple(j for j, (column, projected) in enumerate(pairs) if column != projected)

    @quantity
    def first_stage(self) -> Any:
        """The endogenous term's coefficients on the instruments. With several, a row for each."""
        if linalg.rank(self.instrument_gram) < len(self.instruments):
            raise ProblemError("the instruments are collinear", option="instruments")
        return self._per_endogenous([self.stage_one[j] for j in self.endogenous])

    @quantity
    def first_stage_fitted(self) -> Any:
        """The first stage's fitted values, arranged likewise."""
        return self._per_endogenous([self.projected_columns[j] for j in self.endogenous])

    @quantity
    def first_stage_r2(self) -> Any:
        """The first stage's R²."""
        return self._per_endogenous(
            [
                self.share_explained(
                    self._first_rss(j),
                    linalg.sum_of_squares(linalg.deviations(self.design_columns[j])),
                )
                for j in self.endogenous
            ]
        )

    @step
    def strengths(self) -> Vector:
        exogenous = [c for j, c in enumerate(self.design_columns) if j not in self.endogenous]
        rows = linalg.transpose(exogenous or [(linalg.ZERO,) * self.n])
        used = linalg.rank(self.instrument_gram)

        def f(j: int) -> Fraction:
            column = self.design_columns[j]
            fitted = linalg.matvec(rows, linalg.lstsq(rows, column))
            gain = linalg.sum_of_squares(linalg.minus(column, fitted)) - self._first_rss(j)
            return gain / (used - linalg.rank(rows)) / (self._first_rss(j) / (self.n - used))

        return tuple(map(f, self.endogenous))

    @quantity
    def first_stage_f(self) -> Any:
        """The first stage's F for the instruments that are not terms."""
        return self._per_endogenous(self.strengths)

    @quantity
    def instrument_orthogonality(self) -> Vector:
        """Zᵀr."""
        return linalg.matvec(self.instruments, self.residuals)

    def resembles(self, other: Self) -> bool:
        enough = min([_STRONG_F, *(f / 2 for f in other.strengths)])
        return (
            super().resembles(other)
            and self.endogenous == other.endogenous
            and all(f >= enough for f in self.strengths)
        )

    def _first_rss(self, j: int) -> Fraction:
        return self.gram[j][j] - self.normal_matrix[j][j]

    def _per_endogenous(self, values: Sequence[Any]) -> Any:
        if not values:
            raise ProblemError(
                "every term is an instrument, so there is no first stage", option="instruments"
            )
        return values[0] if len(values) == 1 else tuple(values)
