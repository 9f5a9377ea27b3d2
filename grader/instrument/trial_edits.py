"""The edits to try on a suspect statement."""

import ast
from collections.abc import Iterator
from itertools import chain
from typing import Any

from grader.instrument.call_edits import of_call
from grader.instrument.effects import root
from grader.instrument.nodes import (
    Rewrite,
    Slot,
    but,
    expressions,
    made,
    put,
    together,
)
from grader.instrument.outline import FUNCTIONS, LOOPS, Outline, Statement, tick
from grader.instrument.points import GROWERS
from grader.instrument.renamings import renamings
from grader.instrument.sight import Observed, Sight, is_printing, sight_of
from grader.instrument.small_edits import options
from grader.instrument.survey import called
from grader.instrument.syntax_edits import BY_TYPE, OPERATORS
from grader.instrument.trial_edit import Swap, TrialEdit

MOST_PARTS, MOST_CALLS = 150, 6
_COUNTS_FROM = {"range": 0, "arange": 0, "ones": 0, "zeros": 0, "eye": 0, "identity": 0}
_COUNTS_FROM |= {"vander": 1, "polyfit": 2}
"""From which of its arguments on a function takes counts."""
_LISTING = {"append", "enumerate", "zip", "array", "diag"}


def trial_edits(
    outline: Outline, statement: Statement, cost: int, observed: Observed
) -> Iterator[TrialEdit]:
    """Those of one cost.

    Other names come late, since they are many. Those that wrap come last, since they can also make
    up for a fault on another line, where a mend that adds nothing is seldom false.
    """
    sight = sight_of(outline, statement, observed, cost)
    edits = chain(_of_whole(statement, sight), _of_parts(statement, sight))
    edits = chain(edits, renamings(statement, sight) if cost == 2 else ())
    late = []
    for edit in (each for each in edits if each.cost == cost):
        if edit.wraps or edit.kind == "name":
            late.append(edit)
        else:
            yield edit
    yield from sorted(late, key=lambda edit: edit.wraps)


def _of_parts(statement: Statement, sight: Sight) -> Iterator[TrialEdit]:
    counting: set[Any] = set()
    results, enclosed = _results(statement), _enclosed(statement)
    outside = sight.without(statement.temporary)
    repeats = _repeats(statement) if sight.cost == 2 else {}
    yield from _of_like_calls(statement, outside) if sight.cost == 2 else ()
    for holder, at, node, parent in statement.parts[:MOST_PARTS]:
        counts = (
            node is getattr(parent, "slice", None)
            or (parent in counting and isinstance(parent, ast.Slice | ast.Tuple | ast.BinOp))
            or (type(parent) is ast.Call and _takes_a_count(parent, at))
        )
        if counts:
            counting.add(node)
        if type(parent) is ast.JoinedStr or is_printing(node):
            continue
        own = sight if node in enclosed else outside
        found = list(options(node, parent, own, counts=counts, is_whole=node in results))
        if type(node) is ast.Constant and node.value in sight.words:
            found += [(1, "name", but(node, value=w)) for w in sight.words if w != node.value]
        if slots := repeats.get(node):
            yield from _at_each(node, parent, own, slots, counts=counts)
        # numpy takes for ever to make an array of a list that holds itself.
        container = _container(statement, parent)
        for cost, kind, new in found:
            if cost == sight.cost and getattr(new, "id", None) != container:
                swap = Swap(node, new, parent, node in results)
                yield TrialEdit(cost, kind, node.lineno, (put(holder, at, new),), swap=swap)


def _container(statement: Statement, parent: Any) -> str:
    """The name of what an expression with this parent is put into, if it is put into anything."""
    node = statement.node
    if type(parent) is ast.Call and called(parent) in GROWERS:
        return root(parent.func)
    if type(node) is ast.AugAssign and type(parent) is ast.List:
        return root(node.target)
    is_item = parent is node and type(node) is ast.Assign and type(node.targets[0]) is ast.Subscript
    return root(node.targets[0]) if is_item else ""


def _repeats(statement: Statement) -> dict[Any, list[Slot]]:
    """The first of each expression that is written several times, with the places of all."""
    found: dict[str, list[tuple[Any, Slot]]] = {}
    for holder, at, node, parent in statement.parts[:MOST_PARTS]:
        if at != "func" and type(getattr(node, "ctx", ast.Load())) is ast.Load:
            option = getattr(parent, "arg", "")
            found.setdefault(f"{option} {ast.dump(node)}", []).append((node, (holder, at)))
    return {same[0][0]: [slot for _, slot in same] for same in found.values() if same[1:]}


def _at_each(
    node: Any, parent: Any, sight: Sight, slots: list[Slot], *, counts: bool
) -> Iterator[TrialEdit]:
    """A slip of thought is made wherever the same thing is written."""
    for cost, kind, new in options(
        node, parent, sight._replace(cost=1), counts=counts, is_whole=True
    ):
        if cost == 1:
            rewrites = tuple(put(*slot, new) for slot in slots)
            yield TrialEdit(2, kind, node.lineno, rewrites, swap=Swap(node, new, parent, False))


def _of_like_calls(statement: Statement, sight: Sight) -> Iterator[TrialEdit]:
    """Two calls that are misunderstood alike, as `x.mean()` and `y.std()` both lack an axis."""
    calls = [part for part in statement.parts if type(part[2]) is ast.Call][:MOST_CALLS]
    if not calls[1:]:
        return
    by_change: dict[tuple[str, str], list[Rewrite]] = {}
    for holder, at, node, _ in (each for each in calls if not is_printing(each[2])):
        for _, kind, new in of_call(node, sight):
            if change := _change(node, new):
                by_change.setdefault((kind, change), []).append(put(holder, at, new))
        for _, kind, new in BY_TYPE[type(node.func)](node.func, sight) if _is_named(node) else ():
            change = f"{called(node)} {ast.unparse(new).rpartition('.')[2]}"
            by_change.setdefault((kind, change), []).append(put(node, "func", new))
    for (kind, _), rewrites in by_change.items():
        if rewrites[1:]:
            yield TrialEdit(2, kind, statement.node.lineno, tuple(rewrites))


def _is_named(node: ast.Call) -> bool:
    return type(node.func) in (ast.Name, ast.Attribute)


def _change(old: ast.Call, new: Any) -> str:
    """The keyword that a call has gained, if any."""
    has_more = type(new) is ast.Call and len(new.keywords) > len(old.keywords)
    return ast.unparse(new.keywords[-1]) if has_more else ""


def _takes_a_count(node: ast.Call, at: str | int) -> bool:
    return isinstance(at, int) and at >= _COUNTS_FROM.get(called(node), len(node.args))


def _enclosed(statement: Statement) -> set[Any]:
    """The parts of its comprehensions and lambdas, which alone can use the names that they bind."""
    found: set[Any] = set()
    for _, _, node, _ in statement.parts if statement.temporary else ():
        if node not in found and (type(node) is ast.Lambda or hasattr(node, "generators")):
            found.update(part for _, _, part, _ in expressions(node))
    return found


def _results(statement: Statement) -> set[Any]:
    """All that it computes, or each value that it returns, gathers or goes through."""
    found: set[Any] = set()
    for _, at, node, parent in statement.parts:
        is_listed = type(parent) is ast.Call and isinstance(at, int) and called(parent) in _LISTING
        is_gathered = hasattr(parent, "generators") and at in ("elt", "value")
        is_listing = is_listed or is_gathered or type(parent) is ast.Tuple
        if parent is statement.node or (is_listing and parent in found):
            found.add(node)
    return found


def _of_whole(statement: Statement, sight: Sight) -> Iterator[TrialEdit]:
    node, line = statement.node, statement.node.lineno

    def instead(cost: int, kind: str, new: ast.stmt) -> TrialEdit:
        return TrialEdit(cost, kind, line, (statement.instead(lambda _: new),))

    is_looped = any(isinstance(each.node, LOOPS) for each in statement.around)
    if type(node) is ast.AugAssign:
        for operator in OPERATORS.get(type(node.op), ()):
            kind = "integers" if type(node.op) is ast.FloorDiv else "operator"
            yield instead(1, kind, but(node, op=operator()))
        yield instead(1, "total", made(ast.Assign, [node.target], node.value))
    elif type(node) is ast.Assign and not isinstance(node.targets[0], ast.Tuple | ast.List):
        for operator in (ast.Add, ast.Sub, ast.Mult) if is_looped and not sight.unset else ():
            yield instead(1, "total", made(ast.AugAssign, node.targets[0], operator(), node.value))
    elif type(node) is ast.If and not (node.orelse or is_looped):
        counted = [made(ast.Expr, tick(statement, len(statement.inside))), *node.body]
        yield instead(1, "repeat", made(ast.While, node.test, counted, []))
    if not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        yield from _moves(statement)
    if not (statement.inside or sight.needed):
        gone = statement.instead(lambda _: made(ast.Pass))
        yield TrialEdit(2, "needless", line, (gone,), indent=-1)


def _moves(statement: Statement) -> Iterator[TrialEdit]:
    """An assignment moved before its loop or into the next, or two updates exchanged."""
    node, parent, following = statement.node, statement.parent, statement.following
    gone, line = statement.instead(lambda _: made(ast.Pass)), node.lineno
    if parent and isinstance(parent.node, LOOPS) and type(node) is ast.Assign:
        before = parent.instead(lambda loop: together(node, loop))
        yield TrialEdit(1, "reset", line, (gone, before), indent=parent.node.col_offset)
    if following and isinstance(following.node, LOOPS) and type(node) is ast.Assign:
        first = Rewrite(following.node, "body", lambda body: [node, *body])
        yield TrialEdit(1, "reset", line, (gone, first), following, node.col_offset + 4)
    elif following and type(node) is type(following.node) is ast.AugAssign:
        pair = (node, following.node), (following.node, node)
        crossed = tuple(put(one, "value", other.value) for one, other in pair)
        yield TrialEdit(1, "order", line, crossed, following)
