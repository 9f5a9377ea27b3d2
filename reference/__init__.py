"""Exact least squares and linear algebra.

>>> from reference import Ols, solve
>>> fit = solve(Ols(response="y", terms=("1", "x")), {"x": [0, 1, 2, 3], "y": [1, 4, 4, 7]})
>>> fit.r2
Fraction(9, 10)
"""

from reference.data import exact
from reference.options import (
    Band,
    Local,
    Matrices,
    Nonlinear,
    Ols,
    Pls,
    Ridge,
    Sparse,
    Triplets,
    TwoStage,
    Wls,
)
from reference.problems import Model, ProblemError, solve

__all__ = [
    "Band",
    "Local",
    "Matrices",
    "Model",
    "Nonlinear",
    "Ols",
    "Pls",
    "ProblemError",
    "Ridge",
    "Sparse",
    "Triplets",
    "TwoStage",
    "Wls",
    "exact",
    "solve",
]
