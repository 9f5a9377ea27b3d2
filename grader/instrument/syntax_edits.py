"""The small edits that belong to one kind of expression, such as a name, a list or a slice."""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from grader.instrument.alike import ALIKE
from grader.instrument.call_edits import Option, exchanged, of_call, operands
from grader.instrument.effects import root
from grader.instrument.formula_edits import of_formula, of_model
from grader.instrument.nodes import (
    binary,
    but,
    call,
    constant,
    indexed,
    made,
    name,
    unhooked,
    variable,
)
from grader.instrument.outline import member_of
from grader.instrument.sight import Sight, rank_of, spelled
from grader.instrument.survey import number

OPERATORS: dict[type, tuple[type[ast.operator], ...]] = {
    ast.Add: (ast.Sub, ast.Mult, ast.Div),
    ast.Sub: (ast.Add, ast.Div, ast.Mult),
    ast.Mult: (ast.Div, ast.MatMult, ast.Add, ast.Sub),
    ast.Div: (ast.Mult, ast.Sub, ast.Add, ast.FloorDiv),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.Div, ast.FloorDiv),
    ast.MatMult: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
}
_TOLERANCE = 1e-3
"""A constant below this is a tolerance, for which no variable stands."""
_PRODUCTS: dict[type, type[ast.operator]] = {ast.Mult: ast.MatMult, ast.MatMult: ast.Mult}
_COMPARISONS: tuple[tuple[type[ast.cmpop], ...], ...] = (
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
)
_OPPOSITES = {"max": "min", "sum": "len", "any": "all"}
_OTHER_BUILTIN = {"int": "float"} | _OPPOSITES | {b: a for a, b in _OPPOSITES.items()}


def _name(node: ast.Name, sight: Sight) -> Iterator[Option]:
    if node.id in sight.functions:
        others = (other for other in sight.functions if other != node.id)
        yield from ((2, "function", but(node, id=other)) for other in others)
    if other := _OTHER_BUILTIN.get(node.id):
        yield 1, "integers" if other == "float" else "function", but(node, id=other)
    if (rank := sight.ranks.get(node.id, sight.unset.get(node.id))) is None:
        return
    if node.id in sight.needed:
        return
    for other, own in sight.ranks.items():
        if other != node.id and (own == rank or not sight.is_tall):
            cost = (1 if type(node.ctx) is ast.Load else 2) if own == rank else 3
            cost -= cost == 3 and _are_alike(node.id, other)
            if cost == sight.cost:
                yield cost, "name", but(variable(other), ctx=node.ctx)
    if node.id in sight.counters and type(node.ctx) is ast.Load:
        vectors = (other for other, own in sight.ranks.items() if own == 1)
        yield from ((2, "index", indexed(variable(other), node)) for other in vectors)
    if type(node.ctx) is ast.Load:
        yield from ((2, "name", each) for each in sight.entries if rank == 0)
        if stale := sight.in_loops.get(node.id):
            yield 2, "stale", stale
    if rank > 0 and type(node.ctx) is ast.Load:
        yield from ((2, "index", indexed(node, name(rows))) for rows in sight.indices)
    if rank > 0:
        entries = (indexed(but(node, ctx=ast.Load()), name(each)) for each in sight.counters)
        yield from ((2, "index", but(each, ctx=node.ctx)) for each in entries)
    if rank == 0 and type(node.ctx) is ast.Load:
        yield from ((2 if value == 0 else 3, "constant", constant(value)) for value in (0, 1, 2))
        yield from ((2, "name", each) for own in sight.members.values() for each in own)


def _are_alike(one: str, other: str) -> bool:
    """Such as `x` and `X`, or `x` and `x0`."""
    return one.lower().startswith(other.lower()) or other.lower().startswith(one.lower())


def _constant(node: ast.Constant, sight: Sight) -> Iterator[Option]:
    value = node.value
    if isinstance(value, bool):
        yield 1, "option", constant(not value)
    elif isinstance(value, str) and "~" in value:
        yield from of_model(value)
    elif isinstance(value, str) and "{" in value:
        with suppress(SyntaxError, ValueError):
            yield 1, "format", ast.parse(f"f{value!r}", mode="eval").body
    elif isinstance(value, int | float):
        # An index of -1 counts from the end, and so can make up for a loop that stops early.
        near = [value + 1, value - 1] if value else [1]
        far = [0, 1, 2, -1, -value, 0.5, value + 2, 4, value * 2, value / 2, (1 + value) / 2]
        if 0 < abs(value) < 0.5:  # a step size or a tolerance
            near, far = (
                [value * 1e-8 if abs(value) > 1e-13 else 1e-10, value / 10, value * 10],
                [0, 1, -value, value * 2, value / 2, *near],
            )
        elif not value:
            far += [1e300]  # where a search for the least starts
        elif abs(value) >= 10:
            far += [value * 10, value * 100, value // 10]
            near += [1 / value] if value > 1 / _TOLERANCE else []
        far += sight.stated if value not in (0, 1, 2) else []
        for other in dict.fromkeys(near + far):
            if other != value:
                yield 1 if other in near else 2, "number", constant(other)
        if not 0 < abs(value) < _TOLERANCE:
            scalars = (other for other, rank in sight.ranks.items() if rank == 0)
            yield from ((2, "number", variable(other)) for other in scalars)
        if value >= 10 and sight.numpy:
            yield 2, "function", sight.of_numpy("log", node)


def _binary(node: ast.BinOp, sight: Sight) -> Iterator[Option]:
    left, right, kind = unhooked(node.left), unhooked(node.right), type(node.op)
    if isinstance(getattr(left, "value", None), str):
        return
    for at, operator in enumerate(OPERATORS.get(kind, ())):
        slip = "integers" if kind is ast.FloorDiv else "operator"
        yield 1 if at < 2 else 2, slip, but(node, op=operator())
    if kind in (ast.Mult, ast.BitXor):
        # A large or computed power could take for ever, with no loop in which to stop it.
        is_small = type(right) is ast.Name or (number(right) or 99) < 10
        if is_small and (type(left) is not ast.Constant or kind is ast.BitXor):
            yield 1 if number(right) else 2, "power", but(node, op=ast.Pow())
        if is_small and type(left) is ast.BinOp and kind is ast.Mult:
            yield 2, "power", but(left, right=but(node, left=left.right, op=ast.Pow()))
    if kind is ast.Mult and rank_of(left, sight) == 1 and type(right) is ast.Constant:
        each = ast.comprehension(made(ast.Name, "each", ast.Store()), node.left, [], 0)
        yield 1, "list", made(ast.ListComp, but(node, left=name("each")), [each])
    if kind is ast.Mod and rank_of(left, sight) != 0:  # Rows dealt out, and not cut into blocks.
        size = binary(call(name("len"), node.left), ast.FloorDiv, node.right)
        yield 1, "operator", binary(node.left, ast.FloorDiv, size)
    if kind is ast.Div and number(left) == 1 and rank_of(right, sight) == 2 and sight.numpy:
        yield 1, "function", sight.of_numpy("linalg.inv", right)
    if kind is ast.Pow and number(left) and sight.numpy:
        yield 2, "function", sight.of_numpy("exp", node.right)
    if sight.cost == 2:
        yield from ((2, "function", each) for each in _other_products(node, sight))
        yield from of_formula(node, sight)
    if kind in (ast.Add, ast.Sub) and sight.numpy and not sight.is_tall:
        for side, matrix in (("left", right), ("right", left)):
            if rank_of(matrix, sight) == 2 and rank_of(term := getattr(node, side), sight) == 0:
                identity = sight.of_numpy("eye", call(name("len"), matrix))
                yield 2, "diagonal", but(node, **{side: binary(term, ast.Mult, identity)})
    if kind in (ast.Sub, ast.Div, ast.MatMult):
        yield 1, "order", but(node, left=node.right, right=node.left)
    yield 1 if kind is ast.Pow else 2, "power" if kind is ast.Pow else "extra", node.left
    yield 2, "extra", node.right
    yield from ((1, "brackets", other) for other in _regrouped(node))
    for once in _regrouped(node) if sight.cost == 2 else ():
        for side in ("left", "right"):
            for twice in _regrouped(getattr(once, side)):
                yield 2, "brackets", but(once, **{side: twice})
        yield from ((2, "brackets", twice) for twice in _regrouped(once))
    if type(left) is ast.Call and kind in (ast.Pow, ast.Div, ast.Mult, ast.Sub):
        for inner, put in operands(left):
            yield 1, "brackets", put(but(node, left=inner))
    if type(left) is ast.BinOp and type(left.right) is ast.Call and kind in (ast.Mult, ast.Div):
        for inner, put in operands(left.right):
            yield 2, "brackets", but(left, right=put(but(node, left=inner)))
            for term in _regrouped(but(node, left=inner)):
                yield 2, "brackets", but(left, right=put(term))
    if type(left) is ast.BinOp and kind is ast.Pow:
        yield 2, "brackets", but(left, left=but(node, left=left.left))


def _other_products(node: ast.BinOp, sight: Sight) -> Iterator[ast.expr]:
    """With `*`, `@` and the outer product confused, here and in the product on its left too."""

    def others(product: Any) -> Iterator[ast.expr]:
        if type(kind := getattr(product, "op", None)) in _PRODUCTS:
            ranks = {rank_of(product.left, sight), rank_of(product.right, sight)}
            if 0 not in ranks:
                yield but(product, op=_PRODUCTS[type(kind)]())
            if ranks <= {1, None} and sight.numpy and not sight.is_tall:
                yield sight.of_numpy("outer", product.left, product.right)

    yield from (each for each in others(node) if type(each) is ast.Call)
    for left in others(node.left):
        yield from others(but(node, left=left))


def _regrouped(node: Any) -> Iterator[ast.BinOp]:
    """The same operands and operators in the same order, with a bracket moved."""
    if type(node) is ast.BinOp:
        if type(left := node.left) is ast.BinOp and type(left.op) is not ast.Pow:
            yield but(left, right=but(node, left=left.right))
        if type(right := node.right) is ast.BinOp and type(node.op) is not ast.Pow:
            yield but(right, left=but(node, right=right.left))
        if type(left) is ast.BinOp and type(left.op) is ast.Pow and type(node.op) is ast.Div:
            yield but(left, right=but(node, left=left.right))


def _display(node: ast.List | ast.Tuple, sight: Sight) -> Iterator[Option]:
    parts = node.elts
    yield from ((1, "order", but(node, elts=order)) for order in exchanged(parts))
    if type(node.ctx) is not ast.Load or not 0 < len(parts) <= 5:
        return
    if type(node) is ast.List and sight.numpy:
        yield 2, "list", sight.of_numpy("array", node)
    elif [type(getattr(part, "value", None)) for part in parts] == [int, int]:
        thousands, units = map(vars, parts)
        if units["end_col_offset"] - thousands["end_col_offset"] == len(",000"):
            yield 1, "thousands", constant(1000 * thousands["value"] + units["value"])
    for at in range(len(parts)):
        yield 2, "extra", but(node, elts=parts[:at] + parts[at + 1 :])
    ones: list[ast.expr] = [constant(1)]
    if sight.numpy and type(parts[0]) is not ast.Starred:
        ones.append(sight.of_numpy("ones", call(name("len"), parts[0])))
    yield from ((2, "term", but(node, elts=[one, *parts])) for one in ones)
    if type(parts[-1]) is ast.Name:
        yield 2, "term", but(node, elts=[*parts, binary(parts[-1], ast.Pow, constant(2))])
    yield from ((3, "term", but(node, elts=[*parts, variable(each)])) for each in sight.ranks)
    if len(parts) == 2 and all(len(getattr(row, "elts", ())) == 2 for row in parts):
        top, bottom = (vars(row)["elts"] for row in parts)
        for a, b, c, d in exchanged([*top, *bottom]):
            rows = [but(parts[0], elts=[a, b]), but(parts[1], elts=[c, d])]
            is_transposed = (b, c) == (bottom[0], top[1]) and a is top[0]
            yield 1 if is_transposed else 2, "order", but(node, elts=rows)


def _mapping(node: ast.Dict, sight: Sight) -> Iterator[Option]:
    yield from ((1, "order", but(node, values=order)) for order in exchanged(node.values))


def _attribute(node: ast.Attribute, sight: Sight) -> Iterator[Option]:
    if node.attr == "T":
        yield 1, "transpose", node.value
    if node.attr in sight.attributes and type(node.value) is ast.Name:
        yield from ((1, "name", but(node, value=name(each))) for each in sight.objects)
    if node.attr == "size":
        yield 1, "function", call(name("len"), node.value)
    for group in ALIKE:
        if node.attr in group:
            yield from ((1, "function", but(node, attr=new)) for new in group if new != node.attr)
    if node.attr in sight.attributes:
        others = (other for other in sight.attributes if other != node.attr)
        yield from ((1, "name", but(node, attr=other)) for other in others)
    elif (owner := member_of(node)[0]) in sight.members:
        members = (each for each in sight.members[owner] if member_of(each)[1] != node.attr)
        yield from ((1, "name", each) for each in members)
    if node.attr in sight.words:  # a table's column
        read = {member_of(each)[1] for each in sight.members.get(member_of(node)[0], ())}
        unread = (word for word in sight.words if word not in read and word != node.attr)
        yield from ((1, "name", but(node, attr=word)) for word in unread)
    if spelled(node) in sight.ranks and node.attr in sight.ranks:
        yield 1, "name", but(name(node.attr), ctx=node.ctx)


def _subscript(node: ast.Subscript, sight: Sight) -> Iterator[Option]:
    if type(node.slice) is ast.Tuple and len(node.slice.elts) == 2:
        (row, column), every = node.slice.elts, made(ast.Slice, None, None, None)
        corner = [[constant(0), constant(0)]] if number(row) is not None else []
        for index in ([row, every], [every, column], *corner):
            yield 2, "index", but(node, slice=but(node.slice, elts=index))
        for other in _on_the_diagonal(row, column, sight):
            yield 1, "number", but(node, slice=but(node.slice, elts=[other, other]))
    if type(inner := node.value) is ast.Subscript:
        yield 1, "order", but(node, value=but(inner, slice=node.slice), slice=inner.slice)
        for other in _on_the_diagonal(inner.slice, node.slice, sight):
            yield 1, "number", but(node, value=but(inner, slice=other), slice=other)
    if type(node.ctx) is ast.Load and root(node) not in sight.modules:
        yield 2, "extra", node.value
        if not isinstance(node.slice, ast.Tuple | ast.Slice):
            for ends in ((node.slice, None), (None, node.slice)):
                yield 3, "index", but(node, slice=made(ast.Slice, *ends, None))
        if type(node.slice) is not ast.Tuple:
            column = made(ast.Tuple, [made(ast.Slice, None, None, None), node.slice], ast.Load())
            yield 2, "transpose", but(node, slice=column)


def _on_the_diagonal(row: Any, column: Any, sight: Sight) -> list[ast.Constant]:
    """If a row and a column are the same typed-in number or label, the others near it."""
    if not (type(row) is type(column) is ast.Constant and row.value == column.value):
        return []
    near = [row.value + 1, row.value - 1] if type(row.value) is int else sight.words
    return [constant(each) for each in near if each != row.value]


def _slice(node: ast.Slice, sight: Sight) -> Iterator[Option]:
    for end, bound in (("lower", 1), ("upper", -1)):
        yield 1, "bound", but(node, **{end: None if getattr(node, end) else constant(bound)})
    yield 2, "bound", but(node, lower=node.upper, upper=node.lower)
    if (cut := number(node.lower or node.upper)) and not (node.lower and node.upper):
        other = constant(-int(cut))  # as many, from the other end
        yield 2, "bound", but(node, lower=node.upper and other, upper=node.lower and other)


def _comprehension(node: ast.ListComp | ast.GeneratorExp, sight: Sight) -> Iterator[Option]:
    if len(node.generators) == 2:
        one, other = node.generators
        pair = made(ast.Tuple, [one.target, other.target], ast.Store())
        zipped = ast.comprehension(pair, call(name("zip"), one.iter, other.iter), other.ifs, 0)
        yield 1, "pairs", but(node, generators=[zipped])
        yield 2, "order", but(node, generators=[other, one])


def _unary(node: ast.UnaryOp, sight: Sight) -> Iterator[Option]:
    yield 1, "sign", node.operand
    if number(node) is not None:
        yield 1, "number", constant(0)
    if type(inner := node.operand) is ast.BinOp:
        yield 1, "brackets", but(inner, left=but(node, operand=inner.left))


def _compare(node: ast.Compare, sight: Sight) -> Iterator[Option]:
    for group in (each for each in _COMPARISONS if isinstance(node.ops[0], each)):
        others = (other for other in group if not isinstance(node.ops[0], other))
        yield from ((1, "test", but(node, ops=[other(), *node.ops[1:]])) for other in others)


def _either(node: ast.BoolOp, sight: Sight) -> Iterator[Option]:
    yield 1, "test", but(node, op=ast.Or() if type(node.op) is ast.And else ast.And())


def _conditional(node: ast.IfExp, sight: Sight) -> Iterator[Option]:
    yield 1, "test", but(node, body=node.orelse, orelse=node.body)


BY_TYPE: dict[type, Callable[[Any, Sight], Iterator[Option]]] = {
    ast.Name: _name,
    ast.Constant: _constant,
    ast.BinOp: _binary,
    ast.Call: of_call,
    ast.List: _display,
    ast.Tuple: _display,
    ast.Dict: _mapping,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Slice: _slice,
    ast.ListComp: _comprehension,
    ast.GeneratorExp: _comprehension,
    ast.UnaryOp: _unary,
    ast.Compare: _compare,
    ast.BoolOp: _either,
    ast.IfExp: _conditional,
}
