"""Run a submission on as few data sets as will settle its result.

One process runs them all, because forking costs more than a typical script does. A failure that
shows only on hidden data is then confirmed in a fresh process, and under each other reading of
where the script keeps its data, before it counts.
"""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from grader.judge.attempts import (
    Attempt,
    Facts,
    Trial,
    attempt,
    failures,
    is_frozen,
    without_own_tests,
)
from grader.judge.dependence import is_likely
from grader.plan.record import Case, Plan
from grader.sandbox.backend import Backend
from grader.sandbox.records import Input, Program, Run
from grader.submission import Submission

MOST_LIMITS = 3
"""Each limit costs seconds, so after this many no further reading is tried."""


def facts_of(reported: object) -> Facts:
    return msgspec.convert(reported or {}, Facts)


def run_all(sandbox: Backend, program: Program, inputs: Sequence[Input]) -> list[Run]:
    with sandbox.session(program, inputs[0]) as session:
        rest = session.run(inputs[1:]) if inputs[1:] and not session.first.limit else []
        return [session.first, *rest]


def hold_trial(sandbox: Backend, plan: Plan, submission: Submission) -> Trial:
    program = Program(
        submission.source,
        submission.modules,
        plan.probe,
        plan.exercise.limits,
        submission.cells,
        plan.exercise.packages,
    )
    return Runs(sandbox, plan, program).trial()


class Runs:
    def __init__(self, sandbox: Backend, plan: Plan, program: Program) -> None:
        self.sandbox, self.plan, self.program = sandbox, plan, program
        self.hidden = plan.cases[1:]
        self.examples = [plan.example] if plan.example else []
        self.limits = 0

    def trial(self) -> Trial:
        plan, first = self.plan, self.plan.cases[0]
        with self.sandbox.session(self.program, first.input) as session:
            facts = facts_of(session.facts)
            self.visible = visible = attempt(plan, first, session.first)
            if not (visible.run.finished or visible.answered) or not self.hidden:
                return Trial(facts, (visible,))
            if plan.exercise.typed_data and not facts.sites:
                # Every run would be the same program.
                same = [attempt(plan, case, visible.run, visible) for case in self.hidden]
                shown = attempt(plan, plan.example, visible.run, visible) if plan.example else None
                return Trial(facts, (visible, *same), shown)
            # The example may be shown, so it must run before any hidden data enters the process.
            wanted = self.examples * (not all(visible.right))
            example = self._attempts(wanted, session.run([case.input for case in wanted]))
            hidden = self._attempts(self.hidden, session.run([case.input for case in self.hidden]))
            remedied = {}
            if not self.limits and not all(all(a.right) for a in (visible, *hidden)):
                for habit in facts.remedies.keys() & {"iterates", "rounds-early"}:
                    given = [
                        replace(c.input, swap=c.input.swap | {"edits": [("remedy", habit, 0)]})
                        for c in plan.cases
                    ]
                    remedied[habit] = self._attempts(plan.cases, session.run(given))

        reading = 0
        if self._faults(hidden):
            example = self._fresh(self.examples, reading)
            if not self._faults(hidden) <= (self._faults(example) if example else set()):
                hidden = self._fresh(self.hidden, reading)
        for other in range(1, facts.readings):
            if not self._lost(hidden) or self.limits >= MOST_LIMITS:
                break
            runs = run_all(self.sandbox, self.program, _inputs(self.hidden, other))
            if self._lost(again := self._attempts(self.hidden, runs)) < self._lost(hidden):
                hidden, reading = again, other
        if reading and (self._faults(hidden) or not all(visible.right)):
            example = self._fresh(self.examples, reading)
        attempts = tuple(without_own_tests(plan, (visible, *hidden)))
        return Trial(facts, attempts, next(iter(example), None), remedied)

    def _attempts(self, cases: Sequence[Case], runs: Sequence[Run]) -> list[Attempt]:
        self.limits += any(run.limit for run in runs)
        pairs = zip(cases, runs, strict=False)
        return [attempt(self.plan, case, run, self.visible) for case, run in pairs]

    def _fresh(self, cases: Sequence[Case], reading: int) -> list[Attempt]:
        def runs() -> Iterator[Run]:
            for given in _inputs(cases, reading):
                yield (run := run_all(self.sandbox, self.program, [given])[0])
                if run.limit:
                    return

        return self._attempts(cases, list(runs()))

    def _faults(self, others: Sequence[Attempt]) -> set[int]:
        """The values that hold on the visible data but not on these, with -1 for their form."""
        visible = self.visible
        held = [index for index, right in enumerate(visible.right) if right]
        faults = {index for index in held if self._misses(others, index)}
        if all(visible.right) and visible.tidy and any(all(a.right) and not a.tidy for a in others):
            faults.add(-1)
        return faults

    def _lost(self, hidden: Sequence[Attempt]) -> int:
        """How many times a value that holds on the visible data does not on the hidden."""
        held = [index for index, right in enumerate(self.visible.right) if right]
        unrun = (len(self.hidden) - len(hidden)) * len(held)
        return unrun + sum(self._misses(hidden, index) for index in held)

    def _misses(self, others: Sequence[Attempt], index: int) -> int:
        attempts = [self.visible, *others]
        if others and others[0].case.answer is None:
            is_scored = others[0].case is self.hidden[0]
            unlikely = is_scored and not is_likely(self.plan, attempts, index)
            if unlikely or is_frozen(attempts, index):
                return len(others)
        return len(failures(attempts, index))


def _inputs(cases: Sequence[Case], reading: int) -> list[Input]:
    inputs = (case.input for case in cases)
    return [replace(i, swap=i.swap | {"reading": reading}) if i.swap else i for i in inputs]
