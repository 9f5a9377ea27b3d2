"""What speaks for or against each statement's being the faulty one. `weights` says how much.

Here are the signs that experiments give. Those of the traces are in `trace_signs`.
"""

from grader.feedback.faulty_line.findings import CREDIBLE, FULL_CREDIT, Findings, Repair
from grader.feedback.faulty_line.quantities import Rank, is_same
from grader.feedback.faulty_line.suspects import Suspect
from grader.feedback.faulty_line.trace_signs import TraceSigns
from grader.feedback.faulty_line.weights import Signs, chances


class Scene:
    """A search's suspects. Their signs change as its experiments add to the findings."""

    def __init__(self, found: Findings) -> None:
        self.found = found
        self.suspects = {at: Suspect(at, nodes) for at, nodes in found.flow.statements.items()}
        self.traced = TraceSigns(found, self.suspects.values())
        self._from_the_trace = {at: self.traced.of(each) for at, each in self.suspects.items()}
        self._weighed: object = None
        self._chances: dict[int, float] = {}

    def chances(self) -> dict[int, float]:
        """Of each statement, likeliest first."""
        found = self.found
        if self._weighed != (known := (len(found.cures), len(found.repairs), found.edited.copy())):
            self._weighed, self._chances = known, chances(self.signs())
        return self._chances

    def signs(self) -> dict[int, Signs]:
        found = self.found
        best = (found.best_repair(at) for at in {each.statement for each in found.repairs})
        # An edit that puts right less than something else does has only made up for the fault.
        whole = {r.statement: r for r in best if r and len(r.edit.right) == found.most_cured}
        of_cures, of_repairs = self._of_cures(whole), self._of_repairs(whole)
        return {at: own | of_cures[at] | of_repairs[at] for at, own in self._from_the_trace.items()}

    def _of_cures(self, whole: dict[int, Repair]) -> dict[int, Signs]:
        found, flow = self.found, self.found.flow
        credits = [(cure, found.credit(cure), flow.after([cure.node])) for cure in found.cures]
        first = cure.node if (cure := found.first_cure) else None
        leading = {*flow.behind([first] if first else [], lambda node: not node.known)}
        odd = {node.point.statement for node in leading & self.traced.odd if node is not first}
        most = found.most_cured
        cured = flow.lineage(cure.node for cure in found.cures if len(cure.right) == most)

        def signs(suspect: Suspect) -> Signs:
            own = suspect.cures(found.cures)
            before = [n for cure, n, after in credits if suspect.reads(after) and cure not in own]
            is_tried = found.edited.get(suspect.statement, 0) >= 2
            common = {
                "follows a cure, and no repair anywhere": is_tried
                and not whole
                and max([0, *before]) / FULL_CREDIT,
                "follows a cure": max([0, *before]) / FULL_CREDIT,
                "feeds no cure": bool(cured) and not suspect.is_among(cured),
            }
            if not own:
                return common | {
                    "leads to the first cure": suspect.is_among(leading),
                    "is the only odd step to the first cure": odd == {suspect.statement},
                    "is the loop of the first cure": bool(
                        first and first.point.statement == suspect.statement
                    ),
                }
            cure, is_repaired = (
                max(own, key=found.credit),
                suspect.statement in whole,
            )
            is_doubtful = not is_repaired and suspect.reads(self.traced.odd)
            doubts = {f"cure {doubt}": 1.0 for doubt in found.doubts(cure)}
            return (
                common
                | doubts
                | {
                    "cure": 1,
                    "cure's credit": found.credit(cure) / FULL_CREDIT,
                    "cure is what is named": cure.node.is_called(
                        found.quantities.all[cure.quantity]
                    ),
                    "cure is a value that the script has": cure.quantity in flow.held
                    and bool(cure.node.known),
                    "cure is the first": any(each.node is first for each in own),
                    "cure beside a repair": is_repaired,
                    "cure alone, of a step": not is_repaired and cure.node.rank == Rank.STEP,
                    "cure, and no repair anywhere": is_tried and not whole,
                    "cure alone, of what reads an odd value": is_doubtful,
                    "cure alone, of what reads an object": not is_repaired
                    and any(not n.is_numeric and n.point.kind == "set" for n in suspect.sources),
                }
            )

        return {at: signs(suspect) for at, suspect in self.suspects.items()}

    def _of_repairs(self, whole: dict[int, Repair]) -> dict[int, Signs]:
        found = self.found
        after = found.flow.after(node for at in whole for node in self.suspects[at].nodes)
        read = {at for each in whole for at in self.suspects[each].read}

        def signs(suspect: Suspect) -> Signs:
            if repair := whole.get(suspect.statement):
                return self._of_repair(suspect, repair, list(whole.values()))
            tried = found.edited.get(suspect.statement, 0)
            near = [r for at, r in whole.items() if suspect.is_beside(self.suspects[at])]
            return {
                "is beside a repair that wraps": any(each.wraps for each in near),
                "is untried, and beside a reversal": not tried
                and any(each.edit.kind in ("order", "operator") for each in near),
                "another has only a repair that spoils": bool(whole)
                and all(each.lost or each.is_doubtful for each in whole.values()),
                "has no repair of cost 1": tried >= 1,
                "has no repair of cost 2": tried >= 2,
                "has no repair of cost 3": tried >= 3,
                "has no repair, and is short": tried >= 2 and suspect.is_short,
                "is untried, and read by a repair": not tried and suspect.statement in read,
                "is untried, and reads a repair": not tried and not suspect.read.isdisjoint(whole),
                "follows a repair": suspect.reads(after),
                "another has a cheap repair": any(each.cost < 2 for each in whole.values()),
            }

        return {at: signs(suspect) for at, suspect in self.suspects.items()}

    def _of_repair(self, suspect: Suspect, repair: Repair, every: list[Repair]) -> Signs:
        edit, rivals = repair.edit, [each for each in every if each is not repair]
        quantities = self.found.quantities.all
        made = [(n, quantities[repair.gained[n]]) for n in suspect.nodes if n in repair.gained]
        shortfall = max(len(each.gained) for each in every) - len(repair.gained)
        last = max(each.statement for each in every)
        copies = (self.suspects[r.statement] for r in rivals if r.edit.kind == "alias")
        is_copied = any(each.nodes[0].point.kind == "set" for each in copies)
        steps = (node for node in repair.lost if node.rank in (Rank.DATA, Rank.STEP))
        adding = (each.statement for each in rivals if each.edit.growth > 0)
        return {f"repair {trait}": 1.0 for trait in edit.traits} | {
            "repair": 1,
            "repair is the only one": not rivals,
            "repair of a value that may be luck": self.found.goal.first in self.found.goal.lucky,
            "repair of a default that a call could give": suspect.nodes[0].is_default
            and any(each.edit.kind == "option" for each in rivals),
            # A step that is left out is missed where the value is used, and not before.
            "repair adds what a source could": edit.growth > 0
            and not suspect.read.isdisjoint(adding),
            f"repair of cost {repair.cost}": 1,
            f"repair of kind {edit.kind}": 1,
            # Either mends an array with two names, and the copy is what was forgotten.
            "repair in place, beside a copy": edit.kind == "in-place" and is_copied,
            "repair in place, beside a stored copy": edit.kind == "in-place"
            and not is_copied
            and any(each.edit.kind == "alias" for each in rivals),
            "repair copies what is changed": edit.kind == "alias"
            and suspect.is_among(self.traced.changed),
            # A column and a flat array spread into a square, whose diagonal is what was meant.
            "repair takes the diagonal of a spread": edit.kind == "diagonal"
            and any(r.edit.kind == "shape" and r.statement in suspect.read for r in rivals),
            "repair only reshapes a right value": edit.growth >= 0
            and repair.cost > 0
            and not suspect.is_among(repair.altered)
            and all(node.known for node in suspect.nodes),
            "repair of a loop's range": suspect.nodes[0].point.kind == "each",
            "repair is the last": bool(rivals) and repair.statement == last,
            "repair of a value that is odd": suspect.is_among(self.traced.odd),
            "repair of a bare number": suspect.nodes[0].point.parts <= 2,
            "repair shortens": min(max(-edit.growth, 0), 4) / 4,
            "repair is the cheapest": all(repair.cost < each.cost for each in rivals),
            "repair leaves a value wrong": len(edit.right) < len(self.found.goal.values),
            "repair alters what is named": any(node.is_aptly_named for node in repair.altered),
            "repair alters a quantity of its own": any(
                node.known and not node.is_fixed
                for node in repair.altered.intersection(suspect.nodes)
            ),
            "repair leaves its value strange": any(
                node.is_strange and node not in repair.gained for node in suspect.nodes
            ),
            "repair leaves an odd source": suspect.reads(self.traced.odd - repair.altered),
            "repair of what leads to a step": suspect.is_among(self.traced.vouched),
            "repair is longer than another": any(r.edit.growth < edit.growth for r in rivals),
            "repair wraps, and a later one mends": repair.wraps and repair.statement < last,
            "repair wraps, and another does not": repair.wraps and not all(r.wraps for r in rivals),
            "repair lengthens": min(max(edit.growth, 0), 4) / 4,
            "repair makes a quantity": bool(made),
            "repair makes what is named": any(node.is_called(quantity) for node, quantity in made),
            "repair makes fewer quantities": min(shortfall, 3) / 3,
            "repair leaves its value idle": repair.leaves_idle,
            "repair makes up by a zero": repair.leaves_idle
            and any("is zero" in self.found.doubts(c) for c in suspect.cures(self.found.cures)),
            # Nobody works the same thing out twice, so the second was meant to be something else.
            "repair repeats another variable": self._repeats(suspect, repair),
            "repair spoils a quantity": bool(repair.lost),
            "repair spoils a step": any(not node.is_fixed for node in steps),
            "repair follows a repaired cure": any(
                self.found.credit(cure) >= CREDIBLE
                for rival in rivals
                if rival.statement in suspect.read
                for cure in self.suspects[rival.statement].cures(self.found.cures)
            ),
            "repair could be made on an odd source": any(
                rival.edit.kind == edit.kind
                and rival.statement < repair.statement
                and self.suspects[rival.statement].is_among(self.traced.odd)
                for rival in rivals
            ),
            "repair costs more than another": min(repair.cost - min(r.cost for r in every), 2),
            "repair follows an odd value": suspect.reads(self.traced.after_odd),
        }

    def _repeats(self, suspect: Suspect, repair: Repair) -> bool:
        """Whether a variable that it sets is then the same as another, which it is no copy of."""
        case, nodes = 1 - self.found.goal.case, self.found.flow.nodes
        variables = {node for node in nodes if node.point.kind == "set"}
        own = {node.point.number for node in variables.intersection(repair.altered, suspect.nodes)}
        values = [last for number, last, _ in repair.edit.after if number in own]
        others = variables - repair.altered
        held = [n.points[-case].last for n in others if n.is_array or not n.is_fixed]
        return any(is_same(value, other) for value in values for other in held)
