"""The edits to try on a suspect statement."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, pairwise
from typing import Any, NamedTuple

from grader.instrument.nodes import (
    Rewrite,
    but,
    expressions,
    made,
    put,
    rewritten,
    source_of,
    together,
    variable,
)
from grader.instrument.outline import FUNCTIONS, LOOPS, Outline, Statement, is_size
from grader.instrument.sight import Observed, Sight, is_printing, sight_of
from grader.instrument.small_edits import options
from grader.instrument.survey import called
from grader.instrument.syntax_edits import OPERATORS

MOST_PARTS = 150
_COUNTS_FROM = {"range": 0, "arange": 0, "ones": 0, "zeros": 0, "eye": 0, "identity": 0}
_COUNTS_FROM |= {"vander": 1, "polyfit": 2}
"""From which of its arguments on a function takes counts."""
_LISTING = {"append", "enumerate", "zip", "array", "diag"}


class TrialEdit(NamedTuple):
    cost: int
    kind: str
    line: int
    rewrites: tuple[Rewrite, ...]
    other: Statement | None = None
    """A statement that it changes too, which may be in another unit."""
    indent: int | None = None
    """Where the statement then starts, if it moves. -1 if it goes."""

    def unused(self, outline: Outline, statement: Statement) -> tuple[int, int]:
        """How many variables it reads that nothing did, and how many it leaves so."""

        def read() -> Counter[str]:
            parts = (node for _, _, node, _ in expressions(statement.block[statement.index]))
            return Counter(_keys(statement, parts, ast.Load))

        if self.indent not in (None, -1) or self.kind in ("shadow", "return"):
            return 0, 0
        before = read()
        with rewritten(self.rewrites):
            after = read()
        variables, unpacked, reads = set[str](), set[str](), Counter[str]()
        for each in outline.statements:
            parts = [node for _, _, node, _ in each.parts]
            if any(is_size(node) for node in parts) and each.stored[1:]:
                unpacked.update(_keys(each, parts, ast.Store))  # Often only one is needed.
            variables.update(
                _keys(each, parts, ast.Store), (f"{each.number}:{n}" for n in each.bound)
            )
            reads.update(_keys(each, parts, ast.Load))
        own = {key for key in variables if reads[key] == before[key]}
        left = before.keys() - after.keys() - unpacked
        return len(own & (after.keys() - before.keys())), len(own & left)

    def growth(self, statement: Statement) -> int:
        """By how many expressions it lengthens the statement."""
        with rewritten(self.rewrites if self.indent in (None, -1) else ()):
            return len([*expressions(statement.block[statement.index])]) - len(statement.parts)

    def mended(self, statement: Statement) -> str:
        """The statement's code with this edit, without any block."""
        if self.indent == -1:
            return ""
        with rewritten(self.rewrites if self.indent is None else ()):
            node = statement.block[statement.index]
            is_several = type(node) is ast.If and type(statement.node) is not ast.If
            text = "; ".join(map(source_of, node.body if is_several else [node]))
        if statement.inside:
            first, *rest = text.split("\n")
            is_one_line = statement.inside[-1].node.lineno == statement.node.lineno
            text = f"{first} {'; '.join(map(str.strip, rest))}" if is_one_line else first
        return " " * (statement.node.col_offset if self.indent is None else self.indent) + text


def _keys(statement: Statement, parts: Iterable[Any], use: type) -> Iterator[str]:
    """Of the variables and attributes among these that are read, or that are set."""
    for node in parts:
        if type(node) is ast.Attribute and type(node.ctx) is use:
            yield f".{node.attr}"
        elif type(node) is ast.Name and type(node.ctx) is use and node.id != "self":
            yield from () if node.id in statement.temporary else [statement.key(node.id)]


def trial_edits(
    outline: Outline, statement: Statement, cost: int, observed: Observed
) -> Iterator[TrialEdit]:
    """Those of one cost."""
    sight = sight_of(outline, statement, observed, cost)
    edits = chain(_of_whole(statement, sight), _of_parts(statement, sight))
    edits = chain(edits, _renamings(statement, sight) if cost == 2 else ())
    return (edit for edit in edits if edit.cost == cost)


def _of_parts(statement: Statement, sight: Sight) -> Iterator[TrialEdit]:
    counting: set[Any] = set()
    results, enclosed = _results(statement), _enclosed(statement)
    outside = sight.without(statement.temporary)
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
        if node in statement.text_keys:
            found += [(1, "name", but(node, value=w)) for w in sight.words if w != node.value]
        for cost, kind, new in found:
            if cost == sight.cost:
                yield TrialEdit(cost, kind, node.lineno, (put(holder, at, new),))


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


def _renamings(statement: Statement, sight: Sight) -> Iterator[TrialEdit]:
    """One name for another all through the statement, two exchanged, or a pair for a pair."""
    line = statement.node.lineno
    uses: dict[str, list[tuple[Any, str | int]]] = {}
    for holder, at, node, _ in statement.parts:
        if type(node) is ast.Name and node.id in sight.ranks and type(node.ctx) is ast.Load:
            uses.setdefault(node.id, []).append((holder, at))

    def renamed(old: str, new: str) -> tuple[Rewrite, ...]:
        return tuple(put(*slot, variable(new)) for slot in uses[old])

    for old, nodes in uses.items():
        for new, rank in sight.ranks.items() if len(nodes) > 1 else ():
            if new != old and rank == sight.ranks[old]:
                yield TrialEdit(2, "name", line, renamed(old, new))
    for one, other in combinations(list(uses)[:8], 2):
        if sight.ranks[one] == sight.ranks[other]:
            yield TrialEdit(2, "order", line, renamed(one, other) + renamed(other, one))
    yield from _exchanged_entries(statement)
    # Arrays that are set side by side go together, as the training rows' x and y do.
    arrays = [each for each, rank in sight.ranks.items() if rank > 0]
    for one, other in (pair for pair in pairwise(arrays) if set(pair) <= uses.keys()):
        for pair in (pair for pair in pairwise(arrays) if {one, other}.isdisjoint(pair)):
            for first, second in (pair, pair[::-1]):
                yield TrialEdit(2, "name", line, renamed(one, first) + renamed(other, second))


def _exchanged_entries(statement: Statement) -> Iterator[TrialEdit]:
    """Such as `c[0] * x + c[1]` for `c[1] * x + c[0]`."""
    entries = [part[:3] for part in statement.parts if type(part[2]) is ast.Subscript]
    for (holder, at, one), (other_holder, other_at, other) in combinations(entries[:6], 2):
        is_apart = other not in ast.walk(one) and type(one.ctx) is type(other.ctx)
        if is_apart and ast.dump(one) != ast.dump(other):
            rewrites = put(holder, at, other), put(other_holder, other_at, one)
            yield TrialEdit(2, "order", statement.node.lineno, rewrites)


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
