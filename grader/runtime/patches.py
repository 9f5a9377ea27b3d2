"""Changing a module once it has been imported, without importing it for scripts that do not."""

import sys
from collections.abc import Callable
from functools import wraps
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

Patch = Callable[[Any], None]


class AfterImport:
    """A finder that applies a patch to each of these modules, whoever imports it and whenever."""

    def __init__(self, patches: dict[str, Patch], folder: str) -> None:
        self._patches = patches
        self._folder = folder
        sys.meta_path.insert(0, self)
        for name in [name for name in patches if name in sys.modules]:
            patches[name](sys.modules[name])

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self._patches else None
        if not spec or not spec.origin or spec.origin.startswith(self._folder):
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_patch(module: ModuleType) -> None:
            execute(module)
            self._patches[name](module)

        loader.exec_module = execute_and_patch
        return spec


def around(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replace a function or method by one that is given the original, then the arguments."""

    def install(replacement: Callable[..., Any]) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def replaced(*args: Any, **kwargs: Any) -> Any:
            return replacement(original, *args, **kwargs)

        setattr(owner, name, replaced)

    return install


def nothing(*_: object, **__: object) -> None:
    pass
