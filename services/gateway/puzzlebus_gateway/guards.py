"""What every request passes through: access, errors as problem details, and security headers."""

import hmac
import logging
from urllib.parse import unquote

from aiohttp import web
from aiohttp.typedefs import Handler

from puzzlebus.runtime.jetstream.bus import Bus
from puzzlebus.runtime.jetstream.probes import problem_response
from puzzlebus.runtime.problems import BadInput, Problem, Unauthorized
from puzzlebus_gateway import pages, translating
from puzzlebus_gateway.kept.routes import BY_KEY
from puzzlebus_gateway.sites import Sites

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors {}"
)
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",  # A link is often its own key.
    "Cache-Control": "no-cache",
}
CORS_HEADERS = {
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Idempotency-Key",
    "Access-Control-Allow-Methods": "GET, POST, PUT, DELETE",
    "Access-Control-Expose-Headers": "Location, Retry-After",
    "Vary": "Origin",
}

log = logging.getLogger(__name__)


@web.middleware
async def _readable(request: web.Request, handler: Handler) -> web.StreamResponse:
    response = await handler(request)
    # Browsers send this when they open a link, and at no other time. Programs also accept HTML.
    is_a_visit = "Upgrade-Insecure-Requests" in request.headers
    is_problem = response.content_type == "application/problem+json"
    if is_a_visit and is_problem and isinstance(response, web.Response):
        response.content_type = "text/html"
        response.text = pages.failure(response.text or "")
    return response


@web.middleware
async def _problems(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Problem as problem:
        return problem_response(translating.problem(problem, request))
    except web.HTTPClientError as error:
        asked = {"method": request.method, "path": request.path[:200]}
        details = Problem("no-such-route", **asked, reason=error.reason.lower()).details()
        status, allowed = error.status, error.headers.get("Allow")
        return web.json_response(
            details | {"type": "about:blank", "title": error.reason, "status": status},
            status=status,
            headers={"Allow": allowed} if allowed else None,
            content_type="application/problem+json",
        )
    except ConnectionError:
        return problem_response(BadInput("request-broke-off"))
    except Exception:
        log.exception("%s %s failed", request.method, request.path)
        return problem_response(Problem("gateway-failed"))


def _is_by_key(request: web.Request) -> bool:
    """Whether a wall's key opens this route. It checks the matched route, not the path's spelling."""
    resource = request.match_info.route.resource
    return (resource.canonical if resource else request.path).startswith(BY_KEY)


def install(app: web.Application, bus: Bus) -> None:
    settings = bus.settings
    sites = Sites(settings)

    def check_token(request: web.Request, token: str) -> None:
        offers = (
            request.headers.get("Authorization", "").partition(" ")[2],
            request.query.get("token", ""),
            unquote(request.cookies.get("puzzlebus-token", "")),
        )
        if not any(hmac.compare_digest(o.encode(errors="replace"), token.encode()) for o in offers):
            raise Unauthorized("needs-token")

    @web.middleware
    async def access(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith("/api/"):
            sites.check(request.host, request.headers.get("Origin"))
            if request.method == "OPTIONS":
                return web.Response(status=204)
            if settings.token and not _is_by_key(request):
                check_token(request, settings.token.get_secret_value())
            if request.match_info.http_exception is None:
                bus.require()
        return await handler(request)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        framers = " ".join(sorted(sites.trusted)) if request.path == pages.FRAMEABLE else ""
        response.headers.update(HEADERS)
        response.headers["Content-Security-Policy"] = POLICY.format(framers or "'none'")
        if (origin := request.headers.get("Origin", "")) in sites.trusted:
            response.headers.update({**CORS_HEADERS, "Access-Control-Allow-Origin": origin})

    app.middlewares.extend([_readable, _problems, access])
    app.on_response_prepare.append(add_headers)
