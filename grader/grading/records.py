"""What passes between the steps of grading."""

from collections.abc import Callable, Generator
from typing import Any, Literal, TypeVar

from msgspec import Struct

from grader.exercise.record import Part
from grader.plan.record import Case, Plan
from grader.result import Status, Verdict
from grader.sandbox.records import Absent, Crash, Program, Run
from grader.values.answer import Answer
from grader.values.found import Found


class Facts(Struct, frozen=True):
    """What the sandbox saw in the source before any of it ran. Line 0 is a student's module."""

    readings: int = 0
    """In how many ways the places that hold the data can be chosen. 0 if it did not compile."""
    sites: dict[str, int] = {}
    """The first line that might hold each data item."""
    retyped: dict[str, int] = {}
    """Items whose name is given other numbers than the exercise's, with the line."""
    imports: dict[str, int] = {}
    uses: list[tuple[str, int]] = []
    """Each use of a name that the exercise has a rule about, with its line."""
    loops: list[tuple[int, int]] = []
    literals: list[tuple[float, int]] = []
    """The typed numbers that are not surely the data, each with its line."""
    ranges: list[int] = []
    branches: list[int] = []
    remedies: dict[str, int] = {}
    """The habits that an experiment can undo, each with its first line."""


Process = Literal["any", "clean", "own"]
"""A `clean` one has held no hidden data, so its output may be shown. `own` is new for each case."""


class Request(Struct, frozen=True):
    """Runs that a step needs. It may get fewer than it asks for, since they stop at a limit."""

    cases: tuple[Case, ...]
    swap: dict[str, Any] = {}
    """Added to each case's own `Input.swap`."""
    process: Process = "any"
    optional: bool = False
    """An experiment, which is not run once a submission's experiments have taken too long."""
    locating: bool = False
    """Part of a search for a faulty line. It begins in a `clean` process, and stays in that one."""
    program: Program | None = None
    """Run this, in a process of its own, in place of the submission."""


T = TypeVar("T")
Inquiry = Generator[Request, list[Run], T]
"""A pure step that needs runs: it yields a request, is sent the runs, and returns its finding."""


def conducted(inquiry: Inquiry[T], runs_for: Callable[[Request], list[Run]]) -> T:
    """What an inquiry finds, when each of its requests is answered in this way."""
    try:
        request = next(inquiry)
        while True:
            request = inquiry.send(runs_for(request))
    except StopIteration as end:
        finding: T = end.value
        return finding


class Attempt(Struct, frozen=True):
    """One run, read as the answer's values."""

    case: Case
    answer: Answer
    """The case's own, or the visible one where it has none."""
    run: Run
    found: tuple[Found, ...]
    right: tuple[bool, ...]
    """Where the case has no answer, whether the value was given at all."""
    rounded: tuple[bool, ...]
    same_form: bool

    @property
    def tidy(self) -> bool:
        return self.same_form and all(self.rounded)


class Trial(Struct, frozen=True):
    """A submission's attempts on the plan's cases, just as it was written."""

    facts: Facts
    attempts: tuple[Attempt, ...]
    """In the order of the cases. They stop where more could change nothing."""
    example: Attempt | None = None
    reading: int = 0
    interrupted: tuple[Run, ...] = ()
    """For each cell that passed a limit and was left out, the run in which it did."""

    @property
    def visible(self) -> Attempt:
        return self.attempts[0]


Cause = Literal[
    "",
    # Why a value is `wrong` or `hidden`:
    "guess",
    "typed",
    "constant",
    # Why it is `format`:
    "coarse",
    # Why it is `unchecked`:
    "copy",
    "worked-by-hand",
    "typed-inputs",
    "typed-count",
    "search",
    "guard",
    "approximate",
    "head-start",
    "tie",
    "unverifiable",
    "undisclosed",
    "overwritten",
    "figure",
]


class Outcome(Struct, frozen=True):
    """What comparing decided about one value."""

    status: Status
    cause: Cause = ""
    line: int = 0
    """Where an experiment found the cause."""


Decided = dict[int, Outcome]
"""By the value's index."""


class Comparison(Struct, frozen=True):
    verdict: Verdict
    outcomes: tuple[Outcome, ...]
    """One for each value. There are none if the script was stopped before it could earn any."""
    telling: tuple[Attempt, ...] = ()
    """The attempts that show how the script works: it ran on their data, and they have answers."""
    forbidden: tuple[tuple[str, int], ...] = ()
    """The forbidden names that it used, each with its line."""
    lacks_required: bool = False
    obstacle: Absent | Crash | None = None
    """What this machine lacked or refused on the visible data."""
    untidy: bool = False
    """Whether the format penalty applies."""

    @property
    def broke_rules(self) -> bool:
        return bool(self.forbidden) or self.lacks_required

    @property
    def is_incomplete(self) -> bool:
        return not self.outcomes or bool(self.having("missing"))

    def having(self, *statuses: Status) -> list[int]:
        return [index for index, each in enumerate(self.outcomes) if each.status in statuses]


class Examined(Struct, frozen=True):
    """What was decided about one part, which may be a whole exercise."""

    plan: Plan
    trial: Trial
    comparison: Comparison
    plain: Attempt | None = None
    """If the trial was lent the results of earlier parts, the visible attempt without them."""
    helped: tuple[Part, ...] = ()
    """Those of these parts that were wrong."""
