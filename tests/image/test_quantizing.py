import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from puzzlebus.messages import Problem
from puzzlebus.messages.mosaic import PreviewCall
from puzzlebus_image.framing.plain import layout_for
from tests.effort import every
from tests.harness import EXAMPLES
from tests.walls import BRIGHT, CLASSIC, encoded, random_art

CAT = Image.open(EXAMPLES / "cat.jpg")
STYLES = ["auto", "exact", "tones", "diffusion", "ordered"]


def test_a_photo_gets_about_600_cubes_in_its_own_proportions(preview):
    wall = preview(CAT)
    assert (wall.columns, wall.rows, wall.width_mm, wall.height_mm) == (30, 20, 1680, 1120)


@given(st.integers(1, 5000), st.floats(0.3, 3))
def test_a_number_of_cubes_is_never_passed_and_little_is_left_over(owned, aspect):
    columns, rows, _ = layout_for(str(owned), aspect)
    assert (0.85 * owned if owned > 100 else 1) <= columns * rows <= owned


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("size", [(1, 1), (2, 900), (7, 5)])
def test_a_given_size_always_wins(preview, size, style):
    for picture in (CAT.resize(size), random_art(*size)[0]):
        wall = preview(picture, cubes="4x5", style=style)
        assert (len(wall.stickers[0]), len(wall.stickers)) == (12, 15)


@pytest.mark.parametrize("palette", [CLASSIC, BRIGHT, (CLASSIC * 0.9 + 10).astype(np.uint8)])
@pytest.mark.parametrize("factor", [1, 3, 10])
def test_pixel_art_is_kept_exactly(preview, palette, factor):
    art, rows = random_art(12, 9, palette)
    assert preview(art.resize((12 * factor, 9 * factor), Image.NEAREST)).stickers == rows


def test_pixel_art_with_odd_sides_is_padded_and_says_so(preview):
    art, rows = random_art(4, 5)
    wall = preview(art, background="blue")
    assert wall.stickers == [f"B{row}B" for row in rows] + ["BBBBBB"]
    assert "not multiples of 3, so it was padded with blue to 6x6" in wall.notes[1]


def test_pixel_art_past_the_limit_is_refused(preview):
    with pytest.raises(Problem, match="limit of 100,000"):
        preview(random_art(960, 960)[0])


def test_a_pale_photo_is_not_taken_for_white_pixel_art(preview):
    wall = preview(CAT.convert("L").point(lambda grey: 225 + grey // 8))
    assert (wall.style, wall.columns) == ("tones", 30)


def test_exact_takes_the_nearest_colour(preview):
    picture = Image.new("RGB", (3, 3))
    picture.putdata([(10, 10, 90), (200, 200, 210), (20, 120, 30)] * 3)
    assert preview(picture, style="exact", cubes="1x1").stickers == ["BWG"] * 3


def test_a_logo_keeps_its_colours_with_no_fringes(preview):
    logo = Image.new("RGB", (1200, 400), "white")
    for place, ink in enumerate(["#4285f4", "#ea4335", "#fbbc05", "#34a853"]):
        ImageDraw.Draw(logo).ellipse((300 * place + 20, 40, 300 * place + 280, 360), ink)
    wall = preview(encoded(logo.reduce(3), "JPEG", quality=90), cubes="24x8")
    for place, letter in enumerate("BRYG"):
        assert {s for row in wall.stickers for s in row[18 * place : 18 * place + 18]} == {
            "W",
            letter,
        }


@pytest.mark.parametrize("style", STYLES)
def test_colours_can_be_left_out(preview, style):
    assert set("".join(preview(CAT, style=style, without="green, blue").stickers)) <= set("WYOR")


@pytest.mark.parametrize("style", STYLES)
def test_brightness_is_not_tuned_away(preview, style):
    walls = [preview(CAT, style=style, brightness=b) for b in (0.7, 1.5)]
    darker, lighter = (sum(map("".join(wall.stickers).count, "WY")) for wall in walls)
    assert lighter > darker + 500


@pytest.mark.parametrize(
    "change",
    [
        {"contrast": 1.5},
        {"saturation": 2},
        {"hue": 90},
        {"sharpen": 1},
        {"strength": 0.2},
        {"palette": "R=#400"},
    ],
)
def test_each_adjustment_changes_the_wall(preview, change):
    assert (
        preview(CAT, style="diffusion", **change).stickers
        != preview(CAT, style="diffusion").stickers
    )


def test_a_ramp_and_its_thresholds_are_obeyed(preview):
    greys = Image.fromarray(np.tile(np.array([10, 120, 240], np.uint8), (3, 1)))
    assert preview(greys, cubes="1x1", ramp="WGB", thresholds="100,200").stickers == ["WGB"] * 3


def test_crop_and_border_frame_the_picture(preview):
    art, rows = random_art(12, 6)
    assert preview(art, crop="0.5,0,0.25,0.5").stickers == [row[6:9] for row in rows[:3]]
    assert preview(art, cubes="2x2").stickers == [row[3:9] for row in rows]
    bordered = preview(art, cubes="4x4", fit="border", background="red").stickers
    assert bordered == ["R" * 12] * 3 + rows + ["R" * 12] * 3


def test_touch_ups_count_from_the_bottom_left(preview):
    plain = Image.new("RGB", (3, 3), "white")
    assert preview(plain, edits=["1,1,red", [3, 2, "b"]]).stickers == ["WWW", "WWB", "RWW"]
    with pytest.raises(Problem, match="4,1 is outside"):
        preview(plain, edits=["4,1,R"])


def test_blue_stays_the_darkest_tone_beside_a_deep_red(preview):
    photo = Image.linear_gradient("L")
    assert preview(photo, style="tones", palette="red=#cc0000").ramp == "BROYW"


@pytest.mark.parametrize(
    "wall", json.loads((Path(__file__).parent / "named-styles.json").read_text())
)
def test_a_named_style_gives_the_stickers_of_the_first_release(preview, wall):
    picture = (EXAMPLES / wall["picture"]).read_bytes()
    assert preview(picture, **wall["options"]).stickers == wall["stickers"].split()


@pytest.mark.parametrize("degrees", [90, 180, 270, -90])
def test_rotate_turns_the_picture_clockwise_before_the_crop(preview, degrees):
    art, rows = random_art(12, 6)
    lying = art.rotate(degrees, expand=True)
    assert preview(lying, rotate=degrees, crop="0,0,0.5,1").stickers == [row[:6] for row in rows]


@pytest.mark.parametrize("cubes", every(2, ["3000x1", "1x3000"]))
@pytest.mark.parametrize("options", [{}, {"subject": "scene"}, {"style": "diffusion"}])
@pytest.mark.slow
def test_a_long_thin_wall_needs_memory_only_for_its_cubes(preview, cubes, options):
    tracemalloc.start()
    wall = preview(CAT, cubes=cubes, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert f"{wall.columns}x{wall.rows}" == cubes
    assert peak < 100e6


def test_too_many_touch_ups_are_refused_before_any_is_read():
    with pytest.raises(
        Problem, match="edits: 400,000 is more than the limit of 100,000"
    ) as refusal:
        PreviewCall.parse({"edits": ["nonsense"] * 400_000})
    assert "column,row" not in str(refusal.value)
