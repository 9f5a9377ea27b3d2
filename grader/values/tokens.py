"""Split output into numbers, arrays, words and marks, however numpy wraps or pads them."""

import re
from typing import Literal

from msgspec import Struct

TOKEN = re.compile(
    r"""(?P<gap>[^\S\n]*+)(?:
        (?P<newline>\n)
      | (?:np|numpy)\.(?:float|u?int)\d+\((?P<wrapped>[^()\s]{1,40})\)
      | (?P<whole>[0-9]{16,}(?![.\w]))  # too long for a float, so it is compared as text
      | (?P<number>(?:(?<![\w)\]])[-+−][$€£]?)?
            (?:(?<![0-9,.\[])[0-9]{1,3}(?:,[0-9]{3})+\.[0-9]+|(?:[0-9]+(?:\.(?![^\W\de])[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?:nan|inf)\b))
      | (?P<word>[^\W\d]\w*(?:(?:\^|\*\*)[0-9]+|\[[0-9]+\](?=\ ?[=:]))?)  # beta0, R^2, b[1]
      | (?P<mark>.)
      | \Z
    )""",
    re.VERBOSE,
)
SPELLINGS = str.maketrans("−", "-", "$€£,")
NUMPY_WRAPPERS = ("array", "matrix")


class Token(Struct):
    kind: Literal["number", "array", "word", "mark", "newline"]
    text: str
    gap: str
    """The white space before it, which does not count before an array."""
    start: int
    end: int
    numbers: tuple[float, ...] = ()
    rows: int = 0
    """The number of brackets that open inside an array."""
    wrapped: bool = False
    """Printed as `np.float64(...)` or `array(...)`."""


def normalised(text: str) -> str:
    """Without the differences that never count: line ends and trailing space."""
    return "\n".join(line.rstrip(" \t\r") for line in text.split("\n")).rstrip("\n")


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    opened: list[int] = []
    for match in TOKEN.finditer(text):
        kind = match.lastgroup
        if kind == "gap":
            break
        start, end = match.end("gap"), match.end()
        token = Token("mark", text[start:end], match["gap"], start, end)
        if kind == "number" or kind == "wrapped":
            _as_number(token, match[kind], tokens)
        elif kind == "word" or kind == "whole":
            token.kind = "word"
        elif kind == "newline":
            token.kind = "newline"
        tokens.append(token)
        if token.text == "[":
            opened.append(len(tokens) - 1)
        elif token.text == "]" and opened:
            if not _fold_array(tokens, opened.pop(), text):
                opened.clear()
        elif token.text == ")":
            _unwrap_array(tokens, text)
    return tokens


def _as_number(token: Token, digits: str, before: list[Token]) -> None:
    try:
        value = float(digits.translate(SPELLINGS))
    except ValueError:
        token.kind = "word"
        return
    # In a formula, `1 - 2x` and `1 + -2x` say the same. A dash after a label is no minus sign.
    if before and before[-1].text in ("-", "−") and _ends_a_term(before[-4:-1]):
        before[-1].text, value = "+", -value
    token.kind, token.numbers, token.wrapped = "number", (value,), digits != token.text


def _ends_a_term(tokens: list[Token]) -> bool:
    kinds = [token.kind if token.text not in ("*", "·", "×") else "*" for token in tokens]
    endings = (["number"], ["number", "word"], ["number", "*", "word"])
    return any(kinds[-len(ending) :] == ending for ending in endings)


def _fold_array(tokens: list[Token], start: int, text: str) -> bool:
    """Make one token of a bracketed list, if it holds only numbers and such lists."""
    first, *inside, last = tokens[start:]
    if not all(t.kind in ("number", "array", "newline") or t.text == "," for t in inside):
        return False
    array = Token("array", text[first.start : last.end], "", first.start, last.end)
    array.numbers = tuple(number for token in inside for number in token.numbers)
    array.rows = sum(token.rows + 1 for token in inside if token.kind == "array")
    array.wrapped = any(token.wrapped for token in inside)
    if array.rows > 4 * len(array.numbers):
        return False
    # An array may start on the line after its label, which keeps a matrix's rows aligned.
    if [token.text for token in tokens[max(0, start - 2) : start]] in ([":", "\n"], ["=", "\n"]):
        start -= 1
    tokens[start:] = [array]
    return True


def _unwrap_array(tokens: list[Token], text: str) -> None:
    if len(tokens) >= 4:
        name, bracket, array, last = tokens[-4:]
        if name.text in NUMPY_WRAPPERS and bracket.text == "(" and array.kind == "array":
            array.text, array.wrapped = text[name.start : last.end], True
            array.start, array.end = name.start, last.end
            tokens[-4:] = [array]


def items(tokens: list[Token]) -> tuple[float | str, ...]:
    """The numbers and words among some tokens. Marks count only where there is nothing else."""
    found: list[float | str] = []
    for token in tokens:
        found += [token.text] if token.kind == "word" else token.numbers
    return tuple(found or (token.text for token in tokens if token.kind == "mark"))
