"""Each excess is bounded, so that it also does no harm with the sandbox off."""

import os
import subprocess
import sys

import pytest

from grader.sandbox.records import Input


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("while time.process_time() < 30: x = 1", "cpu"),
        ("time.sleep(30)", "wall"),
        ("for _ in range(10**6): print('x' * 99)", "output"),
        ("for _ in range(10**6): print('x' * 99, file=sys.stderr)", "output"),
    ],
)
def test_cannot_pass_the_limits_on_time_and_output(box, source, limit):
    limits = {"cpu": {"cpu": 0.1}, "wall": {"wall": 0.1}, "output": {"output": 8}}[limit]
    run = box.run(f"import sys, time\n{source}", **limits)
    assert run.limit == limit
    assert max(len(run.stdout), len(run.stderr)) <= 8 * 1024
    assert run.line == 2 or (box.tier, limit) == ("off", "output")


def test_names_the_line_inside_a_call_to_c(confined):
    run = confined.run("print('before', flush=True)\nsum(range(10**10))", cpu=0.1)
    assert (run.limit, run.line, run.stdout) == ("cpu", 2, "before\n")


def test_cannot_hide_from_the_clock(boxes):
    source = """
        import os, signal, time
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        os.closerange(0, 100)
        while time.process_time() < 30: pass
    """
    assert boxes["newest"].run(source, cpu=0.1).limit == "cpu"
    assert boxes["newest"].run("import os; os.kill(os.getpid(), 19)", wall=0.1).limit == "wall"


EXCESSES = {
    "an array": ("memory", "import numpy; numpy.ones(2**24)"),
    "small objects": ("memory", "kept = [[i] for i in range(10**6)]"),
    "threads": ("threads", "for _ in range(6): threading.Timer(1, int).start()"),
    "one file": ("disk", "open('a', 'wb').write(bytes(2**22))"),
    "a caught error": ("disk", "with suppress(OSError): open('a', 'wb').write(bytes(2**22))"),
    "many files": ("disk", "for i in range(8): open(str(i), 'wb').write(bytes(2**19))"),
    "empty files": ("disk", "for i in range(600): open(str(i), 'w')"),
    "deep folders": ("disk", "os.makedirs('a/' * 50)"),
    "files opened first": (
        "disk",
        "for f in [open(str(i), 'wb') for i in range(8)]: f.write(bytes(2**19))",
    ),
    "deleted files": (
        "disk",
        "kept = [(f := tempfile.TemporaryFile(), f.write(bytes(2**19))) for _ in range(8)]",
    ),
}


@pytest.mark.parametrize("excess", EXCESSES)
def test_cannot_pass_the_other_limits(box, excess):
    limit, code = EXCESSES[excess]
    source = f"import os, tempfile, threading\nfrom contextlib import suppress\n{code}"
    run = box.run(source, disk=1, threads=4, memory=32 if limit == "memory" else 512)
    assert run.limit == (None if box.tier == "off" else limit)
    assert box.tier != "off" or run.finished


def test_what_is_given_back_does_not_count(confined):
    source = """
        import numpy, tempfile, threading
        for _ in range(40):
            numpy.empty(2**21)
            with tempfile.TemporaryFile() as file:
                file.write(bytes(2**19))
            thread = threading.Thread()
            thread.start()
            thread.join()
    """
    big = Input(files={"data.csv": "1\n" * 2**20})
    assert confined.run(source, big, disk=1, memory=128).finished


def test_each_run_has_its_own_time_and_a_limit_ends_the_batch(confined):
    source = """
        import time
        until = time.process_time() + float(input())
        while time.process_time() < until: pass
    """
    with confined.session(source, Input(stdin="0.1"), cpu=0.2) as session:
        runs = session.run([Input(stdin=seconds) for seconds in ("0.1", "0.1", "9", "0")])
    assert [run.limit for run in runs] == [None, None, "cpu"]


def test_waiting_for_a_core_is_not_counted(boxes):
    source = """
        import os, sys, time
        print(os.getpid())
        until = time.process_time() + len(sys.stdin.read()) / 10
        while time.process_time() < until: pass
    """
    hog = [sys.executable, "-Sc", "import time\nwhile time.process_time() < 2: pass"]
    core = {min(os.sched_getaffinity(0))}
    hogs = [subprocess.Popen(hog) for _ in range(4)]
    try:
        with boxes["newest"].session(source, cpu=0.2, wall=0.2) as session:
            for pid in (int(session.first.stdout), *(process.pid for process in hogs)):
                os.sched_setaffinity(pid, core)
            assert session.run([Input(stdin="x")])[0].finished
    finally:
        for process in hogs:
            process.kill()
            process.wait()


@pytest.mark.parametrize(("lines", "width"), [(10_000, 200), (100_000, 20)])
def test_a_long_log_keeps_both_ends(either, lines, width):
    run = either.run(f"for i in range({lines}): print(str(i).zfill({width}))\nprint('answer')")
    first, *log, last = run.stdout.splitlines()
    assert (run.limit, int(first), last) == (None, 0, "answer")
    assert len(run.stdout) < 300_000
    assert sum(len(line) != width for line in log) == 1


@pytest.mark.parametrize("text", ["", "x" * 200])
def test_endless_printing_is_stopped(either, text):
    assert either.run(f"for _ in range(10**6): print({text!r})").limit == "output"


@pytest.mark.parametrize("ending", ["time.sleep(9)", "sum(range(10**9))", "os._exit(1)"])
def test_what_was_printed_before_the_end_is_kept(either, ending):
    run = either.run(f"import os, time\nprint('answer')\n{ending}", cpu=0.2, wall=0.2)
    assert (run.finished, run.stdout) == (False, "answer\n")


def test_a_limit_names_the_outer_line_and_the_time(either):
    spin = "import time\ndef spin():\n while time.process_time() < 30: pass"
    run = either.notebook(spin, "x = 1\nspin()", cpu=0.3)
    assert (run.limit, run.line, run.outer_line) == ("cpu", 3, 5)
    assert run.seconds >= 0.3


def test_running_out_of_memory_names_the_outer_line(sandboxed):
    run = sandboxed.run("def fill():\n bytearray(2**27)\nfill()", memory=32)
    assert (run.limit, run.line, run.outer_line) == ("memory", 2, 3)


def test_a_loop_with_no_way_out_is_stopped_sooner(sandboxed):
    assert sandboxed.run("import numpy\nwhile True: print(numpy.ones(4))", cpu=3).limit == "output"
    assert sandboxed.run("n = 0\nwhile True:\n print(n := n + 1)\n if n > 50_000: break").finished
