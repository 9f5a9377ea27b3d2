"""Values that are right wherever the script ran to its end, so that no formula is to blame."""

from grader.feedback.evidence import Evidence, Explained, Indices
from grader.feedback.phrases import said
from grader.grading.attempts import broke_off
from grader.grading.records import Outcome
from grader.result import Note


def explain(evidence: Evidence, values: Indices) -> Explained:
    attempts = evidence.trial.attempts
    lost = [
        index
        for index in values
        if evidence.comparison.outcomes[index] == Outcome("hidden")
        and all(each.right[index] or broke_off(each, evidence.visible) for each in attempts)
    ]
    if not lost:
        return []
    message = f"{said(evidence.labels(lost), 'is', 'are')} right wherever the script got that far."
    return [(lost, Note("", message, "Make it finish on other data too."))]
