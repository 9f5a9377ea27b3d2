"""What a script's traces say about its variables, which decides the edits that can be of use."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from grader.feedback.faulty_line.records import Trace, Watched

_TALL = 500
_MOST_STATED = 12
_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = re.compile(r"(?<![\w.^{/])(?<!{-)(\d{1,4}(?:\.\d+)?)(?![\w/]|\.\d)(\\?%)?")


class Observations:
    def __init__(self, traces: Sequence[Trace], prompt: str) -> None:
        self._traces = example, visible = traces
        named = [point for point in example.points if point.kind in ("set", "each", "argument")]
        self._of_all = {
            "ranks": example.ranks | {p.key: len(p.last.shape) if p.last else -1 for p in named},
            "fractional": {p.key for p in named} - {p.key for p in named if _may_be_whole(p)},
            "integers": {point.statement for point in visible.points if point.integers},
            "stated": stated_in(prompt),
            "is_tall": any(p.last and max(p.last.shape, default=0) > _TALL for p in visible.points),
        }

    def about(self, statements: Iterable[int]) -> dict[str, Any]:
        """The fields of `instrument.sight.Observed`, for edits of these statements."""
        example, visible = self._traces
        unset = {at: _unset(example, at) & _unset(visible, at) for at in statements}
        return self._of_all | {"unset": unset}


@lru_cache(maxsize=100)
def stated_in(prompt: str) -> list[float]:
    """The numbers in a task, such as a step size. The last come first, and 0 and 1 say nothing."""
    found = [number for number, word in enumerate(_WORDS, 2) if re.search(rf"\b{word}\b", prompt)]
    written: list[float] = []
    for text, percent in _NUMBER.findall(prompt):
        number = float(text) if "." in text else int(text)
        written += [number, number / 100] if percent else [number]
    return [n for n in dict.fromkeys(written[::-1] + found) if n not in (0, 1)][:_MOST_STATED]


def _may_be_whole(point: Watched) -> bool:
    return not point.last or all(number.is_integer() for number in point.last.numbers)


def _unset(trace: Trace, statement: int) -> set[str]:
    """The keys that are first given a value by a statement, or after it has first run."""
    earlier = set(trace.ranks)
    for at, point in enumerate(trace.points):
        if point.statement == statement:
            return {later.key for later in trace.points[at:]} - earlier
        earlier.add(point.key)
    return set()
