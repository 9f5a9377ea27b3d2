"""A result as text for a terminal. `click.echo` drops the colours when the output is piped."""

import re
import shutil
import textwrap
from collections.abc import Sequence

from click import style

from grader.reports import wording
from grader.result import Example, Mark, Note, Result
from grader.text import clipped, printable

MOST_MARKS = 24
NO_BREAK = "\xa0"
COLOURS = {"✓": "green", "✗": "red", "!": "red"}


def columns() -> int:
    return max(30, min(80, shutil.get_terminal_size().columns))


def coloured(sign: str, text: str = "") -> str:
    return style(f"{sign} {text}".rstrip(), fg=COLOURS.get(sign, "yellow"))


def wrapped(text: str, indent: str = "  ", first: str | None = None) -> list[str]:
    """Prose within the terminal's width, with short `code` kept on one line."""
    width = columns()

    def unbroken(code: re.Match[str]) -> str:
        fits = len(code[0]) < width - len(indent) - 4
        return printable(code[0]).replace(" ", NO_BREAK if fits else " ")

    lines: list[str] = []
    for paragraph in printable(text, keep="\n\t" + NO_BREAK).split("\n"):
        lines += textwrap.wrap(
            re.sub("`[^`]*`", unbroken, paragraph),
            width,
            initial_indent=indent if first is None or lines else first,
            subsequent_indent=indent,
            break_on_hyphens=False,
        )
    return [line.replace(NO_BREAK, " ") for line in lines]


def verbatim(text: str, indent: str = "    ", label: str = "", most: int = 12) -> list[str]:
    """Preformatted text beside its label. A long line is folded, as its end may be the point."""
    margin = len(indent + label)
    room = max(12, columns() - margin)
    lines = [
        line[start : start + room]
        for line in printable(text.rstrip("\n")).expandtabs(4).split("\n")
        for start in range(0, len(line) or 1, room)
    ]
    if len(lines) > most + 1:
        lines[most:] = [f"… {len(lines) - most} more lines"]
    head = indent + (style(label, dim=True) if label else "")
    return [(" " * margin if row else head) + line for row, line in enumerate(lines)]


def render_text(result: Result) -> str:
    """The verdict, each value, one headline with its next step, and then the rest in brief."""
    sections = [[_heading(result)], _marks(wording.shown_marks(result))]
    if result.notes:
        sections += _headline(result, result.notes[0])
    if result.example:
        sections.append(_example(result.example))
    if rest := result.notes[1:]:
        sections.append([style("  Also", bold=True), *(x for note in rest for x in _brief(note))])
    sections.append(
        [
            line
            for change in result.adjustments
            for line in wrapped(f"{wording.signed(change.points)}  {change.reason}")
        ]
    )
    if result.figures:
        drawn = f"Your code drew {wording.figures(len(result.figures))}."
        sections.append([style(line, dim=True) for line in wrapped(drawn)])
    if not result.sandboxed:
        sections.append([style(line, fg="yellow") for line in wrapped(wording.UNCONFINED)])
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _heading(result: Result) -> str:
    sign, words = wording.VERDICTS[result.verdict]
    score = wording.score(result.score, result.max_score)
    if columns() < 60:
        words = result.verdict
    if result.reviewed:
        sign, words = "·", "reviewed"
    room = max(8, columns() - len(words) - len(score) - 6)
    title = clipped(printable(result.title, keep=""), room).ljust(min(room, 44))
    verdict = style(words, fg=COLOURS.get(sign, "yellow"))
    return f"{coloured(sign)} {style(title, bold=True)}  {verdict}  {style(score, bold=True)}"


def _marks(marks: Sequence[Mark]) -> list[str]:
    shown = marks
    if len(marks) > MOST_MARKS:
        shown = [mark for mark in marks if mark.status != "right"][:MOST_MARKS]
    labels = [clipped(printable(mark.label, keep=""), columns() // 3) for mark in shown]
    values = [printable(mark.printed or "") for mark in shown]
    label_width = max(map(len, labels), default=0)
    room = (columns() - label_width - 8) // 2
    value_width = max((len(v) for v in values if _fits(v, room)), default=0)
    lines = []
    for mark, label, value in zip(shown, labels, values, strict=True):
        sign, remark = wording.STATUSES[mark.status]
        expected = wording.correction(mark)
        start = f"  {label:{label_width}}   "
        row = f"{start}{value:{value_width}}   "
        ending = remark if expected is None else f"expected {printable(expected)}"
        if _fits(value, room) and _fits(f"{row}{sign} {ending}", columns()):
            lines.append(row + coloured(sign, ending))
            continue
        lines.append(start + coloured(sign, remark))
        if value:
            lines += verbatim(value, label="printed   ")
        if expected is not None:
            lines += verbatim(expected, label="expected  ")
    if len(shown) < len(marks):
        right = sum(mark.status == "right" for mark in marks)
        lines.append(f"  {right} of {len(marks)} values are right.")
    return lines


def _fits(text: str, room: int) -> bool:
    return len(text) <= room and text.isprintable()


def _headline(result: Result, note: Note) -> list[list[str]]:
    message = [style(line, bold=True) for line in wrapped(note.message)]
    evidence = verbatim(note.detail) if note.detail else []
    if place := wording.place(result, note):
        evidence[:0] = [style(x, dim=True) for x in wrapped(place)]
    step = wrapped(note.next_step)
    return [message, evidence, step] if evidence else [message + step]


def _brief(note: Note) -> list[str]:
    position = wording.position(note)
    where = f"{position.capitalize()}: " if position else ""
    lines = wrapped(f"{where}{note.message} {note.next_step}", "    ", first="  - ")
    return lines + (verbatim(note.detail, "      ") if note.detail else [])


def _example(example: Example) -> list[str]:
    return [
        *(style(line, bold=True) for line in wrapped(wording.EXAMPLE)),
        *verbatim(example.data, label="data      "),
        *verbatim(example.expected, label="expected  "),
        *verbatim(example.printed or "(nothing)", label="printed   "),
    ]
