"""Mosaics, beside `kociemba.solve` on as many random two-sided cubes."""

import asyncio
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

import kociemba
import numpy as np
from PIL import Image

from bench.measuring import command, report, timed
from puzzlebus import Client
from puzzlebus.geometry import FACES
from puzzlebus.messages import MosaicRequest
from puzzlebus_cube.patterns import completion, numbering
from tests.harness import EXAMPLES, Deployment
from tests.walls import random_wall

CUBES = 5000
PORTRAIT = EXAMPLES / "portrait.jpg"
SHAPES = ("100x100", "316x316"), ("1x10000", "1x100000"), ("10000x1", "100000x1")


def rival(count: int = CUBES) -> float:
    numbers = np.random.default_rng(0).integers(1, numbering.COUNT, size=count, dtype=np.int32)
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


def previews(server: Deployment, subject: str, limit: float) -> None:
    picture = server.api("POST", "pictures", PORTRAIT.read_bytes()).json["picture"]
    server.api("POST", "calls/preview", {"picture": picture})  # This one finds the subject.

    def seconds(simplify: float) -> float:
        call = {"picture": picture, "subject": subject, "simplify": simplify}
        taken, answer = timed(lambda: server.api("POST", "calls/preview", call))
        assert answer.json["subject"] == subject
        return taken

    slowest = max(seconds(step / 20) for step in range(1, 21))
    work, figure = f"Preview of a {subject}, slowest of 20", f"{1000 * slowest:.0f} ms"
    report(work, figure, f"{1000 * limit:.0f} ms", slowest < limit)


def photographs(folder: Path) -> None:
    for subject in ("portrait", "scene"):
        seconds, _ = command("mosaic", PORTRAIT, "--subject", subject, "--out", folder / "wall")
        report(f"Whole command, a {subject} with its files", f"{seconds:.2f} s", "4 s", seconds < 4)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(EXAMPLES / "cat.jpg").resize((8000, 6000)).save(folder / "phone.jpg", exif=exif)
    seconds, peak = command("mosaic", folder / "phone.jpg", "--json", runs=1)
    report("48-megapixel photo", f"{seconds:.1f} s, {peak:.0f} MB", "600 MB", peak < 600)


def shapes() -> None:
    """Ten times the cubes, in any shape, may take twelve times as long."""
    for subject, sizes in product(("portrait", "scene"), SHAPES):
        (small, _), (large, peak) = (
            command("mosaic", PORTRAIT, "--subject", subject, "--cubes", cubes, "--json", runs=1)
            for cubes in sizes
        )
        figure = f"{large:.1f} s, {large / small:.1f} times {sizes[0]}, {peak:.0f} MB"
        report(
            f"A {subject} of {sizes[1]}", figure, "12, 600 MB", large <= 12 * small and peak < 600
        )


def vast_files(folder: Path) -> None:
    """A wall one cube high has the most pages."""
    seconds, peak = command("mosaic", PORTRAIT, "--cubes", "100000x1", "--out", folder, runs=1)
    report("100000x1 with its files", f"{seconds:.0f} s, {peak:.0f} MB", "600 MB", peak < 600)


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
            previews(server, "portrait", 0.3)
            previews(server, "scene", 0.6)
        photographs(folder)
        vast_files(folder / "vast")
    shapes()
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
