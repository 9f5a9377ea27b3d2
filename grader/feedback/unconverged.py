"""An iteration that stops too soon: with more steps, it comes nearer."""

from math import isfinite, nan

from grader.feedback.evidence import Evidence, Explained, Values, Wording
from grader.grading.attempts import remedied
from grader.grading.records import Attempt, Inquiry
from grader.values.precision import numbers

NOT_CONVERGED = Wording(
    "not-converged",
    "{label} is on its way to the answer, but the iteration stopped too soon.",
    "Let it run until the change in each step is far smaller than the last printed place.",
)
PROGRESS = 0.95
"""The share of its error that a value may keep, and still be said to have come nearer."""


def explain(evidence: Evidence, values: Values) -> Inquiry[Explained]:
    beta = evidence.coefficients
    group = [index for index in evidence.moving(values) if index in beta or not beta]
    # More steps take long, so two sets will do. Other inputs would converge at another rate.
    failing = [each for each in evidence.attempts if not all(each.right[i] for i in group)]
    failing.sort(key=lambda each: each is not evidence.visible and not each.case.responses_only)
    for before in failing[:2]:
        longer = yield from remedied(evidence.plan, evidence.trial, [before.case], "iterates")
        if not (longer and _error(longer[0], group) <= PROGRESS * _error(before, group)):
            return []
    line = evidence.trial.facts.remedies.get("iterates", 0)
    return [evidence.name(NOT_CONVERGED, group, line)] if failing else []


def _error(attempt: Attempt, values: Values) -> float:
    """The largest miss among some values, beyond what rounding explains."""
    misses = [0.0]
    for index in values:
        seen, value = numbers(attempt.found[index].items), attempt.answer.values[index]
        if len(seen) != len(value.items):
            return nan
        if not attempt.right[index]:
            misses += [abs(a - b) for a, b in zip(seen, numbers(value.items), strict=True)]
    return max(misses) if all(map(isfinite, misses)) else nan
