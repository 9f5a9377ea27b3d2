"""The right values that a script may compute on its way, on the two data sets that may be shown."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache

from msgspec import Struct

from grader.feedback.faulty_line.records import Seen

ENTRY = "an entry of "
CLOSE = 2e-7
"""How near two fingerprints must be, as a share of their size."""


class Rank(IntEnum):
    DATA = 0
    STEP = 1
    """On a usual way to the answer."""
    ASIDE = 2
    """A part of a step, or a quantity that the exercise does not need."""
    DERIVED = 3
    """A multiple or a power of a step, which a mistake is as likely to give as a method."""


class Quantity(Struct, frozen=True, array_like=True):
    meaning: str
    rank: Rank
    values: tuple[Seen, ...]
    """On the example, and on the visible data."""
    names: str = ""
    """What students call it, as in `Meaning`."""
    source: str = ""
    """Its name in the reference."""
    whole: str = ""
    """The meaning of the step that it is a part or a form of."""

    @property
    def is_entry(self) -> bool:
        return self.meaning.startswith(ENTRY)

    @property
    def is_zero(self) -> bool:
        return all(abs(number) < 1e-9 for seen in self.values for number in seen.numbers)


def is_among(name: str, names: str) -> bool:
    """Compiling these as patterns would take longer than all the rest of a quick search."""
    words, starts, insides = _split(names)
    return name in words or name.startswith(starts) or any(map(name.__contains__, insides))


@lru_cache(maxsize=1000)
def _split(names: str) -> tuple[set[str], tuple[str, ...], list[str]]:
    words = set(names.split())
    starts = tuple(word[:-1] for word in words if word.endswith("*"))
    return words, starts, [start[1:] for start in starts if start.startswith("*")]


def sizes(values: Sequence[Seen | None]) -> tuple[int, ...]:
    return tuple(seen.size if seen else 0 for seen in values)


def is_same(one: Seen | None, other: Seen | None) -> bool:
    if not (one and other and one.fingerprint and other.fingerprint):
        return False
    (count, total, size), (other_count, other_total, other_size) = (
        one.fingerprint,
        other.fingerprint,
    )
    slack = CLOSE * size + 1e-11
    return count == other_count and max(abs(total - other_total), abs(size - other_size)) <= slack


class Quantities:
    """They are numbered in the order given, which puts the plainest meaning of a value first."""

    def __init__(self, quantities: Iterable[Quantity] = ()) -> None:
        self.all = list(quantities)
        self._sorted = [
            sorted((_total(q.values[case]), at) for at, q in enumerate(self.all)) for case in (0, 1)
        ]

    @cached_property
    def by_size(self) -> dict[tuple[int, ...], list[int]]:
        """Those that are known in full, and so can be put in a value's place."""
        found: dict[tuple[int, ...], list[int]] = {}
        for at, quantity in enumerate(self.all):
            one, other = quantity.values
            if one.is_complete and other.is_complete:
                found.setdefault((len(one.numbers), len(other.numbers)), []).append(at)
        return found

    @cached_property
    def usual_names(self) -> str:
        return " ".join(each.names for each in self.all if each.names and each.rank <= Rank.STEP)

    def on_one(self, seen: Seen | None, case: int) -> list[int]:
        """Those that have this value on one data set."""
        if not (seen and seen.fingerprint):
            return []
        _, total, size = seen.fingerprint
        index, slack = self._sorted[case], CLOSE * size + 1e-11
        near = index[bisect_left(index, (total - slack,)) : bisect_left(index, (total + slack,))]
        return sorted(at for _, at in near if is_same(seen, self.all[at].values[case]))

    def on_both(self, values: Sequence[Seen | None]) -> int | None:
        found = self.on_one(values[0], 0)
        return next((at for at in found if is_same(values[1], self.all[at].values[1])), None)

    def add(self, quantity: Quantity) -> None:
        """Of two with the same values, the first keeps its meaning and takes the better rank."""
        if (at := self.on_both(quantity.values)) is None:
            for index, seen in zip(self._sorted, quantity.values, strict=True):
                entry = _total(seen), len(self.all)
                index.insert(bisect_left(index, entry), entry)
            self.all.append(quantity)
        else:
            old = self.all[at]
            names = " ".join(dict.fromkeys(filter(None, (old.names, quantity.names))))
            rank, source = min(old.rank, quantity.rank), old.source or quantity.source
            # A step that is also a multiple or an entry of another is still meant as itself.
            is_incidental = old.rank == Rank.DERIVED or old.is_entry
            meant = quantity if is_incidental and quantity.rank < old.rank else old
            self.all[at] = Quantity(meant.meaning, rank, old.values, names, source, meant.whole)


def _total(seen: Seen) -> float:
    return seen.fingerprint[1] if seen.fingerprint else 0
