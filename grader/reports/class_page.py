"""The class's page, which says what to teach next."""

from collections import Counter, defaultdict
from typing import NamedTuple

from grader.class_result import ClassResult, Standing
from grader.reports import html
from grader.reports.states import STATES, state, tally

BINS = 10
MOST_MISTAKES = 8
MOST_FILES = 500


class Mistake(NamedTuple):
    id: str
    title: str
    """The exercise's."""
    example: str
    """The commonest wording of its message."""
    students: list[Standing]


class Bar(NamedTuple):
    label: str
    students: int


class Overview(NamedTuple):
    title: str
    max_score: float
    mean: float | None
    verdicts: Counter[str]


def render(graded: ClassResult) -> str:
    standings = graded.standings
    totals = sorted(graded.totals)
    middle = totals[(len(totals) - 1) // 2 : len(totals) // 2 + 1]
    unused = [file for file in graded.files if file.outcome in ("not graded", "refused")]
    return (
        html.environment()
        .get_template("class.html")
        .render(
            graded=graded,
            state=state,
            states=STATES,
            mean=graded.mean,
            median=_mean(middle),
            verdicts=tally(standings),
            spread=_spread(totals, graded.max_total),
            exercises=[_overview(standings, at) for at in range(len(standings[0].results))],
            mistakes=_mistakes(standings),
            most_mistakes=MOST_MISTAKES,
            queue=[(one, r) for one in standings for r in one.waiting],
            pages={one.label: one.page for one in standings},
            unused=sorted(unused, key=lambda file: file.outcome != "refused"),
            most_files=MOST_FILES,
        )
    )


def _mean(scores: list[float]) -> float | None:
    return sum(scores) / len(scores) if scores else None


def _spread(totals: list[float], most: float) -> list[Bar]:
    """Students in each tenth of the marks, with full marks on their own."""
    counts = Counter(int(round(total / most, 6) * BINS + 1e-9) for total in totals)
    return [Bar(f"{at * 100 // BINS}", counts[at]) for at in range(BINS + 1)]


def _overview(standings: tuple[Standing, ...], at: int) -> Overview:
    results = [one.results[at] for one in standings]
    scores = [result.score for result in results if result.score is not None]
    states = Counter(state(one, one.results[at]) for one in standings)
    return Overview(results[0].title, results[0].max_score, _mean(scores), states)


def _mistakes(standings: tuple[Standing, ...]) -> list[Mistake]:
    """Headline diagnoses, commonest first."""
    found = defaultdict(list)
    for standing in standings:
        for result in () if standing.kept else standing.results:
            if result.verdict in ("format", "wrong", "error", "limit"):
                id = result.notes[0].id if result.notes else ""
                name = id or f"other ({result.verdict})"
                found[name, result.title, result.exercise].append((standing, result.reason))
    mistakes = [
        Mistake(id, title, Counter(r for _, r in made).most_common(1)[0][0], [s for s, _ in made])
        for (id, title, _), made in found.items()
    ]
    return sorted(mistakes, key=lambda mistake: (-len(mistake.students), mistake[:2]))
