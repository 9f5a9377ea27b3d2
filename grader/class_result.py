"""The outcome of grading a class. Every class report renders this and nothing else."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from grader.result import Result

Platform = Literal["folder", "Canvas", "Moodle", "Gradescope"]


class Student(Struct, frozen=True):
    """What the download and the roster say about one student."""

    name: str
    login: str = ""
    email: str = ""
    sis_id: str = ""
    """The institution's own number for the student."""
    canvas_id: str = ""
    moodle_id: str = ""
    """The participant number, which differs from one Moodle assignment to the next."""
    section: str = ""
    submitted: datetime | None = None
    extension: datetime | None = None
    has_work: bool = False
    """Whether the platform says that something was handed in."""
    grade: str = ""
    """What the platform's gradebook held when it was downloaded."""

    @property
    def id(self) -> str:
        return self.canvas_id or self.moodle_id or self.sis_id


class Sheet(Struct, frozen=True):
    """A gradebook as downloaded from a platform, and where the grades go in it."""

    platform: Platform
    header: list[str]
    rows: list[list[str]]
    """Moodle's only, which wants them all back."""
    grade: int
    max_grade: float | None
    feedback: int | None = None


class Standing(Struct, frozen=True):
    """One student's results for the whole assignment."""

    label: str
    """Unique in the class, and the `student` of each result."""
    student: Student
    results: tuple[Result, ...]
    total: float | None
    """Weighted, out of the class's `max_total`. None while any result has no score."""
    days_late: int
    page: str
    """The student's own page, from the output folder."""
    paths: tuple[str, ...]
    """Where each result's file lies in the download, or nothing if none was graded."""


class Listed(Struct, frozen=True):
    """What became of one file in the download."""

    path: str
    student: str
    outcome: Literal["graded", "module", "ignored", "not graded", "refused"]
    reason: str


class Alike(Struct, frozen=True):
    """Students whose code for one exercise is much the same."""

    exercise: str
    students: tuple[str, ...]
    share: float
    """The least part of their distinctive code that any of them shares with a neighbour."""


class Move(Struct, frozen=True):
    """A score that differs from the last run's, or a student who has come or gone."""

    student: str
    exercise: str
    before: float | Literal["not listed"] | None
    after: float | Literal["not listed"] | None


class ClassResult(Struct, frozen=True, kw_only=True):
    title: str
    platform: Platform
    roster: Platform | None
    """Where the roster came from, if there was one."""
    max_total: float
    standings: tuple[Standing, ...]
    files: tuple[Listed, ...]
    alike: tuple[Alike, ...]
    notices: tuple[str, ...]
    """What the instructor should know before trusting the gradebook."""
    sandboxed: bool
    sheet: Sheet | None = None

    @property
    def results(self) -> list[Result]:
        return [result for standing in self.standings for result in standing.results]
