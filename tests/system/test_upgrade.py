"""What a released version stored opens in this one. The release comes from the git history."""

import asyncio
import json
import subprocess
import sys

import pytest

from puzzlebus import Client, solve
from puzzlebus.messages import EdgesRequest, MosaicRequest
from puzzlebus.runtime.jetstream.layout import TASKS
from tests.harness import EXAMPLES, altered
from tests.release import RELEASE, unpacked
from tests.walls import assert_replays, random_wall

PATTERN = {"kind": "pattern", "pattern": "WYOBRGYWO"}
COUNT = EdgesRequest(input=(EXAMPLES / "edges.txt").read_text(), count=True)
STOPS_AFTER_TWO_PARTS = """
import itertools, os
from puzzlebus.runtime.jetstream.attempt import Attempt
usual, parts = Attempt._record_part, itertools.count()
Attempt._record_part = lambda *given: usual(*given) if next(parts) < 2 else os._exit(0)
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Makes the released command, with some Python run first."""
    if not (paths := unpacked(tmp_path_factory.mktemp("release"))):
        pytest.skip(f"this copy has no history, and so no {RELEASE}")
    return lambda source="": altered(f"import sys; sys.path[:0] = {paths}\n{source}")


async def test_jobs_that_the_release_stored_open_and_finish(deployment, released):
    deployment.broker()
    old = [deployment.worker(service, program=released()) for service in ("image", "cube")]
    old.append(deployment.gateway(program=released()))

    def submit(body, wall=None, **headers):
        upload = deployment.api("POST", "pictures", wall).json if wall else {}
        return deployment.api("POST", "jobs", body | upload, headers).json["id"]

    async with Client(deployment.url) as client:
        ended = [submit({"kind": "mosaic"}, random_wall(*size)) for size in ((3, 2), (100, 80))]
        ended += [submit(PATTERN, **{"Idempotency-Key": "kept"}), submit({"kind": "slide-shuffle"})]
        await client.cancel(ended[-1])
        once = submit({"kind": "mosaic"}, random_wall(1, 1), **{"Idempotency-Key": "wall"})
        async for _ in client.stream(once):
            pass
        stories = {job: [event async for event in client.stream(job)] for job in ended}
        statuses = {job: deployment.api("GET", f"jobs/{job}").json for job in ended}
        moves = await client.file(ended[0], "moves.txt")

    old.pop(1).stop()
    wall = submit({"kind": "mosaic", "solver": "kociemba"}, random_wall(10, 6))
    count = submit({"kind": "edges", "input": COUNT.input, "count": True})
    for service in ("cube", "tiling"):
        worker = deployment.worker(service, program=released(STOPS_AFTER_TWO_PARTS))
        assert worker.popen.wait(200) == 0
    queued = submit(PATTERN)
    for process in old:
        process.stop()

    for service in ("image", "cube", "tiling"):
        deployment.worker(service)
    async with Client(deployment.gateway().url) as client, asyncio.timeout(200):
        for job in ended:
            assert [event async for event in client.stream(job)] == stories[job]
            assert statuses[job].items() <= deployment.api("GET", f"jobs/{job}").json.items()
        assert await client.file(ended[0], "moves.txt") == moves
        assert len(json.loads(await client.file(ended[1], "mosaic.json"))["cubes"]) == 8000
        assert submit(PATTERN, **{"Idempotency-Key": "kept"}) == ended[2]
        assert submit({"kind": "mosaic"}, random_wall(1, 1), **{"Idempotency-Key": "wall"}) == once
        keys = await client.keep_wall(ended[0], builders=2)
        assert (await client.wall_file(keys.builder, "guide.pdf")).startswith(b"%PDF")
        results = {}
        for job in (wall, count, queued):
            assert [event async for event in client.stream(job)][-1].type == "done"
            results[job] = (await client.job(job)).result
    assert len(results[wall]["cubes"]) == 60
    for cube in results[wall]["cubes"]:
        assert_replays(cube)
    assert results[count]["count"] == solve(COUNT).count
    assert results[queued]["moves"] == solve(PATTERN).moves
    async with deployment.jetstream() as js, asyncio.timeout(60):
        while (await js.stream_info(TASKS)).state.messages:
            await asyncio.sleep(0.2)


def test_the_released_client_reads_this_server(server, released, tmp_path):
    (tmp_path / "wall.png").write_bytes(wall := random_wall(3, 2))
    line = ["mosaic", "wall.png", "--json", "--server", server.url]
    printed = subprocess.check_output([*released(), *line], cwd=tmp_path, stderr=sys.stderr)
    assert (
        json.loads(printed)["cubes"] == solve(MosaicRequest(), picture=wall).model_dump()["cubes"]
    )
