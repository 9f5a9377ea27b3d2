"""What the practice page can ask for. Each answer is JSON, with any HTML ready to show."""

import threading
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader
from msgspec import Struct
from msgspec.structs import replace

import grader
from grader import Exercise, Grader
from grader.errors import GraderError
from grader.intake.script import read_submission
from grader.reports import html, markdown
from grader.student import course, progress, workspace

JOBS = 6
"""Scripts that run at once. A tab runs at most two, so its endless loops hold up no other."""

Reply = dict[str, Any]


class NotFoundError(GraderError):
    """The course has no such exercise."""


class Edited(Struct, frozen=True):
    """What the editor holds."""

    source: str
    base: str = ""
    """The saved text that it was edited from."""


@cache
def templates() -> Environment:
    reports = html.environment()
    assert reports.loader
    own = FileSystemLoader(Path(__file__).with_name("templates"))
    return reports.overlay(loader=ChoiceLoader([own, reports.loader]))


def render(template: str, **values: Any) -> str:
    return templates().get_template(template).render(values)


class Practice:
    """One course, and the folder in which one student works on it."""

    def __init__(self, warm: Grader, exercises: Path | None, folder: Path, student: str) -> None:
        self.warm, self.exercises, self.folder, self.student = warm, exercises, folder, student
        self.paths: dict[str, Path] = {}
        self.writing: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def overview(self) -> Reply:
        rows = self._rows()
        following = course.up_next(self.folder, rows)
        return {"html": render("course.html", rows=rows, following=following, folder=self.folder)}

    def lesson(self, id: str) -> Reply:
        rows = self._rows()
        exercise = self._exercise(id)
        self.warm.prepare(
            exercise
        )  # finds the rest of an author's errors, and warms the first check
        ids = [row.id for row in rows]
        page = render(
            "lesson.html",
            exercise=exercise,
            plot=grader.data_plot(exercise),
            rows=rows,
            at=ids.index(id),
        )
        return {
            "html": page,
            "title": exercise.title,
            "path": str(workspace.script_path(self.folder, exercise)),
            "source": workspace.read(self.folder, exercise),
            "starter": exercise.starter,
            **self._hints(exercise),
        }

    def work(self, id: str) -> Reply:
        return {"source": workspace.read(self.folder, self._exercise(id))}

    def save(self, id: str, draft: Edited) -> Reply:
        exercise = self._exercise(id)
        with self.writing[id]:
            workspace.save(self.folder, exercise, draft.source, draft.base)
        self._remember(exercise)
        return {}

    def set_aside(self, id: str, draft: Edited) -> Reply:
        return {"file": workspace.set_aside(self.folder, self._exercise(id), draft.source)}

    def hint(self, id: str) -> Reply:
        exercise = self._exercise(id)
        seen = min(self._progress(id).hints + 1, len(exercise.hints))
        if not self._remember(exercise, hints=seen):
            raise GraderError(f"{self.folder / progress.FILE}: cannot write it")
        return self._hints(exercise)

    def run(self, id: str, draft: Edited) -> Reply:
        return self._outcome(id, draft, graded=False)

    def check(self, id: str, draft: Edited) -> Reply:
        return self._outcome(id, draft, graded=True)

    def _outcome(self, id: str, draft: Edited, graded: bool) -> Reply:
        exercise = self._exercise(id)
        with self.writing[id]:  # what is checked is the very file that will be handed in
            workspace.save(self.folder, exercise, draft.source, draft.base)
            submission = read_submission(workspace.script_path(self.folder, exercise))
        submission = replace(submission, student=self._student(id) or submission.student)
        result = (self.warm.grade if graded else self.warm.run)(exercise, submission)
        self._remember(exercise)
        if graded:
            progress.record(self.folder, result)
        return {
            "verdict": result.verdict,
            "html": render("outcome.html", result=result, graded=graded),
            "faults": [
                {"line": note.line, "message": note.message}
                for note in result.notes
                if note.line and not note.cell  # a cell's line is not the editor's
            ],
        }

    def _rows(self) -> list[course.Row]:
        rows = course.overview(self.folder, grader.catalog(self.exercises))
        self.paths = {row.id: Path(row.path) for row in rows}
        return rows

    def _exercise(self, id: str) -> Exercise:
        """Loaded anew each time, so that an author sees their edits. An id is never a path."""
        if id not in self.paths:
            self._rows()
        if id not in self.paths:
            raise NotFoundError(f"This course has no exercise named {id}.")
        exercise = grader.load(self.paths[id])
        if not exercise.per_student:
            return exercise
        if not self._student(id):
            raise GraderError(
                "Each student has their own data in this exercise. "
                "Stop the server, and run it again with --student ID."
            )
        return self.warm.for_student(exercise, self._student(id))

    def _progress(self, id: str) -> progress.Progress:
        return progress.read(self.folder).get(id, progress.Progress())

    def _student(self, id: str) -> str:
        return self.student or self._progress(id).student

    def _remember(self, exercise: Exercise, **changes: int) -> bool:
        student = self._student(exercise.id) if exercise.per_student else ""
        return progress.update(
            self.folder, exercise.id, spec=exercise.path, student=student, **changes
        )

    def _hints(self, exercise: Exercise) -> Reply:
        shown = exercise.hints[: self._progress(exercise.id).hints]
        return {
            "hints": [markdown.to_html(hint) for hint in shown],
            "hintsLeft": len(exercise.hints) - len(shown),
        }
