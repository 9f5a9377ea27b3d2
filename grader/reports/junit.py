"""JUnit XML with a test for each student and exercise, in the subset that GitLab reads."""

from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.class_result import ClassResult
from grader.reports import wording
from grader.reports.states import state, tally
from grader.result import Result
from grader.text import clipped, printable

ELEMENTS = {"passed": "", "ungraded": "error"}
ELEMENTS |= dict.fromkeys(("review", "reviewed", "excused", "kept"), "skipped")
"""Every other state is a failure."""
MOST_DETAIL = 1500
"""Characters, so that 10,000 failures stay under GitLab's 30 MB."""


def render(graded: ClassResult) -> str:
    standings = graded.standings
    root = Element("testsuites", _heading(graded.title, tally(standings).elements()))
    for at, first in enumerate(standings[0].results):
        results = [one.results[at] for one in standings]
        states = [state(one, one.results[at]) for one in standings]
        suite = SubElement(root, "testsuite", _heading(first.exercise, states))
        sandboxed = str(graded.sandboxed).lower()
        SubElement(SubElement(suite, "properties"), "property", name="sandboxed", value=sandboxed)
        suite.extend(map(_case, results, states))
    indent(root, "")
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document.decode() + "\n"


def _heading(name: str, states: Iterable[str]) -> dict[str, str]:
    counts = Counter(ELEMENTS.get(shown, "failure") for shown in states)
    return {
        "name": _one_line(name),
        "tests": str(counts.total()),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "skipped": str(counts["skipped"]),
    }


def _case(result: Result, shown: str) -> Element:
    # Spelling out a control character must not give two students one name, or GitLab drops one.
    name = _one_line(result.student.replace("\\", "\\\\"))
    case = Element("testcase", classname=_one_line(result.exercise), name=name)
    if tag := ELEMENTS.get(shown, "failure"):
        detail = [f"{shown}, {wording.score(result.score, result.max_score)}"]
        detail += [change.reason for change in result.adjustments]
        for note in result.notes:
            place = wording.place(result, note)
            detail += filter(None, (note.message, place, note.detail, note.next_step))
        message = _one_line(clipped(result.reason, 300))
        outcome = SubElement(case, tag, type=shown, message=message)
        outcome.text = printable(clipped("\n".join(detail), MOST_DETAIL))
    return case


def _one_line(text: str) -> str:
    """XML cannot hold most control characters, even escaped, and ElementTree lets them through."""
    return printable(text, keep="")
