"""A class's results as tables: JSON, plain CSV, and the files that Canvas and Moodle import.

A score that nobody has decided yet is never written as zero.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

import msgspec

from grader.class_result import ClassResult, Move, Standing
from grader.reports import wording
from grader.result import Result
from grader.text import printable

FORMAT = 1
SIGNATURE = "Autograder: "
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠](?![\d.,]*\Z)")


def reports(graded: ClassResult) -> dict[str, Callable[[ClassResult], str | bytes]]:
    """The tables that this class needs, by file name."""
    wanted: dict[str, Callable[[ClassResult], str | bytes]] = {
        "grades.csv": grades,
        "files.csv": files,
        "similarity.csv": similarity,
    }
    if [result.max_score for result in graded.standings[0].results] != [graded.max_total]:
        wanted["totals.csv"] = totals
    if "Canvas" in (graded.platform, graded.roster) and any(map(_is_named, graded.standings)):
        wanted["canvas.csv"] = canvas
    if graded.roster == "Moodle":
        wanted["moodle.csv"] = moodle
    return wanted | {"results.json": results_json}


def results_json(graded: ClassResult) -> bytes:
    """One result on each line, so that two runs can be compared with `diff`."""
    lines = b",\n".join(map(msgspec.json.encode, graded.results))
    return b'{"format": %d, "results": [\n%b\n]}\n' % (FORMAT, lines)


def grades(graded: ClassResult) -> str:
    header = "student exercise verdict score max_score reason diagnosis adjustments days_late file"
    return _csv(
        [*header.split(), "name", "id", "email", "sandboxed"],
        (
            [
                *(r.student, r.exercise, r.verdict, r.score, r.max_score, r.reason),
                r.diagnoses[0] if r.diagnoses else "",
                "; ".join(f"{change.reason} ({change.points:+g})" for change in r.adjustments),
                *(standing.days_late, r.file, *_identity(standing)),
                "yes" if r.sandboxed else "no",
            ]
            for standing in graded.standings
            for r in standing.results
        ),
    )


def totals(graded: ClassResult) -> str:
    exercises = [result.exercise for result in graded.standings[0].results]
    return _csv(
        ["student", "total", "max_total", *exercises, "reason", "name", "id", "email"],
        (
            [
                *(standing.label, standing.total, graded.max_total),
                *(result.score for result in standing.results),
                *(_explained(standing.results), *_identity(standing)),
            ]
            for standing in graded.standings
        ),
    )


def files(graded: ClassResult) -> str:
    rows = ([file.path, file.student, file.outcome, file.reason] for file in graded.files)
    return _csv(["file", "student", "outcome", "reason"], rows)


def similarity(graded: ClassResult) -> str:
    rows = (
        (number, group.exercise, student, group.share)
        for number, group in enumerate(graded.alike, 1)
        for student in group.students
    )
    return _csv(["group", "exercise", "student", "share"], rows)


def changes(moves: Sequence[Move]) -> str:
    rows = ([move.student, move.exercise, move.before, move.after] for move in moves)
    return _csv(["student", "exercise", "before", "after"], rows)


def canvas(graded: ClassResult) -> str:
    sheet = graded.sheet if graded.roster == "Canvas" else None
    most = (sheet and sheet.max_grade) or graded.max_total
    title = sheet.header[sheet.grade] if sheet else graded.title
    rows = (
        [one.name, one.canvas_id, one.sis_id, one.login, one.section, _grade(graded, row, most)]
        for row in graded.standings
        if _is_named(row) and (one := row.student)
    )
    return _csv(
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        [["Points Possible", "", "", "", "", most], *rows],
    )


def moodle(graded: ClassResult) -> str:
    """The worksheet as it was downloaded, with grades and comments filled in."""
    sheet = graded.sheet
    assert sheet and sheet.max_grade
    standings = {one.student.moodle_id: one for one in graded.standings}
    rows = [list(row) for row in sheet.rows]
    for row in rows:
        if standing := standings.get(re.sub(r"\D", "", row[0])):
            grade = _grade(graded, standing, sheet.max_grade)
            row[sheet.grade] = grade.replace(".", ",") if "," in row[sheet.grade + 1] else grade
            if sheet.feedback and _is_ours(row[sheet.feedback]) and not _is_left(standing):
                row[sheet.feedback] = _comment(standing.results)
    return _csv(sheet.header, rows, keep="\n\t")


def _is_ours(comment: str) -> bool:
    """A comment that the instructor wrote in Moodle is not replaced."""
    return not comment or SIGNATURE in comment[: len(SIGNATURE) + 3]


def _comment(results: Sequence[Result]) -> str:
    """Moodle shows a comment as HTML."""
    from html import escape

    return SIGNATURE + escape(_explained(results), quote=False)


def _is_named(standing: Standing) -> bool:
    """Whether Canvas can tell who this is."""
    one = standing.student
    return bool(one.canvas_id or one.sis_id or one.login)


def _is_left(standing: Standing) -> bool:
    """Whether a grade already on the platform, such as an excusal, should stand."""
    absent = all(r.verdict == "missing" and not r.adjustments for r in standing.results)
    return absent and bool(standing.student.grade)


def _grade(graded: ClassResult, standing: Standing, most: float) -> str:
    if standing.total is None or _is_left(standing) or standing.student.grade.upper() == "EX":
        return standing.student.grade
    return wording.points(standing.total * most / graded.max_total)


def _identity(standing: Standing) -> tuple[str, str, str]:
    return standing.student.name, standing.student.id, standing.student.email


def _explained(results: Sequence[Result]) -> str:
    parts = []
    for result in results:
        name = f"{result.exercise}: " if len(results) > 1 else ""
        reasons = [result.verdict, result.reason, *(a.reason for a in result.adjustments)]
        parts += [name + " ".join(f"{reason.rstrip('.')}." for reason in reasons if reason)]
    return " ".join(parts)


def _csv(
    header: Sequence[str], rows: Iterable[Sequence[str | float | None]], keep: str = ""
) -> str:
    def cell(value: str | float | None) -> str:
        if not isinstance(value, str):
            return "" if value is None else f"{value:.10g}"
        text = printable(value if keep else value.replace("\n", " "), keep)
        return f"'{text}" if FORMULA.match(text) else text  # or a spreadsheet would run it

    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in (header, *rows))
    return text.getvalue()
