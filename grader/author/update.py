"""Rewrite a spec's `expected_stdout`, leaving every other byte as the author wrote it."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from grader.api import Grader
from grader.author.writing import block
from grader.errors import GraderError, SpecError
from grader.exercise.build import build
from grader.exercise.catalog import identify
from grader.exercise.document import LOADER, parse_document, read_document
from grader.files import write_atomically
from grader.plan import solved
from grader.values.locate import disagreement

KEY = "expected_stdout"


def update(grader: Grader, path: Path) -> bool:
    """Whether the file had to change."""
    document = read_document(path)
    if not isinstance(document.value, dict):
        raise SpecError(document.problem((), "the file should hold keys with values"))
    written = document.value.get(KEY)
    document.value.update({KEY: "0", "points": {}, "choices": {}})  # which depend on the output
    exercise = build(document, identify(path), "", update=True)
    if exercise.reference:
        output = exercise.expected_stdout
        if isinstance(written, str) and not disagreement(exercise.answer, written):
            return False
    elif exercise.solution:
        output = (
            solved.visible_answer(exercise, partial(grader.runs, exercise)).text.rstrip() + "\n"
        )
        if isinstance(written, str) and not solved.mismatch(exercise, written, output):
            return False
    else:
        raise SpecError(document.problem((), "`--update` needs a `reference` or a `solution`"))

    text = _with_output(document.text, output)
    if parse_document(text, path).value.get(KEY, "").split() != output.split():
        raise GraderError(f"{path}: cannot place `{KEY}` in this layout. It should be:\n{output}")
    before = path.read_bytes()
    text = text.replace("\n", "\r\n") if b"\r\n" in before else text
    encoding = "utf-8-sig" if before.startswith(b"\xef\xbb\xbf") else "utf-8"
    write_atomically(path.resolve(), text.encode(encoding))
    return True


def _with_output(text: str, output: str) -> str:
    root: Any = yaml.compose(text, LOADER)
    lines = text.split("\n")
    margin = " " * root.value[0][0].start_mark.column
    for key, value in root.value:
        if key.value != KEY:
            continue
        first, last = key.start_mark.line, value.end_mark.line
        if value.style in ("|", ">"):
            last -= value.end_mark.column == 0
            while not lines[last].strip():
                last -= 1
            after = lines[first][value.start_mark.column :].lstrip("|>+-0123456789")
        else:
            after = lines[last][value.end_mark.column :]
        indent = re.match(" *", lines[last])[0] if last > first else ""  # type: ignore[index]
        indent = indent if value.style == "|" and "[" not in value.value else ""
        heading, *body = block(output, max(indent, margin + "  ", key=len)).split("\n")
        lines[first : last + 1] = [f"{margin}{KEY}: {heading}{after}", *body]
        return "\n".join(lines)
    return f"{text.rstrip(chr(10))}\n{margin}{KEY}: {block(output, margin + '  ')}\n"
