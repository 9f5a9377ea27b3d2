"""The imports that are written in a student's code."""

import ast
import re
from collections.abc import Iterator
from itertools import starmap
from typing import Literal, NamedTuple

from grader.instrument.survey import Survey

Guard = Literal["", "notice", "fallback"]
"""Nothing that lets it go on; it goes on without the package; or it has another way."""
_ENDS_OR_INSTALLS = r"(sys\.|os\._)?(exit|quit)\(|(?!print\().*\b(pip|install)\b"


class Imports(NamedTuple):
    lines: dict[str, int]
    """The first line that imports each name, dotted or not, or 0 for the student's own modules."""


def imports(survey: Survey) -> Imports:
    lines: dict[str, int] = {}
    for node in survey.imports:
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        else:
            members = node.names if node.module and not node.level else []
            names = [f"{node.module}.{alias.name}" for alias in members]
        for name in names:
            while name:
                lines.setdefault(name, survey.line_of(node))
                name = name.rpartition(".")[0]
    return Imports(lines)


def guard(code: str | bytes, line: int) -> Guard:
    """What the script itself does if the import on this line fails."""
    return next(filter(None, starmap(_handling, _handlers(code, line))), "")


def hides_errors(code: str | bytes, line: int) -> bool:
    """Whether the script would go on from any error on this line, without looking at it."""
    return any(
        (not handler.type or "Exception" in ast.unparse(handler.type))
        and not any(_passes_on(node, handler) for node in ast.walk(handler))
        for _, handler in _handlers(code, line)
    )


def _passes_on(node: ast.AST, handler: ast.ExceptHandler) -> bool:
    return isinstance(node, ast.Raise) or (isinstance(node, ast.Name) and node.id == handler.name)


def _handlers(code: str | bytes, line: int) -> Iterator[tuple[ast.Try, ast.ExceptHandler]]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Try) and node.lineno <= line <= (node.body[-1].end_lineno or 0):
            yield from ((node, handler) for handler in node.handlers)


def _handling(attempt: ast.Try, handler: ast.ExceptHandler) -> Guard:
    caught = ast.unparse(handler.type) if handler.type else "Exception"
    named = "ImportError" in caught or "ModuleNotFoundError" in caught
    if not named and "Exception" not in caught:
        return ""
    nodes = [node for statement in handler.body for node in ast.walk(statement)]
    calls = [ast.unparse(node) for node in nodes if isinstance(node, ast.Call)]
    ends = any(isinstance(node, ast.Raise) for node in nodes)
    if ends or any(re.match(_ENDS_OR_INSTALLS, call) for call in calls):
        return ""
    if any(map(_provides, nodes)):
        return "fallback"
    # `except Exception` round a whole script is not about its imports.
    simple = ast.Import | ast.ImportFrom | ast.Assign
    return "notice" if named or all(isinstance(node, simple) for node in attempt.body) else ""


def _provides(node: ast.AST) -> bool:
    if isinstance(node, ast.Assign | ast.Return):
        return node.value is not None and not isinstance(node.value, ast.Constant)
    return isinstance(node, ast.ImportFrom | ast.FunctionDef | ast.ClassDef) or (
        isinstance(node, ast.Import) and node.names[0].name not in ("traceback", "sys", "os")
    )
