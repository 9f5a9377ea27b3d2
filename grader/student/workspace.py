"""The files in a student's folder. Nothing here overwrites work without keeping it."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderError
from grader.files import read_text, write_atomically

if TYPE_CHECKING:
    from grader import Exercise


class ConflictError(GraderError):
    """The script was changed by another tab or editor since this one read it."""


def script_path(folder: Path, exercise: "Exercise") -> Path:
    return folder / f"{exercise.id}.py"


def start(folder: Path, exercise: "Exercise") -> dict[str, bool]:
    """Write the starter and the data files. Says of each name whether it is new."""
    files = {script_path(folder, exercise).name: exercise.starter, **exercise.files}
    return {name: _create(folder / name, text) for name, text in files.items()}


def read(folder: Path, exercise: "Exercise") -> str | None:
    path = script_path(folder, exercise)
    return read_text(path) if path.exists() else None


def save(folder: Path, exercise: "Exercise", source: str, base: str) -> None:
    """Replace the script, provided that it still holds `base`, the text that was edited."""
    path = script_path(folder, exercise)
    saved = read(folder, exercise)
    if saved not in (None, base.removeprefix("\ufeff"), source.removeprefix("\ufeff")):
        raise ConflictError(f"{path.name} was changed somewhere else.")
    start(folder, exercise)
    if saved != source:
        write_atomically(path.resolve(), source)


def set_aside(folder: Path, exercise: "Exercise", source: str) -> str:
    """Keep a version that is about to be dropped, under a name that is not taken for a script."""
    names = (f"{exercise.id}.py.{number}.bak" for number in count(1))
    return next(name for name in names if _create(folder / name, source))


def _create(path: Path, text: str) -> bool:
    """Write a file only if its name is free, even against another process that tries too."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("xb")
    except FileExistsError:
        return False
    except OSError as error:
        raise GraderError(f"{path}: cannot write it: {error.strerror}") from None
    try:
        with file:
            file.write(text.encode())
    except OSError as error:
        path.unlink()  # half a starter would be kept as the student's work from then on
        raise GraderError(f"{path}: cannot write it: {error.strerror}") from None
    return True
