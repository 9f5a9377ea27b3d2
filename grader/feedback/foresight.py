"""Look for a wrong script's faulty line before its process is given any hidden data.

Afterwards the search would need a new process, which is slow to start. So the script is first
judged on the visible data alone, to foresee what will be asked. If the whole grading then asks
something else, what was found here is not used.
"""

from contextlib import suppress

from msgspec.structs import replace

from grader.feedback.constant import typed_alike
from grader.feedback.evidence import Evidence, Searches
from grader.feedback.explain import FORGED, explain_values, to_locate
from grader.feedback.stops import stop_notes
from grader.grading.attempts import is_frozen, should_change
from grader.grading.compare import compare
from grader.grading.records import Attempt, Comparison, Inquiry, Outcome, conducted
from grader.grading.trial import example_at_once, may_earn


def located_ahead(evidence: Evidence) -> Inquiry[Searches]:
    """Of a whole exercise's trial that has only the visible run, and no comparison yet."""
    plan, trial, visible = evidence.plan, evidence.trial, evidence.visible
    # One that can earn nothing is given no hidden data, so its process stays fit for the search.
    if not (plan.cases[1:] and may_earn(visible)):
        return {}
    shown = [visible, *(yield from example_at_once(plan, visible))]
    values = range(len(visible.found))
    stuck = [at for at in values if is_frozen(shown, at) and should_change(shown, at)]
    is_typed = any(visible.right[at] for at in stuck) or typed_alike(evidence, stuck)
    if is_typed or trial.facts.retyped:
        return {}  # If hidden data shows typed answers or changed data, there is no faulty line.
    alone = replace(plan, cases=plan.cases[:1])
    comparison = conducted(compare(alone, trial, evidence.own_fit), lambda _: [])
    foreseen = replace(evidence, plan=alone, comparison=comparison)
    explained = conducted(explain_values(foreseen), lambda _: [])
    # One data set does not show that a value is constant, and so fits no mistaken formula.
    explained = [(own, note) for own, note in explained if not set(own).issubset(stuck)]
    foreseen = replace(foreseen, comparison=_with_example(comparison, shown[-1]))
    if wrong := to_locate(foreseen, explained, stop_notes(foreseen)[0]):
        from grader.feedback.faulty_line.locating import locate
        from grader.feedback.faulty_line.notes import question_of

        question = question_of(foreseen, explained, wrong)
        with suppress(*FORGED):
            located = yield from locate(foreseen, question)
            # A mistake's name ends a search sooner only where a line is found.
            is_full = not any(each.blame for each in located)
            return {question._replace(is_named=False) if is_full else question: located}
    return {}


def _with_example(comparison: Comparison, example: Attempt) -> Comparison:
    """A value that is wrong on the example is likely to be so on hidden data."""
    outcomes = (
        Outcome("hidden") if outcome.status == "right" and not is_right else outcome
        for outcome, is_right in zip(comparison.outcomes, example.right, strict=True)
    )
    return replace(comparison, outcomes=tuple(outcomes))
