"""CSV files as people and spreadsheets save them."""

import csv
import io
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from grader.errors import GraderError
from grader.files import read_text

SEPARATORS = ",;\t|"
HEADER_WITHIN = 20


class Table(Struct, frozen=True):
    header: list[str]
    rows: dict[int, list[str]]
    """By line number. Cells are stripped, and a short row is padded to the header's width."""
    separator: str


def read_table(path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> Table:
    """Read the rows below the first one that `is_header`, skipping titles and empty rows.

    The separator is the one that splits such a header into the most cells. `wanted` describes
    the header, for the error when there is none.
    """
    text = read_text(path)
    found = []
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = (cells for row in reader if any(cells := [cell.strip() for cell in row]))
        try:
            heads = (row for _, row in zip(range(HEADER_WITHIN), rows, strict=False))
            if header := next(filter(is_header, heads), None):
                numbered = ((reader.line_num, row) for row in rows)
                found.append(Table(header, dict(numbered), separator))
        except csv.Error as error:
            raise GraderError(f"{path}:{reader.line_num}: not a CSV file: {error}") from None
    if not found:
        raise GraderError(f"{path}: found no header row with {wanted}")
    table = max(found, key=lambda table: len(table.header))
    while not table.header[-1]:
        table.header.pop()
    width = len(table.header)
    for line, row in table.rows.items():
        if any(row[width:]):
            raise GraderError(f"{path}:{line}: {len(row)} cells under a header of {width}")
        row[:] = row[:width] + [""] * (width - len(row))
    return table
