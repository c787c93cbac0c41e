"""Walls of words and codes, as whole commands that write no files.

The rival is the least that any wall takes: one cube, from a picture of nine pixels.
"""

import tempfile
from pathlib import Path

from PIL import Image

from bench.measuring import command, report

SLOGAN = "CLASS OF\\n2027"
WALLS = {
    "a code": ("--qr", "https://example.org"),
    "a code of 600 cubes": ("--qr", "https://example.org", "--cubes", 600),
    **{
        f"words on {cubes} cubes, with --sides {sides}": (
            "--text",
            SLOGAN,
            "--cubes",
            cubes,
            "--sides",
            sides,
        )
        for sides in (1, 2)
        for cubes in (100, 225, 600)
    },
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Image.new("RGB", (3, 3), "white").save(picture := Path(folder) / "white.png")
        least, _ = command("mosaic", picture, "--cubes", 1, "--style", "exact", "--json")
    report("one cube", f"{least:.2f} s")
    for name, options in WALLS.items():
        seconds, _ = command("mosaic", *options, "--json")
        report(name, f"{seconds:.2f} s, {seconds / least:.1f} times that", "1 s", seconds <= 1)
