"""The seeds that keep hidden data private where an exercise has no `seed` of its own.

Each grows from one secret of the instructor's, so that a graded folder or an autograder zip, which
holds its exercises' seeds, gives away no other exercise's.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from msgspec import structs

from grader.classroom.assignment import Assignment
from grader.errors import GraderError
from grader.plan.seeds import reseeded

SECRET_BYTES = 32


def folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path("grader", appauthor=False)


def seeds_for(assignment: Assignment, recorded: Mapping[str, str]) -> dict[str, str]:
    """A seed for each exercise that lacks one, by id. Those that are `recorded` are kept."""
    ids = [part.exercise.id for part in assignment.parts if not part.exercise.seed]
    secret = b"" if all(map(recorded.get, ids)) else _own_secret()
    return {id: recorded.get(id) or sha256(secret + ascii(id).encode()).hexdigest() for id in ids}


def seeded(assignment: Assignment, seeds: Mapping[str, str]) -> Assignment:
    parts = list(assignment.parts)
    for at, part in enumerate(parts):
        if seed := seeds.get(part.exercise.id):
            parts[at] = structs.replace(part, exercise=reseeded(part.exercise, seed))
    return structs.replace(assignment, parts=tuple(parts))


def _own_secret() -> bytes:
    path = folder() / "secret"
    if not os.path.exists(path):
        fresh = os.urandom(SECRET_BYTES).hex().encode()
        try:
            _create(path, fresh + b"\n")
        except OSError:
            return fresh  # With no home to keep it in, as in some containers, it serves one run.
    secret = path.read_bytes().strip()
    if len(secret) < SECRET_BYTES:
        raise GraderError(f"{path}: too short to be a secret. Delete it to have a new one made.")
    return secret


def _create(path: Path, content: bytes) -> None:
    """Linking shows the file whole or not at all, and keeps that of a run that got there first."""
    from tempfile import NamedTemporaryFile

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, buffering=0) as private, suppress(FileExistsError):
        private.write(content)
        os.link(private.name, path)
