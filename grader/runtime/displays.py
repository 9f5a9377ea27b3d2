"""What a notebook shows without printing it, kept as text for the grader."""

import io
import re
from collections import deque
from contextlib import redirect_stdout, suppress
from itertools import islice
from types import ModuleType
from typing import Any

from grader.runtime.standins import SHOWING, Act, StandIn, package_of
from grader.runtime.wire import MOST_DISPLAYED

_MOST_EACH = 2000
_MOST_ITEMS = 500
_MOST_ROWS, _MOST_COLUMNS = 40, 20
_MOST_AT_ONCE = 40
"""This many values are kept from the start of one cell, and as many from its end."""
_PICTURES = ("matplotlib", "mpl_toolkits", "seaborn", "PIL", "sklearn")
"""Jupyter draws their objects, whose text has only such numbers as positions and settings."""


class Ignored:
    """Any part of IPython that only sets up the notebook or shows something in it."""

    def __call__(self, *_: object, **__: object) -> "Ignored":
        return self

    def __getattr__(self, name: str) -> "Ignored":
        if name.startswith("__"):
            raise AttributeError(name)
        return self


class Displays:
    def __init__(self) -> None:
        self.acts: dict[str, Act] = {
            "IPython.display": lambda _, *values, **options: self.display(*values, **options),
            "IPython.HTML": _markup(_without_tags),
            "IPython.Pretty": _markup(str),
            **{
                f"IPython.{name}": _markup(_without_marks) for name in ("Markdown", "Latex", "Math")
            },
        }
        self.captured = False
        """Whether the current cell is under `%%capture`."""
        self._texts: deque[str] = deque()
        self._waiting: deque[object] = deque(maxlen=_MOST_AT_ONCE)
        self._in_cell = self._size = 0

    def display(self, *values: object, **options: object) -> Ignored | None:
        for value in () if self.captured else values:
            self._in_cell += 1
            if self._in_cell <= _MOST_AT_ONCE:
                self._keep(value)
            else:
                self._waiting.append(value)
        return Ignored() if options.get("display_id") else None

    def end_cell(self) -> None:
        for value in list(self._waiting):
            self._keep(value)
        self._waiting.clear()
        self._in_cell, self.captured = 0, False

    def end(self) -> str:
        """The run is over. Returns what it displayed, or the end of that if it is long."""
        self.end_cell()
        texts, self._texts, self._size = self._texts, deque(), 0
        return "".join(texts)

    def _keep(self, value: object) -> None:
        text = ""
        with suppress(Exception, SystemExit), redirect_stdout(io.StringIO()):
            text = "" if value is None else _clipped(_text(value)).strip("\n")
        # An address is all that such an object has to show, and it differs from run to run.
        if text and " at 0x" not in text:
            self._texts.append(f"{text}\n")
            self._size += len(text) + 1
        while self._size > MOST_DISPLAYED:
            self._size -= len(self._texts.popleft())


def _text(value: Any, room: int = _MOST_EACH) -> str:
    """About `room` characters are wanted. Raises TypeError for what is not shown as text."""
    kind = type(value)
    library = kind.__module__.partition(".")[0]
    if isinstance(value, StandIn):
        if value._text is None and package_of(value) in SHOWING:
            raise TypeError
        return str(value)
    if library in _PICTURES or isinstance(value, ModuleType | Ignored | type):
        raise TypeError
    if isinstance(value, list | tuple | dict):
        return _listed(value, room)
    if library == "pandas" and hasattr(value, "to_string"):
        size = {"max_cols": _MOST_COLUMNS} if kind.__name__ == "DataFrame" else {}
        return str(value.to_string(max_rows=_MOST_ROWS, **size))
    if library == "numpy" and getattr(value, "dtype", None) == "O" and value.size:
        _text(value.flat[0], room)  # It may be a grid of axes.
    return str(value) if isinstance(value, str) or library == "numpy" else repr(value)


def _listed(items: Any, room: int) -> str:
    names = items if isinstance(items, dict) else getattr(items, "_fields", ())
    labels = [f"{name}: " for name in islice(names, _MOST_ITEMS)]
    values = items.values() if isinstance(items, dict) else items
    parts: list[str] = []
    for at, item in enumerate(islice(values, _MOST_ITEMS)):
        if room < 0:
            break
        parts.append((labels[at] if labels else "") + _text(item, room - 2))
        room -= len(parts[-1]) + 2
    brackets = "{%s}" if names is items else "[%s]" if isinstance(items, list) else "(%s)"
    return brackets % ", ".join(parts + ["..."] * (len(parts) < len(items)))


def _clipped(text: str) -> str:
    """Cut between words, so that no number is left in part."""
    if len(text) <= _MOST_EACH:
        return text
    head = text[:_MOST_EACH]
    return head[: max(head.rfind(" "), head.rfind("\n"), 0)]


def _markup(plain: Any) -> Act:
    def make(made: StandIn, data: object = "", *_: object, **__: object) -> StandIn:
        made._text = lambda: plain(data[:MOST_DISPLAYED]) if isinstance(data, str) else ""
        return made

    return make


def _without_tags(page: str) -> str:
    import html

    page = re.sub(r"(?is)<(style|script)\b.*?(</\1>|$)", "", page)
    if "</tr>" in page:
        page = " ".join(page.split())
    page = re.sub(r"(?i)<br\s*/?>|</(tr|p|div|li|h\d)>", "\n", page)
    page = re.sub(r"(?i)</t[dh]>", "  ", page).replace("<sup>", "^")
    return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", page))


def _without_marks(text: str) -> str:
    r"""Markdown or LaTeX as it reads: `**Fit:** $\hat{\beta}_{0}$` is `Fit: beta_0`."""
    text = re.sub(r"\\(?:hat|widehat|text\w*|math\w+|boldsymbol) ?\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"([_^])\{(\w+)\}", r"\1\2", text).replace("\\\\", "\n").replace("\\approx", "=")
    text = re.sub(r"\\(?:q?quad|hat|[,;: ()\[\]])|\\(?:begin|end)\{\w+\*?\}|[&|]", " ", text)
    return re.sub(r"\*\*|[$`\\]", "", _without_tags(text))
