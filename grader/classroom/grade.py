"""Grade a class into an output folder, running only what is not graded there already."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

import msgspec

from grader.class_result import Alike, ClassResult, Move, Standing, Student
from grader.classroom import totals
from grader.classroom.assignment import Assignment, load_assignment
from grader.classroom.decisions import BLANK
from grader.classroom.enrolment import Work, enrol
from grader.classroom.output import Output, output_folder
from grader.classroom.people import page_names
from grader.classroom.similarity import alike
from grader.errors import GraderError
from grader.exercise.record import Exercise
from grader.files import write_atomically
from grader.intake.choose import Chosen
from grader.intake.names import SCRIPT
from grader.intake.tree import STATE, is_zip, list_files
from grader.reports import class_page, gradebook, html, junit
from grader.result import Result
from grader.submission import Submission

Progress = Callable[[int, int], None]
"""Told how many students are done, and out of how many that need grading."""

UNCONFINED = "The sandbox was off, so these scripts ran with full access to the machine."

encode = msgspec.msgpack.encode
decode = msgspec.msgpack.Decoder(Result).decode


class Graded(msgspec.Struct, frozen=True):
    """A class's results, and how this run differed from the last."""

    class_result: ClassResult
    reused: int
    """Scripts that did not need to run again."""
    moves: tuple[Move, ...]
    kept: tuple[Path, ...]
    """Reports that somebody had edited, under their new names."""

    @property
    def results(self) -> list[Result]:
        return self.class_result.results


class Score(msgspec.Struct):
    student: str
    exercise: str
    score: float | None


class Scores(msgspec.Struct):
    """The part of an earlier `results.json` that a rerun compares with."""

    format: int
    results: list[Score]


def grade_class(
    assignment: Assignment | str | Path,
    submissions: str | Path,
    out: str | Path,
    *,
    roster: str | Path | None = None,
    overrides: str | Path | None = None,
    student: str | None = None,
    jobs: int | None = None,
    sandbox: bool = True,
    regrade: bool = False,
    progress: Progress = lambda done, count: None,
) -> Graded:
    """Grade a folder or zip of submissions and write the reports into `out`.

    `assignment` is an exercise, a folder of exercises or an assignment file. With `student`,
    all of `submissions` is that one student's work. `regrade` ignores earlier results.
    """
    if not isinstance(assignment, Assignment):
        assignment = load_assignment(assignment)
    if "" in (submissions, out):
        raise GraderError("the paths of the submissions and of the reports cannot be empty")
    submissions, out = Path(submissions), Path(out)
    if _is_mixed(submissions.resolve(), out.resolve()):
        raise GraderError(f"{out}: reports would be mixed with submissions. Choose another --out.")
    own_overrides = out / "overrides.yaml"
    if overrides is None and own_overrides.exists():
        overrides = own_overrides
    settings = [Path(path) for path in (roster, overrides) if path]
    enrolment = enrol(
        assignment,
        submissions,
        student=Student(student) if student else None,
        roster_file=Path(roster) if roster else None,
        overrides_file=Path(overrides) if overrides else None,
        leave=[out, *settings],
    )
    works = enrolment.works
    before = _earlier_scores(out / "results.json")
    with output_folder(out, recognised=before is not None) as output:
        groups = _similar(assignment, works)
        private = [submissions.resolve(), out.resolve()]
        standings, reused = _standings(
            assignment, works, output, private, jobs, sandbox, regrade, progress
        )
        graded = ClassResult(
            title=assignment.title,
            platform=enrolment.platform,
            roster=enrolment.roster.platform if enrolment.roster else None,
            max_total=assignment.points,
            standings=standings,
            files=tuple(enrolment.files),
            alike=groups,
            notices=(*([] if sandbox else [UNCONFINED]), *enrolment.notices),
            sandboxed=sandbox,
            sheet=enrolment.roster.sheet if enrolment.roster else None,
        )
        moves = _moves(before, graded.results) if before else ()
        reports = {"index.html": class_page.render, "junit.xml": junit.render}
        inputs = sha256(_version(assignment) + encode(graded)).digest()
        for name, render in (reports | gradebook.reports(graded)).items():
            output.stage(name, inputs, partial(render, graded))
        if moves:
            output.stage("changes.csv", encode(moves), partial(gradebook.changes, moves))
        kept = output.publish()
        if overrides is None and not own_overrides.exists():
            write_atomically(own_overrides, BLANK)
    return Graded(graded, reused, moves, tuple(kept))


def _is_mixed(submissions: Path, out: Path) -> bool:
    """Whether `out` holds anyone's work, which grading would then pass over."""
    if submissions in (out, out / "students"):
        return True
    if not (out.is_dir() and out.is_relative_to(submissions)):
        return False
    files = [file for file in list_files(out) if not file.ignored]
    if (out / STATE).exists():
        return any(SCRIPT.search(file.name) or is_zip(file) for file in files)
    return not all(
        file.name.endswith(("/", ".html", ".csv", ".json", ".xml", ".yaml")) for file in files
    )


def _moves(before: dict[tuple[str, str], float | None], results: list[Result]) -> tuple[Move, ...]:
    after = {(result.student, result.exercise): result.score for result in results}
    moves = (
        Move(*key, before.get(key, "not listed"), after.get(key, "not listed"))
        for key in after | before
    )
    return tuple(move for move in moves if move.before != move.after)


def _version(assignment: Assignment) -> bytes:
    """Changes with the grader's code, and so with its templates."""
    return assignment.parts[0].exercise.digest.encode()


def _earlier_scores(path: Path) -> dict[tuple[str, str], float | None] | None:
    with suppress(OSError, ValueError, RecursionError):
        scores = msgspec.json.decode(path.read_bytes(), type=Scores).results
        return {(entry.student, entry.exercise): entry.score for entry in scores}
    return None


def _similar(assignment: Assignment, works: Sequence[Work]) -> tuple[Alike, ...]:
    # The members of a group share one hand-in, and are no more alike than they should be.
    distinct = {id(work.member.handin): work for work in reversed(works)}.values()
    found = []
    for at, part in enumerate(assignment.parts):
        scripts = {
            work.member.label: (choice.submission.source, *choice.submission.modules.values())
            for work in distinct
            if isinstance(choice := work.choices[at], Chosen)
        }
        found += alike(part.exercise.id, part.exercise.starter, scripts)
    return tuple(found)


def _standings(
    assignment: Assignment,
    works: Sequence[Work],
    output: Output,
    private: list[Path],
    jobs: int | None,
    sandbox: bool,
    regrade: bool,
    progress: Progress,
) -> tuple[tuple[Standing, ...], int]:
    """Grade each student and stage their page. Also counts the scripts that were not run."""
    pages = page_names(work.member.label for work in works)
    stopping = threading.Event()

    def key(exercise: Exercise, script: Submission) -> bytes:
        whose = script.student if exercise.per_student else ""
        inputs = exercise.digest, sandbox, whose, script.file, script.source, script.modules
        return sha256(encode(inputs)).digest()

    def grade(exercise: Exercise, script: Submission) -> Result:
        if not (stored := known[this := key(exercise, script)]):
            result = warm.grade(exercise, script)
            stored = encode(result)
            # A script that died with the run has not earned that result.
            if result.verdict != "ungraded" and not stopping.is_set():
                output.remember(this, stored)
        return decode(stored)

    def stand(work: Work) -> Standing:
        member, results = work.member, totals.marked(assignment, work, grade, sandbox)
        page = f"students/{pages[member.label]}"
        inputs = _version(assignment) + encode(results)
        output.stage(page, inputs, partial(html.student_page, results))
        total = totals.total(assignment, results)
        paths = tuple(c.path if isinstance(c, Chosen) else "" for c in work.choices)
        return Standing(member.label, member.student, results, total, work.days_late, page, paths)

    keys = [[key(*run) for run in totals.runs(assignment, work)] for work in works]
    known = {one: None if regrade else output.recall(one) for own in keys for one in own}
    pending = [at for at, own in enumerate(keys) if not all(map(known.get, own))]
    done: dict[int, Standing] = {}
    if pending:
        from concurrent.futures import ThreadPoolExecutor, as_completed

        from grader.api import Grader

        html.environment().get_template("student.html")  # while the sandbox is still starting
        warm = Grader(sandbox=sandbox, jobs=jobs, private=private)
        # The sandbox closes first, which ends the scripts that the threads are waiting for.
        # The spare thread writes pages while the others wait.
        with ThreadPoolExecutor(warm.jobs + 1) as pool, warm:
            try:
                for part in assignment.parts:
                    warm.prepare(part.exercise)
                futures = {pool.submit(stand, works[at]): at for at in pending}
                for future in as_completed(futures):
                    done[futures[future]] = future.result()
                    progress(len(done), len(pending))
            finally:
                stopping.set()
                pool.shutdown(wait=False, cancel_futures=True)
    standings = tuple(done.get(at) or stand(work) for at, work in enumerate(works))
    return standings, sum(bool(known[one]) for own in keys for one in own)
