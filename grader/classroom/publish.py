"""Which reports a graded class gets, each written only if what it shows has changed."""

from functools import partial
from hashlib import sha256
from pathlib import Path

from msgspec.msgpack import encode

from grader import cache
from grader.class_result import ClassResult, Move, Total
from grader.classroom.output import Output
from grader.reports import class_page, gradebook, html, junit, uploads
from grader.result import Result


def stage_page(output: Output, page: str, results: tuple[Result, ...], total: Total) -> None:
    output.stage(page, _inputs((results, total)), partial(html.student_page, results, total))


def publish(output: Output, graded: ClassResult, moves: tuple[Move, ...]) -> list[Path]:
    """Put every report in place. Gives the new names of those that somebody had edited."""
    reports = {"index.html": class_page.render, "junit.xml": junit.render}
    inputs = _inputs(graded)
    for name, render in (reports | uploads.reports(graded) | gradebook.reports(graded)).items():
        output.stage(name, inputs, partial(render, graded))
    if moves:
        output.stage("changes.csv", _inputs(moves), partial(gradebook.changes, moves))
    return output.publish()


def _inputs(shown: object) -> bytes:
    """The cache's digest changes with the grader's code, and so with its templates."""
    return sha256(cache.digest(()).encode() + encode(shown)).digest()
