"""Making syntax nodes, and changing a tree for as long as it takes to compile it."""

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from grader.instrument.script import HOOK
from grader.instrument.statements import RECORDER

N = TypeVar("N", bound=ast.AST)
Slot = tuple[Any, str | int]
"""Where an expression hangs."""

_ANYWHERE: dict[str, Any] = {"lineno": 1, "col_offset": 0}
_NOT_VALUES = {"ctx", "op", "ops", "format_spec", "annotation", "returns", "pattern"}
_BLOCKS = {"body", "orelse", "finalbody", "handlers", "cases"}


class Rewrite(NamedTuple):
    """What to make of the thing that `holder` has `at` a field or an index."""

    holder: Any
    at: str | int
    make: Callable[[Any], Any]


def put(holder: Any, at: str | int, new: Any) -> Rewrite:
    return Rewrite(holder, at, lambda _: new)


@contextmanager
def rewritten(rewrites: Iterable[Rewrite]) -> Iterator[None]:
    """Each rewrite sees those before it. Copying a tree would cost far more than running it."""
    undo = []
    try:
        for holder, at, make in rewrites:
            slots = holder if isinstance(at, int) else vars(holder)
            undo.append((slots, at, slots[at]))
            slots[at] = make(slots[at])
        yield
    finally:
        for slots, at, old in reversed(undo):
            slots[at] = old


def made(kind: type[N], *fields: Any) -> N:
    return kind(*fields, **_ANYWHERE)


def but(node: N, **fields: Any) -> N:
    """A shallow copy with other fields."""
    return type(node)(**vars(node) | fields)


def name(identifier: str) -> ast.Name:
    return made(ast.Name, identifier, ast.Load())


def variable(text: str) -> ast.expr:
    """Such as `x`, or `self.x`."""
    first, *attributes = text.split(".")
    return dotted(name(first), *attributes)


def constant(value: Any) -> ast.Constant:
    return made(ast.Constant, value)


def dotted(owner: ast.expr, *attributes: str) -> ast.expr:
    for attribute in attributes:
        owner = made(ast.Attribute, owner, attribute, ast.Load())
    return owner


def call(function: ast.expr, *arguments: ast.expr) -> ast.Call:
    return made(ast.Call, function, list(arguments), [])


def indexed(array: ast.expr, index: ast.expr) -> ast.Subscript:
    return made(ast.Subscript, array, index, ast.Load())


def binary(left: ast.expr, operator: type[ast.operator], right: ast.expr) -> ast.BinOp:
    return made(ast.BinOp, left, operator(), right)


def together(*statements: ast.stmt) -> ast.stmt:
    """Any number of statements in the place of one."""
    return made(ast.If, constant(True), list(statements) or [made(ast.Pass)], [])


def is_hook(node: ast.AST) -> bool:
    """Whether this is a call that `Script` has put round an expression."""
    function = node.func if type(node) is ast.Call else None
    owner = getattr(function, "value", None)
    return getattr(function, "id", "") == HOOK or getattr(owner, "id", "") == RECORDER


def unhooked(node: Any) -> Any:
    while is_hook(node):
        node = node.args[-1]
    return node


def expressions(node: ast.AST) -> Iterator[tuple[Any, str | int, Any, ast.AST]]:
    """Each expression under a node, outermost first: where it hangs, itself and its parent.

    The statements in a compound statement's blocks are left out, and so is typed-in data.
    """
    for field in node._fields:
        if field in _NOT_VALUES or (field in _BLOCKS and isinstance(node, ast.stmt)):
            continue
        value = getattr(node, field, None)
        is_list = isinstance(value, list)
        for at, child in enumerate(value) if is_list else [(field, value)]:  # type: ignore[arg-type]
            if isinstance(child, ast.AST):
                inner = unhooked(child)
                if isinstance(inner, ast.expr):
                    yield value if is_list else node, at, inner, node
                if inner is child or not isinstance(inner, ast.List | ast.Tuple | ast.Dict):
                    yield from expressions(inner)


def source_of(node: ast.AST) -> str:
    """The code as its student would have written it."""
    hooks = [
        Rewrite(value, at, unhooked) if isinstance(value, list) else Rewrite(each, field, unhooked)
        for each in ast.walk(node)
        for field, value in ast.iter_fields(each)
        for at, child in enumerate(value if isinstance(value, list) else [value])
        if is_hook(child)
    ]
    with rewritten(hooks):
        return ast.unparse(unhooked(node))
