"""What a script printed on each data set, value by value."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.exercise.data import cells
from grader.plan.record import Case, Plan
from grader.plan.returned import output_of
from grader.sandbox.records import Run
from grader.values.answer import Answer
from grader.values.found import Found
from grader.values.locate import Printed, locate
from grader.values.precision import agrees, is_rounded, numbers

Remember = Callable[[object, Callable[[], Any]], Any]
"""Gives the plain data that was made for a key before, or else makes it."""


class Facts(Struct, frozen=True):
    """What the sandbox saw in the source before any of it ran."""

    readings: int = 0
    sites: dict[str, int] = {}
    """Whether any place in the source might hold the data."""
    firm: list[str] = []
    """The data items that surely were found."""
    retyped: dict[str, int] = {}
    """Items whose name is given other numbers than the exercise's, with the line."""
    literals: list[tuple[float, int]] = []
    """The typed numbers that are not swapped."""
    loops: list[tuple[int, int]] = []
    habits: dict[str, int] = {}
    remedies: dict[str, int] = {}
    """The habits that can be undone for a run, to see whether that cures a wrong value."""
    uses: list[tuple[str, int]] = []


class Attempt(Struct, frozen=True):
    case: Case
    answer: Answer
    """The case's own, or the visible one where it has none."""
    run: Run
    output: str
    found: tuple[Found, ...]
    right: tuple[bool, ...]
    rounded: tuple[bool, ...]
    same_form: bool

    @property
    def answered(self) -> bool:
        """Whether every value was printed right, even if the script then raised."""
        return all(self.right) and not self.run.limit

    @property
    def tidy(self) -> bool:
        return self.same_form and all(self.rounded)


class Trial(Struct, frozen=True):
    facts: Facts
    attempts: tuple[Attempt, ...]
    """In the order of the plan's cases. They stop at the first limit."""
    example: Attempt | None = None
    remedied: dict[str, list[Attempt]] = {}
    """Attempts with one of `Facts.remedies` applied, by habit. Never scored or shown."""


def attempt(plan: Plan, case: Case, run: Run, visible: Attempt | None = None) -> Attempt:
    answer = case.answer or plan.answer
    output = output_of(plan.exercise, run)
    if plan.exercise.function:
        printed = Printed(_returned(answer, run, output), same_form=True)
    else:
        printed = locate(answer, output, plan.synonyms, visible.found if visible else ())
    right, rounded = [], []
    for value, found in zip(answer.values, printed.found, strict=True):
        fits = agrees(found.items, value.items, value.places) and not found.guessed
        right.append(fits if case.answer else found.items is not None)
        # An author whose own output is unrounded cannot ask for rounding.
        free = plan.exercise.function or not (answer.exact or is_rounded(value.items, value.places))
        rounded.append(bool(free) or is_rounded(found.items, value.places))
    return Attempt(
        case, answer, run, output, printed.found, tuple(right), tuple(rounded), printed.same_form
    )


def _returned(answer: Answer, run: Run, output: str) -> tuple[Found, ...]:
    """A function's numbers count in order, in whatever containers they come."""
    result = run.returned
    if not run.finished or result is None:
        return (Found(),) * len(answer.values)
    flat = [
        str(n) if not isinstance(n, int | float) or isinstance(n, bool) else n
        for n in cells(result)
    ]
    figures = numbers(tuple(flat))
    is_numeric = len(figures) == len(flat) and all(value.numeric for value in answer.values)
    if not is_numeric or len(flat) != sum(len(value.items) for value in answer.values):
        found = locate(answer, output).found
        whole = Found(tuple(flat), output.partition(" = ")[2].strip())
        return (whole,) if len(found) == 1 and is_numeric else found
    rest = map(float, figures)
    dealt = [tuple(next(rest) for _ in value.items) for value in answer.values]
    shown = [[round(n, v.places) for n in own] for own, v in zip(dealt, answer.values, strict=True)]
    return tuple(
        Found(own, str(text[0] if len(text) == 1 else text))
        for own, text in zip(dealt, shown, strict=True)
    )


def without_own_tests(plan: Plan, attempts: Sequence[Attempt]) -> Sequence[Attempt]:
    """Leave out lines that look like guesses but never change: a student's test on other data.

    A guess that ignores the data cannot be right on the hidden sets, so this gives nothing away.
    """
    if len(attempts) < 3 or not any(found.guessed for a in attempts for found in a.found):
        return attempts
    constant = set.intersection(*(set(a.output.splitlines()) for a in attempts))
    trimmed = []
    for old in attempts:
        own = constant - set(old.answer.text.splitlines() if old.case.answer else ())
        kept = "\n".join(line for line in old.output.splitlines() if line not in own)
        is_clear = not any(found.guessed for found in old.found)
        new = old if is_clear else attempt(plan, old.case, replace(old.run, stdout=kept))
        trimmed.append(replace(new, run=old.run, output=old.output, same_form=False))
    return trimmed if all(all(new.right) for new in trimmed) else attempts


def failures(attempts: Sequence[Attempt], index: int) -> list[Attempt]:
    """The attempts on which a value is wrong."""
    failed = [attempt for attempt in attempts if not attempt.right[index]]
    # Rounded text does not reveal a tie, so one miss by one last digit is taken to be one.
    if len(failed) == 1 and sum(bool(a.case.answer) for a in attempts) > 2:
        return [] if might_be_tie(failed[0], index) else failed
    return failed


def might_be_tie(attempt: Attempt, index: int) -> bool:
    value, found = attempt.answer.values[index], attempt.found[index]
    if attempt.answer.exact or found.guessed or value.places < 1 or "." not in value.text:
        return False
    return agrees(found.items, value.items, value.places, slack=0.5 * 10.0**-value.places)


def is_frozen(attempts: Sequence[Attempt], index: int) -> bool:
    """Whether a value stayed as it was on the visible data, though the data changed."""
    first, *others = attempts
    others = [other for other in others if other.run.finished]
    value, seen = first.answer.values[index], first.found[index].items
    return (
        bool(others)
        and seen is not None
        and all(
            other.output == first.output or agrees(other.found[index].items, seen, value.places)
            for other in others
        )
    )
