"""Ordinary snapshots, with no option but the size. Judge by the sheets in build/sheets.

The shipped probes were fitted to these very photographs. So the last figures are made again in
four folds, each with probes fitted to the other three.
"""

import json
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from PIL import Image

from bench import looks
from bench.measuring import command, corpus, report
from bench.walls import Made, make, write_sheet
from puzzlebus_image.subject import analysing, fitting, probes
from tests.harness import Deployment
from tests.walls import encoded

FOLDS = 4


class Snapshot(NamedTuple):
    name: str
    file: Path
    heads: list[looks.Box]


class Measured(NamedTuple):
    name: str
    made: Made
    heads: list[looks.Box]
    """In fractions of the wall."""
    calm: float | None
    swallowed: float | None

    @property
    def face_width(self) -> float:
        return (self.heads[0][2] - self.heads[0][0]) * self.made.wall.width

    @property
    def is_somebody(self) -> bool:
        fidelity = looks.fidelity(self.made.small, self.made.wall, self.heads[0])
        return self.face_width >= 16 and fidelity >= 0.75

    @property
    def cuts_a_head(self) -> bool:
        return any(min(head) < -0.005 or max(head) > 1.005 for head in self.heads)


def measure(snapshot: Snapshot, cubes: int) -> Measured:
    made, mask_file = make(snapshot.file, cubes=cubes), snapshot.file.with_suffix(".mask.png")
    heads = [looks.box_through(made.crop, head) for head in snapshot.heads]
    if not mask_file.exists():
        return Measured(snapshot.name, made, heads, None, None)
    mask = (
        np.asarray(looks.through(made.crop, Image.open(mask_file).convert("L"), made.wall.size))
        > 127
    )
    figures = looks.calm(made.rows, mask), looks.swallowed(made.rows, mask, made.ground)
    return Measured(snapshot.name, made, heads, *figures)


def report_faces(work: str, walls: list[Measured]) -> None:
    missed = [wall.name for wall in walls if not wall.is_somebody]
    widths = [wall.face_width for wall in walls]
    figure = (
        f"{len(walls) - len(missed)} of {len(walls)}, {min(widths):.0f} to {max(widths):.0f} wide"
    )
    met = len(missed) <= len(walls) / 10
    report(f"{work}, faces of 16 stickers and fidelity 0.75", f"{figure} {missed}", "9 in 10", met)


def report_walls(work: str, walls: list[Measured]) -> None:
    cut = [wall.name for wall in walls if wall.cuts_a_head]
    report(f"{work}, a head cut or left out", f"{len(cut)} {cut}", "none", not cut)
    masked = [wall for wall in walls if wall.calm is not None]
    calm = sum(wall.calm >= 0.85 for wall in masked)
    report(f"{work}, calm 0.85", f"{calm} of {len(masked)}", "3 in 4", calm >= 0.75 * len(masked))
    worst = max(masked, key=lambda wall: wall.swallowed)
    figure = f"{worst.swallowed:.2f}, {worst.name}"
    report(f"{work}, most swallowed", figure, "0.1", worst.swallowed <= 0.1)
    turns = np.mean([wall.made.turns for wall in walls])
    report(f"{work}, turns a cube", f"{turns:.2f}", "3", turns <= 3)


def report_sizes(work: str, walls: dict[int, list[Measured]]) -> None:
    for cubes, measured in walls.items():
        report_walls(f"{work}, {cubes} cubes", measured)
        tiles = [(wall.made.photo, wall.made.wall) for wall in measured]
        write_sheet(f"{work}-{cubes}".replace(" ", "-"), tiles, 10, 180)
    report_faces(f"{work}, 225 cubes", [w for w in walls[225] if w.name.startswith("person")])


def by_size(snapshots: list[Snapshot]) -> dict[int, list[Measured]]:
    """All sizes of one picture in turn, so that it is analysed once."""
    sizes = 100, 225, 600
    walls = [[measure(snapshot, cubes) for cubes in sizes] for snapshot in snapshots]
    return dict(zip(sizes, map(list, zip(*walls, strict=True)), strict=True))


def in_folds(folder: Path, snapshots: list[Snapshot]) -> dict[int, list[Measured]]:
    patches, walls = fitting.patches_of(folder), {}
    for fold in range(FOLDS):
        unseen = snapshots[fold::FOLDS]
        fitted = fitting.fit(patches.where(~np.isin(patches.name, [s.name for s in unseen])))
        with (
            mock.patch.object(probes, "shipped", return_value=fitted),
            mock.patch.dict(analysing._recent, clear=True),
        ):
            for cubes, measured in by_size(unseen).items():
                walls.setdefault(cubes, []).extend(measured)
    return walls


def pasted(pictures: Path, scratch: Path) -> list[Snapshot]:
    """Each portrait in a scene, at a fifth of its height. The probes were fitted to neither."""
    scenes, made = sorted((pictures / "scenes").glob("*.jpg")), []
    faces = json.loads((pictures / "portraits/faces.json").read_text())
    for number, (name, face) in enumerate(faces.items()):
        scene = Image.open(scenes[number % len(scenes)]).resize((1800, 1200))
        portrait = Image.open(pictures / "portraits" / name).resize((196, 240))
        corner = 200 + 290 * (number % 5), 350 + 200 * (number % 3)
        scene.paste(portrait, corner)
        scene.save(scratch / name, quality=92)
        head = (np.multiply(face, portrait.size * 2) + corner * 2) / (scene.size * 2)
        made.append(Snapshot(name, scratch / name, [tuple(head)]))
    return made


def report_speed(photograph: Path, scratch: Path) -> None:
    file = scratch / "12-megapixels.jpg"
    file.write_bytes(encoded(Image.open(photograph).resize((4000, 3000)), "JPEG", quality=92))
    seconds, memory = command("mosaic", file, "--cubes", 225, "--out", scratch / "wall")
    figure, met = f"{seconds:.1f} s, {memory:.0f} MB", seconds <= 4 and memory <= 600
    report("12 megapixels, the whole command", figure, "4 s and 600 MB", met)
    with Deployment(scratch) as deployment:
        server = deployment.everything()
        upload = server.api("POST", "pictures", file.read_bytes()).json

        def preview(**options: object) -> float:
            started = time.perf_counter()
            assert server.api("POST", "calls/preview", upload | options).status == 200
            return time.perf_counter() - started

        preview()
        changes = [{"cubes": cubes} for cubes in (100, 225, 400, 600)]
        changes += [{"brightness": 1.2}, {"crop": "0.5,0.2,0.4,0.5"}, {"backdrop": "keep"}]
        changes += [{"crop": "0,0.1,0.3,0.3"}, {"background": "blue"}, {"subject": "scene"}]
        slowest = max(preview(**change) for change in changes)
        report("The slowest later preview", f"{1000 * slowest:.0f} ms", "300 ms", slowest <= 0.3)
        report("The first after a tap on a thing", f"{1000 * preview(focus='0.48,0.48'):.0f} ms")


def main() -> None:
    pictures = corpus() / "pictures"
    folder = pictures / "snapshots"
    facts = json.loads((folder / "snapshots.json").read_text())
    snapshots = [Snapshot(name, folder / f"{name}.jpg", f["heads"]) for name, f in facts.items()]
    with tempfile.TemporaryDirectory() as scratch:
        report_speed(folder / "person-06.jpg", Path(scratch))
        walls = [measure(snapshot, 225) for snapshot in pasted(pictures, Path(scratch))]
        report_faces("Portraits in scenes, 225 cubes", walls)
        write_sheet("pasted", [(wall.made.photo, wall.made.wall) for wall in walls], 8, 225)
    report_sizes("snapshots", by_size(snapshots))
    report_sizes("unseen snapshots", in_folds(folder, snapshots))
