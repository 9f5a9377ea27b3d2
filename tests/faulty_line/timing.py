"""Measure the CPU that locating adds, on folders of faulty scripts as `fitting` takes them.

    python -m tests.faulty_line.timing FOLDER...

Everything is held to one core, so on an idle machine the time taken is the CPU of all processes.
"""

import os
import statistics
import sys
from functools import partial
from pathlib import Path
from unittest.mock import patch

import grader
from grader.feedback import explain, foresight
from tests.benchmarks.bench import duration, medians
from tests.faulty_line.fitting import MARK


def added(warm, path):
    submission = grader.Submission(path.stem, MARK.sub("", path.read_text()).encode())
    grade = partial(warm.grade, grader.load(path.parent.name), submission)
    without = patch.object(explain, "to_locate", lambda *_: [])(grade)
    without = patch.object(foresight, "located_ahead", nothing)(without)
    times = medians({"with": grade, "without": without}, 3)
    return times["with"] - times["without"]


def nothing(_):
    yield from ()
    return {}


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    paths = [path for folder in sys.argv[1:] for path in sorted(Path(folder).glob("*/*.py"))]
    with grader.Grader(jobs=1) as warm:
        seconds = [added(warm, path) for path in paths if MARK.search(path.read_text())]
    for summary in (statistics.median, statistics.mean, max):
        print(f"{summary.__name__:8}{duration(summary(seconds))}")
