"""A list of exercises set beside a student's progress."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from grader.student import progress

if TYPE_CHECKING:
    from grader import Entry


class Row(NamedTuple):
    id: str
    title: str
    path: str
    status: str
    """`new`, `started` or `passed`."""
    score: float | None
    """The best so far. None, as is `max_score`, until the first check."""
    max_score: float | None


def overview(folder: Path, entries: Sequence["Entry"]) -> list[Row]:
    by_exercise = progress.read(folder)
    rows = []
    for entry in entries:
        best = by_exercise.get(entry.id, progress.Progress())
        begun = best.max_score or (folder / f"{entry.id}.py").exists()
        status = "passed" if best.passed else "started" if begun else "new"
        scores = (best.score, best.max_score) if best.max_score else (None, None)
        rows.append(Row(entry.id, entry.title, str(entry.path), status, *scores))
    return rows


def up_next(folder: Path, rows: Sequence[Row]) -> Row | None:
    """The first exercise not yet passed, from the current one on and then from the top."""
    ids = [row.id for row in rows]
    recent = [
        *reversed(progress.read(folder)),
        *(row.id for row in rows if row.status == "started"),
    ]
    at = next((ids.index(id) for id in recent if id in ids), 0)
    return next((row for row in [*rows[at:], *rows[:at]] if row.status != "passed"), None)
