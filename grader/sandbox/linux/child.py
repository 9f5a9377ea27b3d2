"""Following one confined child through its runs: its output, its calls and its limits."""

import _socket
import contextlib
import os
import re
import select
import signal
import time
from collections.abc import Callable

from grader.sandbox.linux import slots
from grader.sandbox.linux.broker import Broker
from grader.sandbox.linux.meter import TICK, Meter, set_limits
from grader.sandbox.linux.slots import Slot
from grader.sandbox.records import Input, Limit, Program, Run
from grader.sandbox.transcript import Lost, Transcript

_CHUNK = 2**16
_LAST_WORDS = 1.0
"""Seconds that a child past a limit has in which to say where it was."""


class Child:
    """One confined process, for one program."""

    def __init__(
        self,
        slot: Slot,
        program: Program,
        readable: dict[str, bool],
        release: Callable[[Slot, bool], None],
    ) -> None:
        self.folder = slot.folder
        self.transcript = Transcript(program, slot.folder.path)
        self.pid, self._channels = slot.take_child()
        self._release = release
        self._slot = slot
        self._limits = program.limits
        self._reusable = True
        self._hung_up = False
        self._broker = Broker(self.pid, slot.folder, readable)
        self._poll = select.poll()
        stdout, stderr, broker, orders = self._channels
        self._buffers = {stdout: self.transcript.stdout, stderr: self.transcript.stderr}
        for fd in (stdout, stderr, broker.fileno(), orders.fileno()):
            os.set_blocking(fd, False)
        for fd in (stdout, stderr, broker.fileno()):
            self._poll.register(fd, select.POLLIN)
        # A child that died while it waited may have passed its id on to a stranger.
        if any(event & select.POLLHUP for _, event in self._poll.poll(0)):
            self._drain(stderr)
            self.transcript.death(0)
        if slot.gate is not None:
            self._poll.register(slot.gate, select.POLLIN)
        set_limits(self.pid, program.limits)

    def run(self, data: Input) -> Run:
        reusable, self._reusable = self._reusable, False
        self._broker.close()
        self.folder.fill(self.transcript.files(data))
        meter = Meter(self.pid, self._limits)
        ending = self._follow(memoryview(self.transcript.order(data)), meter)
        if ending is None:
            ending, reusable = self._death(), False
        elif ending.limit and not ending.status:
            ending = Run(limit=ending.limit, line=self._running_line(meter, ending.limit))
        self._drain(self._channels.stderr)
        if not ending.limit and self._over_disk():
            ending = Run(limit="disk", line=_script_line(ending))
        if not ending.finished and self.folder.changed and self._disk_is_full():
            raise Lost(f"no space is left in {os.path.dirname(self.folder.home)}")
        self._reusable = reusable
        return self.transcript.close(ending)

    def close(self) -> None:
        self._broker.close()
        self._release(self._slot, self._reusable)

    def _follow(self, order: memoryview, meter: Meter) -> Run | None:
        """Serve the child until the run ends. None if the process does."""
        while True:
            if order:
                order = self._send(order)
            for fd, event in self._poll.poll(1 if order or self._hung_up else TICK * 1000):
                if limit := self._attend(fd, event, meter):
                    return Run(limit=limit)
            if ending := self.transcript.ending():
                return ending
            if (self._hung_up or meter.due()) and meter.exited():
                return None
            if meter.due() and (limit := "disk" if self._over_disk() else meter.passed()):
                return Run(limit=limit)

    def _send(self, order: memoryview) -> memoryview:
        """Send what fits, and return the rest. A script may have stopped its process listening."""
        try:
            return order[self._channels.orders.send(order, _socket.MSG_NOSIGNAL) :]
        except BlockingIOError:
            return order
        except ConnectionError:
            return order[:0]

    def _attend(self, fd: int, event: int, meter: Meter) -> Limit | None:
        if fd in self._buffers and event & select.POLLIN:
            with contextlib.suppress(BlockingIOError):  # a script can read its own pipe
                self._buffers[fd] += os.read(fd, _CHUNK)
        elif event & select.POLLHUP:
            self._poll.unregister(fd)
            self._hung_up = True
        elif fd == self._slot.gate:
            return "threads" if event & select.POLLIN and not meter.admit_thread(fd) else None
        else:
            return self._serve_call()
        return None

    def _serve_call(self) -> Limit | None:
        socket = self._channels.broker
        try:
            request = socket.recv(3 * 4096)
        except ConnectionError:
            return None
        reply, fd = self._broker.answer(request)
        try:
            if self._broker.due() and self._over_disk():
                return "disk"
            with contextlib.suppress(OSError):  # it is not listening for answers
                slots.send(socket, reply, [] if fd is None else [fd])
        finally:
            if fd is not None:
                os.close(fd)
        return None

    def _drain(self, fd: int) -> None:
        with contextlib.suppress(BlockingIOError):
            for _ in range(16):  # a pipe holds 16 pages, of at most 64 KB
                if not (data := os.read(fd, _CHUNK)):
                    return
                self._buffers[fd] += data

    def _death(self) -> Run:
        self._drain(self._channels.stdout)
        self._drain(self._channels.stderr)
        ending = self.transcript.ending()
        status = self._slot.exit_status()
        if not ending and -status in {signal.SIGKILL, signal.SIGTERM} - self._broker.signals_sent:
            raise Lost("its process was killed")
        self.transcript.spent = True
        return ending or self.transcript.death(status)

    def _running_line(self, meter: Meter, limit: Limit) -> int | None:
        """Have faulthandler name the line, which it can even inside a call to C. The child ends."""
        deadline = time.monotonic() + _LAST_WORDS
        # Once nobody reads, a script that floods comes to rest on the line that prints.
        while limit == "output" and meter.runnable() and time.monotonic() < deadline:
            time.sleep(0.001)
        os.kill(self.pid, signal.SIGXCPU)
        dump = b""
        orders = self._channels.orders
        orders.settimeout(_LAST_WORDS)
        deadline = time.monotonic() + _LAST_WORDS
        with contextlib.suppress(OSError):
            while len(dump) < 2**20 and time.monotonic() < deadline and (data := orders.recv(4096)):
                dump += data
        found = re.search(rb'/work/solution\.py", line (\d{1,9})', dump)
        return self.transcript.line(int(found[1])) if found else None

    def _over_disk(self) -> bool:
        return self._broker.over(self._limits.disk * 2**20)

    def _disk_is_full(self) -> bool:
        disk = os.statvfs(self.folder.path)
        return disk.f_bavail * disk.f_frsize < 2**16 or (disk.f_files > 0 and not disk.f_favail)


def _script_line(run: Run) -> int | None:
    return run.crash.line if run.crash and not run.crash.file else None
