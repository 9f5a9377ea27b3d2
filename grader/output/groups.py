"""Runs of numbers with the label that introduces each."""

import re
import unicodedata

from msgspec import Struct

from grader.output.tokens import Token

FILLER = {"the", "is", "are", "of", "value", "equals", "my"}
SYNONYMS = {
    "rsquared": "r2",
    "rsquare": "r2",
    "rsq": "r2",
    "r2score": "r2",
    "coefficientdetermination": "r2",
    "β0": "beta0",
    "β1": "beta1",
    "b0": "beta0",
    "b1": "beta1",
}


class Group(Struct):
    label: str
    key: str
    """The label without case, punctuation or filler words."""
    tokens: list[int]


def key_of(label: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", label).lower())
    key = "".join(word for word in words if word not in FILLER)
    return SYNONYMS.get(key, key)


def groups(tokens: list[Token], text: str, skipped: frozenset[int] = frozenset()) -> list[Group]:
    """`beta: 1.3, 1.8` is one group, and so is `1.3 + 1.8x`. `skipped` numbers count as words."""
    found: list[Group] = []
    words: list[Token] = []
    heading: list[Token] = []
    running = False
    for index, token in enumerate(tokens):
        if token.kind == "newline":
            heading, words, running = [] if running else words, [], False
        elif token.kind in ("word", "mark") or index in skipped:
            words.append(token)
        else:
            named = any(word.kind == "word" for word in words)
            if running and not (named and words[-1].text not in ("+", "±")):
                found[-1].tokens.append(index)
            else:
                label = label_of(words if named else heading, text)
                found.append(Group(label, key_of(label), [index]))
            heading, words, running = [], [], True
    return found


def label_of(words: list[Token], text: str) -> str:
    return text[words[0].start : words[-1].end].strip(" \t,;:=|-").rstrip("( =:") if words else ""
