"""Whose each file is, from the way that each platform lays out its download."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress

from msgspec import Struct, structs

from grader.class_result import Platform, Student
from grader.intake import metadata
from grader.intake.names import GROUPING, SCRIPT, is_own_name, name_pattern, stem
from grader.intake.tree import MOST_ZIP_DEPTH, File, is_zip, unzipped

CANVAS = re.compile(
    r"(?:(?P<late_anonymous>LATE_)?(?P<anonymous>anon_[a-z0-9]+)"
    r"|(?P<name>.*?)_(?P<late>LATE_)?(?P<id>\d+))"
    r"_(?:(?P<version>\d{1,18})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))",
    re.IGNORECASE | re.DOTALL,
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL)
GRADESCOPE = re.compile(r"submission_\d+")
CLASS_FOLDER = re.compile(r"submissions|students|class\b|download|export", re.IGNORECASE)
MOST_GROUPS = 20
"""More zips than this side by side are students' own, and are not searched for a class."""
MOST_GROUP_DEPTH = 3

Enrolled = Callable[[str], bool]
"""Whether the roster has a student of this name."""


class Handin(Struct, frozen=True):
    """Everything from one student, or from one group."""

    students: list[Student]
    files: list[File]
    late: bool = False
    """Marked late by Canvas, which does not say by how much."""
    doubtful: bool = False
    """A loose file that is not code: a student's only if the roster has its name."""


class Download(Struct, frozen=True):
    platform: Platform
    handins: list[Handin]
    strays: list[File]
    """Nobody's files."""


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
    handins: list[Handin] = []
    if platform == "Canvas":
        handins += _canvas(units)
    elif platform == "Moodle":
        handins += _moodle(units)
    elif platform == "Gradescope":
        handins += _gradescope(units, strays)
    # What the platform did not name was added by hand, such as a file that came by email.
    handins += _plain(units)
    return Download(platform, handins, strays)


def canvas_people(names: Collection[str]) -> set[str]:
    """The ids in those names that Canvas can hardly have failed to write."""
    named = filter(None, map(CANVAS.fullmatch, names))
    uploads = {
        found["version"]: found["id"] for found in named if not is_own_name(found["name"] or "", ())
    }
    return {id for upload, id in uploads.items() if len(id or "") > 2 and len(upload or "") > 3}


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
        if any(form.fullmatch(top) for form in (CANVAS, MOODLE, GRADESCOPE)) or enrolled(owner):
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
        moodle = {found["id"] for name in inner if (found := MOODLE.fullmatch(name))}
        if (
            max(len(known), len(moodle), len(canvas_people(inner))) > (0 if grouping else 1)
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
    if slash or not SCRIPT.search(top) or CANVAS.fullmatch(top) or MOODLE.fullmatch(top):
        return file
    student, word = _loose_owner(top, exercises)
    # The assignment's `file` is matched whole, so a folder must say which exercise this is for.
    folder = f"{exercises[word]}/" if exercises[word] != word else ""
    return structs.replace(file, name=f"{student}/{folder}{top}") if student else file


def _platform(units: dict[str, list[File]]) -> Platform:
    if any(map(GRADESCOPE.fullmatch, units)) and metadata.NAME in units:
        return "Gradescope"
    if any("_assignsubmission_" in top and MOODLE.fullmatch(top) for top in units):
        return "Moodle"
    named = [found for top in units if (found := CANVAS.fullmatch(top))]
    people = {found.group("name", "id", "anonymous") for found in named}
    uploads = {found.group("id", "anonymous", "version") for found in named}
    # `ada_2026_01_hw.py` and `hw_1_2_ada.py` fit the pattern, but their numbers tell nobody apart.
    if len(people) > len({person[1:] for person in people}) or len(uploads) == 1 < len(named):
        return "folder"
    others = sum(_is_work(top, units[top]) and not CANVAS.fullmatch(top) for top in units)
    return "Canvas" if len(named) > others or len(canvas_people(units)) > 1 else "folder"


def _canvas(units: dict[str, list[File]]) -> Iterator[Handin]:
    files: dict[Student, list[File]] = defaultdict(list)
    marks: dict[Student, list[tuple[int, bool]]] = defaultdict(list)
    for top in list(units):
        if found := CANVAS.fullmatch(top):
            person = found["anonymous"] or found["name"] or found["id"]
            student = Student(person, canvas_id=found["id"] or "")
            name, version = found["file"] or found["entry"], int(found["version"] or 0)
            for file in units.pop(top):
                inner = name + file.name.removeprefix(top)
                files[student].append(structs.replace(file, name=inner, version=version))
            marks[student].append((version, bool(found["late"] or found["late_anonymous"])))
    for student in files:
        yield Handin([student], files[student], late=max(marks[student])[1])


def _moodle(units: dict[str, list[File]]) -> Iterator[Handin]:
    files: dict[Student, list[File]] = defaultdict(list)
    for top in list(units):
        if found := MOODLE.fullmatch(top):
            for file in units.pop(top):
                name = (found["file"] + file.name.removeprefix(top)).lstrip("/")
                student = Student(found["name"], moodle_id=found["id"])
                files[student].append(structs.replace(file, name=name))
    return (Handin([student], files[student]) for student in files)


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
            yield Handin(students, files)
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
