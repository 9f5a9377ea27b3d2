"""Whose each file is, from the way that each platform lays out its download."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import datetime

from msgspec import Struct, structs

from grader.class_result import Platform, Student
from grader.errors import GraderError
from grader.intake import metadata, platforms
from grader.intake.names import GROUPING, SCRIPT, is_own_name, name_pattern, stem
from grader.intake.platforms import GRADESCOPE, Enrolled, Upload, platform_of
from grader.intake.tree import MOST_ZIP_DEPTH, File, is_zip, unzipped

CLASS_FOLDER = re.compile(r"submissions|students|class\b|download|export", re.IGNORECASE)
MOST_GROUPS = 20
"""More zips than this side by side are students' own, and are not searched for a class."""
MOST_GROUP_DEPTH = 3
MOST_RECEIPT = 2**20


class Handin(Struct, frozen=True):
    """Everything from one student, or from one group."""

    students: list[Student]
    files: list[File]
    late: bool = False
    """Marked late by Canvas, which does not say by how much."""
    doubtful: bool = False
    """A loose file that is not code: a student's only if the roster has its name."""
    by_platform: bool = False
    """Whether the platform named it, and it was not added to the download by hand."""
    earlier: tuple[File, ...] = ()
    """The files of attempts that a later one replaced."""


class Download(Struct, frozen=True):
    platform: Platform
    handins: list[Handin]
    strays: list[File]
    """Nobody's files."""
    title: str = ""
    """The assignment's name on the platform, if the download gives it."""


def recognise(files: list[File], exercises: Mapping[str, str], enrolled: Enrolled) -> Download:
    """Divide a class's files among its students. `exercises` maps their names to their ids."""
    strays = [file for file in files if _escapes(file)]
    files, outside = _unwrap([file for file in files if not _escapes(file)], exercises, enrolled)
    strays += outside
    files = _ungrouped(files, exercises, enrolled)
    if len(exercises) > 1:
        files = [_student_first(file, exercises) for file in files]
    units = _units(files)
    strays += [file for file in files if file.ignored and "/" not in file.name]
    platform = _platform(units)
    uploads = platforms.uploads(platform, units, enrolled, lambda top: _receipt(units[top][0]))
    handins = list(_uploaded(uploads, units))
    if platform == "Gradescope":
        handins += _gradescope(units, strays)
    titles = {upload.assignment for upload in uploads.values() if platform == "Blackboard"}
    # What the platform did not name was added by hand, such as a file that came by email.
    for handin in _plain(units):
        if platform == "Brightspace" and handin.doubtful and handin.files[0].name == "index.html":
            strays.append(structs.replace(handin.files[0], ignored="Brightspace's list of files"))
        else:
            handins.append(handin)
    return Download(platform, handins, strays, titles.pop() if len(titles) == 1 else "")


def _escapes(file: File) -> bool:
    return bool(file.refused and re.match(r"/|[A-Za-z]:/|\.\./", file.name))


def _units(files: list[File]) -> dict[str, list[File]]:
    """The files under each name at the top, leaving out litter that lies there."""
    units = defaultdict(list)
    for file in files:
        top, slash, _ = file.name.partition("/")
        if top and (slash or not file.ignored):
            units[top].append(file)
    return units


def _is_work(top: str, files: list[File]) -> bool:
    """Whether a name at the top is a folder, code or a zip, rather than a note or a roster."""
    first = files[0]
    return bool(first.name != top or SCRIPT.search(top) or is_zip(first) or first.refused)


def _owner(top: str, files: list[File]) -> str:
    return stem(top) if files[0].name == top else top


def _below(files: list[File], prefix: str = "") -> list[File]:
    """Files named from inside their top folder. A loose file keeps its name."""
    return [structs.replace(file, name=prefix + file.name.split("/", 1)[-1]) for file in files]


def _unwrap(
    files: list[File], exercises: Collection[str], enrolled: Enrolled
) -> tuple[list[File], list[File]]:
    """Look inside folders and zips that wrap the whole class. Also gives what lay beside them."""
    found: tuple[list[File], list[File]] = files, []
    outside: list[File] = []
    zips = 0
    while _platform(units := _units(files)) == "folder":
        work = [top for top in units if _is_work(top, units[top])]
        if len(work) != 1 or enrolled(_owner(work[0], units[work[0]])):
            break
        top, inside = work[0], units[work[0]]
        if is_zip(inside[0]) and inside[0].name == top and (zips := zips + 1) < MOST_ZIP_DEPTH:
            inside = unzipped(inside, only_outer=True)
        if inside[0].name == top or any(file.name == f"{top}/.git" for file in inside):
            break
        outside += [file for file in files if file.name.partition("/")[0] != top]
        files = _below(inside)
        if _is_class(top, _units(files), exercises):
            found = files, list(outside)
    return found


def _is_class(folder: str, units: dict[str, list[File]], exercises: Collection[str]) -> bool:
    """Whether a lone folder holds a class, and not the work of a class of one."""
    if _platform(units) != "folder" or CLASS_FOLDER.search(folder):
        return True
    work = [top for top in units if _is_work(top, units[top])]
    own = sum(is_own_name(stem(top), exercises) for top in work)
    return len(work) > 1 and own * 2 < len(work)


def _ungrouped(
    files: list[File], exercises: Mapping[str, str], enrolled: Enrolled, depth: int = 0
) -> list[File]:
    """Bring students up out of sections, `late` folders and downloads that lie side by side."""
    units = _units(files)
    owners = {top: _owner(top, unit) for top, unit in units.items() if _is_work(top, unit)}
    beside = set(owners.values())
    few_zips = not depth and sum(is_zip(unit[0]) for unit in units.values()) <= MOST_GROUPS
    lifted: dict[str, list[File]] = {}
    for top, owner in owners.items():
        unit, grouping = units[top], bool(GROUPING.match(owner))
        zipped = unit[0].name == top and is_zip(unit[0])
        if (unit[0].name == top and not zipped) or (top in exercises and len(exercises) > 1):
            continue
        if platform_of(top) or GRADESCOPE.fullmatch(top) or enrolled(owner):
            continue
        if zipped and (few_zips or grouping):
            with suppress(OSError):  # reported when the student's files are read
                unit = unzipped(unit, only_outer=True)
        if unit[0].name == top or any(file.name == f"{top}/.git" for file in unit):
            continue
        inside = _below(unit)
        if depth < MOST_GROUP_DEPTH:
            inside = _ungrouped(inside, exercises, enrolled, depth + 1)
        twin = not depth and len(owners) > len(beside) == 1  # a zip and its unpacked copy
        if twin:
            inside, outside = _unwrap(inside, exercises, enrolled)
            inside += [file for file in outside if file.ignored or not file.path.endswith("/")]
        inner = _units(inside)
        names = {
            _loose_owner(name, exercises)[0] or _owner(name, inner[name])
            for name in inner
            if _is_work(name, inner[name])
        }
        known = set(filter(enrolled, names))
        if (
            max(len(known), platforms.people_in(inner)) > (0 if grouping else 1)
            or (known and known == names and known.isdisjoint(beside))
            or metadata.NAME in inner
            or (twin and _is_class(owner, inner, exercises))
            or (zipped and len(names) > 1 and names <= beside)
        ):
            lifted[top] = inside
    kept = [file for file in files if file.name.partition("/")[0] not in lifted]
    return kept + [file for inside in lifted.values() for file in inside]


def _loose_owner(name: str, exercises: Mapping[str, str]) -> tuple[str, str]:
    """The student in a name such as `ada_q1.py`, and the word that names the exercise."""
    if len(exercises) < 2 or not SCRIPT.search(name):
        return "", ""
    pairs = ((name_pattern(word).sub("", stem(name)).strip(" _-."), word) for word in exercises)
    return min(pairs, key=lambda pair: len(pair[0]))


def _student_first(file: File, exercises: Mapping[str, str]) -> File:
    """Rename `exercise/ada.py` and `ada_exercise.py` to lie in a folder of the student's."""
    top, slash, rest = file.name.partition("/")
    if slash and top in exercises:
        top = exercises[top]
        if not rest or (file.ignored and "/" not in rest):
            return structs.replace(file, name=rest)
        student, inner, below = rest.partition("/")
        name = f"{student}/{top}/{below}" if inner else f"{stem(student)}/{top}/{student}"
        return structs.replace(file, name=name) if inner or SCRIPT.search(rest) else file
    if slash or not SCRIPT.search(top) or platform_of(top):
        return file
    student, word = _loose_owner(top, exercises)
    # The assignment's `file` is matched whole, so a folder must say which exercise this is for.
    folder = f"{exercises[word]}/" if exercises[word] != word else ""
    return structs.replace(file, name=f"{student}/{folder}{top}") if student else file


def _platform(units: dict[str, list[File]]) -> Platform:
    if any(map(GRADESCOPE.fullmatch, units)) and metadata.NAME in units:
        return "Gradescope"
    work = sum(bool(platform_of(top)) or _is_work(top, unit) for top, unit in units.items())
    return platforms.named_by(units, work)


def _receipt(file: File) -> str:
    with suppress(GraderError, OSError):  # the file names say enough without it
        if file.size <= MOST_RECEIPT and not file.refused:
            return file.read()[:1000].decode(errors="replace")
    return ""


def _uploaded(uploads: Mapping[str, Upload], units: dict[str, list[File]]) -> Iterator[Handin]:
    """Take what the platform named out of `units`, as each student's last attempt."""
    tops: dict[Student, list[str]] = defaultdict(list)
    for top, upload in uploads.items():
        tops[upload.student].append(top)
    for student, own in tops.items():
        in_order = sorted((uploads[top] for top in own), key=lambda one: (one.attempt, one.version))
        last = {upload.assignment: upload.attempt for upload in in_order}
        files, earlier = [], []
        for top in own:
            upload = uploads[top]
            for file in units.pop(top):
                name = (upload.file + file.name.removeprefix(top)).lstrip("/")
                if not upload.file and file.name == top:
                    files.append(structs.replace(file, ignored="the platform's receipt"))
                elif upload.attempt == last[upload.assignment]:
                    files.append(structs.replace(file, name=name, version=upload.version))
                else:
                    earlier.append(structs.replace(file, name=name))
        if isinstance(time := in_order[-1].attempt, datetime):
            student = structs.replace(student, submitted=time, has_work=True)
        yield Handin([student], files, in_order[-1].late, by_platform=True, earlier=tuple(earlier))


def _gradescope(units: dict[str, list[File]], strays: list[File]) -> Iterator[Handin]:
    submitters: dict[str, list[Student]] = {}
    for file in units.pop(metadata.NAME):
        strays.append(structs.replace(file, ignored="read for names and times"))
        submitters |= metadata.read_submitters(file)
    seen: set[tuple[str, ...]] = set()

    def age(folder: str) -> float:
        time = submitters[folder][0].submitted
        return -time.timestamp() if time else 0

    for folder in sorted(filter(submitters.get, submitters), key=age):
        files = _below(units.pop(folder, []))
        named = {(one.name, one.id, one.email): one for one in submitters[folder]}
        if students := [one for key, one in named.items() if key not in seen]:
            seen |= named.keys()
            yield Handin(students, files, by_platform=True)
        else:
            strays += [structs.replace(f, ignored="replaced by a later submission") for f in files]


def _plain(units: dict[str, list[File]]) -> Iterator[Handin]:
    files: dict[str, list[File]] = defaultdict(list)
    certain = set()
    for top, unit in units.items():
        student = _owner(top, unit)
        files[student] += _below(unit)
        if _is_work(top, unit):
            certain.add(student)
    for student in files:
        yield Handin([Student(student)], files[student], doubtful=student not in certain)
