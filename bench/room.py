"""A room at work on one kept wall: builders tap, and viewers follow, through two gateways."""

import asyncio
import json
import random
import tempfile
import time
from itertools import count
from typing import NamedTuple

import aiohttp
import numpy as np

from bench.measuring import report
from puzzlebus import Client
from puzzlebus.supervisor.serving import free_port
from tests.harness import Deployment, http
from tests.walls import keep_wall

COLUMNS, ROWS, BUILDERS = 20, 30, 30
SECONDS_A_CUBE = 1
"""On average. That is some twenty times a beginner's pace."""

Place = tuple[int, int]


class Day(NamedTuple):
    delays: list[float]
    """From a tap to its frame, for every viewer and every tap."""
    is_whole: bool
    """Every viewer got every tap once, and all in one order."""
    messages: int
    """To and from the broker, once everyone was there."""


async def _build(url: str, key: str, builder: int, tapped: dict[Place, float]) -> None:
    """As a phone does: it builds what it holds, and reports each cube without waiting."""
    rng, phone = random.Random(builder), {"phone": f"phone-{builder}"}
    async with (
        Client(url) as client,
        aiohttp.ClientSession(f"{url}/api/v1/walls/{key}/") as session,
    ):

        async def post(route: str, **body: object) -> dict:
            async with session.post(route, json=phone | body, raise_for_status=True) as answer:
                return await answer.json()

        await post("builders", builder=builder)
        holding = asyncio.create_task(post("reports", begun=[]))
        while held := [
            place for place in map(tuple, (await holding)["held"]) if place not in tapped
        ]:
            row, column = place = held[0]
            begun = [{"row": row, "column": column, "step": 1}]
            holding = asyncio.create_task(post("reports", showing=place, begun=begun))
            await asyncio.sleep(rng.uniform(0, 2 * SECONDS_A_CUBE))
            tapped[place] = time.perf_counter()
            await client.place(key, *place)


async def _watch(socket: aiohttp.ClientWebSocketResponse) -> list[tuple[Place, float]]:
    seen = []
    async with socket:
        for seq in count(1):
            frame = json.loads(await socket.receive_str(timeout=30))
            assert frame["seq"] == seq
            if frame["type"] == "finished":
                break
            if frame["type"] == "cube":
                seen.append(((frame["data"]["row"], frame["data"]["column"]), time.perf_counter()))
    return seen


def _messages(monitor: str) -> int:
    counts = http("GET", f"{monitor}/varz").json
    return counts["in_msgs"] + counts["out_msgs"]


async def _day(server: Deployment, urls: list[str], monitor: str, viewers: int) -> Day:
    keys, tapped = keep_wall(server, (COLUMNS, ROWS), BUILDERS), {}
    places = [(row + 1, column + 1) for row in range(ROWS) for column in range(COLUMNS)]
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        route = f"api/v1/walls/{keys['viewer']}/events"
        sockets = [await session.ws_connect(f"{urls[n % 2]}/{route}") for n in range(viewers)]
        before = _messages(monitor)
        watching = asyncio.gather(*map(_watch, sockets))
        shares = [(urls[n % 2], keys["builder"], n + 1) for n in range(BUILDERS)]
        await asyncio.gather(*(_build(*share, tapped) for share in shares))
        seen = await watching
    orders = {tuple(place for place, _ in frames) for frames in seen}
    is_whole = len(orders) == 1 and sorted(orders.pop()) == places
    delays = [at - tapped[place] for frames in seen for place, at in frames]
    return Day(delays, is_whole, _messages(monitor) - before)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as server:
        port = free_port()
        server.broker("-m", port)
        for service in ("image", "cube"):
            server.worker(service)
        urls, monitor = [server.gateway().url for _ in "ab"], f"http://127.0.0.1:{port}"
        few, many = (asyncio.run(_day(server, urls, monitor, viewers)) for viewers in (2, 500))
    median, most, slowest = 1000 * np.percentile(many.delays, (50, 99, 100))
    work = f"{BUILDERS} builders and 500 viewers"
    report(f"{work}, frames", f"{len(many.delays):,}", "every tap, in order", many.is_whole)
    figure = f"median {median:.0f} ms, 99% within {most:.0f} ms, slowest {slowest:.0f} ms"
    report(f"{work}, from tap to frame", figure, "99% within 250 ms", most <= 250)
    figure = f"{many.messages:,} against {few.messages:,}, {many.messages / few.messages:.2f} times"
    report(
        "The broker's messages, with 500 viewers against 2",
        figure,
        "no growth",
        many.messages < 1.1 * few.messages,
    )
