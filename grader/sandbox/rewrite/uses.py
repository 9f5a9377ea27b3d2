"""Which of the library names in an exercise's rules a script uses, through any alias."""

import ast
import re
from collections.abc import Iterator, Sequence

BY_NAME = {"getattr", "eval", "exec", "attrgetter", "methodcaller", "import_module", "__import__"}
LIBRARIES = {"numpy", "scipy", "sklearn", "statsmodels", "pandas", "statistics", "math"}
UNKNOWN = "?"


def uses(main: ast.Module, modules: list[ast.Module], names: Sequence[str]) -> dict[str, int]:
    """The first line at which each name is used, or 0 for a use in the student's own module."""
    found: dict[str, int] = {}
    if names:
        trees = [(tree, list(ast.walk(tree))) for tree in (main, *modules)]
        own = {name for _, nodes in trees for name in _definitions(nodes)}
        for tree, nodes in trees:
            for line, path in sorted(_references(nodes, own)):
                for name in names:
                    if _matches(name.split("."), path):
                        found.setdefault(name, line if tree is main else 0)
    return found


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


def _references(nodes: list[ast.AST], own: set[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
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
            yield node.lineno, resolve(node)
        elif isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.MatMult):
            yield node.lineno, ("@",)
        elif isinstance(node, ast.Call) and BY_NAME.intersection(resolve(node.func)):
            yield node.lineno, (UNKNOWN, *(word for part in node.args for word in _words(part)))
        elif isinstance(node, ast.Subscript) and _is_namespace(node.value):
            yield node.lineno, (UNKNOWN, *_words(node.slice))


def _is_namespace(node: ast.expr) -> bool:
    name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else getattr(node, "attr", "")
    return name in ("vars", "globals", "__dict__", "modules")


def _words(node: ast.AST) -> list[str]:
    """The names spelled by the strings in an expression, joined as `"lst" + "sq"` joins them."""
    strings = [n for n in ast.walk(node) if isinstance(n, ast.Constant) and type(n.value) is str]
    strings.sort(key=lambda string: (string.lineno, string.col_offset))
    return re.findall(r"\w+", "".join(str(string.value) for string in strings))
