"""Formulas from a spec, such as `x1*x2` or `inv(A.T @ A)`. They are parsed, and never run."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from reference import limits, real
from reference.data import number
from reference.errors import ProblemError

T = TypeVar("T")

_TYPESET = str.maketrans(
    {"^": "**", "²": "**2", "³": "**3", "−": "-", "×": "*", "·": "*", "ᵀ": ".T"}
)
_ALPHABET = re.compile(r"[\w\s.,()+\-*/@%]+")
_SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Mod: "%",
    ast.Pow: "^",
    ast.MatMult: "@",
}
_ALIASES = {"ln": "log", "arctan": "atan"}

ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
    "negate": operator.neg,
    "abs": abs,
}
FUNCTIONS: dict[str, Callable[..., Fraction]] = {
    **ARITHMETIC,
    "^": real.power,
    "sqrt": real.sqrt,
    "exp": real.exp,
    "log": real.log,
    "log10": lambda x: real.log(x) / real.log(Fraction(10)),
    "sin": lambda x: real.special("sin", x),
    "cos": lambda x: real.special("cos", x),
    "atan": lambda x: real.special("atan", x),
}
"""What a formula may do to single numbers."""


class Node(NamedTuple):
    operation: str
    """`number`, `name`, an operator's symbol or a function's name."""
    operands: tuple["Node", ...] = ()
    name: str = ""
    value: Fraction = Fraction(0)

    def walk(self) -> Iterator["Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


class Formula(NamedTuple):
    text: str
    option: str
    """The option that it came from, for errors."""
    root: Node

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.name for node in self.root.walk() if node.name))

    @property
    def exponents(self) -> tuple[str, ...]:
        """The names that stand alone as an exponent or a degree."""
        raised = (n for n in self.root.walk() if n.operation in ("^", "powers"))
        return tuple(n.operands[-1].name for n in raised if n.operands[-1].name)

    @property
    def cost(self) -> int:
        """Roughly the nanoseconds that one evaluation takes."""
        return sum(_cost(node) for node in self.root.walk())

    def evaluate(
        self, values: Mapping[str, T], constant: Callable[[Fraction], T], apply: Callable[..., T]
    ) -> T:
        """Compute in any arithmetic: `apply(operation, *operands)` does each step."""

        def visit(node: Node) -> T:
            if node.name:
                return values[node.name]
            if not node.operands:
                return constant(node.value)
            return apply(node.operation, *map(visit, node.operands))

        try:
            return visit(self.root)
        except ProblemError as error:
            raise self.error(str(error)) from None
        except ZeroDivisionError:
            raise self.error("it divides by zero") from None
        except (ArithmeticError, ValueError):
            raise self.error(
                f"its value is not a real number below 1e{limits.MAGNITUDE} on this data"
            ) from None

    def error(self, cause: str) -> ProblemError:
        return _error(self.text, cause, self.option)


def parse(
    text: str,
    option: str,
    names: Collection[str],
    extra: Mapping[str, int] | None = None,
) -> Formula:
    """`extra` gives the operations allowed beyond `FUNCTIONS`, each with its count of operands."""
    text = str(text).strip()
    if text in names:
        return Formula(text, option, Node("name", name=text))
    arity = {name: 1 if name.isidentifier() else 2 for name in FUNCTIONS} | dict(extra or {})

    def check(node: Node) -> Node:
        if node.name == "pi" and "pi" not in names:
            return Node("number", value=real.PI)
        if node.name and node.name not in names:
            raise ProblemError(f"`{node.name}` is not in the data, which has {_listed(names)}")
        if not node.operands:
            return node
        if node.operation not in arity:
            known = [name for name in arity if name.isidentifier() and name != "negate"]
            raise ProblemError(f"`{node.operation}` is unknown here. Use {_listed(known, 40)}")
        if len(node.operands) != arity[node.operation]:
            raise ProblemError(f"`{node.operation}` takes {arity[node.operation]} argument(s)")
        operands = tuple(map(check, node.operands))
        if node.operation == "^" and _literal_size(operands[1]) > limits.EXPONENT:
            raise ProblemError(f"an exponent may be at most {limits.EXPONENT}")
        return Node(node.operation, operands)

    try:
        return Formula(text, option, check(_read(text)))
    except ProblemError as error:
        raise _error(text, str(error), option) from None


def entrywise(operation: str, *operands: Any) -> Any:
    """Apply one of `FUNCTIONS` to numbers, or to each entry of columns and matrices."""
    sizes = {len(x) for x in operands if isinstance(x, tuple)}
    if not sizes:
        return real.bounded(FUNCTIONS[operation](*operands))
    if len(sizes) > 1:
        raise ProblemError(f"it combines lists of {min(sizes)} and {max(sizes)} values")
    size = sizes.pop()
    lists = [x if isinstance(x, tuple) else (x,) * size for x in operands]
    return tuple(entrywise(operation, *entries) for entries in zip(*lists, strict=True))


@lru_cache(maxsize=512)
def _read(text: str) -> Node:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise ProblemError(f"a formula may have at most {limits.EXPRESSION_LENGTH} characters")
    source = " ".join(text.translate(_TYPESET).split())
    unreadable = ProblemError(
        "it is not a formula. Use numbers, names from the data, round brackets and + - * / ^, "
        "as in `2*x` or `x^2`"
    )

    def convert(node: ast.expr, depth: int) -> Node:
        def inner(operation: str, *operands: ast.expr) -> Node:
            return Node(operation, tuple(convert(operand, depth + 1) for operand in operands))

        if depth > limits.EXPRESSION_DEPTH:
            raise ProblemError(f"it is nested more than {limits.EXPRESSION_DEPTH} deep")
        match node:
            case ast.Constant():
                return Node("number", value=number(ast.get_source_segment(source, node)))
            case ast.Name():
                return Node("name", name=ast.get_source_segment(source, node) or node.id)
            case ast.BinOp(left, symbol, right) if type(symbol) in _SYMBOLS:
                return inner(_SYMBOLS[type(symbol)], left, right)
            case ast.UnaryOp(ast.USub(), operand):
                return inner("negate", operand)
            case ast.UnaryOp(ast.UAdd(), operand):
                return convert(operand, depth + 1)
            case ast.Attribute(operand, "T"):
                return inner("transpose", operand)
            case ast.Call(ast.Name(function), operands, []) if operands:
                return inner(_ALIASES.get(function, function), *operands)
        raise unreadable

    if not _ALPHABET.fullmatch(source):
        raise unreadable
    try:
        return convert(ast.parse(source, mode="eval").body, 0)
    except (SyntaxError, RecursionError, MemoryError):
        raise unreadable from None


def _literal_size(node: Node) -> Fraction:
    return _literal_size(node.operands[0]) if node.operation == "negate" else abs(node.value)


def _cost(node: Node) -> int:
    if not node.operands:
        return 0
    whole_power = node.operation == "^" and _literal_size(node.operands[1]) in range(1, 101)
    return 4_000 if node.operation in ARITHMETIC or whole_power else 80_000


def _listed(names: Collection[str], most: int = 12) -> str:
    shown = [f"`{name}`" for name in names]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "") or "nothing"


def _error(text: str, cause: str, option: str) -> ProblemError:
    shown = text if len(text) <= 60 else text[:57] + "…"
    return ProblemError(f"in `{shown}`: {cause}", option=option)
