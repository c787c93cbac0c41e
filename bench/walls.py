"""How the default wall looks, beside the best of Bestsiteever Mosaic's six tone presets.

The figures are floors. Judge by the contact sheets that this writes in build/sheets.
"""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from bench import looks
from bench.measuring import corpus, report
from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from tests.walls import rows_of

SHEETS = Path("build/sheets")


class Made(NamedTuple):
    photo: Image.Image
    small: Image.Image
    wall: Image.Image
    turns: float
    rows: list[str]
    crop: looks.Box
    ground: str | None


class Portrait(NamedTuple):
    made: Made
    preset: Image.Image
    features: float
    preset_features: float
    fidelity: float
    speckle: float


def make(file: Path, **options: object) -> Made:
    result = solve(MosaicRequest(**options), picture=file)
    photo, rows = Image.open(file).convert("RGB"), rows_of(result.model_dump())
    wall, turns = looks.painted(rows), result.total_moves / len(result.cubes)
    small = looks.through(result.crop, photo, wall.size)
    return Made(photo, small, wall, turns, rows, result.crop, result.ground)


def portraits(folder: Path, cubes: str) -> list[Portrait]:
    measured = []
    for name, face in json.loads((folder / "faces.json").read_text()).items():
        made = make(folder / name, cubes=cubes, crop="0,0,1,1")
        presets = looks.presets(made.small)
        theirs = [looks.features(made.small, preset, face) for preset in presets]
        measured.append(
            Portrait(
                made,
                presets[np.argmax(theirs)],
                looks.features(made.small, made.wall, face),
                max(theirs),
                looks.fidelity(made.small, made.wall, face),
                looks.speckle(made.small, made.wall),
            )
        )
    return measured


def write_sheet(name: str, groups: list[tuple[Image.Image, ...]], across: int, width: int) -> None:
    tiles = [tile for group in groups for tile in group]
    height = max(round(width * tile.height / tile.width) for tile in tiles)
    sheet = Image.new("RGB", (across * (width + 4), -(-len(tiles) // across) * (height + 4)))
    for number, tile in enumerate(tiles):
        size = width, round(width * tile.height / tile.width)
        place = number % across * (width + 4), number // across * (height + 4)
        sheet.paste(tile.resize(size, Image.Resampling.NEAREST), place)
    SHEETS.mkdir(parents=True, exist_ok=True)
    sheet.save(SHEETS / f"{name}.png")


def report_portraits(folder: Path, cubes: str) -> None:
    walls = portraits(folder, cubes)
    ours, theirs = (
        np.array(x) for x in zip(*((w.features, w.preset_features) for w in walls), strict=True)
    )
    wins, ratio = int((ours >= theirs).sum()), ours.mean() / theirs.mean()
    fidelity, speckle = np.mean([w.fidelity for w in walls]), max(w.speckle for w in walls)
    turns, work = np.mean([w.made.turns for w in walls]), f"{len(walls)} portraits, {cubes}"
    report(f"{work}, features at least the preset's", f"on {wins}", "22", wins >= 22)
    figure = f"{ours.mean():.1f} to {theirs.mean():.1f}, {ratio:.2f}x"
    report(f"{work}, mean features", figure, "1.2x", ratio >= 1.2)
    report(f"{work}, mean fidelity", f"{fidelity:.3f}", "0.88", fidelity >= 0.88)
    report(f"{work}, worst speckle", f"{speckle:.3f}", "0.02", speckle <= 0.02)
    report(f"{work}, turns a cube", f"{turns:.2f}", "2.0", turns <= 2)
    write_sheet(
        f"portraits-{cubes}", [(w.made.photo, w.preset, w.made.wall) for w in walls], 9, 198
    )


def report_scenes(folder: Path) -> None:
    walls = [make(file) for file in sorted(folder.glob("*.jpg"))]
    colours = np.sort([looks.colour(made.small, made.wall) for made in walls])
    likeness = min(looks.likeness(made.small, made.wall) for made in walls)
    turns, work = [made.turns for made in walls], f"{len(walls)} scenes"
    figure = " ".join(f"{colour:.2f}" for colour in colours)
    report(f"{work}, colour", figure, "0.7 on all but one", colours[1] >= 0.7)
    report(f"{work}, worst likeness", f"{likeness:.3f}", "0.9", likeness >= 0.9)
    figure = f"{np.mean(turns):.2f}, at most {max(turns):.2f}"
    report(f"{work}, turns a cube", figure, "4", max(turns) <= 4)
    write_sheet("scenes", [(made.photo, made.wall) for made in walls], 4, 360)


def main() -> None:
    pictures = corpus() / "pictures"
    for cubes in ("14x17", "22x27"):
        report_portraits(pictures / "portraits", cubes)
    report_scenes(pictures / "scenes")
    art = [make(file) for file in sorted((pictures / "art").glob("*.*g"))]
    write_sheet("art", [(made.photo, made.wall) for made in art], 6, 300)
