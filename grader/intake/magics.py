"""A notebook's cells as plain Python, line for line.

IPython finds its own syntax and turns it into calls that hold strings. Code in a string cannot
have its data swapped, so each call is then turned into the Python that it would run. What needs
help at run time calls `__jupyter__`, from `runtime/jupyter.py`. All other magics do nothing.
"""

import ast
import posixpath
import re

MOST_SCANNED = 600_000
"""About the characters that IPython may read for one notebook, as it rereads a cell after each
magic. Magics past that stay as typed, so only their own cells fail."""
LONGEST_SCANNED = 400
"""IPython's time grows with the square of a line's length, so it is not shown longer ones."""
LONG_LINE = "__long_line__"

TIMERS = ("time", "timeit", "prun", "memit", "lprun", "mprun", "snakeviz", "pyinstrument")
"""Magics that measure the Python which follows them."""
PYLAB = (
    "import numpy, matplotlib; import numpy as np; import matplotlib.pyplot as plt; "
    "from matplotlib import mlab, pylab, pyplot; from matplotlib.pylab import *; "
    "from numpy import *; figsize = __jupyter__.ignore"
)

IS_CODE = re.compile(r"\s*[^\s#]")
MAY_BE_MAGIC = re.compile(r"""[ \t]*+[%!?,;/]|[^='"#]*+=[ \t]*+[%!]|[^#?]*+\?\??[ \t]*+$""")
PROMPT = re.compile(r"[ \t]*+(>>>|In \[\d+\]: )")
AUTOMAGIC = re.compile(
    r"(?:cat|cd|clear|conda|config|cp|env|hist|history|ll|load|load_ext|ls|lsmagic|mamba|man"
    r"|matplotlib|mkdir|more|mv|pip|precision|pwd|pylab|reset|rm|rmdir|run|time|timeit|uv|who|whos)"
    r"(?:\s*+$|\s++(?![=,:(\[]|[-+*/%@&|^]{1,2}=))"
)
"""A magic without its `%`, which Jupyter allows where it is a cell's only line."""
INSTALL = re.compile(r"(?:pip3?|conda) +install\b")
STRING = r"""u?(?:'(?>(?:[^'\\\0]|\\[\\'"nrtxuU])*)'|"(?>(?:[^"\\\0]|\\[\\'"nrtxuU])*)")"""
CALL = re.compile(
    rf"(?P<indent>[ \t]*+)(?P<target>[^=#'\"]++=\s*+)?get_ipython\(\)\.(?P<method>\w+)"
    rf"\(\s*+(?P<strings>(?:{STRING}[\s,]*+){{1,3}})\)[\s;]*+(?:#.*)?"
)
OPTIONS = re.compile(r"(?>(?:\s*+(?:-[nrpsflTDv]\s*+[\w.]+|--?[a-z][a-z-]*+)(?!\S))*)\s*+")
COMPOUND = re.compile(r"(?:for|while|if|with|def|class|try|async)\b")
PYTHON = re.compile(r"\s*+(?:i?python[\d.]*|\{sys\.executable\})(?=\s|$)")
PYTHON_FILE = re.compile(r"""(?>(?:\s*+-\w+)*)\s*+["']?([^\s"']++)""")


class Translator:
    """Translates the cells of one notebook, and notes the Python files that they use."""

    def __init__(self) -> None:
        self.written: dict[str, bytes] = {}
        """The modules that `%%writefile` cells hold."""
        self.run: set[str] = set()
        """The files that `%run` and `!python` name."""
        self._settled: set[str] = set()
        self._scanned = 0

    def cells(self, texts: list[str]) -> list[str]:
        # What a `%%writefile` cell becomes depends on whether any other cell runs its file.
        last_first = [self._cell(text) for text in reversed(texts)]
        return last_first[::-1]

    def _cell(self, text: str) -> str:
        lines = (unexported(text) or text).split("\n")
        for at, line in enumerate(lines):
            if not IS_CODE.match(line):
                continue
            if not line.lstrip().startswith("%%"):
                return "\n".join(lines[:at] + self._body(lines[at:]))
            name, _, arguments = line.strip()[2:].partition(" ")
            if name in ("writefile", "file") and arguments.strip():
                return "\n" * at + self._writefile(arguments, lines[at + 1 :])
            if name == "capture":
                lines[at] = f"__jupyter__.capture({arguments!r})"
            elif name == "timeit":
                lines[at] = f"__jupyter__.time_cell(); {_without_options(arguments)}"
            elif name in TIMERS or PYTHON.match(arguments if name == "script" else name):
                lines[at] = ""
            else:  # another language
                return "\n".join(lines[:at])
        return "\n".join(lines)

    def _writefile(self, arguments: str, body: list[str]) -> str:
        path = _without_options(arguments).strip("\"' ")
        appends = arguments.split()[0] in ("-a", "--append")
        text = "\n".join(body).removesuffix("\n") + "\n"
        if not path.endswith(".py"):
            return f"__jupyter__.write({path!r}, {text!r}, {appends})"
        name = _local(path)
        self._note_module(name, text, appends)
        return f"__jupyter__.hold({name!r}, {appends})\n{text}" if name in self.run else ""

    def _note_module(self, name: str, text: str, appends: bool) -> None:
        """Cells arrive last first, and the last to write a file decides what an import finds."""
        if name not in self._settled:
            self.written[name] = text.encode() + self.written.get(name, b"")
        if not appends:
            self._settled.add(name)

    def _body(self, lines: list[str]) -> list[str]:
        # Colab allows the first line alone to be indented, which newer IPythons do not.
        indent = lines[0].removesuffix(lines[0].lstrip())
        lines = [line.removeprefix(indent) for line in lines]
        if AUTOMAGIC.match(lines[0]) and not any(map(IS_CODE.match, lines[1:])):
            lines[0] = f"%{lines[0]}"
        lines = [f"%{line}" if INSTALL.match(line) else line for line in lines]
        if any(MAY_BE_MAGIC.match(line) or PROMPT.match(line) for line in lines):
            lines = self._transformed(lines)
        return [self._line(line) if "get_ipython()" in line else line for line in lines]

    def _transformed(self, typed: list[str]) -> list[str]:
        """What IPython makes of the lines, with a blank one for each that it joins to another."""
        from IPython.core import inputtransformer2 as ipython

        lines = [_shortened(line) + "\n" for line in typed]
        if any(map(PROMPT.match, lines)) and self._may_scan(lines):
            lines = ipython.ipython_prompt(ipython.classic_prompt(lines))
        suspects = [at for at, line in enumerate(lines) if MAY_BE_MAGIC.match(line)]
        end = ipython.find_end_of_continued_line(lines, suspects[-1]) + 1 if suspects else 0
        start, manager = 0, ipython.TransformerManager()
        while (unread := lines[start:end]) and self._may_scan(unread):
            try:
                changed, after = manager.do_one_token_transform(unread)
            except Exception:  # Such a cell fails in Jupyter too. Python will say what is wrong.
                break
            if not changed:
                break
            at = next((n for n, line in enumerate(after) if line != unread[n]), 0)
            after[at + 1 : at + 1] = ["\n"] * (len(unread) - len(after))
            lines[start:end] = after
            if not after[at][0].isspace():  # outside any block, so what came before is settled
                start += at + 1
        lines = [line.removesuffix("\n") for line in lines]
        for at, (line, whole) in enumerate(zip(lines, typed, strict=False)):
            if line.endswith(LONG_LINE) and len(whole) > LONGEST_SCANNED:
                lines[at] = whole
                if re.match(r"\s*(?:%[a-z]|![^=])", whole):
                    command = ipython.EscapedCommand((1, len(whole) - len(whole.lstrip())))
                    lines[at] = command.transform([whole])[0].rstrip()
        return lines

    def _may_scan(self, lines: list[str]) -> bool:
        cost = sum(10 + size + size**2 // 200 for size in map(len, lines))
        if self._scanned + cost > MOST_SCANNED:
            return False
        self._scanned += cost
        return True

    def _line(self, line: str) -> str:
        call = CALL.fullmatch(line)
        strings = _strings(call) if call else []
        if not call or not strings:
            return line
        start, method = call["indent"] + (call["target"] or ""), call["method"]
        if method == "system":
            python = PYTHON.match(strings[0])
            return start + (self._run(strings[0][python.end() :], False) if python else "None")
        if method not in ("run_line_magic", "magic"):
            return line
        name, _, arguments = " ".join(strings).removeprefix("%").partition(" ")
        if name == "run":
            return start + self._run(arguments, True)
        if name == "pylab" and not call["target"]:
            return start + PYLAB
        if name in TIMERS and (code := _without_options(arguments)) and "\n" not in code:
            if code.startswith("%run "):
                return start + self._run(code.removeprefix("%run"), True)
            if code[0] not in "%!":
                return start + _timed(name, code, bool(call["target"]))
        return start + ("__jupyter__.folder()" if name == "pwd" else "None")

    def _run(self, arguments: str, shares_names: bool) -> str:
        if not (file := PYTHON_FILE.match(arguments)):
            return "None"
        name = _local(file[1]).removesuffix(".py") + ".py"
        self.run.add(name)
        words = arguments[file.end() :].lstrip("\"'").split()
        return f"__jupyter__.run({name!r}, {words!r}, {shares_names})"


def unexported(text: str) -> str | None:
    """The cell that Jupyter's export wrote as this one call, if it is one."""
    call = CALL.fullmatch(text.strip()) if "run_cell_magic" in text else None
    if call and call["method"] == "run_cell_magic" and len(strings := _strings(call)) == 3:
        return "%%{} {}\n{}".format(*strings).replace(" \n", "\n", 1).rstrip()
    return None


def _strings(call: re.Match[str]) -> list[str]:
    try:
        strings = [ast.literal_eval(text) for text in re.findall(STRING, call["strings"])]
    except (SyntaxError, ValueError):
        return []
    return [text.encode(errors="replace").decode() for text in strings]


def _timed(magic: str, code: str, is_assigned: bool) -> str:
    """The code runs once. What `%timeit` assigns to does not last, and it gives its timings."""
    if magic != "timeit" or COMPOUND.match(code):
        return code
    if is_assigned:
        return "__jupyter__.timings"
    return f"with __jupyter__.names_kept(): {code}"


def _without_options(arguments: str) -> str:
    return OPTIONS.sub("", arguments, count=1)


def _shortened(line: str) -> str:
    if len(line) <= LONGEST_SCANNED:
        return line
    return line.removesuffix(line.lstrip())[:LONGEST_SCANNED] + LONG_LINE


def _local(path: str) -> str:
    """A path on the student's machine, as one beside the notebook."""
    path = posixpath.normpath(path.replace("\\", "/"))
    return posixpath.basename(path) if re.match(r"/|~|\.\.|\w:", path) else path
