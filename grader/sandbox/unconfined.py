"""Running scripts in plain subprocesses, with time and output limits only. Works on any system."""

import contextlib
import os
import queue
import subprocess
import threading
import time
from typing import IO, Any

from grader.runtime import wire
from grader.sandbox import launch
from grader.sandbox.folder import Folder
from grader.sandbox.records import Input, Program, Run
from grader.sandbox.transcript import Lost, Transcript

_START_UP = 120
"""Seconds for Python and the packages to load."""


class Unconfined:
    def __init__(self, setup: dict[str, Any]) -> None:
        self._setup = setup
        self._lock = threading.Lock()
        self._closed = False
        self._children: list[Child] = []

    def child(self, program: Program, retrying: bool) -> "Child":
        with self._lock:
            if self._closed:
                raise Lost("it was closed")
            child = Child(program, self._setup)
            self._children = [*(other for other in self._children if not other.closed), child]
        return child

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for child in self._children:
            child.close()


class Child:
    """Threads move the bytes, since Windows cannot poll a pipe."""

    def __init__(self, program: Program, setup: dict[str, Any]) -> None:
        self.folder = Folder()
        self.transcript = Transcript(program, self.folder.path)
        self.closed = False
        self._limits = limits = program.limits
        self._greeting = wire.pack((setup, self.folder.path, limits.cpu, limits.wall))
        self._heard: queue.Queue[tuple[bytearray, bytes]] = queue.Queue(64)
        os.mkdir(self.folder.home, 0o700)
        try:
            os.mkdir(self.folder.path)
            self._process = subprocess.Popen(
                launch.command("runtime.watched"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=self.folder.path,
                env=launch.environment(),
                # Ctrl-C is for the grader. In the script it would look like the script's crash.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except BaseException:
            self.folder.remove()
            raise
        self._open_pipes = 2
        _start(self._listen, self._process.stdout, self.transcript.stdout)
        _start(self._listen, self._process.stderr, self.transcript.stderr)

    def run(self, data: Input) -> Run:
        self.folder.changed = True
        self.folder.fill(self.transcript.files(data))
        _start(self._tell, self._process.stdin, self._greeting + self.transcript.order(data))
        self._greeting = b""
        ending = self._follow()
        if self.closed:
            raise Lost("it was closed")
        return self.transcript.close(ending)

    def close(self) -> None:
        self.closed = True
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        self.folder.remove()

    def _follow(self) -> Run:
        # The child watches its own clocks, but cannot while a call to C holds the interpreter.
        allowed = self._limits.cpu + self._limits.wall + 1
        deadline = time.monotonic() + (allowed if self.transcript.started else _START_UP)
        silent = 0
        while time.monotonic() < deadline:
            exited = self._process.poll() is not None
            heard = self._hear(0.05)
            if ending := self.transcript.ending():
                if ending.limit != "output":
                    self._finish_stderr()
                return ending
            # A program that the script started may hold the pipes open after the script has gone.
            silent = 0 if heard or not exited else silent + 1
            if self.closed or (exited and (not self._open_pipes or silent > 20)):
                return self.transcript.death(self._process.wait())
            if self.transcript.started:
                deadline = min(deadline, time.monotonic() + allowed)
        return Run(limit="cpu")

    def _finish_stderr(self) -> None:
        stderr = self.transcript.stderr
        deadline = time.monotonic() + 2
        while wire.END_OF_STDERR not in stderr and time.monotonic() < deadline:
            self._hear(0.05, only=stderr)
        stderr[:] = stderr.partition(wire.END_OF_STDERR)[0]

    def _hear(self, patience: float, only: bytearray | None = None) -> bool:
        try:
            buffer, data = self._heard.get(timeout=patience)
        except queue.Empty:
            return False
        if only is None or buffer is only:
            buffer += data
        self._open_pipes -= not data
        return True

    def _listen(self, pipe: IO[bytes], buffer: bytearray) -> None:
        with pipe:
            while not self.closed:
                data = os.read(pipe.fileno(), 2**16)
                while not self.closed:
                    with contextlib.suppress(queue.Full):
                        self._heard.put((buffer, data), timeout=0.1)
                        break
                if not data:
                    return

    def _tell(self, pipe: IO[bytes], order: bytes) -> None:
        with contextlib.suppress(OSError, ValueError):  # its end is seen on the other pipes
            pipe.write(order)
            pipe.flush()


def _start(target: Any, *arguments: Any) -> None:
    threading.Thread(target=target, args=arguments, daemon=True).start()
