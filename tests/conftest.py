import os
import subprocess
import sys
import textwrap

import pytest
from hypothesis import settings

import grader

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep the tests out of the user's cache."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session")
def warm(own_cache):
    with grader.Grader() as warm:
        yield warm


@pytest.fixture(scope="session")
def fit_a_line(own_cache):
    return grader.load("fit-a-line")


@pytest.fixture
def run(tmp_path):
    def run(*args, cwd=None):
        return subprocess.run(
            [sys.executable, "-m", "grader", *map(str, args)],
            cwd=cwd or tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    return run


@pytest.fixture
def spec(tmp_path):
    """Write a spec, with any files beside it, and load it."""

    def spec(text, **files):
        folder = tmp_path / "exercise"
        folder.mkdir(exist_ok=True)
        for name, content in {"exercise_yaml": textwrap.dedent(text), **files}.items():
            content = content if isinstance(content, bytes) else content.encode()
            (folder / ".".join(name.rsplit("_", 1))).write_bytes(content)
        return grader.load(folder)

    return spec


@pytest.fixture
def grade(warm, fit_a_line):
    def grade(source, exercise=fit_a_line, student="ada", **modules):
        modules = {f"{name}.py": text.encode() for name, text in modules.items()}
        source = source if isinstance(source, bytes) else textwrap.dedent(source).encode()
        return warm.grade(exercise, grader.Submission(student, source, modules=modules))

    return grade
