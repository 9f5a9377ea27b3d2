"""Ordinary scripts behave as under plain `python`, on every run of a session."""

import math
import subprocess
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from grader.runtime.plain import plain
from grader.sandbox.records import Crash, Input


def assert_repeats(session):
    (again,) = session.run([Input()])
    assert replace(again, seconds=0) == replace(session.first, seconds=0)


ORDINARY = {
    "libraries": """
        import bz2, csv, decimal, fractions, hashlib, sqlite3, statistics, unicodedata, zlib
        import numpy as np
        print(np.polynomial.Polynomial([1, 2])(3), np.fft.fft([1, 1]), np.ma.sum([1, 2]))
        print(np.random.default_rng(1).integers(9), "é".encode("cp1252"))
        np.testing.assert_allclose(1, 1)
        with sqlite3.connect("a.db") as db:
            db.execute("create table t (x)")
    """,
    "itself": """
        import inspect, os, pathlib, pickle, sys
        class Point: pass
        print(__name__, sys.argv, pathlib.Path(__file__).resolve().name, len(open(__file__).read()))
        print(inspect.getsource(Point), type(pickle.loads(pickle.dumps(Point()))), hash("a"))
        print(sys.path[0] == os.getcwd(), repr(sys.stdin.read()), sys.stdout.isatty())
    """,
    "exit": "print(1); exit()",
    "exit status": "print(1); quit(259)",
    "exit message": "import sys; sys.exit('no data')",
    "abrupt exit": "import os; print(1, flush=True); print(2, end=''); os._exit(4)",
    "order at exit": """
        import atexit, threading
        class Last:
            def __del__(self): print("collected")
        last = Last()
        atexit.register(print, "atexit")
        threading.Timer(0.02, print, ["thread"]).start()
    """,
    "thread pool": """
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor(3)
        print(list(pool.map(lambda n: open(f"{n}.txt", "w").write("x" * n), range(5))))
    """,
    "streams": """
        import io, os, sys
        os.write(1, b"raw\\r\\n")
        sys.stdout.buffer.write(b"bytes \\xff\\0\\n")
        sys.stdout.reconfigure(line_buffering=True)
        print("R² β"); print("note", file=sys.stderr)
        sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding="utf-8")
        print("rewrapped")
    """,
    "unflushed": "out = open(1, 'w'); out.write('late')",
    "devices": "print(1, file=open('/dev/stdout', 'w')); print(2, file=open('/dev/null', 'w'))",
    "scratch files": """
        import os, pathlib, shutil, tempfile, numpy as np
        print(os.listdir())
        np.savetxt("a.txt", [1, 2]); np.save("b", [3])
        print(np.loadtxt("a.txt"), np.fromfile("a.txt", sep=" "), np.load("b.npy", mmap_mode="r"))
        os.makedirs("x/y"); shutil.copy("a.txt", "x"); shutil.copy2("a.txt", "x/y/c")
        pathlib.Path("a.txt").touch(); os.replace("x/y/c", "d"); os.truncate("d", 1)
        os.utime("d", (5, 7)); print(os.stat("d").st_mtime, open("d").read())
        os.chdir("x"); open("e", "w").close(); print(sorted(os.listdir()))
        with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as file:
            shutil.copytree(".", folder + "/copy")
        print(os.path.exists(folder))
        os.makedirs(os.path.abspath(".."), exist_ok=True)
    """,
    "global state": """
        import builtins, decimal, logging, os, sys, warnings, numpy as np
        print(np.array([1 / 3]), decimal.Decimal(1) / 3, np.float64(1) / 0 > 0, round(0.6))
        print(hasattr(builtins, "mine"), os.getenv("MINE"), sys.getrecursionlimit())
        logging.basicConfig(stream=sys.stdout); logging.warning("logged"); print("after")
        np.set_printoptions(precision=2); np.seterr(all="raise"); decimal.getcontext().prec = 3
        builtins.mine = builtins.round = os.environ["MINE"] = "1"; sys.setrecursionlimit(99)
        warnings.simplefilter("error"); sys.stdout.close(); os.close(1)
    """,
    "signals": """
        import os, signal
        for number in (signal.SIGUSR1, signal.SIGTERM):
            signal.signal(number, lambda *_: print("caught"))
            os.kill(os.getpid(), number)
    """,
}


@pytest.mark.parametrize("name", ORDINARY)
def test_behaves_as_under_plain_python(boxes, tmp_path, name):
    source = textwrap.dedent(ORDINARY[name])
    (tmp_path / "solution.py").write_text(source)
    python = subprocess.run(
        [sys.executable, "-Xutf8", "solution.py"],
        cwd=tmp_path,
        env={"PYTHONHASHSEED": "0"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert b"Traceback" not in python.stderr
    expected = (python.stdout.decode(errors="backslashreplace"), python.returncode, None)
    for tier, box in boxes.items():
        with box.session(source) as session:
            for run in (session.first, *session.run([Input()])):
                assert (run.stdout, run.status, run.crash) == expected, tier
            assert session.first.stderr == python.stderr.decode().replace(f"{tmp_path}/", "")


def test_each_run_has_its_own_files_and_input(box):
    source = "import os, numpy; print(numpy.loadtxt('data/a.csv'), open(0).read()[:3])"
    inputs = [Input(stdin=text * 10**5, files={"data/a.csv": text}) for text in "12"]
    with box.session(source, inputs[0]) as session:
        runs = [session.first, *session.run([inputs[1], Input(files={"data/a.csv": "3"})])]
    assert [run.stdout for run in runs] == ["1.0 111\n", "2.0 222\n", "3.0 \n"]


def test_own_modules_start_afresh_and_come_first(box):
    modules = {
        "json.py": b"calls = []",
        "stats/fit.py": b"print('imported')\ndef fail(rows):\n    return rows[2]",
        "../outside.py": b"",
        "json.py/impossible.py": b"",
    }
    source = "import json, stats.fit\njson.calls.append(1); print(json.calls)\nstats.fit.fail([1])"
    with box.session(source, modules=modules) as session:
        assert_repeats(session)
    assert session.first.stdout == "imported\n[1]\n"
    assert session.first.crash == Crash(
        "IndexError", "list index out of range", "stats/fit.py", 3, "", {"rows": "list of 1"}
    )


def test_a_crash_is_told_in_the_students_terms(box):
    run = box.run("import numpy as np\nA, y = np.ones((4, 2)), (1, 2)\nnp.linalg.solve(A, y)")
    assert (run.status, run.stderr) == (1, "")
    assert (run.crash.type, run.crash.line, run.crash.inside) == ("LinAlgError", 3, "solve")
    assert run.crash.variables == {"A": "array (4, 2)", "y": "tuple of 2"}


def test_the_scratch_path_is_in_no_result(box):
    run = box.run(
        "import os, warnings\nwarnings.warn('w'); print(os.getcwd()); open(__file__ + 'x')"
    )
    assert run.stdout == ".\n"
    assert run.stderr.startswith("solution.py:2: UserWarning")
    assert run.crash.message.endswith(": 'solution.pyx'")


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (b"x = 1\nx = (", 2),
        (b"x = 1\nreturn", 2),
        (b"x = 1\n\0", 2),
        (b"x = 1\ny = '\xff'", 2),
        (b"# coding: nonsense\n", None),
        (b"(" * 999, 1),
        (b"-" * 99999 + b"1", None),
        (b"x" + b"+x" * 99999, None),
    ],
    ids=range(8),
)
def test_source_that_does_not_compile(confined, source, line):
    with confined.session(source) as session:
        assert session.facts is None
        assert_repeats(session)
    assert session.first.status == 1
    assert (session.first.crash.type, session.first.crash.line) == ("SyntaxError", line)


def test_calls_a_function(box):
    source = """
        from fractions import Fraction
        def f(a, b, c): return a * 2, b, {1: Fraction(c, 4)}, a[0, 0] / 0, __name__, f
    """
    with box.session(source, Input(call=("f", [[[1, 2]], ["a", 1], 3]))) as session:
        (missing,) = session.run([Input(call=("g", []))])
    returned = [[[2, 4]], ["a", 1], {"1": 0.75}, math.inf, "solution", "<function>"]
    assert session.first.returned == returned
    assert missing.crash.type == "MissingFunction"


def test_a_returned_value_is_bounded():
    loop = []
    loop.append(loop)
    assert plain(loop) == plain(range(10**12)) == "<too large>"
    assert plain([-(10**400), "\ud800"]) == [-math.inf, "\\ud800"]


@given(st.recursive(st.floats(allow_nan=False) | st.integers(-99, 99) | st.none(), st.lists))
def test_plain_data_is_kept(value):
    assert plain(value) == value


def test_other_installed_packages_are_not_found(box):
    source = """
        for name in ("click", "grader", "reference"):
            try:
                __import__(name)
            except ModuleNotFoundError as error:
                print(error.name, end=" ")
    """
    assert box.run(source).stdout == "click grader reference "


def test_random_numbers_differ_between_children(confined):
    source = "import random, numpy; print(random.random(), numpy.random.rand())"
    numbers = [number for _ in range(8) for number in confined.run(source).stdout.split()]
    assert len(set(numbers)) == 16
