"""Opening a server to the phones on its network."""

import secrets
import socket
from pathlib import Path

from pydantic import SecretStr

from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.settings import Settings

EVERYWHERE = "0.0.0.0"
_NOWHERE = "192.0.2.1", 9
"""An address that is set aside for documentation."""


def opened(settings: Settings, data: Path) -> Settings:
    """With a token, and the address that phones are to use. The port must be known."""
    host = _own_address() if settings.host in (EVERYWHERE, "::") else settings.host
    address = settings.public_url or url(host, settings.port)
    token = settings.token or SecretStr(_token(data / "token"))
    return settings.model_copy(update={"public_url": address, "token": token})


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _own_address() -> str:
    """Connecting a datagram socket sends nothing. It only picks the network to send on."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(_NOWHERE)
        except OSError:
            raise Problem("no-network-address") from None
        return str(probe.getsockname()[0])


def _token(file: Path) -> str:
    """The same after a restart, so that open pages go on working."""
    file.touch(0o600)
    if not file.read_text().strip():
        file.write_text(secrets.token_hex(16) + "\n")
    return file.read_text().strip()
