"""A Jupyter notebook's code cells as one script, each line of a cell still one line."""

import re
from collections.abc import Iterator

import msgspec

from grader.errors import GraderError

RUN_THEIR_CODE = ("time", "timeit", "capture", "prun")
"""Magics that wrap Python. The rest set up the notebook or run another language."""

IGNORE = "lambda *args, **options: None"
STRUCTURE = re.compile(r"""#.*|\\.?|'''|\"\"\"|['"()\[\]{}]""")
MAGIC = re.compile(r"%([a-zA-Z]\w*)((?:\s+-[nrp]\s*\d+|\s+-[a-z]\b)*)\s*(.*)")
HELP = re.compile(r"\?.*|[\w.]+\?\??")
BARE_MAGIC = re.compile(r"(pip3?|conda) +install\b.*")
DISPLAY = re.compile(r"from\s+IPython(?:\.core)?\.display\s+import\s+(\w+(?:\s*,\s*\w+)*)")
EXPORTED = re.compile(
    rb"^([ \t]*)(get_ipython\(\)\.(?:system\(|run_line_magic\('(?!time|prun|run')))", re.MULTILINE
)


class Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class Notebook(msgspec.Struct):
    cells: list[Cell]


def notebook_code(content: bytes, most: int) -> tuple[bytes, dict[str, bytes]]:
    """The script, with a comment above each cell, and the files that `%%writefile` cells hold."""
    try:
        cells = msgspec.json.decode(content, type=Notebook).cells
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise GraderError(f"not a readable Jupyter notebook ({error}). Save it again.") from None
    if sum(len("".join(cell.source)) for cell in cells if cell.cell_type == "code") > most:
        raise GraderError(f"holds more code than the limit of {most // 2**20} MB")
    script: list[str] = []
    written = {}
    for number, cell in enumerate(cells, 1):
        text = "".join(cell.source)
        if cell.cell_type != "code" or not text.strip():
            continue
        lines = re.split(r"\r\n?|\n", text.rstrip())
        first = next(n for n, line in enumerate(lines) if line.strip())
        magic, *arguments = lines[first].split()
        if magic in ("%%writefile", "%%file") and arguments:
            written[arguments[-1].removeprefix("./")] = "\n".join(lines[first + 1 :]).encode()
        if magic.startswith("%%"):
            end = first + 1 if magic[2:] in RUN_THEIR_CODE else len(lines)
            lines[:end] = [f"# {line}" for line in lines[:end]]
        script += [f"# Cell {number}", *_python(lines), ""]
    source = "\n".join(script)
    if re.search(r"(?<![\w.])display\(", source):
        source = f"display = {IGNORE}  # built into Jupyter\n{source}"
    return source.encode(), written


def without_exported_magics(script: bytes) -> bytes:
    """Skip the calls that Jupyter's "Export as script" leaves where the magics were."""
    return EXPORTED.sub(rb"\1pass  # \2", script)


def _python(lines: list[str]) -> Iterator[str]:
    """A cell without its magics. Inside brackets or a string, `%` and `!` are ordinary Python."""
    depth, quote, continued = 0, "", False
    for line in lines:
        if not (depth or quote or continued):
            code = line.lstrip()
            line = line[: len(line) - len(code)] + _statement(code, indented=code != line)
        yield line
        at, continued = 0, False
        while found := STRUCTURE.search(line, at):
            mark, at = found[0], found.end()
            if quote and mark.startswith(("#", quote)):
                at = found.start() + (1 if mark[0] == "#" else len(quote))
                quote = quote if mark[0] == "#" else ""
            elif mark == "\\":
                continued = True
            elif not quote and mark[0] in "'\"":
                quote = mark
            elif not quote:
                depth = max(0, depth + (mark in "([{") - (mark in ")]}"))
        if len(quote) == 1 and not continued:
            quote = ""


def _statement(code: str, indented: bool) -> str:
    """The Python for a line that starts a statement."""
    magic = MAGIC.fullmatch(code)
    if magic and magic[1] in RUN_THEIR_CODE and magic[3]:
        return magic[3]
    if magic and magic[1] == "run" and (module := re.fullmatch(r"(?:\./)?(\w+)\.py\s*", magic[3])):
        return f"from {module[1]} import *"
    if shown := DISPLAY.fullmatch(code.rstrip()):
        return f"{re.sub(r'[ ,]+', ' = ', shown[1])} = {IGNORE}  # {code}"
    if magic or code.startswith("!") or HELP.fullmatch(code.rstrip()) or BARE_MAGIC.match(code):
        return f"pass  # {code}" if indented else f"# {code}"
    return code
