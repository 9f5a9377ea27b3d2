"""What goes into the sandbox and what comes out."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Limit = Literal["cpu", "wall", "memory", "output", "disk", "threads"]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What a script may use on one data set."""

    cpu: Annotated[float, Meta(gt=0, le=600, description="Seconds of CPU time.")] = 5
    wall: Annotated[float, Meta(gt=0, le=3600, description="Seconds asleep or blocked.")] = 10
    memory: Annotated[int, Meta(ge=16, le=65536, description="MB, beyond Python itself.")] = 512
    output: Annotated[int, Meta(ge=1, le=16384, description="KB printed.")] = 256
    disk: Annotated[int, Meta(ge=1, le=4096, description="MB in the script's folder.")] = 16
    threads: Annotated[int, Meta(ge=1, le=256, description="Threads alive at once.")] = 32


class Program(Struct, frozen=True):
    source: bytes
    modules: dict[str, bytes] = {}
    """Importable beside the script, by relative path."""
    probe: dict[str, Any] = {}
    """What to look for in the source: plain data, given to `rewrite.Script`."""
    limits: Limits = Limits()


class Input(Struct, frozen=True):
    """One data set, in each form that a script may receive it."""

    swap: dict[str, Any] = {}
    """Plain data, given to `rewrite.Script.begin`."""
    stdin: str = ""
    files: dict[str, str] = {}
    """Written to the script's folder before it starts, by relative path."""
    call: tuple[str, list[Any]] | None = None
    """A function to call once the script has been run as an imported module, and its arguments."""


class Crash(Struct, frozen=True):
    """An exception, reported by the script's own process and so no more trusted than its output."""

    type: str
    message: str
    file: str = ""
    """The student's module that `line` is in. Empty for the script itself."""
    line: int | None = None
    """The innermost line of the student's own code."""
    inside: str = ""
    """The library function that this line had called, such as `solve`, if it raised in one."""
    variables: dict[str, str] = {}
    """What the names on that line held: `array (4, 2)`, `tuple of 4`, `list of 4`, `float`."""


class Run(Struct, frozen=True):
    stdout: str = ""
    """Bytes that are not UTF-8 appear as backslash escapes."""
    stderr: str = ""
    """Kept for the first run of a session only."""
    status: int = 0
    """The exit status as under plain `python`, or minus the signal that ended the process."""
    crash: Crash | None = None
    limit: Limit | None = None
    line: int | None = None
    """The line of the script that was running when it passed the limit."""
    returned: Any = None
    """What `Input.call` returned, as None, booleans, numbers, strings, lists and dicts."""

    @property
    def finished(self) -> bool:
        return self.status == 0 and self.limit is None
