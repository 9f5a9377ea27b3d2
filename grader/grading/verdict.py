"""From the values' outcomes, the rules and the way that the runs ended, to one verdict."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.grading.attempts import broke_off
from grader.grading.records import Attempt, Comparison, Outcome, Trial
from grader.plan.record import Plan
from grader.result import Verdict
from grader.sandbox.records import Absent, Crash, Run


def conclude(
    plan: Plan, trial: Trial, outcomes: tuple[Outcome, ...], telling: tuple[Attempt, ...]
) -> Comparison:
    exercise, used = plan.exercise, _used(trial)
    forbidden = tuple((name, line) for name, line in used.items() if name in exercise.forbid)
    # A script that was stopped may have been on its way to the required step.
    is_whole = bool(outcomes) and all(outcome.status != "missing" for outcome in outcomes)
    got_there = is_whole or not is_stopped(trial)
    lacks_required = (
        bool(exercise.require) and got_there and used.keys().isdisjoint(exercise.require)
    )
    obstacle = obstacle_of(trial)
    draft = Comparison("passed", outcomes, telling, forbidden, lacks_required, obstacle)
    verdict = _verdict(draft, trial)
    is_right = not (draft.having("wrong", "hidden", "missing", "follow-through", "unchecked"))
    untidy = (
        bool(outcomes and exercise.format_penalty)
        and is_right
        and (bool(draft.having("format")) or _is_untidy(trial.attempts))
    )
    return replace(
        draft, verdict="format" if untidy and verdict == "passed" else verdict, untidy=untidy
    )


def _used(trial: Trial) -> dict[str, int]:
    """The names in the rules that some run reached, each with its first line."""
    uses, runs = trial.facts.uses, [attempt.run for attempt in trial.attempts]
    reached = {
        at for run in runs for at in (range(len(uses)) if run.reached is None else run.reached)
    }
    return {name: line for at, (name, line) in reversed(list(enumerate(uses))) if at in reached}


def is_stopped(trial: Trial) -> bool:
    """Whether any of the code failed to run on the visible data."""
    run = trial.visible.run
    return bool(not run.finished or run.failed_cells or trial.interrupted or run.absent)


def obstacle_of(trial: Trial) -> Absent | Crash | None:
    """A script could forge these, so a package counts only if the source imports it by name."""
    run = trial.visible.run
    absent = [each for each in run.absent if each.module in trial.facts.imports]
    absent.sort(key=lambda each: ("not-installed", "unlisted", "unknown").index(each.why))
    refused = [crash for crash in (*run.failed_cells, run.crash) if crash and crash.refused]
    return absent[0] if absent else next(iter(refused), None)


def _verdict(draft: Comparison, trial: Trial) -> Verdict:
    run, obstacle = trial.visible.run, draft.obstacle
    is_incomplete = not draft.outcomes or bool(draft.having("missing"))
    broke_rules = bool(draft.forbidden or draft.lacks_required)
    is_wrong = bool(draft.having("wrong", "hidden", "follow-through"))
    if is_incomplete and obstacle and not broke_rules:
        why = obstacle.why if isinstance(obstacle, Absent) else "refused"
        if why == "not-installed":
            return "ungraded"
        return "error" if why == "unlisted" else "wrong" if is_wrong else "review"
    if is_incomplete and (trial.interrupted or run.failed_cells) and not run.limit:
        return "limit" if trial.interrupted else "error"
    if not run.finished and (is_incomplete or run.limit or not obstacle):
        needs_a_person = draft.having("unchecked") and not (
            is_incomplete or is_wrong or broke_rules
        )
        return "review" if needs_a_person else _ending(run)
    if broke_rules or is_incomplete or draft.having("wrong"):
        return "wrong"
    if is_wrong:
        stopped = [
            a.run for a in trial.attempts if broke_off(a, trial.visible) and not all(a.right)
        ]
        return _ending(stopped[0]) if stopped else "wrong"
    return "review" if draft.having("unchecked") else "passed"


def _ending(run: Run) -> Verdict:
    return "limit" if run.limit else "error"


def _is_untidy(attempts: Sequence[Attempt]) -> bool:
    # Where other data did not reach the script, its output there says nothing about form.
    visible, *hidden = attempts
    judged = (each for each in hidden if all(each.right) and not broke_off(each, visible))
    return not visible.tidy or any(
        not all(each.rounded) or (each.case.answer and not each.same_form) for each in judged
    )
