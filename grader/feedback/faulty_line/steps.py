"""The steps to an answer on one data set: sums of the data, and the reference's quantities."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement, permutations
from math import fsum, prod, sqrt
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.exercise.data import cells, mapped, numeric
from grader.exercise.record import Data, Exercise
from grader.exercise.solving import model_of, options_of
from grader.feedback.faulty_line.meanings import (
    COEFFICIENTS,
    FAMILIES,
    OF_A_METHOD,
    USUAL,
    Meaning,
)
from grader.feedback.faulty_line.quantities import Rank
from grader.plan.exact import NO_ANSWER
from reference.problems import Model

MOST_SUMMED = 4
"""With more columns than this, nobody works from their sums."""
MOST_FOR_REFERENCE = 20_000
"""Past this many numbers of data, exact steps would take seconds."""
MOST_NESTED = 5

Vector = Sequence[float]
Matrix = Sequence[Vector]


class Step(NamedTuple):
    meaning: Meaning
    rank: Rank
    value: Any
    """A float, or nested lists of them."""
    source: str = ""


def steps_of(exercise: Exercise, data: Data) -> Iterator[Step]:
    given = {name: mapped(float, value) for name, value in numeric(data).items()}
    for name, value in given.items():
        yield Step(Meaning(f"`{name}`"), Rank.DATA, value)
    vectors = {name: v for name, v in given.items() if _is_vector(v)}
    rows = max(map(len, vectors.values()), default=0)
    columns = {name: vector for name, vector in vectors.items() if len(vector) == rows}
    if columns:
        yield Step(Meaning("the data"), Rank.DATA, transposed(list(columns.values())))
        yield Step(USUAL["n"], Rank.STEP, rows)
        yield Step(Meaning("a column of ones"), Rank.ASIDE, [1] * rows)
        yield Step(Meaning("each row's number"), Rank.ASIDE, list(range(rows)))
    model, steps = None, list[Step]()
    references = exercise.reference, *(part.reference for part in exercise.parts)
    reference = next(filter(None, references), None)
    if reference and len(cells(list(given.values()))) <= MOST_FOR_REFERENCE:
        model = model_of(options_of(reference), data)
        steps = list(_of_model(model, set(re.findall(r"\w+", exercise.output))))
    yield from steps
    known = {step.source: step.value for step in steps}
    if len(columns) <= MOST_SUMMED:
        is_line = "design" not in known or len(known["design"][0]) <= 2
        yield from _sums(columns, known.get("weights"), Rank.STEP if is_line else Rank.ASIDE)
    for name, value in given.items():
        if isinstance(value, list) and not _is_vector(value):
            means = [fsum(column) / len(column) for column in transposed(value)]
            centred = [[v - mean for v, mean in zip(row, means, strict=True)] for row in value]
            yield Step(Meaning(f"the means of {name}'s columns"), Rank.ASIDE, means)
            yield Step(Meaning(f"{name} centred"), Rank.ASIDE, centred)
    with suppress(KeyError, TypeError):  # Not every problem has one response and a design matrix.
        yield from _of_fit(known)
    with suppress(KeyError, TypeError):
        yield from _of_design(known)
    with suppress(KeyError, TypeError):
        yield from _about_the_point(known)
    if model and "nested_" in exercise.output:
        yield from _of_smaller_fits(exercise, data)


def _is_vector(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and not isinstance(value[0], list)


def value_of(model: Model, name: str) -> Any:
    """In floats. None where this problem has no such thing."""
    with suppress(*NO_ANSWER, AttributeError, TypeError, NotImplementedError):
        return _floats(model.get(name) if name in model.quantities else getattr(model, name))
    return None


def _floats(value: Any) -> Any:
    return [_floats(part) for part in value] if isinstance(value, list | tuple) else float(value)


def _of_model(model: Model, printed: set[str]) -> Iterator[Step]:
    asked = [family for family in FAMILIES[1:] if printed & family.keys()]
    meanings = USUAL | FAMILIES[0] | {k: v for each in asked for k, v in each.items()} | OF_A_METHOD
    for name, meaning in meanings.items():
        if (value := value_of(model, name)) is not None:
            is_aside = name in FAMILIES[0] and name not in printed
            yield Step(meaning, Rank.ASIDE if is_aside else Rank.STEP, value, name)
    if _is_vector(beta := value_of(model, "beta")) and len(beta) <= 10:
        for at, value in enumerate(beta):
            kind = "".join(model.coefficient_names[at : at + 1])
            usual = Meaning(f"β{'₀₁₂₃₄₅₆₇₈₉'[at]}", f"b{at} beta{at}")
            yield Step(COEFFICIENTS.get(kind, usual), Rank.STEP, value, f"beta {at}")


def _of_smaller_fits(exercise: Exercise, data: Data) -> Iterator[Step]:
    options: Any = options_of(exercise.reference or {})
    for count in range(2, min(len(options.terms), MOST_NESTED + 1)):
        with suppress(*NO_ANSWER):
            model = model_of(replace(options, terms=options.terms[:count]), data)
            printed = set(re.findall(r"\w+", exercise.output.replace("nested_", "")))
            for step in _of_model(model, printed):
                meaning = Meaning(f"{step.meaning.text} with {count} terms", step.meaning.names)
                yield Step(meaning, step.rank, step.value)


def _sums(columns: dict[str, Vector], weights: Vector | None, rank: Rank) -> Iterator[Step]:
    rows = len(next(iter(columns.values()), ()))
    has_weights = bool(weights) and len(weights or ()) == rows
    w, weights = ("w", weights) if weights and has_weights else ("", [1.0] * rows)
    is_short = all(len(name) == 1 for name in columns)

    def written(*factors: str) -> str:
        return ("" if is_short else "·").join(filter(None, factors))

    def step(text: str, names: str, value: Any, rank: Rank = rank) -> Step:
        return Step(Meaning(text, names), rank, value)

    total, centred, bars = fsum(weights), {}, {}
    yield step("Σw", "s sw sum sumw", total)
    for u, column in columns.items():
        mean, low = fsum(times(weights, column)) / total, u.lower()
        centred[u] = [value - mean for value in column]
        bars[u] = f"{u}\u0304" if is_short else f"mean {u}"
        yield step(f"Σ{written(w, u)}", f"s{w}{low} sum{w}{low} {low}sum", mean * total)
        yield step(
            bars[u],
            f"{low}bar " + " ".join(f"{low}{m} {m}{low}" for m in ("mean", "avg", "m")),
            mean,
        )
        yield step(f"{u} − {bars[u]}", f"d{low} {low}c {low}dev {low}centered", centred[u])
        yield step(written(w, u), "", times(weights, column), Rank.ASIDE)
    scatter = [[fsum(times(weights, u, v)) for v in centred.values()] for u in centred.values()]
    covariances = [[entry / max(rows - 1, 1) for entry in row] for row in scatter]
    yield step("the scatter matrix", "scatter", scatter, Rank.ASIDE)
    yield step("the sample covariance matrix", "c cov*", covariances, Rank.ASIDE)
    spreads = [sqrt(row[at]) for at, row in enumerate(covariances)]
    yield step("the sample standard deviations", "sd* std* spread*", spreads, Rank.ASIDE)
    for u, v in permutations(columns, 2):  # as a function gives them, in two calls
        means = [fsum(times(weights, columns[name])) / total for name in (u, v)]
        yield step(f"{bars[u]} and {bars[v]}", "", means)
        yield step(f"{u} − {bars[u]} and {v} − {bars[v]}", "", [centred[u], centred[v]])
    for u, v in combinations_with_replacement(columns, 2):
        pairs = [(u + v).lower(), *([f"{u.lower()}2", f"{u.lower()}sq*"] if u == v else [])]
        plain = times(weights, columns[u], columns[v])
        about = times(weights, centred[u], centred[v])
        product = written(w, f"{u}²") if u == v else written(w, u, v)
        left, right = (f"({name} − {bars[name]})" for name in (u, v))
        spread = f"{w}{left}²" if u == v else f"{w}{left}{right}"
        yield step(f"Σ{product}", " ".join(f"s{w}{p} sum{w}{p}" for p in pairs), fsum(plain))
        yield step(f"Σ{spread}", " ".join(f"s{p} ss{p}" for p in pairs), fsum(about))
        yield step(product, "", plain, Rank.ASIDE)
        yield step(spread, "", about, Rank.ASIDE)
        yield step(f"the mean of {product}", "", fsum(plain) / total, Rank.ASIDE)
        sample = fsum(about) / max(rows - 1, 1)
        if u == v:
            yield step(f"the sample variance of {u}", "var*", sample, Rank.ASIDE)
            yield step(f"the variance of {u}", "var*", fsum(about) / total, Rank.ASIDE)
            yield step(f"the spread of {u}", "sd* std*", sqrt(fsum(about) / total), Rank.ASIDE)
        else:
            yield step(f"the sample covariance of {u} and {v}", "cov*", sample, Rank.ASIDE)
            yield step(f"the covariance of {u} and {v}", "cov*", fsum(about) / total, Rank.ASIDE)
        yield step(f"Σ{w or 1}·Σ{spread}".replace("Σ1", "n"), "", total * fsum(about), Rank.ASIDE)
        both = fsum(times(weights, columns[u])) * fsum(times(weights, columns[v]))
        yield step(f"Σ{written(w, u)}·Σ{written(w, v)}", "", both, Rank.DERIVED)


def _of_fit(known: dict[str, Any]) -> Iterator[Step]:
    residuals, fitted = known["residuals"], known["fitted"]
    squares = times(residuals, residuals)
    explained = [value - known["y_mean"] for value in fitted]
    yield Step(Meaning("the squared residuals"), Rank.STEP, squares)
    yield Step(Meaning("ŷ − ȳ"), Rank.ASIDE, explained)
    yield Step(Meaning("(ŷ − ȳ)²"), Rank.ASIDE, times(explained, explained))
    yield Step(Meaning("the unexplained share"), Rank.ASIDE, 1 - known["r2"])
    yield Step(Meaning("the coefficients β, highest first"), Rank.STEP, known["beta"][::-1])
    yield Step(Meaning("the slopes", "slopes"), Rank.ASIDE, known["beta"][1:])
    weights = known["weights"]
    roots = [sqrt(weight) for weight in weights]
    response = [f + r for f, r in zip(fitted, residuals, strict=True)]
    yield Step(Meaning("the weighted squared residuals"), Rank.STEP, times(weights, squares))
    yield Step(Meaning("the weights' square roots"), Rank.STEP, roots)
    yield Step(Meaning("the scaled residuals"), Rank.STEP, times(roots, residuals))
    yield Step(Meaning("the scaled response"), Rank.STEP, times(roots, response))
    for text, scales in (("the scaled design matrix", roots), ("WA", weights)):
        rows = zip(scales, known["design"], strict=True)
        yield Step(Meaning(text), Rank.STEP, [[scale * v for v in row] for scale, row in rows])
    if len(weights) <= 50:
        yield Step(Meaning("the weight matrix W"), Rank.STEP, _diagonal(weights))
        yield Step(Meaning("√W"), Rank.ASIDE, _diagonal(roots))
        if all(weights):
            noise = _diagonal([1 / weight for weight in weights])
            yield Step(Meaning("the covariance of the noise", "cov*"), Rank.ASIDE, noise)


def _of_design(known: dict[str, Any]) -> Iterator[Step]:
    design, gram, width = known["design"], known["gram"], len(known["gram"])
    yield Step(Meaning("the identity"), Rank.ASIDE, _diagonal([1] * width))
    yield Step(Meaning("each column's number"), Rank.ASIDE, list(range(width)))
    yield Step(Meaning("the predictors"), Rank.ASIDE, [row[1:] for row in design])
    both = [[*row, right] for row, right in zip(gram, known["moment"], strict=True)]
    yield Step(Meaning("the normal equations as one matrix"), Rank.STEP, both)
    if "penalised_gram" in known and (penalties := known.get("penalties")):
        roots = _diagonal([sqrt(penalty) for penalty in penalties])
        marks = [float(penalty > 0) for penalty in penalties]
        yield Step(Meaning("the penalty matrix"), Rank.STEP, _diagonal(penalties))
        yield Step(Meaning("which coefficients are penalised"), Rank.STEP, _diagonal(marks))
        yield Step(Meaning("the marks of the penalised coefficients"), Rank.ASIDE, marks)
        for rows in (roots, [row for row in roots if any(row)]):
            yield Step(Meaning("the penalty's extra rows"), Rank.STEP, rows)
            yield Step(Meaning("A with the penalty's rows"), Rank.STEP, [*design, *rows])
    inverse, determinant = known["gram_inverse"], known["gram_determinant"]
    adjugate = [[determinant * entry for entry in row] for row in inverse]
    yield Step(Meaning("the adjugate of AᵀA", "adj*"), Rank.ASIDE, adjugate)
    yield Step(Meaning("Cramer's numerators"), Rank.ASIDE, [determinant * b for b in known["beta"]])
    yield Step(
        Meaning("the diagonal of (AᵀA)⁻¹"), Rank.ASIDE, [inverse[j][j] for j in range(width)]
    )
    yield Step(Meaning("the pseudoinverse of A"), Rank.STEP, _product(inverse, transposed(design)))
    q = _product(_product(design, inverse), transposed(known["r_factor"]))
    yield Step(Meaning("the Q of A = QR"), Rank.STEP, q)


def _about_the_point(known: dict[str, Any]) -> Iterator[Step]:
    """With the origin moved to the point at which it predicts, a fit's intercept is the answer."""
    point, design = known["gradients"][0], known["design"]
    moved = [
        [row[0], *(v - at for v, at in zip(row[1:], point[1:], strict=True))] for row in design
    ]
    yield Step(Meaning("the design matrix about the new point"), Rank.STEP, moved)
    rows = zip(known["weights"], moved, strict=True)
    scaled = [[sqrt(weight) * value for value in row] for weight, row in rows]
    yield Step(Meaning("the scaled design matrix about the new point"), Rank.STEP, scaled)


def times(*vectors: Vector) -> list[float]:
    return [prod(factors) for factors in zip(*vectors, strict=True)]


def transposed(matrix: Matrix) -> list[list[float]]:
    return [list(column) for column in zip(*matrix, strict=True)]


def _product(left: Matrix, right: Matrix) -> list[list[float]]:
    columns = transposed(right)
    return [[fsum(times(row, column)) for column in columns] for row in left]


def _diagonal(entries: Vector) -> list[list[float]]:
    return [[entry * (i == j) for j in range(len(entries))] for i, entry in enumerate(entries)]
