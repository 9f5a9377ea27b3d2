"""An exercise's data from a CSV file beside its spec."""

import re
from functools import partial
from pathlib import Path

from grader.errors import GraderError
from grader.exercise import data as items
from grader.exercise.record import Data
from grader.files import read_text
from grader.table import SEPARATORS, read_table

COMMA_NUMBER = re.compile(r"[-+]?[0-9]*,[0-9]+(?:[eE][-+]?[0-9]+)?")
GROUPED = {
    mark: re.compile(rf"[-+]?[1-9][0-9]{{0,2}}(?:{three})+(?:[{mark}][0-9]+|{three})")
    for mark, three in ((",", r"\.[0-9]{3}"), (".", ",[0-9]{3}"))
}
"""For each decimal mark, the numbers in which the other mark can only stand for thousands."""
SPACED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[\s'’][0-9]{3})+(?:[.,][0-9]+)?")
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[,.][0-9]{3}")


def inside(folder: Path, name: str) -> Path:
    """A spec may come from anyone, so it may name no file outside its own folder."""
    path = folder / name
    if "\0" in name or ".." in Path(name).parts or Path(name).is_absolute():
        raise GraderError(f"`{name}` is outside the exercise's folder")
    if not path.resolve().is_relative_to(folder.resolve()):
        raise GraderError(f"`{name}` is a link to a file outside the exercise's folder")
    return path


def read_columns(path: Path) -> tuple[Data, dict[str, str]]:
    """The columns by name, and the heading that each name was made from."""
    # A lone cell is a title, unless the file has just one column.
    least = 1 if set(SEPARATORS).isdisjoint(read_text(path)) else 2
    table = read_table(path, partial(_is_header, least), "a name for each column")
    if not table.rows:
        raise GraderError(f"{path}: has no rows under its header")
    lines = list(table.rows)
    cells = (_unspaced(cell) for row in table.rows.values() for cell in row)
    marks = set(map(_decimal_mark, cells)) - {""} or {"," if table.separator == ";" else "."}
    data: Data = {}
    headers: dict[str, str] = {}
    for heading, *column in zip(table.header, *table.rows.values(), strict=True):
        if not heading and not any(column):
            continue
        name = re.sub(r"^(?=\d)|\W+", "_", heading).rstrip("_")
        if name in data or not name:
            cause = f"two columns named `{heading}`" if name else "a column with no heading"
            raise GraderError(f"{path}: has {cause}")
        column = [_unspaced(cell) for cell in column]
        column = _plain_numbers(column, marks, path, lines)
        for at, message in items.problems(name, [cell or None for cell in column]):
            raise GraderError(f"{path}:{lines[at[0] if at else 0]}: {message}")
        data[name], headers[name] = column, heading
    return data, headers


def _is_header(least: int, row: list[str]) -> bool:
    named = [cell for cell in row if cell]
    is_number = (items.NUMBER.fullmatch(cell.replace(",", ".")) for cell in named)
    return len(named) >= least and not any(is_number)


def _unspaced(cell: str) -> str:
    """Read `−1 090` as -1090."""
    cell = cell.replace("−", "-")
    return re.sub(r"[\s'’]", "", cell) if SPACED.fullmatch(cell) else cell


def _decimal_mark(cell: str) -> str:
    """The decimal mark that a number shows for certain, which `1.090` and `1,090` do not."""
    if THOUSANDS.fullmatch(cell):
        return ""
    if COMMA_NUMBER.fullmatch(cell) or GROUPED[","].fullmatch(cell):
        return ","
    pointed = "." in cell and items.NUMBER.fullmatch(cell)
    return "." if pointed or GROUPED["."].fullmatch(cell) else ""


def _plain_numbers(column: list[str], in_file: set[str], path: Path, lines: list[int]) -> list[str]:
    """Read `1,5` as 1.5 and `1.090,5` as 1090.5, and refuse where a mark could be either kind.

    `in_file` are the file's decimal marks, which speak for a column that shows none of its own.
    """
    marks = set(map(_decimal_mark, column)) - {""} or in_file
    grouped = any(GROUPED[mark].fullmatch(cell) for mark in marks for cell in column)
    plain = []
    for line, cell in zip(lines, column, strict=True):
        if _decimal_mark(cell) or THOUSANDS.fullmatch(cell):
            own = _decimal_mark(cell) or cell[-4]
            if len(marks) > 1 or not (own in marks or grouped):
                name = "comma" if own == "," else "point"
                raise GraderError(
                    f"{path}:{line}: the {name} in `{cell}` could mark decimals or thousands. "
                    "Save numbers with a decimal point and no thousands separator, and separate "
                    "them with commas."
                )
            cell = cell.replace("." if "," in marks else ",", "").replace(",", ".")
        plain.append(cell)
    return plain
