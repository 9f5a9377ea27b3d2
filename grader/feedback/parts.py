"""What is particular to a homework's parts: names, shapes, figures, choices and loans.

None of it gives a right number away, or anything of a run that was lent the solution's values.
"""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from grader.exercise.record import Exercise, Part
from grader.feedback.endings import endings
from grader.feedback.evidence import Evidence, Explained, Indices
from grader.feedback.phrases import listed
from grader.feedback.shapes import about_shape
from grader.grading.mistaken import explains
from grader.grading.records import Examined, Trial
from grader.result import WAITING, Note
from grader.submission import Submission
from grader.text import text_of
from grader.values.held import Version
from grader.values.precision import is_right

MOST_FAILURES = 5


def explain(evidence: Evidence, values: Indices) -> Explained:
    if not (part := evidence.plan.part):
        return _reshaped(evidence, values)
    # One note stands for all the values that have its diagnosis.
    explained: dict[str | int, tuple[list[int], Note]] = {}
    for index in values:
        if note := _about(evidence, part, index):
            explained.setdefault(note.id or index, ([], note))[0].append(index)
    return list(explained.values())


def _reshaped(evidence: Evidence, values: Indices) -> Explained:
    """A function's matrix, in an exercise with no parts."""
    found, right = evidence.visible.found, evidence.plan.answer.values
    step = "Check its shape against the expected one. `reshape` does not transpose."
    return [
        ([index], Note("wrong-shape", f"{label} has the right numbers in another shape.", step))
        for index, label in zip(values, evidence.labels(values), strict=True)
        if found[index].misshapen and is_right(found[index].items, right[index])
    ]


def _about(evidence: Evidence, part: Part, index: int) -> Note | None:
    outcome, visible = evidence.comparison.outcomes[index], evidence.visible
    found, (label,) = visible.found[index], evidence.labels([index])
    version = found.origin if isinstance(found.origin, Version) else None
    line = version.line if version else 0
    if found.match and not outcome.cause:
        return _figure(evidence)
    if outcome.status == "missing":
        return _missing(evidence, part, index)
    if part.choices:
        step = "Read the question again, and test your choice on a small example."
        return Note("", f"{label} is not the right choice.", step)
    if outcome.cause == "guess":
        message = (
            f"{label} is set more than once, and no one of its values is right on all the data."
        )
        return Note("many-guesses", message, "Keep the one way that you believe in.")
    if outcome.cause == "typed":
        subject = "The figure" if found.match else label
        message = f"{subject} does not depend on the data: it stays the same when the data changes."
        step = "Compute it from the data, so that it would be right for other numbers too."
        return Note("hardcoded", message, step, line or None, evidence.code(line))
    if version and (twin := version.value.twin):
        name = f"the global `{twin}`" if twin in _words(evidence) else "a global variable"
        message = f"{label} reads {name}, so it does not work for other arguments."
        return Note(
            "global-for-argument", message, "Use the function's own parameter instead.", line
        )
    right = visible.answer.values[index].held
    if found.misshapen and version and right:
        ways, attempts = evidence.plan.variants, evidence.attempts
        if attempts and any(explains(evidence.plan, way, attempts, index) for way in ways):
            return None  # A known mistake says more than the shape does.
        note = about_shape(label, version.value, right, is_shown=not evidence.plan.is_lent)
        return replace(note, line=line, detail=evidence.code(line))
    return None


def _words(evidence: Evidence) -> set[str]:
    """A name that a lent run reports is shown only if the student wrote it."""
    return set(re.findall(r"[^\W\d]\w{0,39}", text_of(evidence.submission.source)))


def _figure(evidence: Evidence) -> Note:
    match = evidence.visible.found[0].match
    assert match
    if match.status == "right":
        message = "The figure is right for this data, but not for others."
        return Note("", message, "Draw from your variables, with no typed numbers.")
    step = "Draw it with matplotlib, or with pandas or seaborn, which build on it."
    if match.status == "missing":
        return Note("missing-figure", match.message, step)
    return Note("wrong-figure", match.message, "Check what goes on each axis, against the prompt.")


def _missing(evidence: Evidence, part: Part, index: int) -> Note:
    found, (label,) = evidence.visible.found[index], evidence.labels([index])
    if part.choices:
        options = listed([f'`"{letter}"`' for letter in part.choices], "or")
        return Note("missing-line", "No choice is made yet.", f"Set {label} to {options}.")
    if evidence.visible.run.failed_cells or evidence.trial.interrupted:
        return Note("", f"So {label} has no value.")
    if not part.calls:
        message = f"{label} is still `{found.text}`." if found.text else f"{label} is never set."
        step = "Put your answer in a variable of just that name, outside any function."
        return Note("missing-line", message, step)
    names = listed([f"`{name}`" for name in evidence.plan.terms.names], "and")
    if not found.text:
        return Note("missing-line", f"There is no {names}.", "Define it under just that name.")
    if found.text == "raised":
        step = "Make that call yourself to see the error, and check the order of the arguments."
        return Note("call-fails", f"{label} raises an error.", step)
    return Note("missing-line", f"{label} returns nothing.", "End the function with `return`.")


def about_the_loan(examined: Examined) -> list[Note]:
    if not examined.helped:
        return []
    parts = listed([f"“{part.title}”" for part in examined.helped], "and")
    if examined.comparison.verdict == "passed":
        return [Note("", f"This is right once it is given the right results of {parts}.")]
    return [Note("", f"This was checked with the right results of {parts} in place of yours.")]


def about_written(text: str, under_heading: bool) -> Note:
    if not text:
        step = "Write it under this question's heading. An instructor will mark it."
        return Note("", "No written answer was found.", step)
    if under_heading:
        return WAITING
    return Note("", "No answer is under this question's heading, so here is all of the text.")


def about_the_file(
    exercise: Exercise, submission: Submission, first: Trial, parts: Sequence[Examined]
) -> list[Note]:
    """A note for each failure that lies outside the parts that it would have spoiled."""
    plain = [part.plain or part.trial.visible for part in parts]
    spoiled = [
        found.origin
        for attempt in plain
        for found, holds in zip(attempt.found, attempt.right, strict=True)
        if found.origin and not holds
    ]
    notes = [endings(exercise, submission, first.facts, run)[-1] for run in first.interrupted]
    notes += endings(exercise, submission, first.facts, first.visible.run)
    others = (n for n in notes if not any(origin.covers(n.line or 0) for origin in spoiled))
    return [replace(note, id="") for note in others][:MOST_FAILURES]
