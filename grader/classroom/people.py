"""The students of a class: the download matched with the roster, and a label for each."""

from collections import Counter
from collections.abc import Callable

from msgspec import Struct, structs

from grader.class_result import Platform, Student
from grader.classroom.groups import Entry, is_called, named_groups
from grader.classroom.pairing import (
    COPY,
    all_keys,
    id_key,
    id_keys,
    pair,
    refuse_to_guess,
)
from grader.errors import GraderError
from grader.intake.layout import Download, Handin
from grader.intake.names import folded, is_own_name
from grader.intake.platforms import Enrolled
from grader.intake.roster import Roster


class Member(Struct, frozen=True):
    label: str
    student: Student
    handin: Handin | None
    enrolled: bool
    data_ids: tuple[str, ...] = ()
    """The ids that the student's own data may have been drawn from, the documented one first."""
    alias: str = ""
    """The download's name for the student, or for their group."""
    grouped: bool = False
    """Whether the work is a group's. With no hand-in: whether a group's could be theirs."""


def members(download: Download, roster: Roster | None) -> list[Member]:
    """Everyone who handed something in or is on the roster, in the order of their labels."""
    platform, rows = download.platform, roster.students if roster else []
    entries = [(student, handin) for handin in download.handins for student in handin.students]
    if rows and any(s.name.startswith("anon_") and not s.id for s, _ in entries):
        raise GraderError(
            "an anonymous Canvas download cannot be matched with a roster. Leave the roster out, "
            "or post the grades to lift anonymity and download again."
        )
    same_ids = roster is not None and roster.platform == platform in ("Canvas", "Moodle")
    groups = named_groups(download, rows)
    shared = {id(handin) for (_, handin), _ in groups}
    alone = [(own, handin) for own, handin in entries if id(handin) not in shared]
    matches = _matches(alone, rows, same_ids)
    if rows and not (matches or groups) and any(not handin.doubtful for _, handin in entries):
        raise GraderError(
            f"nobody in the download is on the roster: the download has {entries[0][0].name}, "
            f"and the roster has {rows[0].name}. Give the roster a column of the download's names, "
            "headed `username` or, if they are groups', `group`."
        )

    found = []
    for at, (own, handin) in enumerate(alone):
        row = rows[matches[at]] if at in matches else None
        if row or not handin.doubtful:
            # Canvas names a group's work after the group, with the id of one member.
            by_group = bool(row and own.canvas_id and not is_called(own, row))
            found.append(_member(platform, own, handin, row, by_group or len(handin.students) > 1))
    matched = set(matches.values())
    in_groups = {at: entry for entry, ats in groups for at in ats if at not in matched}
    for at, (own, handin) in in_groups.items():
        if id_key(own.canvas_id) not in id_keys(rows[at]):
            own = structs.replace(own, canvas_id="")  # It is another member's.
        found.append(_member(platform, own, handin, rows[at], True))

    unsure = platform != "Gradescope" and any(
        _hides_members(one, platform, same_ids) for one in found if id(one.handin) not in shared
    )
    label_of = _naming([(member.label, member.student) for member in found if member.enrolled])
    for at, row in enumerate(rows):
        if at not in matched and at not in in_groups:
            label, doubt = label_of(row) or row.name, unsure or bool(groups and not row.groups)
            found.append(Member(label, row, None, True, _known_ids(row), grouped=doubt))
    return sorted(_told_apart(found), key=lambda member: (member.label.casefold(), member.label))


def _matches(entries: list[Entry], rows: list[Student], same_ids: bool) -> dict[int, int]:
    """The row of each entry that has one. An entry that could be several rows' stops the run."""
    matches, fits = pair([student for student, _ in entries], rows, same_ids)
    holders = {row: entries[at][0].name for at, row in matches.items()}
    for at, options in fits.items():
        own, handin = entries[at]
        if at not in matches and not handin.doubtful:
            refuse_to_guess(own, [(rows[row], holders.get(row)) for row in sorted(options)])
    return matches


def _member(
    platform: Platform, own: Student, handin: Handin, row: Student | None, grouped: bool
) -> Member:
    student = _merged(own, row) if row else own
    label = own.name if platform == "folder" else student.name
    ids = _data_ids(platform, own, student, row is not None, grouped)
    return Member(label, student, handin, row is not None, ids, own.name, grouped)


def _hides_members(member: Member, platform: Platform, same_ids: bool) -> bool:
    """Whether a hand-in could be the work of someone on the roster who seems to be absent."""
    handin = member.handin
    assert handin
    if member.enrolled:
        return member.grouped
    if any(file.garbled for file in handin.files) and not member.alias.isascii():
        return True
    # A stranger whom the platform gives a user's id is someone who has left the course.
    is_person = (same_ids and platform == "Canvas") or member.student.login or member.student.email
    return handin.by_platform and not is_person


def enrolled_in(roster: Roster | None) -> Enrolled:
    keys = {key for row in (roster.students if roster else ()) for key in all_keys(row)}

    def enrolled(name: str) -> bool:
        # Clones are named `assignment-login`, and `1.py` or `main.py` says nothing of its author.
        return bool(keys) and any(
            not keys.isdisjoint((id_key(part), folded(part)))
            and (len(part) > 2 if part.isdigit() else not is_own_name(part, ()))
            for part in (name, name.partition("-")[2])
        )

    return enrolled


def _merged(own: Student, row: Student) -> Student:
    known = {field: value for field, value in structs.asdict(row).items() if value or value == 0}
    known |= {"has_work": own.has_work or row.has_work, "moodle_id": row.moodle_id}
    return structs.replace(own, **known)


def _data_ids(
    platform: Platform, own: Student, student: Student, enrolled: bool, grouped: bool
) -> tuple[str, ...]:
    """A file's name counts only where the roster gives nothing better, or does not know it."""
    if not enrolled:
        plain = platform in ("folder", "Gradescope", "Blackboard")
        given = own.login, own.email, *((own.name, COPY.sub("", own.name)) if plain else ())
        return tuple(dict.fromkeys(filter(None, given)))
    ids = _known_ids(student)
    if platform == "folder" and not grouped:
        stem = COPY.sub("", own.name)
        # A file that is named by one of the student's ids shows which of them is in use.
        is_id = id_key(stem) in id_keys(student) or (stem == student.name and len(ids) == 1)
        ids = (stem, *ids, own.name) if is_id else (*ids, own.name, stem)
    return tuple(dict.fromkeys((own.email or ids[0], *ids)))


def _known_ids(row: Student) -> tuple[str, ...]:
    ids = row.login, row.email, row.sis_id, row.email.partition("@")[0], row.name
    return tuple(dict.fromkeys(filter(None, ids)))


def _naming(present: list[tuple[str, Student]]) -> Callable[[Student], str]:
    """Label the absent by the same column of the roster as the others' folders are named by."""
    columns: list[Callable[[Student], str]] = [
        lambda row: row.name,
        lambda row: row.login,
        lambda row: row.id,
        lambda row: row.email,
        lambda row: row.email.partition("@")[0],
    ]
    return max(
        columns, key=lambda column: sum(id_key(x) == id_key(column(row)) for x, row in present)
    )


def _told_apart(found: list[Member]) -> list[Member]:
    uses = Counter(member.label for member in found)
    taken = set(uses)
    for at, member in enumerate(found):
        if uses[member.label] > 1:
            label = f"{member.label} ({member.student.id or member.student.email or 1})"
            while label in taken:
                label += "+"
            taken.add(label)
            found[at] = structs.replace(member, label=label)
    return found
