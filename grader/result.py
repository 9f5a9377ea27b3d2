"""The outcome of grading one submission. Every report renders this and nothing else.

A result holds nothing from a scored hidden data set, so all of it may be shown to its student.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

Verdict = Literal["passed", "format", "wrong", "error", "limit", "review", "missing", "ungraded"]

Status = Literal[
    "right",
    "format",  # the right number in another form
    "follow-through",  # right for the student's own wrong fit, so it earns its points
    "wrong",
    "hidden",  # right on the visible data only
    "missing",
    "unchecked",  # right on the visible data, and a person must decide the rest
]


class Mark(Struct, frozen=True):
    """One value that the exercise asks for: a number, a vector, a matrix or a word."""

    label: str
    status: Status
    printed: str | None
    """What the script printed on the visible data."""
    expected: str | None
    """None where showing it would give the answer away."""
    points: float
    max_points: float


class Step(Struct, frozen=True):
    """A line of the student's code whose value is right."""

    line: int
    meaning: str
    """Such as `sx = Σx`."""
    cell: int | None = None


class Note(Struct, frozen=True):
    """One piece of feedback, in plain text with `code` in backticks."""

    id: str
    """The diagnosis, such as `r-not-squared`. Empty for a fact that names no mistake."""
    message: str
    next_step: str = ""
    line: int | None = None
    """The line of the student's script that the note is about, or of `cell` in a notebook."""
    detail: str = ""
    """Preformatted text, such as a line of source or an exact difference."""
    cell: int | None = None
    fault: str = ""
    """Where an experiment confirmed `line` as the faulty one: what that line should have meant.

    It is the same text, such as `Σxy`, for every student who went wrong at that step.
    """
    holds: tuple[Step, ...] = ()
    """The steps that are right."""


WAITING = Note("", "A written answer waits for an instructor to mark it.")


class Example(Struct, frozen=True):
    """An unscored data set on which the script fails."""

    data: str
    expected: str
    printed: str


class Plot(Struct, frozen=True):
    """The visible data with the right fit and the student's, ready to draw."""

    x_label: str
    y_label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    fitted: tuple[float, ...]
    """The right fit at each x."""
    curve: tuple[tuple[float, float], ...]
    """The right fit as a path. Empty when there are several predictors and x is the row number."""
    student_fitted: tuple[float, ...] = ()
    """Empty when the script printed no usable coefficients."""
    student_curve: tuple[tuple[float, float], ...] = ()


class Adjustment(Struct, frozen=True):
    """A change to the score made after grading: a late penalty or an instructor's override."""

    reason: str
    points: float


PartKind = Literal["variables", "function", "figure", "choice", "written"]


class PartResult(Struct, frozen=True, kw_only=True):
    """One question of a homework. The fields that `Result` has too mean the same there."""

    id: str
    title: str
    kind: PartKind
    verdict: Verdict
    score: float | None
    max_score: float
    notes: tuple[Note, ...] = ()
    marks: tuple[Mark, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    text: str = ""
    """A written answer, in Markdown. Untrusted."""
    figures: tuple[int, ...] = ()
    """Which of the result's figures answer this part, or come nearest to it."""


class Result(Struct, frozen=True, kw_only=True):
    exercise: str
    title: str
    student: str
    verdict: Verdict
    score: float | None
    """None for `review` and `ungraded`, which have no score until someone decides."""
    max_score: float
    diagnoses: tuple[str, ...] = ()
    """The ids of the notes that have one, headline first."""
    notes: tuple[Note, ...] = ()
    """Headline first. A `passed` result has none, unless a cell failed at no cost."""
    marks: tuple[Mark, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    """Already counted in `score`."""
    file: str = ""
    source: str = ""
    stdout: str = ""
    """On the visible data, cut to a readable length. Untrusted: escape it for its medium."""
    stderr: str = ""
    example: Example | None = None
    plot: Plot | None = None
    sandboxed: bool = True
    cells: tuple[tuple[int, int], ...] = ()
    """Each of a notebook's code cells: its number, and the line of `source` at which it starts."""
    figures: tuple[bytes, ...] = ()
    """What the script drew on the visible data, as PNG. Untrusted: embed them only as images."""
    parts: tuple[PartResult, ...] = ()
    """A homework's parts hold its marks. Its `notes` are theirs, and any about the whole file."""

    @property
    def earned(self) -> float:
        """The points so far, which leave out the parts that have yet to be marked."""
        return round(sum(part.score or 0 for part in self.parts), 4)

    @property
    def reviewed(self) -> bool:
        """Whether a person has given the score that grading could not."""
        return self.verdict in ("review", "ungraded") and self.score is not None

    @property
    def reason(self) -> str:
        """The headline, for a table cell."""
        return self.notes[0].message if self.notes else ""


class Mend(Struct, frozen=True):
    """An edit of a faulty line that makes the code right. It is for instructors alone."""

    line: int
    code: str
    cell: int | None = None
    part: str = ""


class Assessment(Struct, frozen=True):
    """A result, with what its student may not see."""

    result: Result
    mends: tuple[Mend, ...] = ()


def of_parts(parts: Sequence[PartResult]) -> tuple[Verdict, float | None]:
    """A homework's verdict and score. A part that a person has marked waits no longer."""
    waiting = {part.verdict for part in parts if part.score is None}
    if waiting:
        return "ungraded" if "ungraded" in waiting else "review", None
    is_full = all(
        part.score == part.max_score and (part.verdict == "passed" or part.adjustments)
        for part in parts
    )
    return "passed" if is_full else "wrong", round(sum(part.score or 0 for part in parts), 4)


def exit_status(verdicts: "set[Verdict]") -> int:
    """0 when all passed, 2 when the grader failed on any, and otherwise 1."""
    return 2 if "ungraded" in verdicts else 1 if verdicts - {"passed"} else 0
