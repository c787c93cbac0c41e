"""Kills real processes at random while jobs run, and checks that every job comes out whole.

python -m tests.chaos KILLS [--seed N] [--cluster] [--busy]
"""

import argparse
import asyncio
import itertools
import random
import shutil
import sys
import tempfile
from collections import Counter
from functools import cache

from puzzlebus import Client, solve
from puzzlebus.messages import CubeRequest, EdgesGenerateRequest, EdgesRequest, MosaicRequest
from puzzlebus.runtime import machine
from puzzlebus.runtime.jetstream.bus import TRANSIENT
from puzzlebus.runtime.jetstream.layout import EVENTS
from tests.cubes import scramble, simulated
from tests.harness import EXAMPLES, Deployment, wait_until
from tests.walls import random_wall

LARGE = solve(EdgesGenerateRequest(size="16x16")).input
WALL = random_wall(10, 6)
PATIENCE = 180
SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10**6))"
JOBS = {
    "a round of parts": (MosaicRequest(solver="kociemba"), WALL, "cubes"),
    "joins": (
        CubeRequest(input=simulated(scramble(17, 1)), metric="qtm", optimal=True),
        None,
        "length",
    ),
    "rounds": (EdgesRequest(input=(EXAMPLES / "edges.txt").read_text(), count=True), None, "count"),
    "slices": (EdgesRequest(input=LARGE, seconds=6), None, None),
}
"""Each request, its picture, and the field of its result that no crash may change."""


@cache
def undisturbed_results():
    return {n: solve(r, picture=p).model_dump() for n, (r, p, _) in JOBS.items() if n != "slices"}


def matching_edges(result):
    rows = result["colours"]
    across = [(a[1], b[3]) for row in rows for a, b in itertools.pairwise(row)]
    columns = zip(*rows, strict=True)
    down = [(a[2], b[0]) for column in columns for a, b in itertools.pairwise(column)]
    return sum(mine == theirs for mine, theirs in across + down)


async def cancel(client, job_id, seconds):
    await asyncio.sleep(seconds)
    return (await client.cancel(job_id)).state


async def follow(client, name, expected, cancel_after=None):
    request, picture, field = JOBS[name]
    job_id = await client.submit(request, picture=picture)
    cancelling = cancel_after and asyncio.create_task(cancel(client, job_id, cancel_after))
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
    status = await client.job(job_id)
    states = {events[-1].type, status.state, await cancelling if cancelling else "done"}
    assert len(states) == 1, (job_id, name, events[-1].type, states, status.error)
    if status.state == "cancelled":
        return job_id
    assert status.state == "done", (job_id, name, status.error)
    result = status.result
    if name == "slices":
        assert matching_edges(result) == result["score"]
    else:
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


async def persistently(attempt, tries=120):
    for _ in range(tries):
        try:
            return await attempt()
        except TRANSIENT:
            await asyncio.sleep(0.25)
    return await attempt()


async def leader(deployment, brokers):
    async def name():
        async with deployment.jetstream() as js:
            if not (found := (await js.stream_info(EVENTS)).cluster.leader):
                raise TimeoutError
        return found

    return brokers[int(await persistently(name))]


async def ends_stored(deployment):
    async def subjects():
        async with deployment.jetstream() as js:
            return (await js.stream_info(EVENTS, "puzzlebus.jobs.*.*.end")).state.subjects

    return {subject.split(".")[2]: n for subject, n in (await persistently(subjects)).items()}


async def run(deployment, kills, seed, cluster=False):
    """Returns the number of jobs that were finished."""
    expected = undisturbed_results()
    deployment.configure(redelivery_seconds=2)
    brokers = deployment.cluster() if cluster else [deployment.broker()]
    victims = [deployment.worker(s, wait=False) for s in ("image", "cube", "cube", "tiling")]
    victims += [deployment.gateway(), None]
    rng, finished, killing = random.Random(seed), [], True

    async def keep_busy(client, names):
        for name in itertools.cycle(names):
            cancel_after = rng.uniform(0.01, 3) if rng.random() < 0.3 else None
            finished.append(await follow(client, name, expected, cancel_after))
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
    for service in ("image", "cube", "tiling"):
        wait_until(lambda s=service: deployment.metric(f'puzzlebus_backlog{{service="{s}"}}') == 0)
    return len(finished)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("kills", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cluster", action="store_true", help="three brokers; kill their leader")
    parser.add_argument("--busy", action="store_true", help="keep every core busy meanwhile")
    flags, folder = parser.parse_args(), tempfile.mkdtemp(prefix="puzzlebus-chaos-")
    print(f"If this fails, the logs and stores stay in {folder}", flush=True)
    with Deployment(folder) as deployment:
        for _ in range(machine.threads() if flags.busy else 0):
            deployment.start(sys.executable, "-c", SPIN)
        jobs = asyncio.run(run(deployment, flags.kills, flags.seed, flags.cluster))
    shutil.rmtree(folder)
    print(f"{flags.kills} kills: all {jobs} jobs ended rightly, each part once, each with one end")


if __name__ == "__main__":
    main()
