"""Scaling out, fairness, many clients and flat memory, with real processes on loopback."""

import asyncio
import base64
import os
import signal
import socket
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.measuring import report
from puzzlebus import Client
from puzzlebus.messages import MosaicRequest, PatternRequest
from tests.harness import Deployment, Process, http
from tests.walls import random_wall

SLOW, PATTERN = MosaicRequest(solver="kociemba"), PatternRequest(pattern="WYOBRGYWO")


@contextmanager
def deployed(*services: str) -> Iterator[Deployment]:
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as deployment:
        yield deployment.everything(services)


def processor_seconds(process: Process) -> float:
    fields = Path(f"/proc/{process.popen.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


async def wall_seconds(client: Client) -> float:
    started = time.perf_counter()
    assert len((await client.solve(SLOW, picture=random_wall(20, 20))).cubes) == 400
    return time.perf_counter() - started


async def two_workers() -> None:
    with deployed("image", "cube") as server:
        async with Client(server.url) as client:
            await client.solve(SLOW, picture=random_wall(3, 2))
            ones, twos = [], []
            for _ in range(3):
                ones.append(await wall_seconds(client))
                second = server.worker("cube")
                await client.solve(SLOW, picture=random_wall(6, 4))
                twos.append(await wall_seconds(client))
                second.stop(signal.SIGTERM)
            one, two = statistics.median(ones), statistics.median(twos)
            figure = f"{one:.1f} s with one, {two:.1f} s with two, {one / two:.2f}x"
            report("400 kociemba cubes", figure, "1.7x", one >= 1.7 * two)

            job = await client.submit(SLOW, picture=random_wall(100, 50))
            await anext(event async for event in client.stream(job) if event.type == "part")
            waits = []
            for _ in range(30):
                started = time.perf_counter()
                await client.solve(PATTERN)
                waits.append(time.perf_counter() - started)
            figure = f"median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s"
            report("A pattern behind 5,000 cubes", figure, "1 s", max(waits) < 1)


def deaf_client(url: str, job: str) -> socket.socket:
    """Opens a websocket, and never reads."""
    deaf = socket.socket()
    deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    deaf.connect(("127.0.0.1", int(url.rpartition(":")[2])))
    deaf.sendall(
        f"GET /api/v1/jobs/{job}/events HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\n"
        f"Connection: Upgrade\r\nSec-WebSocket-Key: {base64.b64encode(bytes(16)).decode()}\r\n"
        "Sec-WebSocket-Version: 13\r\n\r\n".encode()
    )
    return deaf


async def many_clients() -> None:
    async def follow(client: Client, job: str) -> int:
        events = [event async for event in client.stream(job)]
        assert [event.seq for event in events] == list(range(1, len(events) + 1))
        assert events[-1].type == "done"
        return len(events)

    with deployed("image", "cube") as server:
        gateways = [server.processes[-1], server.gateway()]
        async with Client(gateways[0].url) as one, Client(gateways[1].url) as other:

            async def crowd(request: MosaicRequest) -> tuple[float, int]:
                started = time.perf_counter()
                jobs = [await one.submit(request, picture=random_wall(10, 6)) for _ in range(4)]
                clients = [follow(c, job) for c in (one, other) for job in jobs for _ in range(25)]
                frames = sum(await asyncio.gather(*clients))
                return time.perf_counter() - started, frames

            await crowd(SLOW)
            costly = [*gateways, server.processes[0]]
            before = list(map(processor_seconds, costly))
            alone, frames = await crowd(SLOW)
            *ours, broker = (processor_seconds(p) - b for p, b in zip(costly, before, strict=True))
            report("200 clients, 2 gateways", f"{frames:,} frames, all in order, in {alone:.1f} s")
            costs = (
                f"{1000 * sum(ours) / frames:.2f} ms of a gateway, {1000 * broker / frames:.2f} ms"
            )
            report("A frame, with its waiting", f"{costs} of the broker")

            large = await one.submit(MosaicRequest(), picture=random_wall(400, 250))
            await follow(one, large)
            without, beside, growth = [], [], []
            for _ in range(5):
                without.append((await crowd(MosaicRequest()))[0])
                memory = gateways[0].megabytes
                with deaf_client(gateways[0].url, large):
                    await asyncio.sleep(1)  # Its socket fills.
                    growth.append(gateways[0].megabytes - memory)
                    beside.append((await crowd(MosaicRequest()))[0])
            usual, slowed, grown = map(statistics.median, (without, beside, growth))
            report(
                "Beside one that never reads",
                f"{slowed:.2f} s, against {usual:.2f} s; {grown:.1f} MB more, with 14 MB unread",
                "no slower, no growth",
                slowed < 1.2 * usual and grown < 3,
            )


async def many_jobs() -> None:
    with deployed("cube") as server:
        broker, worker, gateway = server.processes
        async with Client(server.url) as client:

            async def jobs(count: int) -> None:
                for _ in range(count // 10):
                    await asyncio.gather(*(client.solve(PATTERN) for _ in range(10)))

            await jobs(2000)  # The gateway's heap grows until its full collections set in.
            before = [(p.megabytes, processor_seconds(p)) for p in server.processes]
            await jobs(1000)
        assert b"puzzlebus_websockets 0.0" in http("GET", f"{server.url}/metrics").body
        names = {broker: "broker", worker: "worker", gateway: "gateway"}
        for process, (memory, seconds) in zip(server.processes, before, strict=True):
            grown, spent = process.megabytes - memory, processor_seconds(process) - seconds
            figure = f"{memory:.0f} MB {grown:+.1f} MB, {spent:.1f} ms a job"
            # The broker indexes what it stores, until that expires.
            target = "" if process is broker else "under 2 MB more"
            report(f"1,000 jobs, {names[process]}", figure, target, grown < 2)


def main() -> None:
    for measure in (two_workers, many_clients, many_jobs):
        asyncio.run(measure())
