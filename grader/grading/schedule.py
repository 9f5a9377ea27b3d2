"""Give the steps of grading the runs that they ask for, in as few processes as is safe.

Forking costs more than a typical script does, so one process serves until a step needs another.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Self

import msgspec
from msgspec.structs import replace

from grader.errors import SandboxError
from grader.grading.records import Facts, Inquiry, Request, T, conducted
from grader.sandbox.backend import Backend
from grader.sandbox.records import Input, Program, Run
from grader.sandbox.session import Session

MOST_EXPERIMENTS = 600
"""Runs, for one submission."""
EXPERIMENT_TIME = 3
"""What they may take together, as a multiple of the exercise's `cpu` limit."""


def run_all(backend: Backend, program: Program, inputs: Sequence[Input]) -> list[Run]:
    """A run for each input, in one process, up to the first that passes a limit."""
    with backend.session(program, inputs[0]) as session:
        rest = session.run(inputs[1:]) if inputs[1:] and not session.first.limit else []
        return [session.first, *rest]


class Schedule:
    """The runs of one program."""

    def __init__(self, backend: Backend, program: Program) -> None:
        self._backend, self._program, self._written = backend, program, program
        self._session: Session | None = None
        self._first: tuple[Input, Run] | None = None
        """The run with which this process began, if that was the visible one."""
        self._clean, self._searched = True, False
        self._rank = 0
        self._done: dict[tuple[int, str], tuple[Input, Run]] = {}
        self._experiments_left = MOST_EXPERIMENTS
        self._seconds_left = EXPERIMENT_TIME * program.limits.cpu

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    def begin(self, visible: Input) -> tuple[Facts, Run]:
        """The run on the visible data, in a new process. It alone draws the script's figures."""
        self._end()
        self._session = session = self._backend.session(
            self._program, replace(visible, figures=True)
        )
        self._first = visible, session.first
        return msgspec.convert(session.facts or {}, Facts), session.first

    def adapt(self, without: Sequence[int] = (), *, by_statement: bool = False) -> None:
        """From now on, run the program as it was written but for these changes.

        A notebook runs `without` the cells that hold these lines, and a homework without the
        statements. A script that runs `by_statement` goes on past one that fails.
        """
        self._end()
        if recorder := self._written.probe.get("recorder"):
            probe = self._written.probe | {"recorder": recorder | {"without": list(without)}}
            self._program = replace(self._written, probe=probe)
            return
        cells = list(self._written.cells)
        for line in without:
            at = max(0, bisect_right(cells, line, key=lambda cell: cell.line) - 1)
            cells[at] = replace(cells[at], code="")
        probe = self._written.probe | {"by_statement": by_statement}
        self._program = replace(self._written, cells=tuple(cells), probe=probe)

    def conduct(self, inquiry: Inquiry[T]) -> T:
        return conducted(inquiry, self._runs)

    def _runs(self, request: Request) -> list[Run]:
        inputs = [replace(c.input, swap=c.input.swap | request.swap) for c in request.cases]
        if request.program:
            return run_all(self._backend, request.program, inputs)
        if request.locating:
            return [_silenced(self._run_locating(given, request), given) for given in inputs]
        runs = []
        for case, given in zip(request.cases, inputs, strict=True):
            # A homework's parts ask for the same runs. Keeping the input keeps its id unique.
            key = id(case.input), repr((request.swap, request.process))
            if key not in self._done:
                if request.optional and min(self._experiments_left, self._seconds_left) <= 0:
                    break
                self._done[key] = case.input, (run := self._run(given, request))
                self._experiments_left -= request.optional
                self._seconds_left -= run.seconds * request.optional
            runs.append(self._done[key][1])
            if runs[-1].limit:
                break
        return runs

    def _run(self, given: Input, request: Request) -> Run:
        rank = _rank_of(given)
        is_tainted = rank < self._rank or (request.process == "clean" and not self._clean)
        if request.process == "own" or is_tainted or (self._searched and not self._is_unharmed()):
            self._end()
        self._clean, self._searched, self._rank = request.process == "clean", False, rank
        return _silenced(self._next(given), given)

    def _is_unharmed(self) -> bool:
        """Whether a process that has run edited code still gives what it gave at first."""
        if not self._first:
            return False
        visible, first = self._first
        again = self._next(visible)
        return again == replace(first, stderr=again.stderr, figures=(), seconds=again.seconds)

    def _run_locating(self, given: Input, request: Request) -> Run:
        """No score rests on such a run, so one that is lost must not leave the work ungraded."""
        goes_on = self._searched and request.process == "any"
        if not (goes_on or (self._clean and not self._rank)):
            self._end()
        self._clean, self._searched, self._rank = False, True, _rank_of(given)
        try:
            return self._next(given)
        except SandboxError:
            return Run(status=1)

    def _next(self, given: Input) -> Run:
        if self._session:
            return self._session.run([given])[0]
        self._session = self._backend.session(self._program, given)
        return self._session.first

    def _end(self) -> None:
        if self._session:
            self._session.close()
        self._session = self._first = None
        self._clean, self._searched, self._rank = True, False, 0


def _rank_of(given: Input) -> int:
    """What is lent for one part holds the answers to those before it."""
    return given.swap["loan"]["rank"] if "loan" in given.swap else 0


def _silenced(run: Run, given: Input) -> Run:
    """If a run was lent the solution's values, it loses anything that could be shown."""
    if "loan" not in given.swap:
        return run
    words = {"stdout": "", "stderr": "", "displayed": ""}
    return replace(run, **words, crash=None, failed_cells=(), line=None, outer_line=None)
