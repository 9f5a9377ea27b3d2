"""Find the typed numbers that a value depends on, by changing them and watching the output.

Numbers are changed in groups, and only a group that matters is split. So code that has no effect
costs few runs, and cannot change what is found.
"""

from collections.abc import Sequence
from math import isfinite

from msgspec import Struct

from grader.grading.attempts import Edit, attempts_on, is_same
from grader.grading.records import Attempt, Inquiry, Request, Trial
from grader.plan.record import Plan
from grader.values.precision import agrees, numbers

SLIGHT = 0.01237
"""A share of the number. It is not round, so that it takes a grid off its points."""
MOST_FOUND = 40


class Influence(Struct, frozen=True):
    """A typed number that moves some of the values."""

    literal: int
    """Which of `Facts.literals` it is."""
    number: float
    line: int
    moved: frozenset[int]
    """The values that move when it changes a little, or grows by one."""
    periodic: frozenset[int]
    """Those that move when it changes a little, but are as before when it grows by one."""
    echoed: frozenset[int]
    """Those in which it is printed as it stands."""


def influences(
    plan: Plan, trial: Trial, values: Sequence[int], among: Sequence[int] | None = None
) -> Inquiry[list[Influence]]:
    """Those of the literals that move any of these values on the visible data, in source order."""
    literals, visible = trial.facts.literals, trial.visible
    waiting = [list(range(len(literals)) if among is None else among)]
    found: list[Influence] = []
    while waiting and len(found) < MOST_FOUND:
        if not (group := waiting.pop()):
            continue
        # Each by its own amount, or a ratio or a difference of two would stay as it was.
        slight = {at: _slightly(literals[at][0], 1 + n % 7 / 9) for n, at in enumerate(group)}
        whole = {at: literals[at][0] + 1 for at in group}
        tries: list[Attempt] = []
        for change in (slight, whole):
            if group[1:] and not all(is_same(visible, each, i) for each in tries for i in values):
                break
            edits = [("number", at, number) for at, number in change.items()]
            tries += yield from on_visible(plan, trial, edits)
        if all(is_same(visible, each, index) for each in tries for index in values):
            continue
        if group[1:]:
            waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
        elif len(tries) == 2:
            (at,), (number, line) = group, literals[group[0]]
            moves = [moved(visible, each, values) for each in tries]
            echoed = frozenset(
                index
                for each, new, indices in zip(tries, (slight[at], whole[at]), moves, strict=True)
                for index in indices
                if _shows(visible, index, number) and _shows(each, index, new)
            )
            periodic = frozenset(i for i in moves[0] if is_same(visible, tries[1], i))
            if any(moves):
                found.append(Influence(at, number, line, moves[0] | moves[1], periodic, echoed))
    return found


def repeatable(plan: Plan, trial: Trial, values: Sequence[int]) -> Inquiry[list[int]]:
    """The values that stay put when nothing is changed. Of the others, an edit can show nothing."""
    again: list[Attempt] = []
    for number in range(2):
        request = Request((trial.visible.case,), {"repeat": number}, "clean", optional=True)
        again += yield from attempts_on(plan, trial.visible, request)
    return [i for i in values if all(is_same(trial.visible, each, i) for each in again)]


def on_visible(plan: Plan, trial: Trial, edits: Sequence[Edit]) -> Inquiry[list[Attempt]]:
    """What is found here is told to the student, so the process must have had no hidden data."""
    request = Request((trial.visible.case,), {"edits": list(edits)}, "clean", optional=True)
    return attempts_on(plan, trial.visible, request)


def moved(visible: Attempt, edited: Attempt, values: Sequence[int]) -> frozenset[int]:
    """The values that came out otherwise. One that was lost or broken shows nothing."""
    return frozenset(
        index
        for index in values
        if (seen := edited.found[index].items)
        and edited.found[index].labelled >= visible.found[index].labelled
        and len(seen) == len(visible.found[index].items or ())
        and all(map(isfinite, numbers(seen)))
        and not is_same(visible, edited, index)
    )


def _slightly(number: float, times: float) -> float:
    return round(number + times * SLIGHT * max(1, abs(number)), 9)


def _shows(attempt: Attempt, index: int, number: float) -> bool:
    places = attempt.answer.values[index].places
    printed = numbers(attempt.found[index].items)
    return any(agrees((abs(seen),), (abs(number),), places) for seen in printed)
