"""A student's source as coloured HTML, line by line."""

import re
from functools import cache, lru_cache
from html import escape
from io import StringIO
from typing import TYPE_CHECKING

from grader.text import printable

if TYPE_CHECKING:
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexer import Lexer

# Typed-in data can be long, and Pygments is slow on it. The excess is shown without colour.
MOST_PER_SCRIPT = 20_000
MOST_PER_PIECE = 1_000

# A line, with any further lines that a string runs on to. The lexer is in its first state at the
# start of each such piece, so pieces can be coloured alone, and classmates share most of them.
PIECE = re.compile(
    r"""(?: [^\n'"\#]++ | \#[^\n]*+
          | ('''|\"\"\") (?:\\.|.)*? (?:\1|\Z)
          | '(?>(?:\\.|[^\n'])*)'? | "(?>(?:\\.|[^\n"])*)"?
        )* (?:\n|\Z)""",
    re.VERBOSE | re.DOTALL,
)


def highlighted(source: str, most_coloured: int = MOST_PER_SCRIPT) -> list[str]:
    """Safe HTML for each line, numbered as Python numbers them."""
    source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    source = printable(source.removesuffix("\n")) + "\n"
    parts, done = [], 0
    for match in PIECE.finditer(source, 0, most_coloured):
        piece, done = match[0], match.end()
        parts.append(_coloured(piece) if len(piece) <= MOST_PER_PIECE else escape(piece))
    return ("".join(parts) + escape(source[done:])).split("\n")[:-1]


@lru_cache(maxsize=4096)
def _coloured(piece: str) -> str:
    lexer, formatter = _pygments()
    # Not `get_tokens`, which would tidy the ends of the piece.
    tokens = ((kind, text) for _, kind, text in lexer.get_tokens_unprocessed(piece))
    formatter.format(tokens, html := StringIO())
    return html.getvalue() if piece.endswith("\n") else html.getvalue().removesuffix("\n")


@cache
def _pygments() -> tuple["Lexer", "HtmlFormatter[str]"]:
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    return PythonLexer(), HtmlFormatter(nowrap=True)
