"""Grade a class into an output folder, running only what is not graded there already."""

import os
import threading
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.class_result import Alike, ClassResult, Move, Standing, Student
from grader.classroom import history, secret, totals
from grader.classroom.assignment import Assignment, load_assignment
from grader.classroom.decisions import BLANK
from grader.classroom.enrolment import Enrolment, Work, enrol
from grader.classroom.output import Output, output_folder
from grader.classroom.people import page_names
from grader.classroom.publish import publish, stage_page
from grader.classroom.similarity import alike
from grader.errors import GraderError
from grader.exercise.record import Exercise
from grader.files import write_atomically
from grader.intake.choose import Chosen
from grader.intake.drafts import Unchosen
from grader.intake.names import SCRIPT
from grader.intake.tree import STATE, is_zip, list_files
from grader.reports import html, uploads
from grader.reports.highlight import highlighted
from grader.result import Result
from grader.submission import Submission

Progress = Callable[[int, int], None]
"""Told how many students are done, and out of how many that need grading."""

UNCONFINED = "The sandbox was off, so these scripts ran with full access to the machine."
SEEDS_LOST = f"{history.FILE} was damaged, so the hidden data now grows from your own secret."
CI_SIGNS = ("CI", "GITHUB_ACTIONS", "GITLAB_CI", "TF_BUILD", "JENKINS_URL")
FALSE = ("", "0", "false")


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
    history.check_same_assignment(history.read_history(out), assignment)
    own_overrides = out / "overrides.yaml"
    if overrides is None and own_overrides.exists():
        overrides = own_overrides
    settings = [Path(path) for path in (roster, overrides) if path]
    enrolment = enrol(
        assignment,
        submissions,
        authors=[Student(student)] if student else [],
        roster_file=Path(roster) if roster else None,
        overrides_file=Path(overrides) if overrides else None,
        leave=[out, *settings],
    )
    sheet = enrolment.roster.sheet if enrolment.roster else None
    if sheet and sheet.max_grade:
        assignment = replace(assignment, points=sheet.max_grade)
    with output_folder(out) as output:
        before = history.read_history(out)
        history.check_same_assignment(before, assignment)  # now that no other run can write here
        if student and before.seeds:
            raise GraderError(
                f"{out}: holds a class's grades and the seeds of its hidden data. Choose another "
                "--out for one student's."
            )
        output.recognised = before.scores is not None
        seeds = secret.seeds_for(assignment, before.seeds)
        private = [submissions.resolve(), out.resolve(), secret.folder()]
        seeded = secret.seeded(assignment, seeds)
        standings, reused = _standings(
            seeded, enrolment.works, output, private, jobs, sandbox, regrade, progress
        )
        graded = _class_result(assignment, enrolment, standings, before, sandbox)
        moves = history.moves(before, graded.results)
        # Students get the folder that is made for one of them, or by CI.
        shared = bool(student) or any(os.environ.get(s, "") not in FALSE for s in CI_SIGNS)
        if student:
            graded = replace(graded, private={})
        kept = publish(output, graded, moves)
        history.record(before, assignment, enrolment.works, before.seeds if shared else seeds)
        if overrides is None and not own_overrides.exists():
            write_atomically(own_overrides, BLANK)
    return Graded(graded, reused, moves, tuple(kept))


def _class_result(
    assignment: Assignment,
    enrolment: Enrolment,
    standings: tuple[Standing, ...],
    before: history.History,
    sandbox: bool,
) -> ClassResult:
    roster = enrolment.roster
    sheet = roster.sheet if roster else None
    notices = [*([] if sandbox else [UNCONFINED]), *enrolment.notices]
    if before.damaged:
        notices.append(SEEDS_LOST)
    if outdated := history.outdated_scores(before, assignment, enrolment.works):
        notices.append(
            f"Your score still stands for {', '.join(outdated)}, whose work has changed since you "
            "set it. Remove the override to grade the new work, or edit it to confirm it."
        )
    if enrolment.platform == "Canvas" and (divided := uploads.divided_groups(standings)):
        notices.append(
            f"Left out of canvas.csv, since Canvas gives a whole group one grade and their totals "
            f"differ: {', '.join(divided)}. Name the group in the override, or enter them by hand."
        )
    return ClassResult(
        title=assignment.title,
        platform=enrolment.platform,
        roster=roster.platform if roster else None,
        max_total=assignment.points,
        standings=standings,
        files=tuple(enrolment.files),
        alike=_similar(assignment, enrolment.works),
        notices=tuple(notices),
        sandboxed=sandbox,
        sheet=sheet,
        scaled=bool(assignment.terms.points or (sheet and sheet.max_grade)),
        private={
            (work.member.label, part.exercise.id): choice.private
            for work in enrolment.works
            for part, choice in zip(assignment.parts, work.choices, strict=True)
            if isinstance(choice, Unchosen) and choice.private
        },
    )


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
        inputs = exercise.digest, sandbox, script  # Only a per-student script bears an id.
        return sha256(msgspec.msgpack.encode(inputs)).digest()

    def grade(exercise: Exercise, script: Submission) -> Result:
        if known[this := key(exercise, script)] and (result := output.recall(this)):
            return result
        result = warm.grade(exercise, script)
        # A script that died with the run has not earned that result.
        if result.verdict != "ungraded" and not stopping.is_set():
            output.remember(this, result)
        return result

    def stand(work: Work) -> Standing:
        member, results = work.member, totals.marked(assignment, work, grade, sandbox)
        page, total = f"students/{pages[member.label]}", totals.total(assignment, work, results)
        stage_page(output, page, results, total)
        return Standing(
            member.label,
            member.student,
            # Pictures are for the student's page. A class's would not fit in memory.
            tuple(replace(result, figures=()) for result in results),
            total.points,
            work.days_late,
            page,
            paths=tuple(c.path if isinstance(c, Chosen) else "" for c in work.choices),
            kept=total.kept,
            group=member.alias if member.grouped else "",
            enrolled=member.enrolled,
        )

    keys = [[key(*run) for run in totals.runs(assignment, work)] for work in works]
    known = {one: not regrade and bool(output.recall(one)) for own in keys for one in own}
    pending = [at for at, own in enumerate(keys) if not all(map(known.get, own))]
    done: dict[int, Standing] = {}
    if pending:
        from concurrent.futures import ThreadPoolExecutor, as_completed

        from grader.api import Grader

        # While the sandbox is still starting, and before each thread would do it for itself.
        html.environment().get_template("student.html")
        highlighted("")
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
    return standings, sum(known[one] for own in keys for one in own)
