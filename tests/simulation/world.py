"""One job, from its submission to the last reminder, among real desks, workers and watchdogs."""

import asyncio
import logging
import random
import re
import secrets
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from unittest.mock import patch

from puzzlebus.runtime import services
from puzzlebus.runtime.jetstream import answering, envelopes, store, worker
from puzzlebus.runtime.jetstream.bus import Bus
from puzzlebus.runtime.jetstream.job_api import JobApi
from puzzlebus.runtime.jetstream.layout import EVENTS, TASKS, WATCHDOG
from puzzlebus.runtime.jetstream.watchdog import Watchdog
from puzzlebus.runtime.problems import Unavailable
from puzzlebus.runtime.settings import Settings
from puzzlebus.runtime.work import Request
from tests.simulation import toys
from tests.simulation.clock import EPOCH, Greenlets, Loop
from tests.simulation.network import Client, Network

PATIENCE = 600


@dataclass(frozen=True)
class Story:
    request: Request
    endings: dict
    """Each state that it may end in, with the score of its result."""
    cancel_after: tuple[int, float] | None = None
    """So many events, and then so many seconds."""
    insists: bool = False
    """Its client repeats a cancel that got no answer."""
    max_body: int = envelopes.MAX_BODY
    services: tuple[str, ...] = ("image", "cube", "cube")
    job_seconds: float | None = None


class Process:
    """A service, which is started again a moment after it dies."""

    def __init__(self, network, name, settings):
        self._network, self._name, self._settings = network, name, settings
        self.life = asyncio.ensure_future(self._live())

    async def _live(self):
        while True:
            self.client = Client(self._network)
            self.store = store.Store(Bus(self._settings, self.client))
            self.job_api, running = JobApi(self.store), asyncio.ensure_future(self._run())
            await self.client.died.wait()
            running.cancel()
            await asyncio.sleep(1)

    async def _run(self):
        never = asyncio.Event()
        async with self.store.bus.opened(never), asyncio.TaskGroup() as group:
            group.create_task(Watchdog(self.store).run())
            if self._name != "gateway":
                group.create_task(worker.Worker(self.store, self._name, toys.SERVICE).run(never))

    async def ask(self, question, insist=True):
        """As a client of a gateway would."""
        while True:
            asking = asyncio.ensure_future(question(self.job_api))
            dying = asyncio.ensure_future(self.client.died.wait())
            await asyncio.wait([asking, dying], return_when=asyncio.FIRST_COMPLETED)
            dying.cancel()
            with suppress(Unavailable):
                if not asking.cancel():
                    return asking.result()
            if not insist:
                return None
            await asyncio.sleep(0.5)


async def _tell(story, network):
    settings = Settings(replicas=3, job_seconds=story.job_seconds)
    processes = [Process(network, name, settings) for name in ("gateway", *story.services)]
    gateway = processes[0]
    await asyncio.sleep(1)
    assert all(process.store.bus.ready for process in processes)
    network.is_calm, events = False, []

    async def follow(job_api):
        async for event in job_api.follow(job, len(events)):
            events.append(event)

    async def cancel():
        heard, seconds = story.cancel_after
        while len(events) < heard:
            await asyncio.sleep(0.05)
        await asyncio.sleep(seconds)
        return await gateway.ask(lambda job_api: job_api.cancel(job.id), story.insists)

    async def settled_status(job_api):
        """One stale read must not matter. With two streams stale at once, nobody can know better."""
        while True:
            before, status = len(network.spoilt), await job_api.status(job.id)
            if sum(fault == "stale" for _, fault in network.spoilt[before:]) < 2:
                return status

    job = await gateway.ask(lambda job_api: job_api.submit(story.request, "key"))
    cancelling = story.cancel_after and asyncio.ensure_future(cancel())
    await gateway.ask(follow)
    status = await gateway.ask(settled_status)
    answer = cancelling and await cancelling
    streams = network.broker.streams
    watchdog = streams[EVENTS].consumers[WATCHDOG]
    while watchdog.due or streams[EVENTS].waiting(watchdog):
        await asyncio.sleep(0.25)

    assert status.state in story.endings, status
    assert (status.result or {}).get("score") == story.endings[status.state], status
    assert not answer or answer == status
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    assert (events[0].type, events[-1].type) == ("accepted", status.state)
    assert len(streams[EVENTS].view("puzzlebus.jobs.*.*.accepted")) == 1
    assert len(streams[EVENTS].view("puzzlebus.jobs.*.*.end")) == 1
    heard = {body for subject, body in network.published if subject.endswith(f"{job.kind}.end")}
    assert len(heard) == 1, "a plain subscriber heard two different endings"
    assert not any("frontier" in event.data for event in events)
    network.is_calm = True
    sending_a_task = re.compile(r"puzzlebus\.(tasks|state\.\w+\.release)\.")
    if any(sending_a_task.match(subject) for subject, _ in network.spoilt):
        # A task that is delayed may arrive after its job's end. Then only a worker discards it.
        missing = [name for name in services.names() if name not in story.services]
        processes += [Process(network, name, settings) for name in missing]
    while streams[TASKS].view():
        await asyncio.sleep(0.25)


class _Complaints(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self.heard = []

    def emit(self, record):
        self.heard.append(self.format(record))


def simulate(story, seed, choose=lambda number, possible: None):
    """Checks the outcome. Returns each call that was made, with the faults that it could have had."""
    rng, complaints = random.Random(seed), _Complaints()
    toys.chance.seed(seed)
    network = Network(rng, choose)
    with ExitStack() as stack:
        loop = Loop()
        for owner, name, value in (
            (time, "time", lambda: EPOCH + loop.time()),
            (time, "monotonic", loop.time),
            (secrets, "token_hex", lambda size: rng.randbytes(size).hex()),
            (services, "names", lambda: ["cube", "image"]),
            (worker, "Threads", Greenlets),
            (answering, "Threads", Greenlets),
            (envelopes, "MAX_BODY", story.max_body),
            (store, "MAX_BODY", 1),
            (store, "ENDING_BYTES", 0),
        ):
            stack.enter_context(patch.object(owner, name, value))
        logging.root.addHandler(complaints)
        stack.callback(logging.root.removeHandler, complaints)
        runner = stack.enter_context(asyncio.Runner(loop_factory=lambda: loop))
        runner.run(asyncio.wait_for(_tell(story, network), PATIENCE))
        assert not complaints.heard
    return network.calls
