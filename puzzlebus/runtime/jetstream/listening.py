"""Hearing of every job's end, as any other app would."""

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator

from puzzlebus.runtime.events import JobEnd
from puzzlebus.runtime.jetstream.bus import Bus
from puzzlebus.runtime.jetstream.envelopes import unpack
from puzzlebus.runtime.problems import BadInput, Unavailable
from puzzlebus.runtime.settings import Settings

CONNECT_SECONDS = 3


async def endings(settings: Settings, kind: str | None) -> AsyncIterator[JobEnd]:
    if kind and not re.fullmatch("[a-z-]+", kind):
        raise BadInput(f"{kind!r} is not a kind of job")
    bus = Bus(settings)
    try:
        await asyncio.wait_for(bus.connect(), CONNECT_SECONDS)
    except TimeoutError:
        raise Unavailable(f"cannot reach NATS at {bus.address}") from None
    recent = deque[str](maxlen=1000)
    try:
        subscription = await bus.nats.subscribe(f"puzzlebus.jobs.*.{kind or '*'}.end")
        async for message in subscription.messages:
            end = JobEnd.model_validate(unpack(message.data))
            # After a crash, an ending can be published again; only the stream refuses the repeat.
            if end.id not in recent:
                recent.append(end.id)
                yield end
        raise bus.loss()
    finally:
        await bus.nats.close()
