"""Two pictures on one wall, any two faces, and any pattern from any cube.

The figures on how walls look are floors. Judge by the sheet that this writes in build/sheets.
"""

import asyncio
import json
import os
import signal
import statistics
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

from bench import looks, mosaic, walls
from bench.measuring import command, corpus, one_core, report, timed
from bench.scale import deployed
from puzzlebus import Client, solve
from puzzlebus.messages import MosaicRequest, PatternRequest
from tests import published
from tests.cubes import scramble
from tests.harness import EXAMPLES
from tests.walls import rows_of

WALL, CUBES = MosaicRequest(cubes="22x27"), 22 * 27
WHOLE = 0, 0, 1, 1
UNCROPPED = MosaicRequest(cubes=WALL.cubes, crop=WHOLE, back_crop=WHOLE)
FRONT, BACK = EXAMPLES / "portrait.jpg", EXAMPLES / "cat.jpg"
SCRAMBLES = 30


def portraits(folder: Path) -> None:
    """Each of the portraits once, behind or before the next."""
    faces = json.loads((folder / "faces.json").read_text())
    names, kept, fidelities, turns, seconds, sheet = list(faces), [], [], [], [], []
    for pair in zip(names[::2], names[1::2], strict=True):
        taken, wall = timed(
            lambda p=pair: solve(UNCROPPED, picture=folder / p[0], back=folder / p[1])
        )
        seconds.append(taken)
        turns.append(wall.total_moves / CUBES)
        sides = [looks.painted(rows_of(wall.model_dump(), side)) for side in ("front", "back")]
        for name, side in zip(pair, sides, strict=True):
            alone, face = walls.make(folder / name, cubes=WALL.cubes, crop=WHOLE), faces[name]
            ours, own = (looks.features(alone.small, made, face) for made in (side, alone.wall))
            kept.append(ours / own)
            fidelities.append(looks.fidelity(alone.small, side, face))
        sheet.append(tuple(sides))
    walls.write_sheet("pairs", sheet, 6, 264)
    work = f"{len(turns)} pairs of portraits"
    figure = f"{np.mean(kept):.0%}, at least {min(kept):.0%}"
    report(f"{work}, features kept", figure, "85%", min(kept) >= 0.85)
    figure = f"{np.mean(fidelities):.3f}, at least {min(fidelities):.3f}"
    report(f"{work}, fidelity", figure, "0.8", min(fidelities) >= 0.8)
    figure = f"{np.mean(turns):.2f}, at most {max(turns):.2f}"
    report(f"{work}, turns a cube", figure, "7.5", max(turns) <= 7.5)
    ours, theirs = statistics.median(seconds), mosaic.rival(CUBES)
    figure = f"{ours:.1f} s to kociemba's {theirs:.1f} s, {ours / theirs:.2f} times"
    report(f"{work}, median time", figure, "4", ours <= 4 * theirs)


def proven_pairs() -> None:
    rows = published.table("front-and-back")
    requests = [PatternRequest(pattern=row["front"], back=row["back"]) for row in rows]
    runs = [timed(lambda r=request: solve(r)) for request in requests]
    lengths = [len(cube.moves.split()) for _, cube in runs]
    equal = sum(length == int(row["turns"]) for length, row in zip(lengths, rows, strict=True))
    median, slowest = np.percentile([seconds for seconds, _ in runs], (50, 100))
    figure = f"{equal} of {len(rows)} equal, median {median:.2f} s, slowest {slowest:.1f} s"
    report("Proven pairs", figure, "all, 2 s", equal == len(rows) and median <= 2)


def from_scrambles(sides: int, most_turns: int, limit: float) -> None:
    rng, seconds, lengths = np.random.default_rng(sides), [], []
    for seed in range(SCRAMBLES):
        pattern = "".join(rng.choice(list("WYORGB"), 9))
        request = PatternRequest(pattern=pattern, sides=sides, start=scramble(30, seed))
        taken, cube = timed(lambda r=request: solve(r))
        assert cube.optimal
        seconds.append(taken)
        lengths.append(len(cube.moves.split()))
    figure = (
        f"{np.mean(lengths):.1f} turns, at most {max(lengths)}; "
        f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s"
    )
    met = max(lengths) <= most_turns and max(seconds) <= limit
    report(f"{SCRAMBLES} scrambled cubes, sides {sides}", figure, f"the fewest, {limit} s", met)


def wall_after_wall() -> None:
    old = solve(WALL, picture=FRONT)
    alone = solve(WALL, picture=BACK)
    seconds, new = timed(lambda: solve(WALL, picture=BACK, after=old.model_dump_json().encode()))
    by_way_of_solved = old.total_moves + alone.total_moves
    figure = (
        f"{new.total_moves / CUBES:.2f} turns to {by_way_of_solved / CUBES:.2f}, in {seconds:.1f} s"
    )
    report("The cat after the portrait, beside undoing and building", figure)


async def served() -> None:
    async def wall_seconds() -> float:
        started = time.perf_counter()
        await client.solve(WALL, picture=FRONT, back=BACK)
        return time.perf_counter() - started

    with deployed("image", "cube") as server:
        front, back = (
            server.api("POST", "pictures", file.read_bytes()).json["picture"]
            for file in (FRONT, BACK)
        )
        call = {"picture": front, "back": back, "cubes": WALL.cubes}
        server.api("POST", "calls/preview", call)  # This one finds the subjects.
        slowest = max(timed(lambda: server.api("POST", "calls/preview", call))[0] for _ in range(5))
        report("A draft of both sides, slowest of 5", f"{slowest:.2f} s", "2 s", slowest <= 2)
        async with Client(server.url) as client:
            await wall_seconds()
            one = statistics.median([await wall_seconds() for _ in range(3)])
            second = server.worker("cube")
            await wall_seconds()
            two = statistics.median([await wall_seconds() for _ in range(3)])
            second.stop(signal.SIGTERM)
    figure = f"{one:.1f} s with one, {two:.1f} s with two, {one / two:.2f}x"
    report("Cube workers", figure, "1.7x", one >= 1.7 * two)


def first_use() -> None:
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, PUZZLEBUS_CACHE=cache):
        seconds, peak = command("mosaic", FRONT, "--back", BACK, "--cubes", "1x1", "--json", runs=1)
        size = sum(file.stat().st_size for file in Path(cache).rglob("*.table")) / 1e6
    figure = f"{size:.0f} MB, built in {seconds:.0f} s with {peak:.0f} MB of memory"
    report("The table", figure, "1 GB, 180 s", size < 1000 and seconds < 180)


def main() -> None:
    solve(MosaicRequest(cubes="2x2"), picture=FRONT, back=BACK)  # Compiles, and builds the table.
    with one_core():
        portraits(corpus() / "pictures" / "portraits")
        proven_pairs()
        from_scrambles(1, 8, 1)
        from_scrambles(2, 15, 10)
        wall_after_wall()
        first_use()
    asyncio.run(served())
