"""Everything that grading needs to know about an exercise, worked out once."""

from typing import Any, Literal

from msgspec import Struct

from grader.exercise.data import as_csv, cells, plain
from grader.exercise.record import Data, Exercise
from grader.result import Plot
from grader.sandbox.records import Input, Program
from grader.values.answer import Answer, Items

Values = tuple[Items | None, ...]
"""What is printed for each of an answer's values."""


class Case(Struct, frozen=True):
    data: Data
    input: Input
    answer: Answer | None
    """None where the exercise has no reference and no solution."""
    responses_only: bool = False
    """The inputs are the visible ones, so anything typed that derives from them still holds."""


class Variant(Struct, frozen=True):
    """What one way of making a mistake prints on each case, where it has an answer."""

    id: str
    message: str
    next_step: str
    stage: Literal["fit", "statistic", "author"]
    number: int
    """Which of the mistake's ways this is."""
    values: tuple[Values | None, ...]
    brackets: tuple[int, ...] = ()
    """How many open in each value on the visible data, which tells a matrix from its reshaping."""


class Plan(Struct, frozen=True):
    exercise: Exercise
    cases: tuple[Case, ...]
    """The visible one first."""
    example: Case | None
    """Never scored, so feedback may show it."""
    points: tuple[float, ...]
    probe: dict[str, Any]
    responses: tuple[str, ...] = ()
    variants: tuple[Variant, ...] = ()
    coefficients: tuple[tuple[int, int], ...] = ()
    """Where each coefficient is printed, as a value and a position in it, if all are."""
    synonyms: dict[str, str] = {}
    plot: Plot | None = None

    @property
    def answer(self) -> Answer:
        return self.cases[0].answer or self.exercise.answer

    @property
    def coefficient_values(self) -> set[int]:
        """The values in which coefficients are printed."""
        return {index for index, _ in self.coefficients}


def probe_of(exercise: Exercise) -> dict[str, Any]:
    data = plain(exercise.data) if exercise.typed_data else {}
    # An answer that only rearranges the data would be taken for the data, were it typed in.
    known = {0, 1, *cells(list(data.values()))}
    each = [value.items for value in exercise.answer.values]
    answers = [*each, tuple(item for items in each for item in items)]
    rearranged = [list(items) for items in answers if len(items) > 1 and set(items) <= known]
    lengths = [len(item) for item in exercise.data.values() if isinstance(item, list)]
    rows = max([0, *exercise.hidden.rows, *(4 * length for length in lengths)])
    names = [*exercise.forbid, *exercise.require]
    return {"data": data, "answers": rearranged, "rows": rows, "names": names}


def program_of(exercise: Exercise, source: str) -> Program:
    return Program(source.encode(), {}, probe_of(exercise), exercise.limits, (), exercise.packages)


def input_of(exercise: Exercise, data: Data) -> Input:
    """A data set in the form that the exercise's scripts take it."""
    values = plain(data)
    if exercise.typed_data:
        return Input(swap={} if data is exercise.data else {"data": values, "reading": 0})
    stdin = ""
    if exercise.stdin_template:
        from grader.exercise.solving import stdin_of

        stdin = stdin_of(exercise.stdin_template, data)
    arguments = [values[name] for name in exercise.arguments]
    return Input(
        stdin=stdin,
        files={exercise.table: as_csv(data, exercise.headers)} if exercise.table else {},
        call=(exercise.function, arguments) if exercise.function else None,
    )
