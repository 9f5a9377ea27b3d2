"""Which data sets a submission is run on, just as it was written.

A failure that shows only on hidden data counts once it has been confirmed in a new process, and
under each other reading of where the script keeps its data.
"""

from collections.abc import Sequence

from grader.grading.attempts import attempt, attempts_on, failures, is_frozen
from grader.grading.records import Attempt, Facts, Inquiry, Process, Request, Trial
from grader.plan.record import Case, Plan

MOST_LIMITS = 3
"""Each limit costs seconds, so after this many no further reading is tried."""


def hold_trial(plan: Plan, facts: Facts, visible: Attempt) -> Inquiry[Trial]:
    cases, examples = plan.cases[1:], (plan.example,) if plan.example else ()
    if not (cases and may_earn(visible)):
        return Trial(facts, (visible,))
    if plan.exercise.typed_data and not (facts.sites or plan.part) and facts.readings < 2:
        # Every run would be the same program.
        same = [attempt(plan, case, visible.run, visible) for case in cases + examples]
        return Trial(facts, (visible, *same[: len(cases)]), same[-1] if examples else None)
    if plan.part and all(found.items is None for found in visible.found):
        return Trial(facts, (visible,))
    if visible.run.limit:
        return Trial(facts, (visible, *(yield from _past_limits(plan, visible))))

    def ask(request: Request) -> Inquiry[list[Attempt]]:
        return attempts_on(plan, visible, request)

    example = yield from example_at_once(plan, visible)
    is_wrong = bool(example)
    hidden = yield from ask(Request(cases))
    process: Process = "any"
    if faults := _faults(visible, hidden):
        example = yield from ask(Request(examples, process="own"))
        if not faults <= _faults(visible, example):
            process = "own"  # The script may carry something over from one run to the next.
            hidden = yield from ask(Request(cases, process=process))

    reading, limits = 0, sum(bool(each.run.limit) for each in (*example, *hidden))
    for other in range(1, facts.readings):
        if not _lost(plan, visible, hidden) or limits >= MOST_LIMITS:
            break
        # Most readings cure nothing, which each value's first miss is enough to show.
        firsts = _first_misses(visible, hidden)
        probes = tuple(case for case in cases if any(case is first for first in firsts.values()))
        again = yield from ask(Request(probes, {"reading": other}, process))
        limits += any(each.run.limit for each in again)
        if not any(
            each.case is firsts[index] and not _misses(visible, [each], index)
            for each in again
            for index in firsts
        ):
            continue
        again = yield from ask(Request(cases, {"reading": other}, process))
        if _lost(plan, visible, again) < _lost(plan, visible, hidden):
            hidden, reading = again, other
    if reading and (is_wrong or _faults(visible, hidden)):
        example = yield from ask(Request(examples, {"reading": reading}, "own"))
    elif reading:
        example = []
    return Trial(facts, (visible, *hidden), next(iter(example), None), reading)


def example_at_once(plan: Plan, visible: Attempt) -> Inquiry[list[Attempt]]:
    """A script that is seen to be wrong runs it before any hidden data, which saves a process."""
    if not (plan.example and visible.run.finished) or all(visible.right):
        return []
    return (yield from attempts_on(plan, visible, Request((plan.example,), process="clean")))


def may_earn(visible: Attempt) -> bool:
    """Whether the visible run leaves anything to check.

    Other data would take as long to reach a limit again, which only a whole answer is worth.
    """
    if visible.run.limit:
        return all(visible.right)
    return visible.run.finished or any(found.items is not None for found in visible.found)


def _past_limits(plan: Plan, visible: Attempt) -> Inquiry[list[Attempt]]:
    hidden: list[Attempt] = []
    for case in plan.cases[1:]:
        hidden += yield from attempts_on(plan, visible, Request((case,)))
        if not all(hidden[-1].right):
            break
    return hidden


def _held(visible: Attempt) -> list[int]:
    return [index for index, right in enumerate(visible.right) if right]


def _faults(visible: Attempt, others: Sequence[Attempt]) -> set[int | str]:
    """What holds on the visible data but not on these: values, or the form of the output."""
    faults: set[int | str] = {index for index in _held(visible) if _misses(visible, others, index)}
    if all(visible.right) and visible.tidy and any(all(a.right) and not a.tidy for a in others):
        faults.add("form")
    return faults


def _lost(plan: Plan, visible: Attempt, hidden: Sequence[Attempt]) -> set[tuple[int, int]]:
    """Each value that holds on the visible data, with each case on which it does not."""
    unrun = plan.cases[1 + len(hidden) :]
    return {
        (index, id(case))
        for index in _held(visible)
        for case in (*unrun, *(each.case for each in _misses(visible, hidden, index)))
    }


def _first_misses(visible: Attempt, hidden: Sequence[Attempt]) -> dict[int, Case]:
    misses = ((index, _misses(visible, hidden, index)) for index in _held(visible))
    return {index: attempts[0].case for index, attempts in misses if attempts}


def _misses(visible: Attempt, others: Sequence[Attempt], index: int) -> Sequence[Attempt]:
    attempts = [visible, *others]
    if others and others[0].case.answer is None and is_frozen(attempts, index):
        return others
    return failures(attempts, index)
