"""The reference's mistaken formulas and the author's own. One must fit on every data set."""

from functools import partial

from grader.feedback.evidence import Evidence, Explained, Indices, Wording
from grader.grading.mistaken import explains
from grader.plan.record import Variant

MOST_REWORKED = 6
"""Following a student's own fit through each mistake is slow, and feedback has room for few."""


def explain(evidence: Evidence, values: Indices) -> Explained:
    left, explained = list(values), Explained()
    while left and evidence.attempts:
        fits = [(way, _accounted_for(evidence, way, left)) for way in evidence.plan.variants]
        if not (fits := [(way, own) for way, own in fits if own]):
            break
        way, own = max(fits, key=partial(_aptness, evidence))
        explained.append(evidence.name(wording_of(way), own))
        left = [index for index in left if index not in own]
    return explained


def _accounted_for(evidence: Evidence, way: Variant, values: Indices) -> list[int]:
    own = [index for index in values if explains(evidence.plan, way, evidence.attempts, index)]
    return own if way.stage == "author" or evidence.moving(own) else []


def _aptness(evidence: Evidence, fit: tuple[Variant, list[int]]) -> tuple[bool, int, bool]:
    """The author's own first, then what explains most, then what assumes no unseen step."""
    way, values = fit
    is_seen = way.stage == "statistic" or bool(evidence.plan.coefficient_values)
    return way.stage == "author", len(values), is_seen


def explain_after_own_fit(evidence: Evidence, values: Indices) -> Explained:
    """A mistaken statistic of coefficients that are themselves wrong."""
    beta = evidence.plan.coefficient_values
    if beta.isdisjoint(evidence.comparison.having("wrong", "hidden")):
        return []
    statistics = [way for way in evidence.plan.variants if way.stage == "statistic"]
    explained: Explained = []
    for index in [index for index in evidence.moving(values) if index not in beta][:MOST_REWORKED]:
        ways = (w for w in statistics if evidence.own_fit().follows(evidence.attempts, index, w))
        if way := next(ways, None):
            explained.append(evidence.name(wording_of(way), [index]))
    return explained


def wording_of(way: Variant) -> Wording:
    return Wording(way.id, way.message, way.next_step)
