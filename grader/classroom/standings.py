"""Run the scripts that an output folder has no result for, and give each student's standing."""

import threading
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.class_result import Standing
from grader.classroom import totals
from grader.classroom.assignment import Assignment
from grader.classroom.enrolment import Work
from grader.classroom.output import Output
from grader.classroom.publish import page_names, stage_page
from grader.exercise.record import Exercise
from grader.intake.choose import Chosen
from grader.reports import html
from grader.reports.highlight import highlighted
from grader.result import Result
from grader.submission import Submission

Progress = Callable[[int, int], None]
"""Told how many students are done, and out of how many that need grading."""


def grade_works(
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
