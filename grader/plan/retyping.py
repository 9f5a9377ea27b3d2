"""Typing a student's own data into the starter and the solution."""

import ast
from typing import Any

from grader.exercise.data import cells, plain
from grader.exercise.record import Data
from grader.instrument.readings import readings
from grader.instrument.sites import Item, find_sites
from grader.instrument.survey import Survey, called


def retyped(source: str, old: Data, new: Data) -> str:
    """A script's text with other data typed in place of the old, and nothing else touched."""
    survey = Survey()
    survey.read(ast.parse(source))
    sites = find_sites(survey, [Item(name, value) for name, value in plain(old).items()])
    values = plain(new)
    edits: dict[Any, str] = {}
    missing = {name for name in new if new[name] != old[name]}
    for site in (sites[index] for index in readings(sites)[0].sites):
        name, node = site.item.name, site.places[0].get()
        missing.discard(name)
        flat = cells(values[name])
        if (
            site.leaves
            and len(flat) == len(site.item.values)
            and not any(leaf.span for leaf in site.leaves)
        ):
            for leaf, cell in zip(site.leaves, site.cells or range(len(flat)), strict=True):
                number = float(flat[cell]) if isinstance(leaf.value, float) else flat[cell]
                edits[leaf.place.get()] = repr(number)
        elif site.cells:
            missing.add(name)
        elif isinstance(node, ast.Call) and called(node) != "range":
            edits[node] = f"np.array({values[name]!r}, dtype=float)"
        else:
            edits[node] = repr(values[name])
    if missing:
        raise ValueError(f"`{min(missing)}` should be typed there as a plain number or list")
    lines = source.encode().splitlines(keepends=True)
    for node in sorted(edits, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        before = lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :]
        lines[node.lineno - 1 : node.end_lineno] = [before + edits[node].encode() + after]
    return b"".join(lines).decode()
