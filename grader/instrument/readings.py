"""The ways to read a script: which of its sites are really the data.

A script is right if it is right under any one of them. That is safe, because no choice of sites
can make a typed-in answer follow data that the student has not seen.
"""

from typing import Any

from grader.instrument.sites import Site

MOST_READINGS = 12


def readings(sites: list[Site], *, has_checks: bool) -> list[dict[str, Any]]:
    """The likeliest reading first. An `unchecked` one silences the script's own assertions."""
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
    ways = [likely, named, set(every)]
    ways += [likely - {index} for index in sorted(likely)[: 4 * MOST_READINGS] if rivals(index)]
    for index in sorted(every - likely)[:MOST_READINGS]:
        ways += [likely | {index}, (likely - rivals(index)) | {index}]
    ways.insert(3, {index for index in likely if sites[index].firm} or likely)

    distinct = list(dict.fromkeys(tuple(sorted(way)) for way in ways))
    found = [{"sites": distinct[0], "unchecked": False}]
    found += [{"sites": way, "unchecked": has_checks} for way in distinct[0 if has_checks else 1 :]]
    return found[:MOST_READINGS]


def _part(site: Site) -> tuple[str, int | None]:
    """The item that a site holds, and the column if it holds just one of a matrix."""
    is_column = 0 < len(site.cells) < len(site.item.values)
    return site.item.name, min(site.cells) if is_column else None
