"""The students of a class: the download matched with the roster, and a label for each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from msgspec import Struct, structs

from grader.class_result import Platform, Student
from grader.classroom.groups import Entry, is_called, named_groups
from grader.classroom.pairing import (
    COPY,
    all_keys,
    id_key,
    id_keys,
    name_keys,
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
    rows = roster.students if roster else []
    entries = [(student, handin) for handin in download.handins for student in handin.students]
    if rows and any(s.name.startswith("anon_") and not s.id for s, _ in entries):
        raise GraderError(
            "an anonymous Canvas download cannot be matched with a roster. Leave the roster out, "
            "or post the grades to lift anonymity and download again."
        )
    same_ids = roster is not None and roster.platform == download.platform in ("Canvas", "Moodle")
    groups = named_groups(download, rows)
    in_groups = {row: entry for entry, own in groups for row in own}
    alone = [e for e in entries if all(e[1] is not handin for (_, handin), _ in groups)]
    matches, fits = pair([student for student, _ in alone], rows, same_ids)
    holders = {row: alone[at][0].name for at, row in matches.items()}
    for at, options in fits.items():
        if at not in matches and not alone[at][1].doubtful:
            refuse_to_guess(alone[at][0], [(rows[n], holders.get(n)) for n in sorted(options)])
    if rows and not (matches or groups) and any(not handin.doubtful for _, handin in entries):
        raise GraderError(
            f"nobody in the download is on the roster: the download has {entries[0][0].name}, "
            f"and the roster has {rows[0].name}. Give the roster a column of the download's names, "
            "headed `username` or, if they are groups', `group`."
        )

    def member(own: Student, handin: Handin, row: Student | None, grouped: bool) -> Member:
        student = _merged(own, row) if row else own
        label = own.name if download.platform == "folder" else student.name
        ids = _data_ids(download.platform, own, student, row is not None, grouped)
        return Member(label, student, handin, row is not None, ids, own.name, grouped)

    found = []
    for at, (own, handin) in enumerate(alone):
        row = rows[matches[at]] if at in matches else None
        if row or not handin.doubtful:
            # Canvas names a group's work after the group, with the id of one member.
            by_group = bool(row and own.canvas_id and not is_called(own, row))
            found.append(member(own, handin, row, by_group or len(handin.students) > 1))
    present = set(matches.values())
    for at, (own, handin) in in_groups.items():
        if at not in present:
            if id_key(own.canvas_id) not in id_keys(rows[at]):
                own = structs.replace(own, canvas_id="")  # It is another member's.
            found.append(member(own, handin, rows[at], True))
    unsure = download.platform != "Gradescope" and any(
        _hides_members(member, download.platform, same_ids, groups) for member in found
    )
    label_of = _naming([(member.label, member.student) for member in found if member.enrolled])
    found += [
        Member(label_of(row) or row.name, row, None, True, _known_ids(row), grouped=doubt)
        for at, row in enumerate(rows)
        for doubt in [unsure or bool(groups and not row.groups)]
        if at not in present and at not in in_groups
    ]
    return sorted(_told_apart(found), key=lambda member: (member.label.casefold(), member.label))


def _hides_members(
    member: Member, platform: Platform, same_ids: bool, groups: list[tuple[Entry, list[int]]]
) -> bool:
    """Whether a hand-in could be the work of someone on the roster who seems to be absent."""
    handin = member.handin
    if not handin or any(handin is known for (_, known), _ in groups):
        return False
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


def finder(everyone: Sequence[Member]) -> Callable[[str], list[Member]]:
    """Look up a student by any name or id, or a group's members by its name.

    Raises LookupError with the cause.
    """
    by_label = {member.label: member for member in everyone}

    @cache
    def index() -> dict[str, dict[str, Member]]:
        keys: dict[str, dict[str, Member]] = defaultdict(dict)
        for member in everyone:
            names = {folded(member.label), folded(member.alias)}
            for key in names | id_keys(member.student) | name_keys(member.student):
                keys[key][member.label] = member
        return keys

    def find(name: str) -> list[Member]:
        if name in by_label:
            return [by_label[name]]
        found = index().get(id_key(name)) or index().get(folded(name) or name, {})
        groups = {(id(one.handin), one.grouped and folded(one.alias)) for one in found.values()}
        if len(found) > 1 and [alias for _, alias in groups] != [folded(name)]:
            raise LookupError(f"`{name}` could be {' or '.join(found)}")
        if not found:
            from difflib import get_close_matches

            close = get_close_matches(name, by_label, n=1)
            raise LookupError(f"no student `{name}`" + "".join(f". Is it `{c}`?" for c in close))
        return list(found.values())

    return find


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
