"""Which names this server answers to, and whose pages may call it.

Any site can point its own domain at this server's address, and its pages then look like ours to
the browser. Only the `Host` header gives them away.
"""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

from aiohttp import web

from puzzlebus.runtime.problems import Forbidden
from puzzlebus.runtime.settings import Settings


def _items(setting: str) -> list[str]:
    return setting.lower().replace(",", " ").split()


def _name(address: str) -> str:
    """Of a host, with or without its scheme and port."""
    try:
        return (urlsplit(address if "//" in address else f"//{address}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_number(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def admits_no_stranger(request: web.Request, settings: Settings) -> bool:
    """Whether whoever sent this has the token, or is at the server's own machine."""
    is_local = settings.host in ("127.0.0.1", "::1", "localhost") and not settings.origins
    return bool(settings.token) or (is_local and not public_address(request, settings))


def public_address(request: web.Request, settings: Settings) -> str | None:
    """Where another device finds this server, if that is known."""
    if settings.public_url:
        return settings.public_url
    name = _name(request.host)
    number = ipaddress.ip_address(name) if _is_number(name) else None
    is_own = number.is_loopback or number.is_unspecified if number else name == "localhost"
    if is_own or not re.fullmatch(r"[\w.:\[\]-]{1,200}", request.host, re.ASCII):
        return None
    is_secure = request.headers.get("X-Forwarded-Proto", request.scheme) == "https"
    return f"{'https' if is_secure else 'http'}://{request.host}"


class Sites:
    def __init__(self, settings: Settings) -> None:
        self.trusted = {origin.rstrip("/") for origin in _items(settings.origins)}
        self._listed = set(map(_name, _items(settings.allowed_hosts)))
        machine = socket.gethostname().lower()
        own = {"localhost", machine, f"{machine.partition('.')[0]}.local", settings.host.lower()}
        if settings.public_url:
            own.add(_name(settings.public_url))
        self._names = own | self._listed | set(map(_name, self.trusted))
        self._has_token = settings.token is not None

    def check(self, host: str, origin: str | None) -> None:
        if origin not in (None, *self.trusted, f"http://{host}", f"https://{host}"):
            raise Forbidden("foreign-origin", origin=str(origin)[:200])
        # With no list, any name will do for a program, a trusted page, or one that needs the token.
        is_unproven_page = origin not in (None, *self.trusted) and not self._has_token
        if (self._listed or is_unproven_page) and not self._is_ours(_name(host)):
            raise Forbidden("foreign-host", host=host[:200])

    def _is_ours(self, name: str) -> bool:
        return name in self._names or "*" in self._names or _is_number(name)
