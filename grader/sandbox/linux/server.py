"""The fork server: loads each library once, and forks a keeper on request."""

import _signal  # type: ignore[import-not-found]
import _socket
import atexit
import contextlib
import os

from grader.runtime import imports, wire
from grader.runtime.inherited import lift_limits
from grader.runtime.rehearsal import rehearse
from grader.sandbox.linux import keeper, kernel


def main() -> None:
    os.chdir("/")
    lift_limits()
    rehearse(1)
    try:
        setup = wire.receive(0)
    except EOFError:
        os._exit(0)
    imports.prepare(setup)
    # The child of a keeper that was killed comes here to be reaped, or else goes to init.
    with contextlib.suppress(OSError):
        kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)
    _signal.signal(_signal.SIGCHLD, lambda *_: _reap(os.WNOHANG))
    requests = _socket.socket(fileno=0)
    while True:
        request, sockets = keeper.receive(requests)
        if request == wire.LOAD:
            imports.load(wire.receive(0))
            continue
        if not sockets:
            break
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
