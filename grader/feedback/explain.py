"""Put a submission's notes together, with the one that matters most first."""

import builtins
from collections.abc import Callable, Generator
from contextlib import suppress

from msgspec.structs import replace

from grader.feedback import (
    cancelling,
    changed_data,
    constant,
    early_rounding,
    exchanged,
    factors,
    guesses,
    missing,
    mistakes,
    parts,
    slips,
    unconverged,
    unexplained,
    unfinished,
)
from grader.feedback.evidence import Evidence, Explained, Indices
from grader.feedback.example import example_of
from grader.feedback.phrases import said
from grader.feedback.review import REVIEW, doubt_notes
from grader.feedback.rules import rule_notes
from grader.feedback.stops import stop_notes
from grader.grading.records import Inquiry
from grader.result import Example, Mend, Note
from grader.sandbox.records import Crash

Explanation = Callable[[Evidence, Indices], Explained | Inquiry[Explained]]

EXPLANATIONS: tuple[Explanation, ...] = (
    parts.explain,
    missing.explain,
    guesses.explain,
    unfinished.explain,
    changed_data.explain,
    mistakes.explain,
    cancelling.explain,
    exchanged.explain,
    slips.explain,
    factors.explain,
    early_rounding.explain,
    slips.explain_cut,
    mistakes.explain_after_own_fit,
    unconverged.explain,
    constant.explain,
    unexplained.explain,
)
"""Each is given the values that none before it has accounted for."""

IDS = (
    *("missing-line", "many-guesses", "changed-data", "swapped-values", "early-rounding"),
    *("not-converged", "hardcoded", "constant-value", "forbidden-method", "required-method"),
    *(wording.id for wording in (*slips.SLIPS, slips.CUT, *factors.SLIPS)),
    *("missing-column", "extra-column", "wrong-length", "wrong-shape", "saw-test-rows"),
    *("missing-figure", "wrong-figure", "call-fails", "global-for-argument"),
)
"""The diagnoses of a `wrong` result that need no reference."""
NOT_COMPUTED = ("hardcoded", "many-guesses", "changed-data")
OF_NO_VALUE = (SyntaxError, NameError, ImportError, OSError, EOFError, NotImplementedError)
"""Exceptions that no earlier line's wrong value causes. Any other is followed back."""
ON_THEIR_LINE = ("caret-for-power", "missing-brackets")
"""The crashes whose diagnosis leaves no doubt that the line which raised is the faulty one."""
FORGED = (ArithmeticError, LookupError, ValueError, RecursionError)
"""A script can forge its trace, and no nonsense in one may cost anybody a grade."""


def explain(evidence: Evidence) -> Inquiry[tuple[list[Note], Example | None, list[Mend]]]:
    comparison = evidence.comparison
    explained = yield from explain_values(evidence)
    is_unexplained = any(not note.id for _, note in explained)
    mends, cured = list[Mend](), set[int]()
    stops, harmless = stop_notes(evidence)
    if wrong := to_locate(evidence, explained, stops):
        from grader.feedback.faulty_line.notes import with_lines

        with suppress(*FORGED):
            explained, mends, cured = yield from with_lines(evidence, explained, wrong)
    about_values = [note for _, note in explained] + _followed(evidence)
    form = slips.coarse_notes(evidence)
    if comparison.untidy:
        from grader.feedback.form import form_notes

        form += form_notes(evidence)
    # An exception on the faulty line itself needs no second note.
    faulty = {note.line: note for note in about_values if note.fault and not note.id}
    for at, stop in enumerate(stops):
        if same := faulty.pop(stop.line, None):
            stops[at] = replace(stop, fault=same.fault, holds=same.holds)
            about_values.remove(same)
    rules, doubts = rule_notes(evidence), doubt_notes(evidence, cured)
    if comparison.verdict == "wrong":
        notes = [*rules, *about_values, *doubts, *form, *stops, *harmless]
    else:
        notes = [*stops, *rules, *about_values, *doubts, *form, *harmless]
    notes.sort(key=lambda note: note.id != REVIEW)
    return notes, example_of(evidence, is_unexplained), mends


def to_locate(evidence: Evidence, explained: Explained, stops: list[Note]) -> list[int]:
    """The values that some line computes wrongly, or that an exception kept from being given."""
    comparison, run, part = evidence.comparison, evidence.visible.run, evidence.plan.part
    if comparison.verdict not in ("wrong", "error") or comparison.obstacle or run.limit:
        return []
    if part and part.kind not in ("variables", "function"):
        return []
    values = comparison.having("wrong", "hidden")
    crashes = [crash for crash in (run.crash, *run.failed_cells) if crash]
    is_told = bool(stops) and all(stop.id in ON_THEIR_LINE for stop in stops)
    if not is_told and any(map(_may_come_from_a_value, crashes)):
        every = range(len(evidence.plan.answer.values))
        values += comparison.having("missing") if comparison.outcomes else every
    else:  # Something that is no number may stand where a value's label is printed.
        labels = [value.label.partition(" (")[0] for value in evidence.plan.answer.values]
        values += [index for index in comparison.having("missing") if labels[index] in run.stdout]
    settled = {index for own, note in explained if note.id in NOT_COMPUTED for index in own}
    return sorted(set(values) - settled)


def _may_come_from_a_value(crash: Crash) -> bool:
    kind = vars(builtins).get(crash.type)
    if isinstance(kind, type) and issubclass(kind, OF_NO_VALUE):
        return False
    # A name that a module lacks is missing whatever the script has computed.
    return crash.type != "MissingFunction" and not crash.message.startswith("module '")


def explain_values(evidence: Evidence) -> Inquiry[Explained]:
    comparison = evidence.comparison
    # What ended the script is reason enough for the values that it did not reach.
    is_told = comparison.obstacle or not evidence.visible.run.finished
    absent = [] if is_told else comparison.having("missing")
    left = sorted(comparison.having("wrong", "hidden") + absent)
    explained: Explained = []
    for explanation in EXPLANATIONS:
        if not left:
            break
        found = explanation(evidence, left)
        for values, note in (yield from found) if isinstance(found, Generator) else found:
            left = [index for index in left if index not in values]
            ids = [other.id for _, other in explained]
            if note.id and note.id in ids:  # The first note speaks for these values too.
                earlier, first = explained[at := ids.index(note.id)]
                explained[at] = [*earlier, *values], first
            else:
                explained.append((values, note))
    # A named mistake leads, since it may also be why another value is missing.
    explained.sort(key=lambda pair: (not pair[1].id, pair[1].id == "missing-line", min(pair[0])))
    return explained


def _followed(evidence: Evidence) -> list[Note]:
    if not (values := evidence.comparison.having("follow-through")):
        return []
    are = said(evidence.labels(values), "is", "are")
    earn = "it earns its" if len(values) == 1 else "they earn their"
    message = f"{are} right for your own coefficients, so {earn} points."
    return [Note("", message, "Fix the fit and the rest will follow.")]
