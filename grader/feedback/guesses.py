"""Several answers offered for one value."""

from grader.feedback.evidence import Evidence, Explained, Indices
from grader.feedback.phrases import listed
from grader.result import Note


def explain(evidence: Evidence, values: Indices) -> Explained:
    if not (guessed := evidence.caused_by("guess", values)):
        return []
    message = f"Several different values are printed for {listed(evidence.labels(guessed))}."
    return [(guessed, Note("many-guesses", message, "Print only your answer."))]
