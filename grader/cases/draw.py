"""Draw one candidate hidden data set: other numbers, of the same kind as the visible ones.

A script may fairly rely on what it sees: whole numbers, signs, order, ties, dummies, symmetry and
collinearity. So inputs move by an increasing map of each column, which keeps all of those and the
rough correlations between columns, and responses keep their trend at another level and size.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement, pairwise
from random import Random
from typing import Any, NamedTuple

import msgspec

from reference import linalg
from reference.data import Matrix, Vector, columns_of, exact_data, from_columns, shape
from reference.options import Matrices, Nonlinear, Sparse
from reference.problems import Data, Model, Options, ProblemError, Roles, solve

_TRIES = 40


def draw(data: Data, options: Options | None, rng: Random, *, inputs: bool) -> Data:
    """The responses change, and with `inputs` the inputs do too. Shapes stay as they are."""
    visible = _study(msgspec.json.encode(options), tuple(exact_data(data).items()))
    roles, old = visible.roles, visible.data
    new = dict(old)
    changing = roles.responses + (roles.inputs if inputs else ())
    free = [name for name in changing if name not in roles.partners]
    for name in free:
        if not shape(old[name]):
            new[name] = _scalar(old[name], rng)
    arrays = [name for name in free if shape(old[name])]
    if isinstance(options, Matrices | Sparse) or not any(n in roles.inputs for n in visible.arrays):
        for name in arrays:
            new[name] = _array(old[name], rng)
        return _keep_combinations(visible, new, rng)
    order: dict[int, list[int]] = {}
    for rows in dict.fromkeys(len(old[name]) for name in arrays if name in roles.inputs):
        names = [name for name in arrays if name in roles.inputs and len(old[name]) == rows]
        order[rows] = _draw_inputs(visible, names, new, rng, gentle=isinstance(options, Nonlinear))
    responses = [name for name in arrays if name in roles.responses]
    if visible.model and visible.trend and (visible.exact or isinstance(options, Nonlinear)):
        assert options is not None
        return _draw_from_model(visible, options, new, rng)
    for name in responses:
        _draw_response(visible, name, new, order.get(len(old[name])), rng)
    return _keep_combinations(visible, new, rng)


def comparable(model: Model, visible_model: Model) -> bool:
    """Whether a drawn problem has the visible one's rank, and is about as easy to solve."""
    try:
        return model.resembles(visible_model)
    except ProblemError:
        return False


class Kind(NamedTuple):
    """What a column visibly is."""

    unit: Fraction
    """Every value is a multiple of this."""
    sign: int
    """1 or −1 if no value has the other sign, else 0."""
    zero: bool
    direction: int
    """1 or −1 if strictly increasing or decreasing, else 0."""
    distinct: bool

    @classmethod
    def of(cls, values: Sequence[Fraction]) -> "Kind":
        common = math.lcm(*{v.denominator for v in values})
        places = next((k for k in range(common.bit_length()) if 10**k % common == 0), 6)
        steps = {(b > a) - (b < a) for a, b in pairwise(values)}
        return cls(
            Fraction(1, 10**places),
            1 if min(values) >= 0 else -1 if max(values) <= 0 else 0,
            0 in values,
            steps.pop() if len(steps) == 1 else 0,
            len(set(values)) == len(values),
        )

    def settle(self, values: Sequence[float | Fraction]) -> Vector:
        """The nearest column of this kind."""
        ticks = [round(v / self.unit) for v in values]
        if self.direction:
            ticks.sort(reverse=self.direction < 0)
        if self.distinct:
            rising = sorted(range(len(ticks)), key=ticks.__getitem__)
            for below, above in pairwise(rising):
                ticks[above] = max(ticks[above], ticks[below] + 1)
        shortfall = max(0, (not self.zero) - min(self.sign * t for t in ticks)) if self.sign else 0
        if self.direction:
            ticks.sort(reverse=self.direction < 0)
        return tuple((t + self.sign * shortfall) * self.unit for t in ticks)

    def holds(self, values: Sequence[Fraction]) -> bool:
        other = Kind.of(values)
        return (
            other.unit >= self.unit
            and self.sign in (0, other.sign)
            and (self.zero or not other.zero or not self.sign)
            and self.direction in (0, other.direction)
            and other.distinct >= self.distinct
        )


class Visible(NamedTuple):
    data: Mapping[str, Any]
    roles: Roles
    model: Model | None
    trend: Mapping[str, Any]
    """The responses without their residuals, where the model can say."""
    exact: bool

    @property
    def arrays(self) -> list[str]:
        return [name for name, value in self.data.items() if shape(value)]

    def family(self, name: str) -> list[str]:
        """An item, with its test data and prediction points."""
        return [name, *(n for n, of in self.roles.partners.items() if of == name and n != name)]

    def parts(self, source: Mapping[str, Any], name: str) -> list[tuple[Vector, ...]]:
        """For each column of an item, its piece in each member of the family."""
        wide = len(shape(self.data[name])) == 2
        members = [source[n] for n in self.family(name)]
        each = [columns_of((m,) if wide and len(shape(m)) < 2 else m) for m in members]
        return list(zip(*each, strict=False))

    def store(self, new: dict[str, Any], name: str, parts: Sequence[Sequence[Vector]]) -> None:
        wide = len(shape(self.data[name])) == 2
        for member, columns in zip(self.family(name), zip(*parts, strict=True), strict=True):
            one_row = wide and len(shape(self.data[member])) == 1
            new[member] = (
                tuple(c[0] for c in columns)
                if one_row
                else from_columns(columns, self.data[member])
            )


@lru_cache(maxsize=8)
def _study(options_json: bytes, items: tuple[tuple[str, Any], ...]) -> Visible:
    data = dict(items)
    options = msgspec.json.decode(options_json, type=Options | None)
    if options is None:
        arrays = [name for name, value in items if shape(value)]
        responses = ("y",) if "y" in data else tuple(arrays[-1:] or data)
        rest = tuple(name for name in arrays if name not in responses)
        return Visible(data, Roles(responses, rest, (), {}), None, {}, False)
    model = solve(options, data)
    try:
        trend = {name: value for name, value in model.explained().items()}
    except ProblemError:
        trend = {}
    exact = bool(trend) and all(data[name] == value for name, value in trend.items())
    return Visible(data, model.roles, model, trend, exact)


def _scalar(value: Fraction, rng: Random) -> Fraction:
    if not value:
        return value
    unit = Kind.of([value]).unit
    ticks = int(abs(value) / unit)
    low, high = max(1, ticks // 2), max(2 * ticks, ticks + 3)
    if abs(value) < 1:
        high = min(high, int(1 / unit) - 1)
    drawn = rng.randint(low, high - 1)
    return (drawn + (drawn >= ticks)) * unit * (1 if value > 0 else -1)


def _is_steady(values: Sequence[Fraction]) -> bool:
    """Constants and dummies have no other values to take."""
    levels = set(values)
    return len(levels) == 1 or levels in ({0, 1}, {-1, 1})


def _stretch(parts: Sequence[Vector], rng: Random, gentle: bool) -> list[Vector]:
    """Move a column's values by a random increasing map."""
    levels = sorted({v for part in parts for v in part})
    if _is_steady(parts[0]):
        return list(parts)
    kinds = [Kind.of(part) for part in parts]
    unit = kinds[0].unit
    gaps = [float((b - a) / unit) for a, b in pairwise(levels)]
    if gentle:
        gaps = [gap * rng.uniform(0.75, 1.25) + (gap < 3) * (rng.random() < 0.3) for gap in gaps]
    else:
        if len(parts) == 1 and kinds[0].direction and rng.random() < 0.5:
            gaps.reverse()
        scale = rng.uniform(0.7, 1.4) * max(1, min(2 * len(gaps), 24) / sum(gaps))
        gaps = [gap * scale * rng.uniform(0.4, 1.6) for gap in gaps]
    gaps = [
        max(gap, min(1, float((b - a) / unit)))
        for gap, (a, b) in zip(gaps, pairwise(levels), strict=True)
    ]
    first = float(levels[0] / unit)
    reach = gaps[0] / 2 if gentle else max(2, sum(gaps) / 4)
    low = -min(reach, first / 2) if first >= 0 else -reach
    start = round(first + rng.uniform(low, reach))
    ticks = accumulate((round(gap) if gap >= 1 else gap for gap in gaps), initial=start)
    moved = dict(zip(levels, ticks, strict=True))
    return [
        kind.settle([Fraction(moved[v]) * unit for v in part])
        for kind, part in zip(kinds, parts, strict=True)
    ]


Rule = Callable[[Sequence[Vector]], Vector]


def _combinations(columns: Sequence[Vector]) -> dict[int, tuple[Vector, Fraction]]:
    """The columns that are exact combinations of earlier ones, with the weights and a constant.

    With no more rows than independent columns every further column is one, which means nothing.
    """
    rows = len(columns[0])
    for lead in (linalg.ONE, linalg.ZERO):
        table = ((lead,) * rows, *columns)
        echelon, pivots, _ = linalg.echelon(linalg.inner_products(table, table))
        if len(pivots) < rows:
            found = {}
            for j in set(range(1, len(table))) - set(pivots):
                weights = dict(zip(pivots, (row[j] for row in echelon), strict=True))
                padded = [weights.get(k, linalg.ZERO) for k in range(j)]
                found[j - 1] = (tuple(padded[1:]), padded[0])
            return found
    return {}


def _combine(columns: Sequence[Vector], weights: Vector, constant: Fraction, rows: int) -> Vector:
    table = linalg.transpose([(linalg.ONE,) * rows, *columns[: len(weights)]])
    return linalg.matvec(table, (constant, *weights))


def _redraw(
    old: Sequence[Vector], fresh: Callable[[], list[Vector]], fits: Callable[[list[Vector]], bool]
) -> list[Vector]:
    """Fresh columns, but with the old ones' exact relations, and no others."""
    rows, combinations = len(old[0]), _combinations(old)
    products = {
        j: (a, b)
        for j, column in enumerate(old)
        if not _is_steady(column)
        for a, b in combinations_with_replacement(range(j), 2)
        if all(z == x * y for z, x, y in zip(column, old[a], old[b], strict=True))
    }
    # Steps of this many units keep a column such as (a + b)/2 on its own grid.
    stride = math.lcm(*(w.denominator for weights, _ in combinations.values() for w in weights))
    units = [Kind.of(column).unit for column in old]
    rank = linalg.rank(linalg.transpose(old))
    for attempt in range(_TRIES):
        new = fresh()
        for j, column in enumerate(old):
            if j in combinations:
                new[j] = _combine(new, *combinations[j], rows)
            elif j in products:
                new[j] = linalg.times(*(new[k] for k in products[j]))
            elif stride > 1 and attempt:
                step = stride * units[j]
                new[j] = tuple(
                    a + round((b - a) / step) * step for a, b in zip(column, new[j], strict=True)
                )
        if fits(new) and linalg.rank(linalg.transpose(new)) == rank:
            return new
    return (
        [linalg.scaled(column, Fraction(1 if _is_steady(column) else 2)) for column in old]
        if not products
        and not any(c for _, c in combinations.values())
        and not any(map(_is_steady, old))
        else list(old)
    )


def _draw_inputs(
    visible: Visible, names: list[str], new: dict[str, Any], rng: Random, gentle: bool
) -> list[int]:
    """Redraw the inputs of one length, and return the order that their rows are now in."""
    each = {name: visible.parts(visible.data, name) for name in names}
    old = [parts for name in names for parts in each[name]]
    rows = len(old[0][0])
    # Relations hold across test rows too, where every column has them.
    joined = len({tuple(map(len, parts)) for parts in old}) == 1
    drawn: list[list[Vector]] = []

    def related(parts: Sequence[Vector]) -> Vector:
        return sum(parts, ()) if joined else parts[0]

    def fresh() -> list[Vector]:
        drawn[:] = [_stretch(parts, rng, gentle) for parts in old]
        return [related(parts) for parts in drawn]

    def fits(columns: list[Vector]) -> bool:
        pairs = [(parts[0], column[:rows]) for parts, column in zip(old, columns, strict=True)]
        return all(
            Kind.of(was).holds(now) and (_is_steady(was) or not _is_special(now))
            for was, now in pairs
        )

    columns = _redraw([related(parts) for parts in old], fresh, fits)
    order = list(range(rows))
    sorted_by = (p[0] for p in old if not _is_steady(p[0]))
    if not any(list(c) in (sorted(c), sorted(c, reverse=True)) for c in sorted_by):
        rng.shuffle(order)
    result = []
    for parts, column in zip(drawn, columns, strict=True):
        ends = accumulate(map(len, parts), initial=0)
        rest = [column[a:b] for a, b in pairwise(ends)][1:] if joined else parts[1:]
        result.append([tuple(column[i] for i in order), *rest])
    for name in names:
        visible.store(new, name, result[: len(each[name])])
        del result[: len(each[name])]
    return order


def _is_special(values: Vector) -> bool:
    """Even spacing and centring make wrong formulas agree with the right one."""
    gaps = {b - a for a, b in pairwise(sorted(values))}
    return len(values) > 2 and (len(gaps) == 1 or not sum(values))


def _draw_response(
    visible: Visible, name: str, new: dict[str, Any], order: list[int] | None, rng: Random
) -> None:
    old = visible.parts(visible.data, name)
    known = all(member in visible.trend for member in visible.family(name))
    trends = visible.parts(visible.trend, name) if known else old
    result = []
    for parts, trend in zip(old, trends, strict=True):
        rows = len(parts[0])
        places = [*(order or range(rows)), *range(rows, sum(map(len, parts)))]
        y, fitted = ([float(v) for part in p for v in part] for p in (parts, trend))
        if _is_steady(parts[0]) and len(set(y)) == 2:
            values = rng.sample(sum(parts, ()), len(y))
        else:
            values = _vary(
                [y[i] for i in places], [fitted[i] for i in places], Kind.of(parts[0]), rng
            )
        ends = pairwise(accumulate(map(len, parts), initial=0))
        result.append(
            [
                _kind_after(p, order).settle(values[a:b])
                for p, (a, b) in zip(parts, ends, strict=True)
            ]
        )
    visible.store(new, name, result)


def _kind_after(values: Vector, order: list[int] | None) -> Kind:
    """Sorting a response whose rows were shuffled would cut it loose from its inputs."""
    kind = Kind.of(values)
    return kind._replace(direction=0) if order and order != sorted(order) else kind


def _vary(y: list[float], trend: list[float], kind: Kind, rng: Random) -> list[Any]:
    """The same trend at another level and size, with the residuals dealt out afresh."""
    unit = float(kind.unit)
    if min(y) > 0 and max(y) > 30 * min(y) and trend == y:
        logs = [math.log(v) for v in y]
        level, gain = rng.uniform(-0.5, 0.5), rng.uniform(0.85, 1.15)
        centre = sum(logs) / len(y)
        return [math.exp(centre + level + gain * (v - centre) + rng.gauss(0, 0.1)) for v in logs]
    centre = sum(y) / len(y)
    spread = math.dist(y, [centre] * len(y)) / math.sqrt(len(y)) or abs(centre) / 4 or unit
    gain = math.exp(rng.uniform(-0.6, 0.7)) * max(1, 5 * unit / spread)
    residuals = rng.sample([a - b for a, b in zip(y, trend, strict=True)], len(y))
    keep, noise = rng.uniform(0.6, 1.4), spread * rng.uniform(0.04, 0.3)
    level = centre + gain * spread * rng.uniform(-0.5, 1.5) * (kind.sign or rng.choice((-1, 1)))
    return [
        level + gain * (t - centre + keep * r + rng.gauss(0, noise))
        for t, r in zip(trend, residuals, strict=True)
    ]


def _draw_from_model(visible: Visible, options: Options, new: dict[str, Any], rng: Random) -> Data:
    """Responses from other coefficients: exactly if the visible fit is exact, else with noise."""
    assert visible.model is not None
    names = [name for name in visible.trend if name not in visible.roles.partners]
    try:
        beta = visible.model.get("coefficients" if False else "beta")
    except ProblemError:
        beta = getattr(visible.model, "coefficients", ())
    nonlinear = isinstance(options, Nonlinear)
    candidate = new
    for attempt in range(_TRIES):
        try:
            drawn = _nudge(beta, rng, 0.2 * 0.7**attempt) if nonlinear else _regrid(beta, rng)
            curve = solve(options, new).assuming(beta=drawn).explained()
        except ProblemError:
            continue
        candidate = {**new, **curve}
        if nonlinear:
            y, (name,) = visible.data[names[0]], names
            size = math.dist(y, visible.trend[name]) / math.sqrt(len(y)) * rng.uniform(0.6, 1.3)
            kind = Kind.of(y)
            noisy = [float(v) + rng.gauss(0, max(size, float(kind.unit) / 2)) for v in curve[name]]
            candidate[name] = kind.settle(noisy)
            if math.dist(curve[name], y) <= 0.6 * math.hypot(*y):
                break
        elif candidate != visible.data and all(
            Kind.of(was)._replace(direction=0).holds(now)
            for name in curve
            for was, now in zip(
                columns_of(visible.data[name]), columns_of(curve[name]), strict=True
            )
        ):
            break
    return candidate


def _nudge(beta: Vector, rng: Random, size: float) -> Vector:
    return tuple(b * Fraction(rng.uniform(1 - size, 1 + size)) for b in beta)


def _regrid(beta: Any, rng: Random) -> Any:
    """Other coefficients with as many places as these, or whole ones if these never end."""
    if shape(beta):
        return tuple(_regrid(b, rng) for b in beta)
    unit = Kind.of([beta]).unit
    return _scalar(beta if beta % unit == 0 else Fraction(math.ceil(beta)), rng) or rng.randint(
        0, 2
    )


def _array(value: Any, rng: Random) -> Any:
    """A vector or matrix that is not a column of observations."""
    if len(shape(value)) == 1:
        kind = Kind.of(value)
        return kind.settle([_entry(value, kind, rng) for _ in value])
    flat = [x for row in value for x in row]
    kind = Kind.of(flat)._replace(direction=0, distinct=False)
    old = linalg.transpose(value)
    symmetric = old == value
    cells = [(i, j) for i in range(len(value)) for j in range(len(old))]
    offsets = {j - i for i, j in cells if value[i][j]}
    steady = [len(value) > 2 and _is_steady(c) and not symmetric for c in old]
    if all(steady):
        return tuple(rng.sample(value, len(value)))
    definite = symmetric and _is_definite(value)
    if symmetric and linalg.rank(value) < len(value):
        # DAD keeps symmetry and rank, which no draw of single entries would.
        d = [rng.randint(1, 3) for _ in value]
        return tuple(
            tuple(x * d[i] * d[j] for j, x in enumerate(row)) for i, row in enumerate(value)
        )

    def fresh() -> list[Vector]:
        drawn = {
            (i, j): value[i][j] if steady[j] or j - i not in offsets else _entry(flat, kind, rng)
            for i, j in cells
        }
        if symmetric:
            drawn = {(i, j): drawn[min(i, j), max(i, j)] for i, j in cells}
        if definite:
            for i in range(len(value)):
                drawn[i, i] = kind.unit + sum(abs(drawn[i, j]) for j in range(len(value)))
        return [tuple(drawn[i, j] for i in range(len(value))) for j in range(len(old))]

    def fits(columns: list[Vector]) -> bool:
        return kind.holds(sum(columns, ())) and (
            not symmetric or tuple(columns) == linalg.transpose(columns)
        )

    return linalg.transpose(_redraw(old, fresh, fits))


def _entry(like: Sequence[Fraction], kind: Kind, rng: Random) -> Fraction:
    low, high = int(min(like) / kind.unit), int(max(like) / kind.unit)
    margin = max((high - low) // 4, (9 - high + low) // 2, 1)
    low, high = low - margin, high + margin
    if kind.sign > 0:
        low = max(low, 0 if kind.zero else 1)
    elif kind.sign < 0:
        high = min(high, 0 if kind.zero else -1)
    return rng.randint(low, high) * kind.unit


def _is_definite(a: Matrix) -> bool:
    return all(linalg.determinant([row[:k] for row in a[:k]]) > 0 for k in range(1, len(a) + 1))


def _keep_combinations(visible: Visible, new: dict[str, Any], rng: Random) -> Data:
    """A response that was an exact combination of the inputs, or of other responses, still is."""
    roles, old = visible.roles, visible.data
    for rows in {len(old[name]) for name in roles.responses if shape(old[name])}:
        names = [
            n
            for n in roles.inputs + roles.responses
            if shape(old[n])[:1] == (rows,) and n not in roles.partners
        ]
        owners = [name for name in names for _ in columns_of(old[name])]
        if len(owners) > 64 or len(names) < 2 and visible.model is not None and not visible.trend:
            continue
        columns = [c for name in names for c in columns_of(new[name])]
        found = _combinations([c for name in names for c in columns_of(old[name])])
        for j, (weights, constant) in sorted(found.items()):
            if owners[j] in roles.responses and any(
                w and o != owners[j] for w, o in zip(weights, owners, strict=False)
            ):
                if not any(
                    w and o in roles.responses for w, o in zip(weights, owners, strict=False)
                ):
                    weights, constant = (
                        tuple(w and _regrid(w, rng) for w in weights),
                        constant and _regrid(constant, rng),
                    )
                columns[j] = _combine(columns, weights, constant, rows)
        for name in names:
            new[name] = from_columns(
                [c for c, o in zip(columns, owners, strict=True) if o == name], old[name]
            )
    return new
