"""A value that is the same whatever the data: typed in, or else stuck by a bug."""

from math import isfinite

from grader.feedback.evidence import Evidence, Explained, Indices
from grader.feedback.phrases import said, sets
from grader.grading.attempts import is_frozen, should_change
from grader.grading.records import Inquiry
from grader.result import Note
from grader.values.precision import numbers


def explain(evidence: Evidence, values: Indices) -> Inquiry[Explained]:
    attempts, outcomes = evidence.trial.attempts, evidence.comparison.outcomes
    typed = {index: outcomes[index].line for index in evidence.caused_by("typed", values)}
    stuck = [
        index
        for index in values
        if not evidence.visible.right[index]
        and is_frozen(attempts, index)
        and (should_change(attempts, index) or not attempts[-1].case.answer)
        and all(map(isfinite, numbers(evidence.visible.found[index].items)))
    ]
    typed |= yield from _typed_wrongly(evidence, stuck)
    stuck = [i for i in sorted(stuck + evidence.caused_by("constant", values)) if i not in typed]

    def same(values: Indices) -> str:
        ran = sets(sum(attempt.found[values[0]].items is not None for attempt in attempts))
        does = said(evidence.labels(values), "does", "do")
        return f"{does} not depend on the data: the script gave the same on {ran}."

    explained: Explained = []
    if typed:
        line = min(filter(None, typed.values()), default=0)
        step = "Compute each value from the data, so that it would be right for other numbers too."
        note = Note("hardcoded", same(sorted(typed)), step, line or None, evidence.code(line))
        explained.append((sorted(typed), note))
    if stuck:
        step = "Look for a wrong variable, or for terms that always cancel."
        explained.append((stuck, Note("constant-value", same(stuck), step)))
    return explained


def typed_alike(evidence: Evidence, values: Indices) -> list[int]:
    """The literals that equal these values. A whole one may be only the 1 of `1 - rss / tss`."""
    printed = {abs(n) for index in values for n in numbers(evidence.visible.found[index].items)}
    literals = enumerate(evidence.trial.facts.literals)
    # A number that the starter gives is no typed-in answer, even if a wrong formula ends at it.
    starter = evidence.plan.exercise.starter
    return [
        at
        for at, (number, line) in literals
        if abs(number) in printed and number % 1 and not evidence.is_copied(line, starter)
    ]


def _typed_wrongly(evidence: Evidence, values: Indices) -> Inquiry[dict[int, int]]:
    """The line of each that is typed."""
    if not (among := typed_alike(evidence, values)):
        return {}
    from grader.grading.hardcoding import typed_in
    from grader.grading.influence import influences

    found = yield from influences(evidence.plan, evidence.trial, values, among)
    return {
        index: echo.line for index in values if (echo := typed_in(evidence.trial, found, index))
    }
