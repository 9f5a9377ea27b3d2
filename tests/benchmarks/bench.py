"""Installing and timing."""

import os
import statistics
import subprocess
import sys
import threading
import time
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "exercises/fit-a-line/submissions"


def install(folder, *requirements):
    """An environment of its own, as a user would make it. Returns its `bin`."""
    if not folder.exists():
        venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "-q"]
    subprocess.run([*pip, *requirements], check=True)
    return folder / "bin"


def call(command, cwd, statuses=(0, 1)):
    path = f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if done.returncode not in statuses:
        raise SystemExit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(works, repeats, warm_up=True):
    """Time several things in turn, so that a change in the machine's load touches all alike."""
    rounds = [[seconds(work) for work in works.values()] for _ in range(repeats + warm_up)]
    columns = zip(*rounds[warm_up:], strict=True)
    return dict(zip(works, map(statistics.median, columns), strict=True))


def with_peak_memory(command, cwd):
    """The seconds that a command takes, and the most MB that it and its descendants held."""

    def held(pid):
        try:
            lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
            tasks = Path(f"/proc/{pid}/task").glob("*/children")
            children = [child for task in tasks for child in task.read_text().split()]
        except OSError:
            return 0
        own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
        return own + sum(map(held, children))

    def sample():
        while not finished.wait(0.25):
            samples.append(held(process.pid))

    finished, samples = threading.Event(), [0]
    process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL)
    threading.Thread(target=sample).start()
    taken = seconds(process.wait)
    finished.set()
    if process.returncode > 1:
        raise SystemExit(f"{command} failed")
    return taken, max(samples) / 1024


def duration(time):
    return f"{time * 1000:.3g} ms" if time < 0.9995 else f"{time:.3g} s"


def table(heading, rows):
    print("", f"| {' | '.join(heading)} |", "| --- " * len(heading) + "|", sep="\n")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
