"""What `grader grade` says in the terminal about a class."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from grader.class_result import ClassResult
from grader.classroom.grade import Graded
from grader.reports import uploads, wording
from grader.reports.states import STATES, tally
from grader.reports.terminal import coloured, wrapped
from grader.text import clipped

MOST_ROWS = 8


def summary(graded: Graded, out: Path) -> str:
    whole = graded.class_result
    sections = *_overview(whole), *_to_look_at(graded), _notices(whole), _written(graded, out)
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _overview(whole: ClassResult) -> Iterator[list[str]]:
    size, results = len(whole.standings), whole.results
    source = "" if whole.platform == "folder" else f" from {whole.platform}"
    mean = f"{'total' if size == 1 else 'mean'} {wording.score(whole.mean, whole.max_total)}"
    heading = f"{whole.title}: {size} student{'s' * (size != 1)}{source}, {mean}"
    yield [click.style(line, bold=True) for line in wrapped(heading, "")]
    counts, width = tally(whole.standings), len(str(len(results)))
    yield [
        f"  {counts[state]:{width}} {coloured(sign, state)}"
        for state, sign in STATES.items()
        if counts[state]
    ]
    mistakes = Counter(
        r.diagnoses[0] for r in results if r.diagnoses and r.verdict not in ("passed", "review")
    )
    if size > 1 and mistakes:
        common = ", ".join(f"{id} ({count})" for id, count in mistakes.most_common(3))
        yield wrapped(f"Commonest mistakes: {common}", "  ", first="")


def _to_look_at(graded: Graded) -> Iterator[list[str]]:
    whole = graded.class_result
    several = len(whole.standings[0].results) > 1

    def who(student: str, exercise: str) -> str:
        return f"{student}, {exercise}" if several else student

    def score(points: float | str | None) -> str:
        if isinstance(points, str):
            return points
        return "no score" if points is None else wording.points(points)

    waiting = [
        f"{who(r.student, r.exercise)}: {whole.reason(r)}"
        for one in whole.standings
        for r in one.waiting
    ]
    yield _listed("No score until you decide, in overrides.yaml", waiting)
    refused = [f"{file.path} {file.reason}" for file in whole.files if file.outcome == "refused"]
    yield _listed("Refused", refused)
    strays = [f.path for f in whole.files if f.outcome == "not graded" and not f.student]
    yield _listed("Not code, and in no student's name", strays)
    moves = [
        f"{who(move.student, move.exercise)}: {score(move.before)} → {score(move.after)}"
        for move in graded.moves
    ]
    yield _listed("Scores that moved since the last run (changes.csv)", moves)
    yield _listed("Similar code", [", ".join(group.students) for group in whole.alike])
    yield _listed("Reports that had been edited are kept as", list(map(str, graded.kept)))


def _notices(whole: ClassResult) -> list[str]:
    notices = (*whole.notices, uploads.MOODLE_ADVICE) if whole.roster == "Moodle" else whole.notices
    lines = (line for notice in notices for line in wrapped(notice, "  ", first="! "))
    return [click.style(line, fg="yellow") for line in lines]


def _written(graded: Graded, out: Path) -> list[str]:
    whole = graded.class_result
    books = ["grades.csv", *(["totals.csv"] if whole.has_totals else []), *uploads.reports(whole)]
    return [
        *([f"{graded.reused} unchanged since the last run."] if graded.reused else []),
        f"Class page  {click.format_filename(out / 'index.html')}",
        *(f"Gradebook   {click.format_filename(out / book)}" for book in books),
    ]


def _listed(heading: str, rows: list[str]) -> list[str]:
    shown = [" ".join(clipped(row, 220).split("\n")) for row in rows[:MOST_ROWS]]
    lines = [line for row in shown for line in wrapped(row, "      ", first="  - ")]
    more = [f"  and {len(rows) - MOST_ROWS} more"] if len(rows) > MOST_ROWS else []
    return [f"{heading}:", *lines, *more] if rows else []
