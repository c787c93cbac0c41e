"""Short solutions of random cubes, beside `kociemba`, on one core."""

import statistics

import kociemba

from bench.measuring import one_core, report, timed
from puzzlebus import solve
from puzzlebus.geometry import FACES, SOLVED
from puzzlebus.messages import CubeRequest
from puzzlebus_cube.whole import notation
from tests.cubes import scramble

COUNT = 200


def ours(cubes: list[str], **options: object) -> tuple[float, float]:
    """The mean seconds and turns."""
    solve(CubeRequest(input=cubes[0], **options))
    seconds, answers = timed(lambda: [solve(CubeRequest(input=c, **options)) for c in cubes])
    return seconds / len(cubes), statistics.mean(answer.length for answer in answers)


def main(count: int = COUNT) -> None:
    scrambles = (scramble(100 + seed % 2, seed) for seed in range(COUNT))
    cubes = ["".join(FACES[f] for f in SOLVED[notation.permutation(moves)]) for moves in scrambles]
    with one_core():
        kociemba.solve(cubes[0])
        total, theirs = timed(lambda: [len(kociemba.solve(cube).split()) for cube in cubes])
        report("kociemba", f"{statistics.mean(theirs):.2f} turns in {1000 * total / COUNT:.0f} ms")
        seconds, turns = ours(cubes, fast=True)
        figure = f"{turns:.2f} turns in {1000 * seconds:.0f} ms, {total / COUNT / seconds:.2f}x"
        report("Fast", figure, "19.3, 1x", turns <= 19.3 and seconds <= total / COUNT)
        seconds, turns = ours(cubes, fast=True, metric="qtm")
        report("Fast, in quarter turns", f"{turns:.2f} turns in {1000 * seconds:.0f} ms")
        seconds, turns = ours(cubes[:count])
        report(
            f"By default, {count} cubes",
            f"{turns:.2f} turns in {seconds:.1f} s",
            "18.3",
            turns <= 18.3,
        )
