"""What an edit of one statement can use, and how many dimensions its expressions have."""

import ast
from typing import Any, NamedTuple

from grader.instrument.effects import root
from grader.instrument.nodes import call, dotted, indexed, name, unhooked, variable
from grader.instrument.outline import LOOPS, Outline, Statement, indices_in, member_of
from grader.instrument.survey import called

MOST_NAMES, MOST_CUTS, MOST_INDICES, MOST_PIVOTS = 30, 3, 2, 4
_SINGLE = {"sum", "mean", "len", "std", "var", "norm", "det", "trace", "max", "min"}


class Observed(NamedTuple):
    """What the traces saw. Variables go by their keys, and statements by their numbers."""

    ranks: dict[str, int]
    """Each variable's number of dimensions, or -1 where it holds no numbers."""
    fractional: set[str]
    """Those that hold a fraction, and so cannot be an index."""
    unset: dict[int, set[str]]
    """Those that have no value yet when a statement first runs."""
    integers: set[int]
    """The statements that make an array which can hold no fraction."""
    stated: list[float]
    """The numbers that the task gives."""
    is_tall: bool


class Sight(NamedTuple):
    """What can be used in a statement."""

    ranks: dict[str, int]
    """Each variable, with its number of dimensions, or -1 where it holds no numbers."""
    unused: list[str]
    """Those that nothing reads, which are likely to be what was meant."""
    fractional: set[str]
    """Those that cannot be an index."""
    unset: dict[str, int]
    """The statement's own targets that have no value before it, with their dimensions."""
    needed: set[str]
    """Those of these that only it sets, and that are read."""
    parameters: list[str]
    """Of the function that it is in."""
    attributes: list[str]
    objects: list[str]
    """The variables that may have those attributes, in a method."""
    functions: dict[str, list[str]]
    """The script's own, each with its parameters."""
    switches: dict[str, list[tuple[str, bool]]]
    """Those parameters of each that are true or false unless they are given."""
    modules: set[str]
    is_printing: bool
    cost: int
    """Of the edits that are wanted now. Others need not be made."""
    counters: list[str]
    """The variables of the loops that it is in, where they are single numbers."""
    sizes: set[str]
    """The variables that are set from an array's length or shape."""
    means: list[str]
    """Those that are set to an average, which a value may have to be measured from."""
    indices: list[str]
    """The arrays that the script uses to choose rows, or may have meant to."""
    words: list[str]
    """The texts that the script uses as keys, such as the names of columns."""
    members: dict[str, list[ast.expr]]
    """For each variable of which it reads a column, field or entry, those that the script reads."""
    options: dict[str, list[ast.keyword]]
    """The keywords that the script gives each function."""
    pivots: list[ast.expr]
    """The diagonal entry of each matrix that its loops go through, at their indices."""
    entries: list[ast.expr]
    """Of each vector, at the indices that its loop uses."""
    in_loops: dict[str, ast.expr]
    """The formula of each variable that was last set in a loop, and so may be a turn behind."""
    cuts: list[ast.expr]
    """The numbers and variables at which the script's slices start."""
    stated: list[float]
    is_tall: bool
    """Whether the data has so many rows that a value with rows × rows entries is out of reach.

    Such a value comes of putting a column beside a table, so no edit then mixes dimensions.
    """
    numpy: str
    """The name under which it is imported, if it is."""

    def of_numpy(self, function: str, *arguments: ast.expr) -> ast.Call:
        return call(dotted(name(self.numpy), *function.split(".")), *arguments)

    def without(self, names: set[str]) -> "Sight":
        return self._replace(
            ranks={each: rank for each, rank in self.ranks.items() if each not in names},
            counters=[each for each in self.counters if each not in names],
            indices=[each for each in self.indices if each not in names],
            unused=[each for each in self.unused if each not in names],
            means=[each for each in self.means if each not in names],
        )


def sight_of(outline: Outline, statement: Statement, observed: Observed, cost: int) -> Sight:
    ranks, unset = observed.ranks, observed.unset[statement.number]
    loops = [each for each in statement.around if isinstance(each.node, LOOPS)]
    last = loops[-1].inside[-1].number if loops else statement.number - 1
    # The nearest come first. A function may use what is set after it.
    earlier = outline.statements[last::-1] if last >= 0 else []
    earlier += outline.statements[last + 1 :] if statement.scope else []
    found = [n for s in earlier for n in s.stored if s.key(n) == statement.key(n)]
    own = sorted(statement.scope.bound) if statement.scope else []
    seen = {n: ranks.get(statement.own_key(n), 0) for n in sorted(statement.temporary)}
    for identifier in [*own, *found]:
        key = statement.key(identifier)
        if len(seen) < MOST_NAMES and identifier not in ("self", "_") and key not in unset:
            seen.setdefault(identifier, ranks.get(key, 1))
    for node in statement.names:
        key = statement.key(node.id)
        if key in ranks and (type(node.ctx) is ast.Load or key not in unset):
            seen[node.id] = ranks[key]
    unused = [
        each
        for each in seen
        if not (outline.reads[statement.key(each)] or each in statement.temporary)
    ]
    attributes = [key[1:] for key in ranks if key.startswith(".")]
    used = (spelled(node) for _, _, node, _ in statement.parts if type(node) is ast.Attribute)
    owners = (owner for owner, _, attr in (u.partition(".") for u in used) if attr in attributes)
    if owner := "self" if "self" in own else next(owners, ""):
        usable = [each for each in attributes if f".{each}" not in unset][:MOST_NAMES]
        seen.update((f"{owner}.{each}", ranks[f".{each}"]) for each in usable)
    looping = sorted(statement.temporary) + [n for each in loops for n in each.stored]
    counters = [each for each in looping if seen.get(each) == 0]
    numpy = next((each for each in ("np", "numpy") if each in outline.imported), "")
    fresh = {each: key for each in statement.stored if (key := statement.key(each)) in unset}
    functions = {each: s.parameters for each, s in (outline.lambdas | outline.functions).items()}
    averaging = (s for s in earlier if cost == 2 and any(_is_mean(p[2]) for p in s.parts[:6]))
    averaged = {each for s in averaging for each in s.stored}
    owning = {member_of(node)[0] for _, _, node, _ in statement.parts}
    starts = (part[2] for s in earlier if cost == 2 for part in s.parts if part[1] == "lower")
    cuts = {ast.dump(node): node for node in starts if type(node) in (ast.Name, ast.Constant)}
    return Sight(
        ranks=seen,
        unused=unused,
        fractional={each for each in seen if statement.key(each) in observed.fractional},
        unset={each: ranks.get(key, -1) for each, key in fresh.items()},
        needed={n for n, key in fresh.items() if outline.reads[key] and outline.writes[key] == 1},
        parameters=[each.arg for each in statement.scope.node.args.args] if statement.scope else [],
        attributes=attributes,
        objects=[n for n in own if n == "self" or seen.get(n) == -1] if "self" in own else [],
        functions=functions,
        switches={each: _switches(defined) for each, defined in outline.functions.items()},
        modules=outline.imported,
        is_printing=any(node.id == "print" for node in statement.names),
        cost=cost,
        counters=counters,
        sizes={each for s in earlier if s.measures for each in s.stored},
        means=[each for each in seen if seen[each] == 0 and each in averaged],
        indices=[
            n for n, rank in seen.items() if rank == 1 and (n in outline.indices or n in unused)
        ],
        words=outline.words[:MOST_NAMES],
        members={each: own for each, own in outline.members.items() if each in owning},
        options=outline.options,
        pivots=_pivots(loops[-1], seen) if loops and cost == 2 else [],
        entries=_entries(loops[0], seen) if loops and cost == 2 else [],
        in_loops=_set_in_loops(statement, earlier) if cost == 2 else {},
        cuts=list(cuts.values())[:MOST_CUTS],
        stated=observed.stated,
        is_tall=observed.is_tall,
        numpy=numpy,
    )


def _switches(function: Statement) -> list[tuple[str, bool]]:
    values = ((each, getattr(default, "value", None)) for each, _, default in function.defaults)
    return [(parameter, value) for parameter, value in values if type(value) is bool]


def _entries(loop: Statement, ranks: dict[str, int]) -> list[ast.expr]:
    indices = sorted(indices_in(loop.inside))[:MOST_INDICES]
    vectors = [each for each, rank in ranks.items() if rank == 1]
    return [indexed(variable(v), name(at)) for at in indices for v in vectors]


def _pivots(loop: Statement, ranks: dict[str, int]) -> list[ast.expr]:
    found: dict[str, ast.expr] = {}
    for _, _, node, _ in (part for each in loop.inside for part in each.parts):
        if type(node) is ast.Subscript and ranks.get(getattr(node.value, "id", "")) == 2:
            for at in (n for n in getattr(node.slice, "elts", [node.slice]) if type(n) is ast.Name):
                diagonal = indexed(indexed(node.value, at), at)
                found.setdefault(ast.dump(diagonal), diagonal)
    return list(found.values())[:MOST_PIVOTS]


def _set_in_loops(statement: Statement, earlier: list[Statement]) -> dict[str, ast.expr]:
    """`earlier` has the nearest first."""
    lasts = {each: s for s in reversed(earlier) if s is not statement for each in s.stored}
    return {
        each: last.node.value
        for each, last in lasts.items()
        if type(last.node) is ast.Assign and last.stored == [each] and last.scope is statement.scope
        if any(isinstance(outer.node, LOOPS) for outer in last.around)
    }


def _is_mean(node: Any) -> bool:
    if type(node) is ast.BinOp:
        is_sum = type(node.left) is ast.Call and called(node.left) == "sum"
        return is_sum and type(node.op) is ast.Div
    return type(node) is ast.Call and called(node) in ("mean", "average", "fmean")


def is_printing(node: Any) -> bool:
    return type(node) is ast.Call and called(node) == "print"


def rank_of(node: Any, sight: Sight) -> int | None:
    """A value's number of dimensions, where that is plain. -1 if it holds no numbers."""
    node = unhooked(node)
    if type(node) is ast.Name:
        return sight.ranks.get(node.id, -1)
    if type(node) is ast.Constant:
        return 0
    if type(node) is ast.Attribute:
        if root(node) in sight.modules:
            return -1
        return rank_of(node.value, sight) if node.attr == "T" else sight.ranks.get(spelled(node))
    if type(node) is ast.Call:
        is_single = called(node) in _SINGLE and len(node.args) + 2 * len(node.keywords) <= 1
        return 0 if is_single else rank_of(node.args[0], sight) if _keeps_rank(node) else None
    if type(node) is ast.Subscript and type(node.value) is ast.Name:
        indices = node.slice.elts if type(node.slice) is ast.Tuple else [node.slice]
        is_entry = all(rank_of(index, sight) == 0 for index in indices)
        return 0 if is_entry and rank_of(node.value, sight) == len(indices) else None
    if type(node) is ast.BinOp:
        left, right = rank_of(node.left, sight), rank_of(node.right, sight)
        if left is not None and right is not None and min(left, right) >= 0:
            return max(left + right - 2, 0) if type(node.op) is ast.MatMult else max(left, right)
    return None


def spelled(node: Any) -> str:
    """Such as `self.x`. Empty for anything but an attribute."""
    return f"{getattr(node.value, 'id', '')}.{node.attr}" if type(node) is ast.Attribute else ""


def _keeps_rank(node: ast.Call) -> bool:
    return bool(node.args) and called(node) in ("sqrt", "abs", "exp", "square", "float")
