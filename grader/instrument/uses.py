"""Which of the library names in an exercise's rules a script uses, through any alias."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from grader.instrument.survey import Place

BY_NAME = {"getattr", "eval", "exec", "attrgetter", "methodcaller", "import_module", "__import__"}
LIBRARIES = {"numpy", "scipy", "sklearn", "statsmodels", "pandas", "statistics", "math"}
UNKNOWN = "?"

Use = tuple[str, int, Place]
"""A name, the line that uses it or 0 in the student's own module, and the expression."""


def uses(main: list[ast.Module], modules: list[ast.Module], names: Sequence[str]) -> list[Use]:
    """Each use, in order. `main` is the script, or a notebook's cells, which share their names."""
    if not names:
        return []
    files = [[node for tree in trees for node in ast.walk(tree)] for trees in (main, *zip(modules))]
    own = {name for nodes in files for name in _definitions(nodes)}
    found = []
    for nodes in files:
        used = [
            (node, name)
            for node, path in _references(nodes, own)
            for name in names
            if _matches(name.split("."), path)
        ]
        holders = _holders(nodes) if used else {}
        for node, name in sorted(used, key=lambda pair: pair[0].lineno):
            if node in holders:
                line = node.lineno if nodes is files[0] else 0
                found.append((name, line, Place(*holders[node], node, "")))
    return found


def _holders(nodes: list[ast.AST]) -> dict[ast.AST, tuple[Any, str | int]]:
    """Where each node hangs in the tree, unless in a pattern, which may not hold a call."""
    patterns = (node for node in nodes if isinstance(node, ast.pattern))
    skipped = {part for pattern in patterns for part in ast.walk(pattern)}
    holders: dict[ast.AST, tuple[Any, str | int]] = {}
    for node in nodes:
        for field, child in ast.iter_fields(node) if node not in skipped else ():
            if isinstance(child, list):
                holders.update((part, (child, index)) for index, part in enumerate(child))
            elif isinstance(child, ast.AST):
                holders[child] = node, field
    return holders


def _matches(rule: list[str], path: tuple[str, ...]) -> bool:
    """`lstsq`, `linalg.lstsq` and `numpy` all match `numpy.linalg.lstsq`."""
    if path[0] == UNKNOWN:
        return rule[-1] in path
    rest = iter(path)
    return all(part in rest for part in rule)


def _definitions(nodes: list[ast.AST]) -> Iterator[str]:
    """The functions and attributes that the student wrote, which may have any name."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr


def _references(nodes: list[ast.AST], own: set[str]) -> Iterator[tuple[ast.expr, tuple[str, ...]]]:
    aliases: dict[str, tuple[str, ...]] = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                parts = tuple(alias.name.split("."))
                aliases[alias.asname or parts[0]] = parts if alias.asname else parts[:1]
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                aliases[alias.asname or alias.name] = (*(node.module or "").split("."), alias.name)
    bound = own | {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}

    def resolve(node: ast.AST) -> tuple[str, ...]:
        tail: tuple[str, ...] = ()
        while isinstance(node, ast.Attribute):
            tail, node = (node.attr, *tail), node.value
        if isinstance(node, ast.Name):
            if node.id in aliases:
                head = aliases[node.id]
                if head[0] in LIBRARIES or own.isdisjoint((head[-1], *tail)):
                    return (*head, *tail)
            elif node.id not in bound:  # a builtin, or from `import *`
                tail = (node.id, *tail)
        return (UNKNOWN, *(part for part in tail if part not in own))

    for node in nodes:
        if isinstance(node, ast.Assign) and (path := resolve(node.value))[0] != UNKNOWN:
            aliases.setdefault(getattr(node.targets[0], "id", ""), path)
    for node in nodes:
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            yield node, resolve(node)
        elif isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.MatMult):
            yield node if isinstance(node, ast.BinOp) else node.value, ("@",)
        elif isinstance(node, ast.Call) and BY_NAME.intersection(resolve(node.func)):
            yield node, (UNKNOWN, *(word for part in node.args for word in _words(part)))
        elif isinstance(node, ast.Subscript) and _is_namespace(node.value):
            yield node.value, (UNKNOWN, *_words(node.slice))


def _is_namespace(node: ast.expr) -> bool:
    name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else getattr(node, "attr", "")
    return name in ("vars", "globals", "__dict__", "modules")


def _words(node: ast.AST) -> list[str]:
    """The names spelled by the strings in an expression, joined as `"lst" + "sq"` joins them."""
    strings = [n for n in ast.walk(node) if isinstance(n, ast.Constant) and type(n.value) is str]
    strings.sort(key=lambda string: (string.lineno, string.col_offset))
    return re.findall(r"\w+", "".join(str(string.value) for string in strings))
