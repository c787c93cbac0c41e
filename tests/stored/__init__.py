"""A broker's whole content, saved to a file and put back."""

import json
import lzma
from base64 import b64decode
from pathlib import Path

import msgpack
import nats

FOLDER = Path(__file__).parent
DECADES = {"retention_seconds": 100 * 365 * 86400, "job_seconds": 50 * 365 * 86400}
"""A job's id holds its date, so the settings must let the recorded ones live on."""


async def _ask(connection, subject, body=None):
    reply = await connection.request(f"$JS.API.{subject}", json.dumps(body or {}).encode(), 10)
    return json.loads(reply.data)


async def save(url, file, facts):
    streams = []
    async with await nats.connect(url) as connection:
        for stream in (await _ask(connection, "STREAM.LIST"))["streams"]:
            name, state = stream["config"]["name"], stream["state"]
            consumers = (await _ask(connection, f"CONSUMER.LIST.{name}"))["consumers"]
            durable = [each["config"] for each in consumers if "durable_name" in each["config"]]
            found = [
                await _ask(connection, f"STREAM.MSG.GET.{name}", {"seq": seq})
                for seq in range(state["first_seq"], state["last_seq"] + 1)
            ]
            messages = [_unpacked(each["message"]) for each in found if "message" in each]
            streams.append([stream["config"], durable, messages])
    Path(file).write_bytes(lzma.compress(msgpack.packb([streams, facts])))


def _unpacked(message):
    lines = b64decode(message.get("hdrs", "")).decode().splitlines()[1:]
    headers = dict(line.split(": ", 1) for line in lines if line and "Nats-Expected" not in line)
    return message["subject"], b64decode(message.get("data", "")), headers


async def load(url, name):
    """Fills an empty broker. Returns the facts that were saved with the content."""
    streams, facts = msgpack.unpackb(lzma.decompress((FOLDER / name).read_bytes()))
    async with await nats.connect(url, max_reconnect_attempts=-1, reconnect_time_wait=0.1) as link:
        for config, consumers, messages in streams:
            stream = config["name"]
            assert "error" not in await _ask(link, f"STREAM.CREATE.{stream}", config)
            for subject, body, headers in messages:
                await link.jetstream().publish(subject, body, headers=headers or None)
            for consumer in consumers:
                subject = f"CONSUMER.DURABLE.CREATE.{stream}.{consumer['durable_name']}"
                made = await _ask(link, subject, {"stream_name": stream, "config": consumer})
                assert "error" not in made
    return facts
