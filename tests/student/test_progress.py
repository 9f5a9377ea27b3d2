import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.result import Result
from grader.student import progress
from grader.student.progress import FILE, Progress


def result(verdict, score, file="line.py"):
    return Result(
        exercise="line", title="", student="", verdict=verdict, score=score, max_score=3, file=file
    )


def test_the_best_result_is_kept(tmp_path):
    (tmp_path / "line.py").touch()
    progress.record(tmp_path, result("wrong", 1))
    assert progress.read(tmp_path) == {"line": Progress(score=1, max_score=3)}
    for verdict, score in [("passed", 3), ("error", 0), ("ungraded", None)]:
        progress.record(tmp_path, result(verdict, score))
    assert progress.read(tmp_path) == {"line": Progress(passed=True, score=3, max_score=3)}


def test_checking_again_does_not_grow_the_file(tmp_path):
    (tmp_path / "line.py").touch()
    for _ in range(20):
        progress.record(tmp_path, result("wrong", 1))
    assert (tmp_path / FILE).read_text().count("\n") == 1


def test_checking_a_file_elsewhere_leaves_nothing_behind(tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/line.py").touch()
    progress.record(tmp_path, result("passed", 3, "other/line.py"))
    progress.record(tmp_path, result("passed", 3, "line.py"))
    assert not (tmp_path / FILE).exists()


def test_the_last_exercise_touched_is_current(tmp_path):
    for exercise in "aba":
        progress.update(tmp_path, exercise)
    assert list(progress.read(tmp_path)) == ["b", "a"]


def test_format_1_opens(tmp_path):
    """Students keep this file across releases, so these bytes must never need to change."""
    (tmp_path / FILE).write_bytes(
        b'{"format": 1, "exercise": "a", "spec": "/course/a.yaml", "student": "s1", "hints": 2}\n'
        b'{"format": 1, "exercise": "a", "passed": true, "score": 2.5, "max_score": 3}\n'
    )
    assert progress.read(tmp_path) == {"a": Progress(True, 2.5, 3, 2, "/course/a.yaml", "s1")}


@pytest.mark.parametrize(
    "damage",
    [
        b'{"format": 1, "exerc',
        b"\0\xff\xfe\n",
        b"[]\n7\nnull\n<<<<<<< HEAD\n",
        b"[" * 100_000,
        b'{"format": 1, "exercise": "a", "hints": "2", "score": NaN, "passed": 1, "new": 0}\n',
        b'{"format": 1, "exercise": ["a"]}\n',
        b'{"format": 2, "exercise": "a", "hints": 9}\n',
    ],
    ids=lambda damage: repr(damage[:30]),
)
def test_damage_and_later_formats_are_passed_over_and_preserved(tmp_path, damage):
    progress.update(tmp_path, "a", hints=1)
    before = (tmp_path / FILE).read_bytes() + damage
    (tmp_path / FILE).write_bytes(before)
    progress.update(tmp_path, "b", passed=True)
    assert progress.read(tmp_path) == {"a": Progress(hints=1), "b": Progress(passed=True)}
    assert (tmp_path / FILE).read_bytes().startswith(before)


def test_the_file_opens_after_windows_has_saved_it(tmp_path):
    line = json.dumps({"format": 1, "exercise": "a", "hints": 1})
    (tmp_path / FILE).write_bytes(f"\ufeff{line}\r\n\r\n".encode())
    assert progress.read(tmp_path) == {"a": Progress(hints=1)}


def test_writers_at_once_lose_nothing(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda n: progress.update(tmp_path, str(n), hints=n), range(100)))
    assert progress.read(tmp_path) == {str(n): Progress(hints=n) for n in range(100)}


def test_a_place_that_cannot_be_written_is_reported_and_not_raised(tmp_path):
    assert not progress.update(tmp_path / "gone", "a")
    (tmp_path / FILE).mkdir()
    assert not progress.update(tmp_path, "a")
    assert progress.read(tmp_path) == {}


def test_a_link_is_not_written_through(tmp_path):
    (tmp_path / "notes").write_text("mine")
    (tmp_path / FILE).symlink_to("notes")
    assert not progress.update(tmp_path, "a")
    assert (tmp_path / "notes").read_text() == "mine"
