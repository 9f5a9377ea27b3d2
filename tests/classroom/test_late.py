from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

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


@given(st.sampled_from(["2026-03-28", "2026-10-24"]), st.integers(-60, 120), st.integers(-12, 12))
def test_one_instant_gets_one_penalty_across_a_change_of_the_clocks(day, minutes, offset):
    paris = read_zone("Europe/Paris")
    deadline = read_time(f"{day} 12:00").replace(tzinfo=paris)
    instant = deadline.astimezone(UTC) + timedelta(days=1, minutes=minutes)

    def spellings(time):
        local, other = time.astimezone(paris), time.astimezone(timezone(timedelta(hours=offset)))
        return local, local.replace(tzinfo=None), other

    days = {
        days_late(Policy(due, paris), submitted, False, None)
        for due in spellings(deadline)
        for submitted in spellings(instant)
    }
    assert days == {1 + (f"{instant.astimezone(paris):%H:%M}" > "12:00")}


@pytest.fixture
def days(intake, code):
    def days(roster, download="ada.py", **terms):
        read = intake({download: code.right}, roster=roster, deadline="2026-03-05", **terms)
        return [work.days_late for work in read.works.values()], " ".join(read.notices)

    return days


def test_an_extension_earlier_than_the_deadline_takes_nothing_away(days):
    roster = "username,submitted,extension\nada,2026-03-04 10:00,"
    assert days(roster + "2026-03-01")[0] == [0]
    assert days(roster, extensions={"ada": "2026-03-01"})[0] == [0]
    assert days(None, "ada_LATE_101_9001_a.py", extensions={"ada": "2026-03-01"})[0] == [1]


@pytest.mark.parametrize(
    "heading", ["Extended deadline", "Extension until", "new_due_date", "Due Date", "Extended to"]
)
def test_a_column_of_extensions_may_have_any_likely_heading(days, heading):
    roster = f"username,Submitted on,Deadline,{heading}\nada,2026-03-08 10:00,2026-03-05,2026-03-09"
    assert days(roster) == ([0], "")


def test_dates_that_were_not_used_are_named(days):
    late, notices = days("username,submitted,Verlängerung\nada,2026-03-08 10:00,9.3.2026")
    assert late == [3] and "Verlängerung" in notices
    with pytest.raises(GraderError, match=r"roster.csv:2: cannot read the time `3 days`"):
        days("username,submitted,Extension granted\nada,2026-03-08 10:00,3 days")


@pytest.mark.parametrize(
    ("heading", "status", "late"),
    [
        ("Status", "Submitted for grading", 0),
        ("Status", "Submitted for grading - Graded", 0),
        ("Status", "Submitted for grading - 5 hours 2 mins late", 1),
        ("Status", "Submitted for grading - 1 day 5 hours late", 2),
        ("Status", "Submitted for grading - 9 days late", 3),
        ("Estado", "Enviado para calificar -  - ", 0),
        ("Estado", "Enviado para calificar - 14 horas 5 minutos después", 1),
    ],
)
def test_moodles_word_on_lateness_is_taken(days, heading, status, late):
    roster = (
        f"Identifier,Full name,{heading},Group,Grade,Maximum grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade)\n"
        f"Participant 1,Ada,{status},Team 7,,10,Yes,8 March 2026 9:00,-\n"
    )
    found, notices = days(roster, "Team 7_3_assignsubmission_file/a.py")
    assert found == [late] and ("its word was taken: Ada" in notices) == (late < 3)


@pytest.mark.parametrize(
    "text",
    [
        "keskiviikko, 4. maaliskuuta 2026, 21.05",
        "Středa, 4. března 2026, 21.05",
        "mercredi 4 mars 2026, 21 h 05",
        "4.3.2026 21.05",
        "4 March 2026 9.05pm",
        "2026년 3월 4일, 수요일, 오후 9:05",
        "2026年3月4日 下午9:05",
        "2026年 03月 4日(水曜日) 21:05",
    ],
)
def test_the_hour_is_read_as_each_language_writes_it(text):
    assert read_time(text) == datetime(2026, 3, 4, 21, 5)


def test_a_dotted_date_is_not_taken_for_an_hour():
    assert read_time("2026. 03.04") == read_time("4.03.2026") == read_time("2026-03-04")


def test_moodles_extension_counts_with_a_dotted_hour(days):
    roster = (
        "Tunniste,Koko nimi,Tila,Arviointi,Enimmäisarvosana,Voi muuttaa,Palautus,Arvioitu\n"
        "Osallistuja 1,Ada,Lähetetty - Lisäaikaa: 9. maaliskuuta 2026 23.59,,10,Kyllä,"
        "8. maaliskuuta 2026 09.00,-\n"
    )
    assert days(roster, "Ada_1_assignsubmission_file/a.py") == ([0], "")


def test_a_number_in_a_groups_name_is_not_moodles_word_on_lateness(days):
    roster = (
        "Identifiant,Nom complet,Statut,Groupe,Note,Note maximale,Modifiable,Remis (le),Noté (le)\n"
        "Participant 1,Ada,Remis pour évaluation,TP A - Groupe 4,,10,Oui,8 mars 2026 9:00,-\n"
    )
    assert days(roster, "TP A - Groupe 4_3_assignsubmission_file/a.py")[0] == [0]
