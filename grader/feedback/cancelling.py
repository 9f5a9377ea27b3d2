"""A sum whose terms always cancel, because they were added before they were squared."""

from grader.feedback.evidence import Evidence, Explained, Indices
from grader.feedback.mistakes import wording_of
from grader.grading.attempts import is_same, remedied
from grader.grading.mistaken import explains
from grader.grading.records import Inquiry


def explain(evidence: Evidence, values: Indices) -> Inquiry[Explained]:
    """Such a value is constant, so adding the terms' sizes instead must be seen to move it."""
    plan, attempts = evidence.plan, evidence.attempts
    for way in plan.variants if attempts else ():
        fitting = [
            i for i in values if way.id == "squared-sum" and explains(plan, way, attempts, i)
        ]
        if fitting:
            sized = yield from remedied(plan, evidence.trial, plan.cases[:1], "cancels")
            if own := [
                i for i in fitting for each in sized if not is_same(evidence.visible, each, i)
            ]:
                return [evidence.name(wording_of(way), own)]
    return []
