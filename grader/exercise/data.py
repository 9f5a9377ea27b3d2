"""The exercise's data, and the forms in which scripts and people are given it."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from grader.exercise.record import Data

NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
NOT_FINITE = re.compile(r"[-+]?\.?(?:nan|inf|infinity)|n/?a|#n/a", re.IGNORECASE)
UNSPLIT = re.compile(rf"{NUMBER.pattern}(?:[,; ]+{NUMBER.pattern})+")
MOST_VALUES = 200_000
MOST_DIGITS = 60


def mapped(function: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [mapped(function, part) for part in value]
    return function(value)


def cells(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [cell for part in value for cell in cells(part)]
    return [value]


def is_numeric(value: Any) -> bool:
    return bool(found := cells(value)) and all(map(NUMBER.fullmatch, found))


def numeric(data: Data) -> Data:
    return {name: value for name, value in data.items() if is_numeric(value)}


def plain(data: Data) -> dict[str, Any]:
    """The data as Python would read it: an item is all integers, all floats or all text."""

    def convert(value: Any) -> Any:
        if not is_numeric(value):
            return value
        whole = all(cell.lstrip("+-").isdigit() for cell in cells(value))
        return mapped(int if whole else float, value)

    return {name: convert(value) for name, value in data.items()}


def places(value: Any) -> int:
    """The most decimal places that any number of an item is written with."""

    def of(cell: str) -> int:
        digits, _, exponent = cell.lower().partition("e")
        return len(digits.partition(".")[2]) - int(exponent or 0)

    return max(0, *map(of, cells(value)))


def as_code(data: Data) -> str:
    return "\n".join(f"{name} = {value!r}" for name, value in plain(data).items())


def as_csv(data: Data, headers: dict[str, str]) -> str:
    import csv
    import io

    text = io.StringIO()
    columns = (data[name] for name in headers)
    csv.writer(text, lineterminator="\n").writerows([headers.values(), *zip(*columns, strict=True)])
    return text.getvalue()


def problems(name: str, value: Any) -> Iterator[tuple[tuple[int, ...], str]]:
    """What is wrong with an item, each with the position of the entry at fault."""
    if not name.isidentifier():
        yield (), f"`{name}` cannot be a variable's name. Use letters, digits and _."
    entries = list(_entries(value, ()))
    if len(entries) > MOST_VALUES:
        yield (), f"`{name}` has {len(entries):,} values, and the limit is {MOST_VALUES:,}"
        return
    numbers = sum(isinstance(cell, str) and bool(NUMBER.fullmatch(cell)) for _, cell in entries)
    for at, cell in entries:
        if len(at) > 2 or isinstance(cell, dict):
            yield at, f"`{name}` should be a value, a list or a list of rows"
        elif cell is None:
            yield at, f"`{name}` has an empty value"
        elif NOT_FINITE.fullmatch(cell) and (numbers or len(entries) == 1):
            yield at, f"`{name}` holds `{cell}`, which is not a finite number"
        elif len(entries) == 1 and UNSPLIT.fullmatch(cell):
            yield at, f"`{name}` is one piece of text. Write a list with commas: [1, 2, 3]."
        elif NUMBER.fullmatch(cell):
            if len(cell) > MOST_DIGITS or abs(int(cell.lower().partition("e")[2] or 0)) > 200:
                yield at, f"`{name}` holds a number past {MOST_DIGITS} digits or 1e±200"
                return
            continue
        elif 2 * numbers >= len(entries):
            yield at, f"`{name}` holds `{cell[:40]}` among its numbers"
        else:
            continue
        return
    if isinstance(value, list) and any(isinstance(row, list) for row in value):
        widths = [len(row) if isinstance(row, list) else -1 for row in value]
        for index, width in enumerate(widths):
            if width != widths[0]:
                counts = f"{abs(width)} values, but row 1 has {abs(widths[0])}"
                yield (index,), f"`{name}` is ragged: row {index + 1} has {counts}"
                return


def _entries(value: Any, at: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Any]]:
    if isinstance(value, list):
        for index, part in enumerate(value):
            yield from _entries(part, (*at, index))
    else:
        yield at, value
