"""Record the value at each point of a script, and the points that it was computed from."""

import ast
from collections.abc import Iterable
from math import prod
from typing import Any

from numpy import generic, ndarray

from grader.instrument.fingerprint import fingerprint
from grader.instrument.nodes import source_of
from grader.instrument.outline import LOOPS
from grader.instrument.points import REPLACING, Point, reads_of
from grader.runtime.amounts import Amount, amount, is_pandas
from grader.runtime.lineage import Lineage
from grader.runtime.wanted import EARLY_TURNS

MOST_EACH = 12
"""How many of a point's values are reported one by one."""
MOST_STACKED = 2500
"""How many numbers its values may come to, for them to be reported as one array too."""
_MOST_SHOWN = 6
_MOST_IN_FULL = 200_000


class _History:
    def __init__(self, order: int) -> None:
        self.order, self.count, self.size = order, 0, 0
        self.sources: set[int] = set()
        self.guards: list[int] = []
        """The points that decide whether it is reached."""
        self.also: list[str] = []
        """The keys that it adds to, besides its own."""
        self.lineages: list[int] = []
        """Of its first values."""
        self.values: list[Amount | None] = []
        self.last: Any = None

    @property
    def is_whole(self) -> bool:
        return 0 < len(self.values) == self.count

    @property
    def final(self) -> Amount | None:
        return self.values[-1] if self.is_whole else amount(self.last)

    @property
    def is_tampered(self) -> bool:
        """Whether its last value has been changed in place since. A nan is unequal to itself."""
        if not self.is_whole:
            return False
        now, then = amount(self.last), self.values[-1]
        return now != then and repr(now) != repr(then)

    @property
    def stack(self) -> Amount | None:
        values = self.values
        if not (self.is_whole and values[1:] and len({each and each[0] for each in values}) == 1):
            return None
        numbers = [number for each in values if each for number in each[1]]
        return values[0] and ((len(values), *values[0][0]), numbers)


class Tracer:
    def __init__(self, points: list[Point], *, in_full: bool) -> None:
        """`in_full` reports all of a value's numbers, where otherwise a few stand for them."""
        self._points = points
        self._room = _MOST_IN_FULL if in_full else 0
        self._histories: dict[int, _History] = {}
        self._writers: dict[str, set[int]] = {}
        self._passed: dict[str, str] = {}
        """For a parameter that has not been set anew, the variable that was given for it."""
        self._guards: dict[Any, list[int]] = {}
        self._lineage = Lineage(points)
        self.ranks: dict[str, int] = {}
        """The dimensions of each function's parameters, or -1 for one that holds no numbers."""
        self.size = 0
        """How many numbers the script's values held, as a measure of its work."""
        self.plainness = 0
        """How many more of its values were Python's own numbers and lists than were numpy's."""
        for number, point in enumerate(points):
            if point.kind in ("test", "each"):
                self._guards.setdefault(point.statement, []).append(number)

    def at(self, number: int, value: Any) -> Any:
        point = self._points[number]
        if point.kind == "parameter":
            if point.writes not in self.ranks:
                self.ranks[point.writes] = len(found[0]) if (found := amount(value)) else -1
            return value
        history = self._histories.get(number) or self._begin(number)
        history.count += 1
        history.last = value
        if history.count <= MOST_EACH:
            history.sources.update(self.writers(point.reads))
            history.also = self._callers_keys(point)
        lineage = self._lineage.at(number, history.guards, history.also)
        if history.count <= (MOST_EACH if point.kind == "printed" else EARLY_TURNS):
            history.lineages.append(lineage)
        if history.count <= MOST_EACH or history.size <= MOST_STACKED:
            found = None if point.kind in ("test", "effect") else amount(value)
            history.values.append(found)
            history.size += len(found[1]) if found else 50
            self.plainness += -1 if isinstance(value, ndarray | generic) else bool(found)
            self.size += value.size if isinstance(value, ndarray) or is_pandas(value) else 0
        if point.kind in REPLACING:
            self._writers[point.writes] = {number}
            if point.kind in ("set", "argument"):
                self._passed[point.writes] = point.passed
        else:
            for key in (point.writes, *history.also):
                self._writers.setdefault(key, set()).add(number)
        return value

    def _callers_keys(self, point: Point) -> list[str]:
        """An item that a function puts into its argument is in the caller's variable too."""
        found, key = list[str](), point.writes
        while point.kind == "item" and (key := self._passed.get(key, "")) and key not in found:
            found.append(key)
        return found

    def forget(self, names: Iterable[str]) -> None:
        """These have been set from outside the script."""
        for name in names:
            self._writers.pop(name, None)
            self._lineage.forget(name)

    def writers(self, keys: Iterable[str]) -> list[int]:
        return sorted({number for key in keys for number in self._writers.get(key, ())})

    def failed_at(self, lines: Iterable[int]) -> list[int]:
        """The points of the statements that an exception went through."""
        failed = []
        for number, point in enumerate(self._points):
            statement = point.statement
            last = max((node.lineno for _, _, node, _ in statement.parts), default=0)
            is_on_it = any(statement.node.lineno <= line <= last for line in lines)
            if is_on_it and point.kind != "parameter":
                history = self._histories.get(number) or self._begin(number)
                history.sources.update(self.writers(reads_of(statement, statement.node)))
                failed += [number] if point.kind not in ("loop", "filled", "argument") else []
        return failed

    def _begin(self, number: int) -> _History:
        history = self._histories[number] = _History(len(self._histories))
        point = self._points[number]
        deciding = [s for s in point.statement.around if s.scope is point.statement.scope]
        if point.kind == "loop":
            deciding += [point.statement, *filter(_leaves_early, point.statement.inside)]
        history.guards = [n for each in deciding for n in self._guards.get(each, ())]
        history.sources.update(history.guards)
        return history

    def report(self) -> list[dict[str, Any]]:
        return [self._described(number, history) for number, history in self._histories.items()]

    def outcomes(self) -> list[tuple[int, Any, Any]]:
        """Each point's last value, and all of its values as one array."""
        return [
            (number, self._seen(history.final, 1), self._seen(history.stack, 1))
            for number, history in self._histories.items()
            if self._points[number].kind not in ("test", "effect")
        ]

    def _described(self, number: int, history: _History) -> dict[str, Any]:
        point, values = self._points[number], history.values
        statement = point.statement
        is_current = point.kind == "set" and self._writers.get(point.writes) == {number}
        last = None if point.kind in ("test", "effect") else history.final
        return {
            "number": number,
            "kind": point.kind,
            "text": "" if point.kind == "part" else _text(point),
            "key": point.writes,
            "statement": statement.number,
            "line": statement.node.lineno,
            "parts": len(statement.parts),
            "form": statement.form,
            "looped": any(isinstance(each.node, LOOPS) for each in statement.around),
            "in_function": statement.scope is not None,
            "count": history.count,
            "sources": sorted(history.sources - {number}),
            "lineage": f"{self._lineage.ever[number]:x}",
            "lineages": [f"{each:x}" for each in history.lineages if history.count > 1],
            "each": [self._seen(value) for value in values[:MOST_EACH]]
            if history.count > 1
            else [],
            "last": self._seen(last),
            "stack": self._seen(history.stack),
            "integers": isinstance(history.last, ndarray) and history.last.dtype.kind in "iU",
            "tampered": is_current and history.is_tampered,
        }

    def _seen(self, value: Amount | None, shown: int = _MOST_SHOWN) -> Any:
        if not value:
            return None
        shape, numbers = value
        is_kept = prod(shape) <= self._room
        self._room -= len(numbers) * is_kept
        return shape, fingerprint(numbers), numbers if is_kept else numbers[:shown]


def _leaves_early(statement: Any) -> bool:
    return any(isinstance(each.node, ast.Break | ast.Continue) for each in statement.inside)


def _text(point: Point) -> str:
    """What a student would call the value: its variable, or the function that returns it."""
    if point.writes.endswith("()"):
        return point.writes
    if type(point.node) is ast.Name:
        return point.node.id
    return "" if point.slot else source_of(point.node)
