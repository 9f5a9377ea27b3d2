"""JUnit XML with a test for each student and exercise, in the subset that GitLab reads."""

from collections import Counter
from html import escape

from grader.class_result import ClassResult
from grader.reports import wording
from grader.result import Result
from grader.text import clipped, printable

ELEMENTS = {"passed": "", "review": "skipped", "ungraded": "error"}
"""Every other verdict is a failure."""
MOST_DETAIL = 1500
"""Characters, so that 10,000 failures stay under GitLab's 30 MB."""


def render(graded: ClassResult) -> str:
    lines = ['<?xml version="1.0" encoding="utf-8"?>']
    lines.append(f'<testsuites name="{_text(graded.title)}" {_counts(graded.results)}>')
    for results in zip(*(standing.results for standing in graded.standings), strict=True):
        lines.append(f'<testsuite name="{_text(results[0].exercise)}" {_counts(list(results))}>')
        sandboxed = str(graded.sandboxed).lower()
        lines.append(f'<properties><property name="sandboxed" value="{sandboxed}"/></properties>')
        lines += map(_case, results)
        lines.append("</testsuite>")
    return "\n".join([*lines, "</testsuites>", ""])


def _counts(results: list[Result]) -> str:
    counts = Counter(ELEMENTS.get(result.verdict, "failure") for result in results)
    return (
        f'tests="{len(results)}" failures="{counts["failure"]}" errors="{counts["error"]}" '
        f'skipped="{counts["skipped"]}"'
    )


def _case(result: Result) -> str:
    # Spelling out a control character must not give two students one name, or GitLab drops one.
    name = _text(result.student.replace("\\", "\\\\"))
    start = f'<testcase classname="{_text(result.exercise)}" name="{name}"'
    if not (element := ELEMENTS.get(result.verdict, "failure")):
        return f"{start}/>"
    detail = [f"{result.verdict}, {wording.score(result.score, result.max_score)}"]
    detail += [change.reason for change in result.adjustments]
    for note in result.notes:
        place = wording.place(result, note)
        detail += filter(None, (note.message, place, note.detail, note.next_step))
    body = _text(clipped("\n".join(detail), MOST_DETAIL), keep="\n\t")
    attributes = f'type="{result.verdict}" message="{_text(clipped(result.reason, 300))}"'
    return f"{start}><{element} {attributes}>{body}</{element}></testcase>"


def _text(text: str, keep: str = "") -> str:
    """XML cannot hold most control characters, even escaped."""
    return escape(printable(text, keep))
