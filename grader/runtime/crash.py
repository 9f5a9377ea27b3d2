"""An exception, described in terms of the student's own code."""

import re
from types import FrameType, ModuleType
from typing import Any

from grader.runtime.plain import text

Files = dict[str, tuple[str, bytes]]
"""The student's files by full path: the name for `Crash.file`, and the source."""


def describe(error: BaseException, files: Files) -> dict[str, Any]:
    """The fields of a `Crash`."""
    crash: dict[str, Any] = {"type": type(error).__name__, "message": _message(error)}
    if isinstance(error, SyntaxError) and error.filename in files:
        return crash | {"file": files[error.filename][0], "line": error.lineno}
    frames = _frames(error)
    own = [i for i, (frame, _) in enumerate(frames) if frame.f_code.co_filename in files]
    if not own:
        return crash
    (frame, line), *deeper = frames[own[-1] :]
    file, source = files[frame.f_code.co_filename]
    crash |= {"file": file, "line": line, "variables": _variables(frame, source, line)}
    if deeper:
        called = deeper[0][0]
        module = str(called.f_globals.get("__name__"))
        if not module.startswith(("grader.", "importlib", "_frozen_importlib")):
            crash["inside"] = called.f_code.co_name
    return crash


def script_line(error: BaseException, path: str) -> int | None:
    """The innermost line of the script itself."""
    lines = [line for frame, line in _frames(error) if frame.f_code.co_filename == path]
    return lines[-1] if lines else None


def _frames(error: BaseException) -> list[tuple[FrameType, int]]:
    frames = []
    entry = error.__traceback__
    while entry:
        frames.append((entry.tb_frame, entry.tb_lineno or 0))
        entry = entry.tb_next
    return frames


def _message(error: BaseException) -> str:
    try:
        return text(str(error.msg if isinstance(error, SyntaxError) else error))
    except BaseException:  # a student's own __str__ can raise anything
        return ""


def _variables(frame: FrameType, source: bytes, line: int) -> dict[str, str]:
    code = b"".join(source.splitlines()[line - 1 : line]).decode(errors="replace")
    scope = {**frame.f_globals, **frame.f_locals}
    names = dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", code[:1000]))
    return {
        name: _kind(scope[name])
        for name in names
        if name in scope and not callable(scope[name]) and type(scope[name]) is not ModuleType
    }


def _kind(value: object) -> str:
    kind = type(value)
    if kind in (list, tuple):
        return f"{kind.__name__} of {len(value)}"  # type: ignore[arg-type]
    if kind.__module__.startswith(("numpy", "pandas")) and hasattr(value, "shape"):
        if kind.__name__ == "ndarray":
            return f"array {value.shape}"
        if value.shape:
            return f"{kind.__name__} {value.shape}"
    return "float" if isinstance(value, float) else kind.__name__
