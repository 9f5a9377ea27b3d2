"""Where in a script's flow its right and wrong values come out, and what went into each."""

from collections.abc import Sequence
from math import isclose
from typing import NamedTuple

from grader.feedback.faulty_line.flow import Flow, Node
from grader.feedback.faulty_line.goal import Goal
from grader.feedback.faulty_line.quantities import is_same
from grader.feedback.faulty_line.records import Seen, Wanted


class _End(NamedTuple):
    """A node that gives one of the answer's values, as it is at that time."""

    node: Node
    value: Seen | None
    feeding: set[Node]


class Ends:
    def __init__(self, flow: Flow, goal: Goal) -> None:
        self._flow, self._case = flow, goal.case
        self._outputs = dict(flow.traces[goal.case].outputs)
        wanted = goal.wanted[goal.case]
        ends = [self._of(each) for each in wanted]
        line = wanted[goal.first].line
        is_lost = line is None or (line <= 0 and not goal.is_given)
        first = [*map(self._whole, flow.failed if is_lost else ())] or ends[goal.first]
        self.wrong = [end.node for end in first]
        """The nodes that give the first wrong value, or that failed to."""
        self.feeding = _feeding(first)
        placed = [at for at, each in enumerate(wanted) if each.line is not None]
        # One that a crash has prevented need not be wrong.
        reached = [at for at in placed if self._turn(wanted[at]) is not None]
        others = [ends[at] for at in reached if at not in goal.right and at != goal.first]
        self.feeding_others = [_feeding(each) for each in others if each]
        """What went into each of the other wrong values."""
        wrong = [end for each in (first, *others) for end in each]
        right = [end for at in placed if at in goal.right - goal.lucky for end in ends[at]]
        right = [end for end in right if end not in wrong]
        self.right = [end.node for end in right]
        self.feeding_right = {node for end in right for node in self._since_it_was_made(end)}
        self.proven = self.feeding_right.intersection(flow.behind(self.right, lambda _: False))
        """The nodes that are printed as a value which is right."""

    def _of(self, wanted: Wanted) -> list[_End]:
        flow = self._flow
        if wanted.line is None:
            return [self._whole(node) for node in flow.nodes if node.point.kind == "printed"]
        nodes, times = flow.giving(wanted.line), self._outputs.get(wanted.line, [])
        if (turn := self._turn(wanted)) is None:
            return [*map(self._whole, nodes)]
        ends = [self._at(node, turn, len(times)) for node in nodes]
        ends = [*map(self._unbundled, ends)] if times[1:] else ends
        # A line may give several values, of which some are right.
        shown = times[turn][wanted.start :][: len(wanted.numbers)]
        own = [end for end in ends if end.value and _shows_one(shown, end.value.numbers)]
        is_whole = sum(end.value.size for end in own if end.value) >= len(wanted.numbers)
        return own if is_whole else ends

    def _turn(self, wanted: Wanted) -> int | None:
        """Which of the times that its line prints gives it, if any does."""
        times = len(self._outputs.get(wanted.line or 0, ()))
        return (-1 - wanted.later) % times if -times <= wanted.later < times else None

    def _at(self, node: Node, turn: int, times: int) -> _End:
        point = node.points[-self._case]
        if point.count == times and turn < len(point.each) == len(point.lineages):
            return _End(node, point.each[turn], self._flow.on_turn(point, turn))
        return self._whole(node)

    def _whole(self, node: Node) -> _End:
        flow = self._flow
        # A statement that raises has no value, and so no lineage.
        feeding = {*flow.behind([node])} if node in flow.failed else flow.lineage([node])
        return _End(node, node.points[-self._case].last, feeding)

    def _unbundled(self, end: _End) -> _End:
        """One line may print all the results, from a list or a dictionary that has them all."""
        if not (last := self._holding(end)[-1:]):
            return end
        on_the_way = self._flow.after(last) & end.feeding
        return end._replace(feeding=self._flow.lineage(last) | on_the_way | {end.node})

    def _since_it_was_made(self, end: _End) -> set[Node]:
        """That a value is right says nothing of the others that it was stored or returned with."""
        first = self._holding(end)[:1]
        return self._flow.lineage(first) | {end.node} if first else end.feeding

    def _holding(self, end: _End) -> list[Node]:
        """The nodes on the way that have its value, and never another."""
        sole = (n for n in self._flow.nodes if n in end.feeding and not n.is_repeated)
        return [
            n for n in sole if is_same(n.points[-self._case].last, end.value) and not n.is_fixed
        ]


def _feeding(ends: Sequence[_End]) -> set[Node]:
    return {node for end in ends for node in end.feeding}


def _shows_one(shown: Sequence[float], numbers: Sequence[float]) -> bool:
    """Whether any of the numbers is among those shown, rounded or not."""
    rounded = {round(number, places) for number in numbers for places in range(9)}
    return any(each in rounded or any(isclose(each, n) for n in numbers) for each in shown[:20])
