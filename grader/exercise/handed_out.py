"""The record, beside the spec, of the data that each student was handed.

It holds one JSON object a line and is only ever appended to. A student's first line counts, so
neither a later release nor two at once can change what someone was given.

Every later release must read format 1: add fields freely, but never change what one means.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from grader import cache
from grader.errors import GraderError, SpecError
from grader.exercise.catalog import SPEC_NAMES
from grader.exercise.record import Data, Exercise
from grader.files import read_text

FILE = "handed-out.jsonl"
MOST_BYTES = 256 * 2**20


class Handed(msgspec.Struct):
    format: Literal[1]
    student: str
    data: dict[str, str | list[str | list[str]]]


def identity(student: str) -> str:
    """An id in the form that data is drawn and recorded under."""
    return student.strip().casefold()


def path_of(exercise: Exercise) -> Path:
    """Specs that share a folder each have a record under their id, which follows them to a zip."""
    spec = Path(exercise.path)
    named = spec.with_name(f"{exercise.id}.{FILE}")
    return spec.with_name(FILE) if spec.name in SPEC_NAMES and not named.exists() else named


def with_record(exercise: Exercise) -> Exercise:
    """The exercise with what has been handed out for it, if anything has."""
    path = path_of(exercise)
    if not path.exists():
        return exercise
    if not exercise.per_student:
        message = (
            f"{path.name} shows that students were handed their own data. Put back "
            "`per_student: true`, or delete that file if their work is all graded."
        )
        raise SpecError(exercise.problem("per_student", message))
    text = read_text(path, MOST_BYTES)
    handed: dict[str, Data] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            entry = msgspec.json.decode(line, type=Handed)
        except (msgspec.DecodeError, RecursionError) as error:
            advice = "Restore the file, or delete this line and release into the same folder again."
            raise SpecError(f"{path}:{number}: cannot read it: {error}. {advice}") from None
        handed.setdefault(identity(entry.student), entry.data)
    digest = cache.digest((exercise.digest, text))
    return replace(exercise, handed_out=handed, handed_out_file=path.name, digest=digest)


def record(exercise: Exercise, handed: Mapping[str, Data]) -> Exercise:
    """Add the students who are not yet in the record, and return the exercise with it."""
    path = path_of(exercise)
    new = [
        Handed(1, name, data) for name, data in handed.items() if name not in exercise.handed_out
    ]
    if not new:
        return exercise
    try:
        with path.open("ab") as log:
            # An editor may have left the last line without its end.
            log.write(b"\n" * bool(log.tell()) + msgspec.json.Encoder().encode_lines(new))
    except OSError as error:
        cause = f"cannot record each student's data here: {error.strerror}"
        raise GraderError(f"{path}: {cause}") from None
    return with_record(exercise)
