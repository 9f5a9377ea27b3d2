"""The runner in a plain subprocess, on any system, with a thread that watches the clock."""

import _thread
import os
import sys
import time
from types import FrameType

from grader.sandbox.inside import imports, wire
from grader.sandbox.inside.runner import Runner


def main() -> None:
    orders = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    setup, folder, cpu, wall = wire.receive(orders)
    imports.prepare(setup)
    started = (float("inf"), float("inf"))
    main_thread = _thread.get_ident()
    watching = _thread.allocate_lock()

    def start() -> None:
        nonlocal started
        started = (time.process_time(), time.monotonic())

    def watch() -> None:
        watching.release()
        while True:
            time.sleep(0.05)
            busy = time.process_time() - started[0]
            if busy > cpu or time.monotonic() - started[1] - busy > wall:
                line = _line(sys._current_frames()[main_thread], runner.path)
                runner.report({"limit": "cpu" if busy > cpu else "wall", "line": line})
                os._exit(1)

    # The runner must count this thread among those that were there before the script.
    watching.acquire()
    _thread.start_new_thread(watch, ())
    watching.acquire()
    runner = Runner(folder)
    runner.serve(orders, start)
    os._exit(0)


def _line(frame: FrameType | None, path: str) -> int | None:
    while frame and frame.f_code.co_filename != path:
        frame = frame.f_back
    return frame.f_lineno if frame else None
