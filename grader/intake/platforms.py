"""What each platform says in the names that it gives to a download's files and folders."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from itertools import takewhile

from msgspec import Struct

from grader.class_result import Platform, Student
from grader.errors import GraderError
from grader.intake.dates import read_time
from grader.intake.names import is_own_name

CANVAS = re.compile(
    r"(?:(?P<late_anonymous>LATE_)?(?P<anonymous>anon_[a-z0-9]+)"
    r"|(?P<name>.*?)_(?P<late>LATE_)?(?P<id>\d+))"
    r"_(?:(?P<version>\d{1,18})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))",
    re.IGNORECASE | re.DOTALL,
)
CANVAS_QUIZ = re.compile(
    r"(?P<name>[-\w]*?)(?P<id>\d+)_question_(?P<question>\d+)_\d+_(?P<file>.+)", re.DOTALL
)
MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL
)
"""The default group has no number."""
BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<date>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)"
    r"(?:_(?P<file>.+)|\.txt)",
    re.DOTALL,
)
"""The word before the date is `attempt`, in the site's language."""
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-(?P<folder>\d+) - (?P<name>.+?) ?- "
    r"(?P<date>\d{4}-\d\d-\d\d|\d\d?-\d\d?-\d{4}|[^-]*?\b\d{4}\b[^-\d]*?),?\s"
    r"(?P<hour>\d\d?)[_:.h\s]{0,3}(?P<minute>\d\d)(?P<half>\s?[ap]\.?\s?m\.?)?(?: - (?P<file>.+))?",
    re.IGNORECASE | re.DOTALL,
)
AUTOLAB = re.compile(r"(?P<email>[^@\s]+@[^@\s_]+)_(?P<version>\d{1,6})_(?P<file>.+)", re.DOTALL)
GRADESCOPE = re.compile(r"submission_\d+")
UNMISTAKABLE: dict[Platform, re.Pattern[str]] = {
    "Moodle": MOODLE,
    "Blackboard": BLACKBOARD,
    "Brightspace": BRIGHTSPACE,
    "Autolab": AUTOLAB,
    "Canvas": CANVAS_QUIZ,
}
"""Unlike a Canvas assignment's, which any name with two numbers in it fits."""
MOST_NAME = 500
"""Characters. No platform writes a longer name, and the patterns are slow on one."""

Enrolled = Callable[[str], bool]
"""Whether the roster has a student of this name or id."""


class Upload(Struct, frozen=True):
    """What a platform's name for one file or folder says."""

    student: Student
    """Who handed it in, which may be a group."""
    file: str
    """The student's own name for it. Empty for a folder, and for Blackboard's receipt."""
    version: int = 0
    """Canvas's number for the file, which is greater for a later one."""
    late: bool = False
    attempt: datetime | int = 0
    """Greater for a later attempt, where a download holds them all."""
    assignment: str = ""
    """Which of the platform's assignments it was handed in for, where the name says."""


def platform_of(name: str) -> Platform | None:
    """The platform that could have written a name."""
    if len(name) > MOST_NAME:
        return None
    for platform, form in UNMISTAKABLE.items():
        if form.fullmatch(name):
            return platform
    return "Canvas" if CANVAS.fullmatch(name) else None


def _fits(form: re.Pattern[str], names: Collection[str]) -> dict[str, re.Match[str]]:
    short = (name for name in names if len(name) <= MOST_NAME)
    return {name: found for name in short if (found := form.fullmatch(name))}


def named_by(names: Collection[str], work: int) -> Platform:
    """The platform that named a download's top. `work` of the names are folders, code or zips."""
    counts = Counter(map(platform_of, names))
    if counts["Moodle"]:
        return "Moodle"
    for platform, form in UNMISTAKABLE.items():
        if counts[platform] and len(_fits(form, names)) * 2 > min(work, 3):
            return platform
    named = _canvas(names, lambda _: False).values()
    people = {upload.student for upload in named}
    uploads = {(one.student.id or one.student.name, one.version) for one in named}
    # `ada_2026_01_hw.py` and `hw_1_2_ada.py` fit the pattern, but their numbers tell nobody apart.
    if len(people) > len({one.id or one.name for one in people}) or len(uploads) == 1 < len(named):
        return "folder"
    return "Canvas" if len(named) * 2 > work or len(canvas_people(names)) > 1 else "folder"


def people_in(names: Collection[str]) -> int:
    """How many students a platform can hardly have failed to name there."""
    named = [_fits(form, names).values() for form in UNMISTAKABLE.values()]
    fields = "id", "name", "head", "email"
    people = {tuple(map(found.groupdict().get, fields)) for fits in named for found in fits}
    return max(len(people), len(canvas_people(names)))


def canvas_people(names: Collection[str]) -> set[str]:
    """The ids in those names that Canvas can hardly have failed to write."""
    named = _canvas(names, lambda _: False).values()
    ids = {one.version: one.student.id for one in named if not is_own_name(one.student.name, ())}
    return {id for version, id in ids.items() if len(id) > 2 and version > 999}


def uploads(
    platform: Platform, names: Collection[str], enrolled: Enrolled, receipt: Callable[[str], str]
) -> dict[str, Upload]:
    """What each name says, if the platform wrote it. `receipt` reads the file of such a name."""
    if platform == "Canvas":
        return _canvas(names, enrolled) | _canvas_quiz(names, enrolled)
    if platform == "Blackboard":
        return _blackboard(names, enrolled, receipt)
    readers = {"Moodle": _moodle, "Brightspace": _brightspace, "Autolab": _autolab}
    fits = _fits(UNMISTAKABLE[platform], names) if platform in readers else {}
    return {name: readers[platform](found) for name, found in fits.items()}


def _canvas(names: Collection[str], enrolled: Enrolled) -> dict[str, Upload]:
    """`team_1_4101_90001_a.py` is a group's `a.py`, and `ada_4101_90001_1_a.py` her `1_a.py`."""
    fits = _fits(CANVAS, names)
    longer: dict[str, re.Match[str]] = {}
    numbers: dict[str, set[str]] = defaultdict(set)
    for name, found in fits.items():
        if found["id"] and not found["late"]:
            # The other reading, in which the first number is the end of the name.
            hidden = f"{name[: found.start('id') - 1]}\0{name[found.start('id') :]}"
            if (other := CANVAS.fullmatch(hidden)) and other["id"] == found["version"]:
                longer[name] = other
        numbers[found["name"]].add(found["id"] if name in longer else "")
    read = {}
    for name, found in fits.items():
        if other := longer.get(name):
            first, second = found["id"], other["id"]
            numbered = len(numbers[found["name"]]) > 1 and "" not in numbers[found["name"]]
            if enrolled(first) != enrolled(second):
                found = other if enrolled(second) else found
            elif len(first) < len(second) and (len(first) < 3 or numbered):
                found = other
        person = found["anonymous"] or found["name"].replace("\0", "_") or found["id"]
        read[name] = Upload(
            Student(person, canvas_id=found["id"] or ""),
            found["file"] or found["entry"],
            version=int(found["version"] or 0),
            late=bool(found["late"] or found["late_anonymous"]),
        )
    return read


def _canvas_quiz(names: Collection[str], enrolled: Enrolled) -> dict[str, Upload]:
    """Nothing divides the name from the id, so the roster decides for a name that ends in one."""
    fits = _fits(CANVAS_QUIZ, names)
    several = len({found["question"] for found in fits.values()}) > 1
    read = {}
    for name, found in fits.items():
        endings = (found["id"][at:] for at in range(len(found["id"])))
        id = next(filter(enrolled, endings), found["id"])
        student = Student(found["name"] + found["id"].removesuffix(id) or id, canvas_id=id)
        folder = f"question_{found['question']}/" * several
        read[name] = Upload(student, folder + found["file"])
    return read


def _moodle(found: re.Match[str]) -> Upload:
    return Upload(Student(found["name"], moodle_id=found["id"] or ""), found["file"])


def _blackboard(
    names: Collection[str], enrolled: Enrolled, receipt: Callable[[str], str]
) -> dict[str, Upload]:
    fits = _fits(BLACKBOARD, names)
    receipts = {found["head"]: receipt(name) for name, found in fits.items() if not found["file"]}
    heads = {found["head"] for found in fits.values()}
    parts = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    title = "_".join(part[0] for part in takewhile(lambda part: len(set(part)) == 1, parts))
    people = {head: _blackboard_user(head, title, receipts, enrolled) for head in heads}
    read = {}
    for name, found in fits.items():
        student, assignment = people[found["head"]]
        time = _time(name, f"{found['date']} {found['clock'].replace('-', ':')}")
        read[name] = Upload(student, found["file"] or "", attempt=time, assignment=assignment)
    return read


def _blackboard_user(
    head: str, title: str, receipts: Mapping[str, str], enrolled: Enrolled
) -> tuple[Student, str]:
    """Divide `<assignment>_<username>`, either of which may hold `_`."""
    endings = [head[gap.end() :] for gap in re.finditer("_", head)]
    stated = re.match(r"[^:\n]*: *(.*?) *\((\S+)\)\s*$", receipts.get(head, ""), re.MULTILINE)
    if stated and stated[2] in endings:
        student = Student(stated[1] or stated[2], login=stated[2])
    else:
        otherwise = head.removeprefix(f"{title}_") if title else endings[-1]
        student = Student(next(filter(enrolled, endings), otherwise))
    return student, head[: -len(student.login or student.name) - 1]


def _brightspace(found: re.Match[str]) -> Upload:
    clock = f"{found['hour']}:{found['minute']}{found['half'] or ''}"
    return Upload(
        Student(found["name"], brightspace_id=found["id"]),
        found["file"] or "",
        attempt=_time(found[0], f"{found['date']} {clock}"),
        assignment=found["folder"],
    )


def _autolab(found: re.Match[str]) -> Upload:
    student = Student(found["email"], email=found["email"])
    return Upload(student, found["file"], attempt=int(found["version"]))


def _time(name: str, text: str) -> datetime:
    try:
        return read_time(text)
    except ValueError as error:
        raise GraderError(f"{name}: {error}") from None
