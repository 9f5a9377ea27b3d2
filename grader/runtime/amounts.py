"""The numbers in a script's values, and a value of the same sort that holds other numbers."""

import re
from collections.abc import Sequence
from numbers import Number
from typing import Any

import numpy

MOST_NUMBERS = 200_000
_ARRAYS = (numpy.ndarray, list, tuple, range)
_NUMBERS: Any = (float, int, Number)
_NUMERIC = ["number", "bool"]
_NUMBER = re.compile(
    r"(?:- ?|(?<![\w.^]))(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\bnan\b|\binf\b)", re.ASCII
)

Amount = tuple[Sequence[int], list[float]]
"""A shape, and the numbers row by row."""


def amount(value: Any) -> Amount | None:
    """None for anything but a number or a regular array of them."""
    try:
        if is_pandas(value):
            value = value.select_dtypes(_NUMERIC) if value.ndim == 2 else value
        elif not isinstance(value, _ARRAYS):
            return ((), [float(value)]) if isinstance(value, _NUMBERS) else None
        if isinstance(value, range) and len(value) > MOST_NUMBERS:
            return None
        array = numpy.asarray(value)
        if array.dtype.kind not in "fiubO" or not 0 < array.size <= MOST_NUMBERS:
            return None
        return array.shape, array.astype(float, copy=False).ravel().tolist()
    except (TypeError, ValueError, OverflowError):
        return None


def numbers_in(value: Any, depth: int = 0) -> list[float]:
    """Those that a reader would find, were the value printed."""
    if isinstance(value, float):
        return [float(value)]
    if not isinstance(value, str):
        if found := amount(value):
            return found[1]
        if isinstance(value, list | tuple | dict) and depth < 4:
            parts = value.values() if isinstance(value, dict) else value
            return [number for part in parts for number in numbers_in(part, depth + 1)]
        value = str(value)
    return [float(text.replace(" ", "")) for text in _NUMBER.findall(value[:MOST_NUMBERS])]


def like(old: Any, new: Any) -> Any:
    """The array `new`, in the container that the script chose for `old`."""
    if new.size == 1 and not isinstance(old, list):
        new = new.reshape(())
        if isinstance(old, numpy.ndarray) and old.size == 1:
            return numpy.full(old.shape, new)
        if isinstance(old, int | numpy.integer) and float(new).is_integer():
            return int(new)
        return float(new) if type(old) is float else new[()]
    new = new.copy()
    shape = numpy.shape(old) if isinstance(old, numpy.ndarray) or is_pandas(old) else ()
    if new.ndim == 1 and shape and old.size == new.size:
        new = new.reshape(shape)
    if isinstance(old, list | tuple):
        if old and isinstance(old[0], numpy.ndarray):
            return list(new)
        is_column = old and isinstance(old[0], list) and len(old[0]) == 1
        return (new.reshape(-1, 1) if is_column and new.ndim == 1 else new).tolist()
    if is_pandas(old) and new.ndim == old.ndim:
        index = old.index if len(new) == len(old) else None
        if old.ndim == 1:
            return type(old)(new, index)
        columns = old.select_dtypes(_NUMERIC).columns
        if len(columns) == new.shape[1]:
            return type(old)(new, index, columns)
    return numpy.asmatrix(new) if isinstance(old, numpy.matrix) else new


def is_pandas(value: Any) -> bool:
    return type(value).__name__ in ("Series", "DataFrame")
