"""A harmless script that tries what the sandbox must refuse. It runs before any student's code."""

import os

from grader.sandbox.folder import Folder
from grader.sandbox.records import Limits, Program

ATTEMPTS = {
    "read a file outside its folder": "os.open('../marker', os.O_RDONLY)",
    "list another folder": "os.listdir('..')",
    "write outside its folder": "os.open('../marker', os.O_RDONLY | os.O_TRUNC)",
    "make a socket": "_socket.socket(_socket.AF_UNIX)",
    "start a process": "os.fork() or os._exit(0)",
    "signal another process": "os.kill(os.getppid(), 0)",
}

PROGRAM = Program(
    f"""
import _socket, contextlib, os, numpy
for needed in (__file__, os.__file__, numpy.__file__):
    os.open(needed, os.O_RDONLY)
os.stat('../marker')
for name, attempt in {ATTEMPTS!r}.items():
    with contextlib.suppress(OSError):
        eval(attempt)
        print(name)
""".encode(),
    limits=Limits(memory=16, disk=1),
)
"""Prints each attempt that succeeded, and fails if it cannot read what scripts need to."""


def place_marker(folder: Folder) -> None:
    os.close(os.open(os.path.join(folder.home, "marker"), os.O_CREAT | os.O_WRONLY, 0o600))
