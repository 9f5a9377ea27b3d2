"""The values inside an expression that formats or rounds them for printing."""

import ast
from collections.abc import Iterator
from typing import Any

from grader.instrument.nodes import unhooked
from grader.instrument.outline import Outline
from grader.instrument.survey import ROUNDERS, called

_DRESSERS = {*ROUNDERS, "float", "str", "repr", "tolist", "item", "format", "array2string"}


def undressed(outline: Outline, slot: Any, node: Any) -> Iterator[tuple[Any, ast.expr]]:
    """The values in an expression that is printed, without their formats and rounding."""
    inner: list[tuple[Any, Any]] = []
    node = unhooked(node)
    if type(node) is ast.JoinedStr:
        inner = [((f, "value"), f.value) for f in node.values if type(f) is ast.FormattedValue]
    elif type(node) in (ast.Tuple, ast.List):
        inner = elements(node.elts)
    elif type(node) is ast.BinOp and is_text(node.left):
        inner = [((node, "left"), node.left), ((node, "right"), node.right)]
    elif type(node) is ast.Call and is_dressing(outline, node):
        owner = getattr(node.func, "value", None)
        if is_text(owner):
            inner = elements(node.args) + [((k, "value"), k.value) for k in node.keywords]
        elif owner and getattr(owner, "id", "") not in ("np", "numpy"):
            inner = [((node.func, "value"), owner)]
        else:
            inner = elements(node.args)[:1]
    elif type(node) is not ast.Constant:
        yield slot, node
    for each in inner:
        yield from undressed(outline, *each)


def is_dressing(outline: Outline, node: ast.Call) -> bool:
    """A script's own function may have the name of a library's."""
    is_numpys = getattr(getattr(node.func, "value", None), "id", "") in outline.imported
    return called(node) in _DRESSERS and (is_numpys or called(node) not in outline.functions)


def is_text(node: Any) -> bool:
    node = unhooked(node)
    if type(node) is ast.BinOp:
        return is_text(node.left)
    return type(node) is ast.JoinedStr or isinstance(getattr(node, "value", None), str)


def elements(nodes: list[Any]) -> list[tuple[tuple[Any, str | int], Any]]:
    return [
        ((node, "value"), node.value) if type(node) is ast.Starred else ((nodes, at), node)
        for at, node in enumerate(nodes)
    ]
