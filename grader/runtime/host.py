"""Running one script on each of its data sets, as plain `python` would. Confined or not.

Reports travel on the standard output pipe, behind a marker, so each comes after its run's output.
"""

import binascii
import builtins
import contextvars
import copy
import gc
import json
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

import numpy

from grader.errors import UNCOMPILABLE
from grader.instrument.script import Script
from grader.instrument.statements import RECORDER, Statements
from grader.runtime import crash, desktop, jupyter, plain, pools, retired, tables, widgets, wire
from grader.runtime.absent import Importer
from grader.runtime.capture import Recorder
from grader.runtime.displays import Displays
from grader.runtime.figures import Figures
from grader.runtime.imports import OwnModules, Unloaded
from grader.runtime.keyboard import Keyboard
from grader.runtime.loans import SOLUTION, Lender, Loan
from grader.runtime.patches import AfterImport, around
from grader.runtime.paths import Paths
from grader.runtime.settings import PartSetting, Setting
from grader.runtime.standins import Needs
from grader.runtime.state import State
from grader.runtime.workbench import Workbench, steady_numpy

Report = dict[str, Any]
Call = tuple[str, list[Any]] | None

_encode = json.JSONEncoder(check_circular=False).encode
_write = os.write


class Host:
    def __init__(self, folder: str) -> None:
        self.path = self._name = ""
        self._files: wire.Files = {}
        self._needs = Needs(self._files)
        self._displays = Displays()
        self._needs.acts = tables.ACTS | self._displays.acts | widgets.acts(self._displays.display)
        self._paths = Paths(folder)
        self._importer = Importer(self._needs, self._paths)
        self._keyboard = Keyboard(self._files, lambda it: self._stop({"crash": it}))
        self._figures = Figures(self._needs, self._paths)
        self._offline = False
        self._asked: dict[str, Any] = {}
        self._workbench: Workbench | None = None
        self._searching = ExitStack()
        self._has_stdin = False
        patches = pools.PATCHES | desktop.PATCHES | retired.PATCHES | self._figures.patches
        AfterImport(patches | {"socket": self._watch_network}, folder)
        pools.fix_cores()
        desktop.install()
        self._paths.install()
        Unloaded(folder, lambda name: self._stop({"unloaded": name}))
        vars(builtins).update(__import__=self._importer, input=self._keyboard.input)
        self._own_modules = OwnModules(folder)
        self._state = State(folder)
        self._marker = b""
        self._reports = 1
        # Address space to give back when a script has taken all the rest.
        self._reserve = bytes(2**22)

    def serve(self, orders: int) -> None:
        """Take a program, then data sets until there are no more."""
        self._reports = self._state.keep_descriptors()
        self._marker, source, cells, modules, probe = wire.receive(orders)
        self._name = wire.script_name(modules)
        self.path = os.path.join(self._state.folder, self._name)
        if random := sys.modules.get("numpy.random"):
            random.seed(int.from_bytes(os.urandom(4)))
        swap, call, surroundings = self._next_order(orders)
        if "locate" in swap:  # The workbench compiles each statement itself, and checks no rule.
            probe["trees_only"] = True
        script = self._compile(source, cells, modules, probe)
        if script is None:
            return
        self._importer.cells = self._keyboard.cells = cells
        self._asked = probe.get("recorder", {})
        self._lender = Lender(probe.get("data", {}), self._displays)
        names = script.begin(swap)
        self.report({"facts": script.facts})
        gc.freeze()
        self._enter(*surroundings)
        while True:
            vars(builtins).update(names)
            report = contextvars.copy_context().run(self.run, script, call, swap)
            if is_bare := _is_bare_search(swap, surroundings):
                self.report(report)
            elif not self._end_run(script, report, orders):
                return
            swap, call, surroundings = self._next_order(orders)
            if is_bare and _is_bare_search(swap, surroundings):
                names = script.begin(swap)
                continue
            if self._workbench and "locate" not in swap:
                self._end_search(can_go_on="trees_only" not in probe)
            self._state.restore()
            self._own_modules.forget()
            names = script.begin(swap)
            self._enter(*surroundings)

    def _next_order(self, orders: int) -> Any:
        return wire.receive(orders)

    def _end_run(self, script: Script, report: Report, orders: int) -> bool:
        """Report a run and render its figures. Returns whether the process is fit for another."""
        displayed = self._displays.end()
        fit = self._state.leave()
        figures = self._figures.end()
        details = {
            "reached": sorted(script.reached),
            "absent": list(self._needs.packages),
            "displayed": displayed,
            "figures": figures,
            "spent": not fit,
        }
        self.report(report | {key: value for key, value in details.items() if value})
        for _ in range(figures):
            wire.receive(orders)
            self.report({"png": binascii.b2a_base64(self._figures.render_next()).decode()})
        return fit

    def _enter(
        self, has_stdin: bool, data_files: list[str], wants_figures: bool, support: list[str]
    ) -> None:
        self._has_stdin = has_stdin
        self._paths.begin(data_files, support)
        self._state.enter(self._name, has_stdin)
        self._keyboard.begin(has_stdin)
        self._figures.begin(wants_figures, reading=self._asked.get("figures", False))
        self._needs.clear()
        self._offline = False

    def report(self, report: Report) -> None:
        frame = self._marker + (_encode(report).encode() if report else b"") + b"\n"
        while frame:
            frame = frame[_write(self._reports, frame) :]

    def _compile(
        self,
        source: bytes,
        cells: wire.Cells,
        modules: dict[str, bytes],
        probe: dict[str, Any],
    ) -> Script | None:
        self._files[self.path] = ("", source)
        try:
            script = Script(source, cells, modules, probe, self.path)
        except UNCOMPILABLE as error:
            described = crash.describe(error, self._files)
            if isinstance(error, RecursionError | MemoryError):
                described |= {"type": "SyntaxError", "message": "too deeply nested to compile"}
            elif b"\0" in source:
                line = len(source[: source.index(b"\0") + 1].splitlines())
                described |= {"type": "SyntaxError", "line": line}
            self.report({"facts": None})
            self.report({"status": 1, "crash": described, "spent": True})
            return None
        for name, text in modules.items():
            path = os.path.normpath(os.path.join(self._state.folder, name))
            if path != self.path:
                self._files[path] = (name, text)
                self._own_modules.add(name, path, partial(script.module_code, name, path))
        return script

    def run(self, script: Script, call: Call, swap: dict[str, Any]) -> Report:
        name = self._name.removesuffix(".py") if call else "__main__"
        sys.modules["__main__"] = ModuleType("__main__")
        if "locate" in swap:
            return {"findings": self._locate(script, swap, name, call)}
        module = sys.modules[name] = ModuleType(name)
        namespace = vars(module)
        namespace.update(__file__=self.path, __builtins__=builtins, __cached__=None)
        failed: list[dict[str, Any]] = []
        if script.statements:
            report = self._recorded(script, script.statements, namespace, swap, failed)
        else:
            report = self._attempt(script, namespace, call, failed)
        return report | {"failed_cells": failed} if failed else report

    def _locate(self, script: Script, swap: dict[str, Any], name: str, call: Call) -> Report:
        setting, order = Setting(name), swap["locate"]
        if call:
            given = list(map(_argument, call[1]))
            setting = Setting(name, lambda space: space[call[0]](*map(copy.deepcopy, given)))
        elif statements := script.statements:
            setting = PartSetting(statements, swap, self._loan(statements, swap))
        if not self._workbench:
            steady_numpy(self._searching)
            is_alone = not (self._has_stdin or len(self._files) > 1)
            self._workbench = Workbench(script, self.path, self._afresh, keeps_to_itself=is_alone)
            self._searching.callback(self._workbench.close)
        return self._workbench.carry_out(order, setting)

    def _end_search(self, *, can_go_on: bool) -> None:
        if not can_go_on:
            self._stop({})
        self._searching.close()
        self._workbench = None
        self._displays.end()
        gc.freeze()  # Each run ends with a collection, which would go through all of the edits.

    def _loan(self, statements: Statements, swap: dict[str, Any]) -> Loan | None:
        if "loan" not in swap:
            return None
        # So that the solution's imports and paths are treated as a student's are.
        self._files[SOLUTION] = (SOLUTION, b"")
        return Loan(swap["loan"], statements, self._lender, swap)

    def _afresh(self) -> None:
        """Just enough to run a script again on the same data, which takes far less than a reset."""
        if self._has_stdin:
            self._state.enter(self._name, has_stdin=True)
        self._keyboard.begin(self._has_stdin)
        self._own_modules.forget()

    def _recorded(
        self,
        script: Script,
        statements: Statements,
        namespace: dict[str, Any],
        swap: dict[str, Any],
        failed: list[dict[str, Any]],
    ) -> Report:
        def note(error: BaseException) -> int:
            failed.append(self._describe(error))
            return len(failed) - 1

        loan, reads_figures = self._loan(statements, swap), self._asked["figures"]
        if loan:
            reads_figures &= not loan.names
            self._figures.begin(wanted=False, reading=reads_figures)
        by_cell = script.cells is not None
        recorder = Recorder(statements, namespace, self._asked, loan, note, by_cell, swap)
        vars(builtins)[RECORDER] = recorder
        report = self._attempt(script, namespace, None, failed)
        if "limit" in report:
            return report
        try:
            return report | {"held": recorder.end(self._figures.drawn())}
        except MemoryError:
            return {"status": 1, "limit": "memory"}
        except SystemExit:
            return report

    def _attempt(
        self, script: Script, namespace: dict[str, Any], call: Call, failed: list[dict[str, Any]]
    ) -> Report:
        try:
            if script.cells is None:
                exec(script.code, namespace)
            else:
                cells = self._figures.ending_each(script.cells)
                for error in jupyter.run_cells(cells, namespace, self._displays):
                    failed.append(self._describe(error))
            return _call(namespace, *call) if call else {}
        except SystemExit as stop:
            return _exit_status(stop.code)
        except BaseException as error:
            self._reserve = b""
            if crash.is_out_of_memory(error):
                return {
                    "status": 1,
                    "limit": "memory",
                    **crash.position(crash.frames(error), self.path),
                }
            return {"status": 1, "crash": self._describe(error)}

    def _describe(self, error: BaseException) -> dict[str, Any]:
        error = self._importer.blame(error)
        described = self._keyboard.blame(error) or crash.describe(error, self._files)
        # The script caught the failure of a download, and now misses what it would have given.
        if self._offline and isinstance(error, NameError | AttributeError | TypeError):
            described["refused"] = True
        return described

    def _watch_network(self, socket: Any) -> None:
        def noting(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
            try:
                return original(*args, **kwargs)
            except OSError:
                self._offline = True
                raise

        around(socket, "create_connection")(noting)

    def _stop(self, report: Report) -> NoReturn:
        """End the run at once, in a way that the script cannot catch."""
        self.report(report | {"status": 1, "spent": True})
        os._exit(1)


def _is_bare_search(swap: dict[str, Any], surroundings: tuple[Any, ...]) -> bool:
    """The workbench starts each run afresh itself, unless there are files to be let go of."""
    return "locate" in swap and not any(surroundings)


def _call(namespace: dict[str, Any], name: str, arguments: list[Any]) -> Report:
    function = namespace.get(name)
    if not callable(function):
        message = f"there is no function named {name}"
        return {"status": 1, "crash": {"type": "MissingFunction", "message": message}}
    return {"returned": plain.plain(function(*map(_argument, arguments)))}


def _argument(value: Any) -> Any:
    if isinstance(value, list) and plain.numeric(value):
        try:
            return numpy.array(value, dtype=float)
        except ValueError:  # rows of different lengths
            return value
    return value


def _exit_status(code: object) -> Report:
    if code is None or isinstance(code, int):
        return {"status": code & 0xFF} if code else {}
    print(code, file=sys.stderr)
    return {"status": 1}
