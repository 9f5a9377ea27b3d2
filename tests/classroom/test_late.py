from datetime import datetime

import pytest

from grader.classroom.late import Policy, days_late, penalised, read_zone
from grader.errors import GraderError
from grader.intake.dates import read_time
from grader.result import Result


@pytest.mark.parametrize(
    ("submitted", "days"),
    [
        ("2026-03-28 23:59:59", 0),
        ("2026-03-29 00:00", 1),
        ("2026-03-28 22:59 Z", 0),
        ("2026-03-28 23:00 Z", 1),
        ("2026-03-30 00:00", 2),
    ],
)
def test_each_day_begun_counts(submitted, days):
    policy = Policy(read_time("2026-03-28 23:59"), read_zone("Europe/Paris"))
    assert days_late(policy, read_time(submitted), False, None) == days
    assert days_late(policy, read_time(submitted), True, datetime(2026, 4, 1)) == 0


def test_the_zone_of_a_deadline_is_never_guessed():
    with pytest.raises(GraderError, match="needs a time zone"):
        days_late(Policy(read_time("2026-03-01")), read_time("2026-03-02 01:00Z"), False, None)


@pytest.mark.parametrize(
    ("score", "days", "after"), [(10, 2, 8), (10, 9, 7), (1, 2, 0), (None, 2, None), (10, 0, 10)]
)
def test_the_penalty_is_capped_and_explained(score, days, after):
    result = Result(exercise="", title="", student="", verdict="wrong", score=score, max_score=10)
    late = penalised(result, Policy(penalty=10, cap=30), days)
    assert late.score == after
    assert sum(change.points for change in late.adjustments) == (after or 0) - (score or 0)
