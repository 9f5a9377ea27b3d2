"""The imports that are written in a student's code."""

import ast
from typing import NamedTuple

from grader.instrument.survey import Survey


class Imports(NamedTuple):
    lines: dict[str, int]
    """The first line that imports each top-level name, or 0 for the student's own modules."""


def imports(survey: Survey) -> Imports:
    lines: dict[str, int] = {}
    for node in survey.imports:
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        else:
            names = [node.module] if node.module and not node.level else []
        for name in names:
            lines.setdefault(name.partition(".")[0], survey.line_of(node))
    return Imports(lines)
