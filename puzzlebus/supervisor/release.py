"""The `nats-server` program: the machine's own, or its makers' release, kept in the cache."""

import hashlib
import platform
import shutil
import ssl
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.request import urlopen

import truststore

from puzzlebus.runtime import machine
from puzzlebus.runtime.problems import Problem

VERSION = "2.12.6"
RELEASES = "https://github.com/nats-io/nats-server/releases/download"
DIGESTS = {
    "darwin-amd64": "d7bc326ebbaf0a032ae1b03b99e4d863d9320ad010f37a22b2e8306ab3272ca0",
    "darwin-arm64": "b9b287b786e83e783702214d516042f6397f7c1c4916985c6ec5e6d9d490151c",
    "linux-amd64": "77fe7dd69ff5144126026b78355900be0ab0bb4339dc61a7621dcc9b9e9d07a6",
    "linux-arm64": "fddaf3f223c7af3f4d0a0d2c2fc084406e6b3ec7adfd1b9e6a37fbd03bfe222f",
    "windows-amd64": "35445ebdf3232eeafb866e5c3bca5ac3c189525423367997b81945e9b2ace45b",
    "windows-arm64": "2680336e43ce1e22f7e60736536732eacf0872c07e34af80f91344602637a97d",
}
"""The SHA-256 of each archive, from other projects' copies of the release's SHA256SUMS."""
MOST_BYTES, SILENT_SECONDS = 50 * 2**20, 30
_PROCESSORS = {"x86_64": "amd64", "aarch64": "arm64"}


class Build(NamedTuple):
    system: str
    processor: str

    @property
    def name(self) -> str:
        return f"nats-server-v{VERSION}-{self.system}-{self.processor}"

    @property
    def archive(self) -> str:
        return self.name + (".zip" if self.system == "windows" else ".tar.gz")

    @property
    def url(self) -> str:
        return f"{RELEASES}/v{VERSION}/{self.archive}"

    @property
    def digest(self) -> str | None:
        return DIGESTS.get(f"{self.system}-{self.processor}")

    @property
    def program(self) -> Path:
        file = "nats-server.exe" if self.system == "windows" else "nats-server"
        return machine.cache_folder() / self.name / file


def for_this_machine() -> Build:
    processor = platform.machine().lower()
    return Build(platform.system().lower(), _PROCESSORS.get(processor, processor))


def find() -> str | None:
    """One that was fetched stays in use, since an older broker may not read what it has stored."""
    if (fetched := for_this_machine().program).is_file():
        return str(fetched)
    # Debian puts it in /usr/sbin, which only root has on the path.
    return shutil.which("nats-server") or shutil.which("nats-server", path="/usr/sbin")


def fetch(build: Build) -> None:
    """The program appears in the cache whole and checked, or not at all."""
    content = _download(build.url)
    if hashlib.sha256(content).hexdigest() != build.digest:
        raise Problem("broker-download-differs", url=build.url)
    build.program.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=build.program.parent) as scratch:
        archive = Path(scratch, build.archive)
        archive.write_bytes(content)
        shutil.unpack_archive(archive, scratch)
        Path(scratch, build.name, build.program.name).replace(build.program)


def _download(url: str) -> bytes:
    # A school's network may have its own certificates, which only the system knows.
    trusted = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with urlopen(url, timeout=SILENT_SECONDS, context=trusted) as response:
            return bytes(response.read(MOST_BYTES))
    except (OSError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise Problem("broker-download-failed", url=url, reason=reason) from None
