"""Print the end of every job, also those that ended while this was away. Needs nats-py and msgpack.

python subscribe.py nats://127.0.0.1:4222

If the broker has a token, set PUZZLEBUS_NATS_TOKEN. A user and a password go in the address.
"""

import asyncio
import os
import sys
from contextlib import suppress

import msgpack
import nats


async def main(url: str) -> None:
    token = os.environ.get("PUZZLEBUS_NATS_TOKEN")
    broker = await nats.connect(
        url, token=token, inbox_prefix="_LISTENER", max_reconnect_attempts=-1
    )
    # The broker remembers, under the durable name, which events have been acknowledged.
    ends = await broker.jetstream().pull_subscribe(
        "puzzlebus.jobs.*.*.end", durable="my-app", stream="PUZZLEBUS_JOBS"
    )
    while True:
        with suppress(TimeoutError):
            (message,) = await ends.fetch(1, timeout=2)
            end = msgpack.unpackb(message.data)
            print(end["id"], end["kind"], end["state"], repr(end["label"]), flush=True)
            await message.ack_sync()


asyncio.run(main(*sys.argv[1:]))
