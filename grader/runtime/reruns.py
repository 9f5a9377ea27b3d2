"""One run of a script on the workbench: quiet, bounded in steps, and resumed where it can be."""

import builtins
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from types import CodeType, FrameType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from grader.instrument.outline import TICK, Outline
from grader.instrument.points import AT
from grader.runtime import jupyter
from grader.runtime.checkpoint import Checkpoint, Unrestorable
from grader.runtime.outputs import Outputs, Printed
from grader.runtime.settings import Note, Setting
from grader.runtime.shortening import FEW_TURNS
from grader.runtime.wanted import is_given

Codes = list[CodeType | Exception]
"""One for each top-level statement."""
Hook = Callable[[int, Any], Any]


class _Spent(BaseException):
    """A run has had its steps, or can do no good."""


class _Start(NamedTuple):
    """The script as it is, just before one of its top-level statements."""

    printed: Printed
    checkpoint: Checkpoint | None
    is_reached: bool


class Reruns:
    def __init__(
        self, outline: Outline, path: str, afresh: Callable[[], None], *, is_notebook: bool
    ) -> None:
        """`afresh` gives the script its input again, and makes it forget its own modules."""
        self._outline, self._path, self._afresh = outline, path, afresh
        self._is_notebook = is_notebook
        self._setting = Setting("")
        self._order: dict[str, Any] = {}
        self._lines: set[int] | None = None
        """Those that print a wanted value. None if one may be anywhere."""
        self._starts: dict[int, _Start] = {}
        self._aim: object = None
        """What those were made for."""
        self._unheard = Outputs(self._line, set())
        self.steps_left = self.runs = self.steps = 0
        self.turns = Counter[int]()
        """Of each statement's loops in the last run, if it was given some to cut."""
        self._cut: Collection[int] | None = None
        self._steps_before: list[int] = []
        """Each unit, in the last whole run of a script."""

    def begin(self, order: dict[str, Any], setting: Setting) -> None:
        self._order, self._setting = order, setting
        self.runs = self.steps = 0
        lines = {wanted["line"] for wanted in order.get("wanted", ())}
        self._lines = lines if lines and None not in lines else None
        aim = order.get("wanted"), order.get("first")
        if aim != self._aim and not order.get("confirms"):
            self._starts, self._aim = {}, aim

    def forget(self) -> None:
        self._starts.clear()

    def whole(
        self,
        codes: Codes,
        hook: Hook,
        steps: int,
        note: Note = lambda _: None,
        lent: Callable[[list[str]], None] = lambda _: None,
        *,
        to_the_end: bool = False,
        cut: Collection[int] | None = None,
    ) -> Outputs:
        """`note` is told of each exception, and `lent` of the names that are set from outside.

        The loops of the statements in `cut` end after a few turns.
        """
        module = self._new_module()
        outputs = self._prepare(module, hook, steps, {}, cut, to_the_end=to_the_end)
        try:
            self._setting.begin(vars(module), note, lent)
            self._execute(codes, vars(module), outputs, note)
            self._add_results(module, outputs)
        except BaseException as error:  # a script may raise anything, and `exit` does
            note(error)
        self.runs += 1
        return outputs

    def resumed(
        self,
        plain: Codes,
        changed: dict[int, CodeType | Exception],
        hook: Hook,
        steps: int,
        cut: Collection[int] | None,
    ) -> Printed:
        """What it prints with these units changed. Those before them run once, for all changes."""
        first = min(map(self._outline.first_use, changed))
        start = self._start(plain, first, steps)
        codes = with_changes(plain, changed)
        if not start.is_reached:
            return start.printed
        if not start.checkpoint:
            return self.whole(codes, hook, steps, cut=cut).by_line
        start.checkpoint.restore()
        module = start.checkpoint.module
        outputs = self._prepare(module, hook, steps, start.printed, cut)
        with suppress(BaseException):
            definitions = [code for unit, code in sorted(changed.items()) if unit < first]
            _execute_all(definitions + codes[first:], vars(module))
            self._add_results(module, outputs)
        self.runs += 1
        return outputs.by_line

    def calls(self, codes: Codes, steps: int) -> tuple[int, int]:
        """How many Python functions a run calls, and how many between its first and last steps.

        That measures its time inside libraries, and does so alike on a busy machine.
        """
        calls, at_steps = 0, list[int]()

        def note(frame: FrameType, *_: object) -> None:
            nonlocal calls
            if frame.f_code is Reruns._tick.__code__:
                at_steps.append(calls)
            else:
                calls += 1

        before = sys.gettrace()
        sys.settrace(note)
        try:
            self.whole(codes, lambda _, value: value, steps)
        finally:
            sys.settrace(before)
        return calls, at_steps[-1] - at_steps[0] if at_steps else 0

    def steps_ahead(self) -> list[int]:
        """For each statement, those of the last whole run that a change to it can affect."""
        units = (self._outline.first_use(each.unit) for each in self._outline.statements)
        before = dict(enumerate(self._steps_before))
        return [self.steps - before.get(unit, self.steps) for unit in units]

    def is_own(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename == self._path

    def _start(self, plain: Codes, unit: int, steps: int) -> _Start:
        if unit not in self._starts:
            self._starts[unit] = self._run_up_to(plain, unit, steps)
        return self._starts[unit]

    def _run_up_to(self, plain: Codes, unit: int, steps: int) -> _Start:
        earlier = [at for at, start in self._starts.items() if at < unit and start.checkpoint]
        first = max(earlier, default=0)
        printed, checkpoint, _ = self._starts[first] if earlier else ({}, None, True)
        if checkpoint:
            checkpoint.restore()
        module = checkpoint.module if checkpoint else self._new_module()
        outputs = self._prepare(module, lambda _, value: value, steps, printed)
        try:
            _execute_all(plain[first:unit], vars(module))
            kept = Checkpoint(module, self._outline.needed_from(unit), draws=self._outline.draws)
            return _Start(outputs.by_line, kept, True)
        except Unrestorable:
            return _Start(outputs.by_line, None, True)
        except BaseException:
            return _Start(outputs.by_line, None, False)

    def _new_module(self) -> ModuleType:
        self._afresh()
        module = ModuleType(self._setting.name)
        vars(module).update({TICK: self._tick, "__file__": self._path, "__builtins__": builtins})
        return module

    def _prepare(
        self,
        module: ModuleType,
        hook: Hook,
        steps: int,
        printed: Printed,
        cut: Collection[int] | None = None,
        *,
        to_the_end: bool = False,
    ) -> Outputs:
        watch = self._give_up if self._lines and not to_the_end else None
        outputs = Outputs(self._line, self._lines, watch)
        outputs.by_line = {line: times.copy() for line, times in printed.items()}
        sys.modules[self._setting.name] = module
        vars(module).update({AT: hook, "print": outputs.print})
        sys.stdout, sys.stderr = outputs, self._unheard
        self.steps_left, self._cut = steps, cut
        self.turns.clear()
        return outputs

    def _add_results(self, module: ModuleType, outputs: Outputs) -> None:
        for at, numbers in enumerate(self._setting.results(vars(module))):
            outputs.add(-at, numbers)

    def _execute(
        self, codes: Codes, namespace: dict[str, Any], outputs: Outputs, note: Note
    ) -> None:
        if not self._is_notebook:
            self._steps_before = []
            for code in codes:
                self._steps_before.append(self.steps)
                _execute_all([code], namespace)
            return
        errors: list[BaseException] = []

        def statements() -> Iterator[CodeType | Exception]:
            for cell in self._outline.cells:
                errors.clear()
                yield from (codes[unit] for unit in cell if not errors)

        displays: Any = SimpleNamespace(display=outputs.display, end_cell=lambda: None)
        for error in jupyter.run_cells(statements(), namespace, displays):
            errors.append(error)
            note(error)

    def _give_up(self, line: int, printed: Printed) -> None:
        """Once a value's turn to be printed has come, and it is wrong, the rest is no use."""
        wanted = self._order["wanted"][self._order["first"]]
        is_due = line == wanted["line"] and len(printed[line]) == self._order["turn"]
        if is_due and not is_given(printed, wanted | {"later": 0}):
            raise _Spent

    def _tick(self, steps: int, statement: int) -> bool:
        if self._cut is not None:
            self.turns[statement] += 1
            if statement in self._cut and self.turns[statement] > FEW_TURNS:
                return False
        self.steps += steps
        self.steps_left -= steps
        if self.steps_left < 0:
            raise _Spent
        return True

    def _line(self) -> int:
        """The line of the script that is running."""
        frame: FrameType | None = sys._getframe(2)
        while frame and not self.is_own(frame):
            frame = frame.f_back
        return frame.f_lineno if frame else 0


def with_changes(plain: Codes, changed: dict[int, CodeType | Exception]) -> Codes:
    codes = plain.copy()
    for unit, code in changed.items():
        codes[unit] = code
    return codes


def _execute_all(codes: Codes, namespace: dict[str, Any]) -> None:
    for code in codes:
        if isinstance(code, Exception):
            raise code.with_traceback(None)
        exec(code, namespace)
