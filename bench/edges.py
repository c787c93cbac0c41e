"""Edge matching: the backtracker's rate, the fill orders, and scores on Eternity II."""

import random
import statistics
import time
from collections import defaultdict

from bench.measuring import corpus, one_core, report, timed
from puzzlebus import solve
from puzzlebus.messages import EdgesRequest
from puzzlebus_tiling.edges import orders, plan, reading
from puzzlebus_tiling.edges.backtracker import Backtracker
from puzzlebus_tiling.edges.puzzle import Puzzle

STARTER = "139:I8:0"
SEEDS = range(3)


def plain_python(puzzle: Puzzle, seconds: float) -> float:
    """Placements a second of the same row scan, with the same index, as one would first write it."""
    index, width = defaultdict(list), puzzle.width
    for tile, (north, east, south, west) in enumerate(puzzle.colours.tolist()):
        index[north, west, east == 0, south == 0].append((tile // 4, east, south))
    used, souths, placements, end = set(), [0] * width, 0, time.monotonic() + seconds

    def fill(square: int, west: int) -> None:
        nonlocal placements
        row, column = divmod(square, width)
        north = souths[column]
        for piece, east, south in index[north, west, column == width - 1, row == width - 1]:
            if piece not in used and (placements % 1000 or time.monotonic() < end):
                placements += 1
                used.add(piece)
                souths[column] = south
                fill(square + 1, east)
                used.remove(piece)
        souths[column] = north

    fill(0, 0)
    return placements / seconds


def rate(text: str) -> None:
    puzzle = reading.with_clues(reading.piece_file(text, None), [STARTER])
    search = Backtracker(plan.make(puzzle, orders.fill_order(puzzle, "rows"), 0))
    search.advance(1)
    ours = 10**8 / statistics.median(timed(lambda: search.advance(10**8))[0] for _ in range(5))
    plain = plain_python(puzzle, 3)
    figure = (
        f"{ours / 1e6:.0f} million; plain Python {plain / 1e6:.1f} million, {ours / plain:.0f}x"
    )
    report("Placements a second", figure, "30 million", ours >= 30e6)


def fill_orders() -> None:
    for size, clues in (("04x04", []), ("05x05", []), ("06x06", []), ("06x06", ["32:B4:1"])):
        text = (corpus() / f"edges/benchmarks/brendan-set1-{size}.txt").read_text()
        for order in ("rows", "checkpoints", "spiral"):
            answer = solve(
                EdgesRequest(input=text, count=True, order=order, clue=clues, seconds=20)
            )
            figure = f"{answer.placements:,} placements, {answer.count} solutions"
            report(" ".join([size, *clues, order]), figure + ", unfinished" * (not answer.complete))


def renamed(text: str, seed: int) -> str:
    names = [0, *random.Random(seed).sample(range(1, 23), 22)]
    header, *pieces = text.splitlines()
    return "\n".join([header, *(" ".join(str(names[int(c)]) for c in p.split()) for p in pieces)])


def main() -> None:
    text = (corpus() / "edges/e2-pieces.txt").read_text()
    with one_core():
        rate(text)
    fill_orders()
    for name, files in (
        ("", [text] * len(SEEDS)),
        (", renamed", [renamed(text, s) for s in SEEDS]),
    ):
        scores = [
            solve(EdgesRequest(input=file, clue=[STARTER], seconds=60, seed=seed)).score
            for seed, file in zip(SEEDS, files, strict=True)
        ]
        median = statistics.median(scores)
        report(f"Eternity II in 60 s{name}", f"median {median} of {scores}", "456", median >= 456)
