"""The host in a plain subprocess, on any system, with a thread that watches the clock."""

import _thread
import math
import os
import sys
import time
from types import FrameType

from grader.instrument.script import Script
from grader.runtime import imports, wire
from grader.runtime.host import Call, Host, Report

_TICK = 0.05


def main() -> None:
    orders = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    setup, folder, cpu, wall = wire.receive(orders)
    imports.prepare(setup)
    _WatchedHost(folder, cpu, wall).serve(orders)
    os._exit(0)


class _WatchedHost(Host):
    def __init__(self, folder: str, cpu: float, wall: float) -> None:
        self._began = math.inf
        self._stderr = os.dup(2)
        # The thread must be running by the time that the host counts what is not the script's.
        running = _thread.allocate_lock()
        running.acquire()
        _thread.start_new_thread(self._watch, (running, _thread.get_ident(), cpu, wall))
        running.acquire()
        super().__init__(folder)

    def run(self, script: Script, call: Call) -> Report:
        self._began = time.process_time()
        return super().run(script, call)

    def report(self, report: Report) -> None:
        self._began = math.inf
        if "facts" not in report:
            os.write(self._stderr, wire.END_OF_STDERR)
        super().report(report)

    def _watch(self, running: _thread.LockType, main_thread: int, cpu: float, wall: float) -> None:
        running.release()
        idle, watched = 0.0, self._began
        while True:
            before = time.process_time()
            time.sleep(_TICK)
            now = time.process_time()
            if watched != self._began:
                idle, watched = 0.0, self._began
            # A script that waits for a core still gets some of it; a sleeper gets almost none.
            if watched != math.inf and now - before < _TICK / 50:
                idle += _TICK
            busy = now - watched
            if busy > cpu or idle > wall:
                line = _line(sys._current_frames()[main_thread], self.path)
                self.report({"limit": "cpu" if busy > cpu else "wall", "line": line})
                os._exit(1)


def _line(frame: FrameType | None, path: str) -> int | None:
    while frame and frame.f_code.co_filename != path:
        frame = frame.f_back
    return frame.f_lineno if frame else None
