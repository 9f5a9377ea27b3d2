"""Finding scripts that are much the same once names, comments and the starter are set aside.

A script becomes a set of phrases, each a run of tokens. Phrases of the starter, and those that
much of the class wrote, say nothing. Only scripts that share one of their lowest-hashing phrases
are compared, and with a few others at most, so the work is linear in the size of the class.
"""

import keyword
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from zlib import crc32

from grader.class_result import Alike

PHRASE = 10
"""Tokens."""
FEWEST_SHARED = 80
"""Phrases: about six lines of dense code. Shorter solutions are naturally alike."""
LEAST_SHARE = 0.7
MOST_PHRASES = 256
MOST_BYTES = 50_000
SKETCH = 6
MOST_RIVALS = 6

TOKEN = re.compile(
    rb"""\#.*|^[ \t]*(?:import|from)[ \t].*"""
    rb"""|[a-zA-Z]{0,2}(\"\"\"|''')(?s:.*?)(?:\1|\Z)"""
    rb"""|([a-zA-Z]{0,2}(?:"(?>(?:[^"\\\n]|\\.)*)"?|'(?>(?:[^'\\\n]|\\.)*)'?)|\.?[\w\x80-\xff]+|\S)""",
    re.MULTILINE,
)
"""Comments, imports and docstrings match with an empty second group."""

WORDS = {
    word.encode()
    for word in (*keyword.kwlist, "print", "range", "len", "sum", "zip", "round", "abs", "float")
}


def phrases(code: bytes) -> set[int]:
    tokens = [_kind(token) for _, token in TOKEN.findall(code[:MOST_BYTES]) if token]
    # Tuples of integers hash alike in every run, which strings do not.
    return set(map(hash, zip(*(tokens[at:] for at in range(PHRASE)), strict=False)))


@lru_cache(maxsize=4096)
def _kind(token: bytes) -> int:
    if token[-1] in b"\"'":
        return 0
    if token.lstrip(b".")[:1].isdigit():
        return 1
    named = token[0] > 127 or token[:1].isalpha() or token[:1] == b"_"
    return 2 if named and token not in WORDS else crc32(token)


def alike(exercise: str, starter: str, scripts: Mapping[str, Iterable[bytes]]) -> list[Alike]:
    """Groups among `scripts`, which holds each student's script and modules."""
    given = phrases(starter.encode())
    own = {}
    uses: Counter[int] = Counter()
    for student, code in scripts.items():
        found = sorted(phrases(b"\n".join(code)) - given)[:MOST_PHRASES]
        uses.update(found)
        if len(found) >= FEWEST_SHARED:
            own[student] = array("q", found)
    common = max(8, len(scripts) // 10)
    groups: dict[str, list[str]] = {}
    shares: dict[str, float] = {}
    rivals: dict[int, list[str]] = defaultdict(list)
    for student, all_phrases in own.items():
        rare = own[student] = array("q", (p for p in all_phrases if uses[p] <= common))
        shared = [phrase for phrase in rare if uses[phrase] > 1]
        if len(shared) < FEWEST_SHARED:
            continue
        mine = set(shared)
        groups[student] = [student]
        for other in dict.fromkeys(s for phrase in shared[:SKETCH] for s in rivals[phrase]):
            if groups[other] is groups[student]:
                continue
            count = len(mine.intersection(own[other]))
            share = count / min(len(rare), len(own[other]))
            if count >= FEWEST_SHARED and share >= LEAST_SHARE:
                small, large = sorted((groups[student], groups[other]), key=len)
                large += small
                groups |= dict.fromkeys(small, large)
                for one in (student, other):
                    shares[one] = max(share, shares.get(one, 0))
        for phrase in shared[:SKETCH]:
            rivals[phrase] = [*rivals[phrase][1 - MOST_RIVALS :], student]
    distinct = {id(group): group for group in groups.values() if len(group) > 1}
    found_groups = [
        Alike(exercise, tuple(sorted(group)), round(min(shares[one] for one in group), 2))
        for group in distinct.values()
    ]
    return sorted(found_groups, key=lambda group: (-group.share, group.students))
