"""Draw one data set: other numbers, of the same kind as the visible ones.

A script may fairly rely on what it sees: whole numbers, signs, order, ties, dummies, symmetry and
collinearity. So each input column moves by an increasing map, which keeps those and its rough
correlation with the others, and each response keeps its trend at another level and size.

Students' own data is drawn here, so what a seed gives without a `Move` must never change.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from random import Random
from typing import Any, NamedTuple, Protocol

import msgspec

from grader.plan.generate.free_items import TRIES, draw_free, draw_scalar, redraw
from reference import linalg, structure
from reference.data import Vector, columns_of, exact_data, from_columns, shape
from reference.options import Local, Matrices, Nonlinear, Ols, Sparse
from reference.problems import Data, Options, ProblemError, Roles, solve
from reference.structure import Combination, Kind, is_coded

_TOLERANCE = Fraction(1, 1000)

Items = dict[str, Any]
Column = Sequence[Vector]
"""A column in pieces: its own rows, then those of its test data and prediction points."""


class Move(Protocol):
    """Another way to move the input columns."""

    def moved(self, name: str, column: Column, rng: Random) -> Column: ...

    def kept(self, name: str, values: Vector) -> Kind:
        """What the moved column still is."""


def draw(
    data: Data, options: Options | None, rng: Random, *, inputs: bool, move: Move | None = None
) -> Data:
    """The responses change, and with `inputs` the inputs do too. Shapes stay as they are."""
    seen = seen_in(data, options)
    roles, new = seen.roles, dict(seen.data)
    tables: dict[int, list[str]] = {}
    for name in roles.responses + (roles.inputs if inputs else ()):
        if name not in roles.partners and not seen.observed(name):
            new[name] = draw_free(new[name], rng)
        elif name not in roles.partners and name in roles.inputs:
            tables.setdefault(len(new[name]), []).append(name)
    orders = {rows: _draw_inputs(seen, names, new, rng, move) for rows, names in tables.items()}
    if seen.beta:
        return _draw_from_model(seen, new, rng)
    for name in roles.responses:
        if name not in roles.partners and seen.observed(name):
            _draw_response(seen, name, new, orders.get(len(new[name])), rng)
    _keep_exact_responses(seen, new, rng)
    return new


class Seen(NamedTuple):
    """The visible problem."""

    data: Mapping[str, Any]
    options: Options | None
    roles: Roles
    trend: Mapping[str, Any]
    """The responses without their residuals, where the model can say."""
    beta: tuple[Any, ...]
    """The coefficients, where the responses must stay on the model or near it."""

    def observed(self, name: str) -> bool:
        """Whether an item holds columns of observations, and is not a matrix in its own right."""
        size = shape(self.data[name])
        if not size or isinstance(self.options, Matrices | Sparse):
            return False
        if len(size) == 1 or len(self.family(name)) > 1:
            return True
        return size[0] > size[1] and len(structure.empty_diagonals(self.data[name])) < size[0] - 1

    def family(self, name: str) -> list[str]:
        return [name, *(n for n, of in self.roles.partners.items() if of == name)]

    def columns(self, source: Mapping[str, Any], name: str) -> list[Column]:
        members = [
            (source[member],) if self._is_row(member, name) else source[member]
            for member in self.family(name)
        ]
        return list(zip(*map(columns_of, members), strict=True))

    def store(self, new: Items, name: str, columns: Sequence[Column]) -> None:
        for member, pieces in zip(self.family(name), zip(*columns, strict=True), strict=True):
            row = self._is_row(member, name)
            new[member] = sum(pieces, ()) if row else from_columns(pieces, self.data[member])

    def _is_row(self, member: str, name: str) -> bool:
        size = shape(self.data[name])
        return len(size) == 2 and size[1] > 1 and len(shape(self.data[member])) == 1


def seen_in(data: Data, options: Options | None) -> Seen:
    return _study(msgspec.json.encode(options), tuple(exact_data(data).items()))


@lru_cache(maxsize=8)
def _study(options_json: bytes, items: tuple[tuple[str, Any], ...]) -> Seen:
    data, options = dict(items), msgspec.json.decode(options_json, type=Options | None)
    if options is None:
        arrays = [name for name, value in items if shape(value)]
        responses = ("y",) if "y" in data else tuple(arrays[-1:] or data)
        # A lone number that may be a size, a switch or a tolerance must stay as it is.
        sizes = {0, 1, *(size for name in arrays for size in shape(data[name]))}
        lone = [n for n, v in items if not shape(v) and v not in sizes and abs(v) > _TOLERANCE]
        rest = tuple(name for name in arrays + lone if name not in responses)
        return Seen(data, None, Roles(responses, rest, (), {}), {}, ())
    if isinstance(options, Ols):
        options = msgspec.structs.replace(options, minimum_norm=True)
    model = solve(options, data)
    trend: Data = {}
    beta = ()
    with suppress(ProblemError):
        trend = model.explained()
        exact = all(data[name] == values for name, values in trend.items())
        if trend and (isinstance(options, Nonlinear) or exact):
            beta = model.get("beta") if len(model.get("beta")) < model.get("n") else ()
    return Seen(data, options, model.roles, trend, beta)


def _draw_inputs(
    seen: Seen, names: list[str], new: Items, rng: Random, move: Move | None
) -> list[int]:
    """Redraw the inputs of one length, and return the order that their rows are now in."""
    named = [(name, column) for name in names for column in seen.columns(seen.data, name)]
    old = [column for _, column in named]
    kinds = _kept(named, move)
    rows, gentle = len(old[0][0]), isinstance(seen.options, Nonlinear | Local)
    # Relations hold for the further pieces too, where every column has them.
    pieces = len(old[0]) if len({tuple(map(len, column)) for column in old}) == 1 else 1
    drawn: list[Column] = []

    def fresh() -> list[Vector]:
        drawn[:] = [
            move.moved(name, column, rng) if move else stretch(column, rng, gentle)
            for name, column in named
        ]
        return [sum(column[:pieces], ()) for column in drawn]

    def fits(joined: list[Vector]) -> bool:
        return all(
            kind.holds(now[:rows]) and (is_coded(was) or not structure.is_regular(now[:rows]))
            for kind, (was, *_), now in zip(kinds, old, joined, strict=True)
        )

    joined = redraw([sum(column[:pieces], ()) for column in old], fresh, fits, affine=True)
    order = list(range(rows))
    beside = [c for n in seen.roles.responses for c in columns_of(seen.data[n]) if len(c) == rows]
    if not any(map(structure.is_sorted, beside + [column[0] for column in old])):
        rng.shuffle(order)
    columns = iter(
        [tuple(values[i] for i in order), *split(values, column[:pieces])[1:], *column[pieces:]]
        for values, column in zip(joined, drawn, strict=True)
    )
    for name in names:
        seen.store(new, name, [next(columns) for _ in columns_of(seen.data[name])])
    return order


def _kept(named: list[tuple[str, Column]], move: Move | None) -> list[Kind]:
    """Once a column gives something up, one that follows from others keeps only its grid."""
    visible = [Kind.of(own) for _, (own, *_) in named]
    kinds = [move.kept(name, own) for name, (own, *_) in named] if move else visible
    if kinds == visible or len(kinds) == 1:
        return kinds
    related = structure.relations([own for _, (own, *_) in named])
    free = Kind(Fraction(1), sign=0, zero=True, direction=0, distinct=False)
    return [free._replace(unit=kind.unit) if j in related else kind for j, kind in enumerate(kinds)]


def stretch(column: Column, rng: Random, gentle: bool) -> Column:
    """Move the values by a random increasing map. A start or a bandwidth needs a gentle one."""
    if is_coded(column[0]):
        return column
    ticks, common = linalg.integers(sum(column, ()))
    levels, places = sorted(set(ticks)), Kind.of(column[0]).unit.denominator
    old = [(b - a) * places / common for a, b in pairwise(levels)]
    if gentle:
        gaps = [gap * rng.uniform(0.75, 1.25) + (gap < 3 and rng.random() < 0.3) for gap in old]
    else:
        if len(column) == 1 and structure.is_sorted(column[0]) and rng.random() < 0.5:
            old.reverse()  # so that a far point is not always at the same end
        scale = rng.uniform(0.7, 1.4) * max(1, min(2 * len(old), 24) / sum(old))
        gaps = [gap * scale * rng.uniform(0.4, 1.6) for gap in old]
    steps = [
        max(1, round(g)) if was >= 1 else Fraction(g) for g, was in zip(gaps, old, strict=True)
    ]
    first = levels[0] * places // common
    reach = round(gaps[0] / 2 if gentle else max(2, sum(gaps) / 4))
    start = first + rng.randint(-min(reach, first // 2) if first >= 0 else -reach, reach)
    moved = dict(zip(levels, accumulate(steps, initial=start), strict=True))
    return _settled(column, [Fraction(moved[tick], places) for tick in ticks])


def split(values: Sequence[Any], like: Column) -> list[Any]:
    return [values[a:b] for a, b in pairwise(accumulate(map(len, like), initial=0))]


def _settled(column: Column, values: Sequence[float | Fraction]) -> Column:
    pieces = zip(column, split(values, column), strict=True)
    return [Kind.of(piece).settle(drawn) for piece, drawn in pieces]


def _draw_response(seen: Seen, name: str, new: Items, order: list[int] | None, rng: Random) -> None:
    old = seen.columns(seen.data, name)
    trends = seen.columns(seen.trend, name) if name in seen.trend else old
    columns: list[Column] = []
    for column, trend in zip(old, trends, strict=True):
        y, fitted = sum(column, ()), sum(trend, ())
        rows = [*(order or ()), *range(len(order or ()), len(y))]
        if is_coded(y) and len(set(y)) == 2:
            columns.append(split(tuple(rng.sample(y, len(y))), column))
            continue
        values = _vary([y[i] for i in rows], [fitted[i] for i in rows], rng)
        columns.append(_settled(column, values))
    seen.store(new, name, columns)


def _vary(y: list[Fraction], trend: list[Fraction], rng: Random) -> list[float]:
    """The same trend at another level and size, with the residuals dealt out afresh."""
    kind = Kind.of(y)
    if trend == y and 0 < 30 * min(y) < max(y):  # growth, which a shift would flatten
        middle, level, gain = (
            math.log(max(y) * min(y)) / 2,
            rng.uniform(-0.3, 0.7),
            rng.uniform(0.85, 1.15),
        )
        return [
            math.exp(middle + level + gain * (math.log(v) - middle) + rng.gauss(0, 0.1)) for v in y
        ]
    unit, centre = float(kind.unit), linalg.mean(y)
    spread = math.hypot(*linalg.deviations(y)) / math.sqrt(len(y)) or float(abs(centre)) / 4 or unit
    gain = math.exp(rng.uniform(-0.6, 0.7)) * max(1, 5 * unit / spread)
    level = centre + gain * spread * rng.uniform(-0.5, 1.5) * (kind.sign or rng.choice((-1, 1)))
    keep, noise = rng.uniform(0.6, 1.4), spread * rng.uniform(0.04, 0.3)
    residuals = rng.sample(linalg.minus(y, trend), len(y))
    return [
        level + gain * (t - centre + keep * r + rng.gauss(0, noise))
        for t, r in zip(trend, residuals, strict=True)
    ]


def _draw_from_model(seen: Seen, new: Items, rng: Random) -> Items:
    """Responses from other coefficients: near the curve if it is nonlinear, else right on it."""
    assert seen.options
    curve: Items = {}
    for attempt in range(TRIES):
        with suppress(ProblemError):
            model = solve(seen.options, new)
            if isinstance(seen.options, Nonlinear):
                reach = 0.2 * 0.7**attempt
                beta = [b * Fraction(1 + rng.uniform(-reach, reach)) for b in seen.beta]
                ((name, values),) = dict[str, Any](model.assuming(beta=beta).explained()).items()
                y, kind = seen.data[name], Kind.of(seen.data[name])
                noise = math.dist(y, seen.trend[name]) / math.sqrt(len(y)) * rng.uniform(0.6, 1.3)
                noise = max(noise, float(kind.unit) / 2)
                curve = {name: kind.settle([v + rng.gauss(0, noise) for v in values])}
                if math.dist(values, y) <= 0.6 * math.hypot(*y):
                    break
            else:
                curve = dict(model.assuming(beta=_other_coefficients(seen.beta, rng)).explained())
                pairs = (
                    zip(*map(columns_of, (seen.data[n], curve[n])), strict=True) for n in curve
                )
                if all(Kind.of(was).holds(now) for pair in pairs for was, now in pair):
                    break
    return new | curve


def _other_coefficients(beta: Any, rng: Random) -> Any:
    """With as many places as these, or whole where these never end."""
    if shape(beta):
        return tuple(_other_coefficients(b, rng) for b in beta)
    ends = Kind.of([beta]).holds([beta])
    return draw_scalar(beta if ends else Fraction(math.ceil(beta)), rng)


def _keep_exact_responses(seen: Seen, new: Items, rng: Random) -> None:
    """A response that was a combination of inputs, or of other responses, still is."""
    roles, old = seen.roles, seen.data
    responses = [n for n in roles.responses if len(shape(old[n])) == 1 or seen.observed(n)]
    for rows in dict.fromkeys(len(old[name]) for name in responses):
        inputs = [n for n in roles.inputs if shape(old[n])[:1] == (rows,) and not seen.trend]
        names = inputs + [n for n in responses if len(old[n]) == rows and n not in roles.partners]
        was, now = ([c for n in names for c in columns_of(items[n])] for items in (old, new))
        first = sum(len(columns_of(old[name])) for name in inputs)
        affine = not isinstance(seen.options, Matrices)
        for j, rule in sorted(structure.relations(was, affine=affine).items() if was[1:] else ()):
            if j >= first and isinstance(rule, Combination):
                of_inputs = not any(rule.weights[first:])
                now[j] = (Combination(*_other_coefficients(rule, rng)) if of_inputs else rule).of(
                    now
                )
        columns = iter(now)
        for name in names:
            new[name] = from_columns([next(columns) for _ in columns_of(old[name])], old[name])
