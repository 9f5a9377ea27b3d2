"""Make a response whose fit has chosen signs, sizes and scatter.

The response is built as trend plus residuals, with the residuals at right angles to the design, so
the fit comes out as aimed. It keeps its places, its sign and about its scale.
"""

import math
from collections.abc import Iterator
from operator import mul
from random import Random
from typing import Literal, NamedTuple

from grader.plan.generate.design import Floats
from reference.data import Vector
from reference.structure import Kind

MOST_TRIES = 40
"""Rounding to a coarse grid can undo an aim, and so can a sign that must be kept."""


class Aim(NamedTuple):
    signs: Literal["rising", "falling", "same", "opposite", "any"]
    """`rising` has positive slopes and a negative intercept, as positive data allows."""
    grows: bool
    """Whether the coefficients that keep their sign get larger, or smaller."""
    noise: float
    """The residuals' size against the visible ones, both as such and against the trend."""


def aims(rng: Random) -> Iterator[Aim]:
    """Pairs that put each coefficient and the scatter on both sides, and then some at random."""
    rising, falling = Aim("rising", True, 1.7), Aim("falling", True, 0.55)
    yield from (rising, falling, Aim("same", True, 0.55), Aim("opposite", False, 1.7))
    yield from (Aim("rising", True, 0.55), Aim("falling", True, 1.7))
    yield from (Aim("same", False, 0.55), Aim("same", True, 1.7))
    while True:
        yield from (rising, falling)
        yield from (Aim("any", grows, rng.choice((0.4, 2, 4))) for grows in (True, False))


class Fit(NamedTuple):
    beta: Floats
    residuals: Floats
    trend: float
    """The root mean square of the fitted values, about their mean if there is an intercept."""
    scatter: float


class Basis:
    """Least squares on one design, in floating point. Dependent columns get no coefficient."""

    def __init__(self, columns: list[Floats]) -> None:
        self.columns, self.rows = columns, len(columns[0])
        steady = (j for j, column in enumerate(columns) if column[0] and len(set(column)) == 1)
        self.intercept = next(steady, None)
        self.means = [sum(column) / self.rows for column in columns]
        self._q: dict[int, Floats] = {}
        self._r: dict[int, dict[int, float]] = {}
        for j, column in enumerate(columns):
            along, rest = self._split(column)
            if (length := math.hypot(*rest)) > 1e-9 * math.hypot(*column):
                self._q[j], self._r[j] = [v / length for v in rest], along | {j: length}

    def _split(self, values: Floats) -> tuple[dict[int, float], Floats]:
        along = {}
        for j, q in self._q.items():
            along[j] = share = sum(map(mul, q, values))
            values = [v - share * u for v, u in zip(values, q, strict=True)]
        return along, values

    def fit(self, y: Floats) -> Fit:
        along, residuals = self._split(y)
        beta = [0.0] * len(self.columns)
        for j in reversed(self._q):
            beta[j] = along[j] / self._r[j][j]
            along = {i: share - beta[j] * self._r[j].get(i, 0) for i, share in along.items()}
        fitted = [v - r for v, r in zip(y, residuals, strict=True)]
        return Fit(beta, residuals, self.spread(fitted), _rms(residuals))

    def without_far_point(self, values: Floats) -> Floats:
        """These values, with that of a row which would dominate the fit put on the others' line."""
        leverages = [sum(u * u for u in row) for row in zip(*self._q.values(), strict=True)]
        most = max(leverages, default=0)
        if not 0.5 < most < 0.999 or self.rows < len(self._q) + 3:
            return values
        far = leverages.index(most)
        miss = self._split(values)[1][far] / (1 - most)
        return [value - miss * (row == far) for row, value in enumerate(values)]

    def spread(self, values: Floats) -> float:
        centre = 0 if self.intercept is None else sum(values) / self.rows
        return _rms([v - centre for v in values])

    def times(self, beta: Floats) -> Floats:
        return [sum(map(mul, row, beta)) for row in zip(*self.columns, strict=True)]


def _rms(values: Floats) -> float:
    return math.hypot(*values) / math.sqrt(len(values))


class Response:
    """One visible column of responses, from which others are made."""

    def __init__(self, y: Vector, basis: Basis, is_modelled: bool) -> None:
        """Unless `is_modelled`, the design is a guess, and what it leaves over is kept in shape."""
        self.kind, self.is_modelled = Kind.of(y), is_modelled
        values = [float(v) for v in y]
        self.fit = basis.fit(values)
        self.is_exact = self.fit.scatter <= 1e-9 * _rms(values)
        self.is_growth = min(values) > 0 and _fits_better_in_logs(values, basis, self.fit)
        if self.is_growth:
            self.fit = basis.fit(self._scaled(values))
        self.is_shapeless = not is_modelled and self.fit.scatter > self.fit.trend
        if self.is_shapeless:
            self.fit = self._basis(basis).fit(self._scaled(values))
        self.least, self.most = min(self._scaled(values)), max(self._scaled(values))
        self.level = abs(sum(values)) / len(values)
        self.side = 0 if self.is_growth else self.kind.sign

    def _scaled(self, values: Floats) -> Floats:
        return (
            [math.log(max(v, float(self.kind.unit))) for v in values] if self.is_growth else values
        )

    def _basis(self, basis: Basis) -> Basis:
        return Basis([[1.0] * basis.rows]) if self.is_shapeless else basis

    def aimed(self, like: Floats, basis: Basis, aim: Aim, rng: Random) -> Vector:
        """A response on this design. `like` is one that follows its rows, to take a shape from."""
        basis, unit = self._basis(basis), float(self.kind.unit)
        shape = basis.fit(self._scaled(like)).residuals
        signs = self._signs(basis, aim, rng)
        tried = []
        for attempt in range(min(MOST_TRIES, 1 + 200 // basis.rows)):
            trend = self._trend(basis, signs, aim, rng)
            residuals = self._residuals(shape, basis, trend, aim, attempt, rng)
            values = self._placed([t + r for t, r in zip(trend, residuals, strict=True)], rng)
            values = [round((math.exp(v) if self.is_growth else v) / unit) * unit for v in values]
            tried.append(
                (self._misses(basis.fit(self._scaled(values)), signs, aim), attempt, values)
            )
            if not tried[-1][0]:
                break
        values = min(tried)[2]
        # Only a solution could rely on the order, which may run either way.
        is_ordered = self.kind.direction and not self.is_modelled
        direction = (1 if values[-1] > values[0] else -1) if is_ordered else 0
        direction = self.kind.direction if is_ordered and len(self.fit.beta) == 1 else direction
        return self.kind._replace(direction=direction).settle(values)

    def _signs(self, basis: Basis, aim: Aim, rng: Random) -> Floats:
        if aim.signs == "any":
            signs = [rng.choice((-1.0, 1.0)) for _ in basis.means]
        elif aim.signs in ("same", "opposite"):
            turn = 1 if aim.signs == "same" else -1
            signs = [math.copysign(1, b) * turn for b in self.fit.beta]
        else:
            turn = (self.side or 1) * (1 if aim.signs == "rising" else -1)
            ways = [turn * math.copysign(1, mean) for mean in basis.means]
            signs = [-way if j == basis.intercept else way for j, way in enumerate(ways)]
        # A response of one sign cannot have every term pull it the other way.
        if all(sign * mean * self.side < 0 for sign, mean in zip(signs, basis.means, strict=True)):
            signs[basis.intercept or 0] = 0
        return signs

    def _trend(self, basis: Basis, signs: Floats, aim: Aim, rng: Random) -> Floats:
        fit, reach = self.fit, max(abs(self.least), abs(self.most))
        spread, gain = math.hypot(fit.trend, fit.scatter), rng.uniform(1.2, 1.6)
        beta = []
        for old, sign, column in zip(fit.beta, signs, basis.columns, strict=True):
            factor = gain * rng.uniform(0.9, 1.1) if aim.grows else rng.uniform(0.45, 0.85)
            if aim.grows and sign * old < 0:
                factor = rng.uniform(0.6, 1.5)
            # A coefficient near zero would be lost in rounding, and its sign with it.
            least = 0.1 * spread / (basis.spread(column) or _rms(column) or 1)
            beta.append((sign or math.copysign(1, old)) * factor * max(abs(old), least))
        if basis.intercept is None:
            return basis.times(beta)
        constant = beta[basis.intercept] * basis.means[basis.intercept]
        beta[basis.intercept] = 0
        slopes = basis.times(beta)
        if not signs[basis.intercept]:
            constant = 0
        # Terms that cancelled in the visible fit may now add up.
        most = (1.15 if self.is_growth else 1.8) * spread
        scale = min(1, most / (basis.spread(slopes) or spread))
        pull = self.side * sum(slopes) / basis.rows
        if constant * self.side < 0 < pull:
            # The slopes must carry the response to its usual level, and no further: larger
            # coefficients would ask more digits of floating point than the visible ones do.
            is_turned = fit.beta[basis.intercept] * constant < 0
            constant = (
                math.copysign(min(abs(constant), spread), constant) if is_turned else constant
            )
            needed = (rng.uniform(0.6, 1.3) * self.level + abs(constant)) / pull
            scale = max(scale, min(needed, 1.8 * reach / (max(slopes) - min(slopes) or reach)))
        return [constant + scale * value for value in slopes]

    def _residuals(
        self, shape: Floats, basis: Basis, trend: Floats, aim: Aim, attempt: int, rng: Random
    ) -> Floats:
        if self.is_modelled:
            shape = rng.sample(shape, len(shape))
        turn = {"opposite": -1, "falling": -1, "any": rng.choice((-1, 1))}.get(aim.signs, 1)
        size = _rms(shape) or 1
        blur = 0.15 if self.is_shapeless else min(0.4 + attempt / 4, 2)
        drawn = [turn * r + rng.gauss(0, blur * size) for r in shape]
        if aim.signs == "rising" and not self.is_shapeless:
            # Where an input reaches zero, a fit can only start beyond zero if the points curve.
            centre, reach = sum(trend) / len(trend), basis.spread(trend) or 1
            bend = self.side * size * attempt / 2
            drawn = [
                r + bend * ((t - centre) / reach) ** 2 for r, t in zip(drawn, trend, strict=True)
            ]
        if aim.signs in ("falling", "opposite"):
            drawn = basis.without_far_point(drawn)  # so that it is not always the influential one
        left, spread = basis.fit(drawn), basis.spread(trend)
        scatter = self._par(spread, aim) * aim.noise * rng.uniform(0.65, 1.25)
        scatter = min(scatter, max(2 * self.fit.scatter, spread))
        if aim.noise > 1 and not self.is_shapeless:
            # On a nearly perfect fit, many wrong formulas for R² round to the right answer.
            scatter = max(scatter, spread * rng.uniform(0.12, 0.2))
        return [r * scatter / (left.scatter or 1) for r in left.residuals]

    def _par(self, trend: float, aim: Aim) -> float:
        """The scatter past which both the RSS and R² are on the aimed side of the visible ones."""
        ratio = trend / self.fit.trend if self.fit.trend > 1e-6 * self.fit.scatter else 1
        return self.fit.scatter * (max(1, ratio) if aim.noise > 1 else min(1, ratio))

    def _placed(self, values: Floats, rng: Random) -> Floats:
        """Shifted, if need be, to the visible values' side of zero and to about their size."""
        unit = float(self.kind.unit)
        if self.is_growth:
            shift = min(0, self.most + 0.7 - max(values))
            shift = max(shift, max(self.least - 1, math.log(unit)) - min(values))
            return [v + shift for v in values]
        reach = max(abs(self.least), abs(self.most))
        furthest = reach * rng.uniform(1.6, 2)
        if not self.side:
            shift = max(min(0, furthest - max(values)), -furthest - min(values))
            return [v + shift for v in values]
        sizes = [self.side * v for v in values]
        nearest = unit + rng.uniform(0, 0.08) * (self.most - self.least)
        shift = max(min(0, furthest - max(sizes)), reach / 2 - max(sizes), nearest - min(sizes))
        return [self.side * (size + shift) for size in sizes]

    def _misses(self, fit: Fit, signs: Floats, aim: Aim) -> int:
        """How far a fit is from the aim. An exact one is worst, since it hides many mistakes."""
        tiny = 1e-6 * self.fit.scatter
        pairs = zip(signs, fit.beta, self.fit.beta, strict=True)
        wrong_signs = sum(
            bool(sign and old) and sign * new <= tiny * 1e-3 for sign, new, old in pairs
        )
        ratio = fit.scatter / (self._par(fit.trend, aim) or 1)
        is_on_its_side = ratio > 1.05 if aim.noise > 1 else ratio < 0.95
        return wrong_signs + (not is_on_its_side) + 10 * (fit.scatter <= tiny)


def _fits_better_in_logs(values: Floats, basis: Basis, straight: Fit) -> bool:
    logs = [math.log(v) for v in values]
    residuals = basis.fit(logs).residuals
    misses = [v - math.exp(log - r) for v, log, r in zip(values, logs, residuals, strict=True)]
    return max(values) > 4 * min(values) and _rms(misses) < 0.5 * straight.scatter
