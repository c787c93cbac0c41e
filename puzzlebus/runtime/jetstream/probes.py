"""/healthz and /readyz, which gateways and workers both serve."""

import errno
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from puzzlebus.runtime.jetstream.bus import Bus
from puzzlebus.runtime.problems import Problem, Unavailable


def problem_response(problem: Problem) -> web.Response:
    headers = {"Retry-After": "5"} if problem.status in (429, 503) else {}
    if problem.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return web.json_response(
        problem.details(),
        status=problem.status,
        headers=headers,
        content_type="application/problem+json",
    )


def application(bus: Bus) -> web.Application:
    async def alive(_: web.Request) -> web.Response:
        return web.json_response({"status": "alive"})

    async def ready(_: web.Request) -> web.Response:
        try:
            await bus.inspect()
        except Unavailable as problem:
            return problem_response(problem)
        return web.json_response({"status": "ready"})

    app = web.Application()
    app.add_routes([web.get("/healthz", alive), web.get("/readyz", ready)])
    return app


def cannot_listen(host: str, port: int, error: OSError) -> Problem:
    if error.errno == errno.EADDRINUSE:
        return Problem("port-in-use", host=host, port=port)
    return Problem("cannot-listen", host=host, port=port, reason=error.strerror)


@asynccontextmanager
async def listening(app: web.Application, host: str, port: int) -> AsyncIterator[int]:
    # No access log: a websocket's URL may hold the token.
    # A handler ends when its client leaves, so that no worker goes on with what nobody wants.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2, handler_cancellation=True)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise cannot_listen(host, port, error) from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
