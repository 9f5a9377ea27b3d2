"""Runs of numbers with the label that introduces each."""

import re
import unicodedata

from msgspec import Struct

from grader.values.tokens import Token

SIGNS = {":", "=", "≈"}
OPERATORS = {"+", "-", "*", "/", "×", "·"}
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
    line: int


def key_of(label: str) -> str:
    words = re.findall(
        r"[^\W_]+|[+@/]|(?<!\*)\*(?!\*)|(?<= )-(?= )", unicodedata.normalize("NFKC", label).lower()
    )
    key = "".join(word for word in words if word not in FILLER)
    return SYNONYMS.get(key, key)


def groups(
    tokens: list[Token], text: str, skipped: frozenset[int] = frozenset(), working: bool = False
) -> list[Group]:
    """`beta: 1.3, 1.8` is one group, and so is `1.3 + 1.8x`. `skipped` numbers count as words.

    With `working`, the numbers before the last sign in `R^2 = 1 - 1.8/18 = 0.9` are left out, and
    so is the one after `±`.
    """
    found: list[Group] = []
    words: list[Token] = []
    heading: list[Token] = []
    running, line = False, 0
    for index, token in enumerate(tokens):
        if token.kind == "newline":
            is_heading = bool(words) and not running and words[-1].text in SIGNS
            heading, words, running, line = words * is_heading, [], False, line + 1
            continue
        if token.kind in ("word", "mark") or index in skipped:
            words.append(token)
            continue
        named = any(word.kind == "word" and word.text != "or" for word in words)
        last = words[-1].text if words else ""
        if running and working and last in SIGNS and (not named or words[0].text in OPERATORS):
            found[-1].tokens[:] = [index]
        elif running and (not named or last in ("+", "±") or (working and last in OPERATORS)):
            found[-1].tokens += [index] * (last != "±" or not working)
        else:
            label = label_of(words if named else heading, text)
            found.append(Group(label, key_of(label), [index], line))
        heading, words, running = [], [], True
    return found


def label_of(words: list[Token], text: str) -> str:
    return text[words[0].start : words[-1].end].strip(" \t,;:=|-").rstrip("( =:") if words else ""
