"""What a graded folder was made from: its exercises, their seeds and the scores that they gave."""

from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from grader.class_result import Move
from grader.classroom.assignment import Assignment
from grader.errors import GraderError
from grader.exercise.record import Exercise
from grader.files import write_atomically
from grader.intake.tree import STATE
from grader.result import Result

FILE = f"{STATE}/exercises.json"

Scores = dict[tuple[str, str], float | None]
"""By student and exercise."""


class Recorded(msgspec.Struct, frozen=True, omit_defaults=True):
    title: str
    spec: str
    """A digest of where the spec lies from the graded folder."""
    task: str
    """A digest of the data and the starter."""
    seed: str = ""


class Scored(msgspec.Struct):
    student: str
    exercise: str
    score: float | None


class Written(msgspec.Struct):
    """The part of a `results.json` that a rerun compares with."""

    format: int
    results: list[Scored]


class History(msgspec.Struct, frozen=True):
    folder: Path
    scores: Scores | None
    exercises: dict[str, Recorded]
    damaged: bool

    @property
    def seeds(self) -> dict[str, str]:
        return {id: one.seed for id, one in self.exercises.items() if one.seed}


def read_history(folder: Path) -> History:
    scores, exercises, damaged = None, {}, False
    with suppress(OSError, ValueError, RecursionError):
        written = msgspec.json.decode((folder / "results.json").read_bytes(), type=Written)
        scores = {(entry.student, entry.exercise): entry.score for entry in written.results}
    try:
        exercises = msgspec.json.decode((folder / FILE).read_bytes(), type=dict[str, Recorded])
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (ValueError, RecursionError):
        damaged = True
    return History(folder, scores, exercises, damaged)


def check_same_assignment(history: History, assignment: Assignment) -> None:
    """Refuse a folder whose gradebooks and overrides are another assignment's."""
    now = {part.exercise.id: _recorded(part.exercise, history.folder) for part in assignment.parts}
    earlier = {id for _, id in history.scores or ()} | history.exercises.keys()
    others = sorted(earlier - now.keys())
    # Two weeks may each have a `q1`. An edit or a move seldom changes two of these at once.
    others += [
        f"another {id} ({old.title})"
        for id, old in history.exercises.items()
        if (new := now.get(id)) and old.task != new.task
        if old.title != new.title or old.spec != new.spec
    ]
    if others:
        raise GraderError(
            f"{history.folder}: holds the grades and overrides for {', '.join(others)}, which this "
            "run would replace. Choose another --out, and copy any overrides that still apply."
        )


def record(history: History, assignment: Assignment, seeds: Mapping[str, str]) -> None:
    exercises = {
        exercise.id: _recorded(exercise, history.folder, seeds.get(exercise.id, ""))
        for exercise in (part.exercise for part in assignment.parts)
    }
    if exercises != history.exercises:
        write_atomically(history.folder / FILE, msgspec.json.encode(exercises))
        if seeds:
            (history.folder / FILE).chmod(0o600)


def moves(history: History, results: list[Result]) -> tuple[Move, ...]:
    if not (before := history.scores):
        return ()
    after = {(result.student, result.exercise): result.score for result in results}
    found = (
        Move(*key, before.get(key, "not listed"), after.get(key, "not listed"))
        for key in after | before
    )
    return tuple(move for move in found if move.before != move.after)


def _recorded(exercise: Exercise, folder: Path, seed: str = "") -> Recorded:
    spec, here = Path(exercise.path).resolve().parts, folder.resolve().parts
    shared = sum(spec[: at + 1] == here[: at + 1] for at in range(len(here)))
    return Recorded(
        exercise.title, _digest(spec[shared:]), _digest((exercise.data, exercise.starter)), seed
    )


def _digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:16]
