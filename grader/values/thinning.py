"""Shorten a long output to the part that could hold an answer, since searching it is slow."""

import re
from collections import defaultdict

MOST_SEARCHED = 8000
"""Characters at each end, beyond what the answer itself needs."""
FEWEST_ALIKE = 12

FIGURES = re.compile(r"[-+\d. ]+(?:e[-+]\d+)?")


def thinned(text: str, answer: str) -> str:
    """Keep both ends of each log, then of each line, and then of the whole.

    A log is many lines that differ only in their numbers.
    """
    room = MOST_SEARCHED + 4 * len(answer)
    if len(text) <= room:
        return text
    lines, kept = text.split("\n"), FEWEST_ALIKE + 2 * answer.count("\n")
    logs = defaultdict(list)
    for row, wording in enumerate(FIGURES.sub("", text).split("\n")):
        logs[wording].append(row)
    rows = sorted({row for log in logs.values() for row in log[:kept] + log[-kept:]})
    width = MOST_SEARCHED // 8 + 4 * len(answer)
    return _ends("\n".join(_ends(lines[row], width, " … ") for row in rows), room, "\n")


def _ends(text: str, room: int, gap: str) -> str:
    return text if len(text) <= 2 * room else text[:room] + gap + text[-room:]
