"""The gradebooks that Canvas, Blackboard and Brightspace export, and where grades go in one."""

import re
from collections.abc import Sequence

from grader.class_result import Platform, Sheet
from grader.intake.names import folded
from grader.intake.points import read_points
from grader.table import Table

MOST_POINTS = r"(?P<most>\d(?>(?:[\d.,'’]|\s(?=\d))*))"
TAKES_POINTS: dict[Platform, re.Pattern[str]] = {
    "Canvas": re.compile(r"(?P<title>.*) \(\d+\)"),
    "Blackboard": re.compile(
        rf"(?P<title>.*) \[[^\]:]*: ?{MOST_POINTS}"
        r"(?! ?(?:Percent|Letter|Text|Complete))(?: [^\]]*)?\] ?\|\d+"
    ),
    "Brightspace": re.compile(rf"(?i)(?P<title>.*) Points Grade <\w+ MaxPoints:{MOST_POINTS}.*>"),
}
"""The heading of a column that takes a number of points."""
ANY_GRADE = re.compile(r".* (?:\(\d+\)|\[.*\] ?\|\d+|<.*>|Points Grade)")
"""The heading of a column of grades of any kind."""


def exporter(table: Table, has_logins: bool) -> Platform | None:
    """The platform whose gradebook a table is, if any."""
    headings = set(map(folded, table.header))
    if "endoflineindicator" in headings:
        return "Brightspace"
    if has_logins and any(re.search(r"\] ?\|\d+$", heading) for heading in table.header):
        return "Blackboard"
    if {"id", "section"} <= headings and ("sisloginid" in headings or _points_row(table)):
        return "Canvas"
    return None


def column_titles(table: Table, platform: Platform) -> dict[int, str]:
    """The title of each column that takes points."""
    if platform not in TAKES_POINTS:
        return {}
    fits = enumerate(map(TAKES_POINTS[platform].fullmatch, table.header))
    return {at: fit["title"] for at, fit in fits if fit}


def find_sheet(
    table: Table, platform: Platform, titles: Sequence[str], chosen: bool, key: int
) -> Sheet | None:
    """Where the grades go: in the column of the first of `titles` that there is one for.

    Unless the instructor has `chosen` the title, a lone empty column may stand in for it.
    Raises ValueError with the cause.
    """
    columns = column_titles(table, platform)
    fitting = _named(table, columns, titles)
    # Blackboard and Brightspace export the columns that were asked for, and Canvas all of them.
    if not (fitting or chosen or platform == "Canvas") and len(columns) == 1:
        fitting = [at for at in columns if not _has_grades(table, at)]
    if len(fitting) != 1:
        return None
    (at,) = fitting
    return Sheet(platform, table.verbatim[0], [], at, _most(table, platform, at), key=key)


def _named(table: Table, columns: dict[int, str], titles: Sequence[str]) -> list[int]:
    names = {at: (folded(title), folded(table.header[at])) for at, title in columns.items()}
    for title in filter(None, map(folded, titles)):
        if named := [at for at in columns if title in names[at]]:
            return named
    return []


def _has_grades(table: Table, at: int) -> bool:
    return any(read_points(row[at]) is not None for row in table.rows.values())


def _most(table: Table, platform: Platform, at: int) -> float | None:
    """What a column is out of. Canvas says so in a row of its own, which may have been deleted."""
    heading = TAKES_POINTS[platform].fullmatch(table.header[at])
    assert heading
    if platform != "Canvas":
        most = read_points(heading["most"], trimmed=True)
    elif row := _points_row(table):
        most = read_points(row[at])
    else:
        return None
    if most is None:
        raise ValueError(f"the points for {heading['title']} are not a number")
    return most


def _points_row(table: Table) -> list[str] | None:
    return next((row for row in table.rows.values() if "pointspossible" in map(folded, row)), None)
