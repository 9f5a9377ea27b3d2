"""A script's output as bare numbers, for the many runs that look for its faulty line."""

import builtins
import sys
from collections.abc import Callable
from typing import Any

from grader.runtime.amounts import numbers_in
from grader.runtime.wanted import MOST_TIMES

Printed = dict[int, list[list[float]]]
"""The numbers that each line has printed, each time."""
Watch = Callable[[int, Printed], None]

_MOST_REPORTED = 20_000


class Outputs:
    """Takes down what is printed. It stands in for standard output too."""

    def __init__(
        self, line: Callable[[], int], lines: set[int] | None, watch: Watch | None = None
    ) -> None:
        """Only these `lines` are read, or else all. `watch` is told each time that one prints."""
        self._line, self._lines, self._watch = line, lines, watch
        self.by_line: Printed = {}

    def add(self, line: int, numbers: list[float]) -> None:
        times = self.by_line.setdefault(line, [])
        times.append(numbers)
        del times[:-MOST_TIMES]
        if self._watch:
            self._watch(line, self.by_line)

    def print(self, *values: Any, file: Any = None, **options: Any) -> None:
        """Writing an array out as text would take longer than all the rest of a run."""
        if file is not None and file is not sys.stdout:
            builtins.print(*values, file=file, **options)
        elif sys.stdout is self:
            self.display(*values)

    def display(self, *values: Any, **_: Any) -> None:
        line = self._line()
        if self._lines is None or line in self._lines:
            self.add(line, [number for value in values for number in numbers_in(value)])

    def write(self, text: str) -> int:
        self.display(text)
        return len(text)

    def flush(self) -> None:
        pass

    def reconfigure(self, **_: Any) -> None:
        pass

    def report(self) -> list[tuple[int, list[list[float]]]]:
        return [item for item in self.by_line.items() if sum(map(len, item[1])) <= _MOST_REPORTED]
