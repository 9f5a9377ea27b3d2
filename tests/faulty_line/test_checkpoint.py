"""A run that resumes from a checkpoint must find what a whole run would."""

from types import ModuleType

import numpy as np
import pytest

from grader.runtime.checkpoint import Checkpoint, Unrestorable

START = """
import numpy as np
import pandas as pd

class Fit:
    seen = []
    def __init__(self):
        self.total = 0

def gather(value, kept=[]):
    kept.append(value)
    return len(kept)

A = np.arange(6.0).reshape(3, 2)
same, column = A, A[:, 1]
rows = [[0, 0]] * 2
named = {"a": (np.ones(2), [1])}
fit = Fit()
line, seen, held = np.poly1d([1.0, 2.0]), set(), [pd.Series([1.0])]
table = also = pd.DataFrame({"x": [1.0, 2.0]})
"""
REST = """
same[0, 1] += 10
rows[0][0] += 1
named["a"][0][:] *= 2
named["a"][1].append(2)
named["b"] = len(named)
fit.total += 1
Fit.seen.append(1)
table["x"] *= 3
line.coeffs[0] += 1
seen.add(len(seen))
held[0] += 1
rows.append((line(1), sorted(seen), held[0].sum()))
is_first = "result" not in globals()
result = repr((column, rows, named, fit.total, Fit.seen, gather(1), also.x.sum(), is_first))
"""


def after(source):
    module = ModuleType("script")
    exec(source, vars(module))
    return module


def test_each_resumed_run_gives_what_a_whole_run_does():
    checkpoint = Checkpoint(module := after(START), vars(module))
    for _ in range(3):
        checkpoint.restore()
        exec(REST, vars(module))
        assert module.result == after(START + REST).result
    assert np.shares_memory(module.A, module.column)


def test_a_resumed_run_draws_the_numbers_that_a_whole_run_does():
    start = "import random, numpy.random as r\nrandom.seed(1), r.seed(2)\nown = r.default_rng(3)\n"
    rest = "result = random.random(), r.rand(), own.random()"
    checkpoint = Checkpoint(module := after(start), vars(module), draws=True)
    for _ in range(2):
        checkpoint.restore()
        exec(rest, vars(module))
        assert module.result == after(start + rest).result


@pytest.mark.parametrize(
    "source",
    [
        "pairs = [zip([1], [2])]",
        "class Counter: count = 0",
        "def outer():\n    n = 0\n    return lambda: n\ninner = outer()",
    ],
)
def test_state_that_cannot_be_put_back_is_refused(source):
    with pytest.raises(Unrestorable):
        Checkpoint(module := after(source), vars(module))


def test_such_state_does_no_harm_if_the_rest_of_the_script_has_no_use_for_it():
    checkpoint = Checkpoint(module := after("pairs = zip([1], [2])\nv = [1]"), {"v"})
    module.v.append(2)
    checkpoint.restore()
    assert module.v == [1]
