"""How a homework stands while its written parts wait, and what its reports call each part."""

from grader.reports import wording
from grader.result import WAITING, Note, PartResult, Result, Verdict, of_parts


def is_unmarked(part: PartResult) -> bool:
    """Whether it is a written part that waits for its marker, as every one does at first."""
    return part.kind == "written" and part.verdict == "review" and part.score is None


def is_deferred(part: PartResult) -> bool:
    """Whether it can be scored only after it is handed in, whatever the student does."""
    is_undisclosed = part.kind == "choice" and any(map(wording.is_undisclosed, part.marks))
    return is_unmarked(part) or (is_undisclosed and part.score is None)


def is_marked(part: PartResult) -> bool:
    """Whether its score is a person's."""
    was_open = part.verdict in ("review", "ungraded")
    return part.score is not None and (was_open or any(c.points for c in part.adjustments))


def waits_for_marker(result: Result) -> bool:
    """Whether nothing but written parts keeps a homework from having a score."""
    waiting = [part for part in result.parts if part.score is None]
    return result.score is None and bool(waiting) and all(map(is_unmarked, waiting))


def lacks_only_choice(result: Result) -> bool:
    """Whether a script is right in all but a choice, which a released copy cannot judge."""
    rest = [mark for mark in result.marks if not wording.is_undisclosed(mark)]
    is_open = result.score is None and result.verdict == "review" and not result.diagnoses
    return is_open and len(rest) < len(result.marks) and all(m.status == "right" for m in rest)


def outlook(result: Result) -> Verdict:
    """The verdict without what is deferred, which is all that a student can improve."""
    if lacks_only_choice(result):
        return "passed"
    if result.verdict != "review" or not any(map(is_deferred, result.parts)):
        return result.verdict
    return of_parts([part for part in result.parts if not is_deferred(part)])[0]


def is_right(part: PartResult) -> bool:
    """A marker's score outranks the verdict, and a part that is worth nothing has only that."""
    return of_parts([part])[0] == "passed"


def needs_work(part: PartResult) -> bool:
    """Whether grading found fault with it, and no marker has had the last word."""
    return not (part.verdict == "passed" or is_deferred(part) or is_marked(part))


def badge(result: Result) -> wording.Badge:
    """What a heading says of a result, be it a homework or not."""
    if result.reviewed:
        return wording.Badge("", "·", "reviewed")
    verdict = outlook(result)
    sign, words = wording.VERDICTS[verdict]
    settled = [part for part in result.parts if not is_deferred(part)]
    if lacks_only_choice(result):
        words = "right so far"
    elif verdict == "passed" and len(settled) < len(result.parts):
        words = "right so far" if settled else "to be marked"
    elif verdict == "wrong" and len(result.parts) > 1:
        words = f"{sum(map(is_right, settled))} of {len(result.parts)} parts right"
    return wording.Badge(verdict, sign, words)


def part_badge(part: PartResult, is_settled: bool = False) -> wording.Badge:
    """`is_settled` says that a person has scored the whole homework, and no part waits."""
    if is_settled and part.score is None:
        return wording.Badge("", "·", "in the total")
    if is_unmarked(part):
        return wording.Badge("", "·", "to be marked" if part.text.strip() else "no answer found")
    if is_deferred(part):
        return wording.Badge("", "·", wording.NOT_CHECKED)
    if is_marked(part):
        return wording.Badge(*(("passed", "✓") if is_right(part) else ("", "·")), "marked")
    words = {"passed": "right", "missing": "no answer"}.get(part.verdict)
    sign, usual = wording.VERDICTS[part.verdict]
    return wording.Badge(part.verdict, sign, words or usual)


def account(result: Result) -> str:
    """Each part that is not right, with the cause, on one line. Empty if there is none."""
    return " ".join(part_account(part) for part in result.parts if not is_right(part))


def part_account(part: PartResult) -> str:
    if is_unmarked(part):
        causes = ["to be marked"]
    elif is_marked(part):
        causes = [change.reason for change in part.adjustments] or ["marked"]
    else:
        causes = [part.notes[0].message if part.notes else part_badge(part).words]
    points = "" if part.score is None else f" ({wording.score(part.score, part.max_score)})"
    return f"{part.title}{points}: {'; '.join(causes).rstrip('.')}."


def score(result: Result) -> str:
    """The score, or the points so far while some parts have none."""
    if lacks_only_choice(result):
        earned = sum(mark.points for mark in result.marks)
        return f"{wording.score(earned, result.max_score)} so far"
    if result.score is None and any(part.score is not None for part in result.parts):
        return f"{wording.score(result.earned, result.max_score)} so far"
    return wording.score(result.score, result.max_score)


def shown_notes(part: PartResult) -> tuple[Note, ...]:
    """A written part's notes are about its wait for a marker, and end with it."""
    return () if part.kind == "written" and part.score is not None else part.notes


def notes_for_marker(part: PartResult) -> list[Note]:
    """Whoever has the answer open needs no telling that it waits for them."""
    return [note for note in part.notes if note != WAITING]


def general_notes(result: Result) -> tuple[Note, ...]:
    """The notes that belong to no part."""
    # A decision on the whole drops the next step from the result's copy of a part's note.
    taken = {(note.message, note.line) for part in result.parts for note in part.notes}
    return tuple(note for note in result.notes if (note.message, note.line) not in taken)


def other_figures(result: Result) -> list[int]:
    """The figures that belong to no part."""
    taken = {at for part in result.parts for at in part.figures}
    return [at for at in range(len(result.figures)) if at not in taken]
