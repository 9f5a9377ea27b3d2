"""A submission's source for a page: a script whole, or a notebook cell by cell."""

from collections.abc import Iterator

from msgspec import Struct

from grader.reports.highlight import MOST_PER_SCRIPT, highlighted
from grader.result import Result


class Listing(Struct, frozen=True):
    """Lines that are numbered from 1."""

    cell: int | None
    lines: list[str]
    """As safe HTML."""
    faulty: set[int]


def listings(result: Result) -> Iterator[Listing]:
    colour_left = MOST_PER_SCRIPT
    for cell, text in _cells(result):
        faulty = {note.line for note in result.notes if note.line and (note.cell or None) == cell}
        yield Listing(cell, highlighted(text, max(0, colour_left)), faulty)
        colour_left -= len(text)


def _cells(result: Result) -> Iterator[tuple[int | None, str]]:
    if not any(number for number, _ in result.cells):
        yield None, result.source
        return
    lines = result.source.split("\n")
    # A cell ends at the next one's heading.
    ends = [start - 2 for _, start in result.cells[1:]] + [len(lines)]
    for (number, start), end in zip(result.cells, ends, strict=True):
        if start <= len(lines):  # a very long source is cut short
            yield number, "\n".join(lines[start - 1 : end]).rstrip("\n")
