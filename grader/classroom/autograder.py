"""What `run_autograder` starts on Gradescope, to grade the one submission there."""

import sys
from pathlib import Path

import msgspec

from grader.api import Grader
from grader.class_result import Student
from grader.classroom import marking
from grader.classroom.assignment import load_assignment
from grader.classroom.enrolment import enrol
from grader.errors import GraderError
from grader.files import write_atomically
from grader.intake.dates import read_time
from grader.reports import gradescope


class User(msgspec.Struct):
    name: str | None = None
    email: str | None = None
    sid: str | int | None = None


class Metadata(msgspec.Struct):
    created_at: str = ""
    users: list[User] = []


def student_of(root: Path) -> Student:
    """The first submitter, whose data a group shares. An instructor's test run has none."""
    path = root / "submission_metadata.json"
    metadata = (
        msgspec.json.decode(path.read_bytes(), type=Metadata) if path.exists() else Metadata()
    )
    user = metadata.users[0] if metadata.users else User()
    return Student(
        user.name or "student",
        email=user.email or "",
        sis_id=str(user.sid or ""),
        submitted=read_time(metadata.created_at) if metadata.created_at else None,
    )


def main(root: Path, visibility: str, sandbox: bool) -> None:
    assignment = load_assignment(root / "source")
    (work,) = enrol(assignment, root / "submission", student=student_of(root)).works
    with Grader(sandbox, jobs=1, private=[root / "submission", root / "results"]) as grader:
        results = marking.marked(assignment, work, grader.grade, sandbox)
    (root / "results").mkdir(exist_ok=True)
    report = gradescope.render(results, marking.scales(assignment), visibility)
    write_atomically(root / "results" / "results.json", report)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), sys.argv[2], sys.argv[3] == "confined")
    except GraderError as error:
        # With no results, Gradescope reports a failed run and shows the instructor this.
        sys.exit(f"Error: {error}")
