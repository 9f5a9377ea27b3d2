"""Grade one submission: run it, then compare, explain and score each part, in that order."""

from functools import cached_property
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from grader import cache
from grader.exercise.record import Exercise
from grader.feedback.evidence import Evidence, Searches
from grader.feedback.explain import explain
from grader.grading.cascade import examine
from grader.grading.first_run import first_run
from grader.grading.own_fit import OwnFit
from grader.grading.records import Comparison, Examined, Inquiry, Trial
from grader.grading.schedule import Schedule
from grader.grading.verdict import is_stopped
from grader.plan.inputs import input_of, program_for
from grader.plan.parts import plans_of, probe_for
from grader.plan.record import Plan
from grader.result import Assessment, Plot, Result, Verdict
from grader.sandbox.backend import Backend
from grader.submission import Submission
from grader.writeup import Judged, blank, written_up

if TYPE_CHECKING:
    from grader.feedback.faulty_line.quantities import Quantities


class Judge:
    """Grades submissions against one plan, and shares the slower work between them."""

    def __init__(self, plan: Plan, *, explains: bool = True) -> None:
        """Unless it `explains`, its results have their verdicts and scores, but no notes."""
        self.plan, self._explains = plan, explains
        self._gathered: Quantities | None = None
        self._parts = [
            own for own in plans_of(plan) if not (own.part and own.part.kind == "written")
        ]

    def assess(self, backend: Backend, submission: Submission) -> Assessment:
        plan = self.plan
        if submission.shared and not plan.shared:
            return self._of_shared_files.assess(backend, submission)
        with Schedule(backend, program_for(plan.exercise, submission, plan.probe)) as schedule:
            first = first_run(plan, schedule, submission)
            return schedule.conduct(self.judging(submission, first))

    def judging(self, submission: Submission, first: Trial) -> Inquiry[Assessment]:
        """All that follows the `first` run. An exercise with no parts is its own one part."""
        located: Searches = {}
        if self._explains and not all(first.visible.right):  # A homework has no values of its own.
            from grader.feedback.foresight import located_ahead

            uncompared = Examined(self.plan, first, Comparison("wrong", ()))
            located = yield from located_ahead(self._evidence(submission, uncompared))
        parts = yield from examine(self._parts, first, lambda: self._own_fit)
        judged = []
        for part in parts:
            judged.append((yield from self._explained(submission, part, located)))
        assessment = written_up(self.plan.exercise, submission, first, judged)
        plot = self._plot(parts[0].trial) if self.plan.plot else None
        return replace(assessment, result=replace(assessment.result, plot=plot))

    def _explained(
        self, submission: Submission, part: Examined, located: Searches
    ) -> Inquiry[Judged]:
        is_right = part.comparison.verdict == "passed" and not is_stopped(part.trial)
        if is_right or not self._explains:
            return Judged(part, [], None, [])
        evidence = replace(self._evidence(submission, part), located=located)
        return Judged(part, *(yield from explain(evidence)))

    def _evidence(self, submission: Submission, part: Examined) -> Evidence:
        own_fit = lambda: self._own_fit  # noqa: E731
        return Evidence(
            part.plan, submission, part.trial, part.comparison, own_fit, self._quantities
        )

    def _quantities(self) -> "Inquiry[Quantities]":
        """Only a wrong script needs them, so they are no part of the plan."""
        from grader.feedback.faulty_line.quantities import Quantities, Quantity

        key = "quantities", self.plan.exercise.digest
        if not self._gathered and (stored := cache.read(key)):
            self._gathered = Quantities(msgspec.msgpack.decode(stored, type=list[Quantity]))
        if not self._gathered:
            from grader.feedback.faulty_line.gathering import gather

            self._gathered = Quantities((yield from gather(self.plan)))
            cache.write(key, msgspec.msgpack.encode(self._gathered.all))
        return self._gathered

    @cached_property
    def _of_shared_files(self) -> "Judge":
        return Judge(replace(self.plan, shared=True))

    @cached_property
    def _own_fit(self) -> OwnFit:
        return OwnFit(self.plan)

    def _plot(self, trial: Trial) -> Plot | None:
        plot, visible = self.plan.plot, trial.visible
        beta = self.plan.coefficient_values
        if not self.plan.exercise.show_expected:
            return None
        if not (plot and beta) or any(visible.found[index].items is None for index in beta):
            return plot
        own = plot if all(visible.right[index] for index in beta) else self._own_fit.plot(visible)
        return replace(plot, student_fitted=own.fitted, student_curve=own.curve) if own else plot


def unmarked(backend: Backend, exercise: Exercise, submission: Submission) -> Result:
    """What a submission gives on the visible data. `passed` means only that all of it ran.

    It runs as a script, so that a function's `__main__` block does.
    """
    from grader.feedback.endings import endings

    with Schedule(backend, program_for(exercise, submission, probe_for(exercise))) as schedule:
        facts, run = schedule.begin(replace(input_of(exercise, exercise.data), call=None))
    notes = endings(exercise, submission, facts, run)
    verdict: Verdict = "limit" if run.limit else "error" if notes else "passed"
    return blank(exercise, submission, verdict, notes, run)
