"""Packing, beside PyPI's `xcover`, on one core with start-up left out."""

from collections import Counter
from itertools import combinations

import xcover

from bench.measuring import one_core, report, timed
from puzzlebus import solve
from puzzlebus.messages import PackGenerateRequest, PackRequest
from puzzlebus_tiling.packing import making, reading, solving
from puzzlebus_tiling.packing.cover import Cover
from puzzlebus_tiling.packing.shapes import Puzzle
from tests.harness import EXAMPLES

HEIGHT_3 = (EXAMPLES / "ubongo.txt").read_text().replace("4 3 2", "4 3 3")


def options_by_kind(board: str, pieces: str) -> tuple[Cover, list[list[list[int]]]]:
    """The rival gets its options ready made; our times include making them."""
    cover = Cover(Puzzle(reading.board(board), reading.pieces(pieces)))
    options: list[list[list[int]]] = [[] for _ in cover.kinds]
    for kind, cells in zip(cover.kind.tolist(), cover.covered.tolist(), strict=True):
        options[kind].append([len(cover.cells) + kind, *cells[: cover.volumes[kind]]])
    return cover, options


def rival(cover: Cover, options: list[list[list[int]]], kinds: tuple[int, ...]) -> int:
    items = [*range(len(cover.cells)), *(len(cover.cells) + kind for kind in kinds)]
    return sum(1 for _ in xcover.covers([o for k in kinds for o in options[k]], primary=items))


def compare(work: str, request: PackRequest | PackGenerateRequest, theirs: float, ratio: int):
    times = []
    for _ in range(3):
        solving._cover.cache_clear()
        making._cover.cache_clear()
        seconds, answer = timed(lambda: solve(request))
        times.append(seconds)
    ours = sorted(times)[1]
    report(work, f"{ours:.2f} s, {theirs / ours:.1f}x", f"{ratio}x", theirs >= ratio * ours)
    return answer


def pentominoes() -> None:
    rival(*options_by_kind("20 3", "pentominoes"), tuple(range(12)))
    problem = options_by_kind("10 6", "pentominoes")
    theirs, count = timed(lambda: rival(*problem, tuple(range(12))))
    report("xcover, 6x10", f"{theirs:.2f} s")
    for work, options, ratio in (
        ("DLX, counted", {"count": True, "engine": "dlx"}, 1),
        ("Default, counted", {"count": True}, 15),
        ("Default, listed and checked", {"all": True}, 15),
    ):
        request = PackRequest(input="10 6", pieces="pentominoes", **options)
        assert compare(work, request, theirs, ratio).count == count == 9356


def census() -> None:
    cover, options = options_by_kind(HEIGHT_3, "ubongo3d")
    sets = [
        kinds
        for size in range(5, 9)
        for kinds in combinations(range(16), size)
        if cover.volumes[list(kinds)].sum() == len(cover.cells)
    ]
    theirs, counts = timed(lambda: [rival(cover, options, kinds) for kinds in sets])
    report(f"xcover, once for each of {len(sets):,} sets", f"{theirs:.1f} s")
    answer = compare("Census", PackGenerateRequest(input=HEIGHT_3, all=True), theirs, 100)
    assert Counter(puzzle.count for puzzle in answer.puzzles) == Counter(filter(None, counts))


def main() -> None:
    with one_core():
        pentominoes()
        census()
