"""Running a notebook's cells as Jupyter does."""

from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any


def run_cells(
    cells: Sequence[CodeType | Exception], namespace: dict[str, Any]
) -> Iterator[BaseException]:
    """Run each cell in turn, and give the error of each that fails or could not be compiled."""
    for cell in cells:
        if isinstance(cell, Exception):
            yield cell
            continue
        try:
            exec(cell, namespace)
        except MemoryError:
            raise
        except Exception as error:
            yield error
