"""JUnit XML with a test for each student and exercise, in the subset that GitLab reads."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.class_result import ClassResult
from grader.reports import wording
from grader.result import Result
from grader.text import clipped, printable

ELEMENTS = {"passed": "", "review": "skipped", "ungraded": "error"}
"""Every other verdict is a failure."""
MOST_DETAIL = 1500
"""Characters, so that 10,000 failures stay under GitLab's 30 MB."""


def render(graded: ClassResult) -> str:
    kept = {result.student for each in graded.standings if each.kept for result in each.results}
    root = Element("testsuites", {"name": _one_line(graded.title), **_counts(graded.results, kept)})
    for results in zip(*(standing.results for standing in graded.standings), strict=True):
        suite = SubElement(
            root, "testsuite", {"name": _one_line(results[0].exercise)} | _counts(results, kept)
        )
        sandboxed = str(graded.sandboxed).lower()
        SubElement(SubElement(suite, "properties"), "property", name="sandboxed", value=sandboxed)
        suite.extend(_case(result, _tag(result, kept)) for result in results)
    indent(root, "")
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document.decode() + "\n"


def _tag(result: Result, kept: set[str]) -> str:
    """`kept` are the students who are excused, or whose grade on the platform stands."""
    return "skipped" if result.student in kept else ELEMENTS.get(result.verdict, "failure")


def _counts(results: Sequence[Result], kept: set[str]) -> dict[str, str]:
    counts = Counter(_tag(result, kept) for result in results)
    return {
        "tests": str(len(results)),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "skipped": str(counts["skipped"]),
    }


def _case(result: Result, tag: str) -> Element:
    # Spelling out a control character must not give two students one name, or GitLab drops one.
    name = _one_line(result.student.replace("\\", "\\\\"))
    case = Element("testcase", classname=_one_line(result.exercise), name=name)
    if tag:
        detail = [f"{result.verdict}, {wording.score(result.score, result.max_score)}"]
        detail += [change.reason for change in result.adjustments]
        for note in result.notes:
            place = wording.place(result, note)
            detail += filter(None, (note.message, place, note.detail, note.next_step))
        message = _one_line(clipped(result.reason, 300))
        outcome = SubElement(case, tag, type=result.verdict, message=message)
        outcome.text = printable(clipped("\n".join(detail), MOST_DETAIL))
    return case


def _one_line(text: str) -> str:
    """XML cannot hold most control characters, even escaped, and ElementTree lets them through."""
    return printable(text, keep="")
