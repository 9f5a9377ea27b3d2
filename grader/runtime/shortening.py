"""Find the long loops that a wrong value does not wait for, so that experiments need not either.

The first step of an iteration is known after one turn, though it may be printed after a thousand.
"""

from collections.abc import Callable, Collection, Sequence

from grader.instrument.outline import Statement

FEW_TURNS = 3
"""What a loop is cut to."""
_MANY_TURNS = 30
_MOST_TRIED = 4

Ran = tuple[Sequence[str], dict[int, int]]
"""What a run printed for each value, and how many turns each statement's loops took.

It is empty for a value that was not printed.
"""


def spare_loops(run: Callable[[set[int]], Ran], first: int) -> set[int]:
    """Those that can be cut with no change to the `first` value. `run` cuts what it is given."""
    spare, tried = set[int](), set[int]()
    whole, turns = run(spare)
    while len(tried) < _MOST_TRIED:
        long = (at for at, count in turns.items() if count >= _MANY_TURNS and at not in tried)
        if (loop := next(long, None)) is None:
            break
        tried.add(loop)
        values, fewer = run(spare | {loop})
        # A loop that changes no value at all may be the very thing that is broken.
        if values[first] and values[first] == whole[first] and values != whole:
            spare, whole, turns = spare | {loop}, values, fewer
    return spare


def not_awaited(loops: Collection[Statement], changed: Statement) -> set[int]:
    """A statement that follows a loop may have to use its last turn, where it now uses none."""
    earlier = (
        each for each in loops if each.number < changed.number and each.scope is changed.scope
    )
    return {each.number for each in {*loops} - ({*earlier} - {*changed.around})}
