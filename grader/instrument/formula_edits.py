"""Edits for a formula that is misremembered: what is squared, summed or divided, and by what."""

import ast
from collections.abc import Iterator
from typing import Any

from grader.instrument.call_edits import Option, operands
from grader.instrument.nodes import but, call, constant, dotted, unhooked
from grader.instrument.sight import Sight, rank_of
from grader.instrument.survey import called

_SUMS = (ast.Add, ast.Sub)
_MODEL_SLIPS = (("*", "+"), ("+", "*"), (":", "*"), ("*", ":"), ("- 1", ""), ("-1", ""))


def of_formula(node: ast.BinOp, sight: Sight) -> Iterator[Option]:
    yield from ((2, "brackets", each) for each in _done_once(node))
    left, kind = unhooked(node.left), type(node.op)
    if rank_of(left, sight) in (-1, 0) or type(left) is ast.Constant:
        return
    # An array is usually measured against something of its own.
    if kind is ast.Sub and rank_of(node.right, sight) == 0:
        yield 2, "function", but(node, right=call(dotted(left, "mean")))
    if kind is ast.Div and sight.numpy:
        yield 2, "function", but(node, right=sight.of_numpy("linalg.norm", left))


def _done_once(node: ast.BinOp) -> Iterator[ast.expr]:
    """What is done to one side, or to each, is done to the whole: (a − b)² for a² − b²."""
    left: Any = unhooked(node.left)
    right: Any = unhooked(node.right)
    if type(node.op) in _SUMS and type(left) is ast.BinOp and type(left.op) not in _SUMS:
        is_both = type(right) is ast.BinOp and ast.dump(left.right) == ast.dump(right.right)
        yield but(left, left=but(node, left=left.left, right=right.left if is_both else right))
    if type(left) is type(right) is ast.Call and called(left) == called(right):
        for (one, put), (other, _) in zip(operands(left), operands(right), strict=False):
            yield put(but(node, left=one, right=other))


def of_model(text: str) -> Iterator[Option]:
    """Of a model that is written as text, such as `y ~ a + b`."""
    changed = (text.replace(old, new) for old, new in _MODEL_SLIPS if old in text)
    yield from ((1, "operator", constant(each)) for each in changed)
    yield 1, "ones", constant(f"{text} - 1")
