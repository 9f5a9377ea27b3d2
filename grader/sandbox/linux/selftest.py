"""A harmless script that tries what the sandbox must refuse. It runs before any student's code."""

import os

from grader.sandbox.records import Program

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
import _socket, os, numpy
for needed in (__file__, os.__file__, numpy.__file__):
    os.open(needed, os.O_RDONLY)
os.stat('../marker')
for name, attempt in {ATTEMPTS!r}.items():
    try:
        eval(attempt)
        print(name)
    except OSError:
        pass
""".encode()
)
"""Prints each attempt that succeeded, and fails if it cannot read what scripts need to."""


def place_marker(home: str) -> None:
    os.close(os.open(os.path.join(home, "marker"), os.O_CREAT | os.O_WRONLY, 0o600))
