"""Named results of matrix formulas, in numpy's notation."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, Self

from reference import factors, limits, linalg, real
from reference.columns import Items
from reference.data import Matrix, Vector, columns_of, shape
from reference.errors import ProblemError
from reference.expressions import FUNCTIONS, Formula, entrywise, parse
from reference.model import Model, Roles, as_steady
from reference.options import Matrices

_BITS = 50_000


def product(a: Any, b: Any) -> Any:
    """As numpy's `@`: a vector is a row on the left and a column on the right."""
    if not shape(a) or not shape(b):
        raise ProblemError("`@` does not take a single number. Use `*`")
    left, right = len(shape(a)) == 2, len(shape(b)) == 2
    rows = linalg.inner_products(a if left else (a,), columns_of(b))
    if left and right:
        return rows
    return tuple(row[0] for row in rows) if left else rows[0] if right else rows[0][0]


def flattened(a: Any) -> Vector:
    return tuple(x for column in columns_of(a) for x in column)


def _matrix(a: Any) -> Matrix:
    if len(shape(a)) != 2:
        raise ProblemError(f"it needs a matrix, and is given a {'list' if shape(a) else 'number'}")
    matrix: Matrix = a
    return matrix


def _solve(a: Any, b: Any) -> Any:
    if not shape(b):
        raise ProblemError("the right-hand side must be a list or a matrix")
    return (linalg.solve_many if len(shape(b)) == 2 else linalg.solve)(_matrix(a), b)


def _identity(size: Any) -> Matrix:
    if size not in range(1, limits.MATRIX_SIDE + 1):
        raise ProblemError(f"`eye` takes a whole number from 1 to {limits.MATRIX_SIDE}")
    return linalg.identity(int(size))


def _diagonal(a: Any) -> Any:
    return linalg.diagonal_matrix(a) if len(shape(a)) == 1 else linalg.diagonal(_matrix(a))


def _beside(a: Any, b: Any) -> Matrix:
    left, right = columns_of(a), columns_of(b)
    if not shape(a) or not shape(b):
        rows = max(len(left[0]), len(right[0]))
        left, right = (side if shape(x) else ((x,) * rows,) for side, x in ((left, a), (right, b)))
    if len(left[0]) != len(right[0]):
        raise ProblemError(f"it joins columns of {len(left[0])} and {len(right[0])} values")
    return linalg.transpose(left + right)


def _each_entry(operation: str, *operands: Any) -> Any:
    sizes = {shape(x) for x in operands} - {()}
    if len(sizes) > 1:
        raise ProblemError(f"`{operation}` cannot combine shapes {min(sizes)} and {max(sizes)}")
    if operation == "^" and len(shape(operands[0])) == 2:
        raise ProblemError("a power of a matrix is ambiguous. Write `inv(A)`, `A @ A` or `A * A`")
    return entrywise(operation, *operands)


MATRIX_FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "@": (2, product),
    "transpose": (1, lambda a: linalg.transpose(a) if len(shape(a)) == 2 else a),
    "inv": (1, lambda a: linalg.inverse(_matrix(a))),
    "pinv": (1, lambda a: linalg.pseudoinverse(_matrix(a))),
    "det": (1, lambda a: linalg.determinant(_matrix(a))),
    "rank": (1, lambda a: Fraction(linalg.rank(_matrix(a)))),
    "trace": (1, lambda a: linalg.total(linalg.diagonal(_matrix(a)))),
    "solve": (2, _solve),
    "lstsq": (2, lambda a, b: product(linalg.pseudoinverse(_matrix(a)), b)),
    "norm": (1, lambda a: linalg.norm(flattened(a))),
    "sum": (1, lambda a: linalg.total(flattened(a))),
    "mean": (1, lambda a: linalg.mean(flattened(a))),
    "max": (1, lambda a: max(flattened(a))),
    "min": (1, lambda a: min(flattened(a))),
    "rows": (1, lambda a: Fraction(len(columns_of(a)[0]))),
    "columns": (1, lambda a: Fraction(len(columns_of(a)))),
    "eye": (1, _identity),
    "diag": (1, _diagonal),
    "outer": (2, lambda u, v: linalg.matmul([(x,) for x in _side(u)], (_side(v),))),
    "column_stack": (2, _beside),
    "qr_q": (1, lambda a: factors.qr(_matrix(a))[0]),
    "qr_r": (1, lambda a: factors.triangular_factor(linalg.gram(_matrix(a)))),
    "singular_values": (1, lambda a: factors.singular_values(_matrix(a))),
    "cond": (1, lambda a: factors.condition_number(factors.singular_values(_matrix(a)))),
}
"""Each with its count of operands."""
_COUNTS = ("rank", "rows", "columns")
_SOLVERS = ("rank", "inv", "pinv", "solve", "lstsq", "qr_q", "qr_r", "cond")


class Calculation(Model):
    """Each operation is a step that `using` can replace, under its name or symbol."""

    def __init__(self, options: Matrices, data: Items) -> None:
        super().__init__(data)
        if not 0 < len(options.results) <= limits.RESULTS:
            raise ProblemError(f"`results` takes 1 to {limits.RESULTS} formulas", option="results")
        arity = {name: count for name, (count, _) in MATRIX_FUNCTIONS.items()}
        self.results: dict[str, Formula] = {}
        for name, text in options.results.items():
            if name in data or not name.isidentifier():
                raise ProblemError(
                    f"`{name}` cannot name a result: use a word that is not a name in the data",
                    option="results",
                )
            self.results[name] = parse(text, "results", [*data, *self.results], arity)
        nodes = [node for formula in self.results.values() for node in formula.root.walk()]
        self.operations = {node.operation for node in nodes}
        self.used = tuple(name for name in data if any(node.name == name for node in nodes))
        self.sizes = tuple(
            leaf.name
            for node in nodes
            if node.operation in ("eye", "^")
            for leaf in node.operands[-1:]
            if leaf.name
        )
        for name in self.used:
            if max(shape(data[name]), default=0) > limits.MATRIX_SIDE:
                raise ProblemError(
                    f"`{name}` has more than {limits.MATRIX_SIDE} rows or columns", name=name
                )

    @property
    def quantities(self) -> tuple[str, ...]:
        return tuple(self.results)

    @property
    def roles(self) -> Roles:
        """Vectors respond to the matrices beside them. Failing that, all arrays are responses."""
        vectors, matrices = (
            tuple(name for name in self.used if len(shape(self.data[name])) == depth)
            for depth in (1, 2)
        )
        responses = vectors or matrices or self.used
        return self._roles(responses, tuple(n for n in self.used if n not in responses), self.sizes)

    def get(self, name: str) -> Any:
        if name not in self.results:
            raise self._unknown(name)
        value = self._value("results", lambda _: self._evaluate(self._apply))[name]
        if isinstance(value, ProblemError):
            raise value
        return int(value) if self.results[name].root.operation in _COUNTS else value

    def resembles(self, other: Self) -> bool:
        ours, theirs = self._conditions(), other._conditions()
        return len(ours) == len(theirs) and all(
            rank == their_rank and as_steady(spread, their_spread)
            for (rank, spread), (their_rank, their_spread) in zip(ours, theirs, strict=True)
        )

    def _conditions(self) -> list[tuple[int, Fraction]]:
        """The rank and about the squared condition number of each matrix that is solved with."""
        found = []

        def apply(operation: str, *operands: Any) -> Any:
            value = self._apply(operation, *operands)
            if operation in _SOLVERS:
                a = operands[0]
                sizes = [linalg.sum_of_squares(flattened(m)) for m in (a, linalg.pseudoinverse(a))]
                found.append((linalg.rank(a), sizes[0] * sizes[1]))
            return value

        self._evaluate(apply)
        return found

    def _evaluate(self, apply: Callable[..., Any]) -> dict[str, Any]:
        """Every result, or its error. They share one allowance of time."""
        check_time = limits.deadline("the matrix calculation", "results")

        def paced(operation: str, *operands: Any) -> Any:
            check_time()
            return apply(operation, *operands)

        values = dict(self.data)
        for name, formula in self.results.items():
            errors = [values[n] for n in formula.names if isinstance(values[n], ProblemError)]
            try:
                values[name] = errors[0] if errors else formula.evaluate(values, Fraction, paced)
            except ProblemError as error:
                values[name] = error
        return values

    def _apply(self, operation: str, *operands: Any) -> Any:
        usual = (
            partial(_each_entry, operation)
            if operation in FUNCTIONS
            else MATRIX_FUNCTIONS[operation][1]
        )
        value = self._value(operation, lambda _: usual)(*operands)
        if max(shape(value), default=0) > limits.MATRIX_SIDE:
            raise ProblemError(f"a result has more than {limits.MATRIX_SIDE} rows or columns")
        for x in flattened(value):
            if real.bits(x) > _BITS:
                raise ProblemError("its exact value has too many digits")
            real.bounded(x)
        return value


def _side(u: Any) -> Vector:
    if len(shape(u)) != 1:
        raise ProblemError("`outer` takes two lists")
    return tuple(u)
