"""Every accepted job ends, even when what should have moved it on is lost."""

import asyncio
import signal

import pytest

from puzzlebus import Client
from puzzlebus.messages import EdgesRequest, MosaicRequest, Problem
from puzzlebus.runtime.jetstream.layout import EVENTS, OBJECTS, STATE, TASKS, WATCHDOG
from puzzlebus.runtime.jetstream.watchdog import LOOKS_A_SECOND
from puzzlebus.supervisor.broker import LOOPBACK, nats_server
from tests import chaos
from tests.effort import only_thorough
from tests.harness import altered, is_ready, puzzlebus, wait_until
from tests.walls import random_wall

PATTERN = {"kind": "pattern", "pattern": "WYOBRGYWO"}
DIES_HAVING_DECIDED = """
import os
from puzzlebus.runtime.jetstream.coordinator import JobCoordinator
JobCoordinator._conclude = lambda *_: os._exit(1)
"""
HOLDS_ITS_PART = """
import time
from puzzlebus_cube.patterns import handlers
handlers.solve = lambda *_: print("holding", flush=True) or time.sleep(600)
"""
CANNOT_PLAN = """
from puzzlebus.runtime.jetstream.plans import Plan
Plan.for_round = lambda *_: 1 / 0
"""


async def end_of(client, job):
    async with asyncio.timeout(60):
        return [event async for event in client.stream(job)][-1]


async def test_a_cancel_that_was_decided_is_published_though_its_gateway_died(deployment):
    deployment.broker()
    deployment.worker("image")
    holder = deployment.worker("cube", program=altered(HOLDS_ITS_PART))
    gateway = deployment.gateway(program=altered(DIES_HAVING_DECIDED))
    async with Client(gateway.url, patience=0) as client:
        job = await client.submit(MosaicRequest(), picture=random_wall(2, 2))
        holder.wait_for("holding")
        with pytest.raises(Problem, match="cannot reach"):
            await client.cancel(job)
    async with Client(deployment.gateway().url) as client:
        assert (await end_of(client, job)).type == "cancelled"


async def test_a_job_that_no_worker_takes_fails_and_names_the_service(deployment):
    deployment.configure(job_seconds=5)
    deployment.everything(["image"])
    async with Client(deployment.url) as client:
        queued = await client.submit(PATTERN)
        half_done = await client.submit(MosaicRequest(), picture=random_wall(2, 2))
        for job in (queued, half_done):
            end = await end_of(client, job)
            assert end.type == "failed"
            assert "no cube worker is running" in end.data["error"]["detail"]
    wait_until(lambda: deployment.metric('puzzlebus_backlog{service="cube"}') == 0)


async def test_a_job_ends_with_its_best_when_its_time_is_up_and_its_worker_is_gone(deployment):
    deployment.everything([])
    worker = deployment.worker("tiling")
    async with Client(deployment.url) as client:
        await client.solve(EdgesRequest(input=chaos.LARGE, seconds=1))  # This compiles.
        job = await client.submit(EdgesRequest(input=chaos.LARGE, seconds=6))
        await anext(event async for event in client.stream(job) if "parts" in event.data)
        worker.stop()
        end = await end_of(client, job)
    assert end.type == "done" and end.data["result"]["score"] > 300


async def test_an_unexpected_error_fails_its_job(deployment):
    deployment.everything([])
    deployment.worker("image", program=altered(CANNOT_PLAN))
    async with Client(deployment.url) as client:
        with pytest.raises(Problem, match="internal error: ZeroDivisionError"):
            await client.solve(MosaicRequest(), picture=random_wall(2, 2))


async def test_a_delivery_that_no_worker_saw_does_not_count_against_its_task(deployment):
    deployment.configure(max_deliveries=1)
    deployment.everything([])
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        job = await client.submit(PATTERN)
        queue = await js.pull_subscribe_bind("cube-first", TASKS)
        for _ in range(3):
            await (await queue.fetch())[0].nak()
        deployment.worker("cube")
        assert (await end_of(client, job)).type == "done"


@pytest.mark.parametrize(
    ("setting", "config", "side"),
    [
        ({"store_bytes": 1_500_000}, "", 150),
        ({}, "max_file_store: 2MB", 100),
        ({}, "max_file_store: 3MB", 100),  # Its parts fit, and its result does not.
    ],
)
async def test_a_job_that_fills_the_store_fails_and_gives_its_room_back(
    deployment, setting, config, side
):
    deployment.configure(**setting)
    (deployment.folder / "nats.conf").write_text(f"jetstream {{ {config} }}")
    deployment.broker("-c", deployment.folder / "nats.conf")
    for service in ("image", "cube"):
        deployment.worker(service)
    async with Client(deployment.gateway().url, patience=0) as client:
        waiting = await client.submit({"kind": "slide-shuffle", "size": "3x3"})
        job = await client.submit(MosaicRequest(), picture=random_wall(side, side))
        end = await end_of(client, job)
        assert (end.type, end.data["error"]["detail"]) == ("failed", "the store is full")
        assert f"WARNING job {job} failed: the store is full" in deployment.logs()
        assert [event.type async for event in client.stream(job, after=500)] == ["failed"]
        assert (await client.cancel(waiting)).state == "cancelled"
        assert len((await client.solve(MosaicRequest(), picture=random_wall(9, 9))).cubes) == 81


@pytest.mark.parametrize(
    ("setting", "config"), [({"store_bytes": 200_000}, ""), ({}, "max_file_store: 1MB")]
)
async def test_every_job_of_a_full_store_can_be_cancelled(deployment, setting, config):
    deployment.configure(jobs_per_client=10_000, **setting)
    (deployment.folder / "nats.conf").write_text(f"jetstream {{ {config} }}")
    deployment.broker("-c", deployment.folder / "nats.conf")
    async with Client(deployment.gateway().url, patience=0) as client, deployment.jetstream() as js:
        jobs = []
        with pytest.raises(Problem, match="the store is full"):
            while True:
                jobs.append(await client.submit({**PATTERN, "label": "x" * 200}))
        states = [(await client.cancel(job)).state for job in jobs]
        assert set(states[:-1]) == {"cancelled"}  # The last may have found no room for its task.
        ends = await js.stream_info(EVENTS, "puzzlebus.jobs.*.*.end")
        assert len(ends.state.subjects) == len(jobs) > 50


async def test_running_jobs_leave_room_for_the_endings_of_those_that_wait(deployment):
    deployment.configure(store_bytes=200_000)
    deployment.everything([])
    async with Client(deployment.url, patience=0) as client:
        jobs, wall = [], MosaicRequest(picture=await client.upload(random_wall(3, 3)))
        with pytest.raises(Problem, match="the store is full"):
            while True:
                jobs.append(await client.submit(wall))
        for service in ("image", "cube"):
            deployment.worker(service)
        assert {(await end_of(client, job)).type for job in jobs} <= {"done", "failed"}


async def test_copies_of_a_task_do_not_count_as_its_deliveries(deployment):
    deployment.configure(max_deliveries=1)
    deployment.everything(["image"])
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        job = await client.submit(MosaicRequest(), picture=random_wall(2, 2))
        task = await (await js.pull_subscribe_bind("cube-first", TASKS)).fetch(timeout=60)
        for _ in range(2):  # As a publisher that hears no answer does.
            await js.publish(task[0].subject, task[0].data, headers=task[0].headers)
        await task[0].ack()
        for _ in range(2):
            deployment.worker("cube", program=altered(HOLDS_ITS_PART)).wait_for("holding")
        assert (await client.job(job)).state == "running"


async def test_a_wall_goes_on_from_part_to_part_after_its_events_are_deleted(deployment):
    deployment.everything(["image", "cube"])
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        job = await client.submit(MosaicRequest(solver="kociemba"), picture=random_wall(12, 10))
        await anext(event async for event in client.stream(job) if event.data.get("part") == 10)
        await deployment.delete_stream(EVENTS)
        async with asyncio.timeout(120):
            while (status := await client.job(job)).state != "done":
                await asyncio.sleep(0.2)
        reissues = await js.stream_info(STATE, f"puzzlebus.state.{job}.release.*")
    assert len(status.result["cubes"]) == 120
    assert (
        len(reissues.state.subjects) > 20
    )  # One for each part, and a chain claims its reissues too.


@only_thorough
async def test_behind_a_long_queue_a_new_job_is_still_watched(deployment):
    deployment.configure(jobs_per_client=10_000)
    deployment.everything([])
    async with Client(deployment.url) as client, deployment.jetstream() as js:

        async def looks():
            return (await js.consumer_info(EVENTS, WATCHDOG)).delivered.consumer_seq

        for _ in range(40):
            await asyncio.gather(*(client.submit(PATTERN) for _ in range(10)))
        async with asyncio.timeout(60):
            while (await js.consumer_info(EVENTS, WATCHDOG)).num_pending:
                await asyncio.sleep(0.2)
        await asyncio.sleep(3)
        before = await looks()
        await asyncio.sleep(3)
        assert await looks() - before < 3 * 5 * LOOKS_A_SECOND
        # With its task lost, the job can finish only if a watchdog looks at it.
        job = await client.submit({"kind": "slide-shuffle"})
        await js.purge_stream(TASKS, subject="puzzlebus.tasks.tiling.>")
        deployment.worker("tiling")
        assert (await end_of(client, job)).type == "done"


async def test_a_job_is_watched_again_after_its_events_are_deleted(deployment):
    deployment.configure(job_seconds=5)
    deployment.everything([])
    async with Client(deployment.url) as client:
        job = await client.submit(PATTERN)
        await deployment.delete_stream(EVENTS)
        assert (await end_of(client, job)).type == "failed"
        await deployment.delete_stream(EVENTS)
        assert (await end_of(client, job)).type == "failed"


def test_a_process_says_when_its_settings_change_the_streams(deployment):
    deployment.everything([])
    deployment.configure(store_bytes="1GB", log_level="WARNING")
    deployment.gateway().wait_for("change PUZZLEBUS_JOBS: max_bytes from -1 to 1000000000")


@pytest.mark.parametrize(
    ("stream", "consumer", "state"),
    [
        (TASKS, "cube-first", "done"),
        (EVENTS, WATCHDOG, "done"),
        (TASKS, None, "done"),
        (EVENTS, None, "done"),
        (OBJECTS, None, "done"),
        (STATE, None, "failed"),
    ],
)
async def test_what_is_deleted_from_the_broker_is_made_again(deployment, stream, consumer, state):
    deployment.everything(["image"])
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        job = await client.submit(PATTERN)
        await (
            js.delete_consumer(stream, consumer) if consumer else deployment.delete_stream(stream)
        )
        deployment.worker("cube")
        assert (await client.solve(MosaicRequest(), picture=random_wall(2, 2))).cubes
        ends = await js.subscribe(f"puzzlebus.jobs.{job}.*.end")
        assert state.encode() in (await ends.next_msg(30)).data


async def test_running_services_mend_the_layout_by_themselves(deployment):
    deployment.everything(["cube"])
    async with Client(deployment.url) as client, deployment.jetstream() as js:
        for stream in (TASKS, STATE):
            await deployment.delete_stream(stream)
            assert (await client.solve(PATTERN)).moves
        await js.delete_consumer(EVENTS, WATCHDOG)
        assert is_ready(deployment.url)
        assert await js.consumer_info(EVENTS, WATCHDOG)


def test_when_a_password_changes_and_changes_back_a_service_returns_or_says_why(deployment):
    config = deployment.folder / "nats.conf"
    users = "authorization { user: puzzlebus, password: %s }"
    store = f'jetstream {{ store_dir: "{deployment.folder}" }}'
    config.write_text(f"{store}\n{users % 'old'}")
    deployment.configure(nats_user="puzzlebus", nats_password="old")
    broker = deployment.start(
        nats_server(), "-a", LOOPBACK, "-p", deployment.nats_port, "-c", config
    )
    gateways = [deployment.gateway() for _ in range(3)]
    for password in ("new", "old"):
        config.write_text(f"{store}\n{users % password}")
        broker.popen.send_signal(signal.SIGHUP)
        for gateway in gateways:
            wait_until(lambda log=gateway.log: "authorization" in log.read_text().lower())
    for gateway in gateways:
        wait_until(lambda gateway=gateway: is_ready(gateway.url) or gateway.popen.poll() == 3)


def test_a_service_whose_connection_is_closed_for_good_exits_and_says_why(deployment):
    (deployment.folder / "nats.conf").write_text("max_subscriptions: 2")
    deployment.broker("-c", deployment.folder / "nats.conf")
    for service in (deployment.worker("cube", wait=False), deployment.gateway(wait=False)):
        assert service.popen.wait(60) == 3
        log = service.log.read_text()
        assert "maximum subscriptions" in log.splitlines()[-1] and "Traceback" not in log


def test_a_comma_after_the_broker_s_address_is_harmless(deployment):
    deployment.configure(nats_url=f"{deployment.nats_url},")
    broker = deployment.broker()
    gateway = deployment.gateway()
    broker.crash_and_restart()
    wait_until(lambda: is_ready(gateway.url))


@pytest.mark.parametrize("url", [",", "nats://127.0.0.1:port", "nats://"])
def test_a_broker_s_address_that_is_none_is_refused(url):
    refusal = puzzlebus("worker", "cube", PUZZLEBUS_NATS_URL=url)
    assert refusal.returncode == 2 and "NATS_URL" in refusal.stderr
    assert "Traceback" not in refusal.stderr


def test_store_bytes_needs_room_for_four_streams_and_no_more(deployment):
    deployment.configure(store_bytes=1_000_000)
    (deployment.folder / "nats.conf").write_text("jetstream { max_file_store: 4000001 }")
    deployment.broker("-c", deployment.folder / "nats.conf")
    deployment.gateway()
    deployment.gateway()
    deployment.configure(store_bytes=2_000_000)
    deployment.gateway(wait=False).wait_for("no room for four streams")
