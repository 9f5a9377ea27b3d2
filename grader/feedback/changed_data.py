"""A right method on other numbers than the exercise's, which hidden data puts right."""

from grader.feedback.evidence import Evidence, Explained, Indices
from grader.feedback.phrases import said
from grader.result import Note


def explain(evidence: Evidence, values: Indices) -> Explained:
    retyped = evidence.trial.facts.retyped
    hidden = [attempt for attempt in evidence.trial.attempts[1:] if attempt.case.answer]
    cured = [index for index in values if hidden and all(each.right[index] for each in hidden)]
    if not (retyped and cured):
        return []
    differ = said([f"`{name}`" for name in retyped], "differs", "differ")
    message = f"Your method is right, but {differ} from the exercise's data."
    step = "Copy the data from the starter again."
    return [(cured, Note("changed-data", message, step, min(retyped.values()) or None))]
