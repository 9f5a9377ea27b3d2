"""What `run_autograder` starts on Gradescope, to grade the one submission there."""

import sys
from pathlib import Path

import msgspec

from grader.api import Grader
from grader.class_result import Student
from grader.classroom import totals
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
    created_at: str | None = None
    users: list[User] | None = None


def student_of(root: Path) -> Student:
    """The first submitter, whose data a group shares. An instructor's test run has none."""
    path = root / "submission_metadata.json"
    try:
        metadata = msgspec.json.decode(path.read_bytes() if path.exists() else b"{}", type=Metadata)
        submitted = read_time(metadata.created_at) if metadata.created_at else None
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise GraderError(f"{path.name}: cannot read it: {error}") from None
    user = metadata.users[0] if metadata.users else User()
    return Student(
        user.name or "student",
        email=user.email or "",
        sis_id=str(user.sid or ""),
        submitted=submitted,
    )


def graded(root: Path, visibility: str, sandbox: bool) -> bytes:
    assignment = load_assignment(root / "source")
    (work,) = enrol(assignment, root / "submission", student=student_of(root)).works
    with Grader(sandbox, jobs=1, private=[root / "submission", root / "results"]) as grader:
        results = totals.marked(assignment, work, grader.grade, sandbox)
    return gradescope.render(results, totals.scales(assignment), visibility)


def main(root: Path, visibility: str, sandbox: bool) -> None:
    try:
        report = graded(root, visibility, sandbox)
    except (GraderError, OSError) as error:
        # Only instructors see this stream, and a spec's error may quote its answers.
        print(f"Error: {error}", file=sys.stderr)
        report = gradescope.failure()
    (root / "results").mkdir(exist_ok=True)
    write_atomically(root / "results" / "results.json", report)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3] == "confined")
