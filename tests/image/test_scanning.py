"""Faces and whole cubes, from real photographs and from a model of a camera."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from puzzlebus import geometry, solve
from puzzlebus.messages import ScanCall
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.camera import hues, six_faces
from puzzlebus_image.palette import numbers, spell
from tests import camera
from tests.effort import every
from tests.harness import ROOT
from tests.walls import encoded

SCRAMBLE = "R U2 F' L D B2 R' U F2 D' L2 B U' R2 F D2 L' B'"


def scrambled(moves=SCRAMBLE, scheme="WRGYOB"):
    return geometry.after(moves.split(), "".join(9 * colour for colour in scheme))


def photographs(cube, seed=0, **shot):
    random = np.random.default_rng(seed)
    shot = {"make": seed % 3, "is_stickerless": False, "seam": 0.08} | shot
    return [camera.of_a_face(face, random, **shot) for face in camera.faces_of(cube, random)]


def test_real_faces_are_read_and_any_mistake_is_marked():
    if not (corpus := os.environ.get("PUZZLEBUS_CORPUS")):
        pytest.skip("PUZZLEBUS_CORPUS is not set")
    folder = Path(corpus, "cube/photos")
    labels = json.loads((folder / "faces.json").read_text())
    labels["face-10.jpg"] = (
        "OGORRRYYW"  # Its label has red for two stickers that are plainly yellow.
    )
    result = solve(ScanCall(photos=[(folder / name).read_bytes() for name in labels]))
    assert sum(map(str.__eq__, result.faces, labels.values())) >= 30
    for read, label, doubtful in zip(result.faces, labels.values(), result.doubtful, strict=True):
        assert {n for n in range(9) if read[n] != label[n]} <= set(doubtful)


@pytest.mark.parametrize("seed", every(6, range(18)))
@pytest.mark.parametrize("seam", [0.09, 0.025])
def test_a_face_is_read_past_a_logo_and_fingers(seed, seam):
    random = np.random.default_rng(seed)
    face = "{}{}{}{}W{}{}{}{}".format(*random.choice(list("WYORGB"), 8))
    photo = camera.of_a_face(face, random, seam=seam, is_stickerless=seam < 0.05, glare=0.15)
    assert solve(ScanCall(photos=[photo])).faces == [face]


def test_a_face_with_no_seams_at_all_is_read_and_marked_for_checking():
    shot = {"seam": 0, "is_stickerless": True, "glare": 0, "fill": 0.9}
    result = solve(
        ScanCall(photos=[camera.of_a_face("RRGBWYBOO", np.random.default_rng(1), **shot)])
    )
    assert (result.faces, result.doubtful) == (["RRGBWYBOO"], [list(range(9))])


@pytest.mark.parametrize(
    ("moves", "scheme", "shot"),
    [
        (SCRAMBLE, "WRGYOB", {}),
        (SCRAMBLE, "WRGBOY", {"is_stickerless": True, "seam": 0.03}),
        ("", "WRGYOB", {"warmth": 0.4}),
    ],
)
def test_six_faces_in_any_order_and_any_turn_make_the_cube(moves, scheme, shot):
    cube = scrambled(moves, scheme)
    result = solve(ScanCall(photos=photographs(cube, **shot), cube=True))
    assert [each.colours for each in result.cubes] == [cube]


def test_the_rules_of_a_cube_settle_red_against_orange():
    cube = scrambled()
    inks = np.array([list(bytes.fromhex(code[1:])) for code in camera.MAKES[2].split()]) / 255
    seen = inks[numbers(cube)].astype(np.float32)
    red, orange = cube.index("R"), cube.index("O")
    seen[[red, orange]] = np.array([[0.45, 0.55], [0.6, 0.4]]) @ seen[[red, orange]]
    read = six_faces.read(seen.reshape(6, 9, 3))
    looks = read.costs.reshape(54, 6).argmin(axis=1)
    assert (looks[red], looks[orange]) == (hues.ORANGE, hues.RED)
    assert [spell(each.colours) for each in read.readings] == [cube]


def test_every_legal_reading_is_offered():
    result = solve(ScanCall(photos=photographs(scrambled("R2 L2")), cube=True))
    assert scrambled("R2 L2") in [each.colours for each in result.cubes] and len(result.cubes) > 1


def test_a_twisted_corner_is_not_read_as_some_other_cube():
    cube = list(scrambled())
    cube[8], cube[9], cube[20] = cube[9], cube[20], cube[8]
    result = solve(ScanCall(photos=photographs(cube), cube=True))
    assert (result.cubes, result.closest.colours) == ([], "".join(cube))


@pytest.mark.parametrize("moves", [SCRAMBLE, ""])
def test_the_same_face_twice_is_named(moves):
    cube, random = scrambled(moves), np.random.default_rng(2)
    faces = [cube[start : start + 9] for start in (0, 9, 18, 27, 9, 45)]  # Red in place of orange.
    photos = [camera.of_a_face(face, random, make=0, glare=0) for face in faces]
    with pytest.raises(BadInput, match="photographs 2 and 5 show the same face"):
        solve(ScanCall(photos=photos, cube=True))


def test_what_cannot_be_read_says_what_to_do():
    random = np.random.default_rng(0)
    good, tiles = camera.of_a_face("WYORGBWYO", random), ["W" * 12] * 12
    for photo, said in [
        ((ROOT / "examples/portrait.jpg").read_bytes(), "no face of a cube"),
        (camera.photograph(tiles, camera.Shot(size=(640, 480)), random), "no face of a cube"),
        (camera.of_a_face("WYORGBWYO", random, exposure=0.003, glare=0), "too dark"),
        (encoded(Image.new("RGB", (30, 40), "red")), "too small"),
        (b"words", "not a picture"),
    ]:
        with pytest.raises(BadInput, match=f"photograph 2: .*{said}"):
            solve(ScanCall(photos=[good, photo]))


def test_a_blurred_blue_logo_is_read_as_white_or_is_marked():
    for seed in range(4):
        random = np.random.default_rng(seed)
        photo = camera.of_a_face(
            "YWWOWYGWY", random, has_a_bold_logo=True, glare=0, warmth=0.35, blur=5
        )
        result = solve(ScanCall(photos=[photo]))
        assert result.faces == ["YWWOWYGWY"] or result.doubtful == [[4]]
