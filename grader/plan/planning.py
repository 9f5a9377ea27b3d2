"""Work out an exercise's plan."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from grader.errors import SandboxError, SpecError
from grader.exercise.data import numeric
from grader.exercise.record import Data, Exercise
from grader.exercise.solving import answer_of
from grader.plan import solved
from grader.plan.exact import NO_ANSWER, Solver, plot_of
from grader.plan.generate.selection import choose
from grader.plan.generate.supply import candidates, generator, mirrored, responses
from grader.plan.record import Case, Plan, Variant, input_of, probe_of, program_of
from grader.plan.returned import output_of
from grader.plan.solved import Runner
from grader.values.answer import line_synonyms
from grader.values.locate import locate


class Planner:
    """Makes cases from whichever source of answers the exercise has."""

    def __init__(self, exercise: Exercise, runner: Runner, *, thorough: bool = True) -> None:
        """Unless `thorough`, sets are not chosen to expose mistakes, which saves most time."""
        self.exercise, self.runner, self.thorough = exercise, runner, thorough
        self.solver = Solver(exercise) if exercise.reference else None
        self.by_solution = bool(exercise.solution) and not self.solver
        answer = exercise.answer
        if self.by_solution:
            output = solved.visible_output(exercise, runner)
            solved.check_expected(exercise, output)
            answer = replace(answer, text=output)
        self.visible = Case(exercise.data, input_of(exercise, exercise.data), answer)

    def listed(self, data: Data) -> Case:
        data = self.exercise.data | data
        if self.solver:
            return self.solver.case(data)
        if not self.by_solution:
            return Case(data, input_of(self.exercise, data), None)
        cases, cause = solved.run_cases(self.exercise, self.runner, [data])
        if cause:
            raise self._refusal(f"`solution` failed on a listed data set: {cause}")
        return cases[0]

    def drawn(
        self, count: int, purpose: str, only: tuple[str, ...] = (), *, contrary: bool = False
    ) -> list[Case]:
        """`contrary` sets reverse the visible one's trend, and its words such as `yes`."""
        exercise, visible, confused = self.exercise, self.exercise.answer, None
        hidden = exercise.hidden
        supply = candidates(exercise, generator(exercise, f"{purpose} {contrary}"), only)
        cases: Iterable[Case]
        if not count:
            return []
        if self.solver:
            names = self.solver.reversible() if contrary else []
            cases = self.solver.cases(mirrored(data, names) for data in supply)
            confused = self.solver.confused if self.thorough else None
        elif self.by_solution:
            is_trend = contrary and {"x", "y"} <= numeric(exercise.data).keys()
            names = ["y"] * (is_trend and "y" not in (*hidden.fixed, *hidden.ranges))
            sets = [mirrored(data, names) for data in islice(supply, count + 8 + 4 * contrary)]
            ran, cause = solved.run_cases(exercise, self.runner, sets)
            if len(ran) < count:
                advice = "Say what data suits it, under `hidden`."
                raise self._refusal(f"`solution` failed on other data: {cause}. {advice}")
            first, *ran = solved.with_values(exercise, [self.visible, *ran])
            visible = first.answer or visible
            ran = choose(ran, len(ran), visible, contrary)
            untied = (case for case in ran if not solved.has_tie(exercise, self.runner, case))
            clear = list(islice(untied, count))
            return [*clear, *(case for case in ran if case not in clear)][:count]
        else:
            cases = (Case(data, input_of(exercise, data), None) for data in supply)
        return choose(cases, count, visible, contrary, confused, "" if self.thorough else "short")

    def _refusal(self, message: str) -> SpecError:
        return SpecError(self.exercise.problem("solution", message))

    def plan(self) -> Plan:
        try:
            return self._plan()
        except (SpecError, SandboxError):
            raise
        except NO_ANSWER as error:
            key = "hidden" if "hidden" in self.exercise.lines else "data"
            raise SpecError(self.exercise.problem(key, str(error))) from None

    def _plan(self) -> Plan:
        exercise, hidden = self.exercise, self.exercise.hidden
        alone = responses(exercise)
        cases, spare = [self.visible], list[Case]()
        if numeric(exercise.data) and (hidden.ranges or hidden.rows or not hidden.cases):
            first = hidden.sets // 2 if alone else 0
            rest = hidden.sets - first
            drawn = self.drawn(first // 2, "responses", alone)
            drawn += self.drawn(first - first // 2, "responses", alone, contrary=True)
            drawn += self.drawn(rest // 2, "all")
            drawn += self.drawn(rest - rest // 2 + 1, "all", contrary=True)
            for case in drawn:
                # Small data may allow so few sets that one comes up twice.
                if all(case.data != other.data for other in cases):
                    (spare if case is drawn[-1] else cases).append(case)
        cases += map(self.listed, hidden.cases)
        cases[1:] = [replace(c, responses_only=_within(c, exercise, alone)) for c in cases[1:]]
        spare = [self.listed(hidden.example)] if hidden.example else spare
        if self.by_solution:
            together = solved.with_values(exercise, cases + spare)
            cases, spare = together[: len(cases)], together[len(cases) :]
        plan = Plan(exercise, tuple(cases), next(iter(spare), None), (), probe_of(exercise), alone)
        plan = replace(plan, points=_points(plan))
        if self.thorough:
            plan = replace(plan, variants=tuple(self._authors_variants(cases)))
        if not (solver := self.solver):
            return replace(plan, synonyms=line_synonyms(exercise.answer))
        coefficients = solver.coefficients(cases)
        return replace(
            plan,
            variants=(*plan.variants, *(solver.variants(cases) if self.thorough else ())),
            coefficients=coefficients,
            synonyms=solver.synonyms(coefficients),
            plot=plot_of(solver.model(exercise.data)),
        )

    def _authors_variants(self, cases: list[Case]) -> Iterator[Variant]:
        exercise = self.exercise
        for mistake in exercise.mistakes:
            outputs = [""] * len(cases)
            if mistake.change:
                source = exercise.solution
                for old, new in mistake.change.items():
                    source = source.replace(old, new)[:1_000_000]
                runs = self.runner(program_of(exercise, source), [case.input for case in cases])
                if not runs[0].finished:
                    message = f"the change for `{mistake.id}` fails: {solved.failure(runs[0])}"
                    raise SpecError(exercise.problem("mistakes", message))
                outputs[: len(runs)] = [output_of(exercise, run) for run in runs]
            else:
                for index, case in enumerate(cases):
                    model = self.solver.model(case.data) if self.solver else None
                    with suppress(*NO_ANSWER):
                        answer = answer_of(mistake.output, model, case.data, exercise.decimals)
                        outputs[index] = answer.text
            values = tuple(
                tuple(found.items for found in locate(case.answer or exercise.answer, text).found)
                if text
                else None
                for case, text in zip(cases, outputs, strict=True)
            )
            yield Variant(mistake.id, mistake.message, mistake.next_step, "author", 0, values)


def _within(case: Case, exercise: Exercise, names: tuple[str, ...]) -> bool:
    same = (name in names or old == case.data[name] for name, old in exercise.data.items())
    return bool(names) and all(same)


def _points(plan: Plan) -> tuple[float, ...]:
    """A solution's other outputs can reveal more values, which then share the same total."""
    weights = [plan.exercise.points.get(value.label, 1.0) for value in plan.answer.values]
    return tuple(weight * plan.exercise.max_score / (sum(weights) or 1) for weight in weights)
