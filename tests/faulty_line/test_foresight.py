"""A search shares the grading's process, and neither may be the worse for it."""

import pytest
from msgspec.structs import replace

import grader
from grader.judge import Judge
from grader.sandbox.session import Session
from tests.faulty_line.test_faulty_line import DATA, SUMS

CURED = "b1 = ("


@pytest.fixture
def processes(monkeypatch, warm, fit_a_line):
    """The inputs that each process is given, as `search`, `shown` or `hidden`."""
    plan, given, real = warm.prepare(fit_a_line), {}, Session._run
    warm.grade(fit_a_line, grader.Submission("", (DATA + SUMS).encode()))  # for the quantities
    shown = [case.input.swap.get("data") for case in (plan.cases[0], plan.example)]

    def noting(session, data):
        is_shown = data.swap.get("data") in shown
        kind = "hidden" if not is_shown else "search" if "locate" in data.swap else "shown"
        given.setdefault(session, []).append(kind)
        return real(session, data)

    monkeypatch.setattr(Session, "_run", noting)
    return given.values()


def test_a_wrong_script_needs_one_process_which_searches_first(processes, grade):
    assert grade(DATA + SUMS).notes[0].line == 10
    (kinds,) = processes
    assert "search" in kinds and "search" not in kinds[kinds.index("hidden") :]


def test_so_does_one_whose_wrong_value_is_constant(processes, grade):
    result = grade(DATA + SUMS.replace("sxy = x", "sxy += x").replace("- b1 * sx", "- sy"))
    assert (result.diagnoses, result.notes[0].line, len(processes)) == (("constant-value",), 12, 1)


def test_a_typed_in_answer_is_not_searched(processes, grade):
    assert grade(DATA + "print('beta0=1.25, beta1=1.75')").diagnoses[0] == "hardcoded"
    assert not any("search" in kinds for kinds in processes)


def test_a_search_that_was_not_foreseen_has_a_process_of_its_own(processes, grade):
    right_by_luck = SUMS.replace("sxy = x", "sxy += x").replace("y.mean()", "y[1]")
    assert grade(DATA + right_by_luck).notes[0].line == 13
    assert any("search" in kinds for kinds in processes)
    assert not any({"search", "hidden"} <= set(kinds) for kinds in processes)


@pytest.mark.parametrize("harm", ["np.sum = np.prod", "__import__('sys').modules['numpy'] = None"])
def test_an_experiment_that_harms_its_process_costs_nothing(processes, grade, harm):
    plain = grade(DATA + SUMS)
    harmed = grade(DATA + SUMS.replace(CURED, f"if sxy == 33:\n    {harm}\n{CURED}"))
    assert [mark.status for mark in harmed.marks] == ["wrong", "wrong", "follow-through"]
    assert harmed.score == plain.score > 0
    assert len(processes) == 3


def test_hidden_data_meets_numpy_as_it_was(processes, grade):
    grade(DATA + SUMS + "print(np.empty is np.zeros)")
    assert len(processes) == 1


def test_a_forbidden_call_is_still_edited_and_still_caught(grade, fit_a_line):
    strict = replace(fit_a_line, digest="strict", forbid=("numpy.sum",))
    result = grade(DATA + SUMS.replace("sxy = x[i] * y[i]", "sxy = np.sum(x + y)"), strict)
    assert "forbidden-method" in result.diagnoses
    assert [note.line for note in result.notes if note.fault] == [10]


def test_no_search_changes_a_score(warm, fit_a_line):
    silent = Judge(warm.prepare(fit_a_line), explains=False)
    slips = [
        ("sy += y", "sy += x"),
        ("(n)", "(1, n)"),
        ("- b1 * sx", "+ b1 * sx"),
        ("y.mean", "x.mean"),
    ]
    for old, new in slips:
        source = DATA + SUMS.replace("sxy = x", "sxy += x").replace(old, new)
        submission = grader.Submission("ada", source.encode())
        told, untold = warm.grade(fit_a_line, submission), silent.assess(warm.backend, submission)
        assert any(note.fault for note in told.notes)
        assert (told.score, told.marks) == (untold.result.score, untold.result.marks)
