"""What speaks for or against each statement's being the faulty one. `weights` says how much.

A *strange* value is computed from the data and is no quantity that we know. It may still be a right
step of the student's own, so it is *odd* only if no right step is computed from it.
"""

from grader.feedback.faulty_line.findings import CREDIBLE, FULL_CREDIT, Cure, Findings, Repair
from grader.feedback.faulty_line.flow import Node
from grader.feedback.faulty_line.quantities import Rank
from grader.feedback.faulty_line.weights import Signs, chances


class Suspect:
    def __init__(self, statement: int, nodes: list[Node]) -> None:
        self.statement, self.nodes = statement, nodes
        self.is_short = nodes[0].point.parts <= 7
        """Few slips fit into such a statement, so edits find most of them."""
        self.size = (1 + nodes[0].point.parts) / 9
        """About how many edits it has, where a usual statement has 1."""
        self.sources = {s for node in nodes for s in node.sources if s.order < node.order}
        """What it reads of the values that other statements have computed before it."""
        self.sources.difference_update(nodes)
        self.read = {at for each in self.sources for at in each.made_at}
        """The statements that computed those."""

    def is_among(self, nodes: set[Node]) -> bool:
        return not nodes.isdisjoint(self.nodes)

    def reads(self, nodes: set[Node]) -> bool:
        return not nodes.isdisjoint(self.sources)

    def cures(self, cures: list[Cure]) -> list[Cure]:
        """Those that are of its own values."""
        return [cure for cure in cures if self.statement in cure.node.made_at]


def _present(signs: Signs) -> Signs:
    return {name: amount for name, amount in signs.items() if amount}


class Scene:
    """A search's suspects. Their signs change as its experiments add to the findings."""

    def __init__(self, found: Findings) -> None:
        self.found, flow = found, found.flow
        self.suspects = {at: Suspect(at, nodes) for at, nodes in flow.statements.items()}
        steps = [n for n in flow.nodes if n.rank == Rank.STEP and not (n.is_fixed or n.is_misnamed)]
        self.vouched = {*flow.behind(s for n in steps for s in n.sources if s.order < n.order)}
        """The values that a right step is computed from."""
        self._odd = {n for n in flow.nodes if n.is_strange and not n.is_gathered} - self.vouched
        self._after_odd = flow.after(self._odd)
        self._feeding = {*flow.behind(found.ends)}
        self._feeding_others = [{*flow.behind(ends)} for ends in found.other_ends if ends]
        self._feeding_right = {*flow.behind(found.right_ends)}
        self._failed = {*flow.failed}
        changed = (s for n in flow.nodes for s in n.sources if s.point.key == n.point.key)
        self._changed = {node for node in changed if node.point.kind == "set"}
        self._weighed: object = None
        self._chances: dict[int, float] = {}
        self._from_the_trace = {
            at: _present(self._of_role(each) | self._of_values(each))
            for at, each in self.suspects.items()
        }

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

    def _of_role(self, suspect: Suspect) -> Signs:
        """What a statement is there for, and which of the outputs rest on it."""
        found, first = self.found, suspect.nodes[0]
        # That `a, b = ...` gives a right `a` is no reason to trust its `b`.
        assigned = {node for node in suspect.nodes if node.point.kind == "set"}
        if assigned & self._feeding and (spare := assigned - self._feeding):
            suspect = Suspect(suspect.statement, [n for n in suspect.nodes if n not in spare])
        nodes = suspect.nodes
        feeds, is_once = suspect.is_among(self._feeding), not any(n.is_repeated for n in nodes)
        misses = not all(map(suspect.is_among, self._feeding_others))
        return {f"has a point of kind {node.point.kind}": 1.0 for node in nodes} | {
            "only returns": first.point.kind == "result" and first.point.parts == 1,
            "computes nothing": first.point.parts <= 2,
            "is looped": first.point.looped,
            "is changed later": suspect.is_among(self._changed),
            "is the starter's": first.is_given,
            "is the solution's": first.trust == 1,
            "feeds nothing wrong": not feeds,
            "misses a wrong value": feeds and misses,
            "gives the wrong value": suspect.is_among({*found.ends}),
            "feeds a right value": suspect.is_among(self._feeding_right),
            "feeds a right value, and runs once": is_once and suspect.is_among(self._feeding_right),
            "is a right value": is_once and suspect.is_among(found.proven),
            "raises": suspect.is_among(self._failed),
            "feeds what raises": any(suspect.is_among({*node.sources}) for node in self._failed),
        }

    def _of_values(self, suspect: Suspect) -> Signs:
        nodes = [node for node in suspect.nodes if node.is_numeric and node.point.kind != "each"]
        made = [node for node in nodes if node.point.kind != "argument"] or nodes
        passed = [node for node in nodes if node not in made]
        ranks = [node.rank for node in made if node.rank is not None and not node.is_fixed]
        rank = max(ranks) if made and len(ranks) == len(made) else None
        is_odd = suspect.is_among(self._odd) and suspect.is_among(self._feeding)
        is_first = is_odd and not suspect.reads(self._after_odd)
        return {
            "is strange": any(node.is_strange for node in nodes),
            "is the first odd value": is_first,
            "reads an odd value": suspect.reads(self._odd),
            "leads to a step": any(node in self.vouched for node in made),
            "is data": rank == Rank.DATA,
            "is a step": rank == Rank.STEP,
            "is derived": rank == Rank.DERIVED,
            "is a known constant": bool(made) and all(n.is_fixed and n.known for n in made),
            "is what it is named": bool(made) and all(node.is_aptly_named for node in made),
            "is not what it is named": any(node.is_named_for_another for node in made),
            "reads what is not as named": any(n.is_named_for_another for n in suspect.sources),
            "passes what is not as named": any(n.is_named_for_another for n in passed),
            "is right at times": any(not node.known and any(node.turns) for node in nodes),
            "is a column": any(n.point.last and n.point.last.shape[1:] == (1,) for n in made),
        }

    def _of_cures(self, whole: dict[int, Repair]) -> dict[int, Signs]:
        found, flow = self.found, self.found.flow
        credits = [(cure, found.credit(cure), flow.after([cure.node])) for cure in found.cures]
        first = cure.node if (cure := found.first_cure) else None
        leading = {*flow.behind([first] if first else [], lambda node: not node.known)}
        odd = {node.point.statement for node in leading & self._odd if node is not first}
        most = found.most_cured
        cured = {*flow.behind(cure.node for cure in found.cures if len(cure.right) == most)}

        def signs(suspect: Suspect) -> Signs:
            own = suspect.cures(found.cures)
            before = [n for cure, n, after in credits if suspect.reads(after) and cure not in own]
            common = {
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
            is_tried = found.edited.get(suspect.statement, 0) >= 2
            is_doubtful = not is_repaired and suspect.reads(self._odd)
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
                    "cure is the first": any(each.node is first for each in own),
                    "cure beside a repair": is_repaired,
                    "cure alone, of a step": not is_repaired and cure.node.rank == Rank.STEP,
                    "cure, and no repair anywhere": is_tried and not whole,
                    "cure alone, of what reads an odd value": is_doubtful,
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
            return {
                "has no repair of cost 1": tried >= 1,
                "has no repair of cost 2": tried >= 2,
                "has no repair, and is short": tried >= 2 and suspect.is_short,
                "is untried, and read by a repair": not tried and suspect.statement in read,
                "is untried, and reads a repair": not tried and not suspect.read.isdisjoint(whole),
                "follows a repair": suspect.reads(after),
                "another has a cheap repair": any(each.cost < 2 for each in whole.values()),
            }

        return {at: signs(suspect) for at, suspect in self.suspects.items()}

    def _of_repair(self, suspect: Suspect, repair: Repair, every: list[Repair]) -> Signs:
        edit, rivals = repair.edit, [each for each in every if each is not repair]
        made = [(node, repair.gained[node]) for node in suspect.nodes if node in repair.gained]
        shortfall = max(len(each.gained) for each in every) - len(repair.gained)
        last = max(each.statement for each in every)
        copies = (self.suspects[r.statement] for r in rivals if r.edit.kind == "alias")
        is_copied = any(each.nodes[0].point.kind == "set" for each in copies)
        steps = (node for node in repair.lost if node.rank in (Rank.DATA, Rank.STEP))
        first = suspect.nodes[0].point
        is_default = first.kind == "argument" and first.key.startswith(f"{suspect.statement}:")
        adding = (each.statement for each in rivals if each.edit.growth > 0)
        return {
            "repair": 1,
            "repair is the only one": not rivals,
            "repair of a default that a call could give": is_default
            and any(each.edit.kind == "option" for each in rivals),
            # A step that is left out is missed where the value is used, and not before.
            "repair adds what a source could": edit.growth > 0
            and not suspect.read.isdisjoint(adding),
            f"repair of cost {repair.cost}": 1,
            f"repair of kind {edit.kind}": 1,
            # Either mends an array with two names, and the copy is what was forgotten.
            "repair in place, beside a copy": edit.kind == "in-place" and is_copied,
            "repair copies what is changed": edit.kind == "alias"
            and suspect.is_among(self._changed),
            # A column and a flat array spread into a square, whose diagonal is what was meant.
            "repair takes the diagonal of a spread": edit.kind == "diagonal"
            and any(r.edit.kind == "shape" and r.statement in suspect.read for r in rivals),
            "repair only reshapes a right value": edit.kind == "shape"
            and edit.growth > 0
            and not any(node.is_strange for node in suspect.nodes),
            "repair of a loop's range": suspect.nodes[0].point.kind == "each",
            "repair is the last": bool(rivals) and repair.statement == last,
            "repair of a value that is odd": suspect.is_among(self._odd),
            "repair of a bare number": suspect.nodes[0].point.parts <= 2,
            "repair shortens": min(max(-edit.growth, 0), 4) / 4,
            "repair is the cheapest": all(repair.cost < each.cost for each in rivals),
            "repair leaves a value wrong": len(edit.right) < len(self.found.goal.values),
            "repair uses what was unused": edit.unused[0] > 0,
            "repair leaves a variable unused": edit.unused[1] > 0,
            "repair lengthens": min(max(edit.growth, 0), 4) / 4,
            "repair makes a quantity": bool(made),
            "repair makes what is named": any(node.is_called(quantity) for node, quantity in made),
            "repair makes fewer quantities": min(shortfall, 3) / 3,
            "repair leaves its value idle": repair.leaves_idle,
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
                and self.suspects[rival.statement].is_among(self._odd)
                for rival in rivals
            ),
            "repair costs more than another": min(repair.cost - min(r.cost for r in every), 2),
            "repair follows an odd value": suspect.reads(self._after_odd),
        }
