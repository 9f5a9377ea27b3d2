"""Give the child's workbench its orders, within one submission's budget.

The budget is counted in runs and steps, so the result is the same on a busy machine. A step is one
statement in a loop or a function, or one turn of a comprehension.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from grader.feedback.evidence import Evidence
from grader.feedback.faulty_line.goal import Goal, shown_cases
from grader.feedback.faulty_line.observations import Observations
from grader.feedback.faulty_line.quantities import Quantities
from grader.feedback.faulty_line.records import Editing, Hit, Replacing, Trace, Tried
from grader.grading.records import Inquiry, Process, Request
from grader.plan.record import Plan
from grader.sandbox.records import Run

T = TypeVar("T")
Experiment = Replacing | Editing

MOST_RUNS = 2500
MOST_STEPS = 1_200_000
"""For all of a submission's experiments. A library, or a large array, counts as steps too."""
STEPS_TO_TRACE = 400_000
_RUNS_AN_ORDER, _STEPS_AN_ORDER = 500, 120_000
"""So that each stays far inside the time limit."""
_LEAST_STEPS_EACH, _LEAST_STEPS_IF_PROLONGED = 2000, 20_000
"""For one run, and for one that may go on past a crash, or past where a loop ends too soon."""
_PLAIN_STEP = 0.5
"""What a step on Python's own numbers is charged as. They are quicker than numpy's."""
_FEW_STEPS, _SHORT_RUN = 50, 1000
_NUMBERS_A_STEP, _CALLS_A_STEP = 400, 5


def setting_of(evidence: Evidence) -> dict[str, Any]:
    """What each order says about where the script keeps its data, and gives its results."""
    plan, swap = evidence.plan, {"reading": evidence.trial.reading}
    function = plan.exercise.function
    results = [[f"{function}()", function]] if function else []
    labels = [value.label for value in plan.answer.values]
    if plan.part:
        called = [key for name in plan.terms.names for key in (f"{name}()", name)]
        results = [called if plan.part.calls else [label] for label in labels]
    origins = (found.origin for found in evidence.visible.found if found.origin)
    feeds = sorted({first for origin in origins for first, _ in origin.feeds})
    return swap | {"locate": {"results": results, "part": {"labels": labels, "feeds": feeds}}}


def ordered(setting: dict[str, Any], **order: Any) -> dict[str, Any]:
    return setting | {"locate": setting["locate"] | order}


def trace_in(run: Run) -> Trace | None:
    trace = _read(run, Trace)
    return trace if trace and trace.is_whole else None


def _read(run: Run, record: type[T]) -> T | None:
    try:
        return msgspec.convert(run.findings, record)
    except msgspec.ValidationError:
        return None


def traces(plan: Plan, setting: dict[str, Any]) -> Inquiry[list[Trace]]:
    """In a process that has seen no hidden data, and has yet to be told any right value."""
    found: list[Trace] = []
    for case in shown_cases(plan):
        # The first run also makes the calls that a library needs only once.
        swap = ordered(setting, in_full=False, steps_each=STEPS_TO_TRACE, counts_calls=bool(found))
        process: Process = "any" if found else "clean"
        runs = yield Request((case,), swap, process, locating=True)
        if not (runs and (trace := trace_in(runs[0]))):
            return []
        found.append(trace)
    return found


class Bench:
    """Runs experiments in the process that `traces` began."""

    def __init__(
        self,
        plan: Plan,
        setting: dict[str, Any],
        traced: Sequence[Trace],
        quantities: Quantities,
    ) -> None:
        self._cases, self._setting, self._quantities = shown_cases(plan), setting, quantities
        self._aim: list[dict[str, Any]] = []
        steps = max(trace.steps for trace in traced)
        in_calls, in_loops = (each // _CALLS_A_STEP for each in traced[1].calls)
        in_each = in_loops / max(traced[1].steps, _FEW_STEPS)
        self._pace = in_each + (_PLAIN_STEP if traced[1].is_plain else 1)
        """What each of this script's steps is charged as."""
        is_cut_short = any(trace.failed for trace in traced)
        least = _LEAST_STEPS_IF_PROLONGED if is_cut_short else _LEAST_STEPS_EACH
        self._common = {
            "is_long": steps * self._pace > _SHORT_RUN,
            "steps_each": max(least // (1 + in_each), 3 * steps),
            "steps_if_prolonged": max(_LEAST_STEPS_IF_PROLONGED // (1 + in_each), 3 * steps),
        }
        self._observations = Observations(traced, plan.exercise.prompt)
        self._ahead, self._steps = traced[1].ahead, traced[1].steps
        unseen = max(in_calls - in_each * traced[1].steps, 0)
        self._unseen = unseen + max(trace.size for trace in traced) // _NUMBERS_A_STEP
        self._runs_left, self._steps_left = MOST_RUNS, float(MOST_STEPS)
        self._steps_for_edits = self._steps_left * 0.7
        """A long iteration has few runs, and the search for cures could use them all."""
        self.finished: set[Experiment] = set()
        """Those that the budget did not cut short, for the present goal."""

    @property
    def is_spent(self) -> bool:
        return self._runs_left < MOST_RUNS // 50 or self._steps_left < MOST_STEPS // 100

    def price(self, statement: int) -> float:
        """Of a run that changes it, where a whole run costs 1. One after a long loop is cheap."""
        ahead = self._ahead[statement] if statement < len(self._ahead) else self._steps
        return (_SHORT_RUN + self._pace * ahead) / (_SHORT_RUN + self._pace * self._steps)

    def aim(self, goal: Goal) -> None:
        """From now on an experiment hits if it makes the goal's needed values right."""
        self.finished.clear()
        self._aim = [
            {"wanted": own, "needed": goal.needed, "first": goal.first, "turn": goal.turn}
            | {"confirms": case != goal.case}
            for case, own in enumerate(msgspec.to_builtins(goal.wanted))
        ]

    def hits(
        self,
        case: int,
        experiments: Sequence[Experiment],
        *,
        first_only: bool = False,
        share: float = 1,
    ) -> Inquiry[list[tuple[Experiment, Hit]]]:
        """Carry out as many as this share of what is left allows, or up to the first that hits."""
        found: list[tuple[Experiment, Hit]] = []
        keep = self._runs_left * (1 - share), self._steps_left * (1 - share)
        waiting = list(experiments)
        if share < 1 and all(isinstance(each, Replacing) for each in waiting):
            keep = keep[0], max(keep[1], self._steps_for_edits)
        while waiting and self._runs_left > keep[0] and self._steps_left > keep[1]:
            steps = min(self._steps_left - keep[1], _STEPS_AN_ORDER)
            runs = min(self._runs_left - keep[0], _RUNS_AN_ORDER, steps / (self._unseen + 1))
            order = self._order(case, waiting)
            swap = ordered(
                self._setting, **order, runs=runs, steps=steps / self._pace, first_only=first_only
            )
            (run,) = yield Request((self._cases[case],), swap, locating=True)
            if not (tried := _read(run, Tried)):
                self._runs_left = 0  # It hung inside a library, or ended its own process.
                break
            self._runs_left -= max(tried.runs, MOST_RUNS // 200)
            self._steps_left -= tried.steps * self._pace + tried.runs * self._unseen
            done = len(experiments) - len(waiting)
            hits = (replace(hit, experiment=done + hit.experiment) for hit in tried.hits)
            found += [(experiments[hit.experiment], hit) for hit in hits if _fits(hit, experiments)]
            if found and first_only:
                break
            # One that a whole order does not finish is given up.
            self.finished.update(waiting[: tried.done])
            waiting = waiting[max(tried.done, 1) :]
        return found

    def _order(self, case: int, experiments: Sequence[Experiment]) -> dict[str, Any]:
        used = {at for each in experiments if isinstance(each, Replacing) for at in each.quantities}
        values = ((at, self._quantities.all[at].values[case]) for at in used)
        order = self._common | self._aim[case]
        order["experiments"] = msgspec.to_builtins(experiments)
        order["quantities"] = {at: (seen.shape, seen.numbers) for at, seen in values}
        if edits := [each for each in experiments if isinstance(each, Editing)]:
            order["observed"] = self._observations.about(e.statement for e in edits if e.cost)
        return order


def _fits(hit: Hit, experiments: Sequence[Experiment]) -> bool:
    if hit.experiment >= len(experiments):
        return False
    experiment = experiments[hit.experiment]
    return isinstance(experiment, Editing) or hit.which in experiment.quantities
