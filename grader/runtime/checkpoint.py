"""A script's variables part of the way through, so that many runs need not repeat its start.

Values are put back in place, and not copied, so two names for one array stay so, as do its views.
"""

import sys
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import partial
from numbers import Number
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy

from grader.runtime.amounts import is_pandas

MOST_VALUES = 5000
_UNCHANGING = (
    *(int, float, str, bytes, range, slice, type(None), numpy.generic, numpy.dtype, numpy.ufunc),
    *(ModuleType, BuiltinFunctionType, type(numpy.sum), property, staticmethod, classmethod),
)


class Unrestorable(Exception):
    """A value has state that cannot be put back, as a generator or an open file has."""


class Checkpoint:
    def __init__(self, module: ModuleType, needed: Container[str], *, draws: bool = False) -> None:
        """The rest of the script uses the `needed` names, and random numbers if it `draws`."""
        self.module = module
        self._names = vars(module).copy()
        self._undo: list[Callable[[], object]] = []
        self._seen: set[int] = set()
        self._undo += _undoing_draws() if draws else ()
        own = {n: v for n, v in self._names.items() if not n.startswith("__") and n != "print"}
        for value in (own[name] for name in own if name in needed):
            self._keep(value)
        # An edit may use one of the others, but seldom changes it.
        for value in (each for each in own.values() if not is_pandas(each)):
            with suppress(Unrestorable):
                self._keep(value)

    def restore(self) -> None:
        _refill(vars(self.module), self._names)
        for undo in self._undo:
            undo()

    def _keep(self, value: Any) -> None:
        if isinstance(value, _UNCHANGING) or id(value) in self._seen:
            return
        self._seen.add(id(value))
        if len(self._seen) > MOST_VALUES:
            raise Unrestorable
        for inner in self._contents(value):
            self._keep(inner)

    def _contents(self, value: Any) -> list[Any]:
        """Note how to put the value itself back, and give the values that it holds."""
        is_own = getattr(value, "__module__", None) == self.module.__name__
        if is_pandas(value):
            saved = value.copy()
            self._undo.append(lambda: _refill(vars(value), vars(saved.copy())))
            return []
        if type(value).__module__.startswith("pandas"):  # such as an index, which cannot change
            return []
        if isinstance(value, numpy.ndarray):
            if value.flags.writeable:
                self._undo.append(partial(value.__setitem__, ..., value.copy()))
            return []
        if bits := _bits_of(value):
            self._undo.append(partial(setattr, bits, "state", bits.state))
            return []
        if isinstance(value, tuple):
            return list(value)
        if type(value) is list:
            self._undo.append(partial(value.__setitem__, slice(None), items := value.copy()))
            return items
        if isinstance(value, dict | set):
            self._undo.append(partial(_refill, value, value.copy()))
            return list(value.values()) if isinstance(value, dict) else []
        if isinstance(value, FunctionType | type) and not is_own:
            return []
        if isinstance(value, FunctionType) and not value.__closure__:
            return [value.__defaults__, value.__kwdefaults__]
        if isinstance(value, Number):
            return []
        if isinstance(value, type):
            parts = [part for name, part in vars(value).items() if not name.startswith("__")]
            if not any(isinstance(part, Number) for part in parts):  # which it may count in
                return parts
        elif value.__new__ is object.__new__ and hasattr(value, "__dict__"):
            return [vars(value)]  # Its class is written in Python, so that is all of its state.
        raise Unrestorable


def _undoing_draws() -> Iterator[Callable[[], object]]:
    """Put back the generators that libraries keep for themselves."""
    if plain := sys.modules.get("random"):
        yield partial(plain.setstate, plain.getstate())
    if numpys := sys.modules.get("numpy.random"):
        yield partial(numpys.set_state, numpys.get_state())


def _bits_of(value: Any) -> Any:
    """The state of one of numpy's generators, if that is what the value is."""
    return value.bit_generator if type(value).__module__ == "numpy.random._generator" else None


def _refill(container: Any, items: Any) -> None:
    container.clear()
    container.update(items)
