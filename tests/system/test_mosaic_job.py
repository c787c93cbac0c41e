import asyncio
import json

import aiohttp
import msgpack
import nats
import pytest

from puzzlebus import Client, solve
from puzzlebus.messages import MosaicRequest, PatternRequest, Problem
from tests.harness import EXAMPLES, ROOT, http, puzzlebus, wait_until
from tests.walls import OPPOSITE, assert_replays, random_wall, rows_in_picture, rows_of

PHOTO = EXAMPLES / "portrait.jpg"


@pytest.fixture
async def client(server):
    async with Client(server.url) as client:
        yield client


@pytest.fixture
async def broker(server):
    connection = await nats.connect(server.nats_url)
    yield connection
    await connection.close()


async def frames(server, job_id, after=0):
    url = f"{server.url}/api/v1/jobs/{job_id}/events?after={after}"
    async with aiohttp.ClientSession() as session, session.ws_connect(url) as socket:
        return [message.data async for message in socket]


async def test_a_photo_becomes_a_two_sided_wall(server):
    picture = server.api("POST", "pictures", PHOTO.read_bytes()).json["picture"]
    accepted = server.api("POST", "jobs", {"kind": "mosaic", "picture": picture, "label": "ours"})
    assert accepted.status == 202
    job_id = accepted.json["id"]
    events = [json.loads(frame) for frame in await frames(server, job_id)]

    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert (events[0]["type"], events[-1]["type"]) == ("accepted", "done")
    assert {event["data"]["label"] for event in events} == {"ours"}
    streamed = [cube for e in events if e["type"] == "part" for cube in e["data"]["cubes"]]
    mosaic = server.api("GET", f"jobs/{job_id}").json["result"]
    assert sorted(streamed, key=lambda cube: (cube["row"], cube["column"])) == mosaic["cubes"]
    for cube in streamed:
        assert_replays(cube)

    quantized = server.api("POST", "calls/preview", {"picture": picture}).json["stickers"]
    assert rows_of(mosaic) == quantized
    assert rows_of(mosaic, "back") == [row[::-1].translate(OPPOSITE) for row in quantized]
    front = server.api("GET", f"jobs/{job_id}/files/front.png")
    assert rows_in_picture(front.body, len(quantized[0])) == quantized
    assert mosaic == solve(MosaicRequest(), picture=PHOTO).model_dump()


async def test_a_client_that_reconnects_misses_nothing(server, client):
    job_id = await client.submit(MosaicRequest(cubes="5x6", solver="kociemba"), picture=PHOTO)
    seen = []
    while not seen or seen[-1].type != "done":
        stream = client.stream(job_id, after=seen[-1].seq if seen else 0)
        seen.append(await anext(stream))
        await stream.aclose()
    assert [e.model_dump() for e in seen] == [json.loads(f) for f in await frames(server, job_id)]
    assert [event async for event in client.stream(job_id, after=len(seen))] == []


@pytest.mark.parametrize("rows", [70, 120])
async def test_a_large_result_is_summarised_and_fetched_whole(server, client, rows):
    job_id = await client.submit(MosaicRequest(), picture=random_wall(100, rows))
    sent = await frames(server, job_id)
    assert max(map(len, sent)) <= 1_000_000
    done = json.loads(sent[-1])["data"]
    assert done["summary"]["rows"] == rows
    assert len(http("GET", server.url + done["url"]).json["result"]["cubes"]) == 100 * rows


async def test_a_plain_subscriber_gets_exactly_one_end_however_cancels_race(client, broker):
    subscription = await broker.subscribe("puzzlebus.jobs.*.pattern.end")
    await broker.flush()
    states = {}
    for _ in range(15):
        job_id = await client.submit(PatternRequest(pattern="WYOBRGYWO", label="race"))
        first, second = await asyncio.gather(client.cancel(job_id), client.cancel(job_id))
        assert first.state == second.state
        states[job_id] = first.state
    await asyncio.sleep(0.3)
    messages = [await subscription.next_msg() for _ in range(subscription.pending_msgs)]
    ends = [msgpack.unpackb(message.data) for message in messages]
    assert [(end["id"], end["state"]) for end in ends] == list(states.items())
    assert messages[0].headers["ce-type"] == "puzzlebus.pattern.end"


async def test_a_cancelled_job_stops_and_frees_its_worker(server, client):
    def parts_solved():
        wait_until(lambda: server.metric('puzzlebus_backlog{service="cube"}') == 0)
        return server.metric('puzzlebus_step_seconds_count{service="cube",step="SolveCells"}') or 0

    before = parts_solved()
    job_id = await client.submit(MosaicRequest(solver="kociemba"), picture=random_wall(40, 25))
    types = []
    async for event in client.stream(job_id):
        types.append(event.type)
        if types.count("part") == 1:
            await client.cancel(job_id)
    assert types[-1] == (await client.job(job_id)).state == "cancelled"
    assert 1 <= parts_solved() - before < 50  # Of 167.


async def test_one_key_is_one_job(server, client):
    request = PatternRequest(pattern="WYOBRGYWO")
    ids = await asyncio.gather(*(client.submit(request, key="a.key *>") for _ in range(5)))
    assert len(set(ids)) == 1
    assert [event.type async for event in client.stream(ids[0])] == ["accepted", "progress", "done"]
    other = server.api(
        "POST", "jobs", {"kind": "pattern", "pattern": "W" * 9}, {"Idempotency-Key": "a.key *>"}
    )
    assert other.status == 409


async def test_a_key_knows_a_picture_that_is_uploaded_again(client):
    request, picture = MosaicRequest(), random_wall(2, 2)
    first = await client.submit(request, picture=picture, key="one wall")
    assert await client.submit(request, picture=picture, key="one wall") == first
    with pytest.raises(Problem, match="used for another request"):
        await client.submit(request, picture=random_wall(2, 3), key="one wall")


async def test_the_client_subscribes_to_ends(server, client):
    ends = Client.subscribe("pattern", nats_url=server.nats_url)
    heard = asyncio.ensure_future(anext(ends))
    while not heard.done():
        await client.solve(PatternRequest(pattern="YGYYGYYGY", label="heard"))
    await ends.aclose()
    assert (heard.result().label, heard.result().result["back"]) == ("heard", "WBWWBWWBW")


async def test_a_bad_message_never_stops_a_worker(client, broker):
    for body in (
        b"",
        b"\xc1",
        msgpack.packb([1]),
        msgpack.packb({"job": 1}),
        msgpack.packb({"object": "x"}),
    ):
        await broker.jetstream().publish("puzzlebus.tasks.cube.first.a.0.opening.0", body)
        await broker.publish("puzzlebus.calls.cube.check", body, broker.new_inbox())
    assert (await client.solve({"kind": "pattern", "pattern": "W" * 9})).moves == ""


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "pictures", b"", 400, "empty"),
        ("POST", "pictures", b"hello", 400, "not a picture"),
        ("POST", "pictures", PHOTO.read_bytes()[:3000], 400, "cut short"),
        ("POST", "jobs", b"{", 400, "not valid JSON"),
        ("POST", "jobs", b'{"label": "\\ud800"}', 400, "not valid JSON"),
        ("POST", "jobs", [], 400, "is an object"),
        ("POST", "jobs", {"kind": "sudoku"}, 400, "'sudoku' is unknown"),
        ("POST", "jobs", {"kind": "pattern", "pattern": "W"}, 400, "this has 1"),
        ("POST", "jobs", {"kind": "pattern", "pattern": "W" * 9, "side": 1}, 400, "no such option"),
        ("POST", "jobs", {"kind": "mosaic"}, 400, "picture: it is missing"),
        ("POST", "jobs", {"kind": "mosaic", "picture": "a.*"}, 404, "no picture"),
        ("POST", "jobs", {"kind": "mosaic", "picture": "a", "cubes": 100_001}, 400, "100,000"),
        ("GET", "jobs/a.%3E", None, 404, "no job"),
        ("DELETE", f"jobs/{'0' * 40}", None, 404, "no job"),
        ("GET", "jobs/x/events", None, 404, "no job"),
        ("PUT", "jobs", None, 405, "not allowed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_a_problem(server, method, path, body, status, cause):
    reply = server.api(method, path, body)
    assert (reply.status, reply.headers.get_content_type()) == (status, "application/problem+json")
    assert cause in reply.json["detail"]


@pytest.mark.parametrize("picture", [PHOTO, ROOT / "tests/image/art/white-logo-on-clear.png"])
def test_the_command_line_writes_the_same_files_with_a_server(server, tmp_path, picture):
    line = ["mosaic", picture, "--cubes", "4x3", "--variants"]
    for folder, flags in {"here": [], "there": ["--server", server.url]}.items():
        assert puzzlebus(*line, "--out", tmp_path / folder, *flags).returncode == 0
    for name in (*MosaicRequest.files, "variants.png"):
        assert (tmp_path / "here" / name).read_bytes() == (tmp_path / "there" / name).read_bytes()
