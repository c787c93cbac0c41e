"""Sliding tiles, on Korf's 100 boards, beside PyPI's `slidingpuzzle`, on one core."""

import os
import statistics
import tempfile
import time
from pathlib import Path

from bench.measuring import corpus, one_core, report, timed
from puzzlebus import solve
from puzzlebus.messages import SlideRequest, SlideResult
from puzzlebus_tiling.sliding.puzzle import distances, neighbours
from tests.tables import rows


def ours(state: str) -> tuple[float, SlideResult]:
    return timed(lambda: solve(SlideRequest(input=state, goal="blank-first")))


def plain_python(state: str, bound: int, seconds: float) -> float:
    """Nodes a second of IDA* on the Manhattan distance, as one would first write it."""
    board, far, beside = list(map(int, state.split())), distances(4, 4), neighbours(4, 4)
    nodes, started = 0, time.perf_counter()

    def search(blank: int, before: int, left: int, h: int) -> None:
        nonlocal nodes
        for cell in beside[blank]:
            if cell != before and (nodes % 1000 or time.perf_counter() < started + seconds):
                nodes, tile = nodes + 1, board[cell]
                if (after := h + far[blank][tile] - far[cell][tile]) < left:
                    board[blank] = tile
                    search(cell, blank, left - 1, after)
                    board[cell] = tile

    search(board.index(0), -1, bound, sum(far[cell][t] for cell, t in enumerate(board) if t))
    return nodes / (time.perf_counter() - started)


def rival(state: str) -> float:
    import slidingpuzzle

    # Its goal has the blank last: the same board, turned half round and renamed.
    tiles = [-int(tile) % 16 for tile in reversed(state.split())]
    return timed(lambda: slidingpuzzle.search(slidingpuzzle.from_iter(4, 4, tiles), "a*"))[0]


def main() -> None:
    korf = rows(corpus() / "sliding/korf100.tsv")
    easiest = korf[78]["state"]
    with one_core(), tempfile.TemporaryDirectory() as cache:
        os.environ["PUZZLEBUS_CACHE"] = cache
        seconds, _ = ours(easiest)
        megabytes = sum(file.stat().st_size for file in Path(cache).iterdir()) / 1e6
        figure, met = f"{megabytes:.0f} MB in {seconds:.0f} s", megabytes < 200 and seconds < 120
        report("Databases", figure, "200 MB, 120 s", met)
        times, answers = zip(*(ours(row["state"]) for row in korf), strict=True)
        right = sum(a.length == int(row["optimal"]) for a, row in zip(answers, korf, strict=True))
        report("At their published length", f"{right}, in {sum(times):.1f} s", "100", right == 100)
        nodes = statistics.mean(answer.nodes for answer in answers)
        report("Mean nodes", f"{nodes:,.0f}", "1,000,000", nodes <= 1e6)
        rate, plain = 100 * nodes / sum(times), plain_python(korf[0]["state"], 57, 3)
        figure = f"{rate / 1e6:.0f} million; plain Python {plain / 1e6:.1f} million"
        report("Nodes a second", figure, "15 million", rate >= 15e6)
        mine, theirs = statistics.median(ours(easiest)[0] for _ in range(9)), rival(easiest)
        figure = f"{1000 * mine:.1f} ms against {theirs:.0f} s, {theirs / mine:,.0f}x"
        report("Number 79", figure, "1,000x", theirs >= 1000 * mine)
        seconds, _ = timed(
            lambda: solve(SlideRequest(input=easiest, goal="blank-first", largest_tables=True))
        )
        times, answers = zip(*(ours(row["state"]) for row in korf), strict=True)
        assert [answer.length for answer in answers] == [int(row["optimal"]) for row in korf]
        nodes = statistics.mean(answer.nodes for answer in answers)
        figure = f"built in {seconds:.0f} s; {nodes:,.0f} nodes, {sum(times):.1f} s for all"
        report("The 7-8 databases", figure, "40,000", nodes <= 40_000)
        del os.environ["PUZZLEBUS_CACHE"]
