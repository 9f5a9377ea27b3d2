"""The fork server: loads numpy and the promised packages once, then forks a keeper on request."""

import _signal  # type: ignore[import-not-found]
import _socket
import atexit
import os

import numpy as np

from grader.sandbox.inside import imports, keeper, kernel, wire


def main() -> None:
    os.chdir("/")
    _warm_numpy()
    try:
        setup = wire.receive(0)
    except EOFError:
        os._exit(0)
    imports.prepare(setup)
    # The child of a keeper that was killed comes here to be reaped.
    kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)
    _signal.signal(_signal.SIGCHLD, lambda *_: _reap(os.WNOHANG))
    requests = _socket.socket(fileno=0)
    while sockets := keeper.receive(requests)[1]:
        if os.fork() == 0:
            keeper.main(sockets[0], setup)
        os.close(sockets[0])
    atexit._run_exitfuncs()
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    _reap(0)
    os._exit(0)


def _reap(options: int) -> None:
    while kernel.libc.waitpid(-1, None, options) > 0:
        pass


def _warm_numpy() -> None:
    """Do here, once, the set-up that numpy and OpenBLAS put off until first use."""
    x = np.array([0.0, 1.0, 3.0])
    design = np.column_stack([np.ones(len(x)), x])
    beta = np.linalg.solve(design.T @ design, design.T @ x)
    np.linalg.inv(design.T @ design)
    np.polyfit(x, x, 1)
    residuals = x - design @ beta
    repr((design, round(1 - np.sum(residuals**2) / np.mean((x - x.mean()) * 2 + 1), 4)))
