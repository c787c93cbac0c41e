"""Mosaics, beside `kociemba.solve` on as many random two-sided cubes."""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

import kociemba
import numpy as np
from PIL import Image

from bench.measuring import command, report, timed
from puzzlebus import Client
from puzzlebus.messages import MosaicRequest
from puzzlebus_cube.geometry import FACES
from puzzlebus_cube.patterns import completion, numbering
from tests.harness import EXAMPLES, Deployment
from tests.walls import random_wall

CUBES = 5000


def rival() -> float:
    numbers = np.random.default_rng(0).integers(1, numbering.COUNT, size=CUBES, dtype=np.int32)
    cubes = ["".join(FACES[f] for f in completion.complete(p)) for p in numbering.pattern(numbers)]
    kociemba.solve(cubes[0])
    return timed(lambda: [kociemba.solve(cube) for cube in cubes])[0]


async def served(url: str, picture: bytes) -> float:
    async with Client(url) as client:
        started = time.perf_counter()
        events = [
            e async for e in client.stream(await client.submit(MosaicRequest(), picture=picture))
        ]
        seconds = time.perf_counter() - started
    assert sum(len(e.data["cubes"]) for e in events if e.type == "part") == CUBES
    return seconds


def previews(server: Deployment) -> None:
    picture = server.api("POST", "pictures", (EXAMPLES / "cat.jpg").read_bytes()).json["picture"]
    calls = ({"picture": picture, "brightness": 1 + step / 100} for step in range(20))
    slowest = max(timed(lambda: server.api("POST", "calls/preview", call))[0] for call in calls)  # noqa: B023
    report(
        "Preview of 600 cubes, slowest of 20", f"{1000 * slowest:.0f} ms", "200 ms", slowest < 0.2
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "5k.png").write_bytes(random_wall(100, 50))
        (folder / "50k.png").write_bytes(random_wall(250, 200))
        seconds, memory = command("mosaic", folder / "5k.png", "--json")
        large, _ = command("mosaic", folder / "50k.png", "--json")
        with Deployment(folder) as server:
            server.everything(["image", "cube"])
            runs = [asyncio.run(served(server.url, random_wall(100, 50))) for _ in range(8)]
            previews(server)
        exif = Image.Exif()
        exif[0x0112] = 6
        Image.open(EXAMPLES / "cat.jpg").resize((8000, 6000)).save(folder / "phone.jpg", exif=exif)
        _, peak = command("mosaic", folder / "phone.jpg", "--json", runs=1)
    report("48-megapixel photo", f"{peak:.0f} MB", "600 MB", peak < 600)
    report(
        "50,000 cubes",
        f"{large:.2f} s, {large / seconds:.1f} times 5,000",
        "12",
        large <= 12 * seconds,
    )
    theirs, ours = rival(), statistics.median(runs[1:])
    report("kociemba, 5,000 cubes", f"{theirs:.0f} s")
    met = theirs >= 100 * seconds and memory < 300
    report(
        "Whole command",
        f"{seconds:.2f} s, {theirs / seconds:.0f}x, {memory:.0f} MB",
        "100x, 300 MB",
        met,
    )
    figure = f"{ours:.3f} s, {theirs / ours:.0f}x (first run {runs[0]:.3f} s)"
    report("Through a server", figure, "200x", theirs >= 200 * ours)
