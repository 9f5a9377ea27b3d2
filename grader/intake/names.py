"""What a name says about a file or a person."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache

SCRIPT = re.compile(r"\.(?:py[w3]?|ipynb)(?:\.txt|\.json)?\s*\Z", re.IGNORECASE)
"""Browsers and Notepad add a suffix of their own."""

RESUBMITTED = re.compile(
    r"(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=\.[^/]*(?:/|\Z))"
)
"""What Canvas adds to a name that the student has used before."""

SUPPORT = re.compile(
    r"(?:^|/)(?:tests?/|(?:test_[^/]*|[^/]*_test|conftest|setup|__init__)\.py\Z)", re.IGNORECASE
)
SET_ASIDE = re.compile(
    r"(?<![a-z])(?:old|backup|bak|draft|scratch|starter|template|checkpoint)(?![a-z])",
    re.IGNORECASE,
)
USUAL = ("solution", "submission", "answer", "main")
PARTS = re.compile(r"src|lib|code|tests?|data|docs?|notebooks?|helpers?|utils?|(hw|q|ex|lab)\d+")


def folded(name: str) -> str:
    """A name without case, Latin accents, spaces or punctuation, for matching."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return "".join(c for c in bare if unicodedata.category(c)[0] in "LMN")


def stem(name: str) -> str:
    """A file's name without its folders and suffix."""
    name = name.rpartition("/")[2]
    found = SCRIPT.search(name)
    return (name[: found.start()] if found else name.rpartition(".")[0]) or name


@cache
def name_pattern(name: str) -> re.Pattern[str]:
    """Finds `fit-a-line` however it is joined or capitalised, as in `ada_FitALine (2)`."""
    words = re.findall(r"[^\W_]+", name) or [re.escape(name)]
    end = r"(?!\d)" if name[-1:].isdigit() else "(?![a-z])"
    return re.compile(r"(?<![a-z])" + r"[\W_]*".join(words) + end, re.IGNORECASE)


def is_own_name(name: str, exercises: Collection[str]) -> bool:
    """Whether a name is that of a part of someone's work, and so not of a person."""
    usual = any(name_pattern(known).fullmatch(name) for known in (*USUAL, *exercises))
    return usual or bool(PARTS.fullmatch(name.lower()))
