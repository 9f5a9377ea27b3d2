"""A quick check of a script's output, which both sides of the sandbox make.

The judge has already found where each value is printed. So all that is left is to look there.
"""

from collections.abc import Mapping, Sequence
from itertools import repeat
from math import isnan
from typing import Any

EVERY, IN_TURN = -1, -2
"""A quantity goes in each time that a point is reached, or one of its entries does."""
EARLY_TURNS = 2
"""How many turns of a long iteration are compared with the solution's."""
MOST_TIMES = 200
"""Of the times that one line prints, the last so many are kept."""


def right_values(
    by_line: Mapping[int, Sequence[Sequence[float]]], wanted: Sequence[dict[str, Any]]
) -> set[int]:
    """Which of the wanted values were given."""
    return {at for at, value in enumerate(wanted) if is_given(by_line, value)}


def is_given(by_line: Mapping[int, Sequence[Sequence[float]]], value: dict[str, Any]) -> bool:
    """A value with no known line may be anywhere."""
    numbers = value["numbers"]
    if value["line"] is None:
        late = (times[value["too_early"].get(line, 0) :] for line, times in by_line.items())
        rest = (each for times in late for printed in times for each in printed)
        return all(any(_is_near(seen, number, value) for seen in rest) for number in numbers)
    if (printed := printed_for(by_line, value)) is None:
        return False
    # What else the line printed may have been the fault's doing, as a broadcast's other rows are.
    is_alone = len(printed) == len(numbers)
    seen = printed if is_alone else printed[value["start"] :][: len(numbers)]
    fits = is_alone or (len(seen) == len(numbers) and len(printed) in value["totals"])
    return fits and all(map(_is_near, seen, numbers, repeat(value)))


def printed_for(
    by_line: Mapping[int, Sequence[Sequence[float]]], value: dict[str, Any]
) -> Sequence[float] | None:
    """All that its line printed when its turn came, if it has a line and the turn did come."""
    times = by_line.get(value["line"], ())
    return times[-1 - value["later"]] if -len(times) <= value["later"] < len(times) else None


def _is_near(seen: float, right: float, value: dict[str, Any]) -> bool:
    if abs(seen - right) <= value["absolute"] + value["relative"] * abs(right):
        return True
    if isnan(right):
        return isnan(seen)
    return any(seen == round(right, places) for places in value["places"])
