"""Decisions at the desk, and what they do to the reports."""

import re
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader import load
from grader.api import Grader
from grader.classroom.grade import grade_class
from grader.classroom.output import output_folder
from grader.errors import GraderError
from grader.files import move
from grader.marking import actions
from grader.marking.changes import Change
from grader.marking.desk import Desk
from grader.marking.places import Place
from grader.result import Assessment, Mend, Note
from tests import outputs
from tests.marking.classes import (
    CLASS,
    MEAN,
    MEANING,
    RIGHT,
    WHOLE,
    grade,
    notebook,
    write_class,
)

pytestmark = pytest.mark.usefixtures("warm_sandbox")

UNIT, CAUSE = "Gives the unit", "Claims no cause"
CASES = Path(__file__).parents[1] / "classroom/cases/downloads"


def reports(out):
    """But for the list of changes, which depends on the run before."""
    return {name: text for name, text in outputs.reports(out).items() if name != "changes.csv"}


def test_one_decision_settles_like_answers_and_lateness_still_costs(grace):
    assert grace.groups() == [["ada", "bob", "cyd"], ["dee"]]
    assert grace.groups(MEAN) == [["ada"], ["bob", "cyd"], ["dee"]]
    grace.do("ada", "tick", CAUSE)
    assert grace.scores() == {"ada": 9, "bob": 3, "cyd": 2, "fay": 0}


def test_a_marker_is_not_told_that_the_answer_waits_for_them(grace):
    seen = grace.sees("ada")
    assert "A typical height" in seen and "waits for an instructor" not in seen


def test_the_desk_needs_only_the_folder_and_writes_what_grade_would(folder, tmp_path, marker):
    copy = shutil.copytree(folder / "out", tmp_path / "elsewhere")
    aside = folder.rename(tmp_path / "aside")
    grace = marker(copy)
    grace.do("eve", "file", "eve/two.ipynb", question=WHOLE)
    grace.do("eve", "score", "1,5")
    grace.do("dee", "full", question=MEAN)
    grace.do("dee", "comment", "See: problem #3\n\n- «again» \\ 'twice' 🙂")
    grace.do("dee", "zero")
    assert grace.scores() == {"dee": 6, "eve": 1.5, "fay": 0}
    assert "«again» \\" in (copy / "students/dee.html").read_text("utf-8")
    shutil.copy(copy / "overrides.yaml", aside.rename(folder) / "out")
    grade(folder)
    assert reports(copy) == reports(folder / "out")


def test_marking_does_not_make_the_next_run_grade_again(grace, folder):
    grade(folder)
    grace.do("ada", "full")
    grace.scores()
    assert grade(folder).reused == 4


def test_a_rubric_items_points_change_for_everyone_who_has_it(grace):
    grace.do("ada", "tick", UNIT)
    grace.do("bob", "score", "1.5", alone=True)
    grace.do("dee", "zero", question=MEAN)
    grace.do("dee", "full")
    grace.reword((UNIT, "Names the unit", "0.5"), (CAUSE, CAUSE, "3"), ("", "Too long", "−1"))
    assert grace.scores() == {"ada": 6.5, "bob": 1, "cyd": 0, "dee": 3.5, "fay": 0}
    assert "Names the unit" in (grace.desk.out / "students/ada.html").read_text("utf-8")
    grace.do("dee", "tick", "Too long")
    assert grace.scores()["dee"] == 2.5
    with pytest.raises(GraderError, match="Some answers have `Too long`"):
        grace.reword(("Too long", "", ""))


def test_a_student_can_be_taken_out_of_a_group_and_put_back(grace, marker, out):
    grace.do("bob", "apart")
    grace.do("ada", "full")
    assert marker(out).groups() == [["ada", "cyd"], ["bob"], ["dee"]]
    assert "bob" not in grace.scores()
    grace.do("bob", "apart")
    assert grace.groups() == [["ada", "bob", "cyd"], ["dee"]] and grace.scores()["bob"] == 4


def test_a_groups_decision_never_overwrites_one_made_by_hand(grace, out):
    entry = f"  - {{student: bob, part: meaning, rubric: [{UNIT}]}}\n"
    (out / "overrides.yaml").write_text(f"overrides:\n{entry}")
    grace.do("ada", "tick", UNIT)
    grace.do("ada", "tick", CAUSE)
    assert grace.scores() == {"ada": 10, "bob": 1, "cyd": 3, "fay": 0}


def test_any_score_can_be_changed_and_a_penalty_waived(grace):
    grace.do("cyd", "score", "5", question=WHOLE)
    grace.do("fay", "score", ".5", question=WHOLE)
    assert grace.scores() == {"cyd": 4, "fay": 0.5}
    assert not grace.spot("cyd").answer.is_waiting
    grace.do("cyd", "late", question=WHOLE)
    grace.do("cyd", "score", "6", question=WHOLE)
    assert grace.scores()["cyd"] == 6
    grace.do("cyd", "clear", question=WHOLE)
    assert "cyd" not in grace.scores()


@pytest.mark.parametrize("typed", ["4.5", "-1", "nan", "1e0", "two", "1" * 400])
def test_a_score_that_cannot_be_is_refused(grace, out, typed):
    before = (out / "overrides.yaml").read_bytes()
    with pytest.raises(GraderError, match="should be"):
        grace.do("ada", "score", typed)
    assert (out / "overrides.yaml").read_bytes() == before


def test_a_choice_of_file_can_be_changed_after_grading_again(grace, folder):
    grace.do("eve", "file", "eve/two.ipynb", question=WHOLE)
    grade(folder)
    grace.do("eve", "file", "eve/one.ipynb", question=WHOLE)
    grace.do("eve", "zero")
    assert grace.scores()["eve"] == 6
    assert "eve/one.ipynb,eve,graded" in (folder / "out/files.csv").read_text("utf-8")
    grace.do("eve", "file", "", question=WHOLE)
    assert "eve" not in grace.scores()


def test_steps_are_undone_in_turn_unless_someone_has_built_on_them(grace, marker, out):
    steps, scores = [], []
    for act in (
        lambda: grace.do("ada", "tick", UNIT),
        lambda: grace.reword((UNIT, UNIT, "2"), ("", "Neat", "1")),
        lambda: grace.do("bob", "tick", "Neat", alone=True),
        lambda: grace.do("ada", "zero"),
    ):
        scores.append(grace.scores())
        steps.append(act())
    for step, before in zip(steps[::-1], scores[::-1], strict=True):
        actions.undo(grace.desk, *step)
        assert grace.scores() == before
    assert grace.groups() == [["ada", "bob", "cyd"], ["dee"]]
    step = grace.do("dee", "full")
    marker(out, "kj").do("dee", "zero")
    with pytest.raises(GraderError, match="cannot be undone"):
        actions.undo(grace.desk, *step)


def test_two_desks_on_one_folder_lose_nothing(grace, marker, out):
    other, seen = marker(out, "kj"), grace.spot("ada").scope.version
    other.do("dee", "full")
    actions.decide(grace.desk, grace.place("ada"), seen, Change("full"))
    with pytest.raises(actions.StaleError):
        actions.decide(other.desk, other.place("ada"), seen, Change("zero"))
    assert [other.spot(name).answer.score for name in ("ada", "dee")] == [4, 4]


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("again", [notebook("Other words."), notebook("x", f"{RIGHT}  # new")])
def test_a_decision_on_earlier_work_is_flagged_until_confirmed(grace, folder, again, by_hand):
    (folder / "in/ada.ipynb").write_text(notebook("x"))
    grade(folder)
    if by_hand:
        grace.desk.file.path.write_text("overrides: [{student: ada, part: meaning, score: 4}]")
    else:
        grace.do("ada", "full")
    assert grace.scores()["ada"] == 10 and not grace.spot("ada").answer.is_waiting
    (folder / "in/ada.ipynb").write_text(again)
    assert "still stands for ada" in " ".join(grade(folder).class_result.notices)
    grace.do("ada", "apart")
    assert grace.spot("ada").answer.is_waiting and "earlier work" in grace.sees("ada")
    grace.do("ada", "confirm")
    assert not grace.spot("ada").answer.is_waiting
    assert "still stands" not in " ".join(grade(folder).class_result.notices)


def test_reports_that_a_kill_left_half_written_are_completed(grace, marker, out, monkeypatch):
    grace.do("ada", "full")

    def killed(staged, path):
        move(staged, path)
        if staged != path:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("grader.classroom.output.move", killed)
        grace.scores()
    assert marker(out).scores()["cyd"] == 3
    assert not list(out.rglob("*edited*"))


def test_a_decision_is_saved_while_grade_has_the_folder(grace, out):
    with output_folder(out):
        grace.do("ada", "full")
    assert grace.scores()["ada"] == 10


def test_a_decision_that_cannot_be_written_is_not_shown_as_made(grace, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(GraderError, match="No space left"):
        grace.do("ada", "full")
    assert grace.spot("ada").answer.is_waiting


def test_hidden_names_are_on_no_page(grace):
    pages = [Place("students"), *(grace.place("dee", key) for key in (MEAN, MEANING, WHOLE))]
    for place in pages:
        assert "Okafor" in grace.sees(place)
        seen = grace.sees(place, hidden=True)
        assert "Student " in seen and not any(w in seen for w in ("Okafor", "Dee", "dee.", "Ada"))


def test_faulty_steps_and_figures_group_and_mends_stay_at_the_desk(tmp_path, marker, monkeypatch):
    spec = "  - {id: plot, solution: 'import matplotlib.pyplot as p; p.plot(heights)', figure: yes}"
    files = {f"{name}.ipynb": notebook("x", f"# {name}") for name in "abcd"}
    folder = write_class(tmp_path, files)
    with (folder / "heights.yaml").open("a") as file:
        file.write(spec)
    real = Grader.assess

    def assess(self, exercise, script):
        result = real(self, exercise, script).result
        if (name := script.file[0]) not in "abcd":  # the solution
            return Assessment(result)
        note = Note("", f"Look at {name}.", line=1, cell=2, fault="Σx" if name < "d" else "n")
        mean, text, plot = result.parts
        parts = replace(mean, notes=(note,)), text, replace(plot, figures=(0,))
        drawn = b"one" if name in "ab" else b"other"
        mend = Mend(1, "mean = SECRET_MEND", 2, "mean")
        return Assessment(replace(result, parts=parts, figures=(drawn,)), (mend,))

    monkeypatch.setattr(Grader, "assess", assess)
    for _ in ("graded", "recalled"):
        grade(folder)
        grace = marker(folder / "out")
        assert grace.groups(MEAN) == [["a", "b", "c"], ["d"]]
        assert grace.groups(("heights", "plot")) == [["a", "b"], ["c", "d"]]
        assert "SECRET_MEND" in grace.sees("a", MEAN) and "SECRET-CODE" in grace.sees("a", MEAN)
        assert "SECRET-ANSWER" in grace.sees("a")
        assert grace.sees("a", ("heights", "plot")).count("data:image/png") == 2
    grace.do("a", "full")
    grace.scores()
    assert not [name for name, text in reports(folder / "out").items() if b"SECRET" in text]


@pytest.mark.parametrize("in_ci", [False, True])
def test_a_folder_that_students_may_get_holds_no_solution(tmp_path, monkeypatch, marker, in_ci):
    folder = write_class(tmp_path, CLASS if in_ci else {"hw.ipynb": notebook("x")})
    monkeypatch.setenv("CI", "1" if in_ci else "")
    grade(folder, student=None if in_ci else "ada")
    files = (path for path in (folder / "out").rglob("*") if path.is_file())
    assert not [path for path in files if b"SECRET" in path.read_bytes()]
    if in_ci:
        marker(folder / "out").do("ada", "full")
    else:
        with pytest.raises(GraderError, match="for one student alone"):
            marker(folder / "out")


def test_a_folder_from_0_1_0_says_what_to_run_and_then_opens_whole(tmp_path, invoke, marker):
    stored = shutil.copytree(Path(__file__).parents[1] / "stored/0.1.0", tmp_path / "stored")
    done = invoke("mark", "results", cwd=stored)
    assert done.returncode == 2 and "grader grade EXERCISE SUBMISSIONS --out results" in done.stderr
    old = (stored / "results/overrides.yaml").read_text()
    grade_class("fit-a-line", stored / "class", stored / "results")
    grace = marker(stored / "results")
    grace.do("chen", "full", question=("fit-a-line", ""))
    assert grace.scores() == {"ada": 3, "chen": 3, "jonas": 2.5}
    assert (stored / "results/overrides.yaml").read_text().startswith(old)


def test_a_damaged_or_wrong_folder_is_named(out, folder):
    with pytest.raises(GraderError, match="in: not a graded folder"):
        Desk(folder / "in", "gh")
    papers = out / ".grader-state/marking/papers"
    papers.write_bytes(papers.read_bytes().replace(b"Lovelace", b"Lovelock"))
    with pytest.raises(GraderError, match="damaged or out of date"):
        Desk(out, "gh")
    grade(folder)
    Desk(out, "gh")


def test_decisions_go_to_the_file_that_grade_read(folder, marker):
    (mine := folder / "mine.yaml").write_text("# Mine.\n")
    grade(folder, overrides=mine)
    marker(folder / "out").do("ada", "full")
    assert grade(folder, overrides=mine).results[0].score == 10
    mine.unlink()
    with pytest.raises(GraderError, match=r"mine\.yaml: no such file.*--overrides"):
        marker(folder / "out")


def test_a_name_that_looks_like_anothers_does_not_take_their_mark(tmp_path, marker):
    grade(write_class(tmp_path, {"ada.ipynb": notebook("One."), "ada\a.ipynb": notebook("Two.")}))
    grace = marker(tmp_path / "out")
    grace.do("ada\a", "full")
    assert grace.scores() == {"ada\\x07": 10}


def test_one_member_of_a_group_is_rescored_in_the_platforms_gradebook(tmp_path, marker):
    case, out = CASES / "moodle-group-id", tmp_path / "out"
    options = {"roster": case / "ws.csv", "overrides": out / "overrides.yaml"}
    out.mkdir()
    options["overrides"].write_text("overrides:\n- {student: blue, score: 1}\n")
    graded = grade_class("fit-a-line", case / "dl", out, **options)
    first, *others = [result.student for result in graded.results if result.score == 1]
    grace, before = marker(out), (out / "moodle.csv").read_bytes()
    grace.do(first, "zero", question=("fit-a-line", ""), alone=True)
    assert others and [grace.scores()[name] for name in (first, *others)] == [0, *[1] * len(others)]
    written = reports(out)
    grade_class("fit-a-line", case / "dl", out, **options)
    assert written == reports(out) and written["moodle.csv"] != before


def test_another_file_is_graded_on_the_students_own_data(tmp_path, marker, warm, fit_a_line):
    spec = tmp_path / "own.yaml"
    spec.write_text(Path(fit_a_line.path).read_text("utf-8") + "per_student: true\nseed: s-1815\n")
    (tmp_path / "in/ada").mkdir(parents=True)
    for file, owner in (("ada/one.py", "ada"), ("ada/two.py", "bob"), ("bob.py", "bob")):
        (tmp_path / "in" / file).write_text(warm.for_student(load(spec), owner).solution)
    grade_class(spec, tmp_path / "in", tmp_path / "out")
    grace = marker(tmp_path / "out")
    grace.do("ada", "file", "ada/one.py", question=("own", ""))
    assert grace.scores() == {"ada": 3, "bob": 3}
    grace.do("ada", "file", "ada/two.py", question=("own", ""))
    assert grace.scores() == {"bob": 3} and "It is bob" in grace.sees("ada", ("own", ""))


def test_different_slips_at_one_step_are_one_group(tmp_path, marker, fit_a_line):
    right = "rss = sum(residuals**2)\nr2 = 1 - rss / np.sum((y - y.mean()) ** 2)"
    script = re.sub(r"(?m)^r2 = .*", right, fit_a_line.solution)
    slips = {"a": ("sum(residuals**2)", "sum(residuals**4)"), "b": ("sum(res", "max(res")}
    slips["c"] = "1 - rss", "1 + rss"
    (tmp_path / "in").mkdir()
    for name, slip in slips.items():
        (tmp_path / f"in/{name}.py").write_text(script.replace(*slip))
    grade_class("fit-a-line", tmp_path / "in", tmp_path / "out")
    grace = marker(tmp_path / "out")
    assert grace.groups(("fit-a-line", "")) == [["a", "b"], ["c"]]
    assert "It is right with this as line" in grace.sees("c", ("fit-a-line", ""))
