"""Which quantities are worth putting in the place of a value."""

from collections.abc import Collection, Iterator, Sequence
from math import isclose

from grader.feedback.faulty_line.flow import Flow, Node
from grader.feedback.faulty_line.goal import Goal
from grader.feedback.faulty_line.quantities import Quantities, Rank, sizes
from grader.feedback.faulty_line.records import Replacing
from grader.runtime.wanted import EVERY, IN_TURN

MOST_TURNS = 2
"""Of the calls in which a function gives something unknown, the first so many are looked into."""
MOST_GROWTH = 200
"""How many times larger a typed-in number may be made."""


class Candidates:
    def __init__(self, quantities: Quantities, flow: Flow, goal: Goal) -> None:
        self._all = quantities.all
        self._held = flow.held
        self._by_size = quantities.by_size
        self._answer = goal.wanted[1][goal.first].numbers[0]

    def for_node(self, node: Node, ranks: Collection[Rank]) -> Iterator[Replacing]:
        """Quantities of the value's own size."""
        if node.point.kind == "each":
            return
        # Other data can often make up for a function's fault, as centred data does.
        if node.rank == Rank.DATA and node.point.kind == "argument":
            ranks = [rank for rank in ranks if rank == Rank.DATA]
        number, last = node.point.number, node.both(lambda point: point.last)
        if not node.is_repeated:
            ways = [(EVERY, last)]
        elif node.point.looped and not node.turns:
            ways = [(IN_TURN, node.both(lambda point: point.stack))]
        else:
            unknown = [turn for turn, at in enumerate(node.turns) if at is None]
            turns = (unknown or range(len(node.turns)))[:MOST_TURNS]
            ways = [(IN_TURN, node.both(lambda point: point.stack)), (EVERY, last)]
            ways += [(turn, list(node.each_turn[turn])) for turn in turns]
        for turn, values in ways:
            fitting = self._by_size.get(sizes(values), ())
            if chosen := self._likeliest(node, fitting, ranks):
                yield Replacing(number, turn, chosen)

    def of_other_sizes(self, node: Node) -> Iterator[Replacing]:
        """For a value that has lost a column, was never summed, or was broadcast."""
        own = sizes(node.both(lambda point: point.last))
        if node.point.kind != "each" and not (node.is_repeated and node.point.looped):
            others = [at for size, each in self._by_size.items() if size != own for at in each]
            yield Replacing(node.point.number, EVERY, self._likeliest(node, others, [Rank.STEP]))

    def only(self, node: Node, at: int) -> Replacing:
        is_complete = all(seen.is_complete for seen in self._all[at].values)
        return Replacing(node.point.number, EVERY, (at,) if is_complete else ())

    def _likeliest(
        self, node: Node, among: Sequence[int], ranks: Collection[Rank]
    ) -> tuple[int, ...]:
        def unlikeliness(at: int) -> tuple[bool, bool, int, bool]:
            quantity = self._all[at]
            is_answer = isclose(quantity.values[1].numbers[0], self._answer, rel_tol=1e-4)
            rank = quantity.rank or Rank.STEP
            return not node.is_called(quantity), not is_answer, rank, at in self._held

        fitting = (at for at in among if self._all[at].rank in ranks and [at] != node.known)
        if node.is_fixed and (own := node.point.last) and own.size == 1:
            # It may be a degree or a size, and a huge one would hang inside a library.
            most = MOST_GROWTH * max([1, *map(abs, own.numbers)])
            fitting = (at for at in fitting if max(self._all[at].values[1].numbers) <= most)
        if node.is_aptly_named:
            fitting = (at for at in fitting if node.is_called(self._all[at]))
        if Rank.DERIVED not in ranks:  # Entries are many, and seldom what was meant.
            fitting = (at for at in fitting if not self._all[at].is_entry)
        return tuple(sorted(fitting, key=unlikeliness))
