"""Optimal solving, beside Michael Reid's `rubiks_optimal`, on one core each."""

import os
import pty
import shutil
import signal
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.measuring import Skipped, command, corpus, one_core, report, timed
from puzzlebus import cubies, solve
from puzzlebus.geometry import FACES, SOLVED
from puzzlebus.messages import CubeRequest, Problem
from puzzlebus_cube.whole import ida, notation, positions
from puzzlebus_cube.whole.other_forms import REID_ORDER
from tests.cubes import scramble, simulated
from tests.handlers import Bystander
from tests.tables import rows

ANACONDA = "L U B' U' R L' B R' F B' D R D' F'"
RANDOM = [scramble(101, seed) for seed in range(8)]  # an odd length, so that depth 17 is searched


def for_reid(moves: str) -> str:
    cube = SOLVED[notation.permutation(moves)]
    slots = {
        frozenset(name): dict(zip(name, facelets, strict=True))
        for name, facelets in zip(
            cubies.CORNER_NAMES + cubies.EDGE_NAMES, [*cubies.CORNERS, *cubies.EDGES], strict=True
        )
    }
    return " ".join(
        "".join(FACES[cube[slots[frozenset(name)][face]]] for face in name)
        for name in REID_ORDER.split()
    )


def reid(searches: list[tuple[str, bytes]]) -> Iterator[float]:
    """His start-up, and then the time of each cube until he says those words.

    On a terminal his lines come as he writes them. He has no depth limit, so he is interrupted.
    """
    ours, his = pty.openpty()

    def wait_for(words: bytes) -> None:
        said = b""
        while words not in said:
            said += os.read(ours, 1)

    with subprocess.Popen(["rubiks_optimal"], stdin=his, stdout=his) as rival:
        try:
            yield timed(lambda: wait_for(b"enter cube"))[0]
            for moves, words in searches:
                os.write(ours, f"{for_reid(moves)}\n".encode())
                yield timed(lambda w=words: wait_for(w))[0]
                rival.send_signal(signal.SIGINT)
                wait_for(b"enter cube")
        finally:
            rival.kill()


def to_depth_17(moves: str) -> None:
    try:
        solve(CubeRequest(scramble=moves, metric="qtm", optimal=True, max_depth=17))
    except Problem as problem:
        assert problem.exit_status == 1, problem


def measure(size: str, his_search: float, his_command: float) -> None:
    to_depth_17(RANDOM[0])
    ours = statistics.mean(timed(lambda m=moves: to_depth_17(m))[0] for moves in RANDOM)
    figure = f"{ours:.2f} s, {his_search / ours:.1f}x"
    report(f"To the end of 17q, {size} table", figure, "1x", ours <= his_search)
    seconds, _ = command("cube", simulated(ANACONDA), "--metric", "qtm", "--optimal", runs=5)
    figure = f"{seconds:.2f} s, {his_command / seconds:.1f}x"
    report(f"A 14q cube, whole command, {size} table", figure, "10x", his_command >= 10 * seconds)


def known_lengths(metric: str, deepest: int) -> None:
    times: dict[int, list[float]] = {}
    for row in rows(corpus() / "cube/known-lengths.tsv"):
        if 14 < (length := int(row[metric] or 0)) <= deepest and len(times.get(length, ())) < 6:
            request = CubeRequest(input=row["facelets"], metric=metric, optimal=True)
            seconds, answer = timed(lambda r=request: solve(r))
            assert answer.length == length, row["name"]
            times.setdefault(length, []).append(seconds)
    for length, each in sorted(times.items()):
        figure = f"median {statistics.median(each):.1f} s, slowest {max(each):.1f} s"
        report(f"{len(each)} cubes at their published {length} {metric}", figure)


def main() -> None:
    if not shutil.which("rubiks_optimal"):
        raise Skipped("rubiks_optimal, from Debian's rubiks, is not installed")
    with one_core(), tempfile.TemporaryDirectory() as cache:
        os.environ["PUZZLEBUS_CACHE"] = cache
        deep = [(moves, b"17q completed") for moves in RANDOM]
        start, short, *searches = reid([(ANACONDA, b"(14q"), *deep])
        his = statistics.mean(searches), start + short
        report("Reid", f"{his[0]:.2f} s to the end of 17q; {his[1]:.1f} s for a 14q cube")
        root = ida.root(positions.HOME, 0)
        for size in ("small", "large"):
            for metric in ("qtm", "htm"):
                seconds, _ = timed(lambda: ida.prepare(metric, size, root, Bystander()))  # noqa: B023
                megabytes = sum(f.stat().st_size for f in Path(cache).glob(f"*{metric}*")) / 1e6
                figure, met = f"{megabytes:.0f} MB in {seconds:.0f} s", megabytes < 500
                report(f"{size} {metric} table", figure, "500 MB, 300 s", met and seconds < 300)
            measure(size, *his)
        known_lengths("qtm", 20)
        known_lengths("htm", 17)
        del os.environ["PUZZLEBUS_CACHE"]
