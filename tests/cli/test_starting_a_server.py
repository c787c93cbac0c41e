"""What `serve` settles before it starts anything: its broker, and the address for phones."""

import hashlib
import io
import shutil
import socket
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest

from puzzlebus.cli.serve import serve
from puzzlebus.runtime.problems import Problem
from puzzlebus.supervisor import release, room, serving
from puzzlebus.supervisor.release import Build


@pytest.fixture
def started(monkeypatch):
    """The options with which the server would have started."""
    calls = []
    monkeypatch.setattr(serving, "serve", lambda *_, **options: calls.append(options))
    return calls


def types(monkeypatch, text):
    """At a terminal; or for None, with nobody there."""
    keyboard = io.StringIO(text or "")
    keyboard.isatty = lambda: text is not None
    monkeypatch.setattr("sys.stdin", keyboard)


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """A machine with no broker, and a way to put one on a mock of its makers' site."""
    real, site = release.find(), tmp_path / "site" / f"v{release.VERSION}"
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    monkeypatch.setattr(release, "RELEASES", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(release.shutil, "which", lambda *_, **__: None)
    monkeypatch.setenv("PUZZLEBUS_CACHE", str(tmp_path / "cache"))

    def publish(build):
        program = site / build.name / build.program.name
        program.parent.mkdir(parents=True)
        program.write_text(f'#!/bin/sh\nexec {real} "$@"\n')
        program.chmod(0o755)
        form = "zip" if build.system == "windows" else "gztar"
        archive = Path(shutil.make_archive(site / build.name, form, site, build.name))
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
        monkeypatch.setitem(release.DIGESTS, "-".join(build), digest)
        return archive

    yield publish
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(("typed", "flag"), [("\n", False), (None, True)])
def test_a_missing_broker_is_fetched_once_and_runs(publish, started, monkeypatch, typed, flag):
    archive = publish(release.for_this_machine())
    types(monkeypatch, typed)
    serve(fetch_broker=flag)
    assert b"nats-server" in subprocess.check_output([release.find(), "--version"])
    archive.unlink()
    serve()
    assert len(started) == 2


@pytest.mark.parametrize(("typed", "said"), [("n\n", "brew install"), (None, "--fetch-broker")])
def test_nothing_is_fetched_without_consent(publish, started, monkeypatch, typed, said):
    publish(release.for_this_machine())
    types(monkeypatch, typed)
    with pytest.raises(Problem, match=said):
        serve()
    assert not release.find() and not started


@pytest.mark.parametrize("build", [Build("windows", "amd64"), Build("darwin", "arm64")])
def test_only_the_published_archive_is_kept(publish, build):
    archive = publish(build)
    content = archive.read_bytes()
    archive.write_bytes(content + b"\0")
    with pytest.raises(Problem, match="is not the file that Puzzlebus expects"):
        release.fetch(build)
    archive.unlink()
    with pytest.raises(Problem, match=r"cannot download .* not found"):
        release.fetch(build)
    assert not build.program.parent.exists()
    archive.write_bytes(content)
    release.fetch(build)
    assert list(build.program.parent.iterdir()) == [build.program]


def on_networks(monkeypatch, usual, **networks):
    everywhere = {"lo": "127.0.0.1", "unplugged": "169.254.3.4", "off": "10.9.9.9", **networks}
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=number)]
        for name, number in everywhere.items()
    }
    monkeypatch.setattr(room.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(room.psutil, "net_if_stats", lambda: {"off": SimpleNamespace(isup=False)})
    monkeypatch.setattr(room, "_on_the_default_route", lambda: usual)
    monkeypatch.setattr(release, "find", lambda: "nats-server")


@pytest.mark.parametrize(
    ("typed", "chosen"), [("\n", "10.8.0.2"), ("7\n2\n", "192.168.1.5"), (None, "10.8.0.2")]
)
def test_the_user_chooses_among_several_networks(monkeypatch, capsys, started, typed, chosen):
    on_networks(monkeypatch, "10.8.0.2", WiFi="192.168.1.5", VPN="10.8.0.2")
    types(monkeypatch, typed)
    serve(lan=True)
    said = capsys.readouterr().out
    assert "  1. 10.8.0.2 (VPN)\n  2. 192.168.1.5 (WiFi)\n" in said and "3." not in said
    assert started[0]["lan_host"] == chosen


def test_a_room_s_network_needs_no_default_route(monkeypatch, started):
    types(monkeypatch, None)
    on_networks(monkeypatch, None, WiFi="192.168.1.5")
    serve(lan=True)
    assert started[0]["lan_host"] == "192.168.1.5"
    on_networks(monkeypatch, None, WiFi="192.168.1.5", cable="10.0.0.2")
    with pytest.raises(Problem, match="--host"):
        serve(lan=True)
    on_networks(monkeypatch, None)
    with pytest.raises(Problem, match="join the room's Wi-Fi"):
        serve(lan=True)
    monkeypatch.setenv("PUZZLEBUS_PUBLIC_URL", "http://walls.example")
    serve(lan=True)
    assert len(started) == 2
