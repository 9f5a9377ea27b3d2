"""Which row of the roster each name in a download stands for. Nothing is guessed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable

from grader.class_result import Student
from grader.errors import GraderError
from grader.intake.names import folded

COPY = re.compile(r"(?: ?\(\d+\)| - Copy| copy)+\Z")
"""What a browser or a file manager adds to a name that is taken."""

Keys = Callable[[Student], set[str]]


def id_key(text: str) -> str:
    """Spreadsheets drop a number's leading zeros."""
    return text.lstrip("0") if text.isdigit() else text.casefold()


def id_keys(student: Student) -> set[str]:
    local = student.email.partition("@")[0]
    ids = student.id, student.sis_id, student.login, student.email, local
    return {id_key(id) for id in ids if id}


def name_keys(student: Student) -> set[str]:
    """The name run together from each of its words on, as Canvas puts the surname first."""
    words = [folded(word) for word in re.split(r"[\s,_.]+", student.name)[:8]]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))} - {""}


def all_keys(row: Student) -> set[str]:
    return id_keys(row) | name_keys(row)


def pair(
    found: list[Student], rows: list[Student], same_ids: bool
) -> tuple[dict[int, int], dict[int, set[int]]]:
    """The roster's row for each student found, where a key picks out exactly one of each.

    Also gives the rows that each first fitted, whether or not that settled it.
    """
    if not rows:
        return {}, {}
    matches: dict[int, int] = {}
    fits: dict[int, set[int]] = {}
    for own_keys, row_keys in _rules(found, same_ids):
        taken = set(matches.values())
        index = defaultdict(set)
        for at, row in enumerate(rows):
            for key in row_keys(row) - {""}:
                index[key].add(at)
        claims = defaultdict(list)
        for at, one in enumerate(found):
            keys = () if at in matches else own_keys(one)
            options = {row for key in keys for row in index.get(key, ())}
            if options := {row for row in options if not _contradicts(one, rows[row], found)}:
                fits.setdefault(at, options)
                if len(options) == 1 and not options & taken:
                    claims[min(options)].append(at)
        matches |= {ats[0]: row for row, ats in claims.items() if len(ats) == 1}
        if len(matches) == len(found):
            break
    return matches, fits


def _rules(found: list[Student], same_ids: bool) -> list[tuple[Keys, Keys]]:
    """The keys of a name in the download and those of a row that it may fit, the surest first."""
    if same_ids:
        return [
            (lambda one: {id_key(one.id)}, lambda row: {id_key(row.id)}),
            (lambda one: set() if one.id else name_keys(one) | {id_key(one.name)}, all_keys),
        ]
    # Clones are often named `assignment-login`.
    starts = Counter(one.name[: m.end()] for one in found for m in re.finditer("[-_]", one.name))
    prefix = max(
        (start for start in starts if starts[start] * 2 > len(found) > 1), key=len, default=""
    )
    return [
        (lambda one: {one.email.casefold()}, lambda row: {row.email.casefold()}),
        (lambda one: {one.brightspace_id}, lambda row: {row.brightspace_id}),
        (lambda one: {one.canvas_id}, lambda row: {row.canvas_id}),
        (lambda one: {id_key(one.login)}, id_keys),
        (lambda one: {one.name}, lambda row: {row.login, row.id, row.name}),
        (lambda one: {id_key(one.name)}, id_keys),
        (lambda one: {folded(one.name)}, _with_ids),
        (lambda one: {id_key(one.name.removeprefix(prefix))}, id_keys),
        (name_keys, name_keys),
        (lambda one: {folded(one.name.removeprefix(prefix))}, name_keys),
        (lambda one: _bare(COPY.sub("", one.name)), all_keys),
        # Moodle's and Brightspace's numbers are their own, and could equal anyone's student id.
        (lambda one: {id_key(one.canvas_id or one.sis_id)}, id_keys),
        (lambda one: set(map(id_key, re.split(r"[\W_]+", one.name))), lambda row: {id_key(row.id)}),
    ]


def refuse_to_guess(own: Student, options: list[tuple[Student, str | None]]) -> None:
    """`options` are the rows that an unmatched student fits, and who was matched with each."""
    if all(holder for _, holder in options) and (own.id or own.email):
        return  # a namesake whom the platform tells apart
    rows = " or ".join(row.name + (f" (as could `{by}`)" if by else "") for row, by in options[:4])
    others = " (as could another)" if len(options) == 1 and not options[0][1] else ""
    advice = (
        "Keep each student's work under their username alone, or give the roster the download's "
        "ids."
    )
    if own.brightspace_id:
        advice = f"Give the roster a `Brightspace ID` column, with {own.brightspace_id} for them."
    raise GraderError(f"`{own.name}` could be the roster's {rows}{others}. {advice}")


def _bare(name: str) -> set[str]:
    return {id_key(name)} | name_keys(Student(name))


def _with_ids(row: Student) -> set[str]:
    """Brightspace may put a username or student id beside the name."""
    ids = [folded(id) for id in (row.login, row.sis_id) if id]
    return {both for name in name_keys(row) for id in ids for both in (id + name, name + id)}


def _contradicts(own: Student, row: Student, found: list[Student]) -> bool:
    """Whether what the download says of someone rules out a row that one key fits."""
    if own.login and row.login:
        return id_key(own.login) not in id_keys(row)
    if not (own.moodle_id and row.moodle_id):
        return False
    # A group's number can equal a participant's. Under anonymous marking all have one name.
    if len(found) > 1 and own.name == found[0].name == found[-1].name:
        return False
    words = [{folded(word) for word in re.split(r"[\s,._-]+|\d+", s.name)} for s in (own, row)]
    is_anonymous = re.fullmatch(r"(?i)participant\w?", own.name)
    return not (is_anonymous or (words[0] & words[1]) - {""} or name_keys(own) & name_keys(row))
