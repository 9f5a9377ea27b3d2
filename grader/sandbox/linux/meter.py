"""What a confined child is using, as the kernel reports it."""

import contextlib
import fcntl
import os
import resource
import struct
import time

from grader.runtime.wire import MOST_FILES_OPEN
from grader.sandbox.records import Limit, Limits

TICK = 0.02
"""Seconds between two looks at a running script."""

_CLOCK_TICKS = os.sysconf("SC_CLK_TCK")
_NOTIF_RECV, _NOTIF_SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1


def set_limits(pid: int, limits: Limits) -> set[str]:
    """Returns the `ulimit` options by which this machine gives less than the exercise promises."""
    size = int(_read(f"/proc/{pid}/statm").split()[0]) * resource.getpagesize()
    memory = size + limits.memory * 2**20
    short = {
        option
        for option, kind, needed in (
            ("-n", resource.RLIMIT_NOFILE, MOST_FILES_OPEN),
            ("-d", resource.RLIMIT_DATA, memory),
        )
        if 0 <= resource.getrlimit(kind)[1] < needed
    }
    for option, kind, value in (
        ("-v", resource.RLIMIT_AS, memory),
        # One byte more, so that a file that was cut short is seen to be over the limit.
        ("-f", resource.RLIMIT_FSIZE, limits.disk * 2**20 + 1),
        # Only for a grader that has been suspended. `Meter` holds each run to its own limit.
        ("-t", resource.RLIMIT_CPU, int(10 * limits.cpu) + 10),
    ):
        try:
            resource.prlimit(pid, kind, (value, value))
        except PermissionError:
            short.add(option)
    # Past the machine's limit on time the child is killed, which is never taken for its own act.
    return short - {"-t"}


class Meter:
    """Watches one run. Time spent waiting for a core counts against neither limit."""

    def __init__(self, pid: int, limits: Limits) -> None:
        self._pid = pid
        self._limits = limits
        self._looked = time.monotonic()
        self._cpu_at_start: float | None = None
        self._idle = 0.0
        self.seconds = 0.0
        """What the run has been charged so far."""

    def due(self) -> bool:
        return time.monotonic() - self._looked >= TICK

    def passed(self) -> Limit | None:
        now = time.monotonic()
        # A longer gap means that the grader was held up, which is not the script's doing.
        elapsed, self._looked = min(now - self._looked, 10 * TICK), now
        fields = _stat(self._pid)
        cpu = (int(fields[11]) + int(fields[12])) / _CLOCK_TICKS
        if self._cpu_at_start is None:
            self._cpu_at_start = cpu
        if not self.runnable():
            self._idle += elapsed
        self.seconds = cpu - self._cpu_at_start + self._idle
        if cpu - self._cpu_at_start > self._limits.cpu:
            return "cpu"
        if self._idle > self._limits.wall:
            return "wall"
        return "threads" if self.threads() > self._limits.threads else None

    def threads(self) -> int:
        """Besides the main one."""
        return int(_stat(self._pid)[17]) - 1

    def runnable(self) -> bool:
        for thread in os.listdir(f"/proc/{self._pid}/task"):
            with contextlib.suppress(OSError):  # it has just ended
                if _stat(f"{self._pid}/task/{thread}")[0] == b"R":
                    return True
        return False

    def exited(self) -> bool:
        return _stat(self._pid)[0] == b"Z" and not self.threads()

    def admit_thread(self, gate: int) -> bool:
        """Let the thread that waits at the gate start, unless it would be one too many."""
        if self.threads() >= self._limits.threads:
            return False
        request = bytearray(80)
        with contextlib.suppress(FileNotFoundError):  # the call was interrupted meanwhile
            fcntl.ioctl(gate, _NOTIF_RECV, request)
            fcntl.ioctl(gate, _NOTIF_SEND, bytes(request[:8]) + struct.pack("qiI", 0, 0, _CONTINUE))
        return True


def _stat(task: int | str) -> list[bytes]:
    """The fields of proc_pid_stat(5), from the state on."""
    return _read(f"/proc/{task}/stat").rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    fd = os.open(path, os.O_RDONLY)
    try:
        return os.read(fd, 4096)
    finally:
        os.close(fd)
