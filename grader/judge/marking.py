"""Give each value its status, and each that is not right its note."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from grader.judge import dependence, remarks
from grader.judge.attempts import Attempt, Trial, failures, is_frozen
from grader.judge.diagnosis import Diagnosis
from grader.judge.slips import TOO_FEW_DECIMALS, is_coarse
from grader.plan.record import Plan
from grader.result import Note, Status
from grader.values.precision import numbers

if TYPE_CHECKING:
    from grader.judge.rework import Rework


class Marking:
    def __init__(self, plan: Plan, trial: Trial, rework: "Callable[[], Rework] | None") -> None:
        self.plan, self.trial, self.rework = plan, trial, rework
        self.attempts, self.visible = trial.attempts, trial.attempts[0]
        self.statuses = [self._status(index) for index in range(len(self.visible.found))]
        self.notes: list[Note] = []
        self.unexplained = False
        """Whether some wrong value has no named mistake."""
        if set(self.statuses) != {"right"}:
            self._explain()

    def having(self, *statuses: Status) -> list[int]:
        return [index for index, status in enumerate(self.statuses) if status in statuses]

    def _status(self, index: int) -> Status:
        standing = dependence.standing(self.plan, self.trial.facts, self.attempts, index)
        if standing != "wrong":
            return standing
        if self.visible.found[index].items is None:
            return "missing"
        return "hidden" if self.visible.right[index] else "wrong"

    def _explain(self) -> None:
        plan, visible = self.plan, self.visible
        finished = [a for a in self.attempts if a.case.answer and a.run.finished]
        settled = self._settle(finished) if len(finished) == len(plan.cases) else []
        reached = finished if settled else self._reached(finished)
        work = Diagnosis(plan, self.trial, reached, self.having("wrong", "hidden", "missing"))
        for index in work.open:
            if note := remarks.unchosen(plan, visible, index):
                work.close([index], note)
        if absent := [index for index in work.open if self.statuses[index] == "missing"]:
            work.close(absent, remarks.missing(plan, visible, absent))
        if guessed := [index for index in work.open if visible.found[index].guessed]:
            work.close(guessed, remarks.guesses(plan, guessed))
        if self.trial.facts.retyped and (cured := list(filter(self._holds_elsewhere, work.open))):
            work.close(cured, remarks.changed_data(self.trial.facts.retyped))
        if len(reached) >= min(3, len(plan.cases)):
            work.single_mistakes()
            work.exchanged()
            work.plain_slips()
            work.rounded_early()
            if self.rework:
                work.reworked(self.rework)
                work.unconverged()
        if frozen := list(filter(self._ignores_data, work.open)):
            work.close(frozen, remarks.hardcoded(plan, self.trial, frozen))
        for index in work.followed:
            self.statuses[index] = "follow-through"
        if work.open:
            self.unexplained = True
            in_fit = any(index in work.open for index, _ in plan.coefficients)
            fit = self.rework().comparison(visible) if self.rework and in_fit else None
            right = self.having("right", "format")
            work.close(work.open, remarks.truths(plan, visible, work.open, right, fit))
        # A named mistake leads, since it may also be why another value is missing.
        work.notes.sort(key=lambda pair: (not pair[1].id, pair[1].id == "missing-line", pair[0]))
        self.notes = [note for _, note in work.notes]
        self.notes += [note for note in settled if note.id == TOO_FEW_DECIMALS.id]
        self.notes += remarks.asides(plan, sorted(work.followed), self.having("unchecked"))

    def _settle(self, attempts: list[Attempt]) -> list[Note]:
        """Decide those values, right on the visible data only, that a known cause accounts for."""
        unchecked = self.having("unchecked")
        doubted = Diagnosis(self.plan, self.trial, attempts, unchecked)
        doubted.single_mistakes()
        doubted.rounded_early()
        for index in set(unchecked) - set(doubted.open):
            self.statuses[index] = "hidden"
        # The visible output is just what was asked, so fewer places are only a matter of form.
        if coarse := list(filter(self._is_coarse, self.having("hidden", "unchecked"))):
            doubted.name(coarse, TOO_FEW_DECIMALS)
        for index in coarse:
            self.statuses[index] = "format"
        return [note for _, note in doubted.notes]

    def _reached(self, finished: list[Attempt]) -> list[Attempt]:
        """The attempts on which the script surely worked with the data that it was given."""
        inputs_typed = any(
            failures(self.attempts, index)
            and dependence.follows_responses(self.plan, self.attempts, index)
            for index in self.having("right", "unchecked")
        )
        if not inputs_typed:
            return finished
        return [a for a in finished if a is self.visible or a.case.responses_only]

    def _is_coarse(self, index: int) -> bool:
        return (
            self.plan.answer.values[index].numeric
            and not is_frozen(self.attempts, index)
            and all(
                is_coarse(numbers(attempt.found[index].items), attempt.answer.values[index])
                for attempt in self.attempts
            )
        )

    def _holds_elsewhere(self, index: int) -> bool:
        hidden = [attempt for attempt in self.attempts[1:] if attempt.case.answer]
        return bool(hidden) and all(attempt.right[index] for attempt in hidden)

    def _ignores_data(self, index: int) -> bool:
        right = [a.answer.values[index].items for a in self.attempts if a.case.answer]
        return (
            (len(right) == 1 or len(set(right)) > 1)
            and is_frozen(self.attempts, index)
            and not dependence.is_out_of_reach(self.plan, self.trial.facts, self.attempts, index)
        )
