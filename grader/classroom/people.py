"""The students of a class: the download matched with the roster, and a label for each."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from hashlib import sha256

from msgspec import Struct, structs

from grader.class_result import Platform, Student
from grader.errors import GraderError
from grader.intake.layout import Download, Handin
from grader.intake.names import folded, is_own_name
from grader.intake.platforms import Enrolled
from grader.intake.roster import Roster

DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
COPY = re.compile(r"(?: ?\(\d+\)| - Copy| copy)+\Z")
"""What a browser or a file manager adds to a name that is taken."""
NOT_ASCII = r"[^\0-\x7f]"

Entry = tuple[Student, Handin]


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
    groups = _groups(download, rows)
    in_groups = {row: entry for entry, own in groups for row in own}
    alone = [e for e in entries if all(e[1] is not handin for (_, handin), _ in groups)]
    matches, fits = _match([student for student, _ in alone], rows, same_ids)
    holders = {row: alone[at][0].name for at, row in matches.items()}
    for at, options in fits.items():
        if at not in matches and not alone[at][1].doubtful:
            _refuse_to_guess(alone[at][0], [(rows[n], holders.get(n)) for n in sorted(options)])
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
            by_group = bool(row and own.canvas_id and not _is_called(own, row))
            found.append(member(own, handin, row, by_group or len(handin.students) > 1))
    present = set(matches.values())
    for at, (own, handin) in in_groups.items():
        if at not in present:
            own = structs.replace(own, canvas_id=own.canvas_id * _has_id(own, rows[at]))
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


def _groups(download: Download, rows: list[Student]) -> list[tuple[Entry, list[int]]]:
    """Each hand-in that the platform named after a group on the roster, and its members' rows.

    A roster's groups may be tutorials, so they count only where the download has their names.
    """
    if download.platform == "Gradescope":
        return []
    named = [(h.students[0], h) for h in download.handins if h.by_platform]
    uses = Counter(folded(own.name) for own, _ in named)
    by_name: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, row in enumerate(rows):
        for group in set(map(_spelling, row.groups)):
            by_name[folded(group)][group].append(at)
    found = []
    for own, handin in named:
        key = folded(own.name)
        options = by_name.get(key, {})
        # `Team 1.1` and `Team 11` are told apart only if the platform kept the spelling.
        spelt = [ats for group, ats in options.items() if group == _spelling(own.name)]
        fitting = spelt if len(options) > 1 else list(options.values()) * (uses[key] == 1)
        if len(fitting) == 1 and sum(other.name == own.name for other, _ in named) == 1:
            found.append(((own, handin), fitting[0]))
    return found


def _spelling(group: str) -> str:
    """A group's name without the slips of typing it. Moodle writes its `_` as a space."""
    return unicodedata.normalize("NFKC", group).casefold().replace("_", " ").strip(". ")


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


def _is_called(own: Student, row: Student) -> bool:
    """Whether a name in the download is made of nothing but the words of this student's."""
    parts = [*re.split(r"[\s,._-]+", row.name), row.login, own.canvas_id]
    spellings = {folded(text) for part in parts for text in (part, re.sub(NOT_ASCII, "", part))}
    rest = folded(own.name)
    for word in sorted(spellings - {""}, key=len, reverse=True):
        rest = rest.replace(word, "")
    return not rest or folded(own.name) in _names(row)


def _has_id(own: Student, row: Student) -> bool:
    return _id(own.canvas_id) in _ids(row)


def enrolled_in(roster: Roster | None) -> Enrolled:
    keys = {key for row in (roster.students if roster else ()) for key in _known_as(row)}

    def enrolled(name: str) -> bool:
        # Clones are named `assignment-login`, and `1.py` or `main.py` says nothing of its author.
        return bool(keys) and any(
            not keys.isdisjoint((_id(part), folded(part)))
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
            for key in names | _ids(member.student) | _names(member.student):
                keys[key][member.label] = member
        return keys

    def find(name: str) -> list[Member]:
        if name in by_label:
            return [by_label[name]]
        found = index().get(_id(name)) or index().get(folded(name) or name, {})
        groups = {(id(one.handin), one.grouped and folded(one.alias)) for one in found.values()}
        if len(found) > 1 and [alias for _, alias in groups] != [folded(name)]:
            raise LookupError(f"`{name}` could be {' or '.join(found)}")
        if not found:
            from difflib import get_close_matches

            close = get_close_matches(name, by_label, n=1)
            raise LookupError(f"no student `{name}`" + "".join(f". Is it `{c}`?" for c in close))
        return list(found.values())

    return find


def page_names(labels: Iterable[str]) -> dict[str, str]:
    """A file name for each label that is safe and distinct on any file system."""
    safe = {label: re.sub(r"[^\w-]+", "-", label).strip("-")[:48] for label in labels}
    uses = Counter(map(folded, safe.values()))
    return {
        label: f"{name}.html"
        if uses[folded(name)] == 1 and name and not DEVICES.fullmatch(name)
        else f"{name or 'student'}~{sha256(label.encode()).hexdigest()[:10]}.html"
        for label, name in safe.items()
    }


def _id(text: str) -> str:
    """Spreadsheets drop a number's leading zeros."""
    return text.lstrip("0") if text.isdigit() else text.casefold()


def _ids(student: Student) -> set[str]:
    local = student.email.partition("@")[0]
    ids = student.id, student.sis_id, student.login, student.email, local
    return {_id(id) for id in ids if id}


def _names(student: Student) -> set[str]:
    """The name run together from each of its words on, as Canvas puts the surname first."""
    words = [folded(word) for word in re.split(r"[\s,_.]+", student.name)[:8]]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))} - {""}


def _refuse_to_guess(own: Student, options: list[tuple[Student, str | None]]) -> None:
    """`options` are the rows that an unmatched student fits, and who was matched with each."""
    if all(holder for _, holder in options) and (own.id or own.email):
        return  # a namesake whom the platform tells apart
    rows = " or ".join(row.name + (f" (as could `{by}`)" if by else "") for row, by in options[:4])
    others = " (as could another)" if len(options) == 1 and not options[0][1] else ""
    raise GraderError(
        f"`{own.name}` could be the roster's {rows}{others}. Keep each student's work under "
        "their username alone, or give the roster the download's ids."
    )


def _match(
    found: list[Student], rows: list[Student], same_ids: bool
) -> tuple[dict[int, int], dict[int, set[int]]]:
    """The roster's row for each student found, where a key picks out exactly one of each.

    Also gives the rows that each first fitted, whether or not that settled it.
    """
    if not rows:
        return {}, {}
    # Clones are often named `assignment-login`.
    starts = Counter(one.name[: m.end()] for one in found for m in re.finditer("[-_]", one.name))
    prefix = max(
        (start for start in starts if starts[start] * 2 > len(found) > 1), key=len, default=""
    )
    Keys = Callable[[Student], set[str]]
    rules: list[tuple[Keys, Keys]] = [
        (lambda one: {one.email.casefold()}, lambda row: {row.email.casefold()}),
        (lambda one: {one.brightspace_id}, lambda row: {row.brightspace_id}),
        (lambda one: {one.canvas_id}, lambda row: {row.canvas_id}),
        (lambda one: {_id(one.login)}, _ids),
        (lambda one: {one.name}, lambda row: {row.login, row.id, row.name}),
        (lambda one: {_id(one.name)}, _ids),
        (lambda one: {folded(one.name)}, _with_ids),
        (lambda one: {_id(one.name.removeprefix(prefix))}, _ids),
        (_names, _names),
        (lambda one: {folded(one.name.removeprefix(prefix))}, _names),
        (lambda one: _bare(COPY.sub("", one.name)), _known_as),
        # Moodle's and Brightspace's numbers are their own, and could equal anyone's student id.
        (lambda one: {_id(one.canvas_id or one.sis_id)}, _ids),
        (lambda one: set(map(_id, re.split(r"[\W_]+", one.name))), lambda row: {_id(row.id)}),
    ]
    if same_ids:
        rules = [
            (lambda one: {_id(one.id)}, lambda row: {_id(row.id)}),
            (lambda one: set() if one.id else _names(one) | {_id(one.name)}, _known_as),
        ]
    matches: dict[int, int] = {}
    fits: dict[int, set[int]] = {}
    for own_keys, row_keys in rules:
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


def _known_as(row: Student) -> set[str]:
    return _ids(row) | _names(row)


def _bare(name: str) -> set[str]:
    return {_id(name)} | _names(Student(name))


def _with_ids(row: Student) -> set[str]:
    """Brightspace may put a username or student id beside the name."""
    ids = [folded(id) for id in (row.login, row.sis_id) if id]
    return {both for name in _names(row) for id in ids for both in (id + name, name + id)}


def _contradicts(own: Student, row: Student, found: list[Student]) -> bool:
    """Whether what the download says of someone rules out a row that one key fits."""
    if own.login and row.login:
        return _id(own.login) not in _ids(row)
    if not (own.moodle_id and row.moodle_id):
        return False
    # A group's number can equal a participant's. Under anonymous marking all have one name.
    if len(found) > 1 and own.name == found[0].name == found[-1].name:
        return False
    words = [{folded(word) for word in re.split(r"[\s,._-]+|\d+", s.name)} for s in (own, row)]
    is_anonymous = re.fullmatch(r"(?i)participant\w?", own.name)
    return not (is_anonymous or (words[0] & words[1]) - {""} or _names(own) & _names(row))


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
        is_id = _id(stem) in _ids(student) or (stem == student.name and len(ids) == 1)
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
    return max(columns, key=lambda column: sum(_id(x) == _id(column(row)) for x, row in present))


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
