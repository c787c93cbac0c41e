"""Takes one message at a time from pull consumers, and leaves no request open on any."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

from nats.aio.msg import Msg

from puzzlebus.runtime.jetstream.bus import TIMEOUT, Bus


class PullConsumer:
    def __init__(self, bus: Bus, stream: str) -> None:
        self._bus, self._stream = bus, stream
        self._inbox, self._numbers = bus.nats.new_inbox(), count()
        self._replies = asyncio.Queue[Msg]()

    @asynccontextmanager
    async def opened(self) -> AsyncIterator["PullConsumer"]:
        async with self._bus.hearing(f"{self._inbox}.*", self._replies.put_nowait):
            yield self

    async def take(self, consumer: str) -> Msg | None:
        """The next message, if any. A reply with no subject to acknowledge means that the queue is
        empty."""
        while not self._replies.empty():
            if (late := self._replies.get_nowait()).reply:
                return late
        return await self._bus.attempt(lambda: self._pull(consumer))

    async def _pull(self, consumer: str) -> Msg | None:
        inbox = f"{self._inbox}.{next(self._numbers)}"
        await self._bus.nats.publish(
            f"$JS.API.CONSUMER.MSG.NEXT.{self._stream}.{consumer}",
            b'{"batch": 1, "no_wait": true}',
            inbox,
        )
        async with asyncio.timeout(TIMEOUT):
            while True:
                message = await self._replies.get()
                if message.reply:
                    return message
                if message.subject == inbox:
                    return None
