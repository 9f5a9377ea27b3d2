"""Give each value its status, and say what is wrong with those that are."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from grader.cases.plan import Plan
from grader.judge import dependence
from grader.judge.attempts import Attempt, Trial, failures, is_frozen
from grader.judge.phrases import listed, said, sets
from grader.output.answer import UNDISCLOSED
from grader.output.precision import numbers
from grader.result import Note, Status

if TYPE_CHECKING:
    from grader.judge.rework import Rework

Reworker = Callable[[], "Rework"]


class Marking:
    def __init__(self, plan: Plan, trial: Trial, rework: Reworker | None) -> None:
        self.plan, self.facts, self.attempts = plan, trial.facts, trial.attempts
        self.trial, self.visible, self.rework = trial, trial.attempts[0], rework
        self.statuses: list[Status] = []
        self.notes: list[Note] = []
        self.unexplained = False
        """Whether some wrong value has no named mistake."""
        for index, found in enumerate(self.visible.found):
            standing = dependence.standing(plan, self.facts, self.attempts, index)
            if standing != "wrong":
                self.statuses.append(standing)
            elif found.items is None:
                self.statuses.append("missing")
            else:
                self.statuses.append("hidden" if self.visible.right[index] else "wrong")
        if set(self.statuses) != {"right"}:
            self._explain()

    def having(self, *statuses: Status) -> list[int]:
        return [index for index, status in enumerate(self.statuses) if status in statuses]

    def labels(self, values: Sequence[int]) -> list[str]:
        return [f"`{self.plan.answer.values[index].label}`" for index in values]

    def _reached(self) -> list[Attempt]:
        """The attempts on which the script surely worked with the data that it was given."""
        inputs_typed = any(
            failures(self.attempts, index)
            and dependence.follows_responses(self.plan, self.attempts, index)
            for index in self.having("right", "unchecked")
        )
        return [
            attempt
            for attempt in self.attempts
            if attempt.case.answer
            and attempt.run.finished
            and (attempt is self.visible or attempt.case.responses_only or not inputs_typed)
        ]

    def _explain(self) -> None:
        from grader.judge.diagnosis import Diagnosis
        from grader.judge.slips import TOO_FEW_DECIMALS

        plan, visible = self.plan, self.visible
        finished = [a for a in self.attempts if a.case.answer and a.run.finished]
        complete = len(finished) == len(plan.cases)
        doubted = Diagnosis(plan, self.trial, finished, self.having("unchecked") * complete)
        # A known mistake that the visible inputs happened to hide settles the doubt.
        doubted.single_mistakes()
        doubted.rounded_early()
        for index in set(self.having("unchecked") * complete) - set(doubted.open):
            self.statuses[index] = "hidden"
        # The visible output is just what was asked, so fewer places are only a matter of form.
        coarse = [i for i in self.having("hidden", "unchecked") if complete and self._is_coarse(i)]
        if coarse:
            doubted.name(coarse, TOO_FEW_DECIMALS)
        for index in coarse:
            self.statuses[index] = "format"

        reached = finished if doubted.notes else self._reached()
        work = Diagnosis(plan, self.trial, reached, self.having("wrong", "hidden"))
        for index in self.having("wrong", "missing"):
            if note := self._unchosen(index):
                work.close([index], note)
        if guessed := [index for index in work.open if visible.found[index].guessed]:
            message = f"Several different values are printed for {listed(self.labels(guessed))}."
            work.close(guessed, Note("many-guesses", message, "Print only your answer."))
        self._retyped(work.open, work.close)
        if len(reached) >= min(3, len(plan.cases)):
            work.single_mistakes()
            work.exchanged()
            work.plain_slips()
            work.rounded_early()
            if self.rework:
                work.reworked(self.rework)
                work.unconverged()
        if frozen := [index for index in work.open if self._ignores_data(index)]:
            work.close(frozen, self._hardcoded(frozen))
        if missing := [i for i in self.having("missing") if not self._unchosen(i)]:
            work.close(missing, self._missing(missing))
        for index in work.followed:
            self.statuses[index] = "follow-through"
        if work.open:
            self.unexplained = True
            work.notes.append((work.open[0], self._truths(work.open)))
        # A named mistake leads, since it may also be why another value is missing.
        work.notes.sort(key=lambda pair: (not pair[1].id, pair[1].id == "missing-line", pair[0]))
        self.notes = [note for _, note in work.notes]
        self.notes += [note for _, note in doubted.notes if note.id == TOO_FEW_DECIMALS.id]
        self.notes += self._asides(sorted(work.followed))

    def _unchosen(self, index: int) -> Note | None:
        choices, found = self.plan.exercise.choices, self.visible.found[index]
        is_question = choices and self.plan.answer.values[index].text in (*choices, UNDISCLOSED)
        if not is_question or found.guessed or found.text.lower() in map(str.lower, choices):
            return None
        step = f"End the line for {self.labels([index])[0]} with {listed(list(choices), 'or')}."
        return Note("missing-line", "No choice is made yet.", step)

    def _is_coarse(self, index: int) -> bool:
        from grader.judge.slips import is_coarse

        return (
            self.plan.answer.values[index].numeric
            and not is_frozen(self.attempts, index)
            and all(
                is_coarse(numbers(attempt.found[index].items), attempt.answer.values[index])
                for attempt in self.attempts
            )
        )

    def _ignores_data(self, index: int) -> bool:
        evidence = self.plan, self.facts, self.attempts, index
        right = [a.answer.values[index].items for a in self.attempts if a.case.answer]
        should_move = len(right) == 1 or len(set(right)) > 1
        return (
            should_move
            and is_frozen(self.attempts, index)
            and not dependence.is_out_of_reach(*evidence)
        )

    def _retyped(self, wrong: list[int], close: Callable[[list[int], Note], None]) -> None:
        """A script that is right once its data is replaced has the wrong data typed in."""
        hidden = [a for a in self.attempts[1:] if a.case.answer]
        cured = [i for i in wrong if hidden and all(a.right[i] for a in hidden)]
        if cured and (names := [f"`{name}`" for name in self.facts.retyped]):
            message = f"Your method is right, but {said(names, 'differs', 'differ')}"
            step = "Copy the data from the starter again."
            line = min(self.facts.retyped.values())
            close(cured, Note("changed-data", f"{message} from the exercise's data.", step, line))

    def _hardcoded(self, values: list[int]) -> Note:
        ran = sum(attempt.run.finished for attempt in self.attempts)
        does = said(self.labels(values), "does", "do")
        step = "Compute each value from the data, so that it would be right for other numbers too."
        if not any(self.visible.right[index] for index in values):
            step = "Look for a typed number, a wrong variable, or terms that always cancel."
        return Note(
            "hardcoded",
            f"{does} not depend on the data: the script printed the same on {sets(ran)}.",
            step,
        )

    def _missing(self, values: list[int]) -> Note:
        labels = self.labels(values)
        if self.plan.exercise.function:
            name = self.plan.exercise.function
            message = f"`{name}` did not return the values that the exercise asks for."
            step = "Return them all, in the order given, as numbers, lists or arrays."
            return Note("missing-line", message, step, detail=self.visible.output[:200])
        message = f"{said(labels, 'is', 'are')} never printed."
        if not self.visible.output.strip():
            message = "The script printed nothing."
        step = f"Print {'it' if len(labels) == 1 else 'them'} as the expected output does."
        if labels[0].strip("`") in self.visible.run.stderr:
            step = "It went to standard error, which is not graded. Use a plain `print`."
        line = next(
            (x for x in self.plan.exercise.shown_stdout.split("\n") if labels[0].strip("`") in x),
            "",
        )
        return Note("missing-line", message, step, detail=line[:200])

    def _truths(self, values: list[int]) -> Note:
        """What can be said where no known mistake fits."""
        wrong = self.labels([index for index in values if self.statuses[index] == "wrong"])
        lucky = self.labels([index for index in values if self.statuses[index] == "hidden"])
        right = self.labels(self.having("right", "format"))
        parts = [f"{said(wrong, 'is', 'are')} wrong."] * bool(wrong)
        parts += [f"{said(lucky, 'is', 'are')} right for this data, but not for others."] * bool(
            lucky
        )
        for index in values[:1]:
            got, due = self.visible.found[index].items or (), self.plan.answer.values[index].items
            if self.plan.answer.values[index].numeric and len(got) != len(due):
                counts = f"{len(got)} number{'s' * (len(got) != 1)}, not {len(due)}"
                parts.append(f"{self.labels([index])[0]} has {counts}.")
        parts += [f"{said(right, 'holds', 'hold')}."] * bool(right)
        step = "Print the steps that lead to it, and check each against the prompt's formula."
        if self.rework and any(index in values for index, _ in self.plan.coefficients):
            parts.append(self.rework().comparison(self.visible))
            step = "Print your design matrix and its shape, then check each step that uses it."
        if not wrong:
            step = "Look for a typed number that should be computed, or a lucky shortcut."
        elif self.visible.found[values[0]].text in self.plan.exercise.choices:
            step = "Read the question again, and test your choice on a small example."
        return Note("", " ".join(filter(None, parts)), step)

    def _asides(self, followed: list[int]) -> Iterator[Note]:
        if followed:
            labels = self.labels(followed)
            earn = "it earns its" if len(labels) == 1 else "they earn their"
            message = (
                f"{said(labels, 'is', 'are')} right for your own coefficients, so {earn} points."
            )
            yield Note("", message, "Fix the fit and the rest will follow.")
        unchecked = self.having("unchecked")
        if chosen := [i for i in unchecked if self.plan.answer.values[i].text == UNDISCLOSED]:
            message = "This copy of the exercise does not know the right choice."
            yield Note("", message, "Hand the script in, and your instructor's copy will mark it.")
        if unchecked := [index for index in unchecked if index not in chosen]:
            yield Note(
                "",
                f"{said(self.labels(unchecked), 'is', 'are')} right for the visible data and "
                "apparently computed, but could not be confirmed on other data. An instructor "
                "will decide.",
                "To be graded at once, remove what suits only these numbers: a second copy of the "
                "data, a typed sum or matrix, or a fixed step size.",
            )
