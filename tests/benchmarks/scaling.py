"""Every other command, the Python API and each kind of exercise, at two sizes."""

import json
import random
from fractions import Fraction
from functools import partial
from itertools import count

import grader
from reference.options import Ols
from reference.problems import solve
from tests.benchmarks.bench import FIXTURES, call, duration, medians
from tests.benchmarks.classes import write_class
from tests.benchmarks.targets import without_cache

FIT = 'b, a = np.polyfit(x, y, 1)\nprint(f"a={a:.4f}, b={b:.4f}")\n'
OLS = {
    "reference": {"method": "ols", "response": "y", "terms": [1, "x"]},
    "output": "a={{ beta[0] }}, b={{ beta[1] }}",
}


def kinds(rows):
    """For each kind of exercise, its keys and the body of its solution."""
    rng = random.Random(rows)
    x = [round(rng.uniform(0, 50), 2) for _ in range(rows)]
    y = [round(3 + 0.4 * value + rng.gauss(0, 2), 2) for value in x]
    data, typed = {"data": {"x": x, "y": y}}, f"x = np.array({x})\ny = np.array({y})\n" + FIT
    lines = "{% for a, b in zip(x, y) %}\n{{ a }} {{ b }}\n{% endfor %}"
    table = "x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True))
    return table, {
        "reference": (data | OLS, typed),
        "solution only": (data, typed),
        "own data": (data | OLS | {"per_student": True, "seed": "s"}, typed),
        "CSV file": (
            OLS | {"data": "d.csv"},
            "x, y = np.loadtxt('d.csv', delimiter=',', skiprows=1).T\n" + FIT,
        ),
        "standard input": (
            data | OLS | {"stdin": lines},
            "import sys\nx, y = np.loadtxt(sys.stdin).T\n" + FIT,
        ),
        "function": (
            data | OLS | {"function": "fit(x, y)"},
            "def fit(x, y):\n    return np.polyfit(x, y, 1)[::-1]\n",
        ),
        "with SciPy and pandas": (data | OLS, "import pandas, scipy.stats\n" + typed),
    }


def exercises(tools, folder, rows, warm):
    table, specs = kinds(rows)
    numbers = count()
    for kind, (keys, body) in specs.items():
        home = folder / f"{kind} {rows}"
        home.mkdir()
        solution = "import numpy as np\n" + body
        starter = solution.replace(FIT, "") if "np.array" in body else ""
        spec = {"title": kind, "starter": starter, "solution": solution, **keys}
        (home / "d.csv").write_text(table)
        (home / "exercise.yaml").write_text(
            "".join(f"{k}: {json.dumps(v)}\n" for k, v in spec.items())
        )

        def run(*words, home=home):
            return partial(call, [tools / "grader", *words], home, [0])

        run("verify", "--update", ".")()
        exercise = grader.load(home)
        source = warm.for_student(exercise, "mine").solution
        (home / "mine.py").write_text(source)
        submission = grader.Submission("mine", source.encode())
        works = {
            f"{kind}: first `check`": partial(without_cache, run("check", ".", "mine.py")),
            f"{kind}: `check`": run("check", ".", "mine.py"),
            f"{kind}: `Grader.grade`": partial(warm.grade, exercise, submission),
        }
        if kind == "reference":
            works |= {
                "`verify`": run("verify", "."),
                "`show`": run("show", "."),
                "`start`": run("start", "."),
                "`release`": run("release", ".", "--out", "release"),
                "`check --html`": run("check", ".", "mine.py", "--html", "page.html"),
                "`new --from`": lambda run=run: run(
                    "new", f"n{next(numbers)}", "--from", "mine.py"
                )(),
                "`gradescope`": lambda run=run: run(
                    "gradescope", ".", "--out", f"{next(numbers)}.zip"
                )(),
            }
        yield from medians(works, 3).items()


def exact_fit(rows):
    rng = random.Random(rows)
    columns = {
        f"x{j}": [Fraction(rng.randrange(10**6), 1000) for _ in range(rows)] for j in range(10)
    }

    def fit():
        model = solve(Ols(response="x0", terms=("1", *list(columns)[1:])), columns)
        return model.beta, model.r2, model.se

    return medians({"fit": fit}, 3)["fit"]


def rows(tools, folder):
    with grader.Grader() as warm:
        small, large = (dict(exercises(tools, folder, size, warm)) for size in (100, 1000))
    for name in small:
        yield name, "100 rows", duration(small[name]), duration(large[name])
    yield (
        "`reference`: an exact fit of 10 columns",
        "1,000 rows",
        *(duration(exact_fit(n)) for n in (1000, 10_000)),
    )
    times = []
    for size in (30, 300):
        write_class(folder / f"api{size}", size)
        work = partial(
            grader.grade_class,
            "fit-a-line",
            folder / f"api{size}",
            folder / f"r{size}",
            regrade=True,
        )
        times.append(duration(medians({"class": work}, 3)["class"]))
    yield "`grade_class`", "30 scripts", *times
    numbers = count()
    script = FIXTURES / "passed/qr.py"
    others = {
        "`hint`": partial(call, [tools / "grader", "hint", "fit-a-line"], folder),
        "`doctor`": partial(call, [tools / "grader", "doctor"], folder, [0]),
        "`schema`": partial(call, [tools / "grader", "schema"], folder, [0]),
        "`new`": lambda: call([tools / "grader", "new", f"new{next(numbers)}"], folder, [0]),
        "`check --no-sandbox`": partial(
            call, [tools / "grader", "check", "fit-a-line", script, "--no-sandbox"], folder, [0]
        ),
        "`grader.check`": partial(grader.check, "fit-a-line", script),
    }
    for name, time in medians(others, 3).items():
        yield name, "", duration(time), ""
    course = partial(without_cache, partial(call, [tools / "grader", "verify"], folder, [0]))
    time = medians({"verify": course}, 3, warm_up=False)["verify"]
    yield "`verify`, with an empty cache", f"{len(grader.catalog())} exercises", duration(time), ""
