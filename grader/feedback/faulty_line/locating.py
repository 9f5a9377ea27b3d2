"""From a wrong script to the statements at which it goes wrong."""

from functools import cache, partial
from typing import NamedTuple

from grader.feedback.evidence import Evidence, Question
from grader.feedback.faulty_line.blame import Blame, blamed, rivals
from grader.feedback.faulty_line.findings import Findings, Repair
from grader.feedback.faulty_line.flow import Flow
from grader.feedback.faulty_line.goal import Goal, goal_of, shown_cases
from grader.feedback.faulty_line.orders import Bench, setting_of, traces
from grader.feedback.faulty_line.search import Search
from grader.grading.records import Inquiry

MOST_FAULTS = 3


class Located(NamedTuple):
    goal: Goal
    findings: Findings
    blame: Blame | None
    """None where no line was confirmed."""
    rivals: list[Repair]
    """If that is because two lines are as good a place for a mend, theirs."""

    @property
    def cured(self) -> list[int]:
        """The values that were wrong, and that the fault accounts for."""
        right = {self.goal.first}
        if blame := self.blame:
            right.update(blame.repair.edit.right if blame.repair else ())
            right.update(blame.cure.right if blame.cure else ())
        return [index for at, index in enumerate(self.goal.values) if at in right - self.goal.right]


def locate(evidence: Evidence, question: Question) -> Inquiry[list[Located]]:
    """A search for the first wrong value, and for each that the faults so far do not explain."""
    plan, setting = evidence.plan, setting_of(evidence)
    wrong, is_named = list(question.wrong), question.is_named
    traced = (yield from traces(plan, setting)) if shown_cases(plan) else []
    if not (traced and (goal := goal_of(evidence, wrong, traced))):
        return []
    quantities = yield from evidence.quantities()
    flow = Flow(traced, quantities, cache(partial(_trust, evidence)))
    bench = Bench(plan, setting, traced, quantities)
    located: list[Located] = []
    while goal and len(located) < MOST_FAULTS:
        findings = Findings(flow, quantities, goal)
        scene = yield from Search(findings, bench, is_named=is_named).run()
        blame, named_before = blamed(scene), [each.blame and each.blame.line for each in located]
        # The right value on that line has left this output wrong, so there is another fault.
        is_spent = blame and not blame.repair and blame.line in named_before
        last = Located(goal, findings, None if is_spent else blame, [] if blame else rivals(scene))
        if last.blame and last.blame.repair:  # It may turn out to mend the earlier values too.
            located = [each for each in located if not set(each.cured).issubset(last.cured)]
        located.append(last)
        wrong = [index for index in wrong if index not in last.cured]
        goal = goal_of(evidence, wrong, traced) if wrong and last.blame else None
    return located


def _trust(evidence: Evidence, line: int) -> float:
    """A line that the student was given, or that the solution has too, is seldom the faulty one."""
    exercise = evidence.plan.exercise
    is_solved = evidence.is_copied(line, exercise.solution)
    if not evidence.is_copied(line, exercise.starter):
        return is_solved
    # A starter may hold a fault on purpose, and only a solution can tell.
    return 4 if is_solved else 0 if exercise.solution.strip() else 2
