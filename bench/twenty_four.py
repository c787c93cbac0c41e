"""Korf and Felner's 24-puzzles, with their published lengths as the rival."""

import statistics

from bench.measuring import corpus, one_core, report, timed
from puzzlebus import solve
from puzzlebus.messages import SlideRequest
from puzzlebus.runtime import machine
from puzzlebus.runtime.work import Detached
from puzzlebus_tiling.sliding import databases
from puzzlebus_tiling.sliding.puzzle import Puzzle
from tests.tables import rows

EASIEST = 38, 40, 25, 32, 44


def main(step: int = 1) -> None:
    boards = rows(corpus() / "sliding/korf-felner-50.tsv")
    seconds, _ = timed(lambda: databases.load(Puzzle(5, 5, tuple(range(25)), 0), True, Detached()))
    megabytes = sum(f.stat().st_size for f in machine.cache_folder().glob("slide-5x5*")) / 1e6
    report("Databases", f"{megabytes:.0f} MB, ready in {seconds:.0f} s", "1 GB", megabytes < 1000)

    total = 0.0
    for row in (boards[number - 1] for number in EASIEST):
        request = SlideRequest(input=row["board"], goal="blank-first", optimal=True)
        seconds, answer = timed(lambda r=request: solve(r))
        assert (answer.length, answer.optimal) == (int(row["length"]), True)
        report(f"Number {row['number']}", f"{seconds:.0f} s, {answer.nodes:,} nodes")
        total += seconds
    report("All five, on two cores", f"{total:.0f} s", "600 s", total <= 600)

    times, excess = [], []
    with one_core():
        for row in boards[::step]:
            request = SlideRequest(input=row["board"], goal="blank-first")
            seconds, answer = timed(lambda r=request: solve(r))
            times.append(seconds)
            excess.append(answer.length / int(row["length"]) - 1)
    figure = f"{statistics.mean(excess):.1%} over the shortest, in at most {max(times):.1f} s"
    met = statistics.mean(excess) <= 0.1 and max(times) <= 5
    report(f"{len(times)} boards with no proof", figure, "10%, 5 s", met)
