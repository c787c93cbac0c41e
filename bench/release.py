"""Whole commands beside those of the last release, turn and turn about, on one core."""

import json
import os
import statistics
import subprocess
from pathlib import Path

from bench.measuring import Skipped, corpus, one_core, report, timed
from tests.harness import PUZZLEBUS, ROOT
from tests.release import RELEASE, unpacked

FOLDER = ROOT / "build" / RELEASE
SEEDS = range(3)
Run = tuple[float, dict]


class Versions:
    def __init__(self) -> None:
        FOLDER.mkdir(parents=True, exist_ok=True)
        if not (paths := unpacked(FOLDER)):
            raise Skipped(f"this copy has no history, and so no {RELEASE}")
        ours = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # An installed package has bytecode.
        self._environments = ours | {"PYTHONPATH": os.pathsep.join(paths)}, ours

    def run(self, *arguments: object, stdin: str = "") -> tuple[Run, Run]:
        """The seconds and the answer: the release's, and then ours."""
        line = [*PUZZLEBUS, *map(str, arguments), "--json"]

        def once(environment: dict[str, str]) -> dict:
            options = {"input": stdin, "env": environment, "cwd": FOLDER.parent, "text": True}
            return json.loads(subprocess.check_output(line, **options))

        theirs, ours = (timed(lambda each=each: once(each)) for each in self._environments)
        return theirs, ours

    def medians(self, runs: int, *arguments: object, stdin: str = "") -> list[float]:
        pairs = [self.run(*arguments, stdin=stdin) for _ in range(runs)]
        return [statistics.median(pair[side][0] for pair in pairs) for side in (0, 1)]


def small_searches(versions: Versions) -> None:
    soma = "pack", "solve", "-", "--pieces", "soma"
    for work, arguments in (
        ("Soma, one solution", soma),
        ("Soma, counted", (*soma, "--count")),
        ("An 8-puzzle of 20 moves", ("slide", "7 2 4 / 5 _ 6 / 8 3 1")),
        ("The hardest 8-puzzle", ("slide", "8 6 7 / 2 5 4 / 3 _ 1")),
        ("A cube of 6 turns", ("cube", "--scramble", "R U F D L B")),
    ):
        theirs, ours = versions.medians(21, *arguments, stdin="3 3 3")
        figure = f"{ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f} of the time"
        report(work, figure, "0.6", ours <= 0.6 * theirs)


def pentominoes(versions: Versions) -> None:
    count = "pack", "solve", "-", "--pieces", "pentominoes", "--count"
    versions.run(*count, "--seconds", 1, stdin="5 4 3")
    (theirs, their_answer), (ours, answer) = versions.run(*count, stdin="5 4 3")
    assert their_answer["count"] == answer["count"] == 31520
    figure = f"{ours:.1f} s against {theirs:.1f} s, {theirs / ours:.1f}x"
    report("Pentominoes in 3x4x5, counted", figure, "2.5x", theirs >= 2.5 * ours)


def eternity(versions: Versions, pieces: Path) -> None:
    solve = "edges", "solve", pieces, "--clue", "139:I8:0"
    versions.run(*solve, "--seconds", 20)
    for work, flags in (("counting", ("--count", "--seconds", 10)), ("scoring", ("--seconds", 60))):
        pairs = [versions.run(*solve, *flags, "--seed", seed) for seed in SEEDS]
        sides = list(zip(*pairs, strict=True))
        theirs, ours = (statistics.mean(a["placements"] / s for s, a in side) for side in sides)
        figure = f"{ours / 1e6:.1f} million against {theirs / 1e6:.1f}, {ours / theirs:.2f}x"
        report(f"Eternity II, placements a second, {work}", figure, "1.6x", ours >= 1.6 * theirs)
    theirs, ours = ([answer["score"] for _, answer in side] for side in sides)
    report("Its scores in 60 s", f"{ours} against {theirs}", "no lower", sum(ours) >= sum(theirs))


def main() -> None:
    versions = Versions()
    with one_core():
        small_searches(versions)
        pentominoes(versions)
        eternity(versions, corpus() / "edges/e2-pieces.txt")
