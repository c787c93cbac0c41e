"""Reading photographs: real faces, and cubes and walls that `tests/camera.py` draws.

The rival for speed is Pillow, doing nothing but decode the same photograph.
"""

import io
import json
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from bench.measuring import command, corpus, report, timed
from puzzlebus import geometry, solve
from puzzlebus.messages import CheckCall, MosaicRequest, Problem, ScanCall
from tests import camera
from tests.camera import Shot
from tests.harness import EXAMPLES
from tests.walls import encoded

WALLS, PARTS, CUBES, FAULTS = 120, 30, 100, 8
FIRST_SEED = 14_000
"""Lower seeds were looked at while the method was made."""
TWELVE_MEGAPIXELS = 4000, 3000


def real_faces() -> None:
    folder = corpus() / "cube/photos"
    labels = json.loads((folder / "faces.json").read_text())
    result = solve(ScanCall(photos=[(folder / name).read_bytes() for name in labels]))
    unlike = {
        name: face for name, face in zip(labels, result.faces, strict=True) if face != labels[name]
    }
    right = len(labels) - len(unlike)
    report(
        "real faces, as labelled", f"{right} of {len(labels)}; others {unlike}", "29", right >= 29
    )


def whole_cubes() -> None:
    outcomes = Counter[str]()
    for seed in range(FIRST_SEED, FIRST_SEED + CUBES):
        random = np.random.default_rng(seed)
        cube = geometry.after(
            random.choice(geometry.TURN_NAMES, 30), "".join(9 * c for c in "WRGYOB")
        )
        usual = Shot.at_random(random)
        make = {"make": usual.make, "is_stickerless": usual.is_stickerless, "seam": usual.seam}
        photos = [camera.of_a_face(face, random, **make) for face in camera.faces_of(cube, random)]
        try:
            read = [each.colours for each in solve(ScanCall(photos=photos, cube=True)).cubes]
        except Problem:
            read = []
        outcomes[
            "right"
            if read == [cube]
            else "asked"
            if cube in read
            else "wrong"
            if read
            else "refused"
        ] += 1
    report("whole cubes", str(dict(outcomes)), "none wrong", not outcomes["wrong"])


def plans() -> list[dict]:
    designs = [
        ("portrait.jpg", {"cubes": 100}),
        ("portrait.jpg", {"cubes": 600}),
        ("cat.jpg", {"cubes": 400}),
        ("snapshot.jpg", {"cubes": 225}),
        ("portrait.jpg", {"cubes": 225, "shape": "heart"}),
        (None, {"text": "CLASS OF 2027", "cubes": "20x10", "sides": 1}),
    ]
    made = (
        solve(MosaicRequest(**options), picture=name and EXAMPLES / name)
        for name, options in designs
    )
    return [wall.model_dump(mode="json") for wall in made]


def one_wall(plan: dict, seed: int, is_hindered: bool) -> Counter[str]:
    """Every third has scenery behind it, every fourth is of the back, and every fifth is half built."""
    random, rows, columns = np.random.default_rng(seed), plan["rows"], plan["columns"]
    side = "back" if seed % 4 == 0 and plan["sides"] == 2 else "front"
    stickers, top = camera.plan_of(plan, side), rows // 2 * (seed % 5 == 0)
    built, faults = camera.spoilt(stickers[3 * top :], random, FAULTS)
    scenery = EXAMPLES / "snapshot.jpg" if seed % 3 == 0 else None
    shot, hands = Shot.at_random(random, size=(2400, 1800), drift=0.25, scenery=scenery), []
    shot = replace(shot, is_glare_white=seed % 2 == 0, has_a_bold_logo=seed % 7 < 2)
    if is_hindered:
        shot, hands = replace(shot, glare=1.5), [(*random.uniform(0, 3, 2) * (columns, rows), 4, 6)]
    photo = camera.photograph(
        ["." * 3 * columns] * 3 * top + built, shot, random, hands, has_a_logo=True
    )

    def place(down: int, across: int) -> tuple[int, int]:
        return rows - top - down, across + 1 if side == "front" else columns - across

    faulty = {place(*at) for at in faults}
    standing = {
        (cube["row"], cube["column"]) for cube in plan["cubes"] if cube["row"] <= rows - top
    }
    if top:  # Nothing tells a cube that is missing from the top row from one that is yet to come.
        to_come = {place(*at) for at, fault in faults.items() if (at[0], fault) == (0, "missing")}
        faulty, standing = faulty - to_come, standing - to_come
    try:
        result = solve(CheckCall(photo=photo, wall=json.dumps(plan)))
    except Problem:
        return Counter(refused=1, cubes=len(standing), faulty=len(faulty))
    wrong = {(cube.row, cube.column) for cube in result.wrong}
    return Counter(
        cubes=len(standing),
        faulty=len(faulty),
        found=len(wrong & faulty),
        false_alarms=len(wrong - faulty),
        falsely_right=len(set(result.right) - (standing - faulty)),
        falsely_not_built=len(set(result.not_built) & (standing - faulty)),
        not_seen=len({(cube.row, cube.column) for cube in result.not_seen} & standing),
    )


def parts(all_plans: list[dict]) -> None:
    """Of walls that are right, from close by."""
    tally = Counter[str]()
    for seed in range(FIRST_SEED, FIRST_SEED + PARTS):
        plan, random = all_plans[seed % len(all_plans)], np.random.default_rng(seed)
        shot = Shot.at_random(random, size=(3600, 2700), drift=0.25)
        whole = camera.photograph(camera.plan_of(plan), shot, random, has_a_logo=True)
        left, top = (random.uniform(0.15, 0.45, 2) * shot.size).round()
        part = Image.open(io.BytesIO(whole)).crop((left, top, left + 1440, top + 1080))
        try:
            result = solve(CheckCall(photo=encoded(part), wall=json.dumps(plan)))
        except Problem:
            tally.update(refused=1)
        else:
            tally.update(right=len(result.right), false_alarms=len(result.wrong))
    is_met = 500 * tally["false_alarms"] <= tally["right"]
    report(f"{PARTS} parts of walls", str(dict(tally)), "1 false alarm in 500", is_met)


def other_versions(all_plans: list[dict]) -> None:
    """Of walls whose whole design was built one sticker along."""
    tally = Counter[str]()
    for seed in range(FIRST_SEED, FIRST_SEED + PARTS):
        plan, random = all_plans[seed % len(all_plans)], np.random.default_rng(seed)
        planned = camera.stickers_of(plan)
        moved = np.roll(planned, [(0, 1), (1, 0), (0, -1), (-1, 1), (-1, 0)][seed % 5], (0, 1))
        built = np.where((planned == ".") | (moved == "."), planned, moved)
        shot = Shot.at_random(random, size=(2400, 1800), drift=0.25)
        if seed % 2:  # Neither gaps nor the wall's ends then show where cubes meet.
            shot = replace(shot, fill=1.3, gap=0, askew=0, drift=0)
        photo = camera.photograph(["".join(row) for row in built], shot, random)
        faulty = {(plan["rows"] - y // 3, 1 + x // 3) for y, x in np.argwhere(built != planned)}
        try:
            result = solve(CheckCall(photo=photo, wall=json.dumps(plan)))
        except Problem:
            tally.update(refused=1)
        else:
            tally.update(answered=1, falsely_right=len(faulty & set(result.right)))
            tally.update(note.code for note in result.coded_notes)
    is_met = not tally["falsely_right"]
    report(f"{PARTS} walls built a sticker along", str(dict(tally)), "none falsely right", is_met)


def walls(all_plans: list[dict]) -> None:
    for name, count, is_hindered in (
        ("walls", WALLS, False),
        ("with a hand and blinding glare", WALLS // 4, True),
    ):
        cases = (
            (all_plans[n % len(all_plans)], FIRST_SEED + n + n // len(all_plans))
            for n in range(count)
        )
        tally = sum((one_wall(*case, is_hindered) for case in cases), Counter[str]())
        share, alarms = (
            tally["found"] / tally["faulty"],
            500 * tally["false_alarms"] / tally["cubes"],
        )
        target = "" if is_hindered else "98%, and 1 in 500"
        figure = f"{share:.1%} found, {alarms:.2f} false alarms in 500; {dict(tally)}"
        report(name, figure, target, share >= 0.98 and alarms <= 1)


def speed(plan: dict, folder: Path) -> None:
    random = np.random.default_rng(FIRST_SEED)
    face = camera.of_a_face("WYORGBWYO", random, size=TWELVE_MEGAPIXELS)
    shot = Shot.at_random(random, size=TWELVE_MEGAPIXELS, drift=0.6)  # Slid rows take longer.
    wall = camera.photograph(camera.plan_of(plan), shot, random)
    (folder / "mosaic.json").write_text(json.dumps(plan))
    for name, photo, call, rest, most in (
        ("scan", face, ScanCall(photos=[face]), [], 0.5),
        (
            "check",
            wall,
            CheckCall(photo=wall, wall=json.dumps(plan)),
            [folder / "mosaic.json", "--out", folder],
            3,
        ),
    ):
        (folder / "photo.jpg").write_bytes(photo)
        decoding = min(timed(Image.open(io.BytesIO(photo)).load)[0] for _ in range(3))
        reading = min(timed(lambda call=call: solve(call))[0] for _ in range(3))
        seconds, megabytes = command(name, folder / "photo.jpg", *rest)
        figure = f"{reading:.2f} s, {reading / decoding:.1f} times Pillow's decoding"
        report(f"{name} of 12 megapixels", figure, f"{most} s", reading <= most)
        figure = f"{seconds:.2f} s, {megabytes:.0f} MB"
        report(
            "  the whole command", figure, f"{most} s, 500 MB", seconds <= most and megabytes < 500
        )


def main() -> None:
    all_plans = plans()
    with tempfile.TemporaryDirectory() as folder:
        speed(all_plans[1], Path(folder))
    whole_cubes()
    walls(all_plans)
    parts(all_plans)
    other_versions(all_plans)
    real_faces()
