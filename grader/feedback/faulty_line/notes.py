"""Give the notes about wrong values their faulty lines, and drop those that the lines disprove."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.feedback.evidence import Evidence, Explained, Indices, Question
from grader.feedback.faulty_line.blame import Blame
from grader.feedback.faulty_line.locating import Located, locate
from grader.feedback.faulty_line.wording import (
    advice_without_a_line,
    holding,
    located_note,
    rival_notes,
)
from grader.grading.records import Inquiry
from grader.result import Mend, Note
from grader.text import clipped, printable
from grader.values.precision import is_right

OF_CODE: dict[str, tuple[str, ...]] = {
    "alias": (),
    "in-place": (),
    "shadow": (),
    "repeated": (),
    "exhausted": (),
    "pairs": (),
    "late": (),
    "local": (),
    "indent": (),
    "repeat": (),
    "reset": (),
    "return": (),
    "discarded": (),
    "total": (),
    "shape": ("broadcast", "wrong-shape", "transposed"),
    "integers": ("integer", "cut-not-rounded"),
}
"""Edits that mend Python, and no formula, each with the mistakes that may still describe it."""
OBSERVED = ("constant-value", "missing-", "extra-column", "wrong-", "call-fails", "early-rounding")
"""Diagnoses that say what was seen, or that an experiment of their own has shown."""


class Lined(NamedTuple):
    explained: Explained
    mends: list[Mend]
    cured: set[int]
    """The values that a faulty line accounts for."""


def with_lines(evidence: Evidence, explained: Explained, wrong: Indices) -> Inquiry[Lined]:
    """The notes with a faulty line come first, in the order of their values."""
    leading, mends, cured = Explained(), list[Mend](), set[int]()
    question = question_of(evidence, explained, wrong)
    # A search that was made before the mistake had a name was only more thorough.
    found = evidence.located.get(question, evidence.located.get(question._replace(is_named=False)))
    for located in (yield from locate(evidence, question)) if found is None else found:
        blame = located.blame
        if not (blame and 0 < blame.line <= len(evidence.lines)):
            explained = explained if leading else _with_holds(evidence, located, explained)
            break
        values = located.cured
        cured.update(values)
        about = [pair for pair in explained if set(pair[0]) & set(values)]
        named = [p for p in about if p[1].id and _agrees(evidence, located, blame, *p)]
        # A note about other values too still has something to say.
        explained = [p for p in explained if p not in about or not set(p[0]) <= {*cured}]
        if any(note.line == blame.line for _, note in leading):
            continue
        note = located_note(evidence, located, blame, named[0][1].message if named else "")
        if named:
            explained = named[1:] + [pair for pair in explained if pair not in named]
            mistake = named[0][1]
            adds = "" if note.message.endswith("` is wrong.") else f" {note.message}"
            message = mistake.message + adds
            note = replace(note, id=mistake.id, message=message, next_step=mistake.next_step)
        leading.append((values, replace(note, holds=()) if leading else note))
        if blame.repair:
            code = clipped(printable(blame.repair.edit.code, keep=""), 500)
            mends.append(Mend(blame.line, code))
    return Lined(leading + explained, mends, cured)


def question_of(evidence: Evidence, explained: Explained, wrong: Indices) -> Question:
    by_formula = {at for own, note in explained if _is_by_formula(note) for at in own}
    return Question(tuple(wrong), by_formula.issuperset(wrong), evidence.trial.reading)


def _is_by_formula(note: Note) -> bool:
    return bool(note.id) and not note.id.startswith(OBSERVED)


def _agrees(
    evidence: Evidence, located: Located, blame: Blame, values: Indices, mistake: Note
) -> bool:
    """Whether a named mistake can be what happens on the faulty line."""
    if blame.repair and (kin := OF_CODE.get(blame.repair.edit.kind)) is not None:
        return any(word in mistake.id for word in kin)
    if mistake.id.startswith(OBSERVED):
        return True
    if not set(values).issubset(located.cured):
        return True  # It is made on other lines too, so this one cannot disprove it.
    # One that leaves some of the line's effects unexplained is about some later step, unless
    # the line computes the very value that it speaks of.
    wrong = evidence.comparison.having("wrong", "hidden")
    if set(values).issuperset(index for index in located.cured if index in wrong):
        return True
    needed = blame.cure and located.findings.quantities.all[blame.cure.quantity].values[1].numbers
    return any(is_right(tuple(needed or ()), evidence.plan.answer.values[at]) for at in values)


def _with_holds(evidence: Evidence, located: Located, explained: Explained) -> Explained:
    first = located.goal.values[located.goal.first]
    holds, advice = holding(evidence, located), advice_without_a_line(evidence, located)

    def told(note: Note) -> Note:
        step = advice if advice and not note.id else note.next_step
        return replace(note, holds=holds, next_step=step)

    notes = [(values, told(note) if first in values else note) for values, note in explained]
    if located.rivals and all(0 < each.edit.line <= len(evidence.lines) for each in located.rivals):
        after = max((at + 1 for at, (values, _) in enumerate(notes) if first in values), default=0)
        notes[after:after] = [([first], note) for note in rival_notes(evidence, located)]
    return notes
