import os
import re
import signal
import socket
from collections import namedtuple
from contextlib import ExitStack, suppress

from puzzlebus.runtime.settings import Settings
from puzzlebus.supervisor import broker, serving
from puzzlebus.supervisor.serving import LOOPBACK, USUAL_NATS_PORT, free_port
from tests.harness import PUZZLEBUS, altered, http, is_ready, processes, puzzlebus, wait_until

AS_IN_A_TERMINAL = altered("import os; os.setpgid(0, 0)")


def serve(deployment, *flags, program=PUZZLEBUS, nats_port=("--nats-port", 0)):
    data = deployment.folder / "data"
    server = deployment.start(*program, "serve", "--port", 0, "--data", data, *nats_port, *flags)
    server.url = re.search(r"is at (\S+)", server.wait_for("Puzzlebus is at").log.read_text())[1]
    return server


def children(server):
    return {pid: args for pid, (parent, args) in processes().items() if parent == server.popen.pid}


def test_every_service_answers_once_the_address_is_printed(deployment):
    server = serve(deployment, "--image-workers", 2)
    wait_until(lambda: any(" prepare" in command for command in children(server).values()))
    picture = http("POST", f"{server.url}/api/v1/pictures", b"no picture")
    assert "not a picture" in picture.json["detail"]
    assert http("POST", f"{server.url}/api/v1/calls/shapes", {}).status != 503
    assert "7 moves" in puzzlebus("pattern", "WYOBRGYWO", "--server", server.url).stdout
    started = children(server)
    assert sum(command.endswith("worker image") for command in started.values()) == 2
    assert server.stop(signal.SIGTERM) == 0
    assert not started.keys() & processes().keys()


def test_the_broker_moves_aside_unless_its_port_was_asked_for(deployment):
    with ExitStack() as stack:
        with suppress(OSError):  # If another has the port, that serves as well.
            stack.enter_context(socket.create_server((LOOPBACK, USUAL_NATS_PORT)))
        server = serve(deployment, nats_port=())
    port = int(re.search(r"nats://[\d.]+:(\d+)", server.log.read_text())[1])
    assert port != USUAL_NATS_PORT
    second = puzzlebus("serve", "--port", free_port(), "--nats-port", port)
    assert second.returncode == 3 and f"port {port}: address already in use" in second.stderr


def test_children_end_with_a_server_that_is_killed_and_its_jobs_are_kept(deployment):
    first = serve(deployment)
    job = http("POST", f"{first.url}/api/v1/jobs", {"kind": "slide-shuffle"}).json["url"]
    orphans = children(first)
    assert len(orphans) >= 5
    first.stop(signal.SIGKILL)
    second = serve(deployment)
    wait_until(lambda: not orphans.keys() & processes().keys())
    wait_until(lambda: http("GET", second.url + job).json["state"] == "done")


def test_the_store_is_locked_for_as_long_as_its_broker_lives(deployment):
    first = serve(deployment)
    started = children(first)
    (reaper,) = (pid for pid, command in started.items() if command.startswith("sh "))
    try:
        os.kill(reaper, signal.SIGKILL)
        first.stop(signal.SIGKILL)
        flags = "--port", 0, "--nats-port", 0, "--data", deployment.folder / "data"
        second = puzzlebus("serve", *flags)
        assert second.returncode == 3 and "another server is using" in second.stderr
    finally:
        os.killpg(reaper, signal.SIGKILL)


def test_ctrl_c_stops_the_broker_last(deployment):
    server = serve(deployment, program=AS_IN_A_TERMINAL)
    os.killpg(server.popen.pid, signal.SIGINT)
    assert server.popen.wait(serving.START_SECONDS) == 0
    assert "waiting for NATS" not in server.log.read_text()
    assert not is_ready(server.url)


def test_the_store_s_limit_leaves_room_whatever_it_already_holds(tmp_path, monkeypatch):
    (tmp_path / "messages").write_bytes(bytes(6000))
    usage = namedtuple("usage", "free")(4000)
    monkeypatch.setattr(broker.shutil, "disk_usage", lambda _: usage)
    assert broker.store_limit(tmp_path, Settings()) == 9000


def test_open_shows_the_page_also_of_a_server_that_already_runs(deployment):
    opened, browser = deployment.folder / "opened", deployment.folder / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {opened}\n')
    browser.chmod(0o755)
    deployment.environment["BROWSER"] = str(browser)
    server = serve(deployment, "--open")
    wait_until(opened.exists)
    port = server.url.rpartition(":")[2]
    again = puzzlebus("serve", "--open", "--port", port, BROWSER=str(browser))
    assert again.returncode == 0 and "already running" in again.stdout
    assert opened.read_text().split() == [server.url] * 2
