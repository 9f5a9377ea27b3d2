"""What the experiments on a script have shown about one wrong value."""

from typing import NamedTuple

from grader.feedback.faulty_line.ends import Ends
from grader.feedback.faulty_line.flow import Flow, Node
from grader.feedback.faulty_line.goal import Goal
from grader.feedback.faulty_line.quantities import Quantities, Rank, is_same
from grader.feedback.faulty_line.records import Hit, Seen
from grader.runtime.wanted import EVERY

FULL_CREDIT, CREDIBLE = 3.5, 2.5
"""Of a cure with nothing against it, and of one that ends the search for others."""


class Cure(NamedTuple):
    """A quantity that makes the output right when it is put in a value's place."""

    node: Node
    turn: int
    quantity: int
    right: list[int]


class Repair(NamedTuple):
    """An edit that does."""

    statement: int
    cost: int
    edit: Hit
    gained: dict[Node, int]
    """The values that it turns into a quantity, with which. A true mend does so to the output."""
    lost: list[Node]
    """The quantities that it turns into something unknown, as an edit does that makes up."""
    altered: set[Node]
    """The values that it changes."""
    leaves_idle: bool
    """Whether its own value becomes a factor of 1 or a term of 0, which hides a later fault."""

    @property
    def wraps(self) -> bool:
        """Whether it only puts something round a value, as it could on another line as well."""
        return "wraps" in self.edit.traits

    @property
    def is_doubtful(self) -> bool:
        """Whether it cures by taking something out of the calculation."""
        return self.leaves_idle or "leaves a variable unused" in self.edit.traits


class Findings:
    def __init__(self, flow: Flow, quantities: Quantities, goal: Goal) -> None:
        self.flow, self.quantities, self.goal = flow, quantities, goal
        self.ends = Ends(flow, goal)
        self.cures: list[Cure] = []
        self.repairs: list[Repair] = []
        self.edited: dict[int, int] = {}
        """Up to which cost each statement's edits have been tried."""
        self._doubts: dict[tuple[Node, int, int], dict[str, float]] = {}

    @property
    def most_cured(self) -> int:
        cured = [*(each.edit.right for each in self.repairs), *(each.right for each in self.cures)]
        return max(map(len, cured), default=0)

    @property
    def first_cure(self) -> Cure | None:
        """The earliest of those that are credible."""
        credible = (cure for cure in self.cures if self.credit(cure) >= CREDIBLE)
        return min(credible, key=lambda cure: cure.node.order, default=None)

    def add_repair(self, statement: int, cost: int, edit: Hit) -> Repair:
        """`edit` has the values that the script then computes, on the goal's other data set."""
        case, gained, lost = 1 - self.goal.case, dict[Node, int](), list[Node]()
        altered: set[Node] = set()

        def recognised(*values: Seen | None) -> list[int]:
            found = (at for seen in values for at in self.quantities.on_one(seen, case))
            return [at for at in found if self.quantities.all[at].rank < Rank.DERIVED]

        for number, last, stack in edit.after:
            if (node := self.flow.by_number.get(number)) and node.point.kind != "printed":
                point = node.points[-case]
                old, new = (point.stack, stack) if point.stack and stack else (point.last, last)
                if not (old or new) or is_same(old, new):
                    continue
                altered.add(node)
                before, after = recognised(point.last, point.stack), recognised(last, stack)
                if after and set(after).isdisjoint(before):
                    gained[node] = after[0]
                elif before and node.known and not after:
                    lost.append(node)
        idle = {number for number, last, stack in edit.after if last and (stack or last).is_idle}
        own = (n.point for n in self.flow.statements.get(statement, ()) if n.point.number in idle)
        leaves_idle = any(p.kind != "each" and not (p.last and p.last.is_idle) for p in own)
        # A loop that never runs leaves a total at 0, which may happen to be the answer.
        reached = {number for number, _, _ in edit.after}
        turned = (n for n in self.flow.statements.get(statement, ()) if n.point.kind == "each")
        leaves_idle |= any(node.point.number not in reached for node in turned) and cost > 0
        self.repairs.append(Repair(statement, cost, edit, gained, lost, altered, leaves_idle))
        return self.repairs[-1]

    def best_repair(self, statement: int) -> Repair | None:
        own = (repair for repair in self.repairs if repair.statement == statement)

        def merit(repair: Repair) -> tuple[int, ...]:
            return len(repair.edit.right), not repair.is_doubtful, not repair.wraps, -repair.cost

        return max(own, key=merit, default=None)

    def cures_like(self, repair: Repair | None) -> list[Cure]:
        """Without any that a repair belies, as ŷ cures a fit in the place of y and is not meant."""
        if not repair or repair.is_doubtful:
            return self.cures
        mended, case = {number: last for number, last, _ in repair.edit.after}, 1 - self.goal.case

        def is_belied(cure: Cure) -> bool:
            value, needed = mended.get(cure.node.point.number), self.quantities.all[cure.quantity]
            is_own = repair.statement in cure.node.made_at and cure.node in repair.altered
            is_single = is_own and not cure.node.is_repeated
            return is_single and not is_same(value, needed.values[case])

        return [cure for cure in self.cures if not is_belied(cure)]

    def doubts(self, cure: Cure) -> dict[str, float]:
        """The reasons to think that a cure only makes up for a fault, and what each costs it."""
        if (key := (cure.node, cure.turn, cure.quantity)) not in self._doubts:
            self._doubts[key] = self._own_doubts(cure)
        return self._doubts[key] | ({"cures less": 1} if len(cure.right) < self.most_cured else {})

    def _own_doubts(self, cure: Cure) -> dict[str, float]:
        node, point, needed = cure.node, cure.node.point, self.quantities.all[cure.quantity]
        now = node.known if cure.turn < 0 else [at for at in node.turns[cure.turn :][:1] if at]
        is_meant = node.is_called(needed)
        replaced = [] if is_meant else [self.quantities.all[at] for at in now]
        is_variable = point.kind == "set" and not is_same(*needed.values)
        is_held = cure.quantity in self.flow.held and needed.rank != Rank.DATA
        is_start = node.is_fixed and point.key in self.flow.gathered
        is_resized = cure.turn == EVERY and point.last and point.last.size != needed.values[1].size
        is_passed = point.kind in ("printed", "argument")
        doubts = (
            ("is no usual step", 0.5, needed.rank > Rank.STEP),
            ("replaces a quantity", 0.5, replaced),
            ("replaces a step", 1, replaced and all(q.rank <= Rank.STEP for q in replaced)),
            ("replaces what is named", 3, any(map(node.is_called, replaced))),
            ("only turns it round", 3, any(needed.whole == q.meaning for q in replaced)),
            ("replaces a right value", 2.5, node in self.ends.proven and not node.is_repeated),
            # The script has it elsewhere, so a later line has picked the wrong variable.
            ("is held elsewhere", 1.5, is_held and is_variable and not node.is_repeated),
            # That hides a loop which adds nothing, as a zero hides what is wrong with a term.
            ("starts a total at its end", 2, is_start and is_variable),
            ("is zero", 2, needed.is_zero and not is_meant and point.kind != "printed"),
            ("has another size", 1, is_resized and not is_meant),
            ("is only passed on", 1.5 if point.text else 0.5, is_passed),
        )
        return {doubt: cost for doubt, cost, holds in doubts if holds}

    def credit(self, cure: Cure) -> float:
        """How sure it is that a value is wrong, and that it was meant to be the quantity."""
        return FULL_CREDIT - sum(self.doubts(cure).values())
