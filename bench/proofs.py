"""Proving cubes of 18 face turns, with the large table and with the largest, on one core."""

import statistics

from bench.measuring import corpus, one_core, report, timed
from puzzlebus import solve
from puzzlebus.messages import CubeRequest
from puzzlebus.runtime.work import Detached
from puzzlebus_cube.whole import pruning
from tests.tables import rows


def main(sizes: tuple[str, ...] = ("large", "largest")) -> None:
    known = rows(corpus() / "cube/known-lengths.tsv")
    cubes = [row["facelets"] for row in known if row["htm"] == "18"][:10]
    with one_core():
        for size in sizes:
            seconds, (_, table) = timed(lambda s=size: pruning.load("htm", s, Detached()))
            report(
                f"The {size} table",
                f"{table.entries.nbytes / 1e6:.0f} MB, ready in {seconds:.0f} s",
            )
            times = []
            for cube in cubes:
                request = CubeRequest(input=cube, optimal=True, largest_tables=size == "largest")
                seconds, answer = timed(lambda r=request: solve(r))
                assert (answer.length, answer.optimal) == (18, True)
                times.append(seconds)
            each = " ".join(f"{seconds:.0f}" for seconds in times)
            report(f"Ten cubes, {size} table", f"mean {statistics.mean(times):.1f} s ({each})")
