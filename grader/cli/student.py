"""The student's commands. `list` must start quickly, so the others import what they need late."""

import json
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

import grader
from grader.cli.options import no_sandbox
from grader.errors import GraderError
from grader.student import course, progress, workspace
from grader.text import clipped, printable, tidy

if TYPE_CHECKING:
    from grader import Exercise

HERE = Path()
SIGNS = {"passed": click.style("✓", fg="green"), "started": click.style("…", fg="yellow")}

student_id = click.option(
    "--student",
    default="",
    metavar="ID",
    type=tidy,
    help="Your id, where each student has their own data.",
)


@click.command("list")
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print an array for programs.")
def list_(folder: Path | None, as_json: bool) -> None:
    """List the bundled course, or the exercises in FOLDER, with your progress."""
    rows = course.overview(HERE, grader.catalog(folder))
    if as_json:
        click.echo(json.dumps([row._asdict() for row in rows], indent=2))
        return
    width = max((len(row.id) for row in rows), default=0)
    room = max(20, min(80, shutil.get_terminal_size().columns) - width - 5)
    lines = []
    for row in rows:
        score = f"  {row.score:.3g} / {row.max_score:.3g}" if row.max_score else ""
        title = clipped(printable(row.title, keep=""), room - len(score))
        name = printable(row.id, keep="").ljust(width)
        lines.append(f"{SIGNS.get(row.status, ' ')} {name}  {title}{click.style(score, dim=True)}")
    passed = sum(row.status == "passed" for row in rows)
    lines += ["", f"{passed} of {len(rows)} passed. {_next_step(rows, bundled=folder is None)}"]
    click.echo("\n".join(lines))


@click.command()
@click.argument("exercise")
@student_id
def show(exercise: str, student: str) -> None:
    """Read what EXERCISE asks."""
    from grader.reports.task import task_text

    chosen, name, student = _choose(exercise, student)
    click.echo(task_text(chosen))
    verb = "watch" if workspace.script_path(HERE, chosen).exists() else "start"
    click.echo(f"\nNext: {_command(verb, name, student)}")


@click.command()
@click.argument("exercise")
@student_id
def start(exercise: str, student: str) -> None:
    """Write the starter of EXERCISE and its data files here. No file is ever overwritten."""
    from grader.reports.task import task_text

    chosen, _, student = _choose(exercise, student, own_data=True)
    files = workspace.start(HERE, chosen)
    _remember(chosen, student)
    click.echo(task_text(chosen) + "\n")
    for file, new in files.items():
        click.echo(printable(f"Wrote {file}." if new else f"Kept {file}: it already exists."))
    script = printable(workspace.script_path(HERE, chosen).name)
    click.echo(f"Next: edit {script}. `grader watch` checks it each time you save.")


@click.command()
@click.argument("exercise", required=False)
def hint(exercise: str | None) -> None:
    """Show the next hint for EXERCISE, or for the one that you last worked on."""
    from grader.reports.markdown import to_text

    chosen, _, student = _choose(exercise)
    hints = chosen.hints
    seen = progress.read(HERE).get(chosen.id, progress.Progress()).hints
    if not hints:
        click.echo(f"{printable(chosen.title)} has no hints.")
    elif seen >= len(hints):
        click.echo("There are no more hints. Here they are again.\n")
    for at in [seen] if seen < len(hints) else range(len(hints)):
        click.secho(f"Hint {at + 1} of {len(hints)} for {printable(chosen.title)}", bold=True)
        click.echo(to_text(hints[at]))
    _remember(chosen, student, hints=min(seen + 1, len(hints)))


@click.command()
@click.argument("exercise", required=False)
@click.argument("file", required=False, type=click.Path(path_type=Path))
@student_id
@no_sandbox
def watch(exercise: str | None, file: Path | None, student: str, sandbox: bool) -> None:
    """Check FILE each time it is saved, until Ctrl-C.

    EXERCISE defaults to the one that you last worked on, and FILE to the one that `start` wrote.
    """
    from grader.files import read_bytes
    from grader.intake.script import MOST_FILE
    from grader.reports.terminal import render_text
    from grader.student.watch import rechecks

    if exercise and not file and exercise.endswith((".py", ".ipynb")):
        file = Path(exercise)
        known = {entry.id for entry in grader.catalog()} | set(progress.read(HERE))
        exercise = file.stem if file.stem in known else None
    chosen, name, student = _choose(exercise, student, own_data=True, sandbox=sandbox)
    if file is None:
        workspace.start(HERE, chosen)
        file = workspace.script_path(HERE, chosen)
    read_bytes(file, MOST_FILE)  # a mistyped name should not be waited for
    _remember(chosen, student)
    footer = printable(f"Watching {file}. Save to check again; Ctrl-C stops.")
    with grader.Grader(sandbox=sandbox, jobs=1) as warm, suppress(KeyboardInterrupt):
        for outcome in rechecks(warm, chosen.path, file, student):
            step = ""
            if isinstance(outcome, GraderError):
                text = f"{click.style('!', fg='red')} {printable(str(outcome))}"
            else:
                text = render_text(outcome)
                progress.record(HERE, outcome)
                if outcome.verdict != "passed":
                    step = "Stuck? `grader hint` gives a hint.\n" if chosen.hints else ""
                elif name == chosen.id:
                    step = _next_step(course.overview(HERE, grader.catalog()), bundled=True) + "\n"
            click.clear()
            gap = "" if sys.stdout.isatty() else "\n"
            click.echo(f"{text}\n\n{step}{click.style(footer, dim=True)}{gap}")


def _choose(
    name: str | None, student: str = "", own_data: bool = False, sandbox: bool = True
) -> tuple["Exercise", str, str]:
    """The exercise, the name that loads it and the student, filled in from this folder's past."""
    by_exercise = progress.read(HERE)
    name = name or next(reversed(by_exercise), None)
    if name is None:
        raise GraderError(
            "no exercise has been started in this folder. Name one, or pick one from `grader list`."
        )
    spec = by_exercise.get(name, progress.Progress()).spec
    if spec and Path(spec).exists() and not Path(name).exists():
        name = spec
    exercise = grader.load(name)
    if not exercise.per_student:
        return exercise, name, ""
    student = student or by_exercise.get(exercise.id, progress.Progress()).student
    if own_data and not student:
        raise GraderError(f"each student has their own data in {exercise.id}. Add --student ID.")
    return grader.for_student(exercise, student, sandbox) if student else exercise, name, student


def _remember(exercise: "Exercise", student: str, **changes: int) -> None:
    if not progress.update(HERE, exercise.id, spec=exercise.path, student=student, **changes):
        click.echo(f"Your progress is not being kept: cannot write {progress.FILE}.", err=True)


def _next_step(rows: list[course.Row], bundled: bool) -> str:
    row = course.up_next(HERE, rows)
    if row is None:
        return "That is the whole course."
    verb = "start" if row.status == "new" else "watch"
    return f"Next: {_command(verb, row.id if bundled else row.path)}"


def _command(verb: str, name: str, student: str = "") -> str:
    words = ["grader", verb, name, *(("--student", student) if student else ())]
    return printable(shlex.join(words))
