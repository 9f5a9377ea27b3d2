"""What a script's traces say about its variables, which decides the edits that can be of use."""

from collections.abc import Iterable, Sequence
from typing import Any

from grader.feedback.faulty_line.records import Trace, Watched

_TALL = 500


class Observations:
    def __init__(self, traces: Sequence[Trace]) -> None:
        self._traces = example, visible = traces
        named = [point for point in example.points if point.kind in ("set", "each", "argument")]
        self._of_all = {
            "ranks": example.ranks | {p.key: len(p.last.shape) if p.last else -1 for p in named},
            "fractional": {p.key for p in named} - {p.key for p in named if _may_be_whole(p)},
            "integers": {point.statement for point in visible.points if point.integers},
            "is_tall": any(p.last and max(p.last.shape, default=0) > _TALL for p in visible.points),
        }

    def about(self, statements: Iterable[int]) -> dict[str, Any]:
        """The fields of `instrument.sight.Observed`, for edits of these statements."""
        example, visible = self._traces
        unset = {at: _unset(example, at) & _unset(visible, at) for at in statements}
        return self._of_all | {"unset": unset}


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
