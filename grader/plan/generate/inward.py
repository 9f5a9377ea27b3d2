"""Move an input column to other values that lie no further from zero.

A step that suits the visible data diverges once AᵀA has a larger eigenvalue, so inputs must not
grow. A column such as 0, 1, 2, 3 has no other values that are as small, whole, distinct and of one
sign, and must give one of these up. It stays whole, since `dtype=int` and `int(text)` are common.
It crosses zero where the sign is known not to matter, since ties would break a dict or an `index`.
"""

from bisect import bisect
from collections.abc import Collection
from fractions import Fraction
from itertools import accumulate, pairwise
from random import Random
from typing import Literal, NamedTuple

from grader.plan.generate.draw import Column, stretch
from reference.data import Vector
from reference.structure import Kind, is_coded


class Inward(NamedTuple):
    names: Collection[str]
    """The items in the design. Others, such as weights, move a little either way."""
    has_reference: bool
    """A reference refuses a sign that matters. Without one, a column must already reach zero."""
    may_cross: bool

    def _gives_up(self, name: str, values: Vector) -> Literal["nothing", "sign", "distinctness"]:
        kind = Kind.of(values)
        if name not in self.names or is_coded(values) or not _is_crowded(values, kind):
            return "nothing"
        is_signless = self.has_reference or kind.zero or not kind.sign
        return "sign" if self.may_cross and is_signless else "distinctness"

    def kept(self, name: str, values: Vector) -> Kind:
        kind, given_up = Kind.of(values), self._gives_up(name, values)
        if given_up == "distinctness":
            return kind._replace(direction=0, distinct=False)
        return kind._replace(sign=0) if given_up == "sign" else kind

    def moved(self, name: str, column: Column, rng: Random) -> Column:
        own, *further = column
        if name not in self.names or is_coded(own):
            return stretch(column, rng, gentle=True)
        kept = self.kept(name, own)
        unit = -kept.unit if sum(own) < 0 else kept.unit
        ticks = [round(value / unit) for value in own]
        old = sorted(set(ticks))
        floor = max(int(not kept.zero), old[0] // 2) if kept.sign else None
        new = _levels(old, floor, self._gives_up(name, own) == "distinctness", rng)
        moved = dict(zip(old, new, strict=True))
        followed = []
        for piece in further:
            kind = Kind.of(piece)
            values = kind.settle([_follow(v / unit, old, new, rng) * unit for v in piece])
            if values == piece:  # its neighbours left it no other place
                values = kind.settle([v + rng.choice((-1, 1)) * kind.unit for v in piece])
            followed.append(values)
        return [tuple(moved[tick] * unit for tick in ticks), *followed]


def _is_crowded(values: Vector, kind: Kind) -> bool:
    """Whether the values fill nearly every place on their grid between zero and the furthest."""
    with_zero = (*values, Fraction(0))
    places = (max(with_zero) - min(with_zero)) / kind.unit + (kind.zero or not kind.sign)
    return places <= len(set(values)) + 1


def _levels(old: list[int], floor: int | None, ties: bool, rng: Random) -> list[int]:
    """As many rising levels over about the same span, unevenly spaced, and ending no higher."""
    count, span = len(old) - 1, old[-1] - old[0]
    least = 0 if ties else 1
    # One place to spare is what lets the spacing be uneven.
    width = max(round(span * rng.uniform(0.8, 1.1)), count * least + 1)
    top = old[-1] - rng.randint(0, max(1, span // 4))
    if floor is not None:
        top = max(top, min(old[-1], floor + width))
        width = max(min(width, top - floor), count * least)
    shares = [(b - a - least + 0.7) * rng.uniform(0.1, 1.9) for a, b in pairwise(old)]
    spare, offset = (width - count * least) / sum(shares), rng.uniform(0.01, 0.99)
    ends = enumerate(accumulate(shares, initial=0.0))
    return [top - width + index * least + int(end * spare + offset) for index, end in ends]


def _follow(tick: Fraction, old: list[int], new: list[int], rng: Random) -> Fraction:
    """Where a test or prediction point goes: between the same neighbours, or as far beyond."""
    above = bisect(old, tick)
    if 0 < above < len(old):
        return new[above - 1] + (new[above] - new[above - 1]) * Fraction(rng.uniform(0.15, 0.85))
    end = -1 if above else 0
    return new[end] + (tick - old[end]) * Fraction(rng.uniform(0.7, 1.3))
