"""A student's source as coloured HTML, line by line."""

import re
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING

from grader.text import printable

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Typed-in data can be long, and Pygments is slow on it. The excess is shown without colour.
MOST_PER_SCRIPT = 20_000
MOST_PER_PIECE = 1_000

# A line, with any further lines that a string runs on to. The lexer is in its first state at the
# start of each such piece, so pieces can be coloured alone, and classmates share most of them.
PIECE = re.compile(
    r"""(?: [^\n'"\#]++ | \#[^\n]*+
          | ('''|\"\"\") (?:\\.|.)*? (?:\1|\Z)
          | '(?:\\.|[^\n'])*+'? | "(?:\\.|[^\n"])*+"?
        )* (?:\n|\Z)""",
    re.VERBOSE | re.DOTALL,
)

CLASSES = {
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "number",
    "Token.Comment": "comment",
    "Token.Name.Builtin": "name",
    "Token.Name.Function": "name",
}


def highlighted(source: str) -> list[str]:
    """Safe HTML for each line, numbered as Python numbers them."""
    source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    source = printable(source.removesuffix("\n")) + "\n"
    parts, done = [], 0
    for match in PIECE.finditer(source, 0, MOST_PER_SCRIPT):
        piece, done = match[0], match.end()
        parts.append(_coloured(piece) if len(piece) <= MOST_PER_PIECE else escape(piece))
    return ("".join(parts) + escape(source[done:])).split("\n")[:-1]


@lru_cache(maxsize=4096)
def _coloured(piece: str) -> str:
    parts = []
    for _, token, text in _lexer().get_tokens_unprocessed(piece):
        text = escape(text, quote=False)
        if name := _class_of(token):
            text = "\n".join(x and f'<span class="{name}">{x}</span>' for x in text.split("\n"))
        parts.append(text)
    return "".join(parts)


@cache
def _class_of(token: object) -> str:
    return next((name for kind, name in CLASSES.items() if str(token).startswith(kind)), "")


@cache
def _lexer() -> "Lexer":
    from pygments.lexers.python import PythonLexer

    return PythonLexer()
