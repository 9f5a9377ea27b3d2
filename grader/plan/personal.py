"""An exercise with one student's own data, and whose data a script holds.

A student is graded on the data that they were handed. `release` records it, and for a student who
is not in the record it is drawn again from the spec, which gives the same unless that was edited.

Whoever grades a `per_student` exercise calls `unconfirmed` once with all of its submissions, before
any is graded, and `owner_of` for each. Both take the exercise as loaded, need no sandbox, and find
nothing in an exercise whose data is shared. `Submission.student` is the id that picks the data.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from grader import cache
from grader.errors import SandboxError, SpecError
from grader.exercise.data import cells, plain
from grader.exercise.handed_out import identity
from grader.exercise.record import Data, Exercise
from grader.instrument.readings import readings
from grader.instrument.sites import Item, find_sites
from grader.instrument.survey import Survey, called
from grader.plan.exact import NO_ANSWER
from grader.plan.generate import own_data
from grader.plan.holding import Numbers, has_data, holds, typed_numbers
from grader.plan.planning import Planner
from grader.plan.solved import Runner, with_values
from grader.result import Note
from grader.submission import Submission

NOT_OWN = Note(
    "needs-review",
    "The data in this script is not the data that you were handed.",
    "An instructor will decide.",
)


def owner_of(exercise: Exercise, submission: Submission, students: Iterable[str] = ()) -> str:
    """The classmate whose data a script holds in place of its own, or "" if there is none.

    Such a script gets `review`, with a reason that names the owner. `students` are the class's
    ids. Everyone in the record of `release` is looked at too, so one script alone needs none.
    """
    if not (exercise.per_student and exercise.typed_data):
        return ""
    typed = typed_numbers(submission)
    if _holds_own(exercise, submission.student, typed):
        return ""
    others = (student for student in (*students, *exercise.handed_out) if student)
    return next((other for other in others if _holds_own(exercise, other, typed)), "")


def unconfirmed(exercise: Exercise, submissions: Sequence[Submission]) -> set[str]:
    """The students with no record whose scripts hold data that nobody is known to have been given.

    They get `review`: either they changed it, or the spec was edited after they were handed it.
    Raises `SpecError` if no script at all holds its author's data and the spec or the record is
    the likelier cause. Let that stop the run.
    """
    if not (exercise.per_student and exercise.typed_data):
        return set()
    students = [submission.student for submission in submissions]
    strangers, any_own = set(), False
    for submission in submissions:
        typed = typed_numbers(submission)
        if _holds_own(exercise, submission.student, typed):
            any_own = True
        elif (
            has_data(submission, exercise.data)
            and not holds(typed, exercise.data)
            and not owner_of(exercise, submission, students)
        ):
            strangers.add(submission.student)
    unrecorded = {student for student in strangers if identity(student) not in exercise.handed_out}
    if any_own or not (unrecorded or len(strangers) > 1):
        return unrecorded
    if unrecorded:
        message = (
            f"cannot tell what data `{min(unrecorded)}` was handed. It was not recorded, and the "
            "script holds other numbers than the spec now draws for that id. If the id is right, "
            "run `grader release` with it into the folder of the handouts, which records their "
            "data, or put back the title, data, `seed` and `hidden` that they were made from."
        )
    else:
        message = (
            f"no script holds the data that {exercise.handed_out_file} records for its student. "
            "If they were given other handouts, delete that file and run `grader release` into "
            "the folder of those, which records their data."
        )
    raise SpecError(exercise.problem("per_student", message))


def _holds_own(exercise: Exercise, student: str, typed: Numbers) -> bool:
    return any(holds(typed, data) for data in _possible(exercise, identity(student)))


def _possible(exercise: Exercise, student: str) -> list[Data]:
    """What a student was handed, or without a reference the few sets that it is among."""
    if student not in exercise.handed_out:
        with _blaming_the_spec(exercise, student):
            key = "own data", exercise.digest, student
            return list(cache.remembered_json(key, lambda: own_data.possible(exercise, student)))
    handed = exercise.handed_out[student]
    for name, value in exercise.data.items():
        if name not in handed and isinstance(value, list):
            message = (
                f"`{student}` was handed no `{name}`, only {', '.join(handed)}. Put back those "
                f"names, or delete {exercise.handed_out_file} and the handouts, and release again."
            )
            raise SpecError(exercise.problem("data", message))
    return [{name: handed.get(name, value) for name, value in exercise.data.items()}]


@contextmanager
def _blaming_the_spec(exercise: Exercise, student: str) -> Iterator[None]:
    try:
        yield
    except (SpecError, SandboxError):
        raise
    except NO_ANSWER as error:
        raise SpecError(exercise.problem("data", f"with `{student}`'s data: {error}")) from None


def personal(exercise: Exercise, student: str, runner: Runner) -> Exercise:
    """The exercise as this student was handed it, with today's wording and answers."""
    student = identity(student)
    key = "personal", exercise.path, exercise.digest, student
    if stored := cache.read(key):
        return msgspec.msgpack.decode(stored, type=Exercise)
    with _blaming_the_spec(exercise, student):
        own = _personal(exercise, student, runner)
    cache.write(key, msgspec.msgpack.encode(own))
    return own


def _personal(exercise: Exercise, student: str, runner: Runner) -> Exercise:
    planner = Planner(exercise, runner)
    sets = _possible(exercise, student)
    if len(sets) > 1:
        sets = [own_data.by_solution(exercise, runner, planner.visible, sets)]
    case = planner.listed(sets[0])
    if planner.by_solution:
        (case,) = with_values(exercise, [case])
    answer = case.answer or exercise.answer
    scripts = {"starter": exercise.starter, "solution": exercise.solution}
    for key, source in scripts.items() if exercise.typed_data else ():
        try:
            scripts[key] = source and retyped(source, exercise.data, case.data)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            message = f"each student's data cannot be put into `{key}`: {error}"
            raise SpecError(exercise.problem(key, message)) from None
    labels = [value.label for value in answer.values]
    same_values = len(labels) == len(exercise.points)
    return replace(
        exercise,
        digest=cache.digest((exercise.digest, student)),
        data=case.data,
        expected_stdout=answer.text + "\n",
        answer=answer,
        points=dict(zip(labels, exercise.points.values(), strict=True))
        if same_values
        else exercise.points,
        stdin=case.input.stdin,
        files=case.input.files,
        per_student=False,
        handed_out={},
        **scripts,
    )


def retyped(source: str, old: Data, new: Data) -> str:
    """A script's text with other data typed in place of the old, and nothing else touched."""
    survey = Survey()
    survey.read(ast.parse(source))
    sites = find_sites(survey, [Item(name, value) for name, value in plain(old).items()])
    values = plain(new)
    edits: dict[Any, str] = {}
    missing = {name for name in new if new[name] != old[name]}
    for site in (sites[index] for index in readings(sites)[0].sites):
        name, node = site.item.name, site.places[0].get()
        missing.discard(name)
        flat = cells(values[name])
        if (
            site.leaves
            and len(flat) == len(site.item.values)
            and not any(leaf.span for leaf in site.leaves)
        ):
            for leaf, cell in zip(site.leaves, site.cells or range(len(flat)), strict=True):
                number = float(flat[cell]) if isinstance(leaf.value, float) else flat[cell]
                edits[leaf.place.get()] = repr(number)
        elif site.cells:
            missing.add(name)
        elif isinstance(node, ast.Call) and called(node) != "range":
            edits[node] = f"np.array({values[name]!r}, dtype=float)"
        else:
            edits[node] = repr(values[name])
    if missing:
        raise ValueError(f"`{min(missing)}` should be typed there as a plain number or list")
    lines = source.encode().splitlines(keepends=True)
    for node in sorted(edits, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        before = lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :]
        lines[node.lineno - 1 : node.end_lineno] = [before + edits[node].encode() + after]
    return b"".join(lines).decode()
