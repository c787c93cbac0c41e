"""The first use of a search, in an empty cache of kernels."""

import json
import signal
import subprocess
import time

from puzzlebus import Client
from puzzlebus.runtime import preparing
from tests.cubes import scramble
from tests.harness import EXAMPLES, PUZZLEBUS, altered, processes, puzzlebus, wait_until

SOMA = {"kind": "pack", "input": "3 3 3", "pieces": "soma", "engine": "bitboard"}
SOMA_FLAGS = "pack", "solve", "-", "--pieces", "soma", "--engine", "bitboard"
REFUSES_TO_PREPARE = """
import os
from puzzlebus.runtime import preparing, tables
preparing._compile_apart = tables._build = lambda *_: os._exit(9)
"""


def compilers(parent):
    listed = processes().items()
    return [pid for pid, (its, args) in listed if its == parent and preparing.__name__ in args]


def test_compiling_yields_to_ctrl_c_and_then_takes_none_of_the_seconds(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*PUZZLEBUS, *SOMA_FLAGS], text=True, **pipes) as command:
        command.stdin.write("3 3 3")
        command.stdin.close()
        (compiler,) = wait_until(lambda: compilers(command.pid))
        command.send_signal(signal.SIGINT)
        assert (command.wait(60), command.stderr.read()) == (3, "puzzlebus: cancelled\n")
    assert compiler not in processes() and not list(tmp_path.rglob("*.nbc"))

    started = time.monotonic()
    run = puzzlebus(*SOMA_FLAGS, "--count", "--seconds", 2, "--json", stdin="3 3 3")
    assert json.loads(run.stdout)["count"] == 11520 and time.monotonic() > started + 2


async def test_a_worker_tells_the_stage_can_be_cancelled_in_it_and_keeps_it_off_the_clock(
    deployment, tmp_path
):
    deployment.forks = False  # A fork would have Numba's settings already.
    deployment.environment["NUMBA_CACHE_DIR"] = str(tmp_path / "kernels")
    deployment.broker()
    deployment.gateway()
    worker = deployment.worker("tiling").popen.pid
    async with Client(deployment.url) as client:
        job = await client.submit(SOMA)
        wait_until(lambda: compilers(worker))
        await client.cancel(job)
        wait_until(lambda: not compilers(worker))
        assert not list(tmp_path.rglob("*.nbc"))

        long_count = SOMA | {"input": "4 4 4", "pieces": "bedlam", "count": True, "seconds": 3}
        events = [event async for event in client.stream(await client.submit(long_count))]
    told = [event.data["preparing"] for event in events if "preparing" in event.data]
    assert told[0] and not told[-1] and preparing.STAGE in [e.data.get("stage") for e in events]
    assert any(event.type == "part" for event in events), "no time was left for a round of parts"


def test_after_prepare_no_usual_search_compiles_or_builds_anything(tmp_path):
    assert puzzlebus("prepare").stdout.count("ready") == 6
    (tmp_path / "box.txt").write_text("10 6")
    (tmp_path / "hard.txt").write_text(puzzlebus("edges", "generate", "16x16").stdout)
    pentominoes = "pack", "solve", tmp_path / "box.txt", "--pieces", "pentominoes"
    two_pictures = EXAMPLES / "portrait.jpg", "--back", EXAMPLES / "cat.jpg", "--cubes", "3x3"
    for arguments in (
        ("cube", "--scramble", scramble(12, 0), "--metric", "qtm", "--optimal"),
        ("pattern", "WYOBRGYWO", "--start", scramble(20, 0), "--sides", 1),
        ("mosaic", *two_pictures),
        (*pentominoes, "--count"),
        (*pentominoes, "--engine", "dlx"),
        (
            "pack",
            "generate",
            tmp_path / "box.txt",
            "--pieces",
            "pentominoes",
            "--puzzles",
            1,
            "--seconds",
            2,
        ),
        ("edges", "solve", tmp_path / "hard.txt", "--seconds", 2),
        ("slide", EXAMPLES / "fifteen.txt"),
    ):
        command = [*altered(REFUSES_TO_PREPARE), *map(str, arguments), "--json"]
        run = subprocess.run(command, capture_output=True, text=True)
        assert run.returncode == 0 and json.loads(run.stdout), (arguments, run.stderr)
