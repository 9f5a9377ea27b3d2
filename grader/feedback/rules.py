"""The exercise's rules on method."""

from grader.feedback.evidence import Evidence
from grader.feedback.phrases import listed
from grader.result import Note


def rule_notes(evidence: Evidence) -> list[Note]:
    notes = []
    if forbidden := dict(evidence.comparison.forbidden):
        line = min(filter(None, forbidden.values()), default=0)
        names = listed(
            [f"`{name}`" for name in evidence.plan.exercise.forbid if name in forbidden], "or"
        )
        message = f"This exercise is about the method, so it does not allow {names}."
        step = "Do that step yourself, in the way that the prompt describes."
        notes.append(Note("forbidden-method", message, step, line or None, evidence.code(line)))
    if evidence.comparison.lacks_required:
        names = listed([f"`{name}`" for name in evidence.plan.exercise.require], "or")
        step = "Solve it in the way that the prompt describes."
        notes.append(Note("required-method", f"This exercise asks you to use {names}.", step))
    return notes
