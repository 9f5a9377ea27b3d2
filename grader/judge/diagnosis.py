"""Name the mistakes behind wrong values. One is named only if it fits on every data set."""

from collections.abc import Callable, Sequence
from math import isnan, nan
from typing import TYPE_CHECKING

from grader.judge import slips
from grader.judge.attempts import Attempt, Trial, is_frozen
from grader.judge.phrases import listed, sets
from grader.plan.record import Plan, Variant
from grader.result import Note
from grader.text import clipped
from grader.values.precision import agrees, numbers

if TYPE_CHECKING:
    from grader.judge.rework import Rework

MOST_REWORKED = 6
"""Searching for two mistakes at once is slow, and feedback has room for only so many."""


class Diagnosis:
    """Works through the wrong values, taking each out of `open` as it is explained."""

    def __init__(
        self, plan: Plan, trial: Trial, attempts: Sequence[Attempt], wrong: list[int]
    ) -> None:
        self.plan, self.facts, self.attempts = plan, trial.facts, attempts
        self._remedied = trial.remedied
        self._wrong, self.open = wrong, list(wrong)
        self.notes: list[tuple[int, Note]] = []
        """Each with the first value that it is about."""
        self.followed: set[int] = set()
        """The values that are right for the student's own wrong coefficients."""
        self._beta = {index for index, _ in plan.coefficients}
        printed = (index for index in wrong if attempts and attempts[0].found[index].items)
        self._wrong_fit = not self._beta.isdisjoint(printed)
        self._rows = {id(case): row for row, case in enumerate(plan.cases)}

    def close(self, values: Sequence[int], note: Note) -> None:
        self.open = [index for index in self.open if index not in values]
        if not note.id or all(note.id != other.id for _, other in self.notes):
            self.notes.append((min(values), note))

    def name(self, values: Sequence[int], mistake: "Variant | slips.Slip", line: int = 0) -> None:
        first = self.attempts[0]
        shown = next((index for index in values if not first.right[index]), values[0])
        label = f"`{first.answer.values[shown].label}`"
        fields = {
            "{value}": clipped(" ".join(first.found[shown].text.split()), 60),
            "{label}": label,
            "{places}": str(first.answer.values[shown].places),
        }
        message, step = mistake.message, mistake.next_step or "Look again at that step."
        if first.right[shown]:
            fields["{value}"] = f"Your {label}"
            message += " On the visible data that happens to give the right number."
        choices = map(str.lower, self.plan.exercise.choices)
        for field, text in fields.items():
            message, step = message.replace(field, text), step.replace(field, text)
        if len(self.attempts) > 1 and not line and first.found[shown].text.lower() not in choices:
            message += f" This fits what you printed on {sets(len(self.attempts))}."
        self.close(values, Note(mistake.id, message, step, line or None))

    def _fits(self, way: Variant, index: int) -> bool:
        brackets = self.attempts[0].found[index].text.count("[")
        if way.brackets and brackets > 1 and brackets != way.brackets[index]:
            return False
        for attempt in self.attempts:
            values = way.values[self._rows[id(attempt.case)]]
            seen, places = attempt.found[index].items, attempt.answer.values[index].places
            own = values[index] if values else None
            if own and way.id == "no-intercept" and len(seen or ()) < len(own) and 0 in own:
                # A script that fits no intercept may print none.
                seen = (*(seen or ())[: own.index(0)], 0, *(seen or ())[own.index(0) :])
            if own is None or not agrees(seen, own, places):
                return False
        return True

    def _explained(self, way: Variant) -> list[int]:
        values = [index for index in self.open if self._fits(way, index)]
        if way.stage == "author" or not values:
            return values
        if way.stage == "fit" and not all(self._fits(way, index) for index in self._beta):
            return []
        if all(is_frozen(self.attempts, index) for index in values):
            # Countless errors print a constant, so the source must show this one.
            return (
                values if way.id == "squared-sum" and "sums-unsquared" in self.facts.habits else []
            )
        return values

    def single_mistakes(self) -> None:
        while self.open:
            fits = [(way, self._explained(way)) for way in self.plan.variants]
            fits = [(way, values) for way, values in fits if values]
            if not fits:
                return
            way, values = max(fits, key=self._aptness)
            self.name(values, way)

    def _aptness(self, fit: tuple[Variant, list[int]]) -> tuple[bool, int, bool]:
        """The author's own first, then what explains most, then what assumes no unseen step."""
        way, values = fit
        return way.stage == "author", len(values), way.stage == "statistic" or bool(self._beta)

    def _moving(self, values: Sequence[int]) -> list[int]:
        return [index for index in values if not is_frozen(self.attempts, index)]

    def _slipped(self, slip: slips.Slip, attempts: Sequence[Attempt]) -> list[int]:
        return [
            index
            for index in self._moving(self.open)
            if self.plan.answer.values[index].numeric
            and all(
                slip.explains(numbers(attempt.found[index].items), attempt.answer.values[index])
                for attempt in attempts
            )
        ]

    def plain_slips(self) -> None:
        for slip in slips.SLIPS:
            line = self.facts.habits.get(slip.habit, 0)
            if (line or not slip.habit) and (values := self._slipped(slip, self.attempts)):
                self.name(values, slip, line)

    def _cured(self, habit: str, attempts: Sequence[Attempt]) -> list[tuple[Attempt, Attempt]]:
        """Each attempt beside the same run without a habit, if all of those finished."""
        again = {id(a.case): a for a in self._remedied.get(habit, ()) if a.run.finished}
        pairs = [(a, again[id(a.case)]) for a in attempts if id(a.case) in again]
        return pairs if len(pairs) == len(attempts) else []

    def rounded_early(self) -> None:
        pairs = self._cured(slips.EARLY_ROUNDING.habit, self.attempts)
        if values := [i for i in self.open if pairs and all(new.right[i] for _, new in pairs)]:
            self.name(values, slips.EARLY_ROUNDING, self.facts.remedies[slips.EARLY_ROUNDING.habit])

    def unconverged(self) -> None:
        """More steps must help, where they can be added. Otherwise the fit must be near."""
        slip, (visible, *hidden) = slips.NOT_CONVERGED, self.attempts
        # Other inputs converge at another rate, or not at all.
        attempts = [visible, *([a for a in hidden if a.case.responses_only] or hidden)]
        group = [
            index for index in self._moving(self.open) if index in self._beta or not self._beta
        ]
        pairs = self._cured(slip.habit, attempts)
        if slip.habit in self._remedied and not pairs:
            return  # More steps broke the script, so the loop was walking through its data.
        if any(old.output != new.output for old, new in pairs):
            values = group * all(
                _error(new, group) <= 0.95 * _error(old, group) for old, new in pairs
            )
        else:
            values = (
                group * self._near_fit(attempts) if self._beta else self._slipped(slip, attempts)
            )
        if values and (line := self.facts.habits.get(slip.habit)):
            self.name(values, slip, line)

    def _near_fit(self, attempts: Sequence[Attempt]) -> bool:
        for attempt in attempts:
            seen = [n for i in self._beta for n in numbers(attempt.found[i].items)]
            right = [n for i in self._beta for n in numbers(attempt.answer.values[i].items)]
            if not slips.is_near(seen, right):
                return False
        return bool(self._moving(sorted(self._beta)))

    def exchanged(self) -> None:
        labels = [f"`{value.label}`" for value in self.plan.answer.values]
        for first in self.open[:20]:
            for second in self.open[:20]:
                if first < second and all(
                    agrees(a.found[i].items, a.answer.values[j].items, a.answer.values[j].places)
                    for a in self.attempts
                    for i, j in ((first, second), (second, first))
                ):
                    both = listed([labels[first], labels[second]])
                    message = f"{both} are both right, but each is printed under the other's label."
                    self.close([first, second], Note("swapped-values", message, "Exchange them."))

    def reworked(self, rework: "Callable[[], Rework]") -> None:
        """Follow the student's own coefficients through, and look for two mistakes at once."""
        statistics = [way for way in self.plan.variants if way.stage == "statistic"]
        for index in self._moving(self._wrong) if self._wrong_fit else ():
            if index not in self._beta and rework().follows(self.attempts, index):
                self.followed.add(index)
        self.open = [index for index in self.open if index not in self.followed]
        for index in self._moving(self.open)[:MOST_REWORKED]:
            if self._wrong_fit and index not in self._beta:
                ways = (w for w in statistics if rework().follows(self.attempts, index, w))
                if way := next(ways, None):
                    self.name([index], way)
                    continue
            group = tuple(sorted(self._beta)) if index in self._beta else (index,)
            if set(self._moving(self.open)).issuperset(group):
                for way in rework().pair(self.attempts, group):
                    self.name(group, way)


def _error(attempt: Attempt, values: Sequence[int]) -> float:
    """The largest miss among some values, beyond what rounding explains."""
    misses = [0.0]
    for index in values:
        seen, value = numbers(attempt.found[index].items), attempt.answer.values[index]
        if len(seen) != len(value.items):
            return nan
        if not attempt.right[index]:
            misses += [abs(a - b) for a, b in zip(seen, numbers(value.items), strict=True)]
    return nan if any(map(isnan, misses)) else max(misses)
