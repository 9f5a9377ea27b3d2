"""Put the points at which an exercise predicts beyond the range of their columns.

A draw keeps a point between the same neighbours. A script could then take it from the column, or
interpolate between fitted values, and be right by luck.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import floor
from random import Random
from typing import Any

from grader.exercise.data import cells, mapped
from grader.exercise.record import Data
from grader.plan.generate.draw import Seen
from grader.plan.generate.supply import as_text
from reference import columns, structure
from reference.data import Vector, columns_of, exact, shape
from reference.options import Local
from reference.structure import Kind

_POINT = r"(?i)new|pred|query|star|future|forecast|target|(^|_)at($|_)|^{0}_?[0pq]$"
"""Without a reference, only its name tells a point from a step size or a degree."""


def points_in(seen: Seen, design: Sequence[str]) -> dict[str, Sequence[str]]:
    """Each item that holds points, with the items whose columns it has values for."""
    data, options = seen.data, seen.options
    if isinstance(options, Local):  # Beyond the data, the weights can all vanish.
        return {}
    if options:
        names = columns.names_of(data, getattr(options, "at", None))
    else:
        pattern = _POINT.format(f"({'|'.join(map(re.escape, design))})")
        names = tuple(n for n in seen.roles.inputs if n not in design and re.search(pattern, n))
    found = {}
    for name in names:
        alike = [other for other in design if other.lower() in name.lower().split("_")]
        beside = [seen.roles.partners[name]] if name in seen.roles.partners else alike or design
        own = [column for other in beside for column in columns_of(data[other])]
        fits = len(own) == 1 or shape(data[name])[-1:] == (len(own),)
        if fits and name not in design:
            found[name] = beside
    every = [column for name in design for column in columns_of(data[name])] if found else []
    # A point must obey the relations among the columns, which only the draw keeps.
    return {} if every[1:] and structure.relations(every) else found


def extrapolated(data: Data, seen: Seen, name: str, beside: Sequence[str], rng: Random) -> Any:
    """The item with its furthest point past the far end of each column, where no sign changes."""
    old, values = cells(seen.data[name]), cells(exact(data[name]))
    was = [column for other in beside for column in columns_of(seen.data[other])]
    now = [column for other in beside for column in columns_of(exact(data[other]))]
    for j, (before, column) in enumerate(zip(was, now, strict=True)):
        if not structure.is_coded(before):
            side = -1 if sum(before) < 0 else 1
            at = max(range(j, len(values), len(was)), key=lambda at: side * values[at])
            turned = ([side * v for v in each] for each in (old[j :: len(was)], before, column))
            values[at] = side * _beyond(rng, *map(tuple, turned))
    moved = iter(values)
    return as_text(mapped(lambda _: next(moved), data[name]), data[name])


def is_shifted(item: Any, visible: Any) -> bool:
    """A mere shift leaves a prediction that is taken from the column as it was."""
    pairs = zip(cells(exact(item)), cells(exact(visible)), strict=False)
    return len({new - old for new, old in pairs}) == 1


def _beyond(rng: Random, points: Vector, before: Vector, column: Vector) -> Fraction:
    """Neither the visible point, nor as far from the column's end as that is."""
    unit, point, end = Kind.of(points).unit, max(points), max(column)
    reach = max(3, round((end - min(column)) / 3 / unit), round((point - max(before)) / unit))
    taken = (point, point - max(before) + end)
    while (drawn := (floor(end / unit) + rng.randint(1 + reach // 4, reach)) * unit) in taken:
        pass
    return drawn
