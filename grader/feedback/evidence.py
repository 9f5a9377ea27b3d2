"""What an explanation is given, and what it gives back."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from grader.feedback.phrases import sets
from grader.grading.attempts import is_frozen
from grader.grading.records import Attempt, Comparison, Inquiry, Trial
from grader.plan.record import Plan
from grader.result import Note
from grader.submission import Submission
from grader.text import clipped, text_of
from grader.values.answer import is_choice

if TYPE_CHECKING:
    from grader.feedback.faulty_line.locating import Located
    from grader.feedback.faulty_line.quantities import Quantities
    from grader.grading.own_fit import OwnFit

Indices = Sequence[int]
"""Some of the answer's values."""
Explained = list[tuple[Indices, Note]]
"""Notes, each with the values that it accounts for."""


class Wording(Struct, frozen=True):
    """A mistake's words. `{value}`, `{label}` and `{places}` are filled in."""

    id: str
    message: str
    next_step: str


class Question(NamedTuple):
    """All that a search for faulty lines takes from the grading."""

    wrong: tuple[int, ...]
    is_named: bool
    """Whether known mistakes explain all of these values, so that a line has less to add."""
    reading: int


Searches = dict[Question, list["Located"]]


class Evidence(Struct, frozen=True):
    plan: Plan
    submission: Submission
    trial: Trial
    comparison: Comparison
    own_fit: "Callable[[], OwnFit]"
    quantities: "Callable[[], Inquiry[Quantities]]"
    located: Searches = {}
    """What has been searched for already."""

    @property
    def visible(self) -> Attempt:
        return self.trial.visible

    @property
    def attempts(self) -> tuple[Attempt, ...]:
        """Those on which a mistake must fit. With too few to be sure of one, there are none."""
        telling = self.comparison.telling
        return telling if len(telling) >= min(3, len(self.plan.cases)) else ()

    def labels(self, values: Indices) -> list[str]:
        return [f"`{self.plan.answer.values[index].label}`" for index in values]

    def moving(self, values: Indices) -> list[int]:
        """Those that change with the data. Countless errors give a constant."""
        return [index for index in values if self.attempts and not is_frozen(self.attempts, index)]

    def caused_by(self, cause: str, values: Indices) -> list[int]:
        return [index for index in values if self.comparison.outcomes[index].cause == cause]

    @property
    def lines(self) -> Sequence[str]:
        return _lines_of(self.submission.source)

    def code(self, line: int) -> str:
        return clipped("".join(self.lines[line - 1 : line]).strip(), 200) if line > 0 else ""

    def is_copied(self, line: int, original: str) -> bool:
        """Whether a line stands in another script too, whatever its spaces and its comment."""
        return _bare(self.code(line)) in _bare_lines(original)

    def name(self, mistake: Wording, values: Indices, line: int = 0) -> tuple[Indices, Note]:
        """A mistake's note, about the first of these values that shows it."""
        first = self.visible
        shown = next((index for index in values if not first.right[index]), values[0])
        value, (label,) = first.answer.values[shown], self.labels([shown])
        fields = {
            "{value}": clipped(" ".join(first.found[shown].text.split()), 60),
            "{label}": label,
            "{places}": str(value.places),
        }
        message, step = mistake.message, mistake.next_step or "Look again at that step."
        if first.right[shown] and self.comparison.outcomes[shown].status != "format":
            fields["{value}"] = f"Your {label}"
            message += " On the visible data that happens to give the right number."
        for field, text in fields.items():
            message, step = message.replace(field, text), step.replace(field, text)
        if len(self.attempts) > 1 and not line and not is_choice(value, self.plan.exercise.choices):
            is_printed = not (self.plan.part or self.plan.exercise.function)
            given = "what you printed" if is_printed else "your result"
            message += f" This fits {given} on {sets(len(self.attempts))}."
        return values, Note(mistake.id, message, step, line or None)


@lru_cache(maxsize=16)
def _lines_of(source: bytes) -> list[str]:
    return text_of(source).split("\n")


@lru_cache(maxsize=16)
def _bare_lines(code: str) -> set[str]:
    return set(map(_bare, code.split("\n")))


def _bare(line: str) -> str:
    return line.partition("#")[0].replace(" ", "")
