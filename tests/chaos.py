"""Kills real processes at random while jobs run, and checks that every job comes out whole.

python -m tests.chaos KILLS [SEED] [--cluster]
"""

import asyncio
import itertools
import random
import sys
import tempfile
from collections import Counter

import nats

from puzzlebus import Client, solve
from puzzlebus.messages import CubeRequest, EdgesGenerateRequest, EdgesRequest, MosaicRequest
from puzzlebus.runtime.jetstream.bus import TRANSIENT
from puzzlebus.runtime.jetstream.layout import EVENTS
from tests.cubes import scramble, simulated
from tests.harness import EXAMPLES, Deployment
from tests.walls import random_wall

LARGE = solve(EdgesGenerateRequest(size="16x16")).input
WALL = random_wall(10, 6)
PATIENCE = 180
JOBS = {
    "a round of parts": (MosaicRequest(solver="kociemba"), WALL, "cubes"),
    "joins": (
        CubeRequest(input=simulated(scramble(17, 1)), metric="qtm", optimal=True),
        None,
        "length",
    ),
    "rounds": (EdgesRequest(input=(EXAMPLES / "edges.txt").read_text(), count=True), None, "count"),
    "slices": (EdgesRequest(input=LARGE, seconds=6), None, "edges"),
}
"""Each request, its picture, and the field of its result that no crash may change."""


async def follow(client, name, expected):
    request, picture, field = JOBS[name]
    job_id = await client.submit(request, picture=picture)
    events = []
    try:
        async with asyncio.timeout(PATIENCE):
            async for event in client.stream(job_id):
                events.append(event)
    except TimeoutError:
        story = [
            (e.type, e.data.get("round"), e.data.get("part", e.data.get("parts"))) for e in events
        ]
        raise AssertionError(f"job {job_id}, {name}, is stuck after {story}") from None
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    assert events[-1].type == "done", (name, events[-1])
    result = (await client.job(job_id)).result
    assert result[field] == expected[name][field], name
    assert all(
        e.data["best"]["score"] <= result["score"]
        for e in events
        if "best" in e.data and name == "slices"
    )
    parts = Counter((e.data["round"], e.data["part"]) for e in events if e.type == "part")
    planned = [(e.data["round"], n) for e in events for n in range(e.data.get("parts", 0))]
    assert planned or request.time_limit, f"{name} was not split"
    # At its deadline a job may end with its best, and leave parts undone.
    assert parts == Counter(planned) or (request.time_limit and parts <= Counter(planned)), name
    return job_id


async def persistently(attempt, tries=40):
    for _ in range(tries):
        try:
            return await attempt()
        except TRANSIENT:
            await asyncio.sleep(0.25)
    return await attempt()


async def leader(deployment, brokers):
    broker = await nats.connect(deployment.nats_url.split(","))

    async def name():
        if not (found := (await broker.jetstream(timeout=1).stream_info(EVENTS)).cluster.leader):
            raise TimeoutError
        return found

    try:
        return brokers[int(await persistently(name, 120))]
    finally:
        await broker.close()


async def ends_stored(deployment):
    broker = await nats.connect(deployment.nats_url.split(","))
    js = broker.jetstream()
    info = await persistently(lambda: js.stream_info(EVENTS, "puzzlebus.jobs.*.*.end"))
    await broker.close()
    return {subject.split(".")[2]: count for subject, count in info.state.subjects.items()}


async def run(deployment, kills, seed, cluster=False):
    """Returns the number of jobs that were finished."""
    expected = {
        n: solve(r, picture=p).model_dump() for n, (r, p, _) in JOBS.items() if n != "slices"
    }
    expected["slices"] = {"edges": 480}
    deployment.configure(redelivery_seconds=2, max_deliveries=1000)
    brokers = deployment.cluster() if cluster else [deployment.broker()]
    victims = [deployment.worker(s, wait=False) for s in ("image", "cube", "cube", "tiling")]
    victims += [deployment.gateway(), None]
    rng, finished, killing = random.Random(seed), [], True

    async def keep_busy(client, names):
        for name in itertools.cycle(names):
            finished.append(await follow(client, name, expected))
            if not killing and name == names[-1]:
                return

    async with Client(deployment.url, patience=120) as client, asyncio.TaskGroup() as group:
        await client.upload(WALL)
        for names in (["a round of parts", "joins"], ["rounds", "slices"]):
            group.create_task(keep_busy(client, names))
        # Shuffled hands, so that a short run still kills everything once.
        hands = (rng.sample(victims, len(victims)) for _ in itertools.count())
        for victim in itertools.islice(itertools.chain.from_iterable(hands), kills):
            await asyncio.sleep(rng.uniform(1, 3))
            victim = victim or (await leader(deployment, brokers) if cluster else brokers[0])
            victim.stop()
            await asyncio.sleep(rng.uniform(0, 1))
            victim.start()
            print(
                f"killed {' '.join(victim.command[3:5])}; {len(finished)} jobs so far", flush=True
            )
        killing = False
    assert await ends_stored(deployment) == dict.fromkeys(finished, 1)
    return len(finished)


if __name__ == "__main__":
    kills, seed, *_ = [int(word) for word in sys.argv[1:] if word != "--cluster"] + [0]
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as deployment:
        jobs = asyncio.run(run(deployment, kills, seed, "--cluster" in sys.argv))
    print(f"{kills} kills: all {jobs} jobs finished, each part once, each with one end")
