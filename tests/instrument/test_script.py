import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.instrument.script import Script


def swapped(source, old, new, reading=0):
    script = Script(source.encode(), [], {}, {"data": old}, "solution.py")
    names = script.begin({"data": new, "reading": reading})
    exec(script.code, names)
    return names["out"]


columns = st.lists(st.integers(-99, 99), min_size=5, max_size=5, unique=True)
FORMS = [
    lambda x, y: f"out = {x}, {y}",
    lambda x, y: f"def f(a={tuple(x)}, b={tuple(y)}): return list(a), list(b)\nout = f()",
    lambda x, y: f"out = tuple(map(list, zip(*{list(zip(x, y, strict=True))})))",
    lambda x, y: f"d = {dict(zip(x, y, strict=True))}\nout = list(d), list(d.values())",
    lambda x, y: f"import json\nout = tuple(json.loads('{[x, y]}'))",
    lambda x, y: f"out = [r[0] for r in {[[n] for n in x]}], {[n / 1 for n in y]}",
]


@given(columns, columns, columns, st.sampled_from(FORMS))
def test_data_is_swapped_in_any_container(x, new_x, new_y, form):
    y = [n + 1000 for n in x]
    assert swapped(form(x, y), {"x": x, "y": y}, {"x": new_x, "y": new_y}) == (new_x, new_y)


@pytest.mark.parametrize(
    ("source", "old", "new", "out"),
    [
        ("out = (1., 2., 4.)", [1, 2, 4], [5, 6], (5.0, 6.0)),
        ("out = [[1], [2], [4]]", [1, 2, 4], [5, 6], [[5], [6]]),
        (
            "out = [[1, 3], [2, 4], [7, 9]]",
            [[1, 2, 7], [3, 4, 9]],
            [[5, 6, 0], [7, 8, 1]],
            [[5, 7], [6, 8], [0, 1]],
        ),
        ("item = 8\nout = item, 8", 8, 3, (3, 8)),
        ("out = 'level'", "level", "other", "other"),
        ("item = list(range(1, 4))\nout = item", [1, 2, 3], [4, 6, 9], [4, 6, 9]),
        ("match [1, 2, 4]:\n case [1, 2, 4]: out = 0\n case _: out = 1", [1, 2, 4], [3, 2, 4], 1),
    ],
)
def test_the_container_and_number_type_are_kept(source, old, new, out):
    assert repr(swapped(source, {"item": old}, {"item": new})) == repr(out)


def test_equal_items_are_told_apart_by_name():
    source = "b = [1, 2, 4]\na = [1, 2, 4]\nout = a, b"
    new = {"a": [7, 8, 9], "b": [3, 3, 0]}
    assert swapped(source, {"a": [1, 2, 4], "b": [1, 2, 4]}, new) == (new["a"], new["b"])


@pytest.mark.parametrize(
    ("source", "used"),
    [
        ("import numpy as np\nnp.linalg.lstsq(A, y)", True),
        ("from numpy.linalg import lstsq as fit\nfit(A, y)", True),
        ("from numpy import linalg as la\nf = la.lstsq", True),
        ("import numpy\nm = numpy.linalg; m.lstsq(A, y)", True),
        ("from numpy.linalg import *\nlstsq(A, y)", True),
        ("import numpy as np\ngetattr(np.linalg, 'lst' + 'sq')(A, y)", True),
        ("import numpy as np\nvars(np.linalg)['lstsq'](A, y)", True),
        ("pass\n__import__('numpy').linalg.lstsq(A, y)", True),
        ("import numpy as np\neval('np.linalg.lstsq(A, y)')", True),
        ("import numpy as np\ndef lstsq(A): return np.linalg.lstsq(A)", True),
        ("# not np.linalg.lstsq\nprint('no lstsq here')", False),
        ("def lstsq(A, y): pass\nlstsq(A, y)", False),
        ("lstsq = 3\nprint(lstsq)", False),
        ("class Fit:\n def lstsq(self): pass\nFit().lstsq()", False),
        ("from numpy.linalg import lstsq, solve\nsolve(A, y)", False),
    ],
)
@pytest.mark.parametrize("rule", ["lstsq", "numpy.linalg.lstsq"])
def test_rules_see_through_aliases_and_ignore_text(source, used, rule):
    facts = Script(source.encode(), [], {}, {"names": [rule]}, "solution.py").facts
    assert set(facts["uses"]) == ({(rule, 2)} if used else set())
