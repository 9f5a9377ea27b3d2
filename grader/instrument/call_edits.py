"""Small edits of one call: its function, its arguments and its options."""

import ast
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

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
from grader.instrument.sight import Sight, rank_of
from grader.instrument.survey import ROUNDERS, called, number

Option = tuple[int, str, ast.expr]
"""A cost, a kind and the new expression."""

_MAKERS = {"array", "asarray", "float", "range", "zip", "solve", "lstsq", "column_stack", "copy"}
_SEVERAL = {"lstsq": 0, "svd": 1, "eig": 0, "eigh": 0, "qr": 1}
"""Functions with several results, and the one that each is mistaken for."""
_OF_A_PAIR = {"dot", "sub", "subtract", "div", "divide"}
_WEIGHTED = {"curve_fit": "sigma", "polyfit": "w", "fit": "sample_weight", "WLS": "weights"}
_ALONG_AN_AXIS = "sum mean norm max min flip delete concatenate stack cumsum diff sort median"
_KEYWORDS: dict[str, tuple[str, tuple[Any, ...]]] = {
    **dict.fromkeys(_ALONG_AN_AXIS.split(), ("axis", (0, 1))),
    "sorted": ("reverse", (True,)),
    "vander": ("increasing", (True,)),
    "enumerate": ("start", (1,)),
    "svd": ("full_matrices", (False,)),
    "qr": ("mode", ("economic",)),
    "cov": ("bias", (True,)),
    "LinearRegression": ("fit_intercept", (False,)),
    "solve_triangular": ("lower", (True,)),
    "StandardScaler": ("with_std", (False,)),
    "train_test_split": ("shuffle", (False,)),
    "loadtxt": ("skiprows", (1,)),
    "genfromtxt": ("skip_header", (1,)),
}


def operands(node: ast.Call) -> Iterator[tuple[Any, Callable[[Any], ast.expr]]]:
    """What a call works on, with a way to put something else there."""
    function: Any = node.func
    if node.args and type(first := node.args[0]) in (ast.GeneratorExp, ast.ListComp):
        yield vars(first)["elt"], lambda new: but(node, args=[but(first, elt=new), *node.args[1:]])
    elif node.args and type(first) is not ast.Starred:
        yield first, lambda new: but(node, args=[new, *node.args[1:]])
    if type(function) is ast.Attribute and not node.args:
        yield function.value, lambda new: but(node, func=but(function, value=new))


def of_call(node: ast.Call, sight: Sight) -> Iterator[Option]:
    function, owner = called(node), getattr(node.func, "value", None)
    if function == "print":
        return
    if function in ROUNDERS and owner and getattr(owner, "id", None) != sight.numpy:
        yield 1, "rounding", owner
    elif function == "reshape" and owner:
        yield 1, "shape", owner
    elif function == "astype" and owner:
        # To take a copy away can only make up for a fault, by changing an array under two names.
        yield 1, "integers", call(dotted(owner, "copy"))
    for inner, put in operands(node):
        slip = "rounding" if function in ROUNDERS else "integers" if function == "int" else "extra"
        if function not in _MAKERS and not (function in ROUNDERS and sight.is_printing):
            yield 1, slip, inner
        for innermost, put_inside in operands(inner) if type(inner) is ast.Call else ():
            yield 2, "order", put_inside(put(innermost))
        if type(inner) is ast.BinOp:
            yield 1, "brackets", but(inner, left=put(inner.left))
            yield 2, "brackets", but(inner, right=put(inner.right))
            yield 2, "brackets", but(inner, left=put(inner.left), right=put(inner.right))
        if function in ("sum", "max", "min", "mean") and type(inner) is not ast.Call:
            for reducer in {"sum": ("mean",), "min": ("max",)}.get(function, ()):
                absolute = inner if reducer == "mean" else call(name("abs"), inner)
                yield 2, "function", call(dotted(absolute, reducer))
    yield from _other_functions(node, sight)
    if len(node.args) < len(sight.functions.get(function, ())) - len(node.keywords):
        yield from ((1, "option", but(node, args=[*node.args, variable(n)])) for n in sight.ranks)
        for array in (each for each in node.args if rank_of(each, sight) == 1):
            yield 2, "option", but(node, args=[*node.args, call(dotted(array, "mean"))])
    if owner and len(node.args) == 1 and function in _OF_A_PAIR and rank_of(owner, sight) != -1:
        yield 1, "order", call(dotted(node.args[0], function), owner)
    if function == "append" and owner and len(node.args) == 1:
        yield 2, "order", call(dotted(owner, "insert"), constant(0), *node.args)
    if function in ("head", "tail") and owner and len(node.args) == 1:
        other = dotted(owner, "tail" if function == "head" else "head")
        yield 2, "bound", call(other, made(ast.UnaryOp, ast.USub(), node.args[0]))
    if function in _SEVERAL:
        yield 1, "option", indexed(node, constant(_SEVERAL[function]))
    if len(node.args) > 1:
        yield 2, "extra", but(node, args=node.args[:-1])
    if function == "zip" and len(node.args) == 1:
        yield 1, "transpose", but(node, args=[made(ast.Starred, node.args[0], ast.Load())])
    arrays = [each for each in node.args if rank_of(each, sight) not in (-1, 0)]
    if function in sight.functions and sight.numpy and arrays[1:]:
        logs = [sight.of_numpy("log", each) if each in arrays else each for each in node.args]
        yield 2, "function", but(node, args=logs)
    for rows in map(name, sight.indices if arrays[1:] and sight.cost == 2 else ()):
        for chosen in (rows, made(ast.UnaryOp, ast.Invert(), rows)):
            some = [indexed(each, chosen) if each in arrays else each for each in node.args]
            yield 2, "index", but(node, args=some)
    if function in ("range", "arange") and node.args:
        yield from _range(node)
    else:
        yield from ((1, "order", but(node, args=order)) for order in exchanged(node.args))
    if node.keywords[2:] or (node.args and node.keywords[1:]):
        yield 2, "option", but(node, keywords=node.keywords[:-2])
    for at, keyword in enumerate(node.keywords):
        rest = node.keywords[:at] + node.keywords[at + 1 :]
        yield 1, "integers" if keyword.arg == "dtype" else "option", but(node, keywords=rest)
    settings = [_KEYWORDS[function]] if function in _KEYWORDS else []
    if function in ("std", "var", "cov"):
        settings += [("ddof", (1, 0)), ("axis", (0,))]
    settings += [(key, (not value,)) for key, value in sight.switches.get(function, ())]
    usual = (made(ast.keyword, key, constant(v)) for key, values in settings for v in values)
    vectors = (each for each, rank in sight.ranks.items() if rank == 1 and function in _WEIGHTED)
    weights = (made(ast.keyword, _WEIGHTED[function], variable(each)) for each in vectors)
    for given in (*usual, *sight.options.get(function, ()), *weights):
        if all(each.arg != given.arg for each in node.keywords):
            cost = 2 if given.arg == _WEIGHTED.get(function) else 1
            yield cost, "option", but(node, keywords=[*node.keywords, given])


def _other_functions(node: ast.Call, sight: Sight) -> Iterator[Option]:
    """Those that are mistaken for this one, but are called in another way."""
    function, operand = called(node), next((inner for inner, _ in operands(node)), None)
    vectors = [variable(other) for other, rank in sight.ranks.items() if rank == 1]
    if function == "len":
        yield from ((2, "function", call(name("sum"), other)) for other in vectors)
    if not operand:
        return
    if function == "exp":
        yield from ((1, "function", binary(constant(base), ast.Pow, operand)) for base in (10, 2))
    elif function == "len":
        yield 2, "function", indexed(dotted(operand, "shape"), constant(1))
    elif function in ("ones", "zeros") and type(operand) is ast.Tuple and sight.numpy:
        yield 1, "function", sight.of_numpy("eye", *operand.elts[:1])
    elif function == "full" and type(operand) is ast.Tuple and node.args[1:] and sight.numpy:
        yield (
            1,
            "function",
            binary(node.args[1], ast.Mult, sight.of_numpy("eye", *operand.elts[:1])),
        )
    elif function in ("eye", "identity") and sight.numpy:
        square = made(ast.Tuple, [operand, operand], ast.Load())
        yield 2, "function", sight.of_numpy("zeros", square)
    elif function == "sum" and rank_of(operand, sight) == 2 and sight.numpy:
        yield 2, "diagonal", sight.of_numpy("diag", operand)
    elif function in ("mean", "average") and sight.numpy and not node.keywords:
        for weights in vectors:
            given = made(ast.keyword, "weights", weights)
            yield 2, "option", but(sight.of_numpy("average", operand), keywords=[given])


def _range(node: ast.Call) -> Iterator[Option]:
    if len(node.args) == 1:
        yield 1, "bound", but(node, args=[constant(1), *node.args])
    else:
        yield 1, "bound", but(node, args=node.args[:2] if node.args[2:] else node.args[1:])
        for shift in (ast.Sub, ast.Add):
            bounds = [_shifted(bound, shift) for bound in node.args[:2]]
            yield 1, "bound", but(node, args=[*bounds, *node.args[2:]])
    yield 2, "order", call(name("reversed"), node)


def _shifted(bound: Any, shift: type[ast.Sub | ast.Add]) -> ast.expr:
    """By one, as a student would write it."""
    if type(bound) is ast.Constant and type(bound.value) is int:
        return constant(bound.value + (1 if shift is ast.Add else -1))
    is_undone = type(bound) is ast.BinOp and {type(bound.op), shift} == {ast.Sub, ast.Add}
    return (
        bound.left if is_undone and number(bound.right) == 1 else binary(bound, shift, constant(1))
    )


def exchanged(parts: list[Any]) -> Iterator[list[Any]]:
    for one, other in combinations(range(len(parts)), 2) if len(parts) <= 5 else ():
        order = list(parts)
        order[one], order[other] = order[other], order[one]
        yield order
    if 3 < len(parts) <= 5:
        yield parts[::-1]
