"""What a released version left on its broker opens in this one."""

import asyncio
import json

import pytest

from puzzlebus import Client, solve
from puzzlebus.runtime.jetstream.layout import TASKS
from tests import stored
from tests.stored.record import COUNT, PATTERN, story, submit_with_keys
from tests.walls import assert_replays


async def upgraded(deployment, name, services):
    deployment.configure(**stored.DECADES)
    deployment.broker().wait_for("Server is ready")
    facts = await stored.load(deployment.nats_url, name)
    for service in services:
        deployment.worker(service)
    deployment.gateway()
    return facts


@pytest.mark.parametrize("name", ["jobs-1.msgpack.xz", "jobs-2.msgpack.xz"])
async def test_stored_jobs_open_and_finish(deployment, name):
    facts = await upgraded(deployment, name, ("image", "cube", "tiling"))
    async with Client(deployment.url) as client, asyncio.timeout(200):
        for job, status in facts["statuses"].items():
            assert await story(client, job) == facts["stories"][job]
            assert status.items() <= deployment.api("GET", f"jobs/{job}").json.items()
        listings = await client.file(facts["small"], "moves.txt"), facts["moves"]
        now, then = (listing.partition(b"Row 1 (bottom)")[2] for listing in listings)
        assert now == then != b""
        assert len(json.loads(await client.file(facts["large"], "mosaic.json"))["cubes"]) == 8000
        assert submit_with_keys(deployment, facts["picture"]) == facts["keyed"]
        keys = await client.keep_wall(facts["small"], builders=2)
        assert (await client.wall_file(keys.builder, "guide.pdf")).startswith(b"%PDF")
        results = []
        for job in (facts["half a wall"], facts["half a count"], facts["queued"]):
            assert [event async for event in client.stream(job)][-1].type == "done"
            results.append((await client.job(job)).result)
    wall, count, queued = results
    assert len(wall["cubes"]) == 30
    for cube in wall["cubes"]:
        assert_replays(cube)
    assert (count["count"], queued["moves"]) == (solve(COUNT).count, solve(PATTERN).moves)
    async with deployment.jetstream() as js, asyncio.timeout(60):
        while (await js.stream_info(TASKS)).state.messages:
            await asyncio.sleep(0.2)


async def test_a_kept_wall_opens_with_its_keys_and_its_progress(deployment):
    keys, was = (await upgraded(deployment, "jobs-2.msgpack.xz", ["image"]))["kept"]
    now = deployment.api("GET", f"walls/{keys['organiser']}").json
    assert was["placed"] and was.items() <= now.items()
    assert deployment.api("GET", f"walls/{keys['viewer']}/files/guide.pdf").body.startswith(b"%PDF")
