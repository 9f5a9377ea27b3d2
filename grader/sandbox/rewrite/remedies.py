"""Small changes to try on a wrong script. If one cures it, the mistake is known for certain."""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from operator import mul
from typing import Any

from grader.sandbox.rewrite.survey import ROUNDERS, Place, Survey, called

LONGER = 20
MOST_STEPS = 50_000

Remedy = tuple[str, Place, Callable[[Any], Any]]
"""The habit that it undoes, where, and how."""


def remedies(survey: Survey) -> Iterator[Remedy]:
    for name, call, statement in survey.calls:
        is_kept = isinstance(statement, ast.Assign | ast.AugAssign | ast.Return)
        if name in ROUNDERS and is_kept:
            yield "rounds-early", Place(call, "func", statement, ""), _unrounded
    for loop in survey.loops[:20]:
        if isinstance(loop, ast.For) and is_iteration(loop):
            yield "iterates", Place(loop, "iter", loop, ""), _longer
        elif isinstance(loop, ast.While) and isinstance(test := loop.test, ast.Compare):
            # `while steps < most`, or `while change > tolerance`
            factor = LONGER if isinstance(test.ops[0], ast.Lt | ast.LtE) else 1 / LONGER
            yield "iterates", Place(test.comparators, 0, loop, ""), partial(mul, factor)


def is_iteration(loop: ast.For | ast.While) -> bool:
    """Whether a loop repeats a step, and does not walk through the data."""
    if isinstance(loop, ast.While):
        return True
    if not (isinstance(loop.iter, ast.Call) and called(loop.iter) == "range"):
        return False
    indices = (node.slice for node in ast.walk(loop) if isinstance(node, ast.Subscript))
    counter = getattr(loop.target, "id", "")
    return all(getattr(part, "id", None) != counter for i in indices for part in ast.walk(i))


def _unrounded(function: Any) -> Any:
    owner = getattr(function, "__self__", None)
    if hasattr(owner, "dtype"):  # as in `beta.round(2)`
        return lambda *_, **__: owner
    return lambda value, *places, **named: value if places or named else function(value)


def _longer(steps: Any) -> Any:
    return range(steps.start, max(steps.stop, min(LONGER * steps.stop, MOST_STEPS)), steps.step)
