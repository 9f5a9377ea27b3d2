"""Process pools and event loops, on threads and pipes: a script has no processes or sockets."""

import os
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from grader.runtime.patches import Patch, around, nothing

CORES = 4
"""What a script is told, so that the threads that it starts do not depend on the machine."""
_MOST_WORKERS = 8
_PROCESS_WORKERS = 1
"""Tasks written for processes take their globals and random seeds for their own."""


def fix_cores() -> None:
    os.cpu_count = os.process_cpu_count = lambda: CORES  # type: ignore[attr-defined]


def _thread_executor(module: Any) -> None:
    @around(module.ThreadPoolExecutor, "__init__")
    def _(original: Callable[..., None], self: Any, *args: Any, **kwargs: Any) -> None:
        original(self, *args, **kwargs)
        self._max_workers = min(self._max_workers, _MOST_WORKERS)


def _process_executor(module: Any) -> None:
    from concurrent.futures.thread import ThreadPoolExecutor

    class ProcessPoolExecutor(ThreadPoolExecutor):
        def __init__(
            self,
            max_workers: int | None = None,
            mp_context: object = None,
            initializer: Any = None,
            initargs: Any = (),
            **_: object,
        ) -> None:
            super().__init__(_PROCESS_WORKERS, initializer=initializer, initargs=initargs)

    module.ProcessPoolExecutor = ProcessPoolExecutor


def _pool(module: Any) -> None:
    @around(module.Pool, "__init__")
    def _(
        original: Callable[..., None],
        pool: Any,
        processes: int | None = None,
        initializer: Any = None,
        initargs: Any = (),
        *_: object,
        **__: object,
    ) -> None:
        if not isinstance(pool, module.ThreadPool):
            pool.__class__, processes = module.ThreadPool, _PROCESS_WORKERS
        original(pool, min(processes or CORES, _MOST_WORKERS), initializer, initargs)


def _multiprocessing(module: Any) -> None:
    import queue
    import threading
    from multiprocessing.dummy.connection import Pipe

    class Process(threading.Thread):
        pid = property(lambda self: self.ident)
        exitcode = property(lambda self: None if self.is_alive() else 0)
        terminate = kill = close = nothing

    class Queue(queue.Queue[Any]):
        close = join_thread = cancel_join_thread = nothing

    class Shared(list[Any]):
        """Both a `Value` and an `Array`."""

        def __init__(self, kind: object, value: Any = 0, **_: object) -> None:
            super().__init__()
            self.value, lock = value, threading.RLock()
            self.get_lock, self.get_obj = lambda: lock, lambda: self

    def array(kind: object, items: Any, **_: object) -> Shared:
        shared = Shared(kind)
        shared.extend([0] * items if isinstance(items, int) else items)
        return shared

    class Manager(SimpleNamespace):
        def __init__(self) -> None:
            super().__init__(list=list, dict=dict, Namespace=SimpleNamespace, **parts)

        def __enter__(self) -> "Manager":
            return self

        __exit__ = shutdown = nothing

    locks = ("Lock", "RLock", "Condition", "Semaphore", "BoundedSemaphore", "Event", "Barrier")
    parts: dict[str, Any] = {name: getattr(threading, name) for name in locks}
    parts |= {"Queue": Queue, "JoinableQueue": Queue, "Value": Shared, "Array": array}
    contexts = (module.context.BaseContext, *module.context.BaseContext.__subclasses__())
    others = {"Process": Process, "Manager": Manager, "Pipe": Pipe, "set_start_method": nothing}
    replacements: dict[str, Any] = parts | others
    for name, part in replacements.items():
        setattr(module, name, part)
        for context in contexts:
            setattr(context, name, staticmethod(part))


def _joblib(module: Any) -> None:
    module.Parallel._initialize_backend = module.Parallel._effective_n_jobs = lambda self: 1


class _PipeEnd:
    """As much of a socket as an event loop needs to wake itself."""

    def __init__(self, fd: int) -> None:
        self._fd = fd
        os.set_blocking(fd, False)

    def fileno(self) -> int:
        return self._fd

    def recv(self, size: int) -> bytes:
        return os.read(self._fd, size)

    def send(self, data: bytes) -> int:
        return os.write(self._fd, data)

    def close(self) -> None:
        os.close(self._fd)


def _event_loop(module: Any) -> None:
    def make_self_pipe(loop: Any) -> None:
        loop._ssock, loop._csock = map(_PipeEnd, os.pipe())
        loop._internal_fds += 1
        loop._add_reader(loop._ssock.fileno(), loop._read_from_self)

    module._UnixSelectorEventLoop._make_self_pipe = make_self_pipe


PATCHES: dict[str, Patch] = {
    "multiprocessing": _multiprocessing,
    "multiprocessing.pool": _pool,
    "concurrent.futures.thread": _thread_executor,
    "concurrent.futures.process": _process_executor,
    "joblib.parallel": _joblib,
    # It would look in `/proc` for libraries to limit, and they have one thread as it is.
    "threadpoolctl": lambda module: setattr(
        module.ThreadpoolController, "_load_libraries", nothing
    ),
    "asyncio.unix_events": _event_loop,
}
