"""Opening a server to the phones on its network."""

import secrets
import socket
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

import psutil
from pydantic import SecretStr

from puzzlebus.runtime.settings import Settings

EVERYWHERE = "0.0.0.0"
_NOWHERE = "192.0.2.1", 9
"""An address that is set aside for documentation."""


class Address(NamedTuple):
    number: str
    network: str
    """The system's name for it, such as Wi-Fi or en0."""
    is_usual: bool
    """Whether the default route uses it. With a VPN, that may be one that no phone can reach."""

    def __str__(self) -> str:
        return f"{self.number} ({self.network})"


def needs_an_address(settings: Settings) -> bool:
    return not settings.public_url and settings.host in (EVERYWHERE, "::")


def own_addresses() -> list[Address]:
    """Those that another device might reach, the usual one first."""
    usual = _on_the_default_route()
    down = {network for network, state in psutil.net_if_stats().items() if not state.isup}
    found = [
        Address(each.address, network, each.address == usual)
        for network, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if network not in down and each.family == socket.AF_INET and _is_shared(each.address)
    ]
    return sorted(found, key=lambda address: not address.is_usual)


def _is_shared(number: str) -> bool:
    """A link-local address is what a computer gives itself when no network answers."""
    return not (ip_address(number).is_loopback or ip_address(number).is_link_local)


def _on_the_default_route() -> str | None:
    """Connecting a datagram socket sends nothing. It only picks the network to send on."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_NOWHERE)
        return str(probe.getsockname()[0])
    return None


def opened(settings: Settings, data: Path, host: str) -> Settings:
    """With a token, and the address that phones are to use. The port must be known."""
    address = settings.public_url or url(host, settings.port)
    token = settings.token or SecretStr(_token(data / "token"))
    return settings.model_copy(update={"public_url": address, "token": token})


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _token(file: Path) -> str:
    """The same after a restart, so that open pages go on working."""
    file.touch(0o600)
    if not file.read_text().strip():
        file.write_text(secrets.token_hex(16) + "\n")
    return file.read_text().strip()
