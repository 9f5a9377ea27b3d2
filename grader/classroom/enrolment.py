"""Everything about a class that is settled before any code runs."""

from collections.abc import Collection
from datetime import datetime
from pathlib import Path

from msgspec import Struct, structs

from grader.class_result import Listed, Platform, Student
from grader.classroom.assignment import Assignment
from grader.classroom.decisions import Ruling, read_overrides
from grader.classroom.late import days_late
from grader.classroom.people import Member, enrolled_in, finder, members
from grader.errors import GraderError
from grader.intake.choose import Chosen, choose, listing
from grader.intake.drafts import Unchosen
from grader.intake.layout import Download, Handin, canvas_people, recognise
from grader.intake.names import OTHER_ARCHIVE, stem
from grader.intake.roster import Roster, read_roster
from grader.intake.targets import Target, target
from grader.intake.tree import list_files
from grader.result import Note
from grader.text import clipped

NO_DATA_ID = Note(
    "",
    "This exercise gives each student their own data, and the roster has no id for this one.",
    "Your instructor will add it and grade again.",
)
NOT_DOWNLOADED = Note("", "Moodle lists a submission, but the download has no file for it.")


class Work(Struct, frozen=True):
    """One student's work, ready to run."""

    member: Member
    choices: list[Chosen | Unchosen]
    """For each of the assignment's exercises."""
    days_late: int
    rulings: dict[str, Ruling]


class Enrolment(Struct, frozen=True):
    platform: Platform
    roster: Roster | None
    works: list[Work]
    files: list[Listed]
    notices: list[str]


def enrol(
    assignment: Assignment,
    submissions: Path,
    *,
    student: Student | None = None,
    roster_file: Path | None = None,
    overrides_file: Path | None = None,
    leave: Collection[Path] = (),
) -> Enrolment:
    """Read a class's download or, given a `student`, that one student's work."""
    exercises = [part.exercise for part in assignment.parts]
    policy = assignment.policy
    timed = bool(policy.deadline or policy.penalty)
    roster = read_roster(roster_file, assignment.title, timed) if roster_file else None
    if student:
        download = Download("folder", [Handin([student], list_files(submissions, leave))], [])
    else:
        files = list_files(submissions, [*leave, *(Path(e.folder) for e in exercises)])
        download = recognise(files, _exercise_names(assignment), enrolled_in(roster))
    everyone = members(download, roster)
    if not any(member.handin for member in everyone):
        raise GraderError(f"{submissions}: found no submissions.{_why_none(download)}")
    personal = next((exercise.id for exercise in exercises if exercise.per_student), None)
    if personal and not roster and download.platform in ("Canvas", "Moodle"):
        raise GraderError(
            f"{personal} gives each student their own data, and a {download.platform} download "
            "does not hold the ids that students know. Give --roster too."
        )
    find = finder(everyone)
    extensions: dict[str, datetime] = {}
    for name, time in policy.extensions.items():
        try:
            extensions[find(name).label] = time
        except LookupError as error:
            if not student:
                raise GraderError(f"extensions: {error}") from None
    max_scores = {exercise.id: exercise.max_score for exercise in exercises}
    rulings = read_overrides(overrides_file, find, max_scores) if overrides_file else {}

    targets = [
        target(e.id, e.title, e.starter, e.expected_stdout, part.file)
        for part, e in zip(assignment.parts, exercises, strict=True)
    ]
    claimed = {id(member.handin) for member in everyone}
    unclaimed = [
        f for handin in download.handins if id(handin) not in claimed for f in handin.files
    ]
    listed = [
        listing(file, "not code, and in no student's name")
        for file in download.strays + unclaimed
        if file.ignored or not file.path.endswith("/")
    ]
    works = []
    for member in everyone:
        ruled = rulings.get(member.label, {})
        known = student or member.enrolled or member.student.id or member.student.email
        choices, own = _choices(member, targets, ruled, "" if known else member.alias)
        listed += [structs.replace(file, student=member.label) for file in own]
        for at, exercise in enumerate(exercises):
            if exercise.per_student and not member.data_id and isinstance(choices[at], Chosen):
                choices[at] = Unchosen("review", NO_DATA_ID)
        extension = extensions.get(member.label, member.student.extension)
        handin = member.handin
        days = days_late(policy, member.student.submitted, handin.late, extension) if handin else 0
        works.append(Work(member, choices, days, ruled))
    listed.sort(key=lambda file: (file.path, file.student))
    notices = _notices(assignment, download.platform, roster, everyone)
    return Enrolment(download.platform, roster, works, listed, notices)


def _exercise_names(assignment: Assignment) -> dict[str, str]:
    """The id for each name that picks out one exercise: its own, and that of its `file`."""
    words = [stem(part.file).strip("*_- ") for part in assignment.parts]
    names = {part.exercise.id: part.exercise.id for part in assignment.parts}
    for word, part in zip(words, assignment.parts, strict=True):
        if words.count(word) == 1 and len(word) > 1 and not word.isdigit():
            names.setdefault(word, part.exercise.id)
    return names


def _why_none(download: Download) -> str:
    files = download.strays + [file for handin in download.handins for file in handin.files]
    causes = [f" {file.path} {file.refused}." for file in files if file.refused]
    causes += [
        f" {file.path} is a {found[0]} archive, and only zips are read. Unpack it first."
        for file in files
        if (found := OTHER_ARCHIVE.search(file.path))
    ]
    return "".join(causes[:3])


def _choices(
    member: Member, targets: list[Target], rulings: dict[str, Ruling], folder: str
) -> tuple[list[Chosen | Unchosen], list[Listed]]:
    picks = {id: ruling for id, ruling in rulings.items() if ruling.override.file}
    files = member.handin.files if member.handin else []
    if member.student.has_work and not files:
        return [Unchosen("review", NOT_DOWNLOADED)] * len(targets), []
    try:
        picked = {id: ruling.override.file for id, ruling in picks.items()}
        return choose(files, targets, picked, folder)
    except LookupError as error:
        exercise, cause = error.args
        raise GraderError(f"{picks[exercise].where}{cause}") from None


def _notices(
    assignment: Assignment, platform: Platform, roster: Roster | None, everyone: list[Member]
) -> list[str]:
    policy = assignment.policy
    present = [member for member in everyone if member.handin]
    notices = []
    if roster and (strangers := [member.label for member in present if not member.enrolled]):
        notices.append(f"Graded, but not on the roster: {clipped(', '.join(strangers), 300)}.")
    if platform == "Moodle" and not (roster and roster.platform == "Moodle"):
        notices.append("For a file that Moodle imports, give its grading worksheet as --roster.")
    if roster and roster.platform == "Canvas" and not roster.sheet:
        notices.append(
            f'The Canvas gradebook has no one column named "{assignment.title}", so Canvas will '
            "ask where the grades go. --title names the column."
        )
    if platform == "Canvas" and not any(member.student.id for member in present):
        notices.append("This download is anonymous, and Canvas imports no grades for one.")
    elif platform == "Canvas":
        if unknown := [m.label for m in present if not (m.student.id or m.student.login)]:
            names = clipped(", ".join(unknown), 300)
            notices.append(f"Left out of canvas.csv, with no id: {names}. A --roster can give one.")
    elif platform == "folder" and (odd := [m.alias for m in present if canvas_people([m.alias])]):
        names = clipped(", ".join(odd), 300)
        notices.append(f"Named as on Canvas, but the rest is not a Canvas download: {names}.")
    untimed = [member.label for member in present if not member.student.submitted]
    if platform == "Canvas":
        if policy.penalty and any(m.handin and m.handin.late for m in present) and untimed:
            notices.append("Canvas marks work late without a time, which counts as one day.")
    elif policy.penalty and not policy.deadline:
        notices.append("No late penalty was applied, because there is no deadline.")
    elif policy.deadline and untimed:
        who = "anyone" if len(untimed) == len(present) else clipped(", ".join(untimed), 300)
        notices.append(
            f"No time of submission is known for {who}, so the deadline was not applied. "
            "A roster can give times in a `submitted` column."
        )
    return notices
