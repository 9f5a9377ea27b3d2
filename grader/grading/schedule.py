"""Give the steps of grading the runs that they ask for, in as few processes as is safe.

Forking costs more than a typical script does, so one process serves until a step needs another.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Self

import msgspec
from msgspec.structs import replace

from grader.grading.records import Facts, Inquiry, Request, T
from grader.plan.record import Case
from grader.sandbox.backend import Backend, Session
from grader.sandbox.records import Input, Program, Run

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
        self._clean = True
        self._experiments: dict[tuple[int, str], Run] = {}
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
        return msgspec.convert(session.facts or {}, Facts), session.first

    def adapt(self, without: Sequence[int] = (), *, by_statement: bool = False) -> None:
        """From now on, run the program as it was written but for these changes.

        A notebook runs `without` the cells that hold these lines. A script that runs
        `by_statement` goes on past a top-level statement that fails, as a notebook does.
        """
        self._end()
        cells = list(self._written.cells)
        for line in without:
            at = max(0, bisect_right(cells, line, key=lambda cell: cell.line) - 1)
            cells[at] = replace(cells[at], code="")
        probe = self._written.probe | {"by_statement": by_statement}
        self._program = replace(self._written, cells=tuple(cells), probe=probe)

    def conduct(self, inquiry: Inquiry[T]) -> T:
        try:
            request = next(inquiry)
            while True:
                request = inquiry.send(self._runs(request))
        except StopIteration as end:
            finding: T = end.value
            return finding

    def _runs(self, request: Request) -> list[Run]:
        runs = []
        for case in request.cases:
            run = self._experiment(case, request) if request.optional else self._run(case, request)
            if run is None:
                break
            runs.append(run)
            if run.limit:
                break
        return runs

    def _experiment(self, case: Case, request: Request) -> Run | None:
        key = id(case), repr((request.swap, request.process))
        if key not in self._experiments:
            if len(self._experiments) >= MOST_EXPERIMENTS or self._seconds_left <= 0:
                return None
            self._experiments[key] = run = self._run(case, request)
            self._seconds_left -= run.seconds
        return self._experiments[key]

    def _run(self, case: Case, request: Request) -> Run:
        if request.process == "own" or (request.process == "clean" and not self._clean):
            self._end()
        self._clean = request.process == "clean"
        given = replace(case.input, swap=case.input.swap | request.swap)
        if self._session:
            return self._session.run([given])[0]
        self._session = self._backend.session(self._program, given)
        return self._session.first

    def _end(self) -> None:
        if self._session:
            self._session.close()
        self._session, self._clean = None, True
