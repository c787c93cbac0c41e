import asyncio
import io
import json
import re
import signal
import zlib

import aiohttp
import msgpack
import nats
import pytest
from pypdf import PdfReader

from puzzlebus import Client, solve
from puzzlebus.messages import MosaicRequest, Problem
from puzzlebus.runtime.jetstream.layout import KEPT, OBJECTS
from tests.harness import EXAMPLES, ROOT, altered, http, is_ready, puzzlebus, wait_until
from tests.walls import keep_wall, random_wall

ROOM = {"Host": "192.0.2.7:8080"}
"""As a phone would name the server. The connection is still on loopback."""


def tap(server, key, row, column, placed=True):
    return server.api("PUT", f"walls/{key}/cubes/{row}/{column}", {"placed": placed})


def status(server, key):
    return server.api("GET", f"walls/{key}").json


async def frames(url, key, count, after=0):
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(f"{url}/api/v1/walls/{key}/events?after={after}") as socket,
    ):
        return [await socket.receive_json(timeout=30) for _ in range(count)]


def test_each_key_opens_its_wall_in_its_role_and_gives_no_stronger_one(server):
    keys, other = keep_wall(server), keep_wall(server)
    for stronger, role in enumerate(keys):
        reply = server.api("GET", f"walls/{keys[role]}")
        assert (reply.json["role"], reply.json["placed"], reply.json["seq"]) == (role, [], 0)
        assert reply.json["keys"] == dict(list(keys.items())[stronger:])
        assert not any(key.encode() in reply.body for key in list(keys.values())[:stronger])
    viewer, builder = f"walls/{keys['viewer']}", f"walls/{keys['builder']}"
    refused = [
        tap(server, keys["viewer"], 1, 1),
        server.api("POST", f"{viewer}/builders", {"phone": "a"}),
        server.api("POST", f"{viewer}/mend", {}),
        server.api("GET", f"{viewer}/qr.svg", headers=ROOM),
        server.api("POST", f"{builder}/handovers", {"builder": 1, "cubes": [[1, 1]]}),
        server.api("DELETE", builder),
    ]
    assert [reply.status for reply in refused] == [403] * len(refused)
    assert tap(server, keys["builder"], 1, 2).status == 200
    assert status(server, other["viewer"])["placed"] == []


@pytest.mark.parametrize(
    ("method", "path", "body", "code", "words"),
    [
        ("PUT", "cubes/3/1", {"placed": True}, 404, "rows 1 to 2, and columns 1 to 3"),
        ("PUT", "cubes/1/0", {"placed": True}, 404, "rows 1 to 2"),
        ("PUT", "cubes/1/1", {"placed": "no"}, 400, "placed: give true or false"),
        ("POST", "builders", {"phone": "a", "builder": 2}, 400, "builders 1 to 1"),
        ("POST", "handovers", {"builder": 3, "cubes": [[1, 1]]}, 400, "from 1 to 2"),
        ("GET", "files/plan.pdf", None, 404, "no file"),
        ("GET", "files/guide.pdf?builders=7", None, 400, "more than the wall's cubes"),
        ("GET", "qr.svg", None, 409, "no address"),
    ],
)
def test_a_wrong_wish_is_refused_by_name(server, method, path, body, code, words):
    reply = server.api(method, f"walls/{keep_wall(server)['organiser']}/{path}", body)
    assert (reply.status, words in reply.json["detail"]) == (code, True), reply.json


@pytest.mark.parametrize("key", ["0" * 32, "*", "%3E", "a.b", "a%20b"])
def test_an_unknown_key_opens_nothing(server, key):
    keep_wall(server)
    assert "no wall has this key" in status(server, key)["detail"]


async def test_only_a_finished_mosaic_can_be_kept(server):
    async with Client(server.url) as client:
        with pytest.raises(Problem, match="only a mosaic"):
            await client.keep_wall(await client.submit({"kind": "slide-shuffle"}))
        job = await client.submit(MosaicRequest(), picture=random_wall(101, 100))
        assert [event async for event in client.stream(job)][-1].data["url"].endswith(job)
        with pytest.raises(Problem, match="limit of 10,000"):
            await client.keep_wall(job)


async def test_taps_on_two_gateways_count_once_for_viewers_and_for_a_listener(deployment):
    deployment.guarded_broker()
    for service in ("image", "cube"):
        deployment.worker(service)
    urls = [deployment.gateway().url for _ in "ab"]
    keys = keep_wall(deployment)
    places = [(row, column) for row in (1, 2) for column in (1, 2, 3)]
    listener = await nats.connect(deployment.nats_url.replace("//", "//listener:listener@"))
    heard = await listener.subscribe(f"puzzlebus.walls.{keys['viewer']}.*")
    await listener.flush()
    viewers = [asyncio.create_task(frames(url, keys["viewer"], 9)) for url in urls]
    async with Client(urls[0]) as one, Client(urls[1]) as two:
        taps = (c.place(keys["builder"], *place) for place in places for c in (one, two, one))
        await asyncio.gather(*taps)
        await two.place(keys["builder"], 2, 2, placed=False)
        await one.place(keys["organiser"], 2, 2, placed=False)
        assert len((await one.wall(keys["viewer"])).placed) == 5
        await one.place(keys["organiser"], 2, 2)
    seen, also_seen = await asyncio.gather(*viewers)
    seen += await frames(urls[1], keys["viewer"], 1, after=9)
    assert also_seen == seen[:9]
    assert [frame["seq"] for frame in seen] == list(range(1, 11))
    assert [frame["type"] for frame in seen] == [
        *["cube"] * 6,
        "finished",
        "cube",
        "cube",
        "finished",
    ]
    assert sorted((f["data"]["row"], f["data"]["column"]) for f in seen[:6]) == places
    messages = [await heard.next_msg(30) for _ in seen]
    messages.sort(key=lambda message: message.headers["ce-sequence"])
    assert len({message.headers["ce-sequence"] for message in messages}) == len(seen)
    for frame, message in zip(seen, messages, strict=True):
        assert msgpack.unpackb(message.data) == frame["data"]
        assert message.subject.endswith(frame["type"])
        assert message.headers["ce-type"] == f"puzzlebus.wall.{frame['type']}"
    await listener.flush()
    assert heard.pending_msgs == 0
    await listener.close()


def test_phones_are_dealt_free_shares_and_cubes_can_be_handed_over(server):
    keys = keep_wall(server, builders=3)

    def join(phone, **wish):
        return server.api(
            "POST", f"walls/{keys['builder']}/builders", {"phone": phone, **wish}
        ).json

    assert join("a", builder=2) == {"builder": 2}
    assert [join(phone)["builder"] for phone in "bcb"] == [3, 1, 3]
    handover = {"builder": 4, "cubes": [[1, 1], [2, 3]]}
    for _ in "ab":
        assert server.api("POST", f"walls/{keys['organiser']}/handovers", handover).status == 200
    now = status(server, keys["viewer"])
    assert (now["joined"], now["seq"], now["wall"]["builders"]) == ([1, 2, 3], 4, 4)
    assert [[c["row"], c["column"]] for c in now["wall"]["cubes"] if c["builder"] == 4] == handover[
        "cubes"
    ]
    assert join("e") == {"builder": 4}
    assert server.api("GET", f"walls/{keys['viewer']}/files/mosaic.json").json == now["wall"]


def test_a_latecomer_or_a_helper_is_handed_half_of_the_largest_share(server):
    keys = keep_wall(server, (4, 1))

    def join(phone):
        return server.api("POST", f"walls/{keys['builder']}/builders", {"phone": phone})

    def builders():
        return [cube["builder"] for cube in status(server, keys["viewer"])["wall"]["cubes"]]

    assert [join(phone).json["builder"] for phone in "abb"] == [1, 2, 2]
    assert builders() == [1, 1, 2, 2]
    for column in (1, 2):
        tap(server, keys["builder"], 1, column)
    assert (join("a").json["builder"], builders()) == (1, [1, 1, 2, 1])
    assert "no cube is free" in join("c").json["detail"]


def test_a_helper_takes_nothing_from_a_builder_who_may_be_working_from_paper(server):
    keys = keep_wall(server, builders=2)
    path = f"walls/{keys['builder']}/builders"
    server.api("POST", path, {"phone": "a", "builder": 1})
    for cube in status(server, keys["viewer"])["wall"]["cubes"]:
        tap(server, keys["builder"], cube["row"], cube["column"], cube["builder"] == 1)
    assert "ask the organiser" in server.api("POST", path, {"phone": "a"}).json["detail"]


def test_keeping_that_is_sent_again_makes_one_wall(server):
    upload = server.api("POST", "pictures", random_wall(1, 1)).json
    job = server.api("POST", "jobs", {"kind": "mosaic", **upload}).json["id"]
    wait_until(lambda: server.api("GET", f"jobs/{job}").json["state"] == "done")
    first, again, other = (
        server.api("POST", "walls", {"job": job}, {"Idempotency-Key": key}).json for key in "aab"
    )
    assert first == again != other


def test_only_those_who_may_build_get_a_guide_with_the_builders_code(server):
    keys = keep_wall(server, builders=2)

    def has_a_code(role, headers):
        guide = server.api("GET", f"walls/{keys[role]}/files/guide.pdf", headers=headers).body
        return "Scan it" in PdfReader(io.BytesIO(guide)).pages[0].extract_text()

    assert [has_a_code(role, ROOM) for role in keys] == [True, True, False]
    assert not has_a_code("organiser", {})
    assert server.api("GET", f"walls/{keys['builder']}/qr.svg", headers=ROOM).status == 200


def test_a_key_needs_no_token_and_opens_nothing_else(deployment):
    deployment.configure(token="s3cret", origins="https://club.example")
    deployment.everything(["image", "cube"])
    keys = keep_wall(deployment, headers={"Authorization": "Bearer s3cret"})
    assert tap(deployment, keys["builder"], 1, 1).status == 200
    assert deployment.api("GET", f"walls/{keys['viewer']}/files/moves.txt").status == 200
    with_a_key = {"Authorization": f"Bearer {keys['organiser']}"}
    for path in ("walls", "jobs", "pictures", "calls/mend"):
        assert deployment.api("POST", path, {}, with_a_key).status == 401
    for path, framers in (("show", "https://club.example"), ("build", "'none'")):
        policy = http("GET", f"{deployment.url}/{path}").headers["Content-Security-Policy"]
        assert policy.endswith(f"frame-ancestors {framers}")


async def test_a_wall_outlives_its_job_and_every_kill_until_it_is_deleted(deployment):
    deployment.configure(retention_seconds=8, kept_walls=1)
    deployment.everything(["image", "cube"])
    keys, first = keep_wall(deployment), deployment.url
    tap(deployment, keys["builder"], 2, 1)
    with pytest.raises(AssertionError, match="at most 1 walls"):
        keep_wall(deployment)
    flags = "--cubes", "1x1", "--server", first, "--keep", "--out", deployment.folder / "out"
    refused = puzzlebus("mosaic", EXAMPLES / "cat.jpg", *flags)
    assert "not kept" in refused.stderr and (deployment.folder / "out/guide.pdf").exists()
    for process in deployment.processes:
        process.crash_and_restart()
    deployment.gateway()
    wait_until(lambda: is_ready(first))
    async with deployment.jetstream() as js:
        while (await js.stream_info(OBJECTS)).state.messages:
            await asyncio.sleep(0.2)
        async with Client(first) as client:
            assert (await client.wall(keys["viewer"])).placed == [(2, 1)]
            assert (await client.wall_file(keys["viewer"], "take-down.pdf")).startswith(b"%PDF")
        listed = puzzlebus("walls", PUZZLEBUS_NATS_URL=deployment.nats_url).stdout
        assert f"http://127.0.0.1:8080/organise?wall={keys['organiser']}" in listed

        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"{first}/api/v1/walls/{keys['viewer']}/events?after=1") as socket,
        ):
            assert deployment.api("DELETE", f"walls/{keys['organiser']}").status == 200
            assert (await socket.receive(30)).type == aiohttp.WSMsgType.CLOSE
        assert (await js.stream_info(KEPT)).state.messages == 0
    for url in (first, deployment.url):
        assert http("GET", f"{url}/api/v1/walls/{keys['viewer']}").status == 404
    assert keep_wall(deployment)


async def test_a_gateway_that_dies_on_the_last_cube_does_not_lose_the_finish(deployment):
    deployment.everything(["image", "cube"])
    keys, sound = keep_wall(deployment, size=(1, 1)), deployment.url
    dying = """
import os
from puzzlebus.kept.store import WallStore
append = WallStore.append
WallStore.append = lambda self, viewer, change, after: (
    os._exit(1) if change.type == "finished" else append(self, viewer, change, after)
)"""
    deployment.gateway(program=altered(dying))
    with pytest.raises(OSError):
        tap(deployment, keys["builder"], 1, 1)
    assert [frame["type"] for frame in await frames(sound, keys["viewer"], 2)] == [
        "cube",
        "finished",
    ]


def test_no_builder_can_use_up_what_others_need_and_a_wall_can_always_be_finished(deployment):
    deployment.everything(["image", "cube"])
    keys = keep_wall(deployment, size=(2, 1))
    small = "limits.CHANGES_AT_ONCE, limits.CHANGES_A_SECOND, limits.FOR_ONE_CUBE = 16, 0.01, 3"
    deployment.gateway(
        program=altered(
            f"from puzzlebus_gateway.kept import limits\n{small}\n"
            "limits.CHANGES_A_CUBE, limits.SPARE_CHANGES = 0, 6"
        )
    )

    def toggled(role, column, times):
        return [tap(deployment, keys[role], 1, column, n % 2 == 0).status for n in range(times)]

    assert toggled("builder", 1, 6) == [200, 200, 200, 409, 200, 409]
    assert toggled("builder", 2, 4) == [200, 200, 200, 409]
    assert (
        deployment.api(
            "POST", f"walls/{keys['builder']}/builders", {"phone": "a", "builder": 1}
        ).status
        == 200
    )
    assert toggled("builder", 2, 6)[-1] == 429
    assert toggled("organiser", 1, 2) == [200, 200]
    handover = {"builder": 2, "cubes": [[1, 1]]}
    assert deployment.api("POST", f"walls/{keys['organiser']}/handovers", handover).status == 200


async def test_a_wall_stored_in_format_1_opens_and_a_later_format_is_named(server):
    wall = json.loads((ROOT / "tests/stored/mosaic-1.json").read_text())
    design = zlib.compress(msgpack.packb({"request": {}, "result": wall}))
    label = msgpack.packb({"organiser": "0" * 32, "title": "", "cubes": 1, "kept": "2026-12-27"})
    cube = msgpack.packb({"row": 1, "column": 1, "placed": True})
    async with server.jetstream() as js:
        for format_ in "19":
            viewer, headers = 32 * format_, {"Puzzlebus-Wall-Format": format_}
            for name, body in {
                "label.{}": label,
                "design.{}": design,
                "events.{}.cube": cube,
            }.items():
                await js.publish(f"puzzlebus.kept.{name.format(viewer)}", body, headers=headers)
    opened = status(server, "1" * 32)
    assert (opened["wall"], opened["placed"]) == (wall, [[1, 1]])
    assert server.api("GET", f"walls/{'1' * 32}/files/guide.pdf").status == 200
    assert "upgrade Puzzlebus" in status(server, "9" * 32)["detail"]


def test_serve_opens_to_the_room_with_a_token_and_the_command_prints_a_wall_s_links(deployment):
    def serve():
        flags = "--lan", "--host", "127.0.0.1", "--port", 0, "--nats-port", 0
        server = deployment.start(
            *altered(""), "serve", *flags, "--data", deployment.folder / "data"
        )
        said = server.wait_for("?token=").log.read_text()
        return server, re.search(r"reach it at (\S+)", said)[1], re.search(r"token=(\w+)", said)[1]

    server, url, token = serve()
    assert http("POST", f"{url}/api/v1/jobs", {"kind": "slide-shuffle"}).status == 401
    out, cat = deployment.folder / "out", EXAMPLES / "cat.jpg"
    flags = "--cubes", "3x2", "--builders", 2, "--out", out, "--server", url, "--keep"
    said = puzzlebus("mosaic", cat, *flags, PUZZLEBUS_TOKEN=token).stdout
    assert f"{url}/wall?job=" in said
    key = re.search(rf"For builders: {url}/build\?wall=(\w+)", said)[1]
    here = solve(MosaicRequest(cubes="3x2", builders=2), picture=cat).model_dump()
    assert http("GET", f"{url}/api/v1/walls/{key}").json["wall"]["cubes"] == here["cubes"]
    assert "Scan it" in PdfReader(out / "guide.pdf").pages[0].extract_text()
    server.stop(signal.SIGTERM)
    assert serve()[2] == token


def test_a_phone_holds_its_cubes_out_of_the_viewers_sight_until_the_organiser_insists(server):
    keys = keep_wall(server, (6, 1))
    builder, organiser = f"walls/{keys['builder']}", f"walls/{keys['organiser']}"
    server.api("POST", f"{builder}/builders", {"phone": "a"})
    begun = [{"row": 1, "column": 6, "step": 2, "cure": None}]
    report = {"phone": "a", "showing": [1, 6], "begun": begun}
    held = server.api("POST", f"{builder}/reports", report).json
    assert (held["held"], held["seq"]) == ([[1, 1], [1, 2], [1, 6]], 1)

    taking = {"phone": "b", "builder": 1, "if_free": True}
    assert server.api("POST", f"{builder}/builders", taking).json["code"] == "share-taken"
    assert server.api("PUT", f"{builder}/builders/1", {"state": "paper"}).status == 409
    assert server.api("PUT", f"{builder}/builders/1", {"state": "free"}).status == 403
    server.api("POST", f"{builder}/builders", taking | {"if_free": False})
    assert server.api("POST", f"{builder}/reports", {"phone": "b"}).json["begun"] == begun
    assert server.api("POST", f"{builder}/reports", report).json["builder"] is None

    moving = {"builder": 2, "cubes": [[1, 5], [1, 6]]}
    assert server.api("POST", f"{organiser}/handovers", moving).json["held"] == [[1, 6]]
    assert server.api("POST", f"{organiser}/handovers", moving | {"insist": True}).status == 200
    assert server.api("GET", f"{organiser}/builders").json["builders"][0]["held"] == [
        [1, 1],
        [1, 2],
    ]


def test_a_reprint_ticks_the_placed_cubes_and_a_saved_wall_has_no_progress(server):
    keys = keep_wall(server)
    tap(server, keys["builder"], 1, 2)
    files = f"walls/{keys['viewer']}/files"
    cover = PdfReader(io.BytesIO(server.api("GET", f"{files}/guide.pdf").body)).pages[0]
    assert "placed already, and ticked here: 1" in cover.extract_text()
    assert server.api("GET", f"{files}/moves.txt").body.decode().count("✓") == 1
    assert "placed" not in server.api("GET", f"{files}/mosaic.json").json


def test_a_wall_s_twin_is_offered_at_the_server_s_own_machine_and_to_no_stranger(server):
    keys = keep_wall(server, title="Twins")
    upload = server.api("POST", "pictures", random_wall(3, 2)).json
    job = server.api("POST", "jobs", {"kind": "mosaic", "title": "Twins", **upload}).json["id"]
    wait_until(lambda: server.api("GET", f"jobs/{job}").json["state"] == "done")
    assert [twin["keys"] for twin in server.api("GET", f"jobs/{job}/walls").json["walls"]] == [keys]
    assert server.api("GET", f"jobs/{job}/walls", headers=ROOM).json == {"walls": []}
