"""Following one confined child through its runs: its output, its calls and its limits."""

import _socket
import contextlib
import os
import re
import select
import signal
import time
from collections.abc import Callable

from msgspec.structs import replace

from grader.runtime import wire
from grader.sandbox.linux import slots
from grader.sandbox.linux.broker import Broker
from grader.sandbox.linux.meter import TICK, Meter, set_limits
from grader.sandbox.linux.slots import Slot
from grader.sandbox.machine import Lost, may_have_lacked, no_space
from grader.sandbox.packages import Libraries
from grader.sandbox.records import Input, Limit, Limits, Program, Run
from grader.sandbox.transcript import RENDER, Transcript

_CHUNK = 2**16
_RENDERING = Limits(cpu=5, wall=1)
_CHATTY = 100
"""After this many reads in a run, lines are left to gather, which is faster for both sides."""
_LAST_WORDS = 1.0
"""Seconds that a child past a limit has in which to say where it was."""


class Child:
    """One confined process, for one program."""

    def __init__(
        self,
        slot: Slot,
        program: Program,
        libraries: Libraries,
        readable: dict[str, bool],
        release: Callable[[Slot, bool], None],
    ) -> None:
        self.folder = slot.folder
        self.transcript = Transcript(program, slot.folder.path, libraries)
        self.pid, self._channels = slot.take_child()
        self._release = release
        self._slot = slot
        self._program = program
        self._limits = program.limits
        self._reusable = True
        self._hung_up = self._trickling = False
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
        self._short = set_limits(self.pid, program.limits)

    def run(self, data: Input) -> Run:
        self._broker.close()
        self.folder.fill(self.transcript.files(data))
        return self._exchange(self.transcript.order(data), self._limits)

    def render(self) -> Run:
        return self._exchange(RENDER, replace(_RENDERING, threads=self._limits.threads))

    def _exchange(self, order: bytes, limits: Limits) -> Run:
        reusable, self._reusable = self._reusable, False
        meter = Meter(self.pid, limits)
        ending = self._follow(memoryview(order), meter)
        if ending is None:
            ending, reusable = self._death(), False
        elif ending.limit and not ending.status:
            ending = self._stop(meter, ending.limit)
        self._drain(self._channels.stderr)
        if not ending.limit and self._over_disk():
            ending = Run(limit="disk", line=_script_line(ending))
        self._check_machine(ending)
        self._reusable = reusable
        if (seconds := round(meter.seconds, 1)) != ending.seconds:
            ending = replace(ending, seconds=seconds)
        return self.transcript.close(ending)

    def _check_machine(self, run: Run) -> None:
        short = self._short if self.folder.changed else self._short - {"-f"}
        if short and may_have_lacked(self._program, run):
            option = min(short)
            raise Lost(f"this machine's `ulimit {option}` is below what the exercise allows")
        if self.folder.changed and run.limit != "disk":
            failed = not run.finished or run.failed_cells
            if self._broker.starved or (failed and not self._has_room()):
                raise no_space(self.folder.path)

    def close(self) -> None:
        self._broker.close()
        self._release(self._slot, self._reusable)

    def _follow(self, order: memoryview, meter: Meter) -> Run | None:
        """Serve the child until the run ends. None if the process does."""
        turns = 0
        while True:
            turns += 1
            if turns > _CHATTY and self._trickling:
                time.sleep(0.0005)
            self._trickling = False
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
                self._buffers[fd] += (data := os.read(fd, _CHUNK))
                self._trickling = len(data) < _CHUNK // 4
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

    def _stop(self, meter: Meter, limit: Limit) -> Run:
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
        self._drain(self._channels.stdout)
        # Each thread's innermost frame comes first, and the main thread comes last.
        script = re.escape(wire.script_name(self._program.modules).encode())
        lines = re.findall(rb'/work/%b", line (\d{1,9})' % script, dump) or [0]
        outer = re.findall(rb'/work/%b", line (\d{1,9}) in <module>' % script, dump) or [0]
        line = self.transcript.line
        return Run(limit=limit, line=line(int(lines[0])), outer_line=line(int(outer[-1])))

    def _over_disk(self) -> bool:
        return self._broker.over(self._limits.disk * 2**20)

    def _has_room(self) -> bool:
        """Whether the disk, or the user's quota, has what the exercise promises."""
        try:
            with open(os.path.join(self.folder.home, "room"), "wb") as file:
                os.unlink(file.name)
                os.posix_fallocate(file.fileno(), 0, min(self._limits.disk, Limits().disk) * 2**20)
        except OSError:
            return False
        return True


def _script_line(run: Run) -> int | None:
    return run.crash.line if run.crash and not run.crash.file else None
