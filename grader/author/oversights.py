"""Slips in a spec that is valid, but cannot be what its author meant."""

from collections.abc import Iterator

from msgspec import Struct

from grader.api import Grader
from grader.grading.schedule import Schedule
from grader.plan.record import Plan, program_of
from grader.sandbox.records import Input

NEAR_NAMES = """
import builtins, difflib, math, statistics, sys, numpy as np
places = builtins, math, statistics, np, np.linalg, np.polynomial, np.ndarray, list, str
known = {name for place in places for name in dir(place)} | set(sys.stdlib_module_names)
for name in sys.stdin.read().split():
    if name not in known | {"numpy"}:
        print(name, *difflib.get_close_matches(name, sorted(known), 1, 0.8))
"""


class Finding(Struct, frozen=True):
    message: str
    fatal: bool = True


def oversights(grader: Grader, plan: Plan) -> Iterator[Finding]:
    exercise = plan.exercise
    with Schedule(grader.backend, program_of(exercise, exercise.starter)) as schedule:
        facts, run = schedule.begin(plan.cases[0].input)
    if (crash := run.crash) and not facts.readings:
        advice = "Is it in a `|` block?" if "\n" not in exercise.starter.strip() else ""
        yield Finding(f"The starter does not compile: {crash.message}. {advice}", bool(advice))
    for name in facts.retyped:
        yield Finding(f"The starter's `{name}` differs from the one in `data`.")

    if exercise.function or not exercise.reference:
        for name in exercise.data.keys() - set(exercise.hidden.fixed):
            if plan.cases[1:] and all(c.data[name] == exercise.data[name] for c in plan.cases):
                advice = "Give it `ranges` or `cases` under `hidden`, or list it as `fixed`."
                yield Finding(f"`{name}` is the same in every hidden set. {advice}", fatal=False)

    rules = [rule.rpartition(".")[2] for rule in (*exercise.forbid, *exercise.require)]
    if rules and not exercise.packages:
        (run,) = grader.runs(
            exercise, program_of(exercise, NEAR_NAMES), [Input(stdin=" ".join(rules))]
        )
        for name, *near in map(str.split, run.stdout.splitlines()):
            if near:
                yield Finding(f"A rule names `{name}`. Did you mean `{near[0]}`?", fatal=False)
