"""The ways to read a script: which of its sites are really the data.

A script is right if it is right under any one of them. That is safe, because no choice of sites
can make a typed-in answer follow data that the student has not seen.
"""

from collections.abc import Sequence
from typing import NamedTuple

from grader.instrument.sites import Item, Site

MOST_READINGS = 12


class Reading(NamedTuple):
    sites: tuple[int, ...]
    unchecked: bool = False
    """Whether the script's own assertions are silenced."""
    computed: tuple[Item, ...] = ()
    """Items that are also swapped wherever an assignment turns out to give their values."""


def readings(
    sites: list[Site], items: Sequence[Item] = (), *, has_checks: bool = False
) -> list[Reading]:
    """The likeliest first. `items` are those that the script might compute."""
    every = frozenset(range(len(sites)))
    likely = {index for index in every if sites[index].firm}
    covered = {_part(sites[index]) for index in likely}
    for index, site in enumerate(sites):
        if covered.isdisjoint({_part(site), (site.item.name, None)}):
            likely.add(index)
            covered.add(_part(site))

    def rivals(index: int) -> set[int]:
        return {other for other in likely if sites[other].item is sites[index].item} - {index}

    has_name = {sites[index].item for index in likely if sites[index].named}
    named = {index for index in likely if sites[index].named or sites[index].item not in has_name}
    firm = {index for index in likely if sites[index].firm}
    typed = {index for index in every if len(sites[index].leaves) > 1}
    ways = [likely, named, firm | typed, set(every), firm]
    ways += [likely - {index} for index in sorted(likely)[: 4 * MOST_READINGS] if rivals(index)]
    for index in sorted(every - likely)[:MOST_READINGS]:
        ways += [likely | {index}, (likely - rivals(index)) | {index}]

    distinct = list(dict.fromkeys(tuple(sorted(way)) for way in ways))
    found = [Reading(distinct[0])]
    found += [Reading(way, has_checks) for way in distinct[0 if has_checks else 1 :]]
    del found[MOST_READINGS:]
    columns = tuple(item for item in items if item.numeric and len(item.values) > 2)
    # Evenly spaced numbers may just as well be indices.
    uneven = tuple(item for item in columns if not item.is_evenly_spaced())
    for computed in dict.fromkeys((columns, uneven)):
        found += [Reading(tuple(sorted(firm)), has_checks, computed)] * bool(computed)
    return found


def _part(site: Site) -> tuple[str, int | None]:
    """The item that a site holds, and the column if it holds just one of a matrix."""
    is_column = 0 < len(site.cells) < len(site.item.values)
    return site.item.name, min(site.cells) if is_column else None
