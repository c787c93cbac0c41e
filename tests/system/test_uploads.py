"""What is stored of a picture, how it is erased, and that no upload holds up other people."""

import asyncio
import io
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from PIL import Image
from pypdf import PdfReader

from puzzlebus import Client
from puzzlebus.messages import MosaicRequest, Problem
from puzzlebus.runtime.jetstream.layout import EVENTS, OBJECTS, STATE, TASKS
from puzzlebus_gateway.uploads import MOST_FOR_A_CLIENT
from tests.effort import only_thorough
from tests.harness import EXAMPLES, ROOT, wait_until
from tests.walls import encoded, keep_wall, random_wall


def on_disk(deployment, content):
    files = (file for file in deployment.folder.glob("store-*/**/*.blk"))
    return any(content in file.read_bytes() for file in files)


async def subjects(js, stream):
    """But for the room that is held back, and the digests of idempotency keys."""
    found = (await js.stream_info(stream, ">")).state.subjects or ()
    return {subject for subject in found if subject.split(".")[2] not in ("spare", "keys")}


async def until_empty(js, stream):
    async with asyncio.timeout(30):
        while await subjects(js, stream):
            await asyncio.sleep(0.1)


async def test_a_photograph_is_stored_bare_and_erased_with_all_that_was_made_of_it(deployment):
    deployment.everything(["image", "cube"])
    exif = Image.Exif()
    exif[0x010E] = "Elm Street 12"
    photo = encoded(Image.open(EXAMPLES / "portrait.jpg"), "JPEG", exif=exif)
    photo = photo[:-2] + bytes(2**20) + photo[-502:]  # Too large for one message.
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        picture = await client.upload(photo)
        job = await client.submit(MosaicRequest(picture=picture, cubes="4x4", title="Our Zoe"))
        assert [event async for event in client.stream(job)][-1].type == "done"
        assert Image.open(io.BytesIO(await client.file(job, "picture.jpg"))).format == "JPEG"
        await client.file(job, "moves.txt")
        keys = await client.keep_wall(job)
        with pytest.raises(Problem, match="does not hold its picture"):
            await client.wall_file(keys.organiser, "picture.jpg")
        assert on_disk(deployment, photo[-500:]) and not on_disk(deployment, b"Elm Street")

        await client.erase_picture(picture)
        wait_until(lambda: not on_disk(deployment, photo[-500:]))
        assert deployment.api("GET", f"jobs/{job}/files/picture.jpg").status == 404
        assert deployment.api("POST", "calls/preview", {"picture": picture}).status == 404

        deployment.api("DELETE", f"walls/{keys.organiser}")
        await client.erase(job)
        for path in (f"jobs/{job}", f"jobs/{job}/files/moves.txt"):
            assert deployment.api("GET", path).status == 404
        assert await subjects(js, STATE) == {f"puzzlebus.state.{job}.end"}
        assert not await subjects(js, EVENTS) | await subjects(js, OBJECTS)
        assert not on_disk(deployment, b"Our Zoe")


async def test_a_job_that_is_erased_as_it_runs_ends_for_its_followers_and_stays_gone(deployment):
    deployment.everything(["image", "cube"])
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        job = await client.submit(MosaicRequest(solver="kociemba"), picture=random_wall(30, 30))
        is_erased = False
        async for event in client.stream(job):
            if event.type == "part" and not is_erased:
                is_erased = deployment.api("DELETE", f"jobs/{job}?erase=true").json["erased"]
        assert event.type == "cancelled"
        await asyncio.sleep(3)  # For any worker or watchdog to bring it back.
        assert await subjects(js, STATE) == {f"puzzlebus.state.{job}.end"}
        assert not await subjects(js, EVENTS) | await subjects(js, TASKS)


@only_thorough
def test_a_drawing_that_hangs_its_reader_holds_up_nobody_else(server):
    slow = (ROOT / "tests/image/slow-filter.svg").read_bytes()
    with ThreadPoolExecutor() as pool:
        refusal = pool.submit(server.api, "POST", "pictures", slow)
        time.sleep(0.5)
        upload = server.api("POST", "pictures", random_wall(5, 1)).json
        assert server.api("POST", "calls/preview", upload).json["columns"] == 5
        assert not refusal.done()
        assert refusal.result().status == 413 and "8 seconds" in refusal.result().json["detail"]


@only_thorough
def test_many_large_uploads_do_not_fill_the_gateway_s_memory(deployment):
    deployment.broker()
    gateway, large = deployment.gateway(), bytes(40 * 2**20)
    before = most = gateway.megabytes
    with ThreadPoolExecutor(12) as pool:
        uploads = [pool.submit(deployment.api, "POST", "pictures", large) for _ in range(12)]
        while not all(upload.done() for upload in uploads):
            most = max(most, gateway.megabytes)
            time.sleep(0.05)
    assert [upload.result().status for upload in uploads] == [201] * 12
    assert most - before < 200


def test_uploads_that_stall_are_limited_and_their_places_come_back(deployment):
    deployment.everything([])
    address = urlsplit(deployment.url)
    begun = b"POST /api/v1/pictures HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n."

    def status():
        return deployment.api("POST", "pictures", random_wall(1, 1)).status

    with ExitStack() as stalled:
        for _ in range(MOST_FOR_A_CLIENT):
            assert status() == 201
            stalled.enter_context(socket.create_connection((address.hostname, address.port))).send(
                begun
            )
        wait_until(lambda: status() == 429)
    wait_until(lambda: status() == 201)


@only_thorough
async def test_a_viewer_who_hangs_up_on_a_large_file_leaves_nothing_behind(deployment):
    deployment.everything(["image", "cube"])
    keys = keep_wall(deployment, size=(90, 90))
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        await js.purge_stream(OBJECTS)
        for patience in (0.02, 0.1, 0.3):
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(client.wall_file(keys["viewer"], "take-down.pdf"), patience)
        assert len(await client.wall_file(keys["viewer"], "mosaic.json")) > 2**20
        await until_empty(js, OBJECTS)


def test_a_request_holds_every_touch_up_that_is_allowed(server):
    edits = [[1 + number % 318, 1 + number // 318, "R"] for number in range(100_000)]
    upload = server.api("POST", "pictures", random_wall(106, 106)).json
    reply = server.api("POST", "calls/preview", {**upload, "edits": edits})
    assert set("".join(reply.json["stickers"][-314:])) == {"R"} and "likeness" not in reply.json
    refusal = server.api("POST", "jobs", {"kind": "mosaic", **upload, "edits": [*edits, edits[0]]})
    assert "limit of 100,000" in refusal.json["detail"]


def test_a_proof_shows_the_picture_until_that_is_erased_and_a_kept_wall_s_never_does(server):
    upload = server.api("POST", "pictures", random_wall(2, 1)).json
    job = server.api("POST", "jobs", {"kind": "mosaic", **upload}).json["id"]
    wait_until(lambda: server.api("GET", f"jobs/{job}").json["state"] == "done")
    key = server.api("POST", "walls", {"job": job}).json["organiser"]

    def has_the_picture(owner):
        proof = server.api("GET", f"{owner}/files/proof.pdf").body
        return "The picture" in PdfReader(io.BytesIO(proof)).pages[0].extract_text()

    assert has_the_picture(f"jobs/{job}") and not has_the_picture(f"walls/{key}")
    server.api("DELETE", f"pictures/{upload['picture']}")
    assert not has_the_picture(f"jobs/{job}")
