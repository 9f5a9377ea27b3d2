"""Habits that can be undone for a run. If that cures a value, its cause is known for certain."""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from typing import Any

from grader.instrument.survey import ROUNDERS, Place, Survey, called

FINEST_TOLERANCE = 1e-14
MOST_LOOPS = 200

Remedy = tuple[str, Place, Callable[..., Any]]
"""The habit that it undoes, where, and how. For `iterates`, that first takes a multiple."""


def remedies(survey: Survey, rows: int) -> Iterator[Remedy]:
    """`rows` is a length that the data never passes."""
    for name, call, statement in survey.calls:
        is_kept = isinstance(statement, ast.Assign | ast.AugAssign | ast.Return)
        if name in ROUNDERS and is_kept:
            yield "rounds-early", Place(call, "func", statement, ""), _unrounded
        elif name in ("int", "floor", "trunc", "fix"):
            yield "cuts", Place(call, "func", statement, ""), _rounding
        elif name in ("sum", "fsum"):
            yield "cancels", Place(call, "func", statement, ""), _summing_sizes
    for loop in survey.loops[:MOST_LOOPS]:
        nodes = list(ast.walk(loop))
        yield from (("iterates", *bound) for bound in _bounds(loop, nodes, rows))
        for node in nodes:
            if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add):
                yield "cancels", Place(node, "value", node, ""), _size


def _bounds(
    loop: ast.For | ast.While, nodes: list[ast.AST], rows: int
) -> Iterator[tuple[Place, Callable[..., Any]]]:
    """What ends a loop that repeats a step. One that walks through the data is left as it is."""
    slices = (node.slice for node in nodes if isinstance(node, ast.Subscript) and _is_read(node))
    indices = {part.id for index in slices for part in ast.walk(index) if type(part) is ast.Name}
    tests = [(loop.test, False)] if isinstance(loop, ast.While) else []
    if isinstance(loop, ast.For):
        ranges = (n for n in ast.walk(loop.iter) if type(n) is ast.Call and called(n) == "range")
        if not next(ranges, None):
            return
        may_walk = getattr(loop.target, "id", "") in indices
        yield Place(loop, "iter", loop, ""), partial(_longer, rows if may_walk else 0)
    tests += [(n.test, True) for n in nodes if type(n) is ast.If and type(n.body[-1]) is ast.Break]
    for test, stops in tests:
        for part in test.values if isinstance(test, ast.BoolOp) else [test]:
            if isinstance(part, ast.Compare) and getattr(part.left, "id", "") not in indices:
                # `while steps < most` and `if steps > most: break`, or else a tolerance
                is_count = isinstance(part.ops[0], ast.Lt | ast.LtE) != stops
                yield Place(part.comparators, 0, loop, ""), _more if is_count else _tighter


def _is_read(node: ast.Subscript) -> bool:
    return isinstance(node.ctx, ast.Load)


def _unrounded(function: Any) -> Any:
    owner = getattr(function, "__self__", None)
    if hasattr(owner, "dtype"):  # as in `beta.round(2)`
        return lambda *_, **__: owner
    return lambda value, *places, **named: value if places or named else function(value)


def _rounding(function: Any) -> Any:
    def rounded(value: Any, *rest: Any) -> Any:
        if hasattr(value, "round"):
            return function(value.round())
        return function(round(value) if isinstance(value, float) else value, *rest)

    return rounded


def _summing_sizes(function: Any) -> Any:
    if hasattr(owner := getattr(function, "__self__", None), "shape"):  # as in `residuals.sum()`
        return _size(owner).sum
    return lambda terms, *rest, **named: function(list(map(_size, terms)), *rest, **named)


def _size(term: Any) -> Any:
    return abs(term) if hasattr(term, "__abs__") else term


def _longer(most_kept: int, times: int, steps: Any) -> Any:
    """The same counts over again, so that a history with a place for each still has room."""
    if not isinstance(steps, range) or len(steps) <= most_kept:
        return steps
    return islice(cycle(steps), times * len(steps))


def _more(times: int, steps: Any) -> Any:
    return times * steps


def _tighter(times: int, tolerance: Any) -> Any:
    return min(tolerance, max(tolerance / (10 * times**2), FINEST_TOLERANCE))
