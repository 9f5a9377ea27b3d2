"""`fit-a-line` set up for four other graders, each on the visible data only."""

from functools import partial
from importlib.metadata import version

from tests.benchmarks.bench import call, install

EXPECTED = "beta0=1.3, beta1=1.8\nR^2: 0.9"
FILES = {
    "pedal_checks.py": f"from pedal import *\nassert_output(student, {EXPECTED!r})\n",
    "checks/.cs50.yml": "check50: true\n",
    "checks/__init__.py": f'''
from check50 import check, run

@check()
def output():
    """output is as expected"""
    run("python solution.py").stdout({EXPECTED!r} + "\\n", regex=False).exit(0)
''',
    "unit.py": f"""
import subprocess, sys, unittest
from gradescope_utils.autograder_utils import decorators, json_test_runner

class Output(unittest.TestCase):
    @decorators.weight(3)
    def runTest(self):
        printed = subprocess.check_output([sys.executable, "solution.py"], text=True)
        self.assertEqual(printed.strip(), {EXPECTED!r})

json_test_runner.JSONTestRunner().run(Output())
""",
    "tests/line.py": """
from otter.test_files import test_case

OK_FORMAT, name = False, "line"

@test_case(points=3)
def test_values(beta, r2):
    assert abs(beta[0] - 1.3) + abs(beta[1] - 1.8) + abs(r2 - 0.9) < 1e-4
""",
}
PEERS = {
    "Pedal": (["pedal==3.0.*"], "pedal grade {0}/pedal_checks.py {0}/solution.py", "Assignment, 1"),
    "gradescope-utils": (["gradescope-utils==0.5.*"], "python unit.py", '"score": 3'),
    "check50": (["check50==3.5.*"], "check50 --dev {0}/checks -o json", '"passed": true'),
    "otter-grader": (
        ["otter-grader==7.0.*", "ipykernel"],
        "otter run -a autograder.zip solution.py",
        "3.0",
    ),
}


def set_up(environments, folder):
    """For each peer, a call that checks `solution.py` in the folder. Also Pedal's batch command."""
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    checks = {}
    for name, (packages, line, success) in PEERS.items():
        tools = install(environments / name, f"numpy=={version('numpy')}", *packages)
        if name == "otter-grader":
            call([tools / "otter", "generate"], folder, statuses=[0])
        program, *arguments = line.format(folder).split()
        checks[name] = partial(call, [tools / program, *arguments], folder)
        if success not in (said := checks[name]()):
            raise SystemExit(f"{name} did not pass the solution:\n{said}")
    return checks, [environments / "Pedal/bin/pedal", "grade", folder / "pedal_checks.py"]
