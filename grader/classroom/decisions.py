"""The instructor's own decisions, kept in a file that regrading never rewrites."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from grader.class_result import Student
from grader.classroom.lookup import Finder
from grader.errors import SpecError
from grader.files import read_text
from grader.result import Adjustment, Note, Result

BLANK = """\
# Your own decisions. Grading reads this file and never rewrites it.
# Add entries under `overrides`, then run the same `grader grade` command again.
format: 1
overrides:
#  - student: ada            # any name, id or email that picks out one student
#    exercise: fit-a-line    # only where the assignment has several
#    score: 2.5              # final: no late penalty is taken from it
#    comment: Right method, with a slip in the last line.    # the student sees this
#  - student: grace
#    file: second_try.py     # which file to grade, where nothing else decides
"""


class Override(Struct, frozen=True):
    student: str
    exercise: str = ""
    score: Annotated[float, Meta(ge=0, le=10**6)] | None = None
    comment: str = ""
    file: str = ""


class Overrides(Struct, frozen=True):
    format: Literal[1] = 1
    overrides: list[Override] = []


class Ruling(Struct, frozen=True):
    override: Override
    where: str
    """The file and line, for errors."""


def read_overrides(
    path: Path, find: Finder, max_scores: Mapping[str, float]
) -> dict[str, dict[str, Ruling]]:
    """The rulings by student's label and then by exercise."""
    if read_text(path).strip() in (BLANK.strip(), ""):
        return {}
    from grader.exercise.document import read_document
    from grader.exercise.validation import nearest

    document = read_document(path)
    rulings: dict[str, dict[str, Ruling]] = {}
    problems = []
    for at, override in enumerate(document.convert(Overrides).overrides):
        where = document.problem(("overrides", at), "")
        exercise = override.exercise or (next(iter(max_scores)) if len(max_scores) == 1 else "")
        try:
            named = find(override.student)
            if exercise not in max_scores:
                cause = f"no exercise `{exercise}`" if exercise else "`exercise` is missing"
                raise LookupError(f"{cause}. {nearest(exercise, list(max_scores))}")
            if override.score is None and not (override.comment or override.file):
                raise LookupError("give a `score`, a `comment` or a `file`")
            if (override.score or 0) > (most := max_scores[exercise]):
                raise LookupError(f"{exercise} is out of {most:g}, not {override.score:g}")
            for label in (member.label for member in named):
                if exercise in rulings.setdefault(label, {}):
                    raise LookupError(f"{label} already has an override for {exercise}")
                rulings[label][exercise] = Ruling(override, where)
        except LookupError as error:
            problems.append(f"{where}{error}")
    if problems:
        raise SpecError(*problems)
    return rulings


def overridden(result: Result, override: Override) -> Result:
    if override.score is None and not override.comment:
        return result
    reason = "From your instructor" if override.score is None else "Score set by your instructor"
    reason = f"{reason}: {override.comment.strip()}" if override.comment else reason
    if override.score is None:
        return structs.replace(result, adjustments=(*result.adjustments, Adjustment(reason, 0)))
    # A result with no score still shows points beside its values, and the rows must add up.
    shown = sum(mark.points for mark in result.marks) if result.score is None else result.score
    change = Adjustment(reason, round(override.score - shown, 4))
    return structs.replace(
        _settled(result), score=override.score, adjustments=(*result.adjustments, change)
    )


def superseded(result: Result, student: Student) -> Result:
    """A result for a student whose grade on the platform stands, such as an excusal."""
    reason = "You are excused from this assignment."
    if not student.excused:
        reason = f"The grade of {student.grade} that is already in the gradebook stands."
    notes = (Note("", reason), *(() if result.verdict == "missing" else _settled(result).notes))
    return structs.replace(result, score=None, notes=notes, adjustments=())


def _settled(result: Result) -> Result:
    """Drop the words about a decision to come, since there is none left to wait for."""
    notes = (
        structs.replace(note, next_step="")
        if note.id in ("needs-review", "which-file") or (result.score is None and not at)
        else note
        for at, note in enumerate(result.notes)
    )
    return structs.replace(result, notes=tuple(notes))
