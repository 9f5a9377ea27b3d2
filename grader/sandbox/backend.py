"""The sandbox as the rest of the grader sees it: sessions, with lost work retried."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, Self

from msgspec.structs import replace

from grader.errors import SandboxError
from grader.sandbox.folder import Folder
from grader.sandbox.linux import selftest
from grader.sandbox.packages import locate
from grader.sandbox.records import Input, Program, Run
from grader.sandbox.transcript import Lost, Transcript

_ATTEMPTS = 3
_WAY_OUT = "For code that you trust, such as your own, use --no-sandbox."


class _Child(Protocol):
    folder: Folder
    transcript: Transcript

    def run(self, data: Input) -> Run: ...
    def close(self) -> None: ...


class _Children(Protocol):
    def child(self, program: Program, retrying: bool) -> _Child: ...
    def close(self) -> None: ...


class Session:
    """One program in a process of its own. `first` is complete before other data is sent."""

    def __init__(self, start: Callable[[bool], _Child], first: Input) -> None:
        self._start = start
        self._child: _Child | None = None
        self.facts: Any = None
        self.first = self._run(first)

    def run(self, inputs: Sequence[Input]) -> list[Run]:
        """A run for each input, up to the first that passes a limit."""
        runs = []
        for data in inputs:
            runs.append(replace(self._run(data), stderr=""))
            if runs[-1].limit:
                break
        return runs

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, data: Input) -> Run:
        for failures in range(_ATTEMPTS):
            try:
                self._child = child = self._child or self._start(failures > 0)
                run = child.run(data)
            except BaseException as error:
                self.close()
                if not isinstance(error, Lost | OSError):
                    raise
                reason = getattr(error, "strerror", None) or str(error)
                continue
            if self.facts is None:
                self.facts = child.transcript.facts
            if child.transcript.spent:
                self.close()
            return run
        raise SandboxError(f"The sandbox could not run the script: {reason}.")


class Backend(Protocol):
    """Runs any program. Safe to use from many threads at once."""

    confined: bool

    def session(self, program: Program, first: Input) -> Session: ...

    def verify(self) -> None:
        """Raise SandboxError unless the self-test passes. The first session calls this."""

    def close(self) -> None:
        """End every process and remove every folder. Running sessions raise SandboxError."""


def open_backend(confined: bool = True, private: Sequence[Path] = ()) -> Backend:
    """`private` names folders that scripts must not read even if they lie inside Python's own."""
    if confined and (sys.platform != "linux" or os.uname().machine not in ("x86_64", "aarch64")):
        raise SandboxError(f"Code can be confined only on Linux, x86-64 or arm64. {_WAY_OUT}")
    return _Processes(confined, private)


class _Processes:
    """The back end that gives each program a process on this machine."""

    def __init__(self, confined: bool, private: Sequence[Path]) -> None:
        self.confined = confined
        self._private = private
        self._opening, self._testing = threading.Lock(), threading.Lock()
        self._trusted = not confined
        self._closed = False
        self._opened: dict[tuple[str, ...], _Children] = {}
        self._children(())

    def session(self, program: Program, first: Input) -> Session:
        self.verify()
        children = self._children(program.packages or ())
        return Session(lambda retrying: children.child(program, retrying), first)

    def _children(self, packages: tuple[str, ...]) -> _Children:
        with self._opening:
            if packages not in self._opened:
                if self._closed:
                    raise SandboxError("The sandbox could not run the script: it was closed.")
                self._opened[packages] = self._open(locate(packages))
            return self._opened[packages]

    def _open(self, setup: dict[str, Any]) -> _Children:
        if not self.confined:
            from grader.sandbox.unconfined import Unconfined

            return Unconfined(setup)
        from grader.sandbox.linux.confined import Confined

        try:
            return Confined(setup, self._private)
        except OSError as error:
            raise SandboxError(f"The sandbox could not start: {error}. {_WAY_OUT}") from None

    def verify(self) -> None:
        with self._testing:
            if self._trusted:
                return
            try:
                with Session(self._self_test_child, Input()) as session:
                    run = session.first
            except SandboxError as error:
                raise SandboxError(f"{error} {_WAY_OUT}") from None
            if run.stdout:
                broken = ", ".join(run.stdout.splitlines())
                raise SandboxError(f"The sandbox does not hold: a script can {broken}. {_WAY_OUT}")
            if not run.finished:
                reason = run.crash.message if run.crash else run.limit or f"status {run.status}"
                raise SandboxError(f"The sandbox failed its self-test: {reason}. {_WAY_OUT}")
            self._trusted = True

    def close(self) -> None:
        with self._opening:
            self._closed = True
        for children in self._opened.values():
            children.close()

    def _self_test_child(self, retrying: bool) -> _Child:
        child = self._children(()).child(selftest.PROGRAM, retrying)
        try:
            selftest.place_marker(child.folder.home)
        except BaseException:
            child.close()
            raise
        return child
