"""One script or notebook, with the student's own modules that it imports."""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.errors import GraderError
from grader.files import read_bytes
from grader.submission import Submission

MOST_CODE = 2 * 2**20
"""Bytes in a script and its modules together."""
MOST_FILE = 32 * 2**20
"""Bytes in a file as saved. A notebook is mostly its pictures."""

LIBRARIES = sys.stdlib_module_names | {
    *("numpy", "scipy", "pandas", "matplotlib", "sklearn", "statsmodels", "sympy", "mpmath")
}
"""Never taken from beside a script: a stray `random.py` must not change anyone's grade."""

SIGNATURES: dict[bytes | tuple[bytes, ...], str] = {
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    b"\xd0\xcf\x11\xe0": "a Word or Excel document",
    b"PK\x03\x04": "a zip archive, or a Word or Excel document",
    (b"\x1f\x8b", b"Rar!", b"7z\xbc\xaf"): "an archive",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "a picture",
    (b"\xff\xfe", b"\xfe\xff"): "UTF-16 text",
    (b"<!DOCTYPE", b"<!doctype", b"<html"): "a web page",
}

IMPORT = re.compile(
    r"\bfrom[ \t]+([\w.]+)[ \t]+import\b[ \t]*(\([^()]*\)|[^\n#;]*)|\bimport[ \t]+([^\n#;]+)"
)

Neighbours = Callable[[str], bytes | None]
"""Reads a file of the same student by its path from the script, or gives None if there is none."""


class EmptyFileError(GraderError):
    """A file with no code in it, which counts as not handed in."""


def read_submission(path: Path) -> Submission:
    """The script or notebook at `path`, with the modules that it imports from beside it."""

    def neighbour(name: str) -> bytes | None:
        file = path.parent / name
        if file.is_file() and file.resolve().is_relative_to(path.parent.resolve()):
            return read_bytes(file, MOST_CODE)
        return None

    content = read_bytes(path, MOST_FILE)
    try:
        return as_submission(path.stem, path.name, content, neighbour)
    except GraderError as error:
        raise type(error)(f"{path}: {error}") from None


def as_submission(student: str, file: str, content: bytes, neighbour: Neighbours) -> Submission:
    """Turn a saved file into code to run. An error gives the cause, without the file's name."""
    source, written = _code(file, content)
    modules: dict[str, bytes] = {}
    unread = [("", source)]
    size = len(source)
    while unread and size <= MOST_CODE:
        for name in _imported(*unread.pop()):
            if name in modules or name == file:
                continue
            if (module := written[name] if name in written else neighbour(name)) is not None:
                modules[name] = module
                unread.append((name, module))
                if (size := size + len(module)) > MOST_CODE:
                    break
    if size > MOST_CODE:
        raise GraderError(f"holds more code than the limit of {MOST_CODE // 2**20} MB")
    return Submission(student, source, file, dict(sorted(modules.items())))


def _code(file: str, content: bytes) -> tuple[bytes, dict[str, bytes]]:
    """The script in a file, and the modules that a notebook's cells write."""
    bare = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not bare:
        raise EmptyFileError("the file is empty")
    seems = next((kind for start, kind in SIGNATURES.items() if bare.startswith(start)), None)
    if seems or b"\0" in content:
        raise GraderError(
            f"seems to be {seems or 'a binary file'}, not a Python script. "
            "Save the code as plain UTF-8 text in a .py file."
        )
    if file.lower().endswith(".ipynb") or (bare.startswith(b"{") and b'"nbformat"' in bare):
        from grader.intake.notebook import notebook_code

        source, written = notebook_code(bare, MOST_CODE)
        if not source:
            raise EmptyFileError("the notebook has no code in it")
        return source, written
    if b"get_ipython()" in content:
        from grader.intake.notebook import exported_code

        return exported_code(content)
    return content, {}


def _imported(path: str, source: bytes) -> Iterator[str]:
    """The files that the code at `path` might import.

    Searching the text finds too many, which is harmless, and no parser sees untrusted code.
    """
    text = re.sub(r"\r\n?", "\n", source.decode(errors="replace")).replace("\\\n", " ")
    for origin, members, plain in IMPORT.findall(text):
        listed = re.sub(r"#.*|[()]", "", members or plain).split(",")
        names = [words[0] for item in listed if (words := item.split())]
        dots = len(origin) - len(origin.lstrip("."))
        package = path.split("/")[:-dots] if dots else []
        for name in names:
            parts = package + [part for part in f"{origin}.{name}".split(".") if part][:16]
            for depth, part in enumerate(parts, 1):
                if parts[0] in LIBRARIES or not part.isidentifier() or len(part) > 60:
                    break
                yield "/".join(parts[:depth]) + ".py"
                yield "/".join(parts[:depth]) + "/__init__.py"
