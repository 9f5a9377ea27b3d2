"""Listening on this machine only, and showing the student where."""

import os
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import click
import uvicorn

from grader.errors import GraderError
from grader.text import printable
from grader.web.app import application
from grader.web.practice import Practice

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765
"""The same each time where possible, so that a tab left open outlives a restart."""


def listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(GraderError):
            return listen(USUAL_PORT)
    try:
        listener = socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise GraderError(f"cannot listen on port {port}: {cause}. Try another --port.") from None
    # asyncio sets this only on sockets that it made. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(practice: Practice, listener: socket.socket) -> None:
    """Serve until Ctrl-C."""
    port = listener.getsockname()[1]
    token, ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
    config = uvicorn.Config(
        application(practice, port, token, ticket),
        lifespan="off",
        ws="none",
        proxy_headers=False,
        log_level="error",
        timeout_graceful_shutdown=1,
    )

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            practice.warm.close()  # or Ctrl-C would wait for each endless loop to reach its limit
            await super().shutdown(sockets)

    address = f"http://{LOOPBACK}:{port}"
    click.echo(f"Open {address}/?token={token}")
    click.echo(printable(f"Your work is saved in {practice.folder}. Ctrl-C stops."))
    if sys.stdout.isatty() and _has_display():
        # Some browsers do not return until they are closed.
        page = f"{address}/open/{ticket}"
        threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])


def _has_display() -> bool:
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
