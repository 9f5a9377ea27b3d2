"""What a template may compute and print, with time, text and numbers all metered."""

import operator
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from grader.errors import GraderError

MOST_TEXT = 2_000_000
MOST_BITS = 200_000
MOST_SECONDS = 3

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: Fraction(a) / Fraction(b),
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}
# A shown value is bracketed by private characters, with its index in `Rendering.shown`.
MARKED = re.compile("\ue000([0-9]+)\ue001([^\ue000-\ue002]*)\ue002")
PERCENT = re.compile(r"%(?:%|\+?(?:\.([0-9]{1,2}))?([fsd]))")


class TemplateError(GraderError):
    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class Rendering:
    def __init__(self, decimals: int | None) -> None:
        self.decimals = decimals
        self.shown: list[tuple[tuple[float, ...], int, bool]] = []
        self.deadline = time.thread_time() + MOST_SECONDS
        self.steps = 0

    def step(self) -> None:
        self.steps += 1
        if self.steps % 16 == 0 and time.thread_time() > self.deadline:
            raise TemplateError(f"it takes more than {MOST_SECONDS} seconds")


current: ContextVar[Rendering] = ContextVar("rendering")


class Environment(SandboxedEnvironment):
    intercepted_binops = frozenset(OPERATORS)

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        current.get().step()
        if operator == "%" and isinstance(left, str):
            return _format(left, *(right if isinstance(right, tuple) else [right]))
        bits = _bits(left) * abs(right) if operator == "**" else _bits(left) + _bits(right)
        if bits > MOST_BITS:
            raise TemplateError("it computes too large a number")
        return OPERATORS[operator](left, right)


@lru_cache
def metered_environment() -> Environment:
    # Taking the context stops Jinja from evaluating anything while it compiles.
    def late(function: Callable[..., Any]) -> Any:
        return jinja2.pass_context(lambda _, *args, **kwargs: function(*args, **kwargs))

    environment = Environment(
        undefined=jinja2.StrictUndefined,
        finalize=late(_show),
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
    )
    filters: dict[str, Callable[..., Any]] = {
        "round": lambda value, places=0: _show(value, _places(places)),
        "fixed": lambda value, places=None: _show(value, _places(places), padded=True),
        "format": _format,
        "join": joined,
        "int": lambda value: int(_number(value)),
        "abs": abs,
        "sqrt": lambda value: float(value) ** 0.5,
        "length": len,
        "first": lambda values: values[0],
        "last": lambda values: values[-1],
        "min": lambda values: min(_each(values)),
        "max": lambda values: max(_each(values)),
        "sum": lambda values: sum(map(_number, _each(values))),
        "_each": _each,
        "_weighed": _weighed,
        "_exact": lambda value: Fraction(repr(value)),
    }
    environment.filters = {name: late(function) for name, function in filters.items()}
    environment.globals = {
        "range": environment.globals["range"],
        "zip": lambda *lists: _weighed(tuple(_each(zip(*lists, strict=True)))),
    }
    return environment


def _number(value: Any) -> Any:
    if isinstance(value, jinja2.Undefined):
        value._fail_with_undefined_error()
    if not isinstance(value, int | float | Fraction):
        raise TemplateError("arithmetic needs single numbers, not text or lists")
    return value


def _bits(value: Any) -> int:
    top, bottom = _number(value).as_integer_ratio()
    return int(top.bit_length() + bottom.bit_length())


def _places(places: int | None) -> int | None:
    if places is not None and places not in range(16):
        raise TemplateError("the number of places must be from 0 to 15")
    return places


def _each(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        current.get().step()
        yield value


def _weighed(values: Any) -> Any:
    """Walk a new list once, so that lists of lists cannot double in size unmetered."""
    for value in _each(values):
        if isinstance(value, list | tuple):
            _weighed(value)
    return values


def _show(value: Any, places: int | None = None, padded: bool = False) -> str:
    rendering = current.get()
    places = rendering.decimals if places is None else places
    numbers: list[float] = []

    def text(part: Any, depth: int) -> str:
        if isinstance(part, list | tuple | range):
            rows = bool(part) and isinstance(part[0], list | tuple)
            between = ", " if places is None else "\n" + " " * (depth + 1) if rows else " "
            return "[" + joined(part, between, lambda entry: text(entry, depth + 1)) + "]"
        if isinstance(part, bool | str) or places is None:
            return str(part)
        numbers.append(float(_number(part)))
        if isinstance(part, int) and not padded:
            return str(part)
        digits = f"{numbers[-1]:z.{places}f}"
        return digits if padded or not places else re.sub(r"(?<=[0-9])0+$", "", digits)

    shown = text(value, 0)
    if rendering.decimals is None or "\ue000" in shown or not shown:
        return shown
    rendering.shown.append((tuple(numbers), places or 0, type(value) is int))
    return f"\ue000{len(rendering.shown) - 1}\ue001{shown}\ue002"


def _show_number(value: Any) -> str:
    return value if isinstance(value, str) else _show(value)


def joined(values: Iterable[Any], between: str = "", show: Any = _show_number) -> str:
    parts, size = [], 0
    for value in _each(values):
        parts.append(show(value))
        size += len(parts[-1]) + len(between)
        if size > MOST_TEXT:
            raise TemplateError(f"it prints more than {MOST_TEXT:,} characters")
    return between.join(parts)


def _format(pattern: str, *values: Any) -> str:
    """Python's `%` formatting, for `%.4f`, `%d` and `%s`."""
    rest = list(values)

    def fill(match: re.Match[str]) -> str:
        if match[2] == "f":
            return _show(rest.pop(0), _places(int(match[1] or 6)), padded=True)
        return _show(int(rest.pop(0)) if match[2] == "d" else rest.pop(0)) if match[2] else "%"

    if sum(len(value) for value in (pattern, *values) if isinstance(value, str)) > MOST_TEXT:
        raise TemplateError(f"it prints more than {MOST_TEXT:,} characters")
    return PERCENT.sub(fill, pattern)
