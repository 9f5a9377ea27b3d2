"""Which loops an experiment may cut short."""

import ast

from grader.instrument.outline import Outline
from grader.runtime.shortening import FEW_TURNS, not_awaited, spare_loops

LOOP = 7


def printing(values, turns=1000):
    """A script with one loop, which prints `values(n)` after n turns of it."""

    def run(cut):
        taken = FEW_TURNS if LOOP in cut else turns
        return values(taken), {LOOP: taken}

    return run


def test_a_loop_is_cut_only_for_a_value_that_does_not_wait_for_it():
    run = printing(lambda turns: ["first step", f"after {turns}"])
    assert (spare_loops(run, 0), spare_loops(run, 1)) == ({LOOP}, set())


def test_a_loop_that_changes_nothing_is_kept_since_it_may_be_the_fault():
    assert not spare_loops(printing(lambda _: ["first step", "stuck"]), 0)


def test_a_short_loop_is_kept():
    assert not spare_loops(printing(lambda turns: ["first step", f"after {turns}"], 10), 0)


def test_a_loop_is_kept_for_an_edit_of_what_follows_it():
    source = "a = 0\nfor i in range(99):\n    a += i\nb = a"
    before, loop, inside, after = Outline([ast.parse(source)], "script").statements
    cut = [not_awaited([loop], changed) for changed in (before, inside, after)]
    assert cut == [{loop.number}, {loop.number}, set()]
