"""The published packing counts that are too slow for the tests, on one core."""

import json

from bench.measuring import corpus, one_core, report, timed
from puzzlebus import solve
from puzzlebus.messages import PackRequest
from tests.packings import known_board


@one_core()
def main() -> None:
    puzzles = json.loads((corpus() / "packing/known-counts.json").read_text())["puzzles"]
    for name in ("pentomino-3x4x5", "tetris-cube", "bedlam"):
        known = puzzles[name]
        request = PackRequest(input=known_board(known), pieces=known["pieces"], count=True)
        seconds, answer = timed(lambda r=request: solve(r))
        figure = f"{answer.count:,} in {seconds:.0f} s"
        report(name, figure, f"{known['raw']:,}", answer.count == known["raw"])
