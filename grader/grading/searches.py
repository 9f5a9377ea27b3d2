"""Recognise an honest search whose grid or bounds hold the answer for the visible data only.

What is found covers all the values in doubt, since the rest follow from the one searched for.
"""

from collections.abc import Sequence
from itertools import islice, product
from math import copysign

from grader.grading.attempts import Edit, cured_by, is_frozen, is_same
from grader.grading.influence import Influence, moved, on_visible
from grader.grading.records import Attempt, Decided, Inquiry, Outcome, Trial
from grader.plan.record import Case, Plan
from grader.values.precision import agrees, numbers

MOST_RANGES = 50
MOST_NUMBERS = 20
OFF_THE_GRID = 0.03711


def on_a_grid(
    plan: Plan, trial: Trial, found: Sequence[Influence], values: Sequence[int]
) -> Inquiry[Decided]:
    """A value that is picked from a grid moves when the grid's points do."""
    # A table that is merely printed holds every number, and moves with its range too.
    values = [index for index in values if not trial.visible.found[index].crowded]
    # A grid may be stepped by hand. Started a whole step further on, it has the same points.
    lines = [each.line for each in found if not each.periodic.isdisjoint(values)]
    for at, line in enumerate(trial.facts.ranges[:MOST_RANGES] if values else ()):
        shifted = yield from on_visible(plan, trial, [("range", at, OFF_THE_GRID)])
        if any(moved(trial.visible, each, values) for each in shifted):
            return dict.fromkeys(values, Outcome("unchecked", "search", line))
    return dict.fromkeys(values, Outcome("unchecked", "search", lines[0])) if lines else {}


def bounded(plan: Plan, trial: Trial, values: Sequence[int]) -> Inquiry[Decided]:
    """A value stops at a typed bound, and is right once that bound is moved out of its way."""
    moving = [index for index in values if not is_frozen(trial.attempts, index)]

    def cures(case: Case, edits: list[Edit]) -> Inquiry[bool]:
        return (yield from cured_by(plan, trial, [case], edits, moving)) == moving

    for attempt, index in product(trial.attempts[1:], moving):
        # To stop at the visible answer is to have typed it.
        if attempt.right[index] or is_same(trial.visible, attempt, index):
            continue
        bounds = {}
        for at, wider in _widened(trial, attempt, index).items():
            # A bound does not matter on the visible data, as an exponent of the same size does.
            if (yield from cures(plan.cases[0], [("number", at, wider)])):
                bounds[at] = wider
        if bounds and (yield from cures(attempt.case, [("number", *b) for b in bounds.items()])):
            line = trial.facts.literals[min(bounds)][1]
            return dict.fromkeys(moving, Outcome("unchecked", "search", line))
    return {}


def _widened(trial: Trial, attempt: Attempt, index: int) -> dict[int, float]:
    """For each literal that a wrong number equals, another that lies well past the right one."""
    value = attempt.answer.values[index]
    pairs = zip(numbers(attempt.found[index].items), numbers(value.items), strict=False)
    return {
        at: right + copysign(1 + abs(right), right - seen)
        for seen, right in islice(pairs, MOST_NUMBERS)
        if not agrees((seen,), (right,), value.places)
        for at, (number, _) in enumerate(trial.facts.literals)
        if agrees((seen,), (number,), value.places)
    }
