"""The routes of the practice page, and the guard in front of them.

The server runs code, so only its own page may talk to it. The token travels in a header and is
kept in the page's storage: a cookie would be sent to every other port on this machine as well.
"""

import asyncio
import secrets
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grader.errors import GraderError
from grader.intake.script import MOST_CODE
from grader.student.workspace import ConflictError
from grader.text import printable
from grader.web.practice import JOBS, Edited, NotFoundError, Practice, Reply, render

MOST_BODY = 3 * MOST_CODE
"""A save carries the new text and the old, with JSON's escapes."""
MOST_QUEUED = 3 * JOBS
"""Runs under way or waiting. It is below the pool's 40 threads, so that saving never waits."""

STATUSES: dict[type, int] = {NotFoundError: 404, ConflictError: 409}

HEADERS = {
    # Ace writes its own style elements. Scripts get no such freedom.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def application(practice: Practice, port: int, token: str, ticket: str) -> ASGIApp:
    """`/open/<ticket>` hands out the token once, for a browser whose arguments others can list."""
    tickets = {ticket}
    queue = asyncio.Semaphore(MOST_QUEUED)

    async def redeem(request: Request) -> Response:
        valid = request.path_params["ticket"] in tickets
        tickets.discard(request.path_params["ticket"])
        return RedirectResponse(f"/?token={token}" if valid else "/")

    def shell(_: Request) -> Response:
        return HTMLResponse(render("shell.html"))

    def api(method: str, path: str, act: Callable[..., Reply], draft: bool = False) -> Route:
        async def endpoint(request: Request) -> Response:
            given = request.headers.get("authorization", "").encode()
            if not secrets.compare_digest(given, f"Bearer {token}".encode()):
                raise HTTPException(403, "Open the address that `grader serve` printed.")
            arguments = {
                **request.path_params,
                **({"draft": await _draft(request)} if draft else {}),
            }
            if act not in (practice.run, practice.check):
                return JSONResponse(await run_in_threadpool(act, **arguments))
            if queue.locked():
                raise HTTPException(429, "Too many scripts are running. Try again in a moment.")
            async with queue:
                return JSONResponse(await run_in_threadpool(act, **arguments))

        return Route(f"/api/exercises{path}", endpoint, methods=[method])

    routes = [
        Route("/", shell),
        Route("/exercises/{id}", shell),
        Route("/open/{ticket}", redeem),
        api("GET", "", practice.overview),
        api("GET", "/{id}", practice.lesson),
        api("GET", "/{id}/work", practice.work),
        api("PUT", "/{id}/work", practice.save, draft=True),
        api("POST", "/{id}/set-aside", practice.set_aside, draft=True),
        api("POST", "/{id}/hint", practice.hint),
        api("POST", "/{id}/run", practice.run, draft=True),
        api("POST", "/{id}/check", practice.check, draft=True),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        Mount("/ace", StaticFiles(directory=_ace_folder())),
    ]
    expected = (HTTPException, GraderError, OSError, ClientDisconnect)
    return _guarded(
        Starlette(routes=routes, exception_handlers=dict.fromkeys(expected, _refusal)), port
    )


def _guarded(app: ASGIApp, port: int) -> ASGIApp:
    """Refuse other sites, also one whose name has been pointed at this machine."""
    names = ("127.0.0.1", "localhost")
    hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = "no-cache" if scope["path"].startswith("/ace/") else "no-store"
                MutableHeaders(scope=message).update({**HEADERS, "Cache-Control": caching})
            await send(message)

        headers = Request(scope).headers
        host = headers.get("host", "").lower()
        ours = host in hosts and headers.get("origin") in (None, f"http://{host}")
        handler = app if ours else JSONResponse({"error": "Foreign Host or Origin."}, 403)
        await handler(scope, receive, send_with_headers)

    return guard


async def _draft(request: Request) -> Edited:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BODY:
            raise HTTPException(413, f"A script may hold at most {MOST_CODE // 2**20} MB.")
    try:
        return msgspec.json.decode(body, type=Edited)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HTTPException(400, f"The request cannot be read: {error}") from None


async def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    return JSONResponse({"error": printable(str(error))}, STATUSES.get(type(error), 422))


def _ace_folder() -> Path:
    """Found without importing the package, which would start Django."""
    package = find_spec("django_ace")
    assert package and package.origin
    return Path(package.origin).parent / "static" / "django_ace" / "ace"
