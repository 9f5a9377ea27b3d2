"""Weigh what the experiments found, and name one statement, or none.

Many lines can be changed to make up for a fault on another. So the weighted signs of each statement
are turned into its chance of being the faulty one, and the likeliest is named only if it is likely.
"""

from typing import NamedTuple

from grader.feedback.faulty_line.findings import Cure, Repair
from grader.feedback.faulty_line.signs import Scene
from grader.feedback.faulty_line.suspects import Suspect

LIKELY, LIKELY_TOGETHER = 0.7, 0.85


class Blame(NamedTuple):
    statement: int
    line: int
    cure: Cure | None
    """At this statement, or else at the nearest value that it feeds."""
    repair: Repair | None


def blamed(scene: Scene) -> Blame | None:
    odds = scene.chances()
    if (best := next(iter(odds), None)) is None:
        return None
    # An array with two names is one fault, which can be mended where it gets either, or is changed.
    shared = {r.statement for r in scene.found.repairs if r.edit.kind in ("alias", "in-place")}
    chance = sum(odds[at] for at in shared) if best in shared else odds[best]
    return blame_of(scene, scene.suspects[best]) if chance >= LIKELY else None


def rivals(scene: Scene) -> list[Repair]:
    """Of two lines that can each be mended, where the fault is all but surely on one of them."""
    odds = scene.chances()
    likeliest = list(odds)[:2]
    repairs = (scene.found.best_repair(at) for at in sorted(likeliest))
    sound = [repair for repair in repairs if repair and not repair.is_doubtful]
    are_two = len({repair.edit.line for repair in sound}) == 2
    return sound if are_two and sum(odds[at] for at in likeliest) >= LIKELY_TOGETHER else []


def blame_of(scene: Scene, suspect: Suspect) -> Blame | None:
    """None unless an experiment bears it out."""
    found, repair = scene.found, scene.found.best_repair(suspect.statement)
    cures = found.cures_like(repair)
    cure = max(suspect.cures(cures), key=found.credit, default=None)
    if repair and repair.is_doubtful and not cure:
        return None
    if not cure:
        fed = (c for c in cures if not set(suspect.nodes).isdisjoint(found.flow.behind([c.node])))
        cure = min(fed, key=lambda c: (found.credit(c) < 2, c.node.order), default=None)
    if repair:
        return Blame(suspect.statement, repair.edit.line, cure, repair)
    return Blame(suspect.statement, suspect.nodes[0].point.line, cure, None) if cure else None
