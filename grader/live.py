"""Check one part of a homework on the variables of a running notebook, with no sandbox."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from grader.errors import GraderError
from grader.exercise.record import Exercise, Part
from grader.grading.attempts import attempt
from grader.grading.records import Facts, Trial, conducted
from grader.judge import Judge
from grader.plan.published import released_plan
from grader.plan.record import Plan, Terms
from grader.result import Result
from grader.runtime.apart import apart
from grader.runtime.drawn import drawn
from grader.runtime.held import Held, held
from grader.runtime.loans import Names, result_of
from grader.sandbox.records import Run
from grader.submission import Submission


def live(exercise: Exercise, part_id: str, names: Names, figures: Sequence[Any] = ()) -> Result:
    """The result for one part of a released homework, on the visible data.

    `names` are the notebook's variables, which are left as they are. `figures` are matplotlib's.
    Rules on method are not checked.
    """
    part = next((each for each in exercise.parts if each.id == part_id), None)
    if not part:
        known = ", ".join(each.id for each in exercise.parts)
        raise GraderError(f"{exercise.title} has no part `{part_id}`. Its parts are {known}.")
    whole = released_plan(exercise)
    part = replace(part, require=())
    alone = replace(exercise, parts=(part,), points={part.id: part.points})
    plan = replace(whole, exercise=alone)
    run = Run(held=_record(plan, part, names, figures))
    first = Trial(Facts(readings=1), (attempt(plan, plan.cases[0], run),))
    judging = Judge(plan).judging(Submission("", b""), first)
    # There is only the one run, and so no experiment.
    return conducted(judging, lambda asked: [] if asked.optional or asked.swap else [run]).result


def _record(plan: Plan, part: Part, names: Names, figures: Sequence[Any]) -> dict[str, Any]:
    values = {name: held(names[name]) for name in part.variables if name in names}
    if part.calls:
        values = _results(part, plan.solved[part.id].terms, names)
    histories = {
        label: {"versions": [{"value": value, "line": 0, "read": True}]}
        for label, value in values.items()
    }
    drawings = list(map(drawn, figures)) if part.kind == "figure" else []
    return {"histories": histories, "drawn": drawings}


def _results(part: Part, terms: Terms, names: Names) -> dict[str, Held]:
    if not names.keys() >= set(terms.names):
        return {}
    given: Names = {}
    exec("\n".join(terms.solution), given)
    with apart(names, terms.names) as copies:
        own = {name: copies[name] for name in terms.names}
        return {call: result_of(call, own, given, terms.is_pure) for call in part.calls}
