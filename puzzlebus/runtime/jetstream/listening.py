"""Subscribes to every job's end, as any other app would."""

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from puzzlebus.runtime.events import JobEnd
from puzzlebus.runtime.jetstream.bus import Bus
from puzzlebus.runtime.jetstream.envelopes import unpack
from puzzlebus.runtime.problems import BadInput, Unavailable
from puzzlebus.runtime.settings import Settings

CONNECT_SECONDS = 3


@asynccontextmanager
async def connected(settings: Settings) -> AsyncIterator[Bus]:
    """For a command, which does not wait for a broker as a service does."""
    bus = Bus(settings)
    try:
        await asyncio.wait_for(bus.connect(), CONNECT_SECONDS)
    except TimeoutError:
        raise Unavailable("cannot-reach-broker", address=bus.address) from None
    try:
        yield bus
    finally:
        await bus.nats.close()


async def endings(settings: Settings, kind: str | None) -> AsyncIterator[JobEnd]:
    if kind and not re.fullmatch("[a-z-]+", kind):
        raise BadInput("not-a-kind", kind=kind)
    recent = deque[str](maxlen=1000)
    async with connected(settings) as bus:
        subscription = await bus.nats.subscribe(f"puzzlebus.jobs.*.{kind or '*'}.end")
        async for message in subscription.messages:
            end = JobEnd.model_validate(unpack(message.data))
            # After a crash, an ending can be published again; only the stream refuses the repeat.
            if end.id not in recent:
                recent.append(end.id)
                yield end
        raise bus.loss()
