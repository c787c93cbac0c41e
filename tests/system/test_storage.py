"""The broker's settings, its upkeep by `serve`, and the backup of kept walls."""

import json
import os
import re
import signal
import stat
import subprocess
from types import SimpleNamespace

import msgpack
import nats
import pytest

from puzzlebus.runtime.jetstream.layout import KEPT, OF_JOBS, WATCHDOG
from puzzlebus.runtime.settings import Settings
from puzzlebus.supervisor import broker
from tests.effort import only_thorough
from tests.harness import altered, http, is_ready, processes, puzzlebus, wait_until
from tests.walls import keep_wall

DAY = 24 * 3600


async def test_a_setting_that_was_not_given_never_changes_a_stream(deployment):
    given = {"retention_seconds": 90 * DAY, "store_bytes": 10**8, "redelivery_seconds": 3}
    deployment.configure(**given)
    deployment.everything([]).processes[-1].stop()
    deployment.configure(**dict.fromkeys(given, ""))
    async with deployment.jetstream() as js:

        async def limits():
            configs = [(await js.stream_info(name)).config for name in OF_JOBS]
            return {(config.max_age, config.max_bytes) for config in configs}

        await js.delete_stream(OF_JOBS[1])
        deployment.gateway()
        assert await limits() == {(90 * DAY, 10**8)}
        assert (await js.consumer_info(OF_JOBS[0], WATCHDOG)).config.ack_wait == 3
        assert "kept for 90 days" in deployment.api("GET", f"jobs/6960{'0' * 36}").json["detail"]
        deployment.configure(store_bytes=0)
        deployment.gateway()
        assert await limits() == {(90 * DAY, -1)}


async def test_another_app_s_stream_gets_every_event_even_of_a_wall_kept_in_format_1(deployment):
    deployment.broker()
    async with deployment.jetstream() as js:
        repeat = nats.js.api.RePublish(src="puzzlebus.kept.events.>", dest="puzzlebus.walls.>")
        await js.add_stream(name=KEPT, subjects=["puzzlebus.kept.>"], republish=repeat)
        for service in ("image", "cube"):
            deployment.worker(service)
        deployment.gateway()
        keys = keep_wall(deployment)
        old = msgpack.packb({"row": 1, "column": 1, "placed": True})
        subject = f"puzzlebus.kept.events.{keys['viewer']}.cube"
        await js.publish(subject, old, headers={"Puzzlebus-Wall-Format": "1"})
        await js.add_stream(name="THEIRS", subjects=["puzzlebus.walls.>"])
        for number in range(10):
            deployment.api("PUT", f"walls/{keys['builder']}/cubes/1/1", {"placed": number % 2 == 1})
        assert deployment.api("GET", f"walls/{keys['viewer']}").json["seq"] == 11
        assert (await js.stream_info("THEIRS")).state.messages == 10


async def test_only_what_a_user_erases_is_overwritten_on_the_disk(server):
    async with await nats.connect(server.nats_url) as connection:
        deletes = await connection.subscribe("$JS.API.STREAM.MSG.DELETE.OBJ_puzzlebus")
        await connection.flush()
        server.api("POST", "pictures", b"no picture, so it is deleted again")
        assert json.loads((await deletes.next_msg(30)).data)["no_erase"] is True


def test_walls_are_restored_on_a_new_broker_with_their_keys_and_progress(server, deployment):
    keys, file = keep_wall(server, builders=2, title="Zoë"), deployment.folder / "walls.json"
    wall = f"walls/{keys['organiser']}"
    server.api("POST", f"{wall}/builders", {"phone": "a"})
    server.api("POST", f"{wall}/handovers", {"builder": 3, "cubes": [[2, 2]]})
    for column, placed in ((1, True), (2, True), (1, False)):
        server.api("PUT", f"{wall}/cubes/1/{column}", {"placed": placed})

    def walls(*words, on=deployment):
        return puzzlebus("walls", *words, PUZZLEBUS_NATS_URL=on.nats_url)

    assert walls("backup", file, on=server).returncode == 0
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    deployment.broker()
    assert "give the backup a new name" in walls("backup", file).stderr
    assert "Restored 'Zoë'" in walls("restore", file).stdout
    deployment.gateway()
    assert deployment.api("GET", wall).json == server.api("GET", wall).json

    deployment.api("PUT", f"walls/{keys['builder']}/cubes/2/1", {"placed": True})
    assert "Restored" not in walls("restore", file).stdout
    assert deployment.api("GET", wall).json["placed"] == [[1, 2], [2, 1]]
    file.write_bytes(file.read_bytes()[:-9])
    assert "not a whole backup" in walls("restore", file).stderr


def test_serve_leaves_room_for_a_limit_that_an_earlier_run_gave(deployment, monkeypatch):
    deployment.configure(store_bytes=10**8)
    deployment.everything([])
    monkeypatch.setattr(broker.shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    (data,) = deployment.folder.glob("store-*")
    assert broker.store_limit(data, Settings()) > 4 * 10**8


def in_place_of_the_broker(folder, script):
    """A PATH on which `nats-server` runs that first, and then the real one."""
    program = folder / "nats-server"
    program.write_text(f'#!/bin/sh\n{script}\nexec {broker.nats_server()} "$@"\n')
    program.chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


@pytest.mark.parametrize(("version", "syncs"), [("2.9.10", False), ("2.10.0", True)])
def test_serve_syncs_to_disk_where_its_broker_can(tmp_path, monkeypatch, version, syncs):
    monkeypatch.setenv("PATH", in_place_of_the_broker(tmp_path, f"echo v{version}; exit"))
    assert ("sync_interval: always" in broker.configuration(tmp_path, Settings())) == syncs


def test_the_installed_broker_accepts_the_configuration_made_for_it(tmp_path):
    (tmp_path / "serve.conf").write_text(broker.configuration(tmp_path, Settings()))
    subprocess.run([broker.nats_server(), "-t", "-c", tmp_path / "serve.conf"], check=True)


@only_thorough
def test_serve_waits_for_a_broker_that_loads_and_restarts_one_that_hangs(deployment):
    loaded = deployment.folder / "loaded"
    slowly = f'[ "$1" = --version ] || until [ -e {loaded} ]; do sleep 0.1; done'
    deployment.environment["PATH"] = in_place_of_the_broker(deployment.folder, slowly)
    program = altered(
        "from puzzlebus.supervisor import broker, serving\n"
        "import contextlib; serving._preparing = lambda *_: contextlib.nullcontext()\n"
        "serving.START_SECONDS, serving.SLOW_SECONDS = 8, 9\n"
        "broker.PROBE_SECONDS, broker.MOST_SILENCES = 0.1, 2"
    )
    flags = "--port", 0, "--nats-port", 0, "--data", deployment.folder / "data"
    server = deployment.start(*program, "serve", *flags).wait_for("Waiting for the broker to load")
    loaded.touch()
    url = re.search(r"is at (\S+)", server.wait_for("Puzzlebus is at").log.read_text())[1]
    job = http("POST", f"{url}/api/v1/jobs", {"kind": "slide-shuffle"}).json["url"]
    (hung,) = (
        pid
        for pid, (parent, command) in processes().items()
        if parent == server.popen.pid and "nats-server" in command
    )
    os.kill(hung, signal.SIGSTOP)
    server.wait_for("the broker has stopped answering")
    wait_until(lambda: hung not in processes() and is_ready(url))
    wait_until(lambda: http("GET", url + job).json.get("state") == "done")
