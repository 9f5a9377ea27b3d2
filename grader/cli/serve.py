"""`grader serve`: the practice page."""

from importlib.util import find_spec
from pathlib import Path

import click

import grader
from grader.cli.options import no_sandbox
from grader.cli.student import student_id
from grader.errors import GraderError


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8765, or any free port]")
@student_id
@no_sandbox
def serve(folder: Path | None, port: int | None, student: str, sandbox: bool) -> None:
    """Practise the bundled course, or the exercises in FOLDER, in your browser.

    Your work is saved in the current folder, in the files that `start` and `check` use.
    """
    if not all(map(find_spec, ("starlette", "uvicorn", "django_ace"))):
        raise GraderError(
            "the practice page needs three more libraries. Install them with\n"
            "  pip install starlette uvicorn django-ace\n"
            "or, in a checkout of the grader, with\n"
            "  pip install '.[web]'"
        )
    from grader.web import server
    from grader.web.practice import JOBS, Practice

    grader.catalog(folder)  # a mistyped folder is reported here, not in the browser
    with server.listen(port) as listener, grader.Grader(sandbox=sandbox, jobs=JOBS) as warm:
        server.run(Practice(warm, folder, Path.cwd(), student), listener)
