"""What was printed for one value."""

from collections.abc import Sequence

from msgspec import Struct

from grader.values.answer import Items
from grader.values.tokens import Token


class Found(Struct, frozen=True):
    items: Items | None = None
    text: str = ""
    guessed: bool = False
    """Several different values were printed for it."""
    plain: bool = True
    """Printed as the answer prints it, with no other wrapping."""
    place: tuple[int, int] = (0, 0)
    """Which of the output's numbers it starts at, and how many the output has."""


def text_of(tokens: Sequence[Token], text: str) -> str:
    return text[tokens[0].start : tokens[-1].end] if tokens else ""
