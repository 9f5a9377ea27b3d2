"""What a student has tried, passed and been hinted, kept in their own folder.

The file is a log with one JSON object a line, each of which updates one exercise and makes it the
current one. It is only ever appended to, so writers need no lock, damage costs no more than the
damaged line, and no release can erase what another wrote. A line is added only when something
changed, which keeps the file small.

Every later release must read format 1: add fields freely, but never change what one means.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.errors import GraderError
from grader.exercise.catalog import bundled
from grader.files import read_bytes

if TYPE_CHECKING:
    from grader.result import Result

FILE = ".grader-progress.jsonl"
FORMAT = 1
MOST_BYTES = 16 * 2**20


class Progress(NamedTuple):
    """How far a student has got with one exercise."""

    passed: bool = False
    score: float = 0.0
    """The best so far."""
    max_score: float = 0.0
    """Zero until the first check."""
    hints: int = 0
    spec: str = ""
    """The exercise's path. Empty for a bundled one, which moves with each installation."""
    student: str = ""
    """Whose data the starter holds, where each student has their own."""


def read(folder: Path) -> dict[str, Progress]:
    """The progress by exercise id, with the current exercise last."""
    by_exercise: dict[str, Progress] = {}
    for line in _contents(folder).splitlines():
        try:
            entry = json.loads(line)
            exercise = entry["exercise"]
            if entry["format"] != FORMAT or not isinstance(exercise, str):
                continue
        except (ValueError, LookupError, TypeError, RecursionError):
            continue
        known = {name: entry[name] for name in Progress._fields if _valid(name, entry.get(name))}
        by_exercise[exercise] = by_exercise.pop(exercise, Progress())._replace(**known)
    return by_exercise


def update(folder: Path, exercise: str, **changes: Any) -> bool:
    """Make an exercise the current one and change its progress. False if that cannot be saved."""
    if spec := changes.get("spec"):
        changes["spec"] = "" if Path(spec).is_relative_to(bundled()) else str(Path(spec).absolute())
    by_exercise = read(folder)
    before = by_exercise.get(exercise, Progress())
    changes = {name: value for name, value in changes.items() if getattr(before, name) != value}
    if not changes and next(reversed(by_exercise), None) == exercise:
        return True
    line = json.dumps({"format": FORMAT, "exercise": exercise, **changes}) + "\n"
    if _contents(folder)[-1:] not in (b"", b"\n"):
        line = "\n" + line  # a full disk or an editor left the last line unfinished
    path = folder / FILE
    with suppress(OSError):
        # A folder may come from someone else, whose link would aim this write at another file.
        if not path.is_symlink() and (path.is_file() or not path.exists()):
            with path.open("ab") as log:
                log.write(line.encode())
            return True
    return False


def record(folder: Path, result: "Result", spec: str = "") -> None:
    """Keep the best result so far, in a folder that has progress or holds the checked script.

    With `spec`, the exercise's path, `hint` and `watch` can find one that is not bundled.
    """
    script = folder / result.file
    with suppress(OSError):
        if not ((folder / FILE).exists() or (script.is_file() and script.parent.samefile(folder))):
            return
        best = read(folder).get(result.exercise, Progress())
        changes: dict[str, Any] = {"passed": True} if result.verdict == "passed" else {}
        if result.score is not None and (
            result.score > best.score or result.max_score != best.max_score
        ):
            changes |= {"score": result.score, "max_score": result.max_score}
        update(folder, result.exercise, spec=spec or best.spec, **changes)


def _contents(folder: Path) -> bytes:
    try:
        return read_bytes(folder / FILE, MOST_BYTES)
    except (GraderError, OSError):
        return b""


def _valid(name: str, value: Any) -> bool:
    kind = type(Progress._field_defaults[name])
    if kind in (int, float):
        return type(value) in (int, kind) and 0 <= value < 1e9
    return type(value) is kind
