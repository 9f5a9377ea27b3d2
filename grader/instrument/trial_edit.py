"""One edit of a statement, and what about it tells a true mend from one that only makes up."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from grader.instrument.nodes import Rewrite, expressions, rewritten, source_of
from grader.instrument.outline import Outline, Statement, is_size
from grader.instrument.survey import number


class Swap(NamedTuple):
    """One expression in the place of another."""

    old: Any
    new: Any
    parent: Any
    is_result: bool


class TrialEdit(NamedTuple):
    cost: int
    kind: str
    line: int
    rewrites: tuple[Rewrite, ...]
    other: Statement | None = None
    """A statement that it changes too, which may be in another unit."""
    indent: int | None = None
    """Where the statement then starts, if it moves. -1 if it goes."""
    swap: Swap | None = None

    @property
    def wraps(self) -> bool:
        """Whether it leaves an expression whole, and puts something round it."""
        return bool(self.swap and _holds(self.swap.new, self.swap.old))

    def traits(self, outline: Outline, statement: Statement, stated: list[float]) -> list[str]:
        """Each completes a sentence that starts with "the repair". `stated` are in the task."""
        found = self._of_reads(outline, statement) if self.indent in (None, -1) else {}
        found |= self._of_swap(self.swap, stated) if self.swap else {}
        # A spare variable is easily read in the place of the right one.
        old, new = self.swap[:2] if self.swap else (None, None)
        is_spare = type(old) is type(new) is ast.Name and old.id not in _given(statement)
        if is_spare and self.kind == "name" and found.pop("leaves a variable unused", False):
            found["takes another for a spare variable"] = True
        return [trait for trait, holds in found.items() if holds]

    def _of_swap(self, swap: Swap, stated: list[float]) -> dict[str, bool]:
        old, new, parent, is_result = swap
        is_name, is_number = type(old) is ast.Name, type(old) is ast.Constant
        is_quotient = type(getattr(old, "op", None)) is ast.Div
        is_indexed = ast.Subscript in (type(old), type(parent))
        is_renamed = is_name and type(new) is ast.Name
        was_stated, is_stated = (abs(number(each) or 0) in stated for each in (old, new))
        is_target = ast.Store in {type(getattr(each, "ctx", None)) for each in (old, parent)}
        return {
            "changes a stated number": was_stated and not is_stated,
            "changes a stated setting": was_stated and is_result,
            "gives a stated number": is_stated and not was_stated,
            "changes what is set": is_renamed
            and is_target
            and old is not vars(parent).get("slice"),
            "wraps": self.wraps,
            "wraps a name": self.wraps and is_name,
            "wraps the result": self.wraps and is_result and not is_name,
            "wraps a formula": self.wraps and type(old) is ast.BinOp,
            "unwraps": _holds(old, new),
            "drops a divisor": is_quotient and _holds(old, new),
            "inverts a quotient": is_quotient and self.kind == "order",
            "negates a number": is_number and (number(new) or 0) * (number(old) or 0) < 0,
            "changes a number that is passed": is_number and type(parent) is ast.Call,
            "changes a fixed index": self.kind == "number" and is_indexed,
            "takes a like name": is_renamed and old.id[0].lower() == new.id[0].lower(),
            "leaves only a name": type(new) is ast.Name
            and isinstance(parent, ast.stmt | ast.Lambda),
        }

    def _of_reads(self, outline: Outline, statement: Statement) -> dict[str, bool]:
        def read() -> Counter[str]:
            parts = (part[2] for each in _in_its_place(statement) for part in expressions(each))
            return Counter(_keys(statement, parts, ast.Load))

        before = read()
        with rewritten(self.rewrites if self.kind != "shadow" else ()):
            after = read()
        variables, unpacked, reads = set[str](), set[str](), Counter[str]()
        for each in outline.statements:
            parts = [node for _, _, node, _ in each.parts]
            if any(is_size(node) for node in parts) and each.stored[1:]:
                unpacked.update(_keys(each, parts, ast.Store))  # Often only one is needed.
            variables.update(_keys(each, parts, ast.Store), (each.own_key(n) for n in each.bound))
            reads.update(_keys(each, parts, ast.Load))
        variables.update(statement.own_key(each) for each in statement.temporary)
        own = {key for key in variables if reads[key] == before[key]}
        # A function that is given nothing, such as `main`, has to read globals.
        is_given = statement.scope.node.args.args if statement.scope else _given(statement)
        outer = [key for key in variables if is_given and key.isidentifier()]
        more = sum(after[key] - before[key] for key in outer)
        dropped = own & (before.keys() - after.keys())
        return {
            "uses what was unused": bool(own & (after.keys() - before.keys())),
            "leaves a variable unused": bool(dropped - unpacked - outline.drawn),
            "reads more globals": more > 0,
            "reads fewer globals": more < 0,
        }

    def growth(self, statement: Statement) -> int:
        """By how many expressions it lengthens the statement."""
        with rewritten(self.rewrites if self.indent in (None, -1) else ()):
            parts = [part for each in _in_its_place(statement) for part in expressions(each)]
        return len(parts) - len(statement.parts)

    def mended(self, statement: Statement) -> str:
        """The statement's code with this edit, without any block."""
        if self.indent == -1:
            return ""
        with rewritten(self.rewrites if self.indent is None else ()):
            text = "; ".join(map(source_of, _in_its_place(statement)))
        if statement.inside:
            first, *rest = text.split("\n")
            is_one_line = statement.inside[-1].node.lineno == statement.node.lineno
            text = f"{first} {'; '.join(map(str.strip, rest))}" if is_one_line else first
        return " " * (statement.node.col_offset if self.indent is None else self.indent) + text


def _given(statement: Statement) -> list[str]:
    """The parameters of the lambda that it names, or else of the function that it is in."""
    if type(getattr(statement.node, "value", None)) is ast.Lambda:
        return statement.parameters
    return statement.scope.parameters if statement.scope else []


def _in_its_place(statement: Statement) -> list[ast.stmt]:
    """An edit may make several statements of one."""
    node = statement.block[statement.index]
    return node.body if type(node) is ast.If and type(statement.node) is not ast.If else [node]


def _holds(outer: Any, inner: Any) -> bool:
    if type(outer) is ast.Call:
        return inner in outer.args or inner is getattr(outer.func, "value", None)
    return inner in vars(outer).values()


def _keys(statement: Statement, parts: Iterable[Any], use: type) -> Iterator[str]:
    """Of the variables and attributes among these that are read, or that are set."""
    for node in parts:
        if type(node) is ast.Attribute and type(node.ctx) is use:
            yield f".{node.attr}"
        elif type(node) is ast.Name and type(node.ctx) is use and node.id != "self":
            is_temporary = node.id in statement.temporary
            yield statement.own_key(node.id) if is_temporary else statement.key(node.id)
