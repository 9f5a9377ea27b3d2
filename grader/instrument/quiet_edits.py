"""Edits for the slips that leave their own line's value looking right, and spoil a later one.

A trace cannot point to these, so they are tried on every statement. They are few, and cost 0.
"""

import ast
from collections.abc import Iterator
from typing import Any

from grader.instrument.nodes import Rewrite, but, call, dotted, made, name, put, together, unhooked
from grader.instrument.outline import LOOPS, Outline, Statement
from grader.instrument.sight import Observed
from grader.instrument.survey import called
from grader.instrument.trial_edit import TrialEdit

_BLOCKS = (*LOOPS, ast.If)
_ONCE = {"zip", "map", "filter", "enumerate", "reversed", "reader", "DictReader"}


def quiet_edits(outline: Outline, statement: Statement, observed: Observed) -> Iterator[TrialEdit]:
    node, ranks = statement.node, observed.ranks
    has_integers = statement.number in observed.integers

    def is_array(target: ast.expr) -> bool:
        return ranks.get(statement.key(getattr(target, "id", "")), 1) > 0

    def edit(kind: str, *rewrites: Rewrite) -> TrialEdit:
        return TrialEdit(0, kind, node.lineno, rewrites)

    yield from _indented(statement)
    if statement.scope and statement.parent is statement.scope and not statement.following:
        if type(node) is ast.Return and "self" in statement.scope.bound:
            yield edit("return", put(node, "value", name("self")))
        is_bare = type(node) is ast.Return and getattr(node.value, "value", 0) is None
        if is_bare and statement.previous:
            for result in _meant_as_a_result(statement.previous.node):
                yield edit("return", put(node, "value", result))
        for result in _meant_as_a_result(node):
            returned: ast.stmt = made(ast.Return, result)
            if result is not getattr(node, "value", None):
                returned = together(node, returned)
            yield edit("return", put(statement.block, statement.index, returned))
    for holder, at, part, _ in statement.parts:
        if type(part) is ast.Lambda and (bound := _bound_late(statement, part)):
            yield edit("late", put(holder, at, bound))
    if type(node) is ast.Assign and node.targets[1:]:
        apart = together(*(but(node, targets=[target]) for target in node.targets))
        yield edit("alias", statement.instead(lambda _: apart))
    elif type(node) is ast.Assign:
        # What the script's own function returns is mended there.
        has_integers &= type(node.value) is not ast.Call or not _own(outline, node.value)
        for kind, new in _of_value(outline, node.value, is_array(node.targets[0]), has_integers):
            yield edit(kind, put(node, "value", new))
        if f".{(local := getattr(node.targets[0], 'id', ''))}" in ranks and statement.scope:
            kept = made(ast.Attribute, name("self"), local, ast.Store())
            yield edit("local", put(node, "targets", [kept, *node.targets]))
    elif type(node) is ast.Return and node.value:
        for kind, new in _of_value(outline, node.value, False, has_integers):
            yield edit(kind, put(node, "value", new))
    elif type(node) is ast.AugAssign and type(node.target) is ast.Name and is_array(node.target):
        anew = made(ast.BinOp, but(node.target, ctx=ast.Load()), node.op, node.value)
        yield edit("in-place", statement.instead(lambda _: made(ast.Assign, [node.target], anew)))
    elif type(node) is ast.Expr:
        for kind, instead in _of_expression(node.value, statement, ranks):
            yield edit(kind, put(statement.block, statement.index, instead))
    elif type(node) is ast.For:
        for old in statement.stored:
            if _is_taken(outline, statement, old):
                inside = [n for each in statement.inside for n in each.names]
                targets = [n for n in statement.names if type(n.ctx) is ast.Store]
                nodes = (n for n in (*targets, *inside) if n.id == old)
                yield edit("shadow", *(put(n, "id", f"{old}_") for n in nodes))


def _own(outline: Outline, node: ast.Call) -> Statement | None:
    return outline.functions.get(called(node))


def _is_once(outline: Outline, value: ast.expr) -> bool:
    """Whether it can be gone through only once."""
    if type(value) is not ast.Call:
        return type(value) is ast.GeneratorExp
    function = _own(outline, value)
    inside = function.inside if function else []
    yields = any(type(part[2]) is ast.Yield for each in inside for part in each.parts[:1])
    return yields or called(value) in _ONCE


def _of_value(
    outline: Outline, value: ast.expr, is_array: bool, has_integers: bool
) -> Iterator[tuple[str, ast.expr]]:
    if is_array and isinstance(unhooked(value), ast.Name | ast.Subscript | ast.Attribute):
        yield "alias", call(dotted(value, "copy"))
    if type(value) is ast.List and [type(unhooked(part)) for part in value.elts] == [ast.Name]:
        yield "alias", but(value, elts=[call(dotted(value.elts[0], "copy"))])
    if has_integers:
        yield "integers", call(dotted(value, "astype"), name("float"))
    if type(value) is ast.Tuple and len(value.elts) == 1:
        yield "comma", value.elts[0]
    elif type(value) is ast.Tuple and all(type(part) is ast.Subscript for part in value.elts):
        yield "alias", but(value, elts=[call(dotted(part, "copy")) for part in value.elts])
    if _is_once(outline, value):
        yield "exhausted", call(name("list"), value)
    if type(value) is ast.BinOp and type(value.op) is ast.Mult:
        rows = getattr(unhooked(value.left), "elts", [])
        if len(rows) == 1 and type(unhooked(rows[0])) is not ast.Constant:
            times = call(name("range"), value.right)
            each = ast.comprehension(made(ast.Name, "_", ast.Store()), times, [], 0)
            yield "repeated", made(ast.ListComp, rows[0], [each])


def _of_expression(
    value: Any, statement: Statement, ranks: dict[str, int]
) -> Iterator[tuple[str, ast.stmt]]:
    """A statement that keeps an array which is changed later, or throws its result away."""

    def assigned(target: Any, new: ast.expr) -> ast.stmt:
        return made(ast.Assign, [but(target, ctx=ast.Store())], new)

    if type(value) is ast.Compare and isinstance(value.left, ast.Name | ast.Subscript):
        yield "discarded", assigned(value.left, value.comparators[0])
    elif type(value) is ast.Attribute:
        yield "uncalled", made(ast.Expr, call(value))
    elif type(value) is ast.Call and called(value) == "append" and len(value.args) == 1:
        if ranks.get(statement.key(getattr(value.args[0], "id", "")), 0) > 0:
            copied = but(value, args=[call(dotted(value.args[0], "copy"))])
            yield "alias", made(ast.Expr, copied)
    elif type(value) is ast.BinOp or (type(value) is ast.Call and called(value) != "print"):
        variables = (each for each in statement.names if statement.key(each.id) in ranks)
        if variable := next(variables, None):
            yield "discarded", assigned(variable, value)
        if type(value) is ast.Call and [type(each) for each in value.args[:1]] == [ast.Subscript]:
            yield "discarded", assigned(value.args[0], value)


def _meant_as_a_result(last: ast.stmt) -> Iterator[ast.expr]:
    """What a function's last statement sets, prints or works out."""
    if type(last) is ast.Assign and type(last.targets[0]) is ast.Name:
        yield name(last.targets[0].id)
    elif type(last) is ast.Expr:
        value = last.value
        shown = value.args if type(value) is ast.Call and called(value) == "print" else [value]
        yield shown[0] if len(shown) == 1 else made(ast.Tuple, shown, ast.Load())


def _indented(statement: Statement) -> Iterator[TrialEdit]:
    """The last statement of a block moved out of it, or the one after a block moved in."""
    node, parent, previous = statement.node, statement.parent, statement.previous
    gone = statement.instead(lambda _: made(ast.Pass))
    if parent and isinstance(parent.node, _BLOCKS) and previous and not statement.following:
        after = parent.instead(lambda block: together(block, node))
        yield TrialEdit(0, "indent", node.lineno, (gone, after), indent=parent.node.col_offset)
    if previous and isinstance(previous.node, _BLOCKS):
        last = Rewrite(previous.node, "body", lambda body: [*body, node])
        column = previous.node.body[0].col_offset
        yield TrialEdit(0, "indent", node.lineno, (gone, last), previous, column)


def _bound_late(statement: Statement, function: ast.Lambda) -> ast.Lambda | None:
    """A lambda that keeps the present value of each loop variable in it."""
    own = {each.arg for each in function.args.args}
    looped = statement.temporary.union(*(each.stored for each in statement.around)) - own
    late = sorted(looped & {n.id for n in ast.walk(function.body) if type(n) is ast.Name})
    arguments = [*function.args.args, *(made(ast.arg, each) for each in late)]
    defaults = [*function.args.defaults, *map(name, late)]
    kept = but(function.args, args=arguments, defaults=defaults)
    return but(function, args=kept) if late else None


def _is_taken(outline: Outline, loop: Statement, variable: str) -> bool:
    """Whether something other than a loop has set a loop's variable before it."""
    if loop.scope and variable in {each.arg for each in loop.scope.node.args.args}:
        return True
    earlier = outline.statements[: loop.number]
    around = (each for each in earlier if type(each.node) is not ast.For or each in loop.around)
    return any(variable in each.stored for each in around)
