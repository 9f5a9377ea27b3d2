"""Edits that change several of a statement's names or entries together."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise, takewhile

from grader.instrument.nodes import Rewrite, Slot, put, variable
from grader.instrument.outline import Statement
from grader.instrument.sight import Sight, spelled
from grader.instrument.trial_edit import TrialEdit

MOST_RENAMED = 8


def renamings(statement: Statement, sight: Sight) -> Iterator[TrialEdit]:
    """Two names exchanged all through the statement, a pair for a pair, or each for its twin."""
    line = statement.node.lineno
    uses: dict[str, list[Slot]] = {}
    for holder, at, node, _ in statement.parts:
        text = getattr(node, "id", "") or spelled(node)
        if text in sight.ranks and type(node.ctx) is ast.Load:
            uses.setdefault(text, []).append((holder, at))

    def renamed(old: str, new: str) -> tuple[Rewrite, ...]:
        return tuple(put(*slot, variable(new)) for slot in uses[old])

    for one, other in combinations(list(uses)[:MOST_RENAMED], 2):
        if sight.ranks[one] == sight.ranks[other]:
            yield TrialEdit(2, "order", line, renamed(one, other) + renamed(other, one))
    for twins in _twins(list(uses)[:MOST_RENAMED], sight.ranks):
        yield TrialEdit(2, "name", line, sum((renamed(*pair) for pair in twins), ()))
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


def _twins(used: list[str], ranks: dict[str, int]) -> Iterator[list[tuple[str, str]]]:
    """Names that differ from others in the same way, as `y` and `ybar` do from `x` and `xbar`."""
    by_difference: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for old in used:
        for new in (each for each, rank in ranks.items() if rank == ranks[old] and each != old):
            start = _shared(old, new)
            one, other = old[start:][::-1], new[start:][::-1]
            end = _shared(one, other)
            by_difference[one[end:], other[end:]].append((old, new))
    return (pairs for pairs in by_difference.values() if len(dict(pairs)) == len(pairs) > 1)


def _shared(one: str, other: str) -> int:
    """How many letters two names start with alike."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))
