"""A typical solution, run before any fork so that no child repeats what is done on first use.

OpenBLAS maps its buffer, numpy fills its caches, and Python specialises the bytecode of both numpy
and the rewriter. In a child, each of those writes would also copy a page.
"""

import builtins
import gc
import json
import sys

from grader.instrument.script import Script
from grader.runtime.settings import Setting
from grader.runtime.state import standard_streams
from grader.runtime.workbench import Workbench

_PROBE = {"data": {"x": [0.0, 1.0, 3.0], "y": [1.0, 2.0, 5.0]}}
_SOURCE = b"""
import numpy as np

def mean(values):
    return sum(value for value in values) / len(values)

x = np.array([0.0, 1.0, 3.0])
y = np.array([1, 2, 5], dtype=float)
design = np.column_stack([np.ones(len(x)), x])
a, b = np.linalg.solve(design.T @ design, design.T @ y)
np.linalg.inv(np.vstack([np.ones_like(x), x]).dot(design)), np.polyfit(x, y, 1)
residuals = y - (a + b * x)
r2 = 1 - np.sum(residuals**2) / ((y - np.mean(y) - y.mean() + mean(y)) ** 2).sum()
text = f"{round(a, 4)} {b:.4f} {round(float(r2), 4)}"
"""
_FAULT = b"""
terms = []
for i in range(len(x)):
    if y[i] > 0:
        terms.append(x[i] + y[i])
print("terms:", np.round(terms, 4), f"{np.array(terms)} {sum(terms):.4f}")
gap = mean(y) - np.median(x)
print(round(gap, 4))
"""


def rehearse_locating() -> None:
    """A search for a faulty line, which uses much more of the grader than a plain run does."""
    near = {"numbers": [11 / 3], "absolute": 1e-4, "relative": 0, "places": ()}
    wanted = near | {"line": None, "too_early": {}}
    trace = {"in_full": False, "steps_each": 1000, "results": [], "counts_calls": True}
    edits = [
        {"statement": at, "cost": cost, "start": 0, "stop": 6}
        for at in (2, 5, 8, 9, 14, 16)
        for cost in (0, 1, 2)
    ]
    cures = [{"point": 6, "turn": -1, "quantities": (0,) * 10}]
    search = trace | {
        "wanted": [wanted],
        "needed": [0],
        "first": 0,
        "turn": 0,
        "confirms": False,
        "runs": 500,
        "steps": 10_000,
        "steps_if_prolonged": 1000,
        "first_only": False,
        "observed": {
            "ranks": {},
            "fractional": set(),
            "unset": {each["statement"]: set() for each in edits},
            "integers": set(),
            "stated": [],
            "is_tall": False,
        },
        "quantities": {0: ((), [1.0])},
        "experiments": cures + edits,
    }
    for _ in range(3):
        script = Script(_SOURCE + _FAULT, [], {}, _PROBE, "rehearsal")
        vars(builtins).update(names := script.begin({}))
        workbench = Workbench(script, "rehearsal", lambda: None, keeps_to_itself=True)
        for order in (trace, trace, search):
            json.dumps(workbench.carry_out(order, Setting("rehearsal")))
    del sys.modules["rehearsal"]
    for name in names:
        delattr(builtins, name)


def rehearse(times: int) -> None:
    for _ in range(times):
        script = Script(_SOURCE, [], {}, _PROBE, "rehearsal")
        exec(script.code, script.begin({}))
        standard_streams()
    gc.freeze()
    gc.collect()  # This empties the free lists, as each child's first collection would.
