"""Why a run did not finish."""

import signal

from grader.exercise.record import Exercise
from grader.grading.records import Facts
from grader.result import Note
from grader.sandbox.records import Crash, Limit, Run
from grader.submission import Submission
from grader.text import clipped, text_of

LIMITS: dict[Limit, tuple[str, str, str]] = {
    "cpu": (
        "time-limit",
        "The script was still running after {limits.cpu:g} seconds of computing.",
        "Look for a loop whose condition never changes.",
    ),
    "wall": (
        "time-limit",
        "The script waited for more than {limits.wall:g} seconds.",
        "Remove anything that sleeps or waits.",
    ),
    "memory": (
        "memory-limit",
        "The script asked for more than {limits.memory} MB of memory.",
        "Look for an array far larger than the data, or a list that grows without end.",
    ),
    "output": (
        "output-limit",
        "The script printed more than the exercise allows.",
        "Look for a `print` inside a loop that does not end.",
    ),
    "disk": (
        "disk-limit",
        "The script wrote more than {limits.disk} MB, or too many files.",
        "The exercise needs no large files. Print your answer.",
    ),
    "threads": (
        "thread-limit",
        "The script had more than {limits.threads} threads at once.",
        "The exercise needs only one.",
    ),
}


def allowed_packages(exercise: Exercise) -> str:
    usual = "SciPy", "pandas", "matplotlib", "scikit-learn", "statsmodels", "SymPy", "seaborn"
    return ", ".join(("numpy", *(usual if exercise.packages is None else exercise.packages)))


def endings(exercise: Exercise, submission: Submission, facts: Facts, run: Run) -> list[Note]:
    """A note for each cell that failed, and last for what ended the run early, if anything did."""
    notes = [_crash(exercise, submission, crash) for crash in run.failed_cells]
    return notes if run.finished else [*notes, _ending(exercise, submission, facts, run)]


def _crash(exercise: Exercise, submission: Submission, crash: Crash) -> Note:
    from grader.feedback.crashes import explain

    source = submission.modules.get(crash.file, submission.source)
    return explain(crash, text_of(source), allowed_packages(exercise))


def _ending(exercise: Exercise, submission: Submission, facts: Facts, run: Run) -> Note:
    if run.limit:
        name, message, step = LIMITS[run.limit]
        first = last = run.line or 0
        if run.limit == "cpu":
            # Where in a loop the clock ran out is chance, but the loop is always the same.
            around = [loop for loop in facts.loops if loop[0] <= first <= loop[1]]
            first, last = min(around, default=(first, last))
        code = (
            text_of(submission.source).split("\n")[first - 1 : min(last, first + 5)]
            if first > 0
            else []
        )
        detail = "\n".join(clipped(line.rstrip(), 200) for line in code)
        line = first if code else None
        return Note(name, message.format(limits=exercise.limits), step, line, detail)
    if run.crash:
        return _crash(exercise, submission, run.crash)
    if run.status < 0:
        name = next((s.name for s in signal.Signals if s == -run.status), "a signal")
        message = f"Python itself crashed, with {name}."
        return Note(
            "interpreter-crash", message, "Remove any use of `ctypes`, signals or `os.abort`."
        )
    return Note(
        "failure-status",
        f"The script exited with status {run.status}, which reports a failure.",
        "Let it end by itself, or call `exit()` with nothing in the brackets.",
        detail=clipped(run.stderr.strip().rpartition("\n")[2], 200),
    )
