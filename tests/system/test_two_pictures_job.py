import pytest

from puzzlebus import Client, solve
from puzzlebus.messages import MosaicRequest, PatternRequest
from tests.harness import EXAMPLES, puzzlebus, wait_until
from tests.walls import assert_builds, rows_in_picture, rows_of

PORTRAIT, CAT = EXAMPLES / "portrait.jpg", EXAMPLES / "cat.jpg"
SEARCHES = 'puzzlebus_step_seconds_count{service="cube",step="SearchCells"}'


@pytest.fixture
async def client(server):
    async with Client(server.url) as client:
        yield client


async def test_the_wall_streams_and_is_the_same_here_and_on_one_or_two_workers(deployment):
    request = MosaicRequest(cubes="6x7", back_contrast=1.2)
    here = solve(request, picture=PORTRAIT, back=CAT).model_dump(mode="json")
    deployment.configure(log_level="debug")
    deployment.everything(["image"])
    workers = []
    async with Client(deployment.url) as client:
        for _ in range(2):
            workers.append(deployment.worker("cube"))
            job = await client.submit(request, picture=PORTRAIT, back=CAT)
            parts = [e.data["cubes"] async for e in client.stream(job) if e.type == "part"]
            streamed = sorted(
                (c for part in parts for c in part), key=lambda c: (c["row"], c["column"])
            )
            assert (await client.job(job)).result == here
            assert all(f"job {job}, task" in worker.log.read_text() for worker in workers)
            assert streamed == here["cubes"]
            assert max(map(len, parts)) <= 10
        back = await client.file(job, "back.png")
    assert rows_in_picture(back, 18) == rows_of(here, "back")


async def test_a_cancelled_wall_frees_its_worker(server, client):
    job = await client.submit(MosaicRequest(cubes="30x30"), picture=PORTRAIT, back=CAT)
    before = server.metric(SEARCHES) or 0
    async for event in client.stream(job):
        if event.type == "part":
            await client.cancel(job)
    assert event.type == "cancelled"
    wait_until(lambda: server.metric('puzzlebus_backlog{service="cube"}') == 0)
    assert server.metric(SEARCHES) - before < 30  # Of 90.


def test_a_preview_is_a_draft_of_both_sides(server):
    front, back = (
        server.api("POST", "pictures", p.read_bytes()).json["picture"] for p in (PORTRAIT, CAT)
    )
    draft = server.api(
        "POST", "calls/preview", {"picture": front, "back": back, "cubes": "4x5"}
    ).json
    assert draft["draft"]
    assert len(draft["back"]["stickers"]) == len(draft["stickers"]) == 15
    assert draft["back"]["stickers"] != draft["stickers"]


def test_an_impossible_pair_is_422_with_its_rule(server):
    reply = server.api("POST", "jobs", {"kind": "pattern", "pattern": "W" * 9, "back": "W" * 9})
    assert (reply.status, reply.json["rule"], reply.json["blamed"]) == (422, "centres", [4, 13])


async def test_a_pattern_from_a_scrambled_cube_is_the_same_served(client):
    request = PatternRequest(pattern="WYOBRGYWO", sides=1, start="R U F2 D' L B")
    assert await client.solve(request) == solve(request)


def test_the_command_sends_a_back_and_an_old_wall(server, tmp_path):
    old = solve(MosaicRequest(cubes="2x1"), picture=CAT)
    (tmp_path / "old.json").write_text(old.model_dump_json())
    flags = "--back", CAT, "--after", "old.json", "--out", "new", "--server", server.url
    run = puzzlebus("mosaic", PORTRAIT, *flags, cwd=tmp_path)
    assert "2x1: 2 cubes, two pictures" in run.stdout
    assert "from the old wall" in run.stdout
    assert (tmp_path / "new/back-stickers.png").exists()
    new = solve(MosaicRequest(), picture=tmp_path / "new/mosaic.json")
    for cube, before in zip(new.cubes, old.cubes, strict=True):
        assert_builds(cube.model_dump(), before.algorithm)
