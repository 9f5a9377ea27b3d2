"""A value that is right once the script no longer rounds what it goes on to use."""

from grader.feedback.evidence import Evidence, Explained, Indices, Wording
from grader.grading.attempts import holds, remedied
from grader.grading.records import Inquiry

EARLY_ROUNDING = Wording(
    "early-rounding",
    "{label} was computed from a value that had already been rounded. Without that, it is right.",
    "Keep every digit while you compute, and round only as you print.",
)


def explain(evidence: Evidence, values: Indices) -> Inquiry[Explained]:
    cases = (attempt.case for attempt in evidence.attempts)
    unrounded = yield from remedied(evidence.plan, evidence.trial, cases, "rounds-early")
    if not (cured := [index for index in values if holds(unrounded, index)]):
        return []
    return [evidence.name(EARLY_ROUNDING, cured, evidence.trial.facts.remedies["rounds-early"])]
