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


class Sandbox:
    """Runs programs with numpy and `packages`. Safe to use from many threads at once."""

    def __init__(
        self, packages: tuple[str, ...] = (), *, confined: bool = True, private: Sequence[Path] = ()
    ) -> None:
        self._children: _Children
        self._testing = threading.Lock()
        self._trusted = not confined
        if not confined:
            from grader.sandbox.unconfined import Unconfined

            self._children = Unconfined(locate(packages))
            return
        if sys.platform != "linux" or os.uname().machine not in ("x86_64", "aarch64"):
            raise SandboxError(f"Code can be confined only on Linux, x86-64 or arm64. {_WAY_OUT}")
        from grader.sandbox.linux.confined import Confined

        try:
            self._children = Confined(locate(packages), private)
        except OSError as error:
            raise SandboxError(f"The sandbox could not start: {error}. {_WAY_OUT}") from None

    def session(self, program: Program, first: Input) -> Session:
        self.verify()
        return Session(lambda retrying: self._children.child(program, retrying), first)

    def verify(self) -> None:
        """Raise SandboxError unless the self-test passes. The first session calls this."""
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
        """End every process and remove every folder. Running sessions raise SandboxError."""
        self._children.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _self_test_child(self, retrying: bool) -> _Child:
        child = self._children.child(selftest.PROGRAM, retrying)
        try:
            selftest.place_marker(child.folder.home)
        except BaseException:
            child.close()
            raise
        return child
