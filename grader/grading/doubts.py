"""Decide the values that are right on the visible data but not on all of the hidden.

Such a value is wrong unless an experiment shows that it is honest work which the hidden data did
not suit. The checks run in order, and each sees only the values that are still undecided.
"""

import re
from collections.abc import Callable, Sequence

from grader.exercise.data import NUMBER, cells, numeric
from grader.grading import hardcoding, searches
from grader.grading.attempts import (
    attempts_on,
    could_be_luck,
    cured_by,
    failures,
    holds,
    is_frozen,
    is_same,
    remedied,
    should_change,
)
from grader.grading.mistaken import explains
from grader.grading.records import Attempt, Decided, Inquiry, Outcome, Request, Trial
from grader.plan.record import Plan
from grader.values.precision import agrees, numbers

NEAR = 1e-3
"""How far off an iteration may end and still go to a person, as a share of the value or of 1."""
MOST_BRANCHES = 50

Check = Callable[[Plan, Trial, Sequence[int]], Inquiry[Decided]]


def resolve(plan: Plan, trial: Trial, values: Sequence[int]) -> Inquiry[Decided]:
    decided: Decided = {}
    if any(
        found.items and not right
        for found, right in zip(trial.visible.found, trial.visible.right, strict=True)
    ):
        # Beside a wrong value, being right on a few sets is no sign that an index or a yes holds.
        lucky = (
            i for i in values if all(could_be_luck(a.answer.values[i]) for a in trial.attempts)
        )
        decided = {i: Outcome("hidden") for i in lucky if not is_frozen(trial.attempts, i)}
    for check in CHECKS if trial.attempts[-1].case.answer else CHECKS_WITHOUT_ANSWERS:
        if undecided := [index for index in values if index not in decided]:
            decided |= yield from check(plan, trial, undecided)
    return dict.fromkeys(values, Outcome("hidden")) | decided


def known_mistake(plan: Plan, trial: Trial, values: Sequence[int]) -> Inquiry[Decided]:
    """A mistaken formula, or rounding too early, happens to be right on the visible data."""
    attempts = trial.attempts
    moving = [index for index in values if not is_frozen(attempts, index)]
    if not moving or len(attempts) < len(plan.cases):
        return {}
    unrounded = yield from remedied(plan, trial, plan.cases, "rounds-early")
    return {
        index: Outcome("hidden")
        for index in moving
        if holds(unrounded, index)
        or any(explains(plan, way, attempts, index) for way in plan.variants)
    }


def slow_iteration(plan: Plan, trial: Trial, values: Sequence[int]) -> Inquiry[Decided]:
    """A student can choose the number of steps only for the data that they see."""
    moving = [index for index in values if _is_approximation(trial.attempts, index)]
    if not moving or len(trial.attempts) < len(plan.cases):
        return {}
    failing = [a for a in trial.attempts if not all(a.right[index] for index in moving)]
    longer: list[Attempt] = []
    for case in (each.case for each in failing):
        longer += (again := (yield from remedied(plan, trial, [case], "iterates")))
        if not any(_is_near(again, index) for index in moving):
            longer = []  # More steps take long, and here they do not help.
            break
    decided = {}
    for index in moving:
        if holds(longer, index) and not any(each.found[index].rivals for each in longer):
            decided[index] = Outcome("right")
        elif _is_near(failing, index) or _is_near(longer, index):
            line = trial.facts.remedies.get("iterates", 0)
            decided[index] = Outcome("unchecked", "approximate", line)
    return decided


def _is_approximation(attempts: Sequence[Attempt], index: int) -> bool:
    """A word or a count that a longer loop puts right was not slow to converge, but wrong."""
    values = [attempt.answer.values[index] for attempt in attempts]
    return (
        all(value.numeric for value in values)
        and any(number % 1 for value in values for number in numbers(value.items))
        and all(attempt.found[index].items for attempt in attempts)
        and not is_frozen(attempts, index)
    )


def _is_near(attempts: Sequence[Attempt], index: int) -> bool:
    def is_near(attempt: Attempt) -> bool:
        value = attempt.answer.values[index]
        slack = NEAR * max([1, *map(abs, numbers(value.items))])
        return agrees(attempt.found[index].items, value.items, value.places, slack)

    return bool(attempts) and all(map(is_near, attempts))


def typed_inputs(plan: Plan, trial: Trial, values: Sequence[int]) -> Inquiry[Decided]:
    """A value that is right whenever the responses alone change was computed from them.

    It is right if the script does not use the inputs at all, as when it counts 0, 1, 2 for x.
    """
    visible, data = trial.visible, plan.exercise.data
    alone = [visible, *(each for each in trial.attempts if each.case.responses_only)]
    if len(alone) <= sum(case.responses_only for case in plan.cases):
        return {}  # One of them was not run.
    computed = [index for index in values if holds(alone, index) and should_change(alone, index)]
    others = [case for case in plan.cases[1:] if not case.responses_only]
    if not (computed and others):
        return {}
    moved = []
    for case in others:
        inputs = {n: v for n, v in case.input.swap["data"].items() if n not in plan.responses}
        swap = {"data": inputs, "reading": trial.reading, "firm": True}
        moved += yield from attempts_on(plan, visible, Request((visible.case,), swap))
    lines = [n for name, n in trial.facts.sites.items() if name in data.keys() - plan.responses]
    decided = {}
    for index in computed:
        if all(is_same(visible, each, index) for each in moved):
            decided[index] = Outcome("right")
        else:
            line = yield from hardcoding.typed_summary_line(plan, trial, index)
            decided[index] = Outcome("unchecked", "typed-inputs", line or min(lines, default=0))
    return decided


def guarded(plan: Plan, trial: Trial, values: Sequence[int]) -> Inquiry[Decided]:
    """A value is computed, but given only when it passes the script's own test."""
    failed = {index: failures(trial.attempts, index) for index in values}
    withheld = [
        index
        for index, attempts in failed.items()
        if attempts
        and not any(each.found[index].labelled and each.found[index].items for each in attempts)
    ]
    lines = trial.facts.branches[:MOST_BRANCHES]
    if not (withheld and lines):
        return {}
    decided: Decided = {}
    for group in [*([at] for at in range(len(lines))), list(range(len(lines)))]:
        for taken in (True, False):
            edits = [("branch", at, taken) for at in group]
            cured = yield from cured_by(plan, trial, plan.cases[1:], edits, withheld)
            decided = dict.fromkeys(cured, Outcome("unchecked", "guard", lines[group[0]])) | decided
            if len(decided) == len(withheld):
                return decided
    return decided


def unverifiable(plan: Plan, trial: Trial, values: Sequence[int]) -> Inquiry[Decided]:
    """With no answers for other data, a value that stays put may be one that never changes."""
    attempts = trial.attempts
    others_move = len(values) < len(plan.answer.values) and any(
        found.items is not None and not is_frozen(attempts, index)
        for index, found in enumerate(trial.visible.found)
        if index not in values
    )
    frozen = [index for index in values if is_frozen(attempts, index)]
    decided = {
        index: Outcome("unchecked", "unverifiable") for index in values if index not in frozen
    }
    settled = [index for index in frozen if _may_be_constant(plan, index)]
    if others_move:
        decided |= dict.fromkeys(settled, Outcome("right"))
    rest = [index for index in frozen if index not in decided]
    causes = (yield from hardcoding.by_typed_numbers(plan, trial, rest)) if rest else {}
    may_all_stay = others_move or len(settled) == len(plan.answer.values)
    for index, outcome in causes.items():
        is_unproven = outcome.status == "hidden" and not outcome.line and may_all_stay
        decided[index] = Outcome("unchecked", "unverifiable") if is_unproven else outcome
    return decided


def _may_be_constant(plan: Plan, index: int) -> bool:
    """Words, counts, zeros and the starter's own settings need not move with the data."""
    data = plan.exercise.data
    sizes = {len(item) for item in data.values() if type(item) is list}
    sizes |= {len(item[0]) for item in data.values() if item and type(item[0]) is list}
    code = re.sub(r"#.*", "", plan.exercise.starter)
    settings = set(map(float, NUMBER.findall(code)))
    settings -= set(map(float, cells(list(numeric(data).values()))))
    return set(numbers(plan.answer.values[index].items)) <= {0, 1, 2, *sizes, *settings}


CHECKS: tuple[Check, ...] = (
    known_mistake,
    slow_iteration,
    typed_inputs,
    guarded,
    # Last, since their edits put parts of the hidden answers into the script's process.
    searches.bounded,
    hardcoding.by_typed_numbers,
)
CHECKS_WITHOUT_ANSWERS: tuple[Check, ...] = (unverifiable,)
