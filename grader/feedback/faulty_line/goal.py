"""What an experiment must bring about: which values, and where in the script's output."""

import re
from collections.abc import Iterator, Sequence
from math import isnan
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.feedback.evidence import Evidence, Indices
from grader.feedback.faulty_line.records import Trace, Wanted
from grader.grading.attempts import could_be_luck
from grader.plan.record import Case, Plan
from grader.runtime.wanted import MOST_TIMES, right_values
from grader.values.answer import Answer, Value
from grader.values.precision import is_coarse, numbers, tolerance


class Slot(NamedTuple):
    line: int
    later: int
    start: int
    size: int
    total: int
    """How many numbers were printed there in all."""
    times: int = 1
    """How many times the line printed."""


class Goal(Struct, frozen=True):
    values: tuple[int, ...]
    """The answer's values that are looked at. The other fields count among these."""
    wanted: tuple[list[Wanted], ...]
    """On each data set."""
    first: int
    """The first that is wrong."""
    right: frozenset[int]
    lucky: frozenset[int]
    """Those that a fault may well leave right, as it may a row's number."""
    case: int
    """A data set on which it is wrong."""
    is_given: bool
    """Whether the script gives anything for it there."""
    turn: int
    """How many times its line has printed when it has given it. 0 if a mend may change that."""

    @property
    def needed(self) -> list[int]:
        """Where nothing says where a value belongs, only all of them together are telling."""
        is_placed = self.wanted[0][self.first].line is not None
        return sorted({self.first, *self.right} if is_placed else range(len(self.values)))


def shown_cases(plan: Plan) -> tuple[Case, ...]:
    """The example and the visible case, if both have answers. No other is used in locating."""
    cases = plan.example, plan.cases[0]
    known = tuple(case for case in cases if case and case.answer)
    return known if len(known) == 2 else ()


def goal_of(evidence: Evidence, wrong: Indices, traces: Sequence[Trace]) -> Goal | None:
    visible = evidence.visible
    values = [
        index
        for index, value in enumerate(visible.answer.values)
        if (value.numeric or (value.held and numbers(value.items)))
        and (index in wrong or visible.found[index].items)
    ]
    slots: dict[int, Slot] = {}
    for index in values:
        if evidence.plan.part:
            size = len(numbers(visible.found[index].items))
            slots[index] = Slot(-index, 0, 0, size, size)
        elif slot := _slot(evidence, index, traces[1], list(slots.values())):
            slots[index] = slot
    answers = [case.answer for case in shown_cases(evidence.plan) if case.answer]
    wanted = tuple(
        [_wanted(evidence, *each, i, slots) for i in values]
        for each in zip(answers, traces, strict=True)
    )
    rights = [
        right_values(dict(trace.outputs), msgspec.to_builtins(own))
        for trace, own in zip(traces, wanted, strict=True)
    ]
    right = frozenset(rights[0] & rights[1])
    failing = [at for at, index in enumerate(values) if index in wrong and at not in right]
    if not failing:
        return None
    lucky = frozenset(at for at, i in enumerate(values) if could_be_luck(visible.answer.values[i]))
    case = int(failing[0] in rights[0])
    given = dict(traces[case].outputs).get(wanted[case][failing[0]].line or 0)
    return Goal(
        tuple(values),
        wanted,
        failing[0],
        right,
        lucky,
        case,
        any(given or ()),
        0 if traces[case].failed else _turn(given or [], wanted[case][failing[0]]),
    )


def _turn(times: Sequence[object], wanted: Wanted) -> int:
    """The last of several times may be the end of an iteration, which a mend can prolong."""
    is_sure = len(times) == 1 or (wanted.later > 0 and len(times) < MOST_TIMES)
    return len(times) - wanted.later if is_sure else 0


def _slot(evidence: Evidence, index: int, trace: Trace, taken: Sequence[Slot]) -> Slot | None:
    """Where the trace has the numbers that the judge read as this value."""
    value, seen = (
        evidence.visible.answer.values[index],
        numbers(evidence.visible.found[index].items),
    )
    lines = [line for line, _ in trace.outputs]
    after = max(((lines.index(slot.line), -slot.later, slot.start) for slot in taken), default=())

    words = set(re.findall(r"[A-Za-z]{3,}", evidence.plan.exercise.expected_stdout))

    def aptness(slot: Slot) -> tuple[bool, ...]:
        """A value may be printed twice, once only for the student's own eyes."""
        code = evidence.code(slot.line)
        is_aside = bool(re.search(r"""["'][A-Za-z]""", code)) and not any(w in code for w in words)
        return (
            value.label in code,
            not is_aside,
            (lines.index(slot.line), -slot.later, slot.start) > after,
            slot.size == slot.total,
        )

    def is_free(slot: Slot) -> bool:
        return not any(
            slot[:2] == other[:2] and -slot.size < slot.start - other.start < other.size
            for other in taken
        )

    places = list(filter(is_free, _places(seen, value, trace)))
    if not (best := max(places, key=aptness, default=None)):
        return None
    # A line that prints several times ends with the last of the values that came out the same.
    times = [each for each in places if each._replace(later=best.later) == best]
    later = (numbers(each.items) for each in evidence.visible.found[index + 1 :])
    twins = sum(repr(each) == repr(seen) for each in later)  # nan is unequal to itself
    return times[min(times.index(best) + twins, len(times) - 1)]


def _places(seen: Sequence[float], value: Value, trace: Trace) -> Iterator[Slot]:
    def is_seen(number: float, read: float) -> bool:
        near = tolerance(read, value.places) + 1e-7 * abs(read)
        return number == read or abs(number - read) <= near or (isnan(number) and isnan(read))

    for line, times in trace.outputs if seen else ():
        for later, printed in enumerate(reversed(times)):
            for start in range(len(printed) - len(seen) + 1):
                if all(map(is_seen, printed[start : start + len(seen)], seen)):
                    yield Slot(line, later, start, len(seen), len(printed), len(times))


def _wanted(
    evidence: Evidence, answer: Answer, trace: Trace, index: int, slots: dict[int, Slot]
) -> Wanted:
    value, visible = answer.values[index], evidence.visible
    # Fewer places are a matter of form, unless they are the very thing that is wrong.
    own = visible.answer.values[index]
    is_short = not visible.right[index] and is_coarse(
        visible.found[index].items, own.items, own.places
    )
    is_loose = not (is_short or evidence.plan.part)
    wanted = Wanted(
        numbers(value.items),
        # An answer that was read from rounded text may itself be half a place off.
        absolute=tolerance(0, value.places) * (1 if answer.exact else 2),
        relative=1e-9,
        places=tuple(range(2, value.places)) if is_loose else (),
    )
    if given := value.tolerance:
        wanted = replace(wanted, absolute=given.absolute, relative=given.relative)
    if not (slot := slots.get(index)):
        # What was printed without it may equal it by chance, as one 0 does another.
        early = {line: len(times) for line, times in trace.outputs if trace.failed and line > 0}
        return replace(wanted, too_early=early)
    beside = {i: other for i, other in slots.items() if other[:2] == slot[:2]}
    growth = {i: len(numbers(answer.values[i].items)) - other.size for i, other in beside.items()}
    start = slot.start + sum(growth[i] for i, other in beside.items() if other.start < slot.start)
    totals = [slot.total + sum(growth.values())]
    # The line may also print something else, whose size depends on the data.
    times = dict(trace.outputs).get(slot.line, [])
    printed = times[-1 - slot.later] if len(times) > slot.later else None
    if printed is not None and slot.line > 0 and slot.size == len(own.items):
        totals.append(len(printed))
    # Unless the script rounds so itself, an edit that gives 1 would pass for 0.997.
    shown = (printed or [])[start:][: len(wanted.numbers)]
    places = tuple(k for k in wanted.places if all(round(n, k) == n or isnan(n) for n in shown))
    # Once it is mended, a script that was cut short may print on the line again.
    later = slot.later - slot.times if trace.failed else slot.later
    return replace(
        wanted, places=places, line=slot.line, later=later, start=start, totals=tuple(totals)
    )
