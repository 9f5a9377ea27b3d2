"""`grader new`, `verify`, `release` and `schema`."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import click

import grader
from grader.cli.options import no_sandbox
from grader.errors import GraderError
from grader.files import read_text
from grader.reports.terminal import coloured, wrapped
from grader.text import printable, tidy

if TYPE_CHECKING:
    from grader.api import Grader
    from grader.exercise.catalog import Entry


@click.command()
@click.argument("folder", type=Path)
@click.option("--from", "script", type=Path, metavar="SCRIPT", help="Derive it from a solution.")
@no_sandbox
def new(folder: Path, script: Path | None, sandbox: bool) -> None:
    """Write a commented exercise into FOLDER."""
    from grader.author.new import new

    spec = new(folder, script, sandbox=sandbox)
    click.echo(printable(f"Wrote {spec}. Edit it, then run:\n  grader verify --update {folder}"))


@click.command()
@click.argument("exercise", required=False)
@click.option("--update", is_flag=True, help="First rewrite expected_stdout from the answers.")
@no_sandbox
def verify(exercise: str | None, update: bool, sandbox: bool) -> None:
    """Prove that an exercise, a folder of them or the bundled course is fair."""
    entries = grader.catalog(exercise)
    # Planning holds the interpreter's lock, so extra threads keep the sandbox busy meanwhile.
    pool = ThreadPoolExecutor(4)
    statuses = []
    try:
        with grader.Grader(sandbox, jobs=4) as warm:
            for status, lines in pool.map(lambda entry: _verified(warm, entry, update), entries):
                statuses.append(status)
                click.echo("\n".join(lines), err=status == 2)
    finally:
        pool.shutdown(cancel_futures=True)
    if len(entries) > 1:
        click.echo(f"\n{statuses.count(0)} of {len(entries)} exercises are fair.")
    sys.exit(max(statuses))


def _verified(warm: "Grader", entry: "Entry", update: bool) -> tuple[int, list[str]]:
    from grader.author import update as updating
    from grader.author.verify import verify

    name = printable(entry.id, keep="")
    try:
        updated = update and updating.update(warm, Path(entry.path))
        outcome = verify(warm, grader.load(entry.path))
    except GraderError as error:
        return 2, [coloured("✗", name), printable(str(error))]
    done = ", ".join(["expected_stdout rewritten"] * updated + list(outcome.checked))
    lines = [f"{coloured('✓' if outcome.fair else '✗')} {name:32} {done}".rstrip()]
    for finding in outcome.findings:
        lines += wrapped(("" if finding.fatal else "Warning: ") + finding.message, "    ", "  - ")
    return int(not outcome.fair), lines


@click.command()
@click.argument("exercise")
@click.option("--out", type=Path, required=True, metavar="DIR", help="Where to write the files.")
@click.option(
    "--student",
    "students",
    multiple=True,
    type=tidy,
    metavar="ID",
    help="Write DIR/ID with that student's data.",
)
@click.option("--students", "ids", type=Path, metavar="FILE", help="The same for each line.")
@no_sandbox
def release(
    exercise: str, out: Path, students: tuple[str, ...], ids: Path | None, sandbox: bool
) -> None:
    """Write a handout, a starter and a spec for students, with nothing private in them."""
    from grader.author.release import release, release_to_each

    loaded = grader.load(exercise)
    if ids:
        students += tuple(filter(None, map(str.strip, read_text(ids).split("\n"))))
    if loaded.per_student != bool(students):
        need = "name them with --student or --students"
        raise GraderError(
            f"{loaded.id}: each student has their own data, so {need}"
            if loaded.per_student
            else f"{loaded.id}: all students share its data. Set `per_student: true` first."
        )
    if not students:
        click.echo(printable("\n".join(f"Wrote {path}" for path in release(loaded, out))))
        return
    for student in students:
        if Path(student).name != student or student == "..":
            raise GraderError(f"the student id `{student}` cannot be a folder's name")
    with grader.Grader(sandbox) as warm:
        release_to_each(warm, loaded, students, out)
    click.echo(printable(f"Wrote a folder for each of {len(students)} students in {out}"))


@click.command()
def schema() -> None:
    """Print the JSON Schema of exercise.yaml, for an editor to complete and check specs with."""
    from grader.author.schema import schema_text

    click.echo(schema_text(), nl=False)
