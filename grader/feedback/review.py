"""Why a value that is right on the visible data could not be confirmed on other data."""

from grader.feedback.evidence import Evidence
from grader.feedback.phrases import said
from grader.grading.records import Cause
from grader.result import Note
from grader.text import text_of

REVIEW = "needs-review"
DECIDES = "An instructor will decide."

DOUBTS: dict[Cause, tuple[str, str]] = {
    "copy": (
        "computed from numbers that are typed on this line, which other data cannot replace",
        "type the data once, as the starter does, or read it as the exercise gives it",
    ),
    "worked-by-hand": (
        "computed from a sum or a result that is typed on this line, and fits only this data",
        "compute that number in the script",
    ),
    "typed-inputs": (
        "not right once the inputs change, though other responses do no harm",
        "compute from the inputs whatever is typed for them, such as their sums or a step size",
    ),
    "search": (
        "picked from a grid on this line, which need not hold the answer for other data",
        "use a method that does not depend on a fixed range",
    ),
    "guard": (
        "computed rightly, but given only when the test on this line passes",
        "give your result whatever it is",
    ),
    "approximate": (
        "a little off on other data",
        "tighten your method's tolerance, and keep every digit until you print",
    ),
    "tie": ("off by one in the last place, which may be a tie", "keep every digit until you print"),
    "unverifiable": (
        "not seen to change with the data, and the exercise has no answers for other data",
        "compute it from the data in a way that works for other numbers",
    ),
}


def doubt_notes(evidence: Evidence) -> list[Note]:
    comparison = evidence.comparison
    doubted = comparison.having("unchecked")
    notes = []
    for cause in dict.fromkeys(comparison.outcomes[index].cause for index in doubted):
        values = evidence.caused_by(cause, doubted)
        line = comparison.outcomes[values[0]].line or _line_that_prints(evidence, values[0])
        if cause == "undisclosed":
            message = "This copy of the exercise does not know the right choice."
            step = "Hand the script in, and your instructor's copy will mark it."
            notes.append(Note("", message, step, line))
            continue
        why, cure = DOUBTS[cause]
        are, they_are = (
            said(evidence.labels(values), "is", "are"),
            "it is" if len(values) == 1 else "they are",
        )
        message = (
            f"{are} {why}."
            if cause == "tie"
            else f"{are} right for this data, but {they_are} {why}."
        )
        if comparison.verdict == "review":
            step = f"{DECIDES} To be graded at once, {cure}."
            notes.append(Note(REVIEW, message, step, line, evidence.code(line)))
        else:
            step = f"It costs you nothing here, but to be safe, {cure}."
            notes.append(Note("", message, step, line, evidence.code(line)))
    return notes


def _line_that_prints(evidence: Evidence, index: int) -> int:
    """The last line that names a value's label or the function, or else the last of all."""
    name = evidence.plan.exercise.function or evidence.plan.answer.values[index].label
    lines = list(enumerate(text_of(evidence.submission.source).rstrip().split("\n"), 1))
    return max((line for line, code in lines if name in code.partition("#")[0]), default=len(lines))
