"""Give an iteration more steps, to see whether it was on its way to the answer."""

from collections.abc import Sequence
from math import isfinite, nan

from grader.grading.attempts import holds, is_frozen, remedied, should_change
from grader.grading.records import Attempt, Decided, Inquiry, Outcome, Trial
from grader.plan.record import Plan
from grader.values.precision import agrees, numbers

MORE_STEPS = (2, 5, 20, 100, 1000)
"""Multiples of the script's own."""
ENOUGH_STEPS = 5
"""An iteration that converged on the visible data does so on some other with this multiple."""
NEAR = 1e-3
"""How far off an iteration may end and still go to a person, as a share of the value or of 1."""


def slow_iteration(plan: Plan, trial: Trial, values: Sequence[int]) -> Inquiry[Decided]:
    """A student can choose the number of steps only for the data that they see."""
    moving = [index for index in values if _is_approximation(trial.attempts, index)]
    longer = []
    for attempt in trial.attempts if len(trial.attempts) == len(plan.cases) else ():
        if error(attempt, moving):
            attempt = yield from iterated(plan, trial, attempt, moving)
        longer.append(attempt)
        if not (moving := [index for index in moving if is_near(attempt, index)]):
            break
    line = trial.facts.remedies.get("iterates", 0)
    decided = {}
    for index in moving if longer else ():
        if not holds(longer, index):
            decided[index] = Outcome("unchecked", "approximate", line)
        elif (yield from _had_a_head_start(plan, trial, index)):
            decided[index] = Outcome("unchecked", "head-start", line)
        else:
            decided[index] = Outcome("right")
    return decided


def _had_a_head_start(plan: Plan, trial: Trial, index: int) -> Inquiry[bool]:
    """A loop that starts at the typed answer needs far more steps wherever the answer differs."""
    others = [each for each in trial.attempts if should_change([trial.visible, each], index)]
    if any(each.right[index] for each in others):
        return False
    for each in others:
        if holds((yield from remedied(plan, trial, [each.case], "iterates", ENOUGH_STEPS)), index):
            return False
    return bool(others)


def iterated(plan: Plan, trial: Trial, before: Attempt, values: Sequence[int]) -> Inquiry[Attempt]:
    """The attempt with ever more steps, until it is right or they no longer bring it nearer."""
    best = before
    for times in MORE_STEPS:
        longer = yield from remedied(plan, trial, [before.case], "iterates", times)
        if not longer or not error(longer[0], values) <= error(best, values):
            break
        if times > MORE_STEPS[0] and error(longer[0], values) == error(best, values):
            break
        if not error(best := longer[0], values):
            break
    return best


def error(attempt: Attempt, values: Sequence[int]) -> float:
    """The largest miss among some values, beyond what rounding explains."""
    misses = [0.0]
    for index in values:
        seen, value = numbers(attempt.found[index].items), attempt.answer.values[index]
        if len(seen) != len(value.items):
            return nan
        if not attempt.right[index]:
            misses += [abs(a - b) for a, b in zip(seen, numbers(value.items), strict=True)]
    return max(misses) if all(map(isfinite, misses)) else nan


def is_near(attempt: Attempt, index: int) -> bool:
    value = attempt.answer.values[index]
    slack = NEAR * max([1, *map(abs, numbers(value.items))])
    return agrees(attempt.found[index].items, value.items, value.places, slack)


def _is_approximation(attempts: Sequence[Attempt], index: int) -> bool:
    """A word or a count that a longer loop puts right was not slow to converge, but wrong."""
    values = [attempt.answer.values[index] for attempt in attempts]
    return (
        all(value.numeric for value in values)
        and any(number % 1 for value in values for number in numbers(value.items))
        and all(attempt.found[index].items for attempt in attempts)
        and not is_frozen(attempts, index)
    )
