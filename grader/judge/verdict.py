"""Turn a trial into the result that every report shows."""

from collections.abc import Iterator
from functools import cache
from importlib.util import decode_source
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.exercise.data import as_code
from grader.exercise.record import Exercise
from grader.judge.attempts import Attempt, Facts, Remember, Trial
from grader.judge.marking import Marking
from grader.judge.phrases import listed
from grader.plan.record import Plan
from grader.result import Example, Mark, Note, Plot, Result, Status, Verdict
from grader.sandbox.records import Run
from grader.submission import Submission
from grader.text import clipped
from grader.values.answer import UNDISCLOSED

if TYPE_CHECKING:
    from grader.judge.rework import Rework

MOST_SHOWN = 4000
EARNING: tuple[Status, ...] = ("right", "format", "follow-through", "unchecked")


def text_of(source: bytes) -> str:
    try:
        return decode_source(source)
    except (SyntaxError, ValueError, LookupError):
        return source.decode(errors="backslashreplace")


def blank(exercise: Exercise, submission: Submission, verdict: Verdict, *notes: Note) -> Result:
    """A result in which nothing has earned points."""
    return Result(
        exercise=exercise.id,
        title=exercise.title,
        student=submission.student,
        verdict=verdict,
        score=None if verdict in ("review", "ungraded") else 0.0,
        max_score=exercise.max_score,
        diagnoses=tuple(note.id for note in notes if note.id),
        notes=notes,
        file=submission.file,
        source=text_of(submission.source),
    )


def unmarked(
    exercise: Exercise, submission: Submission, facts: Facts, run: Run, output: str
) -> Result:
    """What a run on the visible data printed, and how it ended."""
    if run.finished:
        result = blank(exercise, submission, "passed")
    else:
        verdict: Verdict = "limit" if run.limit else "error"
        result = blank(exercise, submission, verdict, _ending(exercise, submission, facts, run))
    shown = run.stdout + output if exercise.function else output
    return replace(
        result, stdout=clipped(shown, MOST_SHOWN), stderr=clipped(run.stderr, MOST_SHOWN)
    )


def _ending(exercise: Exercise, submission: Submission, facts: Facts, run: Run) -> Note:
    from grader.judge.endings import ending

    source = submission.modules.get(run.crash.file if run.crash else "", submission.source)
    return ending(exercise, facts, run, text_of(source))


class Judge:
    """Judges trials of one plan, sharing the slower work between them."""

    def __init__(self, plan: Plan, remember: Remember = lambda _, make: make()) -> None:
        self.plan, self.exercise, self._remember = plan, plan.exercise, remember
        self._rework = cache(self._new_rework) if plan.exercise.reference else None

    def _new_rework(self) -> "Rework":
        from grader.judge.rework import Rework

        return Rework(self.plan, self._remember)

    def result(self, submission: Submission, trial: Trial) -> Result:
        visible = trial.attempts[0]
        result = unmarked(self.exercise, submission, trial.facts, visible.run, visible.output)
        broken = list(self._broken_rules(trial.facts, result.source))
        if not visible.run.finished:
            return replace(self._stopped(result, trial, bool(broken)), plot=self.plan.plot)
        marking = Marking(self.plan, trial, self._rework)
        notes = [*broken, *marking.notes]
        verdict = _verdict(marking, trial)
        example = trial.example if marking.unexplained or marking.having("hidden") else None
        if verdict == "format":
            untidy = (a for a in (visible, trial.example) if a and not a.tidy)
            notes += self._form(next(untidy, None), trial)
            example = trial.example if visible.tidy else None
        elif verdict in ("error", "limit"):
            notes.insert(len(broken), self._hidden_ending(submission, trial))
        share = 1 - self.exercise.format_penalty * (verdict == "format")
        if verdict == "format" and share == 1:
            verdict, notes, example = "passed", list(broken), None
        if broken:
            verdict, share = "wrong", 0
        marks = tuple(self._marks(marking, trial, share))
        return replace(
            result,
            verdict=verdict,
            score=None if verdict == "review" else round(sum(m.points for m in marks), 4),
            diagnoses=tuple(dict.fromkeys(note.id for note in notes if note.id)),
            notes=tuple(notes),
            marks=marks,
            example=self._example(example, form=verdict == "format"),
            plot=self._plot(marking),
        )

    def _stopped(self, result: Result, trial: Trial, broke_rules: bool) -> Result:
        """An error after the whole answer, such as a last `input()`, costs what form does."""
        complete = len(trial.attempts) == len(self.plan.cases)
        if broke_rules or not (complete and all(attempt.answered for attempt in trial.attempts)):
            return result
        marking = Marking(self.plan, trial, self._rework)
        if set(marking.statuses) != {"right"}:
            return result
        marks = tuple(self._marks(marking, trial, 1 - self.exercise.format_penalty))
        note = Note(
            "", "Every value was right before the error, so they keep most of their points."
        )
        score = round(sum(mark.points for mark in marks), 4)
        return replace(result, score=score, marks=marks, notes=(*result.notes, note))

    def _marks(self, marking: Marking, trial: Trial, share: float) -> Iterator[Mark]:
        visible, concealed = trial.attempts[0], {*self.exercise.choices, UNDISCLOSED}
        for index, (value, most) in enumerate(
            zip(self.plan.answer.values, self.plan.points, strict=True)
        ):
            status, found = marking.statuses[index], visible.found[index]
            points = most * share * (status in EARNING)
            untidy = not found.plain or not all(a.rounded[index] for a in trial.attempts)
            if status == "right" and untidy and 0 < share < 1:
                status = "format"
            yield Mark(
                value.label,
                status,
                None if found.items is None else clipped(found.text, MOST_SHOWN),
                None if value.text in concealed else clipped(value.text, MOST_SHOWN),
                points,
                most,
            )

    def _form(self, untidy: Attempt | None, trial: Trial) -> list[Note]:
        from grader.judge.form import form_notes

        if untidy:
            return form_notes(untidy, concealed=bool(self.exercise.choices))
        if all(attempt.tidy for attempt in trial.attempts):
            return []
        message = "Your values are right, but on other data they are printed in another form."
        step = f"Round each to {self.exercise.decimals} places, and print the same text every time."
        return [Note("", message, step)]

    def _hidden_ending(self, submission: Submission, trial: Trial) -> Note:
        """How a hidden run ended could carry its data, so only the example's ending is shown."""
        lead = "The script works on the visible data, but does not finish on other data."
        if trial.example and not trial.example.run.finished:
            note = _ending(self.exercise, submission, trial.facts, trial.example.run)
            return replace(note, message=f"{lead} {note.message}")
        return Note(
            "", lead, "Look for a step that relies on these very numbers, or on their count."
        )

    def _broken_rules(self, facts: Facts, source: str) -> Iterator[Note]:
        exercise, lines = self.exercise, source.split("\n")
        if used := [name for name in exercise.forbid if name in dict(facts.uses)]:
            line = dict(facts.uses[::-1])[used[0]]
            yield Note(
                "forbidden-method",
                f"This exercise is about the method, so it does not allow {_named(used, 'or')}.",
                "Do that step yourself, in the way that the prompt describes.",
                line or None,
                clipped("".join(lines[line - 1 : line]).strip(), 200) if line else "",
            )
        if exercise.require and dict(facts.uses).keys().isdisjoint(exercise.require):
            message = f"This exercise asks you to use {_named(exercise.require, 'or')}."
            yield Note("required-method", message, "Solve it in the way that the prompt describes.")

    def _example(self, attempt: Attempt | None, *, form: bool) -> Example | None:
        if not attempt or not attempt.case.answer or self.exercise.choices:
            return None
        if all(attempt.right) and (attempt.tidy or not form):
            return None
        given = attempt.case.input
        data = given.stdin or "".join(given.files.values()) or as_code(attempt.case.data)
        return Example(
            *(clipped(text.rstrip(), 1000) for text in (data, attempt.answer.text, attempt.output))
        )

    def _plot(self, marking: Marking) -> Plot | None:
        plot, beta = self.plan.plot, {index for index, _ in self.plan.coefficients}
        if not (plot and beta and self._rework):
            return plot
        own: Plot | None = plot
        if not all(marking.visible.right[index] for index in beta):
            own = self._rework().own_plot(marking.visible)
        return replace(plot, student_fitted=own.fitted, student_curve=own.curve) if own else plot


def _named(names: "list[str] | tuple[str, ...]", joiner: str) -> str:
    return listed([f"`{name}`" for name in names], joiner)


def _verdict(marking: Marking, trial: Trial) -> Verdict:
    if marking.having("wrong", "missing"):
        return "wrong"
    if marking.having("hidden", "follow-through"):
        stopped = [a.run for a in trial.attempts if not a.run.finished and not all(a.right)]
        return "wrong" if not stopped else "limit" if stopped[0].limit else "error"
    if marking.having("unchecked"):
        return "review"
    # Where other data did not reach the script, its output there says nothing about form.
    judged = (attempt for attempt in trial.attempts if all(attempt.right) and attempt.run.finished)
    untidy = not trial.attempts[0].tidy or any(_is_untidy(a) for a in judged)
    return "format" if untidy or marking.having("format") else "passed"


def _is_untidy(attempt: Attempt) -> bool:
    return not all(attempt.rounded) or (attempt.case.answer is not None and not attempt.same_form)
