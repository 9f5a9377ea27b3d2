"""Which points of a script have gone into each of its values, in the run that is being traced.

A function that serves a right value and a wrong one does not mix their lineages, since each call
has its own. A lineage is an integer, with one bit for each point.
"""

from collections.abc import Iterable

from grader.instrument.points import REPLACING, Point


class Lineage:
    def __init__(self, points: list[Point]) -> None:
        self._points = points
        self._of_keys: dict[str, int] = {}
        self._latest = [0] * len(points)
        self.ever = [0] * len(points)
        """Of all of each point's values together."""
        self._unread: set[str] = set()
        """The keys that have been written since they were last read."""

    def at(self, number: int, guards: Iterable[int], also: Iterable[str]) -> int:
        """Note that a point has a new value, which it adds `also` to, and give its lineage."""
        point, of_keys, bits = self._points[number], self._of_keys, 1 << number
        for key in point.reads:
            bits |= of_keys.get(key, 0)
        for guard in guards:
            bits |= self._latest[guard]
        self._latest[number] = bits
        self.ever[number] |= bits
        key = point.writes
        # One statement may call a function many times, so its results add up until one is read.
        is_new_call = key.endswith("()") and key not in self._unread
        of_keys[key] = (
            bits if is_new_call or point.kind in REPLACING else of_keys.get(key, 0) | bits
        )
        for other in also:
            of_keys[other] = of_keys.get(other, 0) | bits
        self._unread.difference_update(point.reads)
        self._unread.add(key)
        return bits

    def forget(self, key: str) -> None:
        self._of_keys.pop(key, None)
