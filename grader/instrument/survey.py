"""One pass over a syntax tree, collecting everything that might be typed-in data."""

import ast
import re
from itertools import count
from typing import Any

NUMBER = re.compile(r"(?<![\w.^])-?(?:\d{1,40}\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?!\w)")
RANGES = {"range", "arange", "linspace"}
SHAPERS = {"ones", "zeros", "empty", "eye"}
ROUNDERS = {"round", "around"}
DISPLAYS = (ast.List, ast.Tuple, ast.Dict, ast.Set)
# Nothing under these is data, and a pattern may not hold a call.
SKIPPED_FIELDS = {"ctx", "op", "ops", "slice", "pattern", "format_spec", "annotation", "returns"}

_keys = count()


class Place:
    """Where an expression hangs in the tree, and the statement and assignment that it is in."""

    __slots__ = ("at", "holder", "key", "quoted", "statement", "target")

    def __init__(self, holder: Any, at: str | int, statement: ast.AST, target: str) -> None:
        self.holder, self.at, self.statement, self.target = holder, at, statement, target
        self.key = next(_keys)
        self.quoted = False
        """Whether it is the text of an f-string."""

    def get(self) -> Any:
        return self.holder[self.at] if isinstance(self.at, int) else getattr(self.holder, self.at)

    def set(self, node: ast.expr) -> None:
        if isinstance(self.at, int):
            self.holder[self.at] = node
        else:
            setattr(self.holder, self.at, node)


class Leaf:
    """A typed number: a constant, or the `span` of a string."""

    __slots__ = ("listed", "place", "span", "value")

    def __init__(
        self, value: float, place: Place, listed: bool, span: tuple[int, int] | None = None
    ) -> None:
        self.value, self.place, self.listed, self.span = value, place, listed, span


class Survey:
    def __init__(self) -> None:
        self.leaves: list[Leaf] = []
        """In source order."""
        self.literals: list[tuple[Place, Any, list[Leaf]]] = []
        """Strings and constant lists, outermost first, with their values and numbers."""
        self.ranges: list[Place] = []
        self.assigned: list[Place] = []
        """Whole right-hand sides."""
        self.checks: list[tuple[Place, object]] = []
        """The script's tests of its own answers, each with the value that silences it."""
        self.quoted: list[Leaf] = []
        """Numbers in the text of f-strings."""
        self.sizes: list[Leaf] = []
        """The numbers in `range(12)` and `np.ones((12, 1))`, which are never data."""
        self.loops: list[ast.For | ast.While] = []
        self.calls: list[tuple[str, ast.Call, ast.AST]] = []
        """Each with the name called and the statement that it is in."""
        self.branches: list[Place] = []
        """The test of each `if`."""
        self.imports: list[ast.Import | ast.ImportFrom] = []
        self._in_modules: set[ast.AST] = set()

    def line(self, place: Place) -> int:
        """The line of the script that a place is on, or 0 in one of the student's modules."""
        return 0 if place.statement in self._in_modules else int(place.get().lineno)

    def line_of(self, statement: ast.stmt) -> int:
        return 0 if statement in self._in_modules else statement.lineno

    def read(self, tree: ast.Module, is_module: bool = False) -> None:
        # A stack, because a long sum is deeper than Python's recursion limit.
        stack: list[tuple[Any, Any, ast.AST, str, tuple[list[Leaf], ...] | None]] = [
            (tree.body, index, tree, "", None) for index in reversed(range(len(tree.body)))
        ]
        while stack:
            holder, at, statement, target, within = stack.pop()
            node = holder[at] if type(at) is int else getattr(holder, at)
            kind = type(node)
            if kind is ast.Name or not isinstance(node, ast.AST):
                continue
            if kind is ast.Constant or (kind is ast.UnaryOp and number(node) is not None):
                self._constant(Place(holder, at, statement, target), within)
                continue
            if isinstance(node, ast.stmt):
                statement, target = node, ""
                if is_module:
                    self._in_modules.add(node)
                if not self._statement(node):
                    continue
            elif kind in DISPLAYS:
                within = within or ()
                if (value := literal(node)) is not None:
                    within = (*within, [])
                    self.literals.append((Place(holder, at, statement, target), value, within[-1]))
            elif isinstance(node, ast.JoinedStr):
                for index, part in enumerate(node.values):
                    if isinstance(part, ast.Constant):
                        place = Place(node.values, index, statement, target)
                        place.quoted = True
                        self.quoted += _numbers_in(str(part.value), place)
            elif kind is ast.IfExp:
                self.branches.append(Place(node, "test", statement, target))
            elif isinstance(node, ast.Call):
                name = called(node)
                self.calls.append((name, node, statement))
                if name in RANGES | SHAPERS:
                    self.sizes += _sizes(node.args, statement)
                if name in RANGES:
                    self.ranges.append(Place(holder, at, statement, target))
                    continue
                if name in SHAPERS:
                    continue
                if name in ROUNDERS and node.args and number(node.args[-1]) in range(16):
                    stack += [(node.args, 0, statement, target, within)] * (len(node.args) > 1)
                    if isinstance(node.func, ast.Attribute):
                        stack.append((node.func, "value", statement, target, within))
                    continue
            children = _children(node, target)
            stack += [(h, a, statement, t, within) for h, a, t in reversed(children)]

    def _constant(self, place: Place, within: tuple[list[Leaf], ...] | None) -> None:
        node = place.get()
        leaves = []
        if (value := number(node)) is not None:
            leaves = [Leaf(value, place, within is not None)]
        elif isinstance(node.value, str):
            leaves = _numbers_in(node.value, place)
            self.literals.append((place, node.value, leaves))
        self.leaves += leaves
        for enclosing in within or ():
            enclosing += leaves

    def _statement(self, node: ast.stmt) -> bool:
        """Note what matters about a statement, and say whether it can hold data."""
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            if name := _name(node.targets[0] if isinstance(node, ast.Assign) else node.target):
                self.assigned.append(Place(node, "value", node, name))
        elif isinstance(node, ast.For | ast.While):
            self.loops.append(node)
        elif isinstance(node, ast.Assert):
            self.checks.append((Place(node, "test", node, ""), True))
            return False
        elif isinstance(node, ast.If):
            self.branches.append(Place(node, "test", node, ""))
            if not node.orelse and _gives_up(node.body[-1]):
                self.checks.append((Place(node, "test", node, ""), False))
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self.imports.append(node)
            return False
        elif isinstance(node, ast.Expr):
            if isinstance(node.value, ast.Call) and called(node.value).startswith("assert"):
                self.checks.append((Place(node.value, "func", node, ""), lambda *_, **__: None))
                return False
            return not isinstance(node.value, ast.Constant)
        return True


def _sizes(arguments: list[Any], statement: ast.AST) -> list[Leaf]:
    holders = [arguments, *(node.elts for node in arguments if type(node) is ast.Tuple)]
    return [
        Leaf(node.value, Place(holder, at, statement, ""), False)
        for holder in holders
        for at, node in enumerate(holder)
        if type(node) is ast.Constant and type(node.value) is int
    ]


def _numbers_in(text: str, place: Place) -> list[Leaf]:
    return [Leaf(float(match[0]), place, True, match.span()) for match in NUMBER.finditer(text)]


def _children(node: Any, target: str) -> list[tuple[Any, Any, str]]:
    """Each child's holder and position, in source order, with the name that it is given to."""
    kind = type(node)
    if kind is ast.Dict:
        children = []
        for index, key in enumerate(node.keys):
            name = key.value if type(key) is ast.Constant and type(key.value) is str else target
            children += [(node.keys, index, target), (node.values, index, name)]
        return children
    if kind is ast.JoinedStr:
        parts = enumerate(node.values)
        return [(node.values, i, target) for i, part in parts if type(part) is not ast.Constant]
    if kind is ast.Assign:
        left, right = node.targets[0], node.value
        if type(left) is type(right) is ast.Tuple and len(left.elts) == len(right.elts):
            return [(right.elts, index, _name(name)) for index, name in enumerate(left.elts)]
        return [(node, "value", _name(left))]
    if kind is ast.AnnAssign or kind is ast.NamedExpr:
        target = _name(node.target)
    elif kind is ast.keyword:
        target = target or node.arg or ""
    elif kind is ast.Subscript and _name(node.value) in ("r_", "c_"):
        return [(node, "slice", target)]
    children = []
    for field in node._fields:
        if field not in SKIPPED_FIELDS:
            child = getattr(node, field, None)
            if type(child) is list:
                children += [(child, index, target) for index in range(len(child))]
            elif isinstance(child, ast.AST):
                children.append((node, field, target))
    return children


def _name(node: ast.expr) -> str:
    name: str = getattr(node, "id", "") or getattr(node, "attr", "")
    return name


def _gives_up(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return called(node.value) in ("exit", "quit")
    return isinstance(node, ast.Raise)


def called(node: ast.Call) -> str:
    return _name(node.func)


def number(node: Any) -> float | None:
    """The value of a numeric constant, with its sign."""
    sign = 1
    if type(node) is ast.UnaryOp and type(node.op) in (ast.USub, ast.UAdd):
        sign, node = -1 if type(node.op) is ast.USub else 1, node.operand
    if type(node) is ast.Constant and type(node.value) in (int, float):
        value: float = node.value  # type: ignore[assignment]
        return sign * value
    return None


def literal(node: Any) -> Any:
    """The value of nested lists or tuples of constants, as lists. None for anything else."""
    if type(node) in (ast.List, ast.Tuple):
        values = []
        for element in node.elts:
            if (value := literal(element)) is None:
                return None
            values.append(value)
        return values or None
    if type(node) is ast.Constant and type(node.value) is str:
        return node.value
    return number(node)
