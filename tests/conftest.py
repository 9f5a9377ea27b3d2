import os
import subprocess
import sys

import pytest
from hypothesis import settings

import grader

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep the tests out of the user's cache."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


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
