"""An iteration that stops too soon: with enough steps, it reaches the answer."""

from grader.feedback.evidence import Evidence, Explained, Indices, Wording
from grader.grading.iteration import error, is_near, iterated
from grader.grading.records import Inquiry

NOT_CONVERGED = Wording(
    "not-converged",
    "{label} is on its way to the answer, but the iteration stopped too soon.",
    "Let it run until the change in each step is far smaller than the last printed place.",
)


def explain(evidence: Evidence, values: Indices) -> Inquiry[Explained]:
    beta = evidence.plan.coefficient_values
    group = [index for index in evidence.moving(values) if index in beta or not beta]
    # More steps take long, so two sets will do. Other inputs would converge at another rate.
    failing = [each for each in evidence.attempts if not all(each.right[i] for i in group)]
    failing.sort(key=lambda each: each is not evidence.visible and not each.case.responses_only)
    for before in failing[:2]:
        longer = yield from iterated(evidence.plan, evidence.trial, before, group)
        if not (
            error(longer, group) < error(before, group) and all(is_near(longer, i) for i in group)
        ):
            return []
    line = evidence.trial.facts.remedies.get("iterates", 0)
    return [evidence.name(NOT_CONVERGED, group, line)] if failing else []
