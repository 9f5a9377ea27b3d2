"""The import statements in a student's code, when what they name is not here.

Nothing is put in `sys.modules`, so a library that looks for an optional package finds none.
"""

import builtins
import re
import sys
from collections.abc import Sequence
from opcode import opmap
from types import FrameType
from typing import Any

from grader.instrument.imports import Guard, guard
from grader.runtime import crash, retired
from grader.runtime.libraries import SCIENCE
from grader.runtime.paths import Paths
from grader.runtime.standins import SHOWING, Needs, StandIn, package_of, stand_in

_WINDOWS = re.compile(
    r"(tkinter|turtle|PIL\.ImageTk)\b|matplotlib\.backends\.backend_(tk|qt|gtk|wx|macosx)"
)
"""These may be installed, but need a screen."""
_OURS = ("grader", "reference")
_NOT_MISSPELT = frozenset(
    """cupy dill lime mock path pickle5 pathlib2 parse scapy simpy timm toml trio typer ujson
    ijson json5 hjson bson cPickle""".split()  # noqa: SIM905
)
"""Real packages whose names are a letter away from a known one."""
_IMPORT_NAME = opmap["IMPORT_NAME"]


class Importer:
    def __init__(self, needs: Needs, paths: Paths) -> None:
        self.cells: Sequence[tuple[int, str]] = ()
        self._needs = needs
        self._files = needs.files
        self._paths = paths
        self._original = builtins.__import__

    def __call__(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        """Takes the place of `__import__`."""
        caller = sys._getframe(1)
        code = caller.f_code
        if level or code.co_filename not in self._files:
            return self._original(name, globals, locals, fromlist, level)
        if code.co_code[caller.f_lasti] != _IMPORT_NAME:
            return self._original(name, globals, locals, fromlist, level)
        package = name.partition(".")[0]
        if _WINDOWS.match(name) and f"{package}.py" not in dict(self._files.values()):
            return self._stand_in(name, fromlist, caller)
        try:
            module = self._original(name, globals, locals, fromlist, level)
        except ModuleNotFoundError as error:
            if error.name != package or package in _OURS or _misspelt(package):
                raise
            guarded = self._guard(caller)
            if guarded == "notice" and package not in SHOWING:
                self._needs.packages[package] = None
            if guarded:
                raise
            return self._stand_in(name, fromlist, caller)
        if fromlist == ("*",) and name in ("numpy", "pylab"):
            globals.update(retired.NUMPY_STAR | globals)
        return module

    def blame(self, error: BaseException) -> None:
        """Note the package if this crash follows from its absence."""
        for cause in crash.causes(error):
            if isinstance(cause, ModuleNotFoundError) and cause.name in SCIENCE:
                self._needs.packages[cause.name] = None
        frames = [frame for frame, _ in crash.frames(error)]
        own = [i for i, frame in enumerate(frames) if frame.f_code.co_filename in self._files]
        if not own:
            return
        # A library was handed one, or Python names its type.
        scopes = [frame.f_locals for frame in frames[own[-1] + 1 :] if crash.in_library(frame)]
        if "StandIn" in crash.message(error):
            scopes += [frames[own[-1]].f_locals, frames[own[-1]].f_globals]
        found = [v for scope in scopes for v in scope.values() if issubclass(type(v), StandIn)]
        packages = list(map(package_of, found))
        computing = [package for package in packages if package not in SHOWING]
        self._needs.packages.update(dict.fromkeys(computing or packages))

    def _guard(self, caller: FrameType) -> Guard:
        file, source = self._files[caller.f_code.co_filename]
        if file or not self.cells:
            return guard(source, caller.f_lineno)
        first, code = max(cell for cell in self.cells if cell[0] <= caller.f_lineno)
        return guard(code, caller.f_lineno - first + 1)

    def _stand_in(self, name: str, fromlist: Any, caller: FrameType) -> Any:
        package = name.partition(".")[0]
        module = root = stand_in(self._needs, package)
        if package == "google":
            root.colab = root.colab
            root.colab.files = root.colab.files
            root.colab.files.upload = self._paths.uploaded
        if package == "tkinter" and (chosen := self._paths.only_data_file()):
            root.filedialog = root.filedialog
            root.filedialog.askopenfilename = lambda **_: chosen
        if not fromlist:
            return root
        for part in name.split(".")[1:]:
            module = getattr(module, part)
        if fromlist == ("*",):
            _, source = self._files[caller.f_code.co_filename]
            words = re.findall(r"(?<![\w.])[^\W\d_]\w*", source.decode(errors="replace"))
            module.__all__ = sorted(set(words) - vars(builtins).keys() - caller.f_globals.keys())
        return module


def _misspelt(package: str) -> bool:
    """Whether it is a slip for a known name, which no student's machine would have either."""
    if package in _NOT_MISSPELT or package in SCIENCE or package in sys.stdlib_module_names:
        return False
    if package.lower() in ("np", "pd", "plt", "pyplot", "scikit_learn", "scikitlearn"):
        return True
    known = ("numpy", *SCIENCE, *sys.stdlib_module_names)
    return any(_slips(package.lower(), name) for name in known if not name.startswith("_"))


def _slips(written: str, name: str) -> bool:
    """Whether one letter is added, dropped, changed or swapped with the next, at most."""
    if min(len(written), len(name)) < 4:
        return written == name
    same = next(
        i for i, (a, b) in enumerate(zip(written + "<", name + ">", strict=False)) if a != b
    )
    a, b = written[same:], name[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[1::-1] + a[2:] == b
