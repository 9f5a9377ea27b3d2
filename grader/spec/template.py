"""The Jinja templates in a spec, rendered so that each printed number keeps its exact value.

Jinja's sandbox guards attributes but not time or memory, and a spec may come from anyone. So
only the constructs below are accepted, and everything that can repeat or grow is metered.
"""

import operator
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from typing import Any

import jinja2
from jinja2 import meta, nodes
from jinja2.sandbox import SandboxedEnvironment
from jinja2.visitor import NodeTransformer

from grader.errors import GraderError
from grader.output.answer import Shown

MOST_SOURCE = 20_000
MOST_TEXT = 2_000_000
MOST_BITS = 200_000
MOST_SECONDS = 3

ALLOWED = (
    *(nodes.Template, nodes.Output, nodes.TemplateData, nodes.For, nodes.If, nodes.Assign),
    *(nodes.Name, nodes.Const, nodes.List, nodes.Tuple, nodes.Getitem, nodes.Getattr, nodes.Slice),
    *(nodes.BinExpr, nodes.UnaryExpr, nodes.Compare, nodes.Operand, nodes.CondExpr, nodes.Concat),
    *(nodes.Filter, nodes.Call, nodes.Keyword),
)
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


_now: ContextVar[Rendering] = ContextVar("rendering")


class Template:
    def __init__(self, source: str) -> None:
        if len(source) > MOST_SOURCE:
            raise TemplateError(f"it is longer than {MOST_SOURCE:,} characters")
        environment = _environment()
        try:
            tree = environment.parse(source)
            self.sources = _sources(tree)
            tree = Metered().visit(tree)
            tree.set_environment(environment)
            self.names = sorted(meta.find_undeclared_variables(tree))
            self._compiled = environment.from_string(tree)
        except jinja2.TemplateSyntaxError as error:
            raise TemplateError(error.message or "bad syntax", error.lineno) from None
        except (RecursionError, SyntaxError, MemoryError, ValueError):
            raise TemplateError("it is nested too deeply, or holds too large a number") from None

    def render(self, values: Mapping[str, Any], decimals: int | None) -> tuple[str, list[Shown]]:
        """The text, and where its values are. With no `decimals`, numbers are printed whole."""
        _now.set(rendering := Rendering(decimals))
        try:
            marked = _join(self._compiled.generate(values), "", str)
        except (jinja2.TemplateError, ArithmeticError, TypeError, ValueError, LookupError) as error:
            raise TemplateError(str(error).replace("tuple object", "the list")) from None
        text, shown, done = "", [], 0
        for match in MARKED.finditer(marked):
            if int(match[1]) < len(rendering.shown):
                text += marked[done : match.start()]
                end = len(text) + len(match[2])
                shown.append(Shown(len(text), end, *rendering.shown[int(match[1])]))
                text, done = text + match[2], match.end()
        return text + marked[done:], shown


compiled = lru_cache(maxsize=64)(Template)


def _sources(tree: nodes.Template) -> list[tuple[str, tuple[int, ...]]]:
    """The name and indices behind each value, if the template only prints such as `beta[0]`."""
    found = []
    for statement in tree.body:
        if not isinstance(statement, nodes.Output):
            return []
        for node in statement.iter_child_nodes():
            indices: tuple[int, ...] = ()
            if isinstance(node, nodes.Filter) and node.name in ("round", "fixed") and node.node:
                node = node.node
            while isinstance(node, nodes.Getitem) and isinstance(node.arg, nodes.Const):
                indices, node = (node.arg.value, *indices), node.node
            if isinstance(node, nodes.Name):
                found.append((node.name, indices))
            elif not isinstance(node, nodes.TemplateData):
                return []
    return found


class Metered(NodeTransformer):
    """Refuses what is not allowed, and routes loops, lists and `~` through metered filters."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        called = getattr(node.node, "name", "") if isinstance(node, nodes.Call) else "range"
        if (
            not isinstance(node, ALLOWED)
            or getattr(node, "recursive", False)
            or getattr(node, "dyn_args", None)
            or called not in ("range", "zip")
        ):
            allowed = "values, arithmetic, filters, `for`, `if`, `set`, `range` and `zip`"
            raise TemplateError(f"a template may use only {allowed}", node.lineno or 1)
        node = super().generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = _filtered(node.iter, "_each")
        elif isinstance(node, nodes.Concat):
            return _filtered(nodes.List(node.nodes, lineno=node.lineno), "join")
        elif isinstance(node, nodes.List | nodes.Tuple) and getattr(node, "ctx", "") != "store":
            return _filtered(node, "_weighed")
        elif isinstance(node, nodes.Const) and isinstance(node.value, float):
            return _filtered(node, "_exact")
        return node


def _filtered(node: nodes.Node, name: str) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class Environment(SandboxedEnvironment):
    intercepted_binops = frozenset(OPERATORS)

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        _now.get().step()
        if operator == "%" and isinstance(left, str):
            return _format(left, *(right if isinstance(right, tuple) else [right]))
        bits = _bits(left) * abs(right) if operator == "**" else _bits(left) + _bits(right)
        if bits > MOST_BITS:
            raise TemplateError("it computes too large a number")
        return OPERATORS[operator](left, right)


@lru_cache
def _environment() -> Environment:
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
        "join": _join,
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
        _now.get().step()
        yield value


def _weighed(values: Any) -> Any:
    """Walk a new list once, so that lists of lists cannot double in size unmetered."""
    for value in _each(values):
        if isinstance(value, list | tuple):
            _weighed(value)
    return values


def _show(value: Any, places: int | None = None, padded: bool = False) -> str:
    rendering = _now.get()
    places = rendering.decimals if places is None else places
    numbers: list[float] = []

    def text(part: Any, depth: int) -> str:
        if isinstance(part, list | tuple | range):
            rows = bool(part) and isinstance(part[0], list | tuple)
            between = ", " if places is None else "\n" + " " * (depth + 1) if rows else " "
            return "[" + _join(part, between, lambda entry: text(entry, depth + 1)) + "]"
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


def _join(values: Iterable[Any], between: str = "", show: Any = _show_number) -> str:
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
