"""Each step alone, on runs that are written out here. No code is run."""

import pytest
from msgspec.structs import replace

import grader
from grader.feedback.evidence import Evidence
from grader.feedback.explain import explain
from grader.grading.attempts import attempt
from grader.grading.compare import compare
from grader.grading.own_fit import OwnFit
from grader.grading.records import Comparison, Examined, Facts, Outcome, Request
from grader.grading.schedule import MOST_EXPERIMENTS, Schedule
from grader.grading.score import score
from grader.grading.trial import hold_trial
from grader.sandbox.records import Absent, Crash, Program, Run

FACTS = Facts(readings=1, sites={"x": 1, "y": 2}, imports={"torch": 1})


@pytest.fixture(scope="module")
def plan(warm, fit_a_line):
    return warm.prepare(fit_a_line)


def right(case, **ending):
    return Run(case.answer.text, reached=(), **ending)


def first_line(case, **ending):
    return Run(case.answer.text.split("\n")[0], reached=(), **ending)


def conduct(inquiry, script):
    """The finding, and the requests that led to it. `script` gives a run for a case and a swap."""
    requests = []
    try:
        request = next(inquiry)
        while True:
            requests.append(request)
            request = inquiry.send([script(case, request.swap) for case in request.cases])
    except StopIteration as end:
        return end.value, requests


def trial_of(plan, script, facts=FACTS):
    visible = attempt(plan, plan.cases[0], script(plan.cases[0], {}))
    return conduct(hold_trial(plan, facts, visible), script)


def compared(plan, script, facts=FACTS):
    trial, _ = trial_of(plan, script, facts)
    return trial, conduct(compare(plan, trial, lambda: OwnFit(plan)), script)[0]


def test_a_right_script_is_run_once_on_each_hidden_set(plan):
    trial, requests = trial_of(plan, lambda case, _: right(case))
    assert requests == [Request(plan.cases[1:])]
    assert conduct(compare(plan, trial, None), None)[1] == []


def test_the_example_of_a_wrong_script_comes_before_any_hidden_data(plan):
    _, requests = trial_of(plan, lambda case, _: first_line(case))
    assert [(r.cases, r.process) for r in requests] == [
        ((plan.example,), "clean"),
        (plan.cases[1:], "any"),
    ]


def test_a_script_that_crashed_before_any_value_is_not_run_again(plan):
    assert trial_of(plan, lambda *_: Run(status=1))[1] == []


def test_another_reading_is_taken_if_it_cures_the_script(plan):
    def script(case, swap):
        return right(case if swap.get("reading") == 2 else plan.cases[0])

    trial, _ = trial_of(plan, script, replace(FACTS, readings=4))
    assert trial.reading == 2 and all(all(each.right) for each in trial.attempts)


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        ({}, "wrong"),
        ({"status": 1, "crash": Crash("NameError", "")}, "error"),
        ({"failed_cells": (Crash("NameError", ""),)}, "error"),
        ({"status": 1, "crash": Crash("PermissionError", "", refused=True)}, "review"),
        ({"absent": (Absent("torch", "unknown"),)}, "review"),
        ({"absent": (Absent("torch", "unlisted"),)}, "error"),
        ({"absent": (Absent("torch", "not-installed", "torch"),)}, "ungraded"),
        ({"absent": (Absent("never_imported", "unknown"),)}, "wrong"),
    ],
)
def test_what_stopped_the_visible_run_decides_the_verdict(plan, ending, verdict):
    _, comparison = compared(plan, lambda case, _: first_line(case, **ending))
    assert comparison.verdict == verdict
    assert [outcome.status for outcome in comparison.outcomes] == ["right", "right", "missing"]


def test_a_hidden_run_cannot_cause_a_review(plan):
    def script(case, _):
        absent = () if case is plan.cases[0] else (Absent("torch", "unknown"),)
        return first_line(case, absent=absent)

    assert compared(plan, script)[1].verdict == "wrong"


def test_a_value_that_is_already_wrong_stays_wrong(plan):
    run = Run("beta0=7, beta1=7", absent=(Absent("torch", "unknown"),))
    assert compared(plan, lambda *_: run)[1].verdict == "wrong"


def test_a_typed_number_is_found_by_changing_it(plan):
    def script(case, swap):
        edits = {which: value for _, which, value in swap.get("edits", ())}
        return Run(f"{first_line(case).stdout}\nR^2: {edits.get(1, 0.9)}")

    facts = replace(FACTS, literals=[(0.9, 3), (0.9, 8), (4, 9)])
    assert compared(plan, script, facts)[1].outcomes[2] == Outcome("hidden", "typed", 8)


@pytest.mark.parametrize(
    ("statuses", "changes", "points"),
    [
        ("right right right", {}, 3),
        ("right right format", {"untidy": True}, 2.7),
        ("wrong missing follow-through", {}, 1),
        ("right hidden unchecked", {}, 2),
        ("right right right", {"forbidden": (("lstsq", 3),)}, 0),
        ("right right unchecked", {"verdict": "review"}, None),
        ("right right missing", {"verdict": "ungraded"}, None),
    ],
)
def test_the_score_follows_from_the_comparison_alone(plan, statuses, changes, points):
    trial, _ = trial_of(plan, lambda case, _: right(case))
    comparison = replace(Comparison("wrong", tuple(map(Outcome, statuses.split()))), **changes)
    assert score(Examined(plan, trial, comparison))[0] == points


def test_an_explanation_asks_for_its_own_experiment(plan):
    def script(case, swap):
        if swap.get("edits") == [("remedy", "rounds-early", None)]:
            return right(case)
        return Run(f"{first_line(case).stdout}\nR^2: {case.answer.values[2].items[0] + 0.003:.4f}")

    trial, comparison = compared(plan, script, replace(FACTS, remedies={"rounds-early": 5}))
    evidence = Evidence(plan, grader.Submission("ada", b""), trial, comparison, None, None)
    (notes, *_), _ = conduct(explain(evidence), script)
    assert [(note.id, note.line) for note in notes] == [("early-rounding", 5)]


class Recording:
    """A back end that runs nothing, and notes the inputs that each process was given."""

    def __init__(self, seconds=0):
        self.processes, self.first, self.facts = [], Run(seconds=seconds), None

    def session(self, program, first):
        self.processes.append([first])
        return self

    def run(self, inputs):
        self.processes[-1] += inputs
        return [self.first]

    def close(self):
        pass


def ask(schedule, *requests):
    def inquiry():
        answers = []
        for request in requests:
            answers.append((yield request))
        return answers

    return schedule.conduct(inquiry())


def test_what_may_be_shown_never_follows_hidden_data_in_a_process(plan):
    backend = Recording()
    shown = [Request((plan.example,), {"reading": n}, process="clean") for n in range(3)]
    with Schedule(backend, Program(b"")) as schedule:
        schedule.begin(plan.cases[0].input)
        ask(schedule, shown[0], Request(plan.cases[1:]), *shown[1:])
    assert list(map(len, backend.processes)) == [len(plan.cases) + 1, 2]


def test_a_process_that_was_lent_values_serves_no_earlier_part(plan):
    backend = Recording()
    swaps = [
        {},
        {"loan": {"rank": 2}},
        {"loan": {"rank": 3}},
        {"loan": {"rank": 1}},
        {"reading": 1},
    ]
    with Schedule(backend, Program(b"")) as schedule:
        ask(schedule, *(Request(plan.cases[:1], swap) for swap in swaps))
    assert list(map(len, backend.processes)) == [3, 1, 1]


@pytest.mark.parametrize("locating", [False, True])
def test_a_run_that_was_lent_values_shows_nothing(plan, locating):
    backend = Recording()
    backend.first = Run(stdout="0.9", crash=Crash("ValueError", "0.9"))
    requests = [
        Request(plan.cases[:1], swap, locating=locating) for swap in ({}, {"loan": {"rank": 1}})
    ]
    with Schedule(backend, Program(b"")) as schedule:
        assert ask(schedule, *requests) == [[backend.first], [Run()]]


@pytest.mark.parametrize(("seconds", "runs"), [(0, MOST_EXPERIMENTS), (4, 4)])
def test_experiments_are_run_once_and_are_bounded(plan, seconds, runs):
    backend = Recording(seconds)
    requests = [Request(plan.cases[:1], {"n": n // 2}, optional=True) for n in range(2000)]
    with Schedule(backend, Program(b"")) as schedule:
        answers = ask(schedule, *requests)
    assert (len(backend.processes[0]), sum(map(len, answers))) == (runs, 2 * runs)
