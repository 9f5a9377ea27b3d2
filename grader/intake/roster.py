"""The class list: a plain CSV, Canvas's gradebook, or Moodle's grading worksheet."""

import re
from collections.abc import Sequence
from datetime import datetime, time
from pathlib import Path

from msgspec import Struct

from grader.class_result import Platform, Sheet, Student
from grader.errors import GraderError
from grader.intake.dates import read_time
from grader.intake.names import folded
from grader.table import Table, read_table

HEADINGS = {
    "name": "name fullname studentname student nombre nombrecompleto nom nomcomplet nome naam "
    "vollstandigername",
    "first": "firstname first givenname forename vorname prenom voornaam",
    "last": "lastname last surname familyname nachname nomdefamille apellido apellidos cognome "
    "sobrenome achternaam",
    "id": "id studentid userid sid idnumber studentnumber studentno identifier matrikelnummer",
    "sis_id": "sisuserid",
    "login": "sisloginid login loginid username user netid github githubusername benutzername",
    "email": "email emailaddress studentemail mail emailadresse courriel correo correoelectronico",
    "section": "section",
    "submitted": "submitted submittedat submissiontime",
    "extension": "extension deadline due",
}
IDENTIFYING = ("name", "last", "id", "sis_id", "login", "email")
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
PARTICIPANT = re.compile(r"[^\d@]+(\d+)")
EXTENDED = re.compile(r"(?: - |\n|: |：)((?:(?! - |: ).){0,80}\d{4}.{0,40}\d:\d\d.*)")
"""The only date in Moodle's status is an extension's, after a label in the user's language."""


class Roster(Struct, frozen=True):
    students: list[Student]
    platform: Platform = "folder"
    """The platform whose own ids these are."""
    sheet: Sheet | None = None


def read_roster(path: Path, title: str, timed: bool) -> Roster:
    """Read a roster. `title` finds Canvas's column, and times are read only if `timed`."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise GraderError(f'{path}: a workbook. Save it as CSV (in Excel, "CSV UTF-8").')
    table = read_table(path, _is_header, "a column such as name, id, username or email")
    columns = _columns(table.header)
    worksheet = _worksheet(table)
    headings = set(map(folded, table.header))
    points = next((r for r in table.rows.values() if "pointspossible" in map(folded, r[:2])), None)
    canvas = {"id", "section"} <= headings and bool(points or "sisloginid" in headings)
    sheet = None
    if worksheet:
        columns, sheet = worksheet
    elif "gradecanbechanged" in headings:
        raise GraderError(
            f"{path}: cannot find the grades in this Moodle worksheet. It needs a maximum grade in "
            "points, and its columns in the order that they were downloaded in."
        )
    elif not any(field in columns for field in IDENTIFYING):
        raise GraderError(f"{path}: found no column such as name, id, username or email")
    elif canvas and (sheet := _canvas_column(path, table, title, points)):
        columns["grade"] = sheet.grade
    platform: Platform = "Moodle" if worksheet else "Canvas" if canvas else "folder"
    lines = {
        line: _student(f"{path}:{line}", row, columns, timed, platform)
        for line, row in table.rows.items()
        if row != table.header and _is_student(row, columns, platform)
    }
    if not lines:
        raise GraderError(f"{path}: lists no students")
    first_lines: dict[tuple[str, ...], int] = {}
    for line, one in lines.items():
        key = (one.id,) if one.id else (one.login, one.email, one.name)
        if (first := first_lines.setdefault(key, line)) != line and lines[first] != one:
            raise GraderError(f"{path}:{line}: {one.id or one.name} is also on line {first}")
    return Roster(list(dict.fromkeys(lines.values())), platform, sheet)


def _columns(header: Sequence[str]) -> dict[str, int]:
    found = [folded(heading) for heading in header]
    columns = {}
    for field, headings in HEADINGS.items():
        if heading := next((h for h in headings.split() if h in found), None):
            columns[field] = found.index(heading)
    if "student" in found and found.index("student") not in columns.values():
        columns.setdefault("login", found.index("student"))
    if "first" in columns and "last" not in columns and "name" in columns:
        columns["last"] = columns.pop("name")  # German and French lists: Vorname and Name
    return columns


def _is_header(row: list[str]) -> bool:
    # A worksheet in any language has a long row of headings with no digit in them.
    wide = sum(map(bool, row)) >= 7 and not re.search(r"\d", "".join(row))
    return wide or any(field in _columns(row) for field in IDENTIFYING)


def _is_student(row: list[str], columns: dict[str, int], platform: Platform) -> bool:
    cells = {field: folded(row[columns[field]]) for field in IDENTIFYING if field in columns}
    if platform == "Canvas":
        return bool(cells["id"]) and cells.get("name") not in ("studenttest", "teststudent")
    return bool(PARTICIPANT.fullmatch(row[0])) if platform == "Moodle" else any(cells.values())


def _student(
    where: str, row: list[str], columns: dict[str, int], timed: bool, platform: Platform
) -> Student:
    cells = dict.fromkeys((*HEADINGS, "grade"), "") | {
        field: " ".join(row[at].split()) for field, at in columns.items()
    }
    id = re.sub(r"^(\d+)[.,]0+$", r"\1", cells["id"])
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", id, re.IGNORECASE):
        raise GraderError(f"{where}: the id {id} was rounded by a spreadsheet. Save it as text.")

    if platform == "Moodle":
        extended = EXTENDED.search(row[columns["extension"]]) if cells["extension"] else None
        cells["extension"] = extended[1].strip(" -") if extended else ""

    def when(field: str, otherwise: time) -> datetime | None:
        try:
            return read_time(cells[field], otherwise) if timed and cells[field].strip("-") else None
        except ValueError as error:
            raise GraderError(f"{where}: {error}") from None

    name = cells["name"] or f"{cells['first']} {cells['last']}".strip()
    return Student(
        name or cells["login"] or id or cells["email"] or cells["sis_id"],
        login=cells["login"],
        email=cells["email"],
        sis_id=cells["sis_id"] or (id if platform == "folder" else ""),
        canvas_id=id if platform == "Canvas" else "",
        moodle_id=re.sub(r"\D", "", id) if platform == "Moodle" else "",
        section=cells["section"],
        # A date alone is read in the student's favour.
        submitted=when("submitted", time.min),
        extension=when("extension", time(23, 59, 59)),
        has_work=platform == "Moodle" and bool(cells["submitted"].strip("-")),
        grade=cells["grade"],
    )


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def _canvas_column(path: Path, table: Table, title: str, points: list[str] | None) -> Sheet | None:
    named = [
        at
        for at, heading in enumerate(table.header)
        if (found := re.fullmatch(r"(.*) \(\d+\)", heading))
        and folded(title) in (folded(found[1]), folded(heading))
    ]
    if len(named) != 1:
        return None
    if points and _number(points[named[0]]) is None:
        raise GraderError(f"{path}: the points possible for {title} are not a number")
    return Sheet(
        "Canvas", table.header, [], named[0], _number(points[named[0]]) if points else None
    )


def _worksheet(table: Table) -> tuple[dict[str, int], Sheet] | None:
    """Moodle translates the headings but keeps their order, so columns are found by content."""
    rows = [row for row in table.rows.values() if PARTICIPANT.fullmatch(row[0])]
    if len(table.header) < 6 or len(rows) * 2 <= len(table.rows):
        return None
    cells = [set(column) for column in zip(*rows, strict=True)]
    maxima = [
        at
        for at in range(2, len(cells) - 1)
        if len(cells[at]) == 1 and _number(rows[0][at])
        if all(not cell or NUMBER.fullmatch(cell) for cell in cells[at - 1])
    ]
    times = [
        at
        for at in range(maxima[-1] + 1 if maxima else len(cells), len(cells))
        if re.search("[(（]", table.header[at])
        or all(re.fullmatch(r"-|.*\d{4}.*\d:\d\d.*", cell) for cell in cells[at])
    ]
    if not times:
        return None
    most = maxima[-1]
    columns = {"id": 0, "grade": most - 1}
    if most > 3:  # anonymous marking leaves the name out
        columns["name"] = 1
    if emails := [at for at in range(1, most) if "@" in rows[0][at]]:
        columns["email"] = emails[-1]
    if "login" in (known := _columns(table.header)):
        columns["login"] = known["login"]
    if statuses := [at for at in range(1, most) if any(map(EXTENDED.search, cells[at]))]:
        columns["extension"] = statuses[0]
    if len(times) > 1 or "submission" in table.header[times[0]]:
        columns["submitted"] = times[0]
    feedback = times[-1] + 1 if times[-1] + 1 < len(cells) else None
    return columns, Sheet("Moodle", table.header, rows, most - 1, _number(rows[0][most]), feedback)
