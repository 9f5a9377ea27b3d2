"""One student's results as the `results.json` of a Gradescope autograder."""

from collections.abc import Sequence

import msgspec
from click import unstyle

from grader.class_result import Total
from grader.reports import wording
from grader.reports.terminal import render_text
from grader.result import Result

UNDECIDED = (
    "Not final: {} has no score yet. Read why below and submit again, or ask your instructor to "
    "score it by hand."
)
FAILED = (
    "Not final: the autograder could not run, through no fault in your work. Submit again, or tell "
    "your instructor, who can read the cause in its output."
)


def failure() -> bytes:
    """The report of a run that graded nothing, and so has no score."""
    return msgspec.json.encode({"output": FAILED, "output_format": "text", "tests": []})


def render(results: Sequence[Result], total: Total, visibility: str) -> bytes:
    tests: list[dict[str, object]] = []
    for result, scale in zip(results, total.scales, strict=True):
        output, most = unstyle(render_text(result)), result.max_score * scale
        test: dict[str, object] = {
            "name": result.title,
            "max_score": round(most, 2),
            "status": "passed" if result.verdict == "passed" else "failed",
            "output": output,
            "output_format": "text",
            "visibility": visibility,
            "tags": [result.verdict, *result.diagnoses],
        }
        if result.score is not None:
            test["score"] = earned = round(round(result.score * scale, 8), 2)
            if total.is_weighted:
                test["output"] = f"{output}\n\n  This counts as {wording.score(earned, most)}."
        tests.append(test)
    undecided = [result.title for result in results if result.score is None]
    report: dict[str, object] = {
        "output": UNDECIDED.format(", ".join(undecided)) if undecided else "",
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": visibility,
        "tests": tests,
    }
    # Gradescope has no null score. Giving none is its sign of a run that someone must look at.
    if total.points is not None:
        report["score"] = total.points
    return msgspec.json.encode(report)
