"""A saved wall is adjusted with nothing lost: from its picture, or else from its stickers."""

import io
import json

import numpy as np
import pytest
from PIL import Image, ImageDraw, PngImagePlugin

from puzzlebus import solve
from puzzlebus.embedded import local_job
from puzzlebus.messages import MosaicRequest, Problem
from puzzlebus.runtime.events import new_id
from puzzlebus.runtime.inprocess import render
from puzzlebus.sentences import message
from tests.harness import EXAMPLES, ROOT
from tests.walls import encoded, rows_of

PORTRAIT, CAT = (EXAMPLES / "portrait.jpg").read_bytes(), (EXAMPLES / "cat.jpg").read_bytes()
LOGO = (ROOT / "tests/image/art/lettering.png").read_bytes()
NINE = [(column, row, "R") for column in (4, 9, 14) for row in (20, 25, 28)]


def made(picture, original=None, back=None, original_back=None, **options):
    more = {"original": original, "back": back, "original_back": original_back}
    *_, end = local_job(MosaicRequest(**options), picture, **more).events()
    if end.data["error"]:
        raise Problem.from_details(end.data["error"])
    return end.data["result"]


def saved(wall, name="mosaic.json"):
    return render(MosaicRequest(), wall, name)


def copy_of(picture, name="picture.jpg", **options):
    upload = new_id()
    return render(MosaicRequest(picture=upload, **options), {}, name, {upload: picture})


def colours_at(wall, edits, side="front"):
    rows = rows_of(wall, side)
    return [(column, row, rows[-row][column - 1]) for column, row, _ in edits]


def differing(first, second):
    pairs = zip(first["cubes"], second["cubes"], strict=True)
    return [[a["row"], a["column"]] for a, b in pairs if a["front"] != b["front"]]


def stickers_of(wall):
    return np.array([list(row) for row in rows_of(wall)])


@pytest.fixture(scope="module")
def first():
    return made(PORTRAIT, cubes="8x10", edits=NINE)


@pytest.mark.parametrize("original", [None, PORTRAIT], ids=["stickers", "picture"])
@pytest.mark.parametrize("name", ["mosaic.json", "stickers.png"])
def test_touch_ups_hold_through_any_number_of_saves(first, original, name):
    wall, edits = made(saved(first, name), original, edits=["2,2,O"]), [*NINE, (2, 2, "O")]
    assert differing(first, wall) == wall["changed"] == [[1, 1]]
    for options in ({"brightness": 1.6}, {"simplify": 1}, {"style": "ordered"}, {"without": "R"}):
        wall = made(saved(wall, name), original, **options)
        assert colours_at(wall, edits) == edits
        assert list(map(tuple, wall["options"]["edits"])) == edits


@pytest.mark.parametrize("original", [None, PORTRAIT], ids=["stickers", "picture"])
def test_the_changed_cubes_are_counted_and_named_once(first, original):
    wall = made(saved(first), original, brightness=1.6)
    assert wall["changed"] == differing(first, wall) != []
    assert f": {len(wall['changed'])} of 80 " in wall["notes"][-1]
    row, column = wall["changed"][0]
    listed = saved(wall, "moves.txt").decode().split("Changed from the saved wall\n")[1]
    assert listed.startswith((f"row {row}, column {column}", f"row {row}, columns {column}"))
    again = made(saved(wall), original)
    assert (again["notes"], again["cubes"]) == (wall["notes"][:-1], wall["cubes"])
    assert "changed" not in again


def test_from_its_picture_a_wall_is_as_if_its_command_had_had_the_change(first):
    brighter = made(saved(first), PORTRAIT, brightness=1.6)
    direct = made(PORTRAIT, **brighter["options"], background=first["palette"][first["ground"]])
    assert brighter["cubes"] == direct["cubes"]
    assert made(saved(brighter), PORTRAIT, brightness=1)["cubes"] == first["cubes"]


def test_a_noisy_copy_changes_no_cube_that_the_adjustment_does_not(first):
    rough = encoded(Image.open(io.BytesIO(PORTRAIT)), "JPEG", quality=30)
    assert differing(first, made(rough, cubes="8x10", edits=NINE))
    assert made(saved(first), rough, simplify=0.3001)["cubes"] == first["cubes"]


def test_repeating_a_recorded_option_changes_nothing():
    wall = made(PORTRAIT, cubes="50", brightness=1.3, rotate=90)
    assert made(saved(wall), PORTRAIT, cubes="50", brightness=1.3, rotate=90) == wall | {
        "simplify": 0
    }


@pytest.mark.parametrize("original", [None, PORTRAIT], ids=["stickers", "picture"])
def test_touch_ups_follow_the_picture_to_another_size_and_turn(original):
    wall = made(PORTRAIT, cubes="8x10", style="tones", edits=["4,20,G"])
    larger = made(saved(wall), original, cubes="16x20")
    turned = made(saved(larger), original, cubes="20x16", rotate=90)
    green = np.kron(stickers_of(wall) == "G", np.ones((2, 2), bool))
    assert np.array_equal(stickers_of(larger) == "G", green)
    assert np.array_equal(stickers_of(turned) == "G", np.rot90(green, -1))
    assert (stickers_of(made(saved(wall), original, cubes="4x5")) == "G").sum() == 1
    cropped = made(saved(wall), original, crop="0.5,0.5,0.5,0.5")
    assert "now outside the wall were left out: 1." in cropped["notes"][0]


def test_paint_in_stickers_png_becomes_touch_ups(first):
    picture, note = Image.open(io.BytesIO(saved(first, "stickers.png"))), PngImagePlugin.PngInfo()
    note.add_itxt("puzzlebus", picture.info["puzzlebus"])
    picture.paste("#0046ad", (10, 12, 14, 14))
    wall = made(encoded(picture, pnginfo=note), PORTRAIT, brightness=1.8)
    was_not_blue = stickers_of(first)[12:14, 10:14] != "B"
    assert set(stickers_of(wall)[12:14, 10:14][was_not_blue]) == {"B"}


def test_a_recorded_option_gives_way_to_one_that_contradicts_it():
    wall = made(PORTRAIT, cubes="4x5", ramp="BRW", thresholds="80,160", contrast=1.4)
    options = made(saved(wall), PORTRAIT, style="diffusion")["options"]
    assert options == {"cubes": "4x5", "style": "diffusion", "contrast": 1.4}
    assert made(saved(wall), PORTRAIT, ramp="BW")["ramp"] == "BW"


@pytest.mark.parametrize("other", [CAT, b"no picture"], ids=["another", "damaged"])
def test_a_picture_that_is_not_the_wall_s_is_not_used(first, other):
    wall = made(saved(first), other, brightness=1.3)
    assert wall["cubes"] == made(saved(first), brightness=1.3)["cubes"]
    assert str(message("another-picture")) in wall["notes"]
    ids = {"picture": new_id(), "original": new_id()}
    uploads = {ids["picture"]: saved(first), ids["original"]: other}
    with pytest.raises(Problem, match="no picture"):
        render(MosaicRequest(**ids), wall, "picture.jpg", uploads)


def test_a_wall_adjusted_without_its_picture_is_not_undone_by_it_later(first):
    darker = made(saved(first), brightness=0.6)
    assert made(saved(darker), PORTRAIT, hue=0.1)["cubes"] == made(saved(darker), hue=0.1)["cubes"]
    assert made(saved(first), edits=["1,1,R"])["fingerprint"] == first["fingerprint"]


def test_a_border_that_is_like_the_picture_stays_through_two_adjustments():
    wall = made(PORTRAIT, cubes="20x10", fit="border", style="tones")
    width = wall["covers"][0]
    for options in ({"brightness": 0.9}, {"brightness": 0.5}):
        wall = made(saved(wall), **options)
    assert width > 10 and set(stickers_of(wall)[:, :width].ravel()) == {"W"}


def test_a_wall_of_release_1_0_keeps_its_border_and_its_touch_ups():
    wall = made(PORTRAIT, cubes="20x10", fit="border", style="tones", edits=["30,15,W"])
    width = wall["covers"][0]
    old = {name: wall[name] for name in wall.keys() - {"crop", "covers", "ramp", "fingerprint"}}
    darker = stickers_of(made(json.dumps(old).encode(), brightness=0.4))
    assert set(darker[:, :width].ravel()) == {darker[-15, 29]} == {"W"}


def test_a_logo_is_enlarged_from_its_copy_and_its_inks_stay_chosen():
    red = next(ink for ink, sticker in made(LOGO)["inks"].items() if sticker == "R")
    small = made(LOGO, cubes="8x4", inks={red: "G"})
    large = made(saved(small), copy_of(LOGO), cubes="24x12")
    direct = made(LOGO, cubes="24x12", inks={red: "G"})
    assert np.mean(stickers_of(large) == stickers_of(direct)) > 0.98


def test_a_picture_with_transparency_keeps_it():
    picture = Image.new("RGBA", (600, 400))
    ImageDraw.Draw(picture).ellipse((100, 50, 500, 350), "#c01030")
    content = encoded(picture.resize((300, 200)))
    copy = copy_of(content, "picture-exact.png")
    wall = made(saved(made(content, cubes="6x4")), copy, background="blue")
    assert wall["cubes"] == made(content, cubes="6x4", background="blue")["cubes"]


def test_two_pictures_are_adjusted_from_both_and_keep_both_sides_touch_ups():
    edits = {"edits": [(1, 1, "G")], "back_edits": [(6, 6, "R")]}
    wall = made(PORTRAIT, back=CAT, cubes="4x4", style="tones", back_style="tones", **edits)
    again = made(saved(wall), PORTRAIT, original_back=CAT, back_brightness=1.5)
    assert again["cubes"] == made(PORTRAIT, back=CAT, **again["options"])["cubes"]
    assert colours_at(again, edits["back_edits"], "back") == edits["back_edits"]
    pairs = zip(wall["cubes"], again["cubes"], strict=True)
    assert again["changed"] == [
        [a["row"], a["column"]]
        for a, b in pairs
        if a["front"] + a["back"] != b["front"] + b["back"]
    ]


def test_the_copy_is_upright_and_says_nothing_else():
    exif, cat = Image.Exif(), Image.open(io.BytesIO(CAT))
    exif[0x0112], exif[0x010F] = 6, "Maker"
    photo = encoded(cat.transpose(Image.ROTATE_90), "JPEG", exif=exif, comment="At home")
    for content in (photo, encoded(cat, "JPEG", comment="At home")):
        copy = Image.open(io.BytesIO(copy_of(content, rotate=90)))
        assert copy.size == cat.size and all(key.startswith("jfif") for key in copy.info)


def test_a_path_brings_the_picture_beside_it(first, tmp_path):
    (tmp_path / "mosaic.json").write_bytes(saved(first))
    (tmp_path / "picture.jpg").write_bytes(PORTRAIT)
    wall = solve(MosaicRequest(contrast=2), picture=tmp_path / "mosaic.json").model_dump()
    assert wall["cubes"] == made(saved(first), PORTRAIT, contrast=2)["cubes"]


def test_touch_ups_are_exact_again_when_the_wall_goes_back():
    wall = first = made(PORTRAIT, cubes="8x10", style="tones", edits=["4,20,G", "20,3,G"])
    for options in ({"cubes": "3x4"}, {"rotate": 90}, {"crop": "0,0,0.5,0.5"}):
        wall = made(saved(made(saved(wall), PORTRAIT, **options)), PORTRAIT)
    again = made(saved(wall), PORTRAIT, cubes="8x10", rotate=0, framing="subject")
    assert again["cubes"] == first["cubes"]


def test_a_sprite_that_had_too_few_cubes_is_whole_again_with_more():
    sprite = (ROOT / "tests/image/art/sprite-black-outline.png").read_bytes()
    small = made(sprite, cubes="6")
    larger = made(saved(small), copy_of(sprite, "picture-exact.png"), cubes="25")
    assert larger["cubes"] == made(sprite, cubes="25")["cubes"]


def test_a_cube_whose_back_is_right_by_chance_has_not_changed():
    one_sided = made(PORTRAIT, cubes="8x10", style="tones", sides=1)
    wall = made(saved(one_sided), sides=2)
    pairs = zip(one_sided["cubes"], wall["cubes"], strict=True)
    assert wall["changed"] == [[a["row"], a["column"]] for a, b in pairs if a["back"] != b["back"]]
