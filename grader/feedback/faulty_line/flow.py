"""A script's traces as a graph of values, each recognised as a right quantity or not."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from operator import attrgetter, or_

from grader.feedback.faulty_line.quantities import Quantities, Quantity, Rank, is_among, is_same
from grader.feedback.faulty_line.records import Seen, Trace, Watched
from grader.runtime.wanted import EARLY_TURNS


class Node:
    """One point of the script, on both data sets."""

    def __init__(self, points: Sequence[Watched], quantities: Quantities, trust: float) -> None:
        self.points, self.point = points, points[-1]
        # What matters of an argument is what its function takes it for.
        name = (
            self.point.key.partition(":")[2] if self.point.kind == "argument" else self.point.text
        )
        self._name = "".join(filter(str.isalnum, name[:100].lower().replace("self.", "")))
        self.trust = trust
        """How much speaks for its line, from its being in the starter or the solution too."""
        self.is_given = trust > 1
        self.order = 0
        self.sources: list[Node] = []
        self.lineage = int(points[0].lineage, 16) | int(points[-1].lineage, 16)
        self._quantities = quantities
        self.is_numeric = any(each.last for each in points)
        self.is_repeated = any(each.count > 1 for each in points)
        self.is_tampered = any(each.tampered for each in points)
        self.turns = [quantities.on_both(pair) for pair in self.each_turn]
        """What it is each time, if it is reached a few times, and as often on both data sets."""
        self.known = self._known(quantities)
        """The quantities that it is. Empty unless all of its values are recognised."""
        self.is_aptly_named = any(self.is_called(quantities.all[at]) for at in self.known)
        self.rank = max((quantities.all[at].rank for at in self.known), default=None)
        self.is_misnamed = (
            self.rank == Rank.DATA
            and self.point.kind == "set"
            and not (self.is_aptly_named or self.is_given)
            and any(self.is_called(each) for each in quantities.all if each.rank == Rank.DATA)
        )
        """Whether it is one column of the data, under the name of another."""

    def both(self, pick: Callable[[Watched], Seen | None]) -> list[Seen | None]:
        return [pick(self.points[0]), pick(self.points[-1])]

    @cached_property
    def each_turn(self) -> list[tuple[Seen | None, Seen | None]]:
        one, other = self.points[0], self.points[-1]
        is_few = one.count == other.count == len(one.each)
        return list(zip(one.each, other.each, strict=False)) if is_few else []

    @cached_property
    def early(self) -> list[bool | None]:
        """Whether it is a quantity on each of its first turns. None if the data has no part."""
        pairs = zip(self.points[0].each[:EARLY_TURNS], self.points[-1].each, strict=False)
        return [
            None if is_same(*pair) else self._quantities.on_both(pair) is not None for pair in pairs
        ]

    @property
    def is_gathered(self) -> bool:
        """Whether it only gathers up what other statements have computed."""
        return self.point.kind in ("loop", "filled")

    @property
    def is_default(self) -> bool:
        """Whether it is what a `def` gives one of its own parameters."""
        point = self.point
        return point.kind == "argument" and point.key.startswith(f"{point.statement}:")

    @property
    def is_array(self) -> bool:
        return any(point.last and point.last.size > 1 for point in self.points)

    @property
    def is_blank(self) -> bool:
        """Whether it is an array of zeros, or of ones."""
        return self.is_array and all(each.last and each.last.is_blank for each in self.points)

    @cached_property
    def is_fixed(self) -> bool:
        """Whether it is the same whatever the data."""
        if self.is_blank and not self.is_repeated:
            return True  # It only has the data's size, and is there to be filled.
        # A gradient ends as 0 on any data, so its start counts too.
        first = self.both(lambda p: next(iter(p.each), p.last))
        return is_same(*self.both(lambda p: p.stack or p.last)) and is_same(*first)

    @cached_property
    def is_strange(self) -> bool:
        """Whether it is computed from the data, and is nothing that we know by its name."""
        if self.is_misnamed:
            return True
        is_counter = self.point.kind == "each"
        return self.is_numeric and not (self.known or self.is_fixed or self.is_given or is_counter)

    @cached_property
    def makers(self) -> list["Node"]:
        """The nodes whose statements gave its value. After a loop, those are the ones inside it."""
        if not self.is_gathered:
            return [self]
        own = [each for each in self.sources if each.point.key == self.point.key]
        if self.point.kind == "filled":
            return [each for each in own if each.point.kind == "item"]
        inside = (each for each in own if each.point.statement > self.point.statement)
        return list(dict.fromkeys(maker for each in inside for maker in each.makers))

    @cached_property
    def made_at(self) -> set[int]:
        """The statements of its makers."""
        return {maker.point.statement for maker in self.makers}

    @cached_property
    def is_named_for_another(self) -> bool:
        """Whether it is one quantity, under a usual name of another."""
        is_other = bool(self.known and self._name) and not self.is_aptly_named
        return is_other and is_among(self._name, self._quantities.usual_names)

    def is_called(self, quantity: Quantity) -> bool:
        """Whether the student's name for it is a usual one for this quantity."""
        return bool(quantity.names) and is_among(self._name, quantity.names)

    def _known(self, quantities: Quantities) -> list[int]:
        last = quantities.on_both(self.both(lambda p: p.last))
        if not self.is_repeated:
            return [] if last is None else [last]
        if (stack := quantities.on_both(self.both(lambda p: p.stack))) is not None:
            return [stack]
        if self.turns and None not in self.turns:
            return [at for at in self.turns if at is not None]
        # A running total, or an iteration, is what it ends as.
        if self.point.looped and last is not None and quantities.all[last].rank <= Rank.STEP:
            return [last]
        return []


class Flow:
    def __init__(
        self, traces: Sequence[Trace], quantities: Quantities, trust: Callable[[int], float]
    ) -> None:
        self.traces = traces
        points: dict[int, list[Watched]] = {}
        for point in (point for trace in traces for point in trace.points):
            points.setdefault(point.number, []).append(point)
        self.by_number = {
            number: Node(pair, quantities, trust(pair[0].line)) for number, pair in points.items()
        }
        self.nodes = list(self.by_number.values())
        """In the order in which they are first reached."""
        self.held = {at for node in self.nodes for at in node.known}
        """The quantities that the script has somewhere."""
        self.gathered = {node.point.key for node in self.nodes if node.is_gathered}
        """The variables that are built up by several statements or turns."""
        self.statements: dict[int, list[Node]] = {}
        """The nodes that each computes."""
        for order, node in enumerate(self.nodes):
            node.order = order
            node.sources = self._among(n for each in node.points for n in each.sources)
            if not node.is_gathered:
                self.statements.setdefault(node.point.statement, []).append(node)

    def _among(self, numbers: Iterable[int]) -> list[Node]:
        return [self.by_number[n] for n in dict.fromkeys(numbers) if n in self.by_number]

    @cached_property
    def failed(self) -> list[Node]:
        return self._among(number for trace in self.traces for number in trace.failed)

    def giving(self, line: int) -> list[Node]:
        """The nodes that are printed on a line, or are the result that it stands for."""
        if line <= 0:
            results = (trace.results[-line:][:1] for trace in self.traces)
            return self._among(number for own in results for each in own for number in each)
        shown = [n for n in self.nodes if n.point.kind in ("printed", "effect")]
        start = max((n.point.line for n in shown if n.point.line <= line), default=0)
        return [node for node in shown if node.point.line == start]

    def lineage(self, nodes: Iterable[Node]) -> set[Node]:
        """These, and all that went into them. It is less than is `behind` a function's result."""
        return self._with_bits(reduce(or_, (node.lineage for node in nodes), 0))

    def made_from(self, nodes: Iterable[Node]) -> set[Node]:
        """These, and all that they went into. A function's other calls are not among those."""
        starts = set(nodes)
        bits = sum(1 << node.point.number for node in starts)
        return starts | {node for node in self.nodes if node.lineage & bits}

    def on_turn(self, point: Watched, turn: int) -> set[Node]:
        """What went into one of its first values."""
        is_kept = turn < len(point.lineages)
        return self._with_bits(int(point.lineages[turn], 16)) if is_kept else set()

    def leading_to(self, ends: set[Node]) -> set[Node]:
        """What went into these before each was first reached, and so on no later turn."""
        bits = earlier = 0
        for node in self.nodes if ends else ():
            bits |= node.lineage & earlier if node in ends else 0
            earlier |= 1 << node.point.number
        return self._with_bits(bits)

    def _with_bits(self, lineage: int) -> set[Node]:
        return {node for number, node in self.by_number.items() if lineage >> number & 1}

    def after(self, starts: Iterable[Node]) -> set[Node]:
        """These, and what is later computed from them."""
        found = set(starts)
        for node in self.nodes if found else ():
            if not found.isdisjoint(node.sources):
                found.add(node)
        return found

    def behind(
        self, starts: Iterable[Node], through: Callable[[Node], bool] = lambda _: True
    ) -> list[Node]:
        """These, their sources, and the sources of those that may be passed, in running order."""
        found = set(starts)
        waiting = list(found)
        while waiting:
            for source in waiting.pop().sources:
                if source not in found:
                    found.add(source)
                    waiting += [source] if through(source) else []
        return sorted(found, key=attrgetter("order"))
