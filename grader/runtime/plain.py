"""The values that go into and come out of a student's function."""

import math
import numbers
from collections.abc import Iterator
from typing import Any

MOST_VALUES = 250_000
_MOST_DEPTH = 16
_MOST_CHARACTERS = 2000


def numeric(value: Any) -> bool:
    """Whether a value is a number, or lists that hold only numbers."""
    if isinstance(value, list):
        return all(map(numeric, value))
    return isinstance(value, int | float) and not isinstance(value, bool)


def text(value: str, most: int = _MOST_CHARACTERS) -> str:
    """A bounded string that can be encoded."""
    return value[:most].encode(errors="backslashreplace").decode()


def plain(result: Any) -> Any:
    """None, booleans, numbers, strings, lists and dicts. Anything else is named: `<function>`."""
    room = MOST_VALUES

    def convert(value: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < 0 or depth > _MOST_DEPTH:
            raise OverflowError
        if not isinstance(value, type):
            if hasattr(value, "to_numpy"):
                value = value.to_numpy()
            if hasattr(value, "tolist"):
                if getattr(value, "size", 0) > room:
                    raise OverflowError
                value = value.tolist()
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            room -= min(len(value), _MOST_CHARACTERS) // 4
            return text(value)
        if isinstance(value, numbers.Number):
            return _number(value)
        if isinstance(value, dict):
            return {convert(str(key), depth): convert(v, depth + 1) for key, v in value.items()}
        if isinstance(value, list | tuple | range | Iterator):
            return [convert(item, depth + 1) for item in value]
        return f"<{text(type(value).__name__, 20)}>"

    try:
        return convert(result, 0)
    except OverflowError:
        return "<too large>"


def _number(value: Any) -> int | float | str:
    if isinstance(value, int) and abs(value) < 2**63:
        return int(value)
    if isinstance(value, complex):
        return "<complex>" if value.imag else value.real
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
