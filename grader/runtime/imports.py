"""What a script can import: the standard library, the promised packages and its own modules."""

import gc
import importlib
import os
import site
import sys
from collections.abc import Callable
from importlib import machinery
from types import CodeType
from typing import Any, NoReturn

from grader.runtime.libraries import HEAVY

_LOADERS = (
    (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
    (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
    (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
)
_ALWAYS_LOADED = {*sys.builtin_module_names, "abc", "codecs", "encodings", "io", "os", "site"}


class _PinnedFinder(machinery.FileFinder):
    """Finds only the given names, in a folder that the script may not list."""

    def __init__(self, path: str, names: list[str]) -> None:
        super().__init__(path, *_LOADERS)
        self._path_cache = set(names)
        self._relaxed_path_cache = {name.lower() for name in names}

    def _fill_cache(self) -> None:
        pass


def prepare(setup: dict[str, Any]) -> None:
    """Load the promised packages, and hide all others: the grader's own too."""
    listings = setup["listings"]

    def pinned(path: str) -> _PinnedFinder:
        if names := listings.get(os.path.realpath(path)):
            return _PinnedFinder(path, names)
        raise ImportError

    sys.path_hooks.insert(0, pinned)
    sys.path += setup["path"]
    for path in sys.path:
        if os.path.realpath(path) in listings:
            sys.path_importer_cache[path] = pinned(path)
    _unload("grader")
    site.setquit()
    site.setcopyright()
    site.sethelper()
    for name in ("LD_LIBRARY_PATH", "PYTHONHOME"):
        os.environ.pop(name, None)
    load(setup["preload"])


def load(modules: list[str]) -> None:
    gc.disable()
    for name in modules:
        importlib.import_module(name)
    if "matplotlib" in sys.modules:  # Finding the fonts can start a program, as a script cannot.
        importlib.import_module("matplotlib.pyplot")
    if "scipy.linalg" in sys.modules:
        # Its own OpenBLAS maps a large buffer on first use, which no script should be charged for.
        sys.modules["scipy.linalg"].lu_factor([[2.0, 1.0], [1.0, 2.0]])
    gc.freeze()
    gc.enable()


class Unloaded:
    """A finder that stops the script at a heavy module that this process has yet to load."""

    def __init__(self, folder: str, stop: Callable[[str], NoReturn]) -> None:
        self._folder = folder
        self._stop = stop
        self._names = HEAVY.keys() - sys.modules.keys()
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> None:
        spec = machinery.PathFinder.find_spec(name, path) if name in self._names else None
        if spec and spec.origin and not spec.origin.startswith(self._folder):
            self._stop(name)


class OwnModules:
    """Imports from the script's folder, through the rewriter, ahead of any library."""

    def __init__(self, folder: str) -> None:
        self._folder = folder + os.sep
        self._compilers: dict[str, Callable[[], CodeType]] = {}
        self._finders: list[str] = []
        self._loaded: set[str] = set()
        sys.path_hooks.insert(0, self._finder)

    def add(self, name: str, path: str, compiler: Callable[[], CodeType]) -> None:
        self._compilers[path] = compiler
        module = name.removesuffix(".py").removesuffix("/__init__")
        if module in sys.modules and module not in _ALWAYS_LOADED:
            _unload(module)

    def forget(self) -> None:
        while self._loaded:
            _unload(self._loaded.pop())
        while self._finders:
            sys.path_importer_cache.pop(self._finders.pop(), None)

    def _finder(self, path: str) -> machinery.FileFinder:
        if not (os.path.abspath(path) + os.sep).startswith(self._folder):
            raise ImportError
        self._finders.append(path)
        return machinery.FileFinder(path, (self._loader, [".py"]))  # type: ignore[arg-type]

    def _loader(self, name: str, path: str) -> machinery.SourceFileLoader:
        self._loaded.add(name.partition(".")[0])
        loader = machinery.SourceFileLoader(name, path)
        if compiler := self._compilers.get(os.path.abspath(path)):
            loader.get_code = lambda fullname: compiler()  # type: ignore[method-assign]
        return loader


def _unload(package: str) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]
