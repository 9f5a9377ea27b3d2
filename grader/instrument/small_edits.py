"""Small edits of one expression, each the undoing of a slip that people make.

Each comes with its kind, which feedback puts into words, and a cost: 1 for the commonest slips, and
up to 3 for those that are rare or that come in great numbers.
"""

import ast
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from grader.instrument.alike import ALIKE
from grader.instrument.call_edits import Option
from grader.instrument.nodes import (
    binary,
    but,
    call,
    constant,
    dotted,
    indexed,
    made,
    name,
    variable,
)
from grader.instrument.outline import is_size
from grader.instrument.sight import Sight, rank_of, spelled
from grader.instrument.survey import ROUNDERS, called
from grader.instrument.syntax_edits import BY_TYPE

_VALUES = (ast.Name, ast.BinOp, ast.Call, ast.Subscript, ast.Attribute, ast.ListComp)
_STEPPING = {"range", "zip", "enumerate", "items"}


def options(
    node: Any, parent: Any, sight: Sight, *, counts: bool, is_whole: bool
) -> Iterator[Option]:
    """`counts` is for an index, a bound or a size, and `is_whole` for a statement's result."""
    if edit := BY_TYPE.get(type(node)):
        is_index = counts and type(node) is ast.Name and node.id not in sight.fractional
        yield from edit(node, sight.without(sight.fractional) if is_index else sight)
    if type(node) is ast.Tuple and is_whole and sight.cost == 2:
        yield from _alike_for_each(node, sight)
    if not _is_value(node, parent) or (rank := rank_of(node, sight)) == -1:
        return
    if _may_be_text(node, sight):
        yield 1, "text", call(name("float"), node)
    if type(node) is ast.Attribute and any(node.attr in group for group in ALIKE):
        yield 1, "uncalled", call(node)
    is_quotient = type(getattr(parent, "op", None)) is ast.Div
    is_divisor = is_quotient and node is not getattr(parent, "left", None)
    is_count = counts or is_divisor or is_size(node) or getattr(node, "id", "") in sight.sizes
    if sight.cost == (cost := 1 if is_count else 2 if is_whole and rank == 0 else 3):
        yield from ((cost, "bound", binary(node, by, constant(1))) for by in (ast.Sub, ast.Add))
    if type(node) is not ast.Name and sight.cost > 1 and not is_whole:
        yield from _variables_instead(node, rank, sight)
    if is_count and rank == 0 and type(node) is ast.Name and node.id not in sight.counters:
        yield from ((2, "bound", length) for length in _lengths(sight))
    if counts:
        yield from _of_index(node, parent, rank, sight)
        return
    if is_whole and sight.cost == 2:
        yield from ((2, "term", binary(node, ast.Div, pivot)) for pivot in sight.pivots)
        for member in (each for own in sight.members.values() for each in own):
            yield from ((2, "term", binary(node, each, member)) for each in (ast.Add, ast.Sub))
        for size in (*_lengths(sight), *_sizes(sight)):
            yield from ((2, "term", binary(node, each, size)) for each in (ast.Mult, ast.Div))
            yield 2, "term", binary(node, ast.Mult, binary(size, ast.Sub, constant(1)))
    if type(node) is ast.Name:
        yield from _of_sign(node, parent)
    if type(parent) is ast.keyword:  # A library may want weights where the script has variances.
        yield 2, "option", binary(constant(1), ast.Div, node)
    if is_divisor:
        yield 2, "bound", binary(node, ast.Sub, constant(2))
        yield from ((1, "power", each) for each in _powers(node) if rank == 0)
    if is_whole or sight.cost > 1:
        yield from ((1 if is_whole else 2, "power", each) for each in _powers(node))
    if rank not in (0, 1) and (sight.cost > 1 or type(node) is ast.Name):
        cost = 1 if type(node) is ast.Name else 2
        yield cost, "shape", call(dotted(node, "ravel"))
        yield cost, "transpose", dotted(node, "T")
    if sight.cost > 1:
        yield from _wrapped(node, rank, sight, 1 if is_whole else 2)
        yield from _with_a_variable(node, rank, sight, is_whole=is_whole)


def _of_sign(node: ast.Name, parent: Any) -> Iterator[Option]:
    """Where a sign is often forgotten: on either side of a test, and in an exponent."""
    if type(parent) is ast.Compare and node is parent.left:
        yield 1, "sign", call(name("abs"), node)
    elif type(parent) is ast.Compare or (type(parent) is ast.Call and called(parent) == "exp"):
        yield 1, "sign", made(ast.UnaryOp, ast.USub(), node)


def _variables_instead(node: Any, rank: int | None, sight: Sight) -> Iterator[Option]:
    if type(node) is ast.Call and called(node) in ROUNDERS:
        return
    is_entry = type(node) is ast.Subscript and not sight.is_tall
    for other, own in sight.ranks.items():
        is_alike = rank == own or (rank is None and not (own and sight.is_tall))
        if own >= 0 and (is_alike or is_entry):
            is_likely = is_alike and (other in sight.unused or type(node) is ast.Call)
            yield 2 if is_likely else 3, "name", variable(other)


def _with_a_variable(
    node: Any, rank: int | None, sight: Sight, *, is_whole: bool
) -> Iterator[Option]:
    """A term or a factor that was left out."""
    terms: Iterable[str] = sight.unused
    if sight.cost > 2 and (is_whole or type(node) is not ast.Name):
        terms = sight.ranks
    elif sight.cost > 2:
        factors = (each for each, own in sight.ranks.items() if own == 0)
        yield from ((3, "term", binary(variable(each), ast.Mult, node)) for each in factors)
    if type(node) is ast.Name and rank in (0, 1) and not is_whole:
        yield from ((2, "term", binary(node, ast.Sub, variable(m))) for m in sight.means)
    if sight.cost > 2 and rank != 0 and not sight.is_tall:
        for matrix in map(variable, (each for each, own in sight.ranks.items() if own == 2)):
            yield 3, "term", binary(matrix, ast.MatMult, node)
            yield 3, "term", binary(dotted(matrix, "T"), ast.MatMult, node)
    joinable = (0, rank) if sight.is_tall else (0, 1, 2)
    for other in (each for each in terms if sight.ranks[each] in joinable):
        for joining in (ast.Div, ast.Mult, ast.Sub, ast.Add):
            cost = 2 if other in sight.unused and is_whole else 3
            yield cost, "term", binary(node, joining, variable(other))


def _is_value(node: Any, parent: Any) -> bool:
    """Whether it may give numbers that are used, as a table does not when one column is taken."""
    if not isinstance(node, _VALUES) or type(getattr(node, "ctx", ast.Load())) is not ast.Load:
        return False
    if type(parent) is ast.Subscript and node is parent.value:
        return not isinstance(getattr(parent.slice, "value", None), str)
    if type(parent) is ast.Attribute and parent.attr in ("T", "shape", "size"):
        return False
    if type(node) is ast.Call and type(parent) is ast.For and called(node) in _STEPPING:
        return False
    return type(parent) is not ast.Expr and node is not getattr(parent, "func", None)


def _may_be_text(node: Any, sight: Sight) -> bool:
    """Whether it is typed in, cut from a text, or an entry of something that holds no numbers."""
    if type(node) is ast.Subscript and type(node.slice) is ast.Constant:
        return rank_of(node.value, sight) == -1 or _may_be_text(node.value, sight)
    return type(node) is ast.Call and called(node) in ("input", "split", "strip")


def _powers(node: ast.expr) -> Iterator[ast.expr]:
    return (binary(node, ast.Pow, constant(power)) for power in (2, 0.5))


def _sizes(sight: Sight) -> Iterator[ast.expr]:
    """The variables in sight that hold a length."""
    return map(name, sorted(sight.sizes & sight.ranks.keys()))


def _lengths(sight: Sight) -> Iterator[ast.expr]:
    """Of the first array of each rank that the script sets, or that its function is given."""
    firsts = {rank: each for each, rank in sight.ranks.items() if rank > 0}
    given = (each for each in sight.parameters if sight.ranks.get(each, 0) > 0)
    arrays = dict.fromkeys([*islice(given, 1), *firsts.values()])
    return (call(name("len"), variable(each)) for each in arrays)


def _of_index(node: Any, parent: Any, rank: int | None, sight: Sight) -> Iterator[Option]:
    if rank == 1:
        yield 2, "test", made(ast.UnaryOp, ast.Invert(), node)
    elif type(node) is ast.Name and type(parent) is ast.Slice:
        yield 2, "bound", made(ast.UnaryOp, ast.USub(), node)
    elif type(node) is ast.Name and node.id not in sight.counters:
        yield 2, "bound", constant(-1)
    elif type(node) is ast.Name:
        yield from ((2, "index", binary(cut, ast.Add, node)) for cut in sight.cuts)
        if type(parent) is ast.Subscript and rank_of(parent.value, sight) == 2:
            yield 2, "diagonal", made(ast.Tuple, [node, node], ast.Load())


def _alike_for_each(node: ast.Tuple, sight: Sight) -> Iterator[Option]:
    """The same edit of each of a few values that are set or returned together."""
    parts = node.elts
    if not (1 < len(parts) <= 4 and all(_is_value(part, node) for part in parts)):
        return
    side_by_side = list(zip(*(_wrapped(part, 1, sight, 1) for part in parts), strict=False))
    if all(type(part) is ast.Subscript for part in parts):
        side_by_side += zip(*(BY_TYPE[ast.Subscript](part, sight) for part in parts), strict=False)
    for edits in side_by_side:
        if len(slips := {(cost, kind) for cost, kind, _ in edits}) == 1:
            yield *slips.pop(), but(node, elts=[new for _, _, new in edits])


def _wrapped(node: ast.expr, rank: int | None, sight: Sight, cost: int) -> Iterator[Option]:
    """Something that was left out. `cost` is 1 for all that a statement computes, or else 2."""
    yield cost + 1, "sign", made(ast.UnaryOp, ast.USub(), node)
    yield 3 if type(node) is ast.BinOp and cost > 1 else 2, "sign", call(name("abs"), node)
    yield cost + 1, "term", binary(constant(1), ast.Div, node)
    yield cost + 1, "term", binary(constant(1), ast.Sub, node)
    yield 3, "term", binary(constant(1), ast.Add, node)
    by_two = 2 if type(node) is ast.Name and rank == 0 else cost + 1
    yield by_two, "term", binary(constant(2), ast.Mult, node)
    yield by_two, "term", binary(node, ast.Div, constant(2))
    for function, parameters in sight.functions.items():
        # Its other arguments are the variables that its parameters are named after.
        if parameters and all(each in sight.ranks for each in parameters[1:]):
            yield 2, "function", call(name(function), node, *map(variable, parameters[1:]))
    if sight.numpy:
        for function in ("exp", "log"):
            yield cost + 1, "function", sight.of_numpy(function, node)
        if cost == 1 and rank != 0:
            yield 2, "list", sight.of_numpy("array", node)
    if rank == 0:
        return
    is_named = type(node) is ast.Name or spelled(node) in sight.ranks
    if is_named:
        yield 2, "alias", call(dotted(node, "copy"))
        yield 2, "term", binary(node, ast.Sub, call(dotted(node, "mean")))
    if rank != 2 and not sight.is_tall:
        yield (
            2 if is_named else 3,
            "shape",
            call(dotted(node, "reshape"), constant(-1), constant(1)),
        )
    yield cost + 1, "index", indexed(node, constant(0))
    backwards = made(ast.Slice, None, None, constant(-1))
    yield 2 if is_named else cost + 1, "reversed", indexed(node, backwards)
    if is_named:
        yield from ((cost + 1, "bound", indexed(node, each)) for each in _stretches(sight))
    total = call(dotted(node, "sum")) if type(node) is not ast.ListComp else call(name("sum"), node)
    yield cost + 1, "function", total
    yield 3, "function", call(dotted(node, "mean"))
    if sight.numpy:
        if rank != 1 or not sight.is_tall:
            yield 2 if is_named else 3, "diagonal", sight.of_numpy("diag", node)
        if rank != 1:
            yield 3, "function", sight.of_numpy("linalg.inv", node)
        if cost == 1:
            ones = sight.of_numpy("ones", call(name("len"), node))
            columns = made(ast.List, [ones, node], ast.Load())
            yield 2, "ones", sight.of_numpy("column_stack", columns)
            yield 2, "ones", sight.of_numpy("append", constant(1), node)
            if "sm" in sight.modules:
                yield 2, "ones", call(variable("sm.add_constant"), node)


def _stretches(sight: Sight) -> Iterator[ast.Slice]:
    """All of an array but one end, or as much of it as a size or another slice says."""
    yield made(ast.Slice, None, constant(-1), None)
    yield made(ast.Slice, constant(1), None, None)
    for end in (*_sizes(sight), *sight.cuts):
        yield made(ast.Slice, None, end, None)
