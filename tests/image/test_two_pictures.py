import io
import json

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from puzzlebus import face_pairs, solve
from puzzlebus.messages import MosaicRequest, Problem
from puzzlebus.runtime.inprocess import render
from puzzlebus_cube.pairs.solving import Journey
from tests.effort import only_thorough
from tests.harness import EXAMPLES, ROOT, puzzlebus
from tests.walls import (
    CLASSIC,
    LETTERS,
    assert_builds,
    encoded,
    random_art,
    rows_in_picture,
    rows_of,
)

pytestmark = pytest.mark.slow

PORTRAIT, CAT, ART = EXAMPLES / "portrait.jpg", EXAMPLES / "cat.jpg", ROOT / "tests/image/art"
SIDES = "front", "back"


def made(picture, back=None, **options):
    return solve(MosaicRequest.parse(options), picture=picture, back=back).model_dump(mode="json")


def saved(wall):
    return json.dumps(wall).encode()


def greys(rows):
    return CLASSIC[[[LETTERS.index(c) for c in row] for row in rows]] @ (0.299, 0.587, 0.114)


def likeness(first, second):
    """Of two walls' stickers, as cube-sized patches of grey."""
    patches = [
        greys(rows).reshape(len(rows) // 3, 3, -1, 3).mean((1, 3)) for rows in (first, second)
    ]
    return np.corrcoef([patch.ravel() for patch in patches])[0, 1]


def mirrored(rows):
    return [row[::-1] for row in rows]


def differences(first, second):
    """Columns and rows of stickers, from 1 at the bottom left."""
    return {
        (x + 1, len(first) - y)
        for y, rows in enumerate(zip(first, second, strict=True))
        for x, (ours, theirs) in enumerate(zip(*rows, strict=True))
        if ours != theirs
    }


def changed_cubes(first, second):
    pairs = zip(first["cubes"], second["cubes"], strict=True)
    return [(old["row"], old["column"]) for old, new in pairs if old != new]


@pytest.fixture(scope="module")
def wall():
    return made(PORTRAIT, CAT, cubes="8x10")


@pytest.fixture
def searches(monkeypatch):
    """The goals that are searched for from here on."""
    goals, shortest = [], Journey.shortest
    monkeypatch.setattr(
        Journey, "shortest", lambda self, *rest: goals.append(self.goal) or shortest(self, *rest)
    )
    return goals


def test_every_cube_makes_both_its_faces_in_few_turns(wall):
    for cube in wall["cubes"]:
        assert_builds(cube)
    assert (wall["pictures"], wall["sides"]) == (2, 2)
    assert wall["total_moves"] / 80 < 7.5


@pytest.mark.parametrize(("side", "picture"), [("front", PORTRAIT), ("back", CAT)])
def test_each_side_shows_its_own_picture_the_right_way_round(wall, side, picture):
    alone = rows_of(made(picture, cubes="8x10", sides=1))
    assert (
        likeness(rows_of(wall, side), alone) > 0.85 > likeness(rows_of(wall, side), mirrored(alone))
    )


@pytest.mark.parametrize("options", [{}, {"simplify": 0.3}], ids=str)
def test_a_saved_wall_keeps_its_likeness_when_it_is_given_a_back(options):
    alone = made(PORTRAIT, cubes="6x8")
    assert likeness(rows_of(made(saved(alone), CAT, **options)), rows_of(alone)) > 0.95


def test_the_same_picture_twice_gives_a_true_back():
    wall = made(CAT, CAT, cubes="6x6")
    front, back = (rows_of(wall, side) for side in SIDES)
    assert likeness(front, back) > 0.85 > likeness(front, mirrored(back))


def test_a_plain_backdrop_does_not_show_the_other_side():
    plain = encoded(Image.effect_noise((240, 300), 3).point(lambda grey: grey + 110))
    wall = made(PORTRAIT, plain, cubes="8x10", back_subject="portrait", back_brightness=2)
    front, back = (greys(rows_of(wall, side)).reshape(5, 6, 4, 6).mean((1, 3)) for side in SIDES)
    assert back.std() < front.std() / 8


def test_each_side_has_its_own_options():
    in_tones = {"style": "tones", "back_style": "tones"}
    wall = made(
        CAT, CAT, cubes="5x5", without="green", back_rotate=180, back_without="red", **in_tones
    )
    front, back = (rows_of(wall, side) for side in SIDES)
    assert likeness(front, mirrored(back[::-1])) > 0.8
    assert "G" not in "".join(front)
    assert "R" not in "".join(back)
    assert wall["options"]["back_rotate"] == 180


@only_thorough
def test_without_simplifying_any_cube_may_be_chosen():
    exact, quick = (made(PORTRAIT, CAT, cubes="2x2", simplify=amount) for amount in (0, 0.3))
    for cube in exact["cubes"]:
        assert_builds(cube)
    assert exact["total_moves"] > quick["total_moves"] + 4


def test_two_sprites_say_which_stickers_gave_way():
    (front, front_rows), (back, back_rows) = (random_art(6, 6, seed=seed) for seed in (1, 2))
    wall = made(encoded(front), encoded(back))
    for side, drawn in zip(SIDES, (front_rows, back_rows), strict=True):
        assert set(map(tuple, wall["gave_way"][side])) == differences(rows_of(wall, side), drawn)
    count = len(wall["gave_way"]["back"])
    assert 0 < count < 9
    assert any(note.startswith(f"{count} sticker") for note in wall["notes"])


def test_two_logos_on_white_exchange_a_ground_and_keep_their_shapes():
    logo = (ART / "lettering.png").read_bytes()
    wall = made(logo, ART / "white-on-red.png", cubes="8x4")
    for cube in wall["cubes"]:
        assert_builds(cube)
    assert sum(map(len, wall["gave_way"].values())) < 0.1 * 18 * 32


def test_a_touch_up_changes_its_own_cube_and_no_other():
    plain = made(PORTRAIT, CAT, cubes="3x3")
    touched = made(PORTRAIT, CAT, cubes="3x3", back_edits=[(1, 1, "G"), (2, 1, "G")])
    assert rows_of(touched, "back")[-1].startswith("GG")
    assert changed_cubes(plain, touched) == [(1, 3)]


def test_a_saved_wall_opens_whole_with_no_search(wall, searches):
    again = made(saved(wall))
    assert again["cubes"] == wall["cubes"]
    assert (again["pictures"], again["options"]) == (2, wall["options"])
    assert not searches


@pytest.mark.parametrize(("side", "option"), [("front", "edits"), ("back", "back_edits")])
def test_a_touch_up_on_the_finished_wall_solves_only_that_cube_again(wall, searches, side, option):
    cube = wall["cubes"][0 if side == "front" else 7]

    def can_exist(colour):
        faces = cube | {side: cube[side][:7] + colour + cube[side][8:]}
        return face_pairs.can_exist(*(face_pairs.numbers(faces[side]) for side in SIDES))

    colour = next(c for c in LETTERS if c != cube[side][7] and can_exist(c))
    touched = made(saved(wall), **{option: [(2, 1, colour)]})
    assert changed_cubes(wall, touched) == [(1, cube["column"])]
    assert {s: differences(rows_of(wall, s), rows_of(touched, s)) for s in SIDES} == {
        s: {(2, 1)} if s == side else set() for s in SIDES
    }
    assert len(set(searches)) == 1
    assert_builds(touched["cubes"][cube["column"] - 1])


def test_a_touch_up_that_cannot_exist_says_why_and_offers_the_least_change(wall):
    behind = wall["cubes"][0]["back"][4]
    with pytest.raises(
        Problem, match=r"row 1, column 1, seen from the front, cannot exist.*centre"
    ) as refusal:
        made(saved(wall), edits=[(2, 2, behind)])
    offer = refusal.value.extensions["offer"]
    assert offer["edits"] == []
    assert (23, 2, wall["cubes"][0]["front"][4]) in map(tuple, offer["back_edits"])
    mended = made(saved(wall), edits=[(2, 2, behind)], back_edits=offer["back_edits"])
    assert mended["cubes"][0]["front"][4] == behind
    assert changed_cubes(wall, mended) == [(1, 1)]


def test_an_edited_file_gets_the_right_moves(wall):
    cubes = [wall["cubes"][0] | {"moves": "R U", "algorithm": "R U"}, *wall["cubes"][1:]]
    assert made(saved(wall | {"cubes": cubes}))["cubes"] == wall["cubes"]


def test_the_files_carry_both_pictures(wall):
    def file(name):
        return render(MosaicRequest(), wall, name)

    for side in SIDES:
        assert rows_in_picture(file(f"{side}.png"), 24) == rows_of(wall, side)
    assert rows_in_picture(file("back-stickers.png"), 24) == rows_of(wall, "back")
    back = wall["cubes"][0]["back"]
    assert f"back {back[:3]} {back[3:6]} {back[6:]}" in file("moves.txt").decode()
    assert (
        "a picture on each side" in PdfReader(io.BytesIO(file("guide.pdf"))).pages[0].extract_text()
    )
    for name, sides in (("stickers.png", SIDES), ("back-stickers.png", SIDES[::-1])):
        again = made(file(name))
        assert [rows_of(again, side) for side in SIDES] == [rows_of(wall, side) for side in sides]


@pytest.mark.parametrize(
    ("back", "options", "words"),
    [
        (CAT, {"sides": 1}, "back needs sides 2"),
        (None, {"back_rotate": 90}, "back-rotate: it needs a picture"),
        (b"not a picture", {}, "back: "),
        (CAT, {"cubes": "101x100"}, "limit of 10,000 for two pictures"),
        (CAT, {"cubes": "2x2", "back_edits": [(7, 1, "R")]}, "back-edits: 7,1 is outside"),
    ],
)
def test_a_back_that_cannot_be_had_is_refused_by_name(back, options, words):
    with pytest.raises(Problem, match=words):
        made(PORTRAIT, back, **options)


@pytest.mark.parametrize(
    "change",
    [
        {"back_crop": (0, 0, 0.6, 0.6)},
        {"crop": (0, 0, 0.6, 0.6)},
        {"back_contrast": 2.5},
        {"rotate": 180},
        {"back_rotate": 90},
    ],
    ids=str,
)
def test_any_other_change_to_a_finished_wall_chooses_quick_cubes_anew(change):
    changed = made(saved(made(PORTRAIT, CAT, cubes="3x3")), **change)
    for cube in changed["cubes"]:
        assert_builds(cube)
        assert len(cube["moves"].split()) <= 7


def test_the_command_offers_the_flags_that_mend_a_touch_up(wall, tmp_path):
    (tmp_path / "mosaic.json").write_bytes(saved(wall))
    command = (
        "mosaic",
        tmp_path / "mosaic.json",
        "--json",
        "--edit",
        f"2,2,{wall['cubes'][0]['back'][4]}",
    )
    refused = puzzlebus(*command)
    assert refused.returncode == 1
    assert puzzlebus(*command, *refused.stderr.partition("add ")[2].split()).returncode == 0
