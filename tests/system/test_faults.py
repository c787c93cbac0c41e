import asyncio
import signal
import time

import pytest

from puzzlebus import Client
from puzzlebus.messages import EdgesRequest, MosaicRequest, PatternRequest, Problem
from tests import chaos
from tests.effort import every
from tests.harness import altered, http, is_ready, wait_until
from tests.walls import random_wall

PATTERN = {"kind": "pattern", "pattern": "WYOBRGYWO"}
FRAGILE_WORKER = """
import os
from puzzlebus_cube.patterns import handlers
usual = handlers.solve
handlers.solve = lambda patterns, *rest: os.abort() if patterns == "W" * 9 else usual(patterns, *rest)
"""


@pytest.mark.parametrize("cluster", every(2, [False, True]))
async def test_every_job_survives_the_killing_of_every_process(deployment, cluster):
    assert await chaos.run(deployment, kills=6, seed=1, cluster=cluster) >= 4


async def test_services_start_in_any_order_and_say_when_the_broker_is_away(deployment):
    deployment.worker("cube", wait=False)
    gateway = deployment.gateway(wait=False).wait_for("listening")

    def refuses():
        reply = deployment.api("POST", "jobs", PATTERN)
        assert (reply.status, reply.headers["Retry-After"]) == (503, "5")
        assert not is_ready(gateway.url) and http("GET", f"{gateway.url}/healthz").status == 200

    refuses()
    broker = deployment.broker()
    wait_until(lambda: is_ready(gateway.url))
    async with Client(gateway.url) as client:
        assert (await client.solve(PATTERN)).moves
    broker.stop()
    refuses()


async def test_a_worker_that_joins_takes_a_share_and_one_that_drains_loses_nothing(deployment):
    deployment.configure(log_level="debug", redelivery_seconds=600)  # A lost task would stay lost.
    deployment.everything(["image"])
    first = deployment.worker("cube")
    async with Client(deployment.url) as client:
        job = await client.submit(MosaicRequest(solver="kociemba"), picture=random_wall(12, 10))
        first.wait_for("SolveCells took")
        deployment.worker("cube").wait_for(f"job {job}")
        assert first.stop(signal.SIGTERM) == 0
        events = [event async for event in client.stream(job)]
    assert sum(len(event.data["cubes"]) for event in events if event.type == "part") == 120


async def test_a_small_job_and_a_deadline_do_not_wait_for_a_large_job(deployment):
    deployment.everything()
    async with Client(deployment.url) as client:
        large = await client.submit(MosaicRequest(solver="kociemba"), picture=random_wall(100, 50))
        endless = await client.submit(EdgesRequest(input=chaos.LARGE))
        for job in (large, endless):
            await anext(e async for e in client.stream(job) if "parts" in e.data)
        assert (await client.solve(PATTERN)).moves
        assert (await client.solve(MosaicRequest(), picture=random_wall(100, 50))).cubes
        brief = await client.submit(EdgesRequest(input=chaos.LARGE, seconds=1.5))
        events = [event async for event in client.stream(brief)]
        assert events[-1].data["result"]["board"]
        assert sum(event.type == "part" for event in events) < 32
        assert (await client.job(large)).state == "running"


async def test_a_task_that_kills_its_worker_fails_its_job_alone(deployment):
    deployment.configure(max_deliveries=2, redelivery_seconds=1)
    deployment.everything([])
    worker = deployment.worker("cube", program=altered(FRAGILE_WORKER))
    async with Client(deployment.url) as client:
        poisoned = asyncio.create_task(client.solve(PatternRequest(pattern="W" * 9)))
        while not poisoned.done():
            if worker.popen.poll() is not None:
                worker.start()
            await asyncio.sleep(0.05)
        with pytest.raises(Problem, match="stopped its worker 2 times"):
            await poisoned
        assert (await client.solve(PATTERN)).moves


@pytest.mark.parametrize(
    ("setting", "status", "reason"),
    [
        ({"max_backlog": 3}, 429, "3 tasks waiting"),
        ({"jobs_per_client": 3}, 429, "at most 3 unfinished"),
        ({"store_bytes": 4000}, 503, "store is full"),
    ],
)
def test_a_full_queue_or_store_asks_for_patience(deployment, setting, status, reason):
    deployment.configure(**setting)
    deployment.everything([])
    replies = [deployment.api("POST", "jobs", PATTERN) for _ in range(20)]
    assert replies[0].status == 202
    assert (replies[-1].status, replies[-1].headers["Retry-After"]) == (status, "5")
    assert reason in replies[-1].json["detail"]


def test_jobs_pictures_and_files_expire_and_say_so(deployment):
    deployment.configure(retention_seconds=5)
    deployment.everything(["image", "cube"])
    upload = deployment.api("POST", "pictures", random_wall(2, 2)).json
    job = "jobs/" + deployment.api("POST", "jobs", {"kind": "mosaic", **upload}).json["id"]
    wait_until(lambda: deployment.api("GET", f"{job}/files/moves.txt").status == 200)
    wait_until(lambda: deployment.api("GET", job).status != 200)
    time.sleep(1)
    for reply in (
        deployment.api("GET", job),
        deployment.api("GET", f"{job}/files/moves.txt"),
        deployment.api("POST", "jobs", {"kind": "mosaic", **upload}),
    ):
        assert reply.status == 410 and "expired: it was kept for 5 seconds" in reply.json["detail"]
    too_long = deployment.api("POST", "jobs", {"kind": "cube", "scramble": "R", "seconds": 60})
    assert too_long.status == 400 and "at most 2.5" in too_long.json["detail"]
