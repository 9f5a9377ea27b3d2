"""How a class's reports name a result: by its verdict, until a person's decision outranks that."""

from collections import Counter
from collections.abc import Iterable

from grader.class_result import Standing
from grader.reports import wording
from grader.result import Result

STATES: dict[str, str] = {verdict: sign for verdict, (sign, _) in wording.VERDICTS.items()}
STATES |= dict.fromkeys(("reviewed", "excused", "kept"), "·")
"""The sign of each, in the order that they are listed in."""


def state(standing: Standing, result: Result) -> str:
    if standing.kept:
        return "excused" if standing.student.excused else "kept"
    return "reviewed" if result.reviewed else result.verdict


def tally(standings: Iterable[Standing]) -> Counter[str]:
    return Counter(state(one, result) for one in standings for result in one.results)
