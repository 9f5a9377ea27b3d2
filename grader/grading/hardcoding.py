"""Tell a typed-in answer from honest work on numbers that the hidden data could not replace.

Only the typed numbers that move a value count, so it does not matter what else the source holds.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product

from grader.exercise.data import cells, numeric
from grader.grading.attempts import could_be_luck, cured_by, is_frozen, should_change
from grader.grading.influence import Influence, influences, repeatable
from grader.grading.records import Decided, Inquiry, Outcome, Trial
from grader.grading.searches import on_a_grid
from grader.grading.summaries import is_rounding_of, summaries
from grader.plan.record import Plan
from grader.values.precision import numbers

ENOUGH = 8
"""This many of an item's numbers show that it was typed, however long it is."""
MOST_SUBSTITUTIONS = 64


def by_typed_numbers(plan: Plan, trial: Trial, values: Sequence[int]) -> Inquiry[Decided]:
    frozen = [index for index in values if is_frozen(trial.attempts, index)]
    steady = yield from repeatable(plan, trial, values)
    found = yield from influences(plan, trial, steady)
    typed = {
        index: Outcome("hidden", "typed", echo.line)
        for index in frozen
        if (echo := typed_in(trial, found, index))
    }
    rest = [index for index in values if index not in typed]
    if by_hand := (yield from _worked_by_hand(plan, trial, found, rest)):
        return typed | by_hand
    decided = typed | _from_a_copy(plan, trial, found, values, frozen, typed)
    moving = [index for index in steady if index not in frozen and index not in decided]
    decided |= yield from on_a_grid(plan, trial, found, moving)
    for index in frozen:
        is_typed = _is_no_accident(plan, trial, index)
        decided.setdefault(index, Outcome("hidden", "typed" if is_typed else "constant"))
    return decided


def typed_in(trial: Trial, found: Sequence[Influence], index: int) -> Influence | None:
    """The first of a value's numbers, if they are all typed just as they are printed."""
    echoes = [each for each in found if index in each.echoed]
    printed = {abs(number) for number in numbers(trial.visible.found[index].items)}
    return echoes[0] if echoes and len(echoes) >= min(len(printed), ENOUGH) else None


def _is_no_accident(plan: Plan, trial: Trial, index: int) -> bool:
    """Whether a constant that is right must have been typed, in whatever disguise."""
    value = plan.answer.values[index]
    if not value.numeric:
        return all(each.run.stdout == trial.visible.run.stdout for each in trial.attempts)
    return not could_be_luck(value)


def _from_a_copy(
    plan: Plan,
    trial: Trial,
    found: Sequence[Influence],
    values: Sequence[int],
    frozen: Sequence[int],
    typed: Decided,
) -> Decided:
    """The values that are computed from typed numbers which are the data, or act as data does."""
    decided: Decided = {}
    for size, copy in _copies(plan, trial, found, values):
        for index in values:
            movers = [each for each in copy if index in each.moved]
            # An answer that only rearranges the data is typed with the data's own numbers.
            is_answer = index in typed and len(plan.answer.values[index].items) >= size
            if movers and not is_answer:
                decided.setdefault(index, Outcome("unchecked", "copy", movers[0].line))
    # Data in any disguise moves several values at once, where a typed answer moves its own alone.
    untyped = set(frozen) - typed.keys()
    shared = [each for each in found if len(each.moved & untyped) > 1]
    for index in untyped:
        if len(movers := [each for each in shared if index in each.moved]) > 1:
            decided.setdefault(index, Outcome("unchecked", "copy", movers[0].line))
    if plan.exercise.function:  # which must use its arguments
        return dict.fromkeys(decided, Outcome("hidden", "constant" if frozen else ""))
    return decided


def _copies(
    plan: Plan, trial: Trial, found: Sequence[Influence], values: Sequence[int]
) -> Iterator[tuple[int, list[Influence]]]:
    """For each changing item whose numbers are among those found: its size, and those."""
    data, typed = numeric(plan.exercise.data), Counter(each.number for each in found)
    alone = [trial.visible, *(each for each in trial.attempts if each.case.responses_only)]
    needs_responses = all(should_change(alone, index) for index in values)
    for name in plan.responses if needs_responses else data:
        own = Counter(map(float, cells(data[name])))
        changes = any(case.data[name] != data[name] for case in plan.cases)
        # Exponents and the like are small whole numbers too, so those alone prove nothing.
        is_telling = own.total() > 2 and not own.keys() <= {0, 1, 2, 3}
        if changes and is_telling and (own & typed).total() >= min(own.total(), ENOUGH):
            yield own.total(), [each for each in found if each.number in own]


def _worked_by_hand(
    plan: Plan, trial: Trial, found: Sequence[Influence], values: Sequence[int]
) -> Inquiry[Decided]:
    """The values that are right once typed sums or results are replaced by the hidden data's."""
    hidden = [case for case in plan.cases[1:] if case.answer]
    cases = [case for case in hidden if case.responses_only] or hidden
    movers = [each for each in found if not each.moved.isdisjoint(values)]
    if not (cases and movers):
        return {}
    held = [i for i, right in enumerate(trial.visible.right) if right and i not in values]
    held = [index for index in held if not is_frozen(trial.attempts, index)]
    visible, *tables = (summaries(case, held) for case in (plan.cases[0], *cases))
    changing = [k for k, n in visible.items() if any(table.get(k, n) != n for table in tables)]
    changing = [key for key in changing if all(key in table for table in tables)]
    meanings = [
        [*((each, key) for key in changing if is_rounding_of(each.number, visible[key])), None]
        for each in movers
    ]
    for choice in islice(product(*meanings), MOST_SUBSTITUTIONS):
        if not (chosen := [pair for pair in choice if pair]):
            break
        cured = list(values)
        for case, table in zip(cases, tables, strict=True):
            edits = [
                ("number", each.literal, table[key] * (1 if each.number * visible[key] > 0 else -1))
                for each, key in chosen
            ]
            cured = yield from cured_by(plan, trial, [case], edits, cured)
        # One value alone might be cured by chance, as 9/5 is a typed 1.8 and also Sxy/Sxx.
        if len(cured) == len(values):
            return dict.fromkeys(values, Outcome("unchecked", "worked-by-hand", chosen[0][0].line))
    return {}


def typed_summary_line(plan: Plan, trial: Trial, index: int) -> Inquiry[int]:
    """The first line with a typed number that moves a value and is a summary of the inputs."""
    known = summaries(plan.cases[0], (), without=plan.responses).values()
    among = [
        at
        for at, (number, _) in enumerate(trial.facts.literals)
        if number not in (0, 1, 2) and any(is_rounding_of(number, summary) for summary in known)
    ]
    found = yield from influences(plan, trial, [index], among)
    return found[0].line if found else 0
