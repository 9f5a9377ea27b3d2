"""The experiments that find a faulty line.

1. Right quantities are put in the place of the values that feed the first wrong output, earliest
   first, until one cures it.
2. Small edits are tried in rounds, each on the statements that are then likeliest, until one
   statement is all but certain or none is left that is worth the runs. After the first round, the
   search for cures moves up to any source that can be cured as well.
3. Whatever cures the output on one data set counts only if it does on the other too.
"""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from grader.feedback.faulty_line.blame import LIKELY, blame_of
from grader.feedback.faulty_line.candidates import Candidates
from grader.feedback.faulty_line.findings import CREDIBLE, Cure, Findings
from grader.feedback.faulty_line.flow import Node
from grader.feedback.faulty_line.orders import Bench
from grader.feedback.faulty_line.quantities import Rank
from grader.feedback.faulty_line.records import Editing, Hit, Replacing
from grader.feedback.faulty_line.signs import Scene
from grader.feedback.faulty_line.suspects import Suspect
from grader.grading.records import Inquiry

USUAL, RARE = (Rank.DATA, Rank.STEP), (Rank.ASIDE, Rank.DERIVED)
MOST_RETRIES, MOST_FALSE_MENDS = 3, 8
CERTAIN, CERTAIN_IF_NAMED, BEYOND_DOUBT = 0.9, 0.75, 0.98
WORTH = {1: 1.0, 2: 0.25, 3: 0.05}
"""What trying a statement's edits of each cost is worth, for the runs that it takes."""
LEAST_WORTH = 0.001
ROUNDS_BEFORE_RARE = 2
RIVAL, CLOSE_RIVAL = 0.02, 0.05
"""The chances at which a statement is tried, though another is settled on."""


class Search:
    def __init__(self, found: Findings, bench: Bench, *, is_named: bool) -> None:
        """`is_named` says that a known mistake explains the value, so a line has less to add."""
        self.found, self._bench, self._is_named = found, bench, is_named
        self._flow, self._goal, self._ends = found.flow, found.goal, found.ends.wrong
        self._scene = Scene(found)
        bench.aim(found.goal)
        self._candidates = Candidates(found.quantities, found.flow, found.goal)
        self._feeding = [node for node in found.flow.nodes if node in found.ends.feeding]
        self._sound = _sound(found)
        self._replaced: set[Replacing] = set()
        self._ordered: dict[int, int] = {}
        """Up to which cost each statement's edits have been ordered."""

    def run(self) -> Inquiry[Scene]:
        yield from self._find_cures()
        quiet = [Editing(at, 0) for at in self._scene.chances()]
        yield from self._try(self._next_edits() + quiet)
        yield from self._climb()
        rounds = 1
        while not self._bench.is_spent and (edits := self._next_edits()):
            yield from self._try(edits)
            rounds += 1
            if rounds == ROUNDS_BEFORE_RARE and not self._is_settled(self._scene.chances()):
                yield from self._find_rare_cures()
        yield from self._follow_the_repair()
        return self._scene

    def _follow_the_repair(self) -> Inquiry[None]:
        """What a mended line computes may be a quantity that was too unlikely to be tried there."""
        best = next(iter(self._scene.chances()), -1)
        repair = self.found.best_repair(best)
        if repair and not self._scene.suspects[best].cures(self.found.cures_like(repair)):
            own = (n for n in repair.gained if best in n.made_at and not n.is_repeated)
            needed = [self._candidates.only(node, repair.gained[node]) for node in own]
            yield from self._cure(needed, first_only=True, share=1)

    def _is_settled(self, odds: dict[int, float]) -> bool:
        """Whether a statement is all but certain, and an experiment bears it out."""
        best, chance = next(iter(odds.items()), (0, 0))
        if chance < LIKELY or not blame_of(self._scene, suspect := self._scene.suspects[best]):
            return False
        # A line that gives a usual step is more likely to be misused than to be wrong.
        is_step = all(node.rank == Rank.STEP for node in suspect.nodes if node.is_numeric)
        if is_step and not self.found.best_repair(best):
            return False
        if not self._is_named:
            return chance >= CERTAIN
        return chance >= CERTAIN_IF_NAMED or self._is_plain(suspect)

    def _is_plain(self, suspect: Suspect) -> bool:
        """Whether it makes a wrong value out of right ones, and the right value cures all."""
        cures = (c for c in suspect.cures(self.found.cures) if not c.node.is_repeated)
        whole = (cure for cure in cures if len(cure.right) == len(self._goal.values))
        is_cured = any(self.found.credit(cure) >= CREDIBLE for cure in whole)
        behind = {*self._flow.behind(suspect.sources)}
        if any(cure.node in behind and cure.node not in suspect.nodes for cure in self.found.cures):
            return False
        return is_cured and all(node.rank in USUAL for node in suspect.sources)

    def _next_edits(self) -> list[Editing]:
        """Those that are worth most, and any that are worth nearly as much."""
        odds = self._scene.chances()
        most = dict.fromkeys(odds, max(WORTH))
        if self._ordered and self._is_settled(odds):
            most = self._last_to_try(odds)
            odds = dict.fromkeys(most, 1.0)
        worths: dict[Editing, float] = {}
        for at, chance in odds.items():
            repair, cost = self.found.best_repair(at), self._ordered.get(at, 0) + 1
            is_mended = repair and len(repair.edit.right) == len(self._goal.values)
            if cost <= most[at] and not is_mended:
                price = self._scene.suspects[at].size * self._bench.price(at)
                worths[Editing(at, cost)] = chance * WORTH[cost] / price
        least = max(max(worths.values(), default=0) / 2, LEAST_WORTH)
        edits = sorted((e for e in worths if worths[e] >= least), key=lambda e: -worths[e])
        if all(each.cost == max(WORTH) for each in edits):
            edits = self._untried() or edits
        self._ordered.update((each.statement, each.cost) for each in edits)
        return edits

    def _untried(self) -> list[Editing]:
        """While no mend is known, any line that feeds the value may have one, however unlikely."""
        if any(not repair.is_doubtful for repair in self.found.repairs):
            return []
        suspects = (self._scene.suspects[at] for at in self._scene.chances())
        fresh = (
            s for s in suspects if s.statement not in self._ordered and not s.nodes[0].is_given
        )
        return [
            Editing(each.statement, 1) for each in fresh if each.is_among(self.found.ends.feeding)
        ]

    def _last_to_try(self, odds: dict[int, float]) -> dict[int, int]:
        """Once a statement is settled on: its own mend, and its rivals', each up to a cost."""
        best, *others = odds
        repair, first = self.found.best_repair(best), self.found.first_cure
        most = {at: 1 for at in others if odds[at] >= (CLOSE_RIVAL if self._is_named else RIVAL)}
        for at in (at for at in others if odds[at] >= CLOSE_RIVAL):
            # A far-fetched repair may only make up for a fault, so a rival gets as fair a try.
            most[at] = max(repair.cost, 1) if repair else 2
            # Where a right value cures all, the line's own mend may only not have been reached.
            if first and self._scene.suspects[at].cures([first]):
                most[at] = max(most[at], 2)
        # What is put round a value, or is moved, can as well make up for the line before or after.
        if repair and (repair.wraps or repair.edit.kind == "indent"):
            suspects = self._scene.suspects
            beside = (at for at in others if suspects[at].is_beside(suspects[best]))
            most = dict.fromkeys(beside, 1) | most
        # Several lines that each mend one value may all read from one that mends them all.
        if repair and len(repair.edit.right) < len(self._goal.values):
            most |= dict.fromkeys(self._scene.suspects[best].read & odds.keys(), 2)
        return most | {best: 1 if self._is_named else 2}

    def _find_rare_cures(self) -> Inquiry[None]:
        if not self.found.repairs:  # The first search may have stopped at a later value.
            yield from self._replace(filter(_is_strange, self._region()), USUAL, 0.2)
        aside = [n for n in self._region() if n.rank in RARE and not n.is_array]
        yield from self._replace(aside, [Rank.ASIDE], 0.2)
        if not self.found.repairs:
            yield from self._replace(filter(_is_strange, self._region()), RARE, 0.25)
            yield from self._climb()

    def _find_cures(self) -> Inquiry[None]:
        numeric = [node for node in self._feeding if node.is_numeric and node not in self._sound]
        # What is printed is cured by the answer itself, so only its sources can say more.
        odd = [n for n in numeric if n.is_strange or n in self._ends or n.rank == Rank.DERIVED]
        odd.sort(
            key=lambda node: (node in self._scene.traced.vouched, node.point.kind == "printed")
        )
        experiments: list[Replacing] = []
        for node in odd:
            experiments += self._candidates.for_node(node, USUAL)
            if node.is_strange and node.is_array and not any(map(_is_strange, node.sources)):
                experiments += self._candidates.of_other_sizes(node)
        for _ in range(MOST_RETRIES):
            if all(self.found.credit(cure) < CREDIBLE for cure in self.found.cures):
                yield from self._cure(experiments, first_only=True, share=0.25)
        if not self.found.cures:
            others = [e for node in numeric for e in self._candidates.of_other_sizes(node)]
            known = [
                e for n in numeric if n not in odd for e in self._candidates.for_node(n, USUAL)
            ]
            yield from self._cure([*known, *others], first_only=True, share=0.2)

    def _climb(self) -> Inquiry[None]:
        """A recognised value may still be the wrong one for its job, as x̄ is where ȳ is needed."""
        tried = {cure.node for cure in self.found.cures} | self._sound
        best, chance = next(iter(self._scene.chances().items()), (0, 0))
        # A statement that is beyond doubt can only lack what its value should have been.
        is_sure = chance >= BEYOND_DOUBT and self.found.best_repair(best)
        own = [n for n in self._feeding if best in n.made_at]
        own = [node for node in own if node.is_gathered] or own
        while fresh := [
            node
            for node in (own if is_sure else self._region())
            if node.is_numeric and not (node.is_strange or node in tried)
        ]:
            tried.update(fresh)
            yield from self._replace(fresh, USUAL, 0.2)

    def _region(self) -> list[Node]:
        """The cured values, and what is behind them as far as the first usual steps."""
        starts = [cure.node for cure in self.found.cures]
        if not any(node.is_strange for node in starts):
            starts += self._ends
        near = self._flow.behind(starts, lambda n: n.rank in (None, Rank.DERIVED) or n.point.looped)
        return [node for node in near if node in self.found.ends.feeding]

    def _replace(
        self, nodes: Iterable[Node], ranks: Collection[Rank], share: float
    ) -> Inquiry[None]:
        cured = {cure.node for cure in self.found.cures}
        fresh = (node for node in nodes if node not in cured)
        experiments = [each for node in fresh for each in self._candidates.for_node(node, ranks)]
        yield from self._cure(experiments, first_only=False, share=share)

    def _cure(self, waiting: list[Replacing], *, first_only: bool, share: float) -> Inquiry[None]:
        case, waiting = self._goal.case, [each for each in waiting if each not in self._replaced]
        for _ in range(MOST_RETRIES):
            hits = yield from self._bench.hits(case, waiting, first_only=first_only, share=share)
            self._replaced.update(
                waiting[: hits[0][1].experiment + 1] if hits and first_only else waiting
            )
            again = [replace(each, quantities=(hit.which,)) for each, hit in hits]
            confirmed = dict((yield from self._bench.hits(1 - case, again)))
            for (each, hit), one in zip(hits, again, strict=True):
                if isinstance(each, Replacing) and (other := confirmed.get(one)):
                    node, right = self._flow.by_number[each.point], _on_both(hit, other)
                    self.found.cures.append(Cure(node, each.turn, hit.which, right))
            if len(confirmed) == len(hits):
                return
            # It was chance, so go on from there.
            rest = waiting[waiting.index(hits[0][0]) + 1 :] if first_only else []  # type: ignore
            waiting = [
                replace(each, quantities=each.quantities[each.quantities.index(hit.which) + 1 :])
                for (each, hit), one in zip(hits, again, strict=True)
                if one not in confirmed and isinstance(each, Replacing)
            ] + rest

    def _try(self, waiting: list[Editing]) -> Inquiry[None]:
        case = self._goal.case
        for _ in range(MOST_FALSE_MENDS):
            hits = yield from self._bench.hits(case, waiting, share=0.7)
            finished = (each for each in waiting if each.cost and each in self._bench.finished)
            self.found.edited.update((each.statement, each.cost) for each in finished)
            edits = [(each, hit) for each, hit in hits if isinstance(each, Editing)]
            again = [replace(each, start=hit.which, stop=hit.which + 1) for each, hit in edits]
            confirmed = dict((yield from self._bench.hits(1 - case, again)))
            waiting = []
            for (each, hit), one in zip(edits, again, strict=True):
                may_be_bettered = True
                if other := confirmed.get(one):
                    both = replace(other, right=_on_both(hit, other))
                    repair = self.found.add_repair(each.statement, each.cost, both)
                    may_be_bettered = repair.is_doubtful or len(other.right) < len(hit.right)
                if may_be_bettered and len(hit.right) == len(self._goal.values):
                    waiting.append(replace(each, start=hit.which + 1))


def _on_both(one: Hit, other: Hit) -> list[int]:
    return sorted(set(one.right).intersection(other.right))


def _sound(found: Findings) -> set[Node]:
    """The values in whose place no quantity is worth putting."""
    flow = found.flow
    proven = found.ends.feeding_right.intersection(flow.behind(found.ends.right, _is_unshared))
    sound = {node for node in proven if node.known and not node.is_repeated}
    sound |= {node for node in flow.nodes if node.rank == Rank.DATA and not node.sources}
    sound |= {node for node in flow.nodes if node.is_given and node not in found.ends.wrong}
    # An iteration that starts at the answer ends there, whatever its fault.
    iterated = {node.point.key for node in flow.nodes if node.point.kind == "loop"}
    starts = (n for n in flow.nodes if n.point.key in iterated and n.is_fixed and n.is_array)
    sound |= {node for node in starts if not (node.point.looped or node.is_gathered)}
    return {node for node in sound if not node.is_misnamed}


def _is_unshared(node: Node) -> bool:
    """Whether all that feeds a node has gone into one value, and not into several calls."""
    return not node.is_repeated or bool(node.known) or node.point.looped


def _is_strange(node: Node) -> bool:
    return node.is_strange
