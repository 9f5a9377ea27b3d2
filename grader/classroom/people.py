"""The students of a class: the download matched with the roster, and a label for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from hashlib import sha256

from msgspec import Struct, structs

from grader.class_result import Platform, Student
from grader.errors import GraderError
from grader.intake.layout import Download, Enrolled, Handin
from grader.intake.names import folded, is_own_name
from grader.intake.roster import Roster

DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class Member(Struct, frozen=True):
    label: str
    student: Student
    handin: Handin | None
    enrolled: bool
    data_id: str
    """The id that a per-student exercise draws its data from. Empty where it is not known."""
    alias: str = ""
    """The download's name for the student."""


def members(download: Download, roster: Roster | None) -> list[Member]:
    """Everyone who handed something in or is on the roster, in the order of their labels."""
    rows = roster.students if roster else []
    entries = [(student, handin) for handin in download.handins for student in handin.students]
    if rows and any(s.name.startswith("anon_") and not s.id for s, _ in entries):
        raise GraderError(
            "an anonymous Canvas download cannot be matched with a roster. Leave the roster out, "
            "or post the grades to lift anonymity and download again."
        )
    same_ids = roster is not None and roster.platform == download.platform != "folder"
    matches, fits = _match([student for student, _ in entries], rows, same_ids)
    holders = {row: entries[at][0].name for at, row in matches.items()}
    for at, options in fits.items():
        if at not in matches and not entries[at][1].doubtful:
            _refuse_to_guess(entries[at][0], [(rows[n], holders.get(n)) for n in sorted(options)])
    if rows and not matches and any(not handin.doubtful for _, handin in entries):
        raise GraderError(
            f"nobody in the download is on the roster: the download has {entries[0][0].name}, "
            f"and the roster has {rows[0].name}. Give the roster a column of the download's names."
        )
    found = []
    for at, (own, handin) in enumerate(entries):
        if at in matches or not handin.doubtful:
            student = _merged(own, rows[matches[at]]) if at in matches else own
            label = own.name if download.platform == "folder" else student.name
            data_id = _data_id(download.platform, student, handin)
            found.append(Member(label, student, handin, at in matches, data_id, own.name))
    present = set(matches.values())
    label_of = _naming([(member.label, member.student) for member in found if member.enrolled])
    found += [
        Member(label_of(row) or row.name, row, None, True, "")
        for at, row in enumerate(rows)
        if at not in present
    ]
    return sorted(_told_apart(found), key=lambda member: (member.label.casefold(), member.label))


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


def finder(everyone: Sequence[Member]) -> Callable[[str], Member]:
    """Look a student up by any name or id. Raises LookupError with the cause."""
    by_label = {member.label: member for member in everyone}

    @cache
    def index() -> dict[str, dict[str, Member]]:
        keys: dict[str, dict[str, Member]] = defaultdict(dict)
        for member in everyone:
            names = {folded(member.label), folded(member.alias)}
            for key in names | _ids(member.student) | _names(member.student):
                keys[key][member.label] = member
        return keys

    def find(name: str) -> Member:
        if name in by_label:
            return by_label[name]
        found = index().get(_id(name)) or index().get(folded(name) or name, {})
        if len(found) > 1:
            raise LookupError(f"`{name}` could be {' or '.join(found)}")
        if not found:
            from difflib import get_close_matches

            close = get_close_matches(name, by_label, n=1)
            raise LookupError(f"no student `{name}`" + "".join(f". Is it `{c}`?" for c in close))
        return next(iter(found.values()))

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
        (lambda one: {one.name}, lambda row: {row.login, row.id, row.name}),
        (lambda one: {_id(one.name)}, _ids),
        (lambda one: {_id(one.name.removeprefix(prefix))}, _ids),
        (_names, _names),
        (lambda one: {folded(one.name.removeprefix(prefix))}, _names),
        (lambda one: {_id(one.id)}, _ids),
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
            if options := {row for key in keys for row in index.get(key, ())}:
                fits.setdefault(at, options)
                if len(options) == 1 and not options & taken:
                    claims[min(options)].append(at)
        matches |= {ats[0]: row for row, ats in claims.items() if len(ats) == 1}
        if len(matches) == len(found):
            break
    return matches, fits


def _known_as(row: Student) -> set[str]:
    return _ids(row) | _names(row)


def _merged(own: Student, row: Student) -> Student:
    return Student(**{f: getattr(row, f) or getattr(own, f) for f in Student.__struct_fields__})


def _data_id(platform: Platform, student: Student, handin: Handin) -> str:
    if platform in ("folder", "Gradescope"):
        return handin.students[0].email or handin.students[0].name
    return student.login or student.email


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
