"""Gather an exercise's quantities from its data, its reference, its answer and its solution."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import prod, sqrt
from typing import Any

from grader.exercise.data import cells
from grader.feedback.faulty_line.goal import shown_cases
from grader.feedback.faulty_line.orders import STEPS_TO_TRACE, trace_in
from grader.feedback.faulty_line.quantities import ENTRY, Quantities, Quantity, Rank
from grader.feedback.faulty_line.records import Seen, Trace
from grader.feedback.faulty_line.steps import Step, steps_of
from grader.grading.records import Inquiry, Request
from grader.instrument.fingerprint import fingerprint
from grader.plan.inputs import program_for
from grader.plan.parts import plans_of
from grader.plan.record import Case, Plan
from grader.submission import Submission
from grader.values.answer import Value
from grader.values.precision import numbers

MOST_KEPT = 20_000
"""A larger quantity can be recognised, but not put in a value's place."""
MOST_ENTRIES = 16
"""The entries, rows and columns of an array are quantities too, if it has no more than this."""

Form = tuple[str, Callable[[float, float], float]]
"""Its words, and how it is made from a number and the count of rows."""
_OF_ANY: tuple[Form, ...] = (("−{}", lambda v, n: -v), ("{} over n", lambda v, n: v / n))
_OF_A_NUMBER: tuple[Form, ...] = (
    ("n times {}", lambda v, n: v * n),
    ("{} over n − 1", lambda v, n: v / (n - 1)),
    ("the square of {}", lambda v, n: v * v),
    ("the square root of {}", lambda v, n: sqrt(v)),
    ("one over {}", lambda v, n: 1 / v),
)


def gather(plan: Plan) -> Inquiry[list[Quantity]]:
    """Of a whole exercise or homework, which must have an example."""
    assert plan.example
    cases, found = (plan.example, plan.cases[0]), Quantities()
    traces = (yield from _traces_of_solution(plan, cases)) if plan.exercise.solution else []
    one, other = (
        {(s.meaning, s.source): s for s in steps_of(plan.exercise, c.data)} for c in cases
    )
    steps = [_of_steps([step, other[key]]) for key, step in one.items() if key in other]
    asked = [quantity for part in plans_of(plan) for quantity in _of_answers(part)]
    own = list(_of_solution(traces)) if traces[1:] else []
    # A value keeps the first meaning that it is given, so the solution's words come last.
    for group in (steps + asked, own) if plan.exercise.reference else (steps, own + asked):
        first = len(found.all)
        _add(found, group)
        for make in (_parts, _forms):
            _add(found, [new for each in found.all[first:] for new in make(each, _rows(found))])
    return found.all


def _add(found: Quantities, quantities: Sequence[Quantity]) -> None:
    for quantity in quantities:
        if all(seen.fingerprint for seen in quantity.values):
            found.add(quantity)


def _of_answers(plan: Plan) -> Iterator[Quantity]:
    def seen(value: Value) -> Seen:
        flat = numbers(value.items)
        shape = [len(flat)] if flat[1:] else []
        return _flat(value.held.shape if value.held and value.held.shape else shape, flat)

    answers = (case.answer.values for case in shown_cases(plan) if case.answer)
    for pair in zip(*answers, strict=True):
        yield Quantity(f"the right `{pair[0].label}`", Rank.STEP, tuple(map(seen, pair)))


def _rows(found: Quantities) -> list[float]:
    counts = (q.values for q in found.all if q.meaning == "n")
    return [seen.numbers[0] for seen in next(counts, ())] or [0, 0]


def _seen(value: Any) -> Seen:
    shape, inner = [], value
    while isinstance(inner, list):
        shape.append(len(inner))
        inner = inner[0] if inner else None
    return _flat(shape, [float(number) for number in cells(value)])


def _flat(shape: Sequence[int], flat: list[float]) -> Seen:
    mark = fingerprint(flat) if len(flat) == prod(shape) else None
    return Seen(tuple(shape), mark, flat if len(flat) <= MOST_KEPT else [])


def _of_steps(steps: Sequence[Step]) -> Quantity:
    (text, names), rank, _, source = steps[0]
    return Quantity(text, rank, tuple(_seen(step.value) for step in steps), names, source)


def _traces_of_solution(plan: Plan, cases: tuple[Case, ...]) -> Inquiry[list[Trace]]:
    exercise = plan.exercise
    whole: dict[str, list[Any]] = {"labels": [], "feeds": []}
    order = {"in_full": True, "results": [], "part": whole, "steps_each": STEPS_TO_TRACE}
    # A homework's solution need not call the functions that are graded.
    source = "\n".join((exercise.solution, *(c for part in exercise.parts for c in part.calls)))
    program = program_for(exercise, Submission("", source.encode()), plan.probe)
    runs = yield Request(cases, {"locate": order}, program=program)
    return [trace for run in runs if (trace := trace_in(run))]


def _of_solution(traces: Sequence[Trace]) -> Iterator[Quantity]:
    others = {point.number: point for point in traces[1].points}
    named = {point.statement: point.text for point in traces[0].points if point.kind == "set"}
    for point in sorted(
        traces[0].points, key=lambda point: point.statement not in named or not point.text
    ):
        if not (other := others.get(point.number)):
            continue
        is_named = point.text.isidentifier() and point.kind in ("set", "loop")
        meaning = f"the solution's `{point.text}`" if is_named else "a step of the solution"
        if not is_named and named.get(point.statement, "").isidentifier():
            meaning = f"a step towards `{named[point.statement]}`"
        names = point.text.lower().replace("_", "") if is_named else ""
        rank = Rank.STEP if is_named or point.kind != "argument" else Rank.ASIDE
        pairs = [(point.last, other.last, rank), (point.stack, other.stack, Rank.ASIDE)]
        early = list(zip(point.each, other.each, strict=False))
        is_few = point.count == other.count <= 4
        pairs += [(*pair, rank if is_few else Rank.ASIDE) for pair in early[: 4 if is_few else 2]]
        for one, two, own_rank in pairs:
            if one and two:
                yield Quantity(meaning, own_rank, (one, two), names)


def _parts(whole: Quantity, rows: Sequence[float]) -> Iterator[Quantity]:
    """A matrix's transpose, rows and columns, and a small array's entries."""
    if not all(seen.is_complete for seen in whole.values) or whole.rank == Rank.DERIVED:
        return
    one, two = whole.values
    rank = Rank.DATA if whole.rank == Rank.DATA else Rank.ASIDE

    def part(words: str, take: Callable[[Seen], Seen], rank: Rank = rank) -> Quantity:
        values = take(one), take(two)
        return Quantity(words.format(whole.meaning), rank, values, whole=whole.meaning)

    if len(one.shape) == len(two.shape) == 2:
        yield part("the transpose of {}", _transposed, whole.rank)
        for at in range(min(one.shape[1], two.shape[1], MOST_ENTRIES)):
            yield part("a column of {}", partial(_column, at))
        for at in range(min(one.shape[0], MOST_ENTRIES) if one.shape == two.shape else 0):
            yield part("a row of {}", partial(_row, at))
    # Of a large array, those that a loop over its rows computes first.
    first_row = min(prod(one.shape[1:]), prod(two.shape[1:]), MOST_ENTRIES)
    if one.size > 1:
        for at in range(one.size if one.size == two.size <= MOST_ENTRIES else first_row):
            yield part(ENTRY + "{}", partial(_entry, at), Rank.ASIDE)


def _transposed(matrix: Seen) -> Seen:
    rows, columns = matrix.shape
    return _flat((columns, rows), [v for j in range(columns) for v in matrix.numbers[j::columns]])


def _entry(at: int, array: Seen) -> Seen:
    return _flat((), [array.numbers[at]])


def _column(at: int, matrix: Seen) -> Seen:
    return _flat(matrix.shape[:1], matrix.numbers[at :: matrix.shape[1]])


def _row(at: int, matrix: Seen) -> Seen:
    width = matrix.shape[1]
    return _flat((width,), matrix.numbers[at * width : (at + 1) * width])


def _forms(whole: Quantity, rows: Sequence[float]) -> Iterator[Quantity]:
    if whole.rank != Rank.STEP or not all(seen.is_complete for seen in whole.values):
        return
    for words, make in _OF_ANY + (_OF_A_NUMBER if whole.values[0].size <= MOST_ENTRIES else ()):
        with suppress(ArithmeticError, ValueError):
            values = tuple(
                _flat(seen.shape, [make(number, n) for number in seen.numbers])
                for seen, n in zip(whole.values, rows, strict=True)
            )
            yield Quantity(words.format(whole.meaning), Rank.DERIVED, values, whole=whole.meaning)
