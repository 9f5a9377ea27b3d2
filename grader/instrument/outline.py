"""A script's statements: where each hangs, which names it sees, and how to compile it changed.

Each top-level statement is compiled by itself, so that a change costs one small compilation.
"""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from types import CodeType
from typing import Any

from grader.instrument.nodes import (
    Rewrite,
    Slot,
    call,
    constant,
    expressions,
    made,
    name,
    rewritten,
)
from grader.instrument.statements import RECORDER
from grader.instrument.survey import ROUNDERS, called, number

TICK = "__tick__"
"""Called at each turn of a loop and on entering a function, with the steps and the statement.

A loop goes on only if it gives true.
"""
LOOPS = (ast.For, ast.While)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINING = (*FUNCTIONS, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_DRAWING = {"matplotlib", "seaborn", "plotly", "pylab"}
_IDLE = {"sleep", "plot", "hist", "scatter", "boxplot", "describe", "info", "summary"}
_OF_ANY_ARRAY = {"T", "shape", "size", "ndim", "values", "loc", "iloc", "index", "columns"}
_MOST_MEMBERS = 8


class Statement:
    """One statement. For a compound one, `parts` and `names` cover only its first line."""

    def __init__(
        self, number: int, block: list[Any], index: int, parent: "Statement | None", unit: int
    ) -> None:
        self.number, self.block, self.index = number, block, index
        self.parent, self.unit = parent, unit
        self.previous: Statement | None = None
        self.following: Statement | None = None
        """The statements on either side of it in its block."""
        self.node = block[index]
        self.parts = list(expressions(self.node))
        self.names = [node for _, _, node, _ in self.parts if type(node) is ast.Name]
        self.around: list[Statement] = [parent, *parent.around] if parent else []
        """The compound statements that it is in, innermost first."""
        self.scope = next((s for s in self.around if isinstance(s.node, FUNCTIONS)), None)
        self.inside: list[Statement] = []
        self.bound: set[str] = set()
        """A function's own names."""

    def instead(self, make: Any) -> Rewrite:
        return Rewrite(self.block, self.index, make)

    @cached_property
    def temporary(self) -> set[str]:
        """The names that its comprehensions and lambdas bind."""
        found: set[str] = set()
        for _, _, node, _ in self.parts:
            for clause in getattr(node, "generators", ()):
                found.update(n.id for n in ast.walk(clause.target) if type(n) is ast.Name)
            if type(node) is ast.Lambda:
                found.update(argument.arg for argument in node.args.args)
        return found

    @cached_property
    def stored(self) -> list[str]:
        stores = (node.id for node in self.names if type(node.ctx) is ast.Store)
        return [each for each in stores if each not in self.temporary]

    @cached_property
    def text_keys(self) -> list[ast.Constant]:
        indices = (
            each
            for _, at, node, parent in self.parts
            if at == "slice" or (type(parent) is ast.Dict and node in parent.keys)
            for each in getattr(node, "elts", [node])
        )
        return [node for node in indices if type(node) is ast.Constant and type(node.value) is str]

    @cached_property
    def measures(self) -> bool:
        """Whether what it computes is an array's length or shape."""
        return any(is_size(node) for _, _, node, _ in self.parts[:3])

    @cached_property
    def parameters(self) -> list[str]:
        """Of the function or the lambda that it defines, without `self`."""
        function = self.node if isinstance(self.node, FUNCTIONS) else self.node.value
        return [each.arg for each in function.args.args if each.arg not in ("self", "cls")]

    @cached_property
    def defaults(self) -> list[tuple[str, Slot, Any]]:
        """A function's parameters that have one, last first, with where it hangs and what it is."""
        given = self.node.args
        pairs = zip(given.args[::-1], [*enumerate(given.defaults)][::-1], strict=False)
        return [(each.arg, (given.defaults, at), default) for each, (at, default) in pairs]

    @cached_property
    def form(self) -> str:
        """Whether it only starts an `empty` container, or is a `copy`, `rounding` or `counter`."""
        nodes = [self.node, *(node for _, _, node, _ in self.parts)]
        if len(nodes) == 3 and isinstance(nodes[2], ast.List | ast.Dict):
            return "empty"
        value = getattr(self.node, "value", None)
        if type(value) is ast.Call and called(value) == "append" and value.args:
            value = value.args[0]
        if type(value) is ast.Name and type(self.node) is not ast.AugAssign:
            return "copy"
        if type(value) is ast.Call and called(value) in ROUNDERS:
            return "rounding"
        is_update = len({node.id for node in self.names}) == 1 and len(nodes) <= 5
        is_sum = any(type(getattr(node, "op", None)) in (ast.Add, ast.Sub) for node in nodes)
        return "counter" if is_update and is_sum and number(nodes[-1]) == 1 else ""

    def own_key(self, identifier: str) -> str:
        """Of a name that it binds itself, as a function, a lambda or a comprehension does."""
        return f"{self.number}:{identifier}"

    def key(self, identifier: str) -> str:
        """Tells a name from the same name in another function."""
        scope = self.scope
        while scope and identifier not in scope.bound:
            scope = scope.scope
        return scope.own_key(identifier) if scope else identifier


class Outline:
    def __init__(self, trees: Sequence[ast.Module], filename: str) -> None:
        self._filename = filename
        self.statements: list[Statement] = []
        self.units: list[tuple[list[ast.stmt], int]] = []
        """Where each top-level statement hangs."""
        self.cells: list[range] = []
        """The units of each tree."""
        self.functions: dict[str, Statement] = {}
        """By the name that calls each, which for `__init__` is its class's."""
        self.lambdas: dict[str, Statement] = {}
        """The statements that give one a name, by that name."""
        self.imported: set[str] = set()
        self.drawn: set[str] = set()
        """The keys that are read by the statements which are left out, since they only draw."""
        self._drawing: set[str] = set()
        self._standing: list[list[Rewrite]] = []
        for tree in trees:
            first = len(self.units)
            self._add_block(tree.body, None)
            self.cells.append(range(first, len(self.units)))

    @cached_property
    def reads(self) -> Counter[str]:
        """How often each key is read."""
        pairs = ((each, node) for each in self.statements for node in each.names)
        return Counter(each.key(node.id) for each, node in pairs if type(node.ctx) is ast.Load)

    @cached_property
    def writes(self) -> Counter[str]:
        """How often each key is set."""
        return Counter(each.key(stored) for each in self.statements for stored in each.stored)

    @cached_property
    def words(self) -> list[str]:
        """The texts that are used as keys."""
        return list(dict.fromkeys(str(n.value) for each in self.statements for n in each.text_keys))

    @cached_property
    def draws(self) -> bool:
        """Whether it may use a generator of random numbers."""
        nodes = [
            node for each in self.statements for node in (each.node, *(p[2] for p in each.parts))
        ]
        nodes += [alias for node in nodes if isinstance(node, _IMPORTS) for alias in node.names]
        words = (getattr(node, field, "") for node in nodes for field in ("attr", "module", "name"))
        return any("random" in (word or "") for word in words)

    @cached_property
    def indices(self) -> set[str]:
        return indices_in(self.statements)

    @cached_property
    def members(self) -> dict[str, list[ast.expr]]:
        """The columns, fields and entries that are read of each variable, such as `fit.slope`."""
        found: dict[str, dict[object, ast.expr]] = {}
        for _, at, node, _ in (part for each in self.statements for part in each.parts):
            owner, key = member_of(node)
            if owner and at != "func" and owner not in self.imported:
                found.setdefault(owner, {}).setdefault(key, node)
        return {owner: list(own.values())[:_MOST_MEMBERS] for owner, own in found.items()}

    @cached_property
    def options(self) -> dict[str, list[ast.keyword]]:
        """The keywords that each function is given anywhere."""
        found: dict[str, dict[str, ast.keyword]] = {}
        for _, _, node, _ in (part for each in self.statements for part in each.parts):
            for keyword in node.keywords if type(node) is ast.Call else ():
                found.setdefault(called(node), {}).setdefault(keyword.arg or "", keyword)
        return {function: list(own.values()) for function, own in found.items()}

    def surely_calls(self, node: ast.Call) -> bool:
        """Whether a call is of the function here that has its name, and of nothing else."""
        function, named = self.functions[called(node)], called(node)
        is_method = function.parent and type(function.parent.node) is ast.ClassDef
        is_disguised = function.node.decorator_list or function.node.args.posonlyargs
        if is_disguised or (is_method and function.node.name == named):
            return False
        is_sole = self._definitions[named] == 1 and not self.writes[named]
        return type(node.func) is ast.Name and is_sole and named not in self.imported

    @cached_property
    def _definitions(self) -> Counter[str]:
        return Counter(s.node.name for s in self.statements if isinstance(s.node, _DEFINING))

    def needed_from(self, unit: int) -> set[str]:
        """The names that may be used by this unit, a later one, or any function."""
        later = (s for s in self.statements if s.unit >= unit or s.scope or s.temporary)
        return {node.id for each in later for node in each.names}

    def first_use(self, unit: int) -> int:
        """The first unit that a change to this one can affect: itself, unless it only defines."""
        return self._first_uses[unit]

    @cached_property
    def _first_uses(self) -> list[int]:
        nodes = [block[index] for block, index in self.units]
        defined = {
            unit: node.name for unit, node in enumerate(nodes) if isinstance(node, _DEFINING)
        }
        names, using = set(defined.values()), {len(nodes)}
        for each in self.statements:
            is_run = each.unit not in defined or not each.scope
            if is_run and any(node.id in names for node in each.names):
                using.add(each.unit)
        return [
            min(later for later in using if later >= unit) if unit in defined else unit
            for unit in range(len(nodes))
        ]

    def code(self, unit: int, rewrites: Iterable[Rewrite] = ()) -> CodeType:
        block, index = self.units[unit]
        with rewritten([*rewrites, *self._standing[unit]]):
            module = ast.Module([block[index]], [])
            return compile(module, self._filename, "exec", dont_inherit=True)

    def _add_block(self, block: list[Any], parent: Statement | None) -> None:
        added = []
        for index, node in enumerate(block):
            if not parent:
                self.units.append((block, index))
                self._standing.append([])
            test = getattr(node, "test", None)
            if type(test) is ast.Call and called(test) == RECORDER:
                added.append(self._add(node.body[0].body, 0, parent, len(self.units) - 1))
            else:
                added.append(self._add(block, index, parent, len(self.units) - 1))
        for one, other in pairwise(filter(None, added)):
            one.following, other.previous = other, one

    def _add(
        self, block: list[Any], index: int, parent: Statement | None, unit: int
    ) -> Statement | None:
        if type(block[index]) is ast.Return and not block[index].value:
            block[index].value = constant(None)  # so that it has a value to watch and to mend
        statement = Statement(len(self.statements), block, index, parent, unit)
        node, standing = statement.node, self._standing[unit]
        if self._is_idle(statement):
            # A figure that is never made may still be passed to a function that prints too.
            unmade = [made(ast.Name, each, ast.Store()) for each in statement.stored]
            idle = made(ast.Assign, unmade, constant(None)) if unmade else made(ast.Pass)
            standing.append(statement.instead(lambda _: idle))
            self.drawn.update(statement.key(each.id) for each in statement.names)
            return None
        self.statements.append(statement)
        for outer in statement.around:
            outer.inside.append(statement)
        if statement.scope:
            statement.scope.bound.update(statement.stored)
        if isinstance(node, FUNCTIONS):
            statement.bound.update(a.arg for a in ast.walk(node.args) if type(a) is ast.arg)
            owner = getattr(parent and parent.node, "name", "") if node.name == "__init__" else ""
            self.functions[owner or node.name] = statement
        elif type(node) is ast.Assign and type(node.value) is ast.Lambda:
            self.lambdas.update(dict.fromkeys(statement.stored, statement))
        elif isinstance(node, _IMPORTS):
            for alias in node.names:
                self.imported.add(bound := alias.asname or alias.name.partition(".")[0])
                if (getattr(node, "module", "") or alias.name).partition(".")[0] in _DRAWING:
                    self._drawing.add(bound)
        for inner in _blocks(node):
            self._add_block(inner, statement)
        for each in statement.inside:
            if isinstance(each.node, ast.Global | ast.Nonlocal):
                statement.bound.difference_update(each.node.names)
        if isinstance(node, LOOPS + FUNCTIONS):
            turn = tick(statement, sum(s.parent is statement for s in statement.inside))
            ending = made(ast.Break if isinstance(node, LOOPS) else ast.Pass)
            counted = made(ast.If, turn, [made(ast.Pass)], [ending])
            standing.append(Rewrite(node, "body", lambda body: [counted, *body]))
        for _, _, part, _ in statement.parts:
            for clause in getattr(part, "generators", ()):
                standing.append(Rewrite(clause, "ifs", lambda tests: [tick(statement, 1), *tests]))
        return statement

    def _is_idle(self, statement: Statement) -> bool:
        """Whether it only draws or waits, which is slow and changes no number."""
        node = statement.node
        if not isinstance(node, ast.Expr | ast.Assign):
            return False
        function = self.functions.get(called(node.value)) if type(node.value) is ast.Call else None
        if function and any(n.id == "print" for each in function.inside for n in each.names):
            return False
        if any(each.id in self._drawing for each in statement.names):
            self._drawing.update(statement.stored)
            return True
        is_call = type(node) is ast.Expr and type(node.value) is ast.Call
        return is_call and called(node.value) in _IDLE  # type: ignore[arg-type]


def indices_in(statements: Iterable[Statement]) -> set[str]:
    """The names that are used as an index."""
    parts = (part for each in statements for part in each.parts)
    return {node.id for _, at, node, _ in parts if at == "slice" and type(node) is ast.Name}


def is_size(node: Any) -> bool:
    if type(node) is ast.Call:
        return called(node) == "len"
    return type(node) is ast.Attribute and node.attr in ("size", "shape")


def member_of(node: Any) -> tuple[str, object]:
    """The variable and the key in `table.x`, `table["x"]` or `beta[0]`. Else an empty name."""
    if type(node) in (ast.Attribute, ast.Subscript) and type(node.ctx) is ast.Load:
        key = node.attr if type(node) is ast.Attribute else getattr(node.slice, "value", None)
        if type(node.value) is ast.Name and type(key) in (str, int) and key not in _OF_ANY_ARRAY:
            return node.value.id, key
    return "", None


def _blocks(node: ast.stmt) -> Iterator[list[ast.stmt]]:
    for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        for field in ("body", "orelse", "finalbody"):
            yield getattr(part, field, [])


def tick(statement: Statement, steps: int) -> ast.Call:
    return call(name(TICK), constant(max(steps, 1)), constant(statement.number))
