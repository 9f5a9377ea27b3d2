"""What a script's traces say for or against each statement, before any experiment.

A *strange* value is computed from the data and is no quantity that we know. It may still be a right
step of the student's own, so it is *odd* only if no right step is computed from it.
"""

from collections import Counter
from collections.abc import Iterable
from math import log

from grader.feedback.faulty_line.findings import Findings
from grader.feedback.faulty_line.flow import Node
from grader.feedback.faulty_line.quantities import Rank
from grader.feedback.faulty_line.suspects import Suspect
from grader.feedback.faulty_line.weights import Signs
from grader.runtime.wanted import EARLY_TURNS


class TraceSigns:
    def __init__(self, found: Findings, suspects: Iterable[Suspect]) -> None:
        self._found, flow = found, found.flow
        steps = {n for n in flow.nodes if n.rank == Rank.STEP and not (n.is_fixed or n.is_misnamed)}
        self.vouched = flow.leading_to(steps)
        """The values that a right step is computed from."""
        self.odd = {n for n in flow.nodes if n.is_strange and not n.is_gathered} - self.vouched
        self.after_odd = flow.after(self.odd)
        changed = (s for n in flow.nodes for s in n.sources if s.point.key == n.point.key)
        self.changed = {node for node in changed if node.point.kind == "set"}
        """The values that a later statement changes or adds to."""
        self._feeding, self._feeding_right = found.ends.feeding, found.ends.feeding_right
        self._first_astray = _first_astray(found)
        odd = (node for node in flow.nodes if node in self.odd and node in self._feeding)
        self._first_odd = (self._first_astray or [*odd])[:1]
        self._failed = {*flow.failed}
        self._readers = Counter(at for each in suspects for at in each.read)

    def of(self, suspect: Suspect) -> Signs:
        signs = self._of_role(suspect) | self._of_values(suspect)
        return {name: amount for name, amount in signs.items() if amount}

    def _of_role(self, suspect: Suspect) -> Signs:
        """What a statement is there for, and which of the outputs rest on it."""
        found, first = self._found, suspect.nodes[0]
        misses = not all(map(suspect.is_among, found.ends.feeding_others))
        # That `a, b = ...` gives a right `a` is no reason to trust its `b`.
        assigned = {node for node in suspect.nodes if node.point.kind == "set"}
        if assigned & self._feeding and (spare := assigned - self._feeding):
            suspect = Suspect(suspect.statement, [n for n in suspect.nodes if n not in spare])
        nodes = suspect.nodes
        feeds, is_once = suspect.is_among(self._feeding), not any(n.is_repeated for n in nodes)
        reads_global = first.point.in_function and any(
            not n.point.in_function and n.point.kind == "set" and not n.is_fixed
            for n in suspect.sources
        )
        return {f"has a point of kind {node.point.kind}": 1.0 for node in nodes} | {
            "only returns": first.point.kind == "result" and first.point.parts == 1,
            "computes nothing": first.point.parts <= 2,
            "only passes a variable on": first.point.form == "copy",
            "prints more than a variable": any(
                n.point.kind == "printed" and not n.point.text for n in nodes
            ),
            "passes a default": any(node.is_default for node in nodes),
            "starts a container": first.point.form == "empty"
            or (first.is_blank and first in self.changed and not first.is_repeated),
            "counts": first.point.form == "counter",
            "is long": log(1 + first.point.parts) / 2,
            "holds no numbers": not any(node.is_numeric for node in nodes),
            "is often read": min(self._readers[suspect.statement], 3) / 3,
            "feeds a right value and a wrong one": feeds and suspect.is_among(self._feeding_right),
            "rounds": first.point.form == "rounding",
            "is in a function, and reads a global": reads_global,
            "feeds a right value, and reads a global": reads_global
            and suspect.is_among(self._feeding_right),
            "decides on the first odd value": any(
                suspect.is_among({*n.sources}) for n in self._first_odd
            )
            and first.point.kind == "test",
            "is looped": first.point.looped,
            "is changed later": suspect.is_among(self.changed),
            "is the starter's": first.is_given,
            "is the solution's": first.trust == 1,
            "feeds nothing wrong": not feeds,
            "misses a wrong value": feeds and misses,
            "gives the wrong value": suspect.is_among({*found.ends.wrong}),
            "feeds a right value": suspect.is_among(self._feeding_right),
            "feeds a right value, and runs once": is_once and suspect.is_among(self._feeding_right),
            "is a right value": is_once and suspect.is_among(found.ends.proven),
            "raises": suspect.is_among(self._failed),
            "feeds what raises": any(suspect.is_among({*node.sources}) for node in self._failed),
        }

    def _of_values(self, suspect: Suspect) -> Signs:
        nodes = [node for node in suspect.nodes if node.is_numeric and node.point.kind != "each"]
        made = [node for node in nodes if node.point.kind != "argument"] or nodes
        passed = [node for node in nodes if node not in made]
        ranks = [node.rank for node in made if node.rank is not None and not node.is_fixed]
        rank = max(ranks) if made and len(ranks) == len(made) else None
        is_odd = suspect.is_among(self.odd) and suspect.is_among(self._feeding)
        is_first = is_odd and not suspect.reads(self.after_odd)
        return {
            "is strange": any(node.is_strange for node in nodes),
            "is the first odd value": is_first,
            "reads an odd value": suspect.reads(self.odd),
            "leads to a step": any(node in self.vouched for node in made or suspect.nodes),
            "is data": rank == Rank.DATA,
            "is a step": rank == Rank.STEP,
            "is an aside": rank == Rank.ASIDE,
            "is the same on any data": bool(made) and all(n.is_fixed and not n.known for n in made),
            "is derived": rank == Rank.DERIVED,
            "is a known constant": bool(made) and all(n.is_fixed and n.known for n in made),
            "is what it is named": bool(made) and all(node.is_aptly_named for node in made),
            "is not what it is named": any(node.is_named_for_another for node in made),
            "reads what is not as named": any(n.is_named_for_another for n in suspect.sources),
            "passes what is not as named": any(n.is_named_for_another for n in passed),
            "is right at times": any(not node.known and any(node.turns) for node in nodes),
            "starts right": any(node.is_strange and node.early[:1] == [True] for node in made),
            "stays right": any(node.is_strange and node.early == [True, True] for node in made),
            "goes astray after another": bool(self._first_astray)
            and any(node.is_strange and node.early for node in made)
            and not suspect.is_among({*self._first_astray}),
            "goes astray early": suspect.is_among({*self._first_astray}),
            "goes astray first": suspect.is_among({*self._first_astray[:1]}),
            "is a column": any(n.point.last and n.point.last.shape[1:] == (1,) for n in made),
        }


def _first_astray(found: Findings) -> list[Node]:
    """In an iteration that starts right, the values that are odd on the first turn that has any."""
    flow = found.flow
    iterated = [n for n in flow.nodes if n.is_strange and n.early and n in found.ends.feeding]
    for turn in range(EARLY_TURNS):
        right = {node for node in iterated if node.early[turn:][:1] == [True]}
        later = (node.point for node in iterated if node.early[turn + 1 :][:1] == [True])
        vouched = flow.leading_to(right).union(*(flow.on_turn(point, turn + 1) for point in later))
        odd = [n for n in iterated if n.early[turn:][:1] == [False] and n not in vouched]
        if odd and (right or vouched or turn):
            return odd
    return []
