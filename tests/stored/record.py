"""Records what a release leaves on its broker: `python -m tests.stored.record RELEASE FILE`."""

import asyncio
import hashlib
import sys
import tempfile
from pathlib import Path

from PIL import Image

from puzzlebus import Client
from tests import stored
from tests.harness import EXAMPLES, Deployment, altered, http
from tests.walls import encoded, keep_wall, random_wall

PATTERN = {"kind": "pattern", "pattern": "WYOBRGYWO"}
COUNT = {"kind": "edges", "input": (EXAMPLES / "edges.txt").read_text(), "count": True}
STOPS_AFTER_TWO_PARTS = """
import itertools, os
from nats.aio.msg import Msg
usual, acks = Msg.ack, itertools.count()
Msg.ack = lambda message: usual(message) if next(acks) < 2 else os._exit(0)
"""


def submit(deployment, body, wall=None, key=None):
    upload = deployment.api("POST", "pictures", wall).json if wall else {}
    headers = {"Idempotency-Key": key} if key else {}
    return deployment.api("POST", "jobs", body | upload, headers).json["id"]


def submit_with_keys(deployment, picture):
    return [
        submit(deployment, PATTERN, key="pattern"),
        submit(deployment, {"kind": "mosaic"}, picture, key="wall"),
    ]


async def story(client, job):
    """A digest of its events, which may be megabytes long."""
    events = [event.model_dump_json() async for event in client.stream(job)]
    return hashlib.sha256("".join(events).encode()).hexdigest()


def _kept_wall(deployment):
    if b"/walls" not in http("GET", f"{deployment.url}/openapi.json").body:
        return None
    keys = keep_wall(deployment, builders=2)
    wall = f"walls/{keys['builder']}"
    assert deployment.api("POST", f"{wall}/builders", {"phone": "a"}).status == 200
    assert deployment.api("PUT", f"{wall}/cubes/1/1", {"placed": True}).status < 300
    return keys, deployment.api("GET", f"walls/{keys['organiser']}").json


async def record(deployment, release, file):
    def released(source=""):
        paths = [str(path) for path in (release, *release.glob("services/*"))]
        return altered(f"import sys; sys.path[:0] = {paths}\n{source}")

    deployment.broker()
    image, cube = (deployment.worker(name, program=released()) for name in ("image", "cube"))
    gateway = deployment.gateway(program=released())
    too_large_for_a_message = encoded(Image.new("RGB", (300, 240), "white"))
    facts = {"picture": random_wall(1, 1), "kept": _kept_wall(deployment)}
    facts["keyed"] = submit_with_keys(deployment, facts["picture"])
    facts["small"] = submit(deployment, {"kind": "mosaic"}, random_wall(3, 2))
    facts["large"] = submit(
        deployment, {"kind": "mosaic", "cubes": "100x80"}, too_large_for_a_message
    )
    cancelled = submit(deployment, {"kind": "slide-shuffle"})
    async with Client(deployment.url) as client:
        await client.cancel(cancelled)
        ended = [*facts["keyed"], facts["small"], facts["large"], cancelled]
        facts["stories"] = {job: await story(client, job) for job in ended}
        facts["statuses"] = {job: deployment.api("GET", f"jobs/{job}").json for job in ended}
        facts["moves"] = await client.file(facts["small"], "moves.txt")

    cube.stop()
    facts["half a wall"] = submit(
        deployment, {"kind": "mosaic", "solver": "kociemba"}, random_wall(6, 5)
    )
    facts["half a count"] = submit(deployment, COUNT)
    for service in ("cube", "tiling"):
        worker = deployment.worker(service, program=released(STOPS_AFTER_TWO_PARTS))
        assert worker.popen.wait(200) == 0
    facts["queued"] = submit(deployment, PATTERN)
    for process in (image, gateway):
        process.stop()
    await stored.save(deployment.nats_url, file, facts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Deployment(folder, **stored.DECADES) as running:
        asyncio.run(record(running, Path(sys.argv[1]).resolve(), sys.argv[2]))
