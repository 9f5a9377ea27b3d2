"""A step summary and line annotations for GitHub Actions."""

import os
import re
from collections import Counter
from pathlib import Path

from grader.class_result import ClassResult
from grader.reports import wording
from grader.text import clipped, printable

MOST_SUMMARY = 1_000_000
"""Bytes. GitHub drops a step's summary of over 1 MiB."""
MOST_ANNOTATIONS = 10
"""Of each kind, which is all that GitHub shows."""


def step_summary(graded: ClassResult) -> str:
    """Markdown with a row for each result, those that need attention first."""
    results = sorted(graded.results, key=lambda result: result.verdict == "passed")
    counts = Counter(result.verdict for result in results)
    tally = ", ".join(f"{counts[v]} {v}" for v in wording.VERDICTS if counts[v])
    lines = [f"## {_literal(graded.title)}", "", tally, ""]
    lines += [f"> {_literal(notice)}\n" for notice in graded.notices]
    lines += ["| Student | Exercise | Verdict | Score | Reason |", "| --- " * 5 + "|"]
    size = len("\n".join(lines).encode())
    for at, result in enumerate(results):
        verdict = f"{wording.VERDICTS[result.verdict][0]} {result.verdict}"
        score = wording.score(result.score, result.max_score)
        step = result.notes[0].next_step if result.notes else ""
        cells = _literal(result.student), _literal(result.title), verdict, score
        row = f"| {' | '.join(cells)} | {_literal(f'{result.reason} {step}')} |"
        if (size := size + len(row.encode()) + 1) > MOST_SUMMARY:
            lines += ["", f"{len(results) - at} more are in `grades.csv`."]
            break
        lines.append(row)
    return "\n".join(lines) + "\n"


def annotations(graded: ClassResult, root: Path, workspace: Path) -> list[str]:
    """Commands that mark each headline on its line. The download's paths start from `root`."""
    commands: dict[str, list[str]] = {"error": [], "warning": []}
    for standing in graded.standings:
        for result, path in zip(standing.results, standing.paths, strict=True):
            kind = "warning" if result.verdict in ("format", "review") else "error"
            if result.verdict == "passed" or len(commands[kind]) == MOST_ANNOTATIONS:
                continue
            note, file = result.notes[0], (root / path).resolve()
            where = {}
            if path and file.is_file() and file.is_relative_to(workspace.resolve()):
                where["file"] = file.relative_to(workspace.resolve()).as_posix()
                if (
                    note.line and file.suffix.lower() == ".py"
                ):  # a notebook's lines are not its code's
                    where["line"] = str(note.line)
            where["title"] = f"{result.student}: {result.title} ({result.verdict})"
            properties = ",".join(f"{key}={_escaped(text, ':,')}" for key, text in where.items())
            message = clipped(f"{note.message}\n{note.next_step}".strip(), 1000)
            commands[kind].append(f"::{kind} {properties}::{_escaped(message)}")
    return commands["error"] + commands["warning"]


def without_commands(text: str) -> str:
    """Text for the log, inside which a student's `::error::` is only text."""
    token = os.urandom(16).hex()
    return f"::stop-commands::{token}\n{text}\n::{token}::"


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\n{also}]", lambda found: f"%{ord(found[0]):02X}", printable(text))


def _literal(text: str) -> str:
    """A table cell that Markdown cannot turn into a link, a picture, HTML or another cell."""
    plain = printable(clipped(" ".join(text.split()), 500), keep="")
    return re.sub(r"[\\`*_\[\]<>|&~$!#@:]|(?<=www)\.", lambda found: f"&#{ord(found[0])};", plain)
