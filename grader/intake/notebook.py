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
DISPLAY = re.compile(r"from\s+IPython(?:\.core)?(?:\.display)?\s+import\s+(\w+(?:\s*,\s*\w+)*)")
RUN = re.compile(r"(%run|!\s*python[\d.]*)(?:\s+-[a-z])*\s+(?:\./)?(\w+)\.py\s*")
STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
EXPORTED = re.compile(
    r"get_ipython\(\)\.(system|magic|run_line_magic|run_cell_magic)"
    rf"\(\s*((?:f?{STRING}[\s,]*)+)\)[\s;]*(?:#.*)?"
)
"""What Jupyter's export to a script puts in place of a magic."""
SIGNS = {"system": "!", "magic": "%", "run_line_magic": "%", "run_cell_magic": "%%"}
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", "'": "'", '"': '"'}


class Written(msgspec.Struct):
    """The files of `%%writefile` cells."""

    files: dict[str, bytes] = {}
    unrun: set[str] = set()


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
    written = Written()
    for number, cell in enumerate(cells, 1):
        text = "".join(cell.source)
        if cell.cell_type == "code" and text.strip():
            script += [f"# Cell {number}", *_cell(text, written), ""]
    source = "\n".join(script)
    if re.search(r"(?<![\w.])display\(", source):
        source = f"display = {IGNORE}  # built into Jupyter\n{source}"
    return source.encode(), written.files


def exported_code(content: bytes) -> tuple[bytes, dict[str, bytes]]:
    """The same for a notebook that was exported as a script."""
    text = content.decode("utf-8-sig", errors="surrogateescape")
    written = Written()
    source = "\n".join(_python(re.split(r"\r\n?|\n", text), written))
    return source.encode(errors="surrogateescape"), written.files


def _cell(text: str, written: Written) -> Iterator[str]:
    lines = re.split(r"\r\n?|\n", text.rstrip())
    first = next(n for n, line in enumerate(lines) if line.strip())
    magic, *arguments = lines[first].split()
    if magic in ("%%writefile", "%%file") and arguments:
        name = arguments[-1].removeprefix("./")
        written.files[name] = "\n".join(lines[first + 1 :]).encode(errors="surrogateescape")
        written.unrun.add(name)
    if magic.startswith("%%"):
        end = first + 1 if magic[2:] in RUN_THEIR_CODE else len(lines)
        lines[:end] = [f"# {line}" for line in lines[:end]]
    return _python(lines, written)


def _python(lines: list[str], written: Written) -> Iterator[str]:
    """A cell without its magics. Inside brackets or a string, `%` and `!` are ordinary Python."""
    depth, quote, continued = 0, "", False
    for line in lines:
        if not (depth or quote or continued):
            code = line.lstrip()
            line = line[: len(line) - len(code)] + _statement(code, code != line, written)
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


def _statement(code: str, indented: bool, written: Written) -> str:
    """The Python for a line that starts a statement."""
    if call := EXPORTED.fullmatch(code):
        words = [
            re.sub(r"\\(.)", lambda m: ESCAPES.get(m[1], m[0]), text.removeprefix("u")[1:-1])
            for text in re.findall(STRING, call[2])
        ]
        code = SIGNS[call[1]] + " ".join(" ".join(words[:2]).removeprefix("%").splitlines())
        if call[1] == "run_cell_magic" and not indented:
            lines = list(_cell("\n".join([code, *words[2:]]), written))
            return "\n".join(lines[1:] if words[0] in RUN_THEIR_CODE else lines[:1])
        if call[1] == "run_cell_magic":
            return call[0] if words[0] in RUN_THEIR_CODE else f"pass  # {code}"
    magic = MAGIC.fullmatch(code)
    if magic and magic[1] in RUN_THEIR_CODE and magic[3]:
        return magic[3]
    if run := RUN.fullmatch(code):
        name = f"{run[2]}.py"
        if name in written.unrun and not indented:
            # In place, since an import would skip what is under `if __name__ == "__main__"`.
            written.unrun.remove(name)
            return f"# {code}\n{written.files[name].decode(errors='surrogateescape')}"
        if run[1] == "%run" or name in written.files:
            return f"from {run[2]} import *"
    if shown := DISPLAY.fullmatch(code.rstrip()):
        return f"{re.sub(r'[ ,]+', ' = ', shown[1])} = {IGNORE}  # {code}"
    if magic or code.startswith("!") or HELP.fullmatch(code.rstrip()) or BARE_MAGIC.match(code):
        return f"pass  # {code}" if indented else f"# {code}"
    return code
