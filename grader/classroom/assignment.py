"""What a class is graded on: its exercises, their weights and the late policy."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from msgspec import Meta, Struct, structs

from grader.classroom.late import Policy, read_percent, read_zone
from grader.errors import GraderError, SpecError
from grader.exercise.catalog import SUFFIXES, catalog, spec_in
from grader.exercise.loading import load
from grader.exercise.record import Exercise
from grader.files import read_text
from grader.intake.dates import read_time
from grader.text import printable

T = TypeVar("T")


class PartKeys(Struct, frozen=True):
    exercise: str
    weight: Annotated[float, Meta(ge=0, le=10**6)] | None = None
    file: str = ""


class Terms(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An assignment's settings, as typed in its file or on the command line."""

    title: str = ""
    points: Annotated[float, Meta(gt=0, le=10**6)] | None = None
    deadline: str = ""
    timezone: str = ""
    late_penalty: str = ""
    late_cap: str = ""
    extensions: dict[str, str] = {}


class AssignmentKeys(Terms, frozen=True, kw_only=True):
    exercises: list[str | PartKeys]


class Part(Struct, frozen=True):
    exercise: Exercise
    weight: float
    """What full marks on the exercise add to the total, before it is scaled to `points`."""
    file: str = ""


class Assignment(Struct, frozen=True):
    title: str
    parts: tuple[Part, ...]
    points: float
    policy: Policy
    terms: Terms


def load_assignment(name: str | Path, given: Terms | None = None) -> Assignment:
    """One exercise, a folder of them, or an assignment file. `given` wins over the file's terms."""
    given = given or Terms()
    if given.points is not None and not 0 < given.points <= 10**6:
        raise GraderError(f"--points: {given.points} is not a number above 0 and up to 1,000,000")
    policy = _policy(given, lambda key, cause: f"--{key[0].replace('_', '-')}: {cause}")
    path = Path(name)
    inside = [file for suffix in SUFFIXES if (file := path / f"assignment{suffix}").is_file()]
    file = inside[0] if inside else path
    if inside or (file.is_file() and _lists_exercises(file)):
        parts, terms = _read(file)
        changes = {key: value for key, value in structs.asdict(given).items() if value}
        changes["extensions"] = terms.extensions | given.extensions
        given = structs.replace(terms, **changes)
        policy = _policy(given, lambda key, cause: f"{file}: {cause}")
    else:
        names = [entry.path for entry in catalog(path)] if _is_course(path) else [name]
        parts = [Part(exercise, exercise.max_score) for exercise in map(load, names)]
    ids = [part.exercise.id for part in parts]
    if twice := next((id for id in ids if ids.count(id) > 1), None):
        raise SpecError(f"{file}: has two exercises named {twice}")
    if not (weight := sum(part.weight for part in parts)):
        raise SpecError(f"{file}: has no exercise that is worth any points")
    title = parts[0].exercise.title if len(parts) == 1 else printable(path.resolve().stem)
    return Assignment(given.title or title, tuple(parts), given.points or weight, policy, given)


def _is_course(path: Path) -> bool:
    """A folder of submissions is often named after the bundled exercise that it answers."""
    if not path.is_dir() or spec_in(path):
        return False
    return any(entry.suffix in SUFFIXES or spec_in(entry) for entry in path.iterdir())


def _lists_exercises(file: Path) -> bool:
    if file.suffix.lower() not in (*SUFFIXES, ".json"):
        return False
    text = read_text(file)
    return bool(re.search(r"""(?m)^["']?exercises["']? *:|\A\s*\{[^\n]*\bexercises"? *:""", text))


def _read(file: Path) -> tuple[list[Part], Terms]:
    from grader.exercise.document import read_document

    document = read_document(file)
    keys = document.convert(AssignmentKeys)
    terms = Terms(**{key: getattr(keys, key) for key in Terms.__struct_fields__})
    _policy(terms, document.problem)
    parts = []
    problems: list[str] = []
    for at, entry in enumerate(keys.exercises):
        part = PartKeys(entry) if isinstance(entry, str) else entry
        beside = file.parent / part.exercise
        try:
            is_id = re.fullmatch(r"[\w-]+", part.exercise) and not spec_in(beside)
            exercise = load(part.exercise if is_id else beside)
        except SpecError as error:
            problems += error.problems
        except GraderError as error:
            problems.append(document.problem(("exercises", at), str(error)))
        else:
            weight = exercise.max_score if part.weight is None else part.weight
            parts.append(Part(exercise, weight, part.file))
    if problems:
        raise SpecError(*problems)
    return parts, terms


def _policy(terms: Terms, problem: Callable[[tuple[str, ...], str], str]) -> Policy:
    problems = []

    def read(reader: Callable[[str], T], text: str, *key: str) -> T | None:
        try:
            return reader(text) if text else None
        except ValueError as error:
            problems.append(problem(key, str(error)))
            return None

    cap = read(read_percent, terms.late_cap, "late_cap")
    policy = Policy(
        read(read_time, terms.deadline, "deadline"),
        read(read_zone, terms.timezone, "timezone"),
        read(read_percent, terms.late_penalty, "late_penalty") or 0,
        100 if cap is None else cap,
        {
            student: time
            for student, text in terms.extensions.items()
            if (time := read(read_time, text or " ", "extensions", student))
        },
    )
    if problems:
        raise SpecError(*problems)
    return policy
