"""Find the places where a script holds each item of the visible data.

A firm site is almost surely the data. A loose one only might be: `range(4)` is both the x values
0 to 3 and a loop over four points. Running the script decides between them.
"""

import ast
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isclose
from numbers import Number
from typing import Any

from grader.instrument.survey import Leaf, Place, Survey, called, literal, number

WRAPPERS = {"array", "asarray", "list", "tuple", "float"}
MOST_LOOSE = 6
"""Loose sites kept per item."""


class Item:
    """A scalar, column or matrix of the exercise's data."""

    def __init__(self, name: str, value: Any) -> None:
        self.name, self.value, self.values = name, value, flatten(value)
        self.width = len(value[0]) if isinstance(value, list) and type(value[0]) is list else 1
        self.numeric = not any(isinstance(entry, str) for entry in self.values)

    def is_evenly_spaced(self) -> bool:
        steps = [b - a for a, b in pairwise(self.values)]
        return all(isclose(step, steps[0]) for step in steps)


class Site:
    """Either one expression that yields a whole item, or its `cells` typed number by number."""

    def __init__(
        self,
        item: Item,
        places: Sequence[Place],
        leaves: Sequence[Leaf] = (),
        *,
        firm: bool,
        cells: Sequence[int] = (),
        retyped: bool = False,
    ) -> None:
        self.item, self.places, self.leaves, self.cells = item, places, leaves, cells
        self.firm, self.retyped = firm, retyped
        self.named = _same_name(places[0], item)


def flatten(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | range):
        return [entry for part in value for entry in flatten(part)]
    return [value]


def same(first: Sequence[Any], second: Sequence[Any]) -> bool:
    """Whether two flat lists agree, allowing for the rounding in `np.arange(0, 1, 0.1)`."""
    return len(first) == len(second) and all(
        isclose(a, b, abs_tol=1e-14)
        if isinstance(a, float) and type(b) is not str
        else isinstance(a, Number | str) and a == b
        for a, b in zip(first, second, strict=True)
    )


def find_sites(
    survey: Survey, items: list[Item], answers: Sequence[list[float]] = ()
) -> list[Site]:
    """Numbers typed in the order of one of `answers` are not data, unless a whole item."""
    sites = list(_whole(survey, items))
    values = [leaf.value for leaf in survey.leaves] if answers else []
    typed_answers = {
        leaf
        for answer in answers
        for start, value in enumerate(values)
        if value == answer[0] and values[start : start + len(answer)] == answer
        for leaf in survey.leaves[start : start + len(answer)]
    }
    for item in sorted(items, key=lambda item: -len(item.values)):
        found = []
        if item.numeric:
            taken = {leaf for site in sites if site.firm for leaf in site.leaves} | typed_answers
            free = [leaf for leaf in survey.leaves if leaf not in taken]
            if len(item.values) == 1:
                found += _scalars(item, free)
            else:
                widest = sum(other.width for other in items) + 2
                found += _scattered(item, free, widest)
                found += _one_to_a_statement(item, free, found)
                found += [*_reordered(item, survey, taken, found), *_ranges(item, survey)]
        if not any(site.firm and site.item is item for site in sites + found):
            found = [*_assignments(item, survey, sites + found), *found]
        sites += [site for site in found if site.firm]
        sites += [site for site in found if not site.firm][: MOST_LOOSE * item.width]
    return sites


def _same_name(place: Place, item: Item) -> bool:
    return place.target.lower() == item.name.lower()


def _whole(survey: Survey, items: list[Item]) -> Iterator[Site]:
    """Lists, tuples and strings that are an item from end to end."""
    taken: set[int] = set()
    seen: set[str] = set()
    for place, value, leaves in survey.literals:
        if leaves and id(leaves[0]) in taken:
            continue
        values = flatten(value)
        equal = [item for item in items if item.values == values]
        equal = [item for item in equal if isinstance(value, list) == isinstance(item.value, list)]
        if equal:
            # Of items with equal values, take the one named here, else one not met yet.
            item = min(equal, key=lambda item: (item.name != place.target, item.name in seen))
            seen.add(item.name)
            taken.update(map(id, leaves))
            yield Site(item, [place], leaves, firm=True)


def _scalars(item: Item, leaves: list[Leaf]) -> list[Site]:
    def assigned(leaf: Leaf) -> bool:
        return isinstance(leaf.place.holder, ast.Assign | ast.AnnAssign | ast.keyword)

    equal = [leaf for leaf in leaves if leaf.value == item.values[0]]
    equal.sort(key=lambda leaf: not assigned(leaf))
    return [
        Site(item, [leaf.place], [leaf], firm=_same_name(leaf.place, item), cells=[0])
        for leaf in equal[: 10 * MOST_LOOSE]
    ]


def _scattered(item: Item, leaves: list[Leaf], widest: int) -> Iterator[Site]:
    """The item's numbers at a regular spacing among others: in pairs, rows, text or statements."""
    size = len(item.values)
    orders = [range(size)]
    if 1 < item.width < size:
        orders += [range(column, size, item.width) for column in range(item.width)]
    values = [leaf.value for leaf in leaves]
    taken: set[Leaf] = set()
    for order in orders + [order[::-1] for order in orders]:
        wanted = [item.values[cell] for cell in order]
        if len(set(wanted)) == 1:
            continue  # A constant column never changes, and would match any run of ones.
        starts = [start for start, value in enumerate(values) if value == wanted[0]]
        for step in range(1, widest + 1):
            for start in starts:
                span = slice(start, start + step * len(wanted), step)
                if values[start + step : start + step + 1] != wanted[1:2] or values[span] != wanted:
                    continue
                run = leaves[span]
                if taken.isdisjoint(run):
                    together = all(leaf.place.statement is run[0].place.statement for leaf in run)
                    firm = together and len(run) > 2 and all(leaf.listed for leaf in run)
                    taken.update(run if firm else ())
                    yield Site(item, [leaf.place for leaf in run], run, firm=firm, cells=order)


def _one_to_a_statement(item: Item, leaves: list[Leaf], known: list[Site]) -> list[Site]:
    """As in `y1 = 1` and `y2 = 4`, or `y.append(4)`, whatever other code stands between them."""
    families: dict[str, list[Leaf]] = {}
    for leaf in leaves:
        if not leaf.listed:
            families.setdefault(_family(leaf.place), []).append(leaf)
    runs = [run for run in families.values() if [leaf.value for leaf in run] == item.values]
    cells = range(len(item.values))
    return [
        Site(item, [leaf.place for leaf in run], run, firm=False, cells=cells)
        for run in runs
        if all(site.leaves != run for site in known)
    ]


def _family(place: Place) -> str:
    node: Any = place.statement
    node = node.targets[0] if isinstance(node, ast.Assign) else node
    while not place.target and (inner := getattr(node, "func", getattr(node, "value", None))):
        node = inner
    return str(place.target or getattr(node, "id", "")).rstrip("0123456789")


def _reordered(item: Item, survey: Survey, taken: set[Leaf], known: list[Site]) -> Iterator[Site]:
    """Columns typed in another order, each of which gives way to the whole item."""
    claimed = taken.union(*(site.leaves for site in known if site.firm))
    for place, value, leaves in survey.literals if item.width == 1 else ():
        is_column = isinstance(value, list) and len(value) == len(leaves) == len(item.values) > 2
        is_free = is_column and claimed.isdisjoint(leaves)
        if is_free and sorted(leaf.value for leaf in leaves) == sorted(item.values):
            yield Site(item, [place], leaves, firm=False, retyped=True)


def _ranges(item: Item, survey: Survey) -> list[Site]:
    """Calls such as `np.arange(4)`, for an evenly spaced item. Their values are checked as run."""
    if not item.is_evenly_spaced():
        return []
    places = sorted(survey.ranges, key=lambda place: isinstance(place.statement, ast.For))
    return [
        Site(item, [place], firm=_same_name(place, item) and _assigned(place) is place.get())
        for place in places
    ]


def _assigned(place: Place) -> ast.expr | None:
    """What the statement around a place assigns, under any wrapping such as `np.array(...)`."""
    node = getattr(place.statement, "value", None)
    while isinstance(node, ast.Call) and node.args and called(node) in WRAPPERS:
        node = node.args[0]
    return node


def _assignments(item: Item, survey: Survey, others: list[Site]) -> Iterator[Site]:
    """Whatever is assigned to the item's name: computed data, or data that was typed wrongly."""
    claimed = {site.places[0].statement for site in others if site.firm or site.retyped}
    for place in survey.assigned:
        if _same_name(place, item) and place.statement not in claimed:
            node = _assigned(place)
            typed = literal(node)
            is_list = isinstance(typed, list) and len(set(flatten(typed))) > 1
            retyped = is_list if isinstance(item.value, list) else number(node) is not None
            yield Site(item, [place], firm=False, retyped=retyped)
