"""From one student's work to their results."""

from collections.abc import Callable

from msgspec import structs

from grader.classroom.assignment import Assignment
from grader.classroom.decisions import overridden
from grader.classroom.enrolment import Work
from grader.classroom.late import penalised
from grader.exercise.record import Exercise
from grader.intake.choose import Chosen
from grader.result import Result
from grader.submission import Submission


def runs(assignment: Assignment, work: Work) -> list[tuple[Exercise, Submission]]:
    """The scripts to grade, each under the id that the student's own data is drawn from."""
    student = work.member.data_id or work.member.label
    return [
        (part.exercise, structs.replace(choice.submission, student=student))
        for part, choice in zip(assignment.parts, work.choices, strict=True)
        if isinstance(choice, Chosen)
    ]


def marked(
    assignment: Assignment,
    work: Work,
    grade: Callable[[Exercise, Submission], Result],
    sandbox: bool,
) -> tuple[Result, ...]:
    """A result for each exercise, with the late penalty and any override counted."""
    graded = (grade(*run) for run in runs(assignment, work))
    results = []
    for part, choice in zip(assignment.parts, work.choices, strict=True):
        exercise = part.exercise
        if isinstance(choice, Chosen):
            result = structs.replace(next(graded), student=work.member.label)
        else:
            result = Result(
                exercise=exercise.id,
                title=exercise.title,
                student=work.member.label,
                verdict=choice.verdict,
                score=None if choice.verdict in ("review", "ungraded") else 0.0,
                max_score=exercise.max_score,
                diagnoses=(choice.note.id,) if choice.note.id else (),
                notes=(choice.note,),
                file=choice.file,
                sandboxed=sandbox,
            )
        result = penalised(result, assignment.policy, work.days_late)
        if ruling := work.rulings.get(exercise.id):
            result = overridden(result, ruling.override)
        results.append(result)
    return tuple(results)


def scales(assignment: Assignment) -> list[float]:
    """What one point of each exercise adds to the total."""
    whole = sum(part.weight for part in assignment.parts)
    return [
        part.weight / (part.exercise.max_score or 1) * assignment.points / whole
        for part in assignment.parts
    ]


def total(assignment: Assignment, results: tuple[Result, ...]) -> float | None:
    pairs = [
        (r.score, scale) for r, scale in zip(results, scales(assignment), strict=True) if scale
    ]
    if any(score is None for score, _ in pairs):
        return None
    return round(sum((score or 0) * scale for score, scale in pairs), 4)
