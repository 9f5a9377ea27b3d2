"""Partial least squares for one response.

It is the conjugate gradient method on the centred normal equations, stopped after one step for
each component. In that form it takes no square roots, so its coefficients are exact.
"""

from fractions import Fraction
from typing import NamedTuple

from reference import columns, limits, linalg
from reference.columns import Items
from reference.data import Matrix, Vector
from reference.errors import ProblemError
from reference.linalg import ZERO
from reference.model import quantity, step
from reference.options import Pls
from reference.regression import Regression


class Component(NamedTuple):
    weights: Vector
    """Not yet of length one."""
    direction: Vector
    slopes: Vector
    """With this component and those before it."""


class PartialFit(Regression):
    options: Pls
    minimum_norm = True

    def __init__(self, options: Pls, data: Items) -> None:
        super().__init__(options, data)
        if not self.varying:
            raise ProblemError("`pls` needs a term besides `1`", option="terms")
        self.count = columns.whole_number(options.components, "components", data, len(self.varying))

    def settings(self) -> tuple[str, ...]:
        return (self.options.components,)

    @step
    def components(self) -> int:
        return self.count

    @step
    def centres(self) -> bool:
        return self.intercept is not None

    @step
    def block(self) -> Matrix:
        """The predictors' columns as the components see them."""
        chosen = tuple(self.design_columns[j] for j in self.varying)
        return tuple(map(linalg.deviations, chosen)) if self.centres else chosen

    @step
    def path(self) -> tuple[Component, ...]:
        gram = linalg.inner_products(self.block, self.block)
        weights = direction = linalg.matvec(self.block, self.response)
        slopes: Vector = (ZERO,) * len(weights)
        found: list[Component] = []
        for _ in limits.paced(range(self.components), "exact partial least squares", "components"):
            size = linalg.sum_of_squares(weights)
            if not size:
                raise ProblemError(
                    f"the data supports only {len(found)} component(s)", option="components"
                )
            moved = linalg.matvec(gram, direction)
            length = size / linalg.dot(direction, moved)
            slopes = linalg.minus(slopes, linalg.scaled(direction, -length))
            found.append(Component(weights, direction, slopes))
            weights = linalg.minus(weights, linalg.scaled(moved, length))
            carried = linalg.scaled(direction, -linalg.sum_of_squares(weights) / size)
            direction = linalg.minus(weights, carried)
        return tuple(found)

    @step
    def coefficients(self) -> Vector:
        slopes = self.path[-1].slopes
        if self.intercept is None or self.centres:
            return self.with_intercept(slopes)
        return (*slopes[: self.intercept], ZERO, *slopes[self.intercept :])

    @quantity
    def x_weights(self) -> Matrix:
        """Each component's unit weight vector, as a row, signed to covary positively with y."""
        return tuple(linalg.scaled(c.weights, 1 / linalg.norm(c.weights)) for c in self.path)

    @quantity
    def x_scores(self) -> Matrix:
        """Each component's scores, as a row."""
        rotations = [linalg.scaled(c.direction, 1 / linalg.norm(c.weights)) for c in self.path]
        return linalg.matmul(rotations, self.block)

    @quantity
    def x_loadings(self) -> Matrix:
        """Each component's loadings, as a row."""
        return tuple(
            linalg.scaled(linalg.matvec(self.block, t), 1 / linalg.sum_of_squares(t))
            for t in self.x_scores
        )

    @quantity
    def y_loadings(self) -> Vector:
        """The slope of y on each component's scores."""
        return tuple(linalg.dot(t, self.response) / linalg.sum_of_squares(t) for t in self.x_scores)

    @quantity
    def component_r2(self) -> tuple[Fraction, ...]:
        """R² with one component, two, and so on."""
        return tuple(self.assuming(beta=self.with_intercept(c.slopes)).r2 for c in self.path)
