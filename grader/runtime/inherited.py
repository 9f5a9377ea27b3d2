"""The limits that a process inherits from the shell, which are not the exercise's."""

import contextlib

_USUAL_STACK = 8 * 2**20


def lift_limits() -> None:
    """Raise each as far as this process may."""
    try:
        import resource
    except ImportError:  # Windows has no such limits.
        return

    for name in ("AS", "DATA", "CPU", "FSIZE", "NOFILE", "NPROC", "STACK"):
        kind = getattr(resource, f"RLIMIT_{name}")
        soft, hard = resource.getrlimit(kind)
        if name != "STACK" or 0 <= soft < _USUAL_STACK:
            with contextlib.suppress(ValueError, OSError):  # macOS reports more than it grants
                resource.setrlimit(kind, (hard, hard))
