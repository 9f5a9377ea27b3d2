"""Load an exercise, from the cache when nothing that it depends on has changed."""

from pathlib import Path

import msgspec

from grader import cache
from grader.errors import GraderError
from grader.exercise.catalog import find, identify
from grader.exercise.handed_out import with_record
from grader.exercise.record import Exercise
from grader.files import read_bytes

MOST_BYTES = 16 * 2**20


def load(exercise: str | Path) -> Exercise:
    """The exercise that a bundled id, a YAML file or an exercise folder names.

    Raises `SpecError` with every problem of a bad spec. Runs none of its code.
    """
    return with_record(_from_spec(find(exercise)))


def _from_spec(path: Path) -> Exercise:
    content = read_bytes(path, MOST_BYTES)
    key = ("exercise", str(path.absolute()), content)
    if stored := cache.read(key):
        known = msgspec.msgpack.decode(stored, type=Exercise)
        if known.digest == _digest(content, path, known.table):
            return known

    from grader.exercise.build import build
    from grader.exercise.document import read_document

    document = read_document(path)
    table = document.value.get("data") if isinstance(document.value, dict) else ""
    digest = _digest(content, path, table if isinstance(table, str) else "")
    loaded = build(document, identify(path), digest)
    if read_bytes(path, MOST_BYTES) == content:  # not saved again in the meantime
        cache.write(key, msgspec.msgpack.encode(loaded))
    return loaded


def _digest(content: bytes, path: Path, table: str) -> str:
    rows = b""
    if table:
        from grader.exercise.data_file import inside

        try:
            rows = read_bytes(inside(path.parent, table), MOST_BYTES)
        except GraderError:
            return ""  # Building the exercise reports this, with the line.
    return cache.digest((identify(path), content, rows))
