"""Turn a comparison into marks and a score."""

from grader.grading.records import Comparison, Trial
from grader.plan.record import Plan
from grader.result import Mark, Status
from grader.text import clipped
from grader.values.answer import is_choice

MOST_SHOWN = 4000
EARNING: tuple[Status, ...] = ("right", "format", "follow-through", "unchecked")


def score(
    plan: Plan, trial: Trial, comparison: Comparison
) -> tuple[float | None, tuple[Mark, ...]]:
    """There is no score while a person, or another run, has yet to decide."""
    exercise = plan.exercise
    share = 1 - exercise.format_penalty if comparison.untidy else 1
    if comparison.broke_rules:
        share = 0
    marks = []
    for index, outcome in enumerate(comparison.outcomes):
        value, found, most = (
            plan.answer.values[index],
            trial.visible.found[index],
            plan.points[index],
        )
        is_plain = found.plain and all(attempt.rounded[index] for attempt in trial.attempts)
        marks.append(
            Mark(
                value.label,
                "format" if comparison.untidy and not is_plain else outcome.status,
                None if outcome.status == "missing" else clipped(found.text, MOST_SHOWN),
                None if is_choice(value, exercise.choices) else clipped(value.text, MOST_SHOWN),
                most * share * (outcome.status in EARNING),
                most,
            )
        )
    is_settled = comparison.verdict not in ("review", "ungraded")
    return round(sum((mark.points for mark in marks), 0.0), 4) if is_settled else None, tuple(marks)
