"""Choose, from many data sets, those that best tell a right script from a wrong one."""

from collections.abc import Callable, Iterable
from itertools import islice

from grader.plan.record import Case
from grader.values.answer import Answer
from grader.values.precision import agrees, is_rounded, numbers, tie_margin

MOST_TRIES = 40
PATIENCE = 3
"""After this many sets that share a flaw, it is taken to be the exercise's nature."""
PATIENCE_WITH_WORDS = 12

Flaw = tuple[str, int]


def choose(
    supply: Iterable[Case],
    count: int,
    visible: Answer,
    contrary: bool,
    confused: Callable[[Case], set[Flaw]] | None = None,
    tolerated: str = "",
) -> list[Case]:
    """Words such as `yes` are made to differ from the visible ones only in `contrary` sets.

    `confused` gives the known mistakes that print the right answer on a case. `tolerated` names a
    flaw that does not matter.
    """
    wordy = contrary and not all(value.numeric for value in visible.values)
    patience = PATIENCE_WITH_WORDS if wordy else PATIENCE
    tried: list[tuple[set[Flaw], Case]] = []
    good: list[Case] = []
    for case in islice(supply, MOST_TRIES + 4 * count):
        if any(case.data == other.data for _, other in tried):
            continue
        found = _flaws(case.answer, visible, contrary)
        tried.append(({flaw for flaw in found if flaw[0] != tolerated}, case))
        natural = set.intersection(*(flaws for flaws, _ in tried)) - {("tie", 0)}
        natural = natural if len(tried) >= patience else set()
        good = [case for flaws, case in tried if flaws <= natural]
        if len(good) >= count + bool(confused):
            break
    if confused:
        good = sorted(good[: count + 1], key=lambda case: len(confused(case)))
    ranked = list(good)
    ranked += [case for _, case in sorted(tried, key=lambda t: len(t[0])) if case not in good]
    return ranked[:count]


def _flaws(answer: Answer | None, visible: Answer, contrary: bool) -> set[Flaw]:
    if answer is None:
        return set()
    flaws = set()
    total = sum(len(value.items) for value in answer.values)
    for index, (value, seen) in enumerate(zip(answer.values, visible.values, strict=True)):
        if (value.numeric or contrary) and agrees(seen.items, value.items, value.places):
            flaws.add(("unchanged", index))
        if not value.numeric:
            continue
        # A value that ends early cannot show whether a script rounds as it should.
        if is_rounded(tuple(round(n, 12) for n in numbers(value.items)), value.places - 1):
            flaws.add(("short", index))
        if answer.exact and tie_margin(value.items, value.places) < min(0.1, 0.3 / total):
            flaws.add(("tie", 0))
    return flaws
