"""The points of a script at which a value can be watched, or another put in its place."""

import ast
import builtins
from collections.abc import Iterator
from typing import Any, NamedTuple

from grader.instrument.dressings import elements, is_dressing, is_text, undressed
from grader.instrument.nodes import (
    Rewrite,
    but,
    call,
    constant,
    expressions,
    made,
    name,
    together,
    unhooked,
)
from grader.instrument.outline import FUNCTIONS, LOOPS, Outline, Statement
from grader.instrument.survey import called, number

AT = "__at__"
"""Called with a point's number and its value. It gives the value to go on with."""
REPLACING = ("set", "each", "loop", "filled", "argument")
"""The kinds of point that replace what their key held, where others add to it."""
GROWERS = {"append", "extend", "insert"}
_CHANGERS = {"sort", "reverse", "fill", "fill_diagonal"}
_PRINTERS = {"print", "write", "show", "display"}


class Point(NamedTuple):
    """Its `kind` is one of these.

    | Kind | The value |
    | --- | --- |
    | `set` | What a statement has assigned |
    | `whole` | What it unpacks into several variables |
    | `item` | What it has put into a container |
    | `labelled` | A value that it writes beside a text, in a dictionary or a tuple |
    | `each` | A loop's own variable |
    | `loop` | A variable that a loop has changed, once the loop is over |
    | `filled` | A container, once some statements in a row have put items into it |
    | `argument`, `result` | What one of the script's functions is given, and returns |
    | `parameter` | What a function has on entry, of which only the shape is used |
    | `printed` | What is printed, before any rounding |
    | `part` | Any other expression, for a solution alone |
    | `test`, `effect` | None. It stands for a branch, or for a call that returns nothing |
    """

    kind: str
    statement: Statement
    node: Any
    """The expression, or the target of the assignment."""
    slot: tuple[Any, str | int] | None
    """Where the expression hangs. None for a target, which is read after its statement."""
    writes: str
    reads: tuple[str, ...]

    @property
    def passed(self) -> str:
        """The key of the variable that it gives to a function, if that is what it does."""
        is_variable = self.kind == "argument" and type(self.node) is ast.Name
        return self.statement.key(self.node.id) if is_variable else ""

    def watched(self, number: int, *, replacing: bool = False) -> Rewrite:
        def at(value: ast.expr) -> ast.expr:
            return call(name(AT), constant(number), value)

        if self.slot and type(self.node) is ast.keyword:
            return Rewrite(
                *self.slot, lambda given: [*given, but(self.node, value=at(self.node.value))]
            )
        if self.slot:
            return Rewrite(*self.slot, at)
        value = at(but(self.node, ctx=ast.Load()))
        target = but(self.node, ctx=ast.Store())
        watch: ast.stmt = made(ast.Assign, [target], value) if replacing else made(ast.Expr, value)
        if self.kind in ("each", "parameter"):
            return Rewrite(self.statement.node.body, 0, lambda first: together(watch, first))
        if self.kind == "loop":  # A loop that never ran has set nothing.
            unset = made(ast.ExceptHandler, name("Exception"), None, [made(ast.Pass)])
            watch = made(ast.Try, [watch], [unset], [], [])
        return self.statement.instead(lambda statement: together(statement, watch))


def points_of(outline: Outline, *, with_parts: bool) -> list[Point]:
    points: list[Point] = []
    for statement in outline.statements:
        points += _defaults(statement)
        if not (statement.parent and type(statement.parent.node) is ast.ClassDef):
            points += _own(outline, statement)
            points += _arguments(outline, statement)
            points += _parts(outline, statement) if with_parts else ()
        points += _parameters(statement)
    changed: dict[tuple[Statement, str], ast.expr] = {}
    for point in points:
        if point.kind in ("set", "item") and point.writes:
            for loop in point.statement.around:
                if loop is point.statement.scope:
                    break
                if isinstance(loop.node, LOOPS) and (whole := _container(point)):
                    changed[loop, point.writes] = whole
    after = (Point("loop", at, node, None, key, (key,)) for (at, key), node in changed.items())
    return [*points, *_filled(points), *after]


def _filled(points: list[Point]) -> Iterator[Point]:
    items = {(p.statement, p.writes): p for p in points if p.kind == "item" and p.writes}
    for (statement, key), point in items.items():
        is_looped = any(isinstance(each.node, LOOPS) for each in statement.around)
        if not (is_looped or (statement.following, key) in items) and (whole := _container(point)):
            yield Point("filled", statement, whole, None, key, (key,))


def reads_of(statement: Statement, node: ast.AST) -> tuple[str, ...]:
    """The keys of the names and attributes in a statement's first line, or in part of it."""
    parts = statement.parts if node is statement.node else expressions(node)
    found = []
    for part in (node, *(part for _, _, part, _ in parts)):
        if type(part) is ast.Name and part.id not in statement.temporary:
            if type(part.ctx) is ast.Load or type(node) is ast.AugAssign:
                found += [statement.key(part.id), f"{part.id}()"]  # It may be passed on.
        elif type(part) is ast.Attribute:
            if type(part.ctx) is ast.Load or type(node) is ast.AugAssign:
                found += [f".{part.attr}", f"{part.attr}()"]  # It may be a property.
        elif type(part) is ast.Call:
            found.append(f"{called(part)}()")
            if type(part.func) is ast.Name and not hasattr(builtins, part.func.id):
                found.append("__call__()")
    return tuple(dict.fromkeys(found))


def _own(outline: Outline, statement: Statement) -> Iterator[Point]:
    node = statement.node
    reads = reads_of(statement, node)
    if entries := list(_labelled(statement)):
        yield from entries
        reads = (*reads, entries[0].writes)
    if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign) and node.value:
        value = unhooked(node.value)
        is_unpacked = type(node) is ast.Assign and type(node.targets[0]) is ast.Tuple
        if is_unpacked and type(value) is not ast.Tuple:
            # What is unpacked may be one quantity, as a fit's coefficients are.
            key = f"{statement.number}:"
            yield Point("whole", statement, node.value, (node, "value"), key, reads)
            reads = (*reads, key)
        if type(value) is ast.Lambda and type(node) is ast.Assign:
            key = f"{getattr(node.targets[0], 'id', '')}()"
            given = (statement.own_key(each) for each in statement.parameters)
            yield Point("result", statement, value.body, (value, "body"), key, (*reads, *given))
        for whole in node.targets if isinstance(node, ast.Assign) else [node.target]:
            targets = list(_targets(whole))
            is_paired = type(value) is ast.Tuple and len(value.elts) == len(targets) > 1
            for at, target in enumerate(targets):
                own = reads_of(statement, value.elts[at]) if is_paired else reads
                kind = "item" if type(target) is ast.Subscript else "set"
                if kind == "item" and type(node) is ast.Assign and not is_unpacked:
                    own = _reads_of_item(statement, target, value)
                yield Point(kind, statement, target, None, _key(statement, target), own)
    elif isinstance(node, ast.For):
        for target in _targets(node.target):
            yield Point("each", statement, target, None, _key(statement, target), reads)
    elif isinstance(node, ast.If | ast.While):
        yield Point("test", statement, node.test, (node, "test"), "", reads)
    elif isinstance(node, ast.With):
        for item in node.items:
            key = _key(statement, item.optional_vars)
            yield Point("effect", statement, item.context_expr, (item, "context_expr"), key, reads)
    elif isinstance(node, ast.Return) and node.value and statement.scope:
        key = f"{statement.scope.node.name}()"
        if type(node.value) is ast.Tuple:
            for slot, part in elements(node.value.elts):
                yield Point("item", statement, part, slot, key, reads_of(statement, part))
        else:
            yield Point("result", statement, node.value, (node, "value"), key, reads)
    elif isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant):
        yield from _of_expression(outline, statement, reads)


def _labelled(statement: Statement) -> Iterator[Point]:
    """Results are often gathered with their labels, to be printed by one loop."""
    is_gathering = isinstance(statement.node, ast.Assign | ast.For | ast.Return)
    for _, _, node, _ in statement.parts if is_gathering else ():
        values = []
        if type(node) is ast.Dict and all(map(is_text, node.keys)):
            values = elements(node.values)
        elif type(node) is ast.Tuple and node.elts and is_text(node.elts[0]):
            values = elements(node.elts)[1:]
        for slot, value in values:
            if reads := reads_of(statement, unhooked(value)):
                yield Point("labelled", statement, value, slot, f"{statement.number}:", reads)


def _reads_of_item(statement: Statement, target: Any, value: ast.expr) -> tuple[str, ...]:
    """It is made of its value and its place, and owes nothing to the container's other items."""
    places = (node.slice for node in ast.walk(target) if type(node) is ast.Subscript)
    return tuple({key: None for part in (value, *places) for key in reads_of(statement, part)})


def _of_expression(
    outline: Outline, statement: Statement, reads: tuple[str, ...]
) -> Iterator[Point]:
    value = statement.node.value
    function = called(value) if type(value) is ast.Call else ""
    key = _key(statement, getattr(getattr(value, "func", None), "value", None))
    if function in _PRINTERS:
        for slot, part in elements(value.args):
            for inner, shown in undressed(outline, slot, part):
                own = *reads_of(statement, shown), "__str__()", "__repr__()"
                yield Point("printed", statement, shown, inner, "", own)
    elif function in GROWERS and value.args and type(value.args[-1]) is not ast.Starred:
        slot = value.args, len(value.args) - 1
        yield Point(
            "item", statement, value.args[-1], slot, key, reads_of(statement, value.args[-1])
        )
    elif function in _CHANGERS and type(array := _changed(value)) is ast.Name:
        yield Point("set", statement, array, None, _key(statement, array), reads)
    else:
        if type(value) is ast.Yield and statement.scope:
            key = f"{statement.scope.node.name}()"
        yield Point("effect", statement, value, (statement.node, "value"), key, reads)


def _changed(node: ast.Call) -> Any:
    is_given = called(node) == "fill_diagonal" and node.args
    return node.args[0] if is_given else getattr(node.func, "value", None)


def _arguments(outline: Outline, statement: Statement) -> Iterator[Point]:
    for _, _, node, _ in statement.parts:
        callee = called(node) if type(node) is ast.Call else ""
        if function := outline.functions.get(callee) or outline.lambdas.get(callee):
            given = list(zip(function.parameters, elements(node.args), strict=False))
            given += [(k.arg, ((k, "value"), k.value)) for k in node.keywords if k.arg]
            for parameter, (slot, part) in given:
                key = function.own_key(parameter)
                yield Point("argument", statement, part, slot, key, reads_of(statement, part))
            if callee in outline.functions and outline.surely_calls(node):
                yield from _omitted(statement, node, function, {each for each, _ in given})


def _omitted(
    statement: Statement, node: ast.Call, function: Statement, given: set[str]
) -> Iterator[Point]:
    """A call that leaves an argument out passes its default, and may have needed another value."""
    is_spread = any(type(each) is ast.Starred for each in node.args)
    if is_spread or not all(each.arg for each in node.keywords):
        return
    for parameter, _, default in function.defaults:
        if parameter not in given and number(default) is not None:
            key, option = function.own_key(parameter), made(ast.keyword, parameter, default)
            yield Point("argument", statement, option, (node, "keywords"), key, ())


def _parameters(statement: Statement) -> Iterator[Point]:
    """A graded function, or one that is passed on, is not called by any of the statements."""
    if isinstance(statement.node, FUNCTIONS):
        for each in statement.parameters:
            yield Point("parameter", statement, name(each), None, statement.own_key(each), ())


def _defaults(statement: Statement) -> Iterator[Point]:
    if isinstance(statement.node, FUNCTIONS):
        for parameter, slot, part in statement.defaults:
            key = statement.own_key(parameter)
            yield Point("argument", statement, part, slot, key, reads_of(statement, part))


def _parts(outline: Outline, statement: Statement) -> Iterator[Point]:
    if not isinstance(statement.node, FUNCTIONS):
        for holder, at, node, _ in statement.parts:
            if type(node) is ast.BinOp or (
                type(node) is ast.Call and not is_dressing(outline, node)
            ):
                yield Point("part", statement, node, (holder, at), "", ())


def _targets(node: Any) -> Iterator[ast.expr]:
    if isinstance(node, ast.Tuple | ast.List):
        for part in node.elts:
            yield from _targets(part)
    else:
        yield node.value if type(node) is ast.Starred else node


def _base(node: Any) -> Any:
    while type(node) is ast.Subscript or getattr(node, "attr", "") in ("loc", "iloc", "at"):
        node = node.value
    return unhooked(node)


def _key(statement: Statement, target: Any) -> str:
    base = _base(target)
    if type(base) is ast.Name:
        return statement.key(base.id)
    return f".{base.attr}" if type(base) is ast.Attribute else ""


def _container(point: Point) -> ast.expr | None:
    """The variable that a point sets or adds to."""
    node = point.statement.node
    if type(node) is ast.Return:
        return None
    base: ast.expr = _base(node.value.func.value if point.slot else point.node)
    return base
