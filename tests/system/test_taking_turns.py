"""Nobody waits behind a stranger, and no worker toils for one who has left."""

import asyncio
import io
import re

import aiohttp
import nats
import pytest
from PIL import Image

from puzzlebus import Client
from puzzlebus.messages import CubeRequest, EdgesRequest, MosaicRequest, PackRequest
from puzzlebus.runtime.jetstream.layout import EVENTS, OBJECTS, STATE, TASKS
from tests import chaos
from tests.cubes import scramble, simulated
from tests.effort import only_thorough
from tests.harness import EXAMPLES, altered, wait_until
from tests.walls import random_wall

SLOW_PREVIEWS = """
import time
from puzzlebus_image import pipeline
usual = pipeline.design
pipeline.design = lambda *given: print("previewing", flush=True) or time.sleep(1) or usual(*given)
"""


async def finished(client, columns, rows):
    job = await client.submit(MosaicRequest(), picture=random_wall(columns, rows))
    assert [event async for event in client.stream(job)][-1].type == "done"
    return job


async def parts_in_order(js):
    """The job of each part on record."""
    count = len((await js.stream_info(EVENTS, "puzzlebus.jobs.*.*.part.>")).state.subjects)
    parts = await js.subscribe("puzzlebus.jobs.*.*.part.>", ordered_consumer=True)
    return [(await parts.next_msg()).subject.split(".")[2] for _ in range(count)]


async def test_a_wall_takes_turns_with_a_larger_one(deployment):
    deployment.everything(["image", "cube"])
    slow = MosaicRequest(solver="kociemba")
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        large = await client.submit(slow, picture=random_wall(30, 30))
        await anext(event async for event in client.stream(large) if event.type == "part")
        assert deployment.metric('puzzlebus_backlog{service="cube"}') > 100
        assert len((await client.solve(slow, picture=random_wall(6, 6))).cubes) == 36
        order = await parts_in_order(js)
    small = [place for place, job in enumerate(order) if job != large]
    assert len(small) == 6 and small[-1] - small[0] < 20


@only_thorough
async def test_a_wall_that_runs_past_the_limit_does_not_push_in(deployment):
    deployment.configure(job_seconds=4)
    deployment.everything(["image", "cube"])
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        job = await client.submit(MosaicRequest(solver="kociemba"), picture=random_wall(100, 50))
        end = [event async for event in client.stream(job)][-1]
        assert "ran past this server's limit of 4 seconds" in end.data["error"]["detail"]
        assert (await js.consumer_info(TASKS, "cube-first")).delivered.consumer_seq == 1


@only_thorough
async def test_a_count_does_not_wait_out_the_slices_of_an_endless_search(deployment):
    deployment.configure(log_level="debug")
    deployment.everything([])
    worker = deployment.worker("tiling")
    count = EdgesRequest(input=(EXAMPLES / "edges.txt").read_text(), count=True)
    async with Client(deployment.url) as client:
        endless = await client.submit(EdgesRequest(input=chaos.LARGE))
        worker.wait_for("Restarts took")
        assert (await client.solve(count)).complete
        assert worker.log.read_text().count("Restarts took") < 12
        assert (await client.job(endless)).state == "running"


@only_thorough
async def test_a_small_guide_passes_a_large_one_which_is_rendered_once(deployment):
    deployment.everything(["cube"])
    worker = deployment.worker("image")
    async with Client(deployment.url) as client:
        small, large = await finished(client, 3, 3), await finished(client, 100, 100)
        guides = asyncio.gather(*(client.file(large, "guide.pdf") for _ in range(4)))
        await asyncio.to_thread(worker.wait_for, f"{large}: rendering")
        assert (await client.file(small, "guide.pdf")).startswith(b"%PDF")
        assert not guides.done()
        assert len(set(await guides)) == 1
    assert worker.log.read_text().count(f"{large}: rendering") == 1


async def test_a_download_outlives_its_worker(deployment):
    deployment.everything(["cube"])
    worker = deployment.worker("image")
    async with Client(deployment.url) as client:
        job = await finished(client, 60, 60)
    download = asyncio.create_task(
        asyncio.to_thread(deployment.api, "GET", f"jobs/{job}/files/guide.pdf")
    )
    await asyncio.to_thread(worker.wait_for, "rendering")
    worker.crash_and_restart()
    assert (await download).body.startswith(b"%PDF")
    assert worker.log.read_text().count("rendering") == 2


def photo(number):
    file = io.BytesIO()
    Image.open(EXAMPLES / "cat.jpg").resize((300 + number, 300)).save(file, "JPEG")
    return file.getvalue()


@only_thorough
async def test_fifty_uploads_with_previews_are_all_answered_however_slowly(deployment):
    deployment.everything([])
    deployment.worker("image", program=altered(SLOW_PREVIEWS))

    async def preview(session, number):
        async with session.post("/api/v1/pictures", data=photo(number)) as uploaded:
            asked = {**await uploaded.json(), "cubes": "3x3", "style": "tones"}
        async with session.post("/api/v1/calls/preview", json=asked) as answer:
            return answer.status

    async with aiohttp.ClientSession(deployment.url) as session:
        assert await asyncio.gather(*(preview(session, n) for n in range(50))) == [200] * 50


async def test_a_call_whose_client_has_left_is_not_begun(deployment):
    deployment.configure(log_level="debug")
    deployment.everything([])
    worker = deployment.worker("image", program=altered(SLOW_PREVIEWS))
    asked = deployment.api("POST", "pictures", photo(0)).json
    async with (
        aiohttp.ClientSession(deployment.url) as session,
        await nats.connect(deployment.nats_url) as broker,
    ):
        asked_of_worker = await broker.subscribe("puzzlebus.calls.image.call")
        await broker.flush()
        calls = asyncio.gather(
            *(session.post("/api/v1/calls/preview", json=asked) for _ in range(20))
        )
        await asyncio.to_thread(worker.wait_for, "previewing")
        await asyncio.to_thread(wait_until, lambda: asked_of_worker.pending_msgs == 20)
        calls.cancel()
        with pytest.raises(asyncio.CancelledError):
            await calls
    wait_until(lambda: len(re.findall("nobody waits for|previewing", worker.log.read_text())) == 20)
    assert worker.log.read_text().count("previewing") < 12


@only_thorough
async def test_a_count_stores_no_solutions_past_the_cap_and_shows_no_frontier(deployment):
    deployment.everything(["tiling"])
    board, dominoes = "8 7 1\n" + "........\n" * 7, "D x28\n..\n"
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        job = await client.submit(PackRequest(input=board, pieces=dominoes, all=True, count=True))
        events = [event async for event in client.stream(job)]
        result = (await client.job(job)).result
        streams = [await js.stream_info(name) for name in (EVENTS, STATE, TASKS, OBJECTS)]
    assert (result["count"], len(result["solutions"])) == (1_292_697, 50_000)
    assert sum(stream.state.bytes for stream in streams) < 20_000_000  # The result is half.
    parts = [event.data for event in events if event.type == "part"]
    assert {name for part in parts for name in part} == {
        "id",
        "kind",
        "label",
        "round",
        "part",
        "weight",
    }


async def test_a_list_of_cubes_is_shared_out_and_each_answer_is_an_event(server):
    request = CubeRequest(input=f"R U Q F\n{simulated(scramble(12, 2))}\nR U", each=True)
    async with Client(server.url) as client:
        events = [event async for event in client.stream(await client.submit(request))]
    assert sorted(event.data["line"] for event in events if event.type == "part") == [1, 2, 3]
    assert [cube.get("length") for cube in events[-1].data["result"]["cubes"]] == [None, 12, 2]
