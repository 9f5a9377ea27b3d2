"""Hidden data differs from the visible data, and keeps all that a script may fairly rely on."""

from fractions import Fraction
from itertools import pairwise
from random import Random

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.plan.generate.draw import draw
from reference import ProblemError, linalg, solve
from reference.data import exact_data, shape
from reference.problems import Options

LINE = {"method": "ols", "response": "y", "terms": ["1", "x"]}
POINTS = {"x": [0, 1, 2, 3], "y": [1, 4, 4, 7]}
X = [1, 2, 3, 4, 5, 6, 7, 8]
Z = [3.5, 1.2, 4.4, 1.9, 5.1, 9.0, 2.6, 6.3]
Y = [2.1, 3.9, 6.2, 5.8, 10.1, 13.2, 12.9, 16.4]


def options_of(reference):
    return reference and msgspec.convert(reference, Options, strict=False)


def draws(data, reference=LINE, inputs=True, count=30):
    rng, visible = Random(1), exact_data(data)
    sets = [draw(visible, options_of(reference), rng, inputs=inputs) for _ in range(count)]
    for new in sets:
        assert {n: shape(v) for n, v in new.items()} == {n: shape(v) for n, v in visible.items()}
    return sets


def models(data, reference=LINE, **how):
    return [solve(options_of(reference), new) for new in draws(data, reference, **how)]


def varied(values, share=0.7):
    values = list(values)
    return len(set(values)) >= share * len(values)


def matrix(**results):
    return {"method": "matrix", "results": results}


def test_the_same_seed_gives_the_same_data():
    assert draws(POINTS) == draws(POINTS)


def test_responses_change_alone():
    assert {new["x"] for new in draws(POINTS, inputs=False)} == {(0, 1, 2, 3)}


def test_four_small_integers_still_give_variety():
    fits = models(POINTS, inputs=False)
    for name in ("y_mean", "tss", "beta", "r2"):
        values = [np.ravel(fit.get(name))[-1] for fit in fits]
        assert varied(values, 0.5) and max(values) > 1.3 * min(values), name


def test_spacing_and_centring_do_not_survive():
    for new in draws({"x": [-2, -1, 0, 1, 2], "y": [1, 4, 4, 7, 6]}):
        assert sum(new["x"]) != 0
        assert len({b - a for a, b in pairwise(new["x"])}) > 1


@given(
    st.lists(st.tuples(*[st.integers(-300, 300)] * 2), min_size=3, max_size=9),
    st.sampled_from([1, 10, 1000]),
    st.sampled_from([0, 301, -301]),
    st.booleans(),
    st.sampled_from([LINE, None]),
)
def test_each_column_keeps_its_kind(points, scale, shift, ordered, reference):
    x, y = zip(*(sorted(points) if ordered else points), strict=True)
    data = {"x": [Fraction(v + shift, scale) for v in x], "y": [Fraction(v, scale) for v in y]}
    for new in draws(data, reference, count=3):
        assert all((v * scale).denominator == 1 for v in new["x"])
        assert len(set(new["x"])) == len(set(x))
        assert all(v * shift > 0 for v in new["x"]) or not shift
        assert list(new["x"]) == sorted(new["x"]) or not ordered
        assert max(map(abs, new["x"])) <= 5 * max(map(abs, data["x"])) + 40


def test_a_response_keeps_its_places_sign_and_order():
    for new in draws({"x": X[:5], "y": [0.1, 3.9, 6.2, 7.8, 10.1]}):
        assert all((10 * v).denominator == 1 and v > 0 for v in new["y"])
        assert all(a < b for a, b in pairwise(new["y"]))


def test_weights_stay_positive_and_change():
    data = {"x": X, "y": Y, "w": [1, 2, 1, 4, 1, 3, 2, 9]}
    fits = models(data, LINE | {"method": "wls", "weights": "w"})
    assert varied(fit.weights for fit in fits)


def test_dummies_and_constants_stay():
    rows = [[1, d, 1 - d, z] for d, z in zip([0, 1, 1, 0, 1, 0, 0, 1], Z, strict=True)]
    sets = draws({"A": rows, "y": Y}, LINE | {"terms": ["A"]})
    assert varied(new["A"] for new in sets)
    for new in sets:
        assert {row[:3] for row in new["A"]} == {(1, 0, 1), (1, 1, 0)}


@pytest.mark.parametrize(
    "relation", [lambda a, b: 2 * a + b, lambda a, b: (a + b) / 2, lambda a, b: 30 - a, np.multiply]
)
def test_exact_relations_between_columns_stay(relation):
    a, b = np.array(X), np.array([3, 8, 1, 6, 9, 2, 5, 4])
    data = {"a": a, "b": b, "c": relation(a, b), "y": Y}
    sets = draws(data, LINE | {"terms": ["1", "a", "b", "c"]})
    assert varied(new["c"] for new in sets)
    for new in sets:
        assert list(new["c"]) == list(map(relation, new["a"], new["b"]))
        assert all(v.denominator == 1 and v > 0 for v in new["c"])


@pytest.mark.parametrize("inputs", [False, True])
@pytest.mark.parametrize("reference", [LINE, None, LINE | {"terms": ["1", "x", "x^2"]}])
def test_an_exact_fit_stays_exact(reference, inputs):
    sets = draws({"x": [1, 2, 3, 5, 6], "y": [5, 8, 11, 17, 20]}, reference, inputs)
    fits = [solve(options_of(LINE), new) for new in sets]
    assert {fit.rss for fit in fits} == {0}
    assert len({fit.beta for fit in fits}) > 8


def test_a_full_rank_design_stays_about_as_well_conditioned():
    reference = LINE | {"terms": ["1", "x", "x^2", "z"]}
    visible = solve(options_of(reference), data := {"x": X, "z": Z, "y": Y})
    assert all(fit.resembles(visible) for fit in models(data, reference))
    cramped = data | {"z": [1, 2, 3, 4, 5, 6, 7.001, 8]}
    assert not solve(options_of(reference), cramped).resembles(visible)


def test_test_rows_follow_the_same_law():
    data = {"x": X, "y": Y, "u": [2.5, 4.5, 7.5], "v": [5.0, 9.1, 15.2]}
    fits = models(data, LINE | {"test": {"x": "u", "y": "v"}})
    assert varied(fit.data["u"] for fit in fits)
    assert all(fit.data["x"][0] < min(fit.data["u"]) < fit.data["x"][-1] for fit in fits)
    assert np.median([float(fit.test_mse / fit.mse) for fit in fits]) < 3


@pytest.mark.parametrize("point", [[2, 3.5], [[2, 3.5]], [[2, 3.5], [6, 1.5]]])
def test_rows_to_predict_at_change_with_a_matrix(point):
    data = {"X": list(zip(X, Z, strict=True)), "y": Y, "new": point}
    assert varied(new["new"] for new in draws(data, LINE | {"terms": ["1", "X"], "at": "new"}))


def test_scalars_change_with_the_inputs_and_settings_never():
    data = {"x": X, "y": Y, "lam": 0.5, "x0": 12, "degree": 2, "unused": 3}
    reference = LINE | {"method": "ridge", "terms": ["1", "powers(x, degree)"]}
    reference |= {"penalty": "lam", "at": "x0"}
    assert {(d["lam"], d["x0"]) for d in draws(data, reference, False)} == {(0.5, 12)}
    sets = draws(data, reference)
    assert all(0 < d["lam"] < 1 and d["lam"] != 0.5 and d["x0"] > max(d["x"]) for d in sets)
    assert {(d["degree"], d["unused"]) for d in sets} == {(2, 3)}


def test_predicting_at_the_data_itself():
    assert varied(new["x"] for new in draws({"x": X, "y": Y}, LINE | {"at": "x"}))


def test_an_outlier_stays_one_and_moves():
    fits = models({"x": X, "y": [2, 4, 6, 8, 30, 12, 14, 16]})
    assert len({fit.outlier_index for fit in fits}) > 4
    assert np.median([float(max(map(abs, fit.studentised))) for fit in fits]) > 2


def test_growth_stays_positive():
    data = {"x": X, "y": [1.1, 2.9, 7.2, 21.0, 55.3, 150.2, 401.7, 1100.9]}
    assert all(fit.r2 > 0.9 for fit in models(data, LINE | {"response": "log(y)"}))


def test_several_responses_all_change():
    data = {"x": X, "Y": list(zip(Y, Z, strict=True))}
    fits = models(data, LINE | {"response": "Y"}, inputs=False)
    assert varied(fit.r2[0] for fit in fits) and varied(fit.r2[1] for fit in fits)


def test_instruments_stay_relevant():
    data = {"x": [1.4, 1.9, 3.6, 3.8, 5.5, 5.7, 7.9, 7.6], "z": X, "y": Y}
    fits = models(data, LINE | {"method": "2sls", "instruments": ["1", "z"]})
    assert np.mean([fit.first_stage_f > 10 for fit in fits]) > 0.9


def test_a_nonlinear_fit_converges_from_the_same_start():
    data = {"x": [0, 0.5, 1, 1.5, 2, 3], "y": [2.05, 2.61, 3.70, 4.85, 6.71, 12.03]}
    reference = {"method": "nonlinear", "response": "y", "model": "a*exp(b*x)"}
    reference["start"] = {"a": "1", "b": "0.5"}
    fits, visible = models(data, reference, count=12), solve(options_of(reference), data)
    assert varied(fit.beta for fit in fits) and all(fit.r2 > 0.99 for fit in fits)
    assert sum(fit.resembles(visible) for fit in fits) >= 9


@pytest.mark.parametrize("reference", [matrix(B="A"), None, LINE | {"terms": ["A"]}])
@pytest.mark.parametrize(
    ("a", "kept"),
    [
        ([[1, 4, 1], [2, 3, 1], [3, 2, 1]], lambda a: np.linalg.matrix_rank(a) == 2),
        ([[1, 2, 3], [4, 5, 6], [7, 8, 9]], lambda a: np.linalg.matrix_rank(a) == 2),
        ([[1, 2, 0], [3, 1, 4], [2, 2, 7]], lambda a: np.linalg.matrix_rank(a) == 3),
        ([[2, 1, 3], [0, 4, 5], [0, 0, 6]], lambda a: (np.triu(a) == a).all()),
        ([[1, 7, 3], [7, 4, 5], [3, 5, 0]], lambda a: (a == a.T).all()),
        ([[4, 1, 0], [1, 5, 2], [0, 2, 6]], lambda a: np.linalg.eigvals(a).min() > 0 == a[0, 2]),
        (
            [[1, 2, 3], [2, 4, 6], [3, 6, 9]],
            lambda a: (a == a.T).all() and np.linalg.matrix_rank(a) == 1,
        ),
    ],
)
def test_a_matrix_keeps_its_structure(a, kept, reference):
    sets = draws({"A": a, "y": [3, 1, 8]}, reference)
    assert varied((new["A"] for new in sets), 0.4)
    for new in sets:
        assert kept(np.array(new["A"], float))
        assert all(v.denominator == 1 and v >= 0 for row in new["A"] for v in row)


def test_orthonormal_columns_stay_so():
    for new in draws({"Q": [[0.6, 0], [0.8, 0], [0, 1]]}, matrix(P="Q @ Q.T")):
        assert linalg.gram(new["Q"]) == linalg.identity(2)


@pytest.mark.parametrize(("b", "consistent"), [([5, 8, 14], True), ([5, 8, 15], False)])
def test_a_consistent_system_stays_consistent(b, consistent):
    reference = matrix(gap="norm(b - A @ lstsq(A, b))")
    fits = models({"A": [[1, 1], [1, 2], [1, 4]], "b": b}, reference)
    assert np.mean([(fit.get("gap") == 0) == consistent for fit in fits]) >= 0.9 + consistent / 10


def test_a_sparse_problem_keeps_its_size():
    bands = [{"stencil": ["1"], "target": "a*sin(i/9)"}, {"stencil": ["-lam", "lam"]}]
    reference = {"method": "sparse", "size": "n", "bands": bands}
    sets = draws({"n": 50, "a": 2.5, "lam": 3}, reference, count=10)
    assert {new["n"] for new in sets} == {50}
    assert all(new["a"] != 2.5 and new["lam"] != 3 for new in sets)


def test_without_a_reference_the_last_array_responds():
    sets = draws({"hours": X, "marks": Y, "steps": 100}, None, inputs=False)
    assert {(new["hours"], new["steps"]) for new in sets} == {(tuple(X), 100)}
    assert varied(new["marks"] for new in sets)


def test_a_bad_problem_is_refused():
    with pytest.raises(ProblemError, match="not in the data"):
        draws({"y": Y})


def test_a_constant_response_stays_constant():
    for new in draws({"x": X, "c": [3] * 8, "y": Y}, LINE | {"response": ["c", "y"]}):
        assert len(set(new["c"])) == 1
