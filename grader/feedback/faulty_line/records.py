"""The orders that go to the child's workbench, and the findings that come back.

A script could forge a finding, so each is bounded and checked before it is used.
"""

from math import prod
from typing import Annotated

from msgspec import Meta, Struct

from grader.instrument.fingerprint import Fingerprint

Index = Annotated[int, Meta(ge=0)]
Lineage = Annotated[str, Meta(max_length=5000)]
"""A number in hexadecimal, with a bit for each point that went into a value."""


class Seen(Struct, frozen=True, array_like=True):
    """A number, or an array of numbers."""

    shape: Annotated[tuple[Index, ...], Meta(max_length=32)]
    fingerprint: Fingerprint | None
    numbers: list[float]
    """The first few, unless the value is known in full."""

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def is_blank(self) -> bool:
        """Whether it is all zeros, or all ones."""
        count, _, size = self.fingerprint or (0, 0, -1)
        return size == 0 or (size == count and set(self.numbers) == {1})

    @property
    def is_idle(self) -> bool:
        """Whether it is a single 0 or 1."""
        return self.size == 1 and all(min(abs(n), abs(n - 1)) < 1e-12 for n in self.numbers)

    @property
    def is_complete(self) -> bool:
        return bool(self.fingerprint and len(self.numbers) == self.fingerprint[0])


class Watched(Struct, frozen=True):
    """What a run had at one of `instrument.points`."""

    number: Annotated[int, Meta(ge=0, lt=20_000)]
    kind: str
    text: str
    key: str
    statement: Index
    line: Index
    parts: Index
    """How many expressions its statement has."""
    form: str
    """What its statement is like, in the words of `instrument.outline`."""
    looped: bool
    in_function: bool
    count: Index
    sources: list[Index]
    """The points that it was computed from, and those that decided whether it would be."""
    lineage: Lineage
    """Of all its values together."""
    lineages: list[Lineage]
    """Of each of its first values, if it had several."""
    each: list[Seen | None]
    """Its first values, if it had several."""
    last: Seen | None
    stack: Seen | None
    """All of its values as one array."""
    integers: bool
    """Whether it is an array of integers or of text, which holds no fractions."""
    tampered: bool
    """Whether the value was later changed under another name."""


class Trace(Struct, frozen=True):
    points: Annotated[list[Watched], Meta(max_length=5000)]
    """In the order in which they were first reached."""
    outputs: list[tuple[int, list[list[float]]]]
    """The numbers that each line printed, each time. Results count down from line 0."""
    failed: list[Index]
    """The points of the statements that raised."""
    results: list[list[Index]]
    """The points that gave each result."""
    steps: Index
    size: Index
    is_whole: bool
    is_plain: bool
    """Whether it works mostly on Python's own numbers and lists."""
    calls: tuple[Index, Index] = (0, 0)
    """Of Python functions, libraries' too: in all, and between the first step and the last."""
    ahead: list[Index] = []
    """For each statement, the steps of a run that resumes as late as a change to it allows."""
    ranks: dict[str, int] = {}
    """How many dimensions each function's parameters have."""


class Wanted(Struct, frozen=True):
    """A value's right numbers, and where in the script's output they belong, if that is known."""

    numbers: list[float]
    absolute: float
    relative: float
    places: tuple[int, ...]
    """Other places to which they may be rounded."""
    line: int | None = None
    later: int = 0
    """How many more times the line prints. Below 0, it counts from the first time instead."""
    start: int = 0
    totals: tuple[int, ...] = ()
    """How many numbers that line may print in all."""
    too_early: dict[int, int] = {}
    """If it has no line: how many times each line printed before the script was cut short."""


class Replacing(Struct, frozen=True):
    """Put each of these quantities in turn in the place of a point's value."""

    point: int
    turn: int
    """Which of the times that the point is reached, or `EVERY` or `IN_TURN`."""
    quantities: tuple[int, ...]


class Editing(Struct, frozen=True):
    """Try a statement's edits of one cost, or a stretch of them."""

    statement: int
    cost: int
    start: int = 0
    stop: int | None = None


class Hit(Struct, frozen=True):
    """An experiment that made the needed values right."""

    experiment: Index
    which: Index
    """The quantity, or the edit."""
    right: list[Index]
    kind: str = ""
    line: int = 0
    code: str = ""
    traits: Annotated[list[str], Meta(max_length=20)] = []
    """What the edit is like, in the words of `instrument.trial_edit`."""
    growth: int = 0
    """By how many expressions it lengthens the statement."""
    after: Annotated[list[tuple[Index, Seen | None, Seen | None]], Meta(max_length=5000)] = []
    """What each point then has: its last value, and all of its values as one array."""


class Tried(Struct, frozen=True):
    hits: Annotated[list[Hit], Meta(max_length=2000)]
    runs: Index
    steps: Index
    done: Index
    """How many of the experiments were finished."""
