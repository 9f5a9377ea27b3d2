"""Running scripts in confined children of the fork server."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.errors import SandboxError
from grader.runtime import wire
from grader.sandbox.linux import kernel, policy, readable
from grader.sandbox.linux.child import Child
from grader.sandbox.linux.slots import Server, Slot
from grader.sandbox.records import Program
from grader.sandbox.transcript import Lost


def landlock_abi() -> int:
    """The version of Landlock to use: the kernel's, unless GRADER_LANDLOCK names a lower one."""
    cap = os.environ.get("GRADER_LANDLOCK", "")
    if cap and not cap.isdecimal():
        raise SandboxError(f"GRADER_LANDLOCK must be a version number or 0, not {cap!r}.")
    return min(kernel.landlock_abi(), int(cap)) if cap else kernel.landlock_abi()


class Confined:
    """The server and its slots. A slot is added whenever all are in use."""

    def __init__(self, setup: dict[str, Any], private: Sequence[Path]) -> None:
        abi = landlock_abi()
        self._readable, listings = readable.survey(setup["listings"], private)
        self._setup = setup | policy.compiled(abi > 0)
        self._setup |= {"landlock": abi, "readable": self._readable, "listings": listings}
        self._lock = threading.Lock()
        self._closed = False
        self._imports: set[int] = set()
        self._servers = [Server(self._setup)]
        self._busy: set[Slot] = set()
        self._idle = [self._new_slot()]

    def child(self, program: Program, retrying: bool) -> Child:
        wanted = {i for i, word in enumerate(wire.COMMON_IMPORTS) if word in program.source}
        with self._lock:
            if self._closed:
                raise Lost("it was closed")
            self._imports = self._imports | wanted
            # Whatever ended one process is likely to have ended the idle ones too.
            while retrying and self._idle:
                self._idle.pop().close()
            slot = self._idle.pop(0) if self._idle else self._new_slot()
            self._busy.add(slot)
        try:
            return Child(slot, program, self._readable, self._release)
        except BaseException:
            self._release(slot, reuse=False)
            raise

    def _release(self, slot: Slot, reuse: bool) -> None:
        try:
            if reuse:
                slot.order_child(self._imports)
                slot.folder.fill({})
        except OSError:
            reuse = False
        with self._lock:
            self._busy.discard(slot)
            if reuse and not self._closed:
                self._idle.append(slot)
                return
        slot.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            servers, idle, busy = self._servers, self._idle, list(self._busy)
            self._servers, self._idle = [], []
        for slot in idle:
            slot.close()
        for slot in busy:
            slot.interrupt()
        for server in servers:
            server.close(patience=0.5)
        for slot in idle + busy:
            slot.folder.remove()

    def _new_slot(self) -> Slot:
        try:
            return Slot(self._servers[-1])
        except ConnectionError:
            # The old one is reaped at the end: its keepers, in its process group, carry on.
            self._servers.append(Server(self._setup))
            return Slot(self._servers[-1])
