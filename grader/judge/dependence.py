"""Tell a typed-in answer from an honest script whose data could not all be changed.

Failing an honest student is the worst outcome, so wherever there are signs of real work that the
hidden data could not reach, a person decides.
"""

import re
from collections import Counter
from collections.abc import Sequence
from math import isclose
from typing import Literal

from msgspec.structs import replace

from grader.exercise.data import NUMBER, cells, numeric
from grader.judge.attempts import Attempt, Facts, failures, is_frozen, might_be_tie
from grader.judge.slips import is_coarse
from grader.plan.record import Plan
from grader.values.answer import UNDISCLOSED, Items, Value
from grader.values.precision import agrees, numbers

Standing = Literal["right", "unchecked", "wrong"]


def standing(plan: Plan, facts: Facts, attempts: Sequence[Attempt], index: int) -> Standing:
    if plan.answer.values[index].text == UNDISCLOSED and plan.exercise.choices:
        chosen = attempts[0].found[index].text.lower()
        return "unchecked" if chosen in map(str.lower, plan.exercise.choices) else "wrong"
    failed = failures(attempts, index)
    if len(plan.cases) > 1 and plan.cases[1].answer is None:
        return _without_answers(plan, facts, attempts, index)
    if not failed and len(attempts) == len(plan.cases):
        return "right"
    if failed and failed[0] is attempts[0]:
        return "wrong"
    if follows_responses(plan, attempts, index):
        inputs = _changed(plan) - set(plan.responses)
        return "right" if inputs.isdisjoint(facts.sites) else "unchecked"
    return "unchecked" if is_out_of_reach(plan, facts, attempts, index) else "wrong"


def follows_responses(plan: Plan, attempts: Sequence[Attempt], index: int) -> bool:
    """Whether a value is right, and so was computed, whenever the responses alone changed."""
    alone = [attempt for attempt in attempts if attempt.case.responses_only]
    return (
        len(alone) >= max(1, sum(case.responses_only for case in plan.cases))
        and not failures([attempts[0], *alone], index)
        and _moves([attempts[0], *alone], index)
    )


def _moves(attempts: Sequence[Attempt], index: int) -> bool:
    first, *others = (attempt.answer.values[index] for attempt in attempts)
    return any(not agrees(first.items, other.items, first.places) for other in others)


def _changed(plan: Plan) -> set[str]:
    data = plan.exercise.data
    return {name for case in plan.cases for name in data if case.data[name] != data[name]}


def is_out_of_reach(plan: Plan, facts: Facts, attempts: Sequence[Attempt], index: int) -> bool:
    """Whether the script seems to compute a value from data that was not swapped."""
    frozen, written = is_frozen(attempts, index), _is_written(plan, facts, attempts[0], index)
    if (frozen and written) or plan.exercise.function:
        return False
    if not plan.exercise.typed_data and not frozen:
        return False  # It reads the data that it is handed.
    if _holds_a_copy(plan, facts):
        return True
    # One typed sum beside work on the data is a shortcut. With no such work, it takes a full set.
    is_shortcut = not (frozen or written)
    for sums in map(set, plan.sums):
        telling = not sums <= {0, 1, 2} if is_shortcut else len(sums - {0, 1, 2, 3, 4}) > 1
        if telling and all(
            any(isclose(abs(total), abs(typed), rel_tol=1e-4) for typed, _ in facts.literals)
            for total in sums
        ):
            return True
    alone = [attempts[0], *(attempt for attempt in attempts if attempt.case.responses_only)]
    needed = set(plan.responses) if _moves(alone, index) else _changed(plan)
    unfound = plan.exercise.typed_data and not needed <= set(facts.sites)
    return unfound and "computes" in facts.habits


def _holds_a_copy(plan: Plan, facts: Facts) -> bool:
    """Whether all the numbers of an item that changes are typed somewhere that was not swapped."""
    typed = Counter(value for value, _ in facts.literals)
    for name in _changed(plan) & numeric(plan.exercise.data).keys():
        own = Counter(map(float, cells(plan.exercise.data[name])))
        # Indices and exponents are small whole numbers too, so those alone prove nothing.
        if own.total() > 2 and not own.keys() <= {0, 1, 2, 3} and own <= typed:
            return True
    return False


def _is_written(plan: Plan, facts: Facts, visible: Attempt, index: int) -> bool:
    """Whether what the script prints for a value is in its source, and not just as data."""
    places, seen = plan.answer.values[index].places, numbers(visible.found[index].items)
    written = [round(abs(literal), places) for literal, _ in facts.literals]
    own = [round(abs(number), places) for number in seen]
    in_order = len(own) > 2 and any(
        written[at : at + len(own)] == own for at in range(len(written))
    )
    common = {0.0, 1.0, 2.0}
    if _holds_a_copy(plan, facts):
        common |= {abs(float(cell)) for cell in cells(list(numeric(plan.exercise.data).values()))}
    return in_order or (not common.issuperset(own) and set(own) - common <= set(written))


def _without_answers(plan: Plan, facts: Facts, attempts: Sequence[Attempt], index: int) -> Standing:
    """With no reference and no solution, all that can be asked is that output follow the data."""
    values = plan.answer.values
    if not attempts[0].right[index]:
        return "unchecked" if might_be_tie(attempts[0], index) else "wrong"
    if not any(other.run.finished and other.right[index] for other in attempts[1:]):
        same = any(other.output == attempts[0].output for other in attempts[1:])
        if not same:
            return "unchecked"
    if not is_frozen(attempts, index):
        return "right" if is_likely(plan, attempts, index) else "unchecked"
    others_move = not all(is_frozen(attempts, other) for other in range(len(values)))
    if _may_be_constant(plan, values[index]):
        if others_move:
            return "right"
        if "computes" in facts.habits and all(_may_be_constant(plan, value) for value in values):
            return "unchecked"
    if others_move and not _is_written(plan, facts, attempts[0], index):
        return "unchecked"
    return "unchecked" if is_out_of_reach(plan, facts, attempts, index) else "wrong"


def is_likely(plan: Plan, attempts: Sequence[Attempt], index: int) -> bool:
    """Whether a value is what the fit that the expected output suggests would give."""
    value = plan.answer.values[index]

    def fits(seen: Items | None, guess: Items) -> bool:
        # The spec may not say how many places it means.
        coarse = is_coarse(numbers(seen), replace(value, items=guess))
        return coarse or agrees(seen, guess, value.places)

    return all(
        any(fits(attempt.found[index].items, guess) for guess in guesses[index])
        for attempt, guesses in zip(attempts, plan.likely, strict=False)
        if attempt.case.responses_only and guesses[index] and attempts[0].same_form
    )


def _may_be_constant(plan: Plan, value: Value) -> bool:
    """Words, counts, zeros and the starter's own settings need not move with the data."""
    data = plan.exercise.data.values()
    sizes = {
        len(part) for item in data for part in (item, item[:1] and item[0]) if type(part) is list
    }
    code = re.sub(r"#.*", "", plan.exercise.starter)
    settings = {float(text) for text in NUMBER.findall(code)}
    settings -= {float(cell) for cell in cells(list(numeric(plan.exercise.data).values()))}
    return set(numbers(value.items)) <= {0, 1, 2, *sizes, *settings}
