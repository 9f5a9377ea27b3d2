"""Large sparse least squares, in floating point with a checked bound on the error."""

import heapq
import math
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Self

from reference import columns, limits
from reference.columns import Items
from reference.data import shape
from reference.errors import ProblemError
from reference.expressions import ARITHMETIC, parse
from reference.model import Model, Roles, quantity, step
from reference.options import Sparse, Triplets

Floats = tuple[float, ...]
Row = dict[int, float]
"""A row's entries by column."""

TOLERANCE = 1e-8
"""The largest error that is accepted, relative to the solution's length."""
_EPSILON = sys.float_info.epsilon
_ELIMINATION_STEPS = 30_000_000
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **ARITHMETIC,
    "^": math.pow,
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "log10", "sin", "cos", "atan")},
}


class Pivot(NamedTuple):
    column: int
    value: float
    row: Row


class SparseFit(Model):
    def __init__(self, options: Sparse, data: Items) -> None:
        super().__init__(data)
        self.options = options
        self.size = columns.whole_number(options.size, "size", data, limits.UNKNOWNS)
        self.equations: list[Row] = []
        self.targets: list[float] = []
        entries = sum(len(band.stencil) * self.size for band in options.bands)
        if entries > limits.CELLS:
            raise ProblemError(f"the bands have more than {limits.CELLS:,} entries", option="bands")
        for band in options.bands:
            if not 0 < len(band.stencil) <= min(self.size, limits.COLUMNS):
                raise ProblemError(
                    f"a stencil takes 1 to {min(self.size, limits.COLUMNS)} numbers", option="bands"
                )
            stencil = [float(columns.scalar(text, "bands", data)) for text in band.stencil]
            count = self.size - len(stencil) + 1
            self.equations += [dict(enumerate(stencil, first)) for first in range(count)]
            self.targets += self._target(band.target, "bands", count)
        if options.triplets:
            self._add_triplets(options.triplets)
        if len(self.equations) < self.size:
            raise ProblemError(
                f"too few equations: {len(self.equations):,} in `bands` and `triplets` cannot "
                f"determine {self.size:,} unknowns",
                option="size",
            )

    def _add_triplets(self, triplets: Triplets) -> None:
        texts = (triplets.rows, triplets.columns, triplets.values)
        formulas = columns.parse_terms(texts, "triplets", self.data)
        length = columns.row_count(formulas, self.data)
        rows, places, values = (columns.one_column(f, self.data, length) for f in formulas)
        for formula, indices, end in (
            (formulas[0], rows, limits.ROWS),
            (formulas[1], places, self.size),
        ):
            if any(i.denominator != 1 or not 0 <= i < end for i in indices):
                raise formula.error(f"indices must be whole numbers from 0 to {end - 1:,}")
        equations: list[Row] = [{} for _ in range(int(max(rows)) + 1)]
        for i, j, value in zip(map(int, rows), map(int, places), values, strict=True):
            equations[i][j] = equations[i].get(j, 0.0) + float(value)
        self.equations += equations
        self.targets += self._target(triplets.target, "triplets", len(equations))

    def _target(self, text: str, option: str, count: int) -> list[float]:
        formula = parse(text, option, ["i", *self.data])
        limits.afford(count * sum(1 for _ in formula.root.walk()) * 500, f"`{text}`", option)
        values: dict[str, Any] = {"i": [float(i) for i in range(count)]}
        for name in set(formula.names) & set(self.data):
            item = self.data[name]
            if shape(item) not in ((), (count,)):
                raise ProblemError(f"`{name}` must have {count:,} values, one a row", name=name)
            values[name] = list(map(float, item)) if shape(item) else [float(item)] * count

        def apply(operation: str, *operands: list[float]) -> list[float]:
            result = list(map(_FUNCTIONS[operation], *operands))
            if not all(map(math.isfinite, result)):
                raise OverflowError
            return result

        return formula.evaluate(values, lambda x: [float(x)] * count, apply)

    @property
    def roles(self) -> Roles:
        options, data = self.options, self.data
        targets = [band.target for band in options.bands]
        entries = [text for band in options.bands for text in band.stencil]
        fixed = [options.size]
        if triplets := options.triplets:
            targets.append(triplets.target)
            entries.append(triplets.values)
            fixed += [triplets.rows, triplets.columns]
        formulas = [parse(text, "", ["i", *data]) for text in targets]
        return self._roles(
            columns.names_in(formulas),
            columns.names_of(data, entries),
            columns.names_of(data, fixed) + tuple(n for f in formulas for n in f.exponents),
        )

    @step
    def solved(self) -> tuple[Floats, float]:
        try:
            x, bound = _solve(self.equations, self.targets, self.size)
        except ProblemError:
            raise
        except (ArithmeticError, ValueError):  # overflow, or a sum of opposite infinities
            raise _ill_conditioned() from None
        if not bound <= TOLERANCE * math.hypot(*x) < math.inf:
            raise _ill_conditioned()
        return tuple(x), bound

    @quantity
    def beta(self) -> Floats:
        """The solution."""
        return self.solved[0]

    @quantity
    def error_bound(self) -> float:
        """A bound on its distance from the exact one."""
        return self.solved[1]

    @quantity
    def beta_norm(self) -> float:
        """Its length."""
        return math.hypot(*self.beta)

    @quantity
    def beta_mean(self) -> float:
        """Its mean."""
        return math.fsum(self.beta) / self.size

    @quantity
    def beta_max(self) -> float:
        """Its largest entry."""
        return max(self.beta)

    @quantity
    def beta_min(self) -> float:
        """Its smallest entry."""
        return min(self.beta)

    @quantity
    def n(self) -> int:
        """The number of equations."""
        return len(self.equations)

    @quantity
    def nonzeros(self) -> int:
        """The number of entries of A that are not zero."""
        return sum(bool(a) for row in self.equations for a in row.values())

    @quantity
    def residuals(self) -> Floats:
        """b − Ax: the bands' rows in order, then the triplets'."""
        return tuple(_residuals(self.equations, self.targets, self.beta))

    @quantity
    def rss(self) -> float:
        """The sum of their squares."""
        return math.fsum(r * r for r in self.residuals)

    @quantity
    def residual_norm(self) -> float:
        """√RSS."""
        return math.sqrt(self.rss)

    def assuming(self, *, beta: Sequence[Fraction | float]) -> Self:
        if len(beta) != self.size:
            raise ProblemError(f"the problem has {self.size:,} unknowns")
        return self.using(beta=lambda _: tuple(map(float, beta)))


def _solve(equations: list[Row], targets: list[float], size: int) -> tuple[list[float], float]:
    """The solution, and a bound from ‖error‖ ≤ ‖Aᵀr‖/λ for any λ below AᵀA's eigenvalues."""
    if sum(len(row) ** 2 for row in equations) > _ELIMINATION_STEPS:
        raise _too_dense()
    gram: list[Row] = [{j: 0.0} for j in range(size)]
    for row in equations:
        for j, a in row.items():
            line = gram[j]
            for k, b in row.items():
                line[k] = line.get(k, 0.0) + a * b
    pivots = _factor(gram, 0.0)
    x = [0.0] * size
    for _ in range(2):  # the second pass refines the first
        gradient = _transposed(equations, _residuals(equations, targets, x), size)
        x = [a + b for a, b in zip(x, _substitute(pivots, gradient), strict=True)]
    gradient = _transposed(equations, _residuals(equations, targets, x), size)
    sizes = [{j: abs(a) for j, a in row.items()} for row in equations]
    reach = _residuals(sizes, [abs(b) for b in targets], [-abs(v) for v in x])
    terms = max(map(len, equations)) + 4
    rounding = terms * _EPSILON * math.hypot(*_transposed(sizes, reach, size))
    return x, (math.hypot(*gradient) + rounding) / _least_eigenvalue(gram, pivots)


def _least_eigenvalue(gram: list[Row], pivots: list[Pivot]) -> float:
    """A lower bound. Inverse iteration suggests one, and factoring AᵀA − λI then proves it."""
    v = [math.sin(i * i + 1) + 0.5 for i in range(len(gram))]
    for _ in range(4):
        length = math.hypot(*v)
        v = _substitute(pivots, [x / length for x in v])
    widest = max(len(pivot.row) for pivot in pivots) + 2
    noise = widest**2 * _EPSILON * max(math.fsum(map(abs, row.values())) for row in gram)
    shift = 1 / math.hypot(*v)
    for _ in range(3):
        shift /= 4
        try:
            _factor(gram, shift + noise)
        except ProblemError:
            continue
        return shift
    raise _ill_conditioned()


def _factor(gram: list[Row], shift: float) -> list[Pivot]:
    """LDLᵀ of AᵀA − shift·I, taking the sparsest row next so as to keep the factors sparse."""
    rows = {j: row | {j: row[j] - shift} for j, row in enumerate(gram)}
    queue = sorted((len(row), j) for j, row in rows.items())
    pivots, steps = [], 0
    while rows:
        length, j = heapq.heappop(queue)
        if j not in rows or length != len(rows[j]):
            continue
        row = rows.pop(j)
        value = row.pop(j)
        if not value > 0:
            raise _ill_conditioned()
        # Every remaining row is at least this long, so this much work is still to come.
        steps += length**2
        if steps + length**3 / 3 > _ELIMINATION_STEPS:
            raise _too_dense()
        for k, a in row.items():
            other, factor = rows[k], a / value
            del other[j]
            for i, b in row.items():
                other[i] = other.get(i, 0.0) - factor * b
            heapq.heappush(queue, (len(other), k))
        pivots.append(Pivot(j, value, row))
    return pivots


def _substitute(pivots: list[Pivot], right: list[float]) -> list[float]:
    x = list(right)
    for j, value, row in pivots:
        share = x[j] / value
        for k, a in row.items():
            x[k] -= a * share
    for j, value, row in reversed(pivots):
        rest = x[j]
        for k, a in row.items():
            rest -= a * x[k]
        x[j] = rest / value
    return x


def _residuals(equations: list[Row], targets: list[float], x: Sequence[float]) -> list[float]:
    residuals = []
    for row, rest in zip(equations, targets, strict=True):
        for j, a in row.items():
            rest -= a * x[j]
        residuals.append(rest)
    return residuals


def _transposed(equations: list[Row], values: list[float], size: int) -> list[float]:
    terms: list[list[float]] = [[] for _ in range(size)]
    for row, value in zip(equations, values, strict=True):
        for j, a in row.items():
            terms[j].append(a * value)
    return list(map(math.fsum, terms))


def _ill_conditioned() -> ProblemError:
    return ProblemError(
        f"the equations are singular, or too ill-conditioned to solve to within {TOLERANCE:g}. "
        "Add a band such as `{stencil: [1]}`, or make the stencils closer in size",
        option="bands",
    )


def _too_dense() -> ProblemError:
    return ProblemError(
        "the equations link too many unknowns to be solved in seconds. Use fewer entries",
        option="size",
    )
