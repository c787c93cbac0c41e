"""Floors for how auto paints photographs. Whether a wall looks good is for the eye."""

import json

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from bench import looks
from tests.effort import IS_THOROUGH, every
from tests.harness import EXAMPLES
from tests.walls import note_codes

PORTRAIT = Image.open(EXAMPLES / "portrait.jpg")
FACE = (0.3, 0.27, 0.68, 0.57)
WHOLE = 0, 0, 1, 1
TONES = {letter: tone for tone, letter in enumerate("BROYW")}


def on_a_wide_wall(*portraits, at):
    """With each portrait's left edge so many portraits from the left of four."""
    wide = Image.new("RGB", (4 * PORTRAIT.width, PORTRAIT.height), PORTRAIT.getpixel((5, 60)))
    for portrait, place in zip(portraits, at, strict=True):
        wide.paste(portrait, (round(place * PORTRAIT.width), 0))
    return wide


def with_darker_skin(portrait):
    mask = Image.new("L", portrait.size)
    ImageDraw.Draw(mask).ellipse(
        np.multiply((0.25, 0.18, 0.73, 0.66), portrait.size * 2).tolist(), 255
    )
    darker = portrait.point(lambda value: value // 2)
    return Image.composite(darker, portrait, mask.filter(ImageFilter.GaussianBlur(6)))


def landscape():
    """A sky over a meadow, with a photograph's grain."""
    heights = np.linspace(0, 1, 200)[:, None, None]
    sky, meadow = (90, 140, 215) + heights * (150, 130, 50), (90, 150, 60) - heights * (50, 70, 30)
    grain = np.random.default_rng(0).normal(0, 12, (200, 300, 1))
    return Image.fromarray(
        (np.where(heights < 0.5, sky, meadow) + grain).clip(0, 255).astype(np.uint8)
    )


def inside(wall, box):
    stickers = np.array([list(row) for row in wall.stickers])
    left, top, right, bottom = np.round(np.multiply(box, stickers.shape[::-1] * 2)).astype(int)
    return stickers[top:bottom, left:right].ravel().tolist()


def skin_tone(wall):
    return np.mean([TONES[letter] for letter in inside(wall, FACE) if letter in TONES])


def measured(picture, wall):
    painted = looks.painted(wall.stickers)
    return looks.through(wall.crop, picture.convert("RGB"), painted.size), painted


@pytest.mark.parametrize("picture", [PORTRAIT, PORTRAIT.convert("L"), with_darker_skin(PORTRAIT)])
def test_a_face_s_features_read_on_a_small_wall_more_boldly_than_in_any_preset(preview, picture):
    wall = preview(picture, cubes="14x17", crop=WHOLE)
    small, painted = measured(picture, wall)
    assert wall.subject == "portrait"
    assert len(set(inside(wall, FACE))) >= 4
    assert looks.fidelity(small, painted, FACE) > 0.8
    best = max(looks.features(small, preset, FACE) for preset in looks.presets(small))
    assert looks.features(small, painted, FACE) > best


def test_dark_skin_stays_darker_than_pale_skin(preview):
    pale, dark = (
        skin_tone(preview(picture, crop=WHOLE))
        for picture in (PORTRAIT, with_darker_skin(PORTRAIT))
    )
    assert dark < pale - 0.5


def test_a_dim_photograph_is_not_dark_skin(preview):
    usual, dim = (
        skin_tone(preview(picture, crop=WHOLE))
        for picture in (PORTRAIT, PORTRAIT.point(lambda value: value // 2))
    )
    assert dim > usual - 0.4


def test_dim_light_does_not_lose_the_hair_in_the_backdrop(preview):
    hair = inside(preview(PORTRAIT.point(lambda value: value // 5)), (0.3, 0.12, 0.68, 0.22))
    assert len(set(hair)) > 2


@pytest.mark.parametrize("subject", ["portrait", "scene"])
def test_a_cut_out_photograph_stands_on_the_background_that_is_given(preview, subject):
    cut_out, opacity = PORTRAIT.copy(), Image.new("L", PORTRAIT.size)
    ImageDraw.Draw(opacity).ellipse((0, 0, *PORTRAIT.size), 255)
    cut_out.putalpha(opacity)
    wall = preview(cut_out, subject=subject, background="green", simplify=1, crop=WHOLE)
    assert {*inside(wall, (0, 0, 0.1, 0.1)), *inside(wall, (0.9, 0.9, 1, 1))} == {"G"}


def test_a_note_says_when_the_shape_that_the_user_insists_on_cuts_a_face(preview):
    assert note_codes(preview(PORTRAIT, cubes="30x6", fit="crop")) == ["face-cut"]


def test_a_sunset_keeps_its_colours_and_a_cat_gets_the_ramp(preview):
    sunset = ImageOps.colorize(landscape().convert("L"), "#600800", "#ffa020")
    assert preview(sunset).subject == "scene"
    assert preview(Image.open(EXAMPLES / "cat.jpg")).subject == "portrait"


def test_a_plain_backdrop_is_one_colour(preview):
    wall = preview(PORTRAIT)
    assert len({*inside(wall, (0, 0, 0.12, 0.5)), *inside(wall, (0.88, 0, 1, 0.5))}) == 1


@pytest.mark.parametrize("place", [0, 3])
def test_a_crop_keeps_a_face_that_is_far_off_centre(preview, place):
    left, _, width, _ = preview(on_a_wide_wall(PORTRAIT, at=[place]), cubes="14x17").crop
    assert left < (place + FACE[0]) / 4
    assert left + width > (place + FACE[2]) / 4


def test_two_faces_each_get_the_range_of_colours(preview):
    wall = preview(on_a_wide_wall(PORTRAIT, with_darker_skin(PORTRAIT), at=[0, 3]), cubes="56x17")
    assert len(wall.focus) == 2
    for place in (0, 3):
        box = (place + FACE[0]) / 4, FACE[1], (place + FACE[2]) / 4, FACE[3]
        assert len(set(inside(wall, box))) == 5


def test_focus_chooses_between_faces_that_do_not_both_fit(preview):
    picture = on_a_wide_wall(PORTRAIT, PORTRAIT, at=[0, 3])
    assert note_codes(preview(picture, cubes="14x17", fit="crop", framing="whole")) == ["face-cut"]
    left, right = (preview(picture, cubes="14x17", focus=f"{x},0.4") for x in (0.12, 0.88))
    assert left.crop[0] < 0.1 < 0.7 < right.crop[0]
    assert left.notes == right.notes == []


def test_a_crop_keeps_what_stands_out_where_there_is_no_face(preview):
    picture = landscape()
    ImageDraw.Draw(picture).rectangle((245, 70, 285, 120), "#b02818")
    left, _, width, _ = preview(picture, cubes="15x20").crop
    assert left + width > 285 / 300


def test_a_scene_s_sky_is_a_field_of_blue_and_its_grass_is_green(preview):
    wall = preview(landscape())
    sky, grass = inside(wall, (0, 0, 1, 0.3)), inside(wall, (0, 0.55, 1, 1))
    assert wall.subject == "scene"
    assert set(sky) == {"B"}
    assert grass.count("G") > len(grass) / 2
    assert not {"O", "R"} & set(grass)


def test_the_subject_can_be_given(preview):
    assert preview(landscape(), subject="portrait").ramp == "BROYW"
    assert preview(PORTRAIT, subject="scene").style == "diffusion"
    assert preview(PORTRAIT, subject="art").inks


def test_every_portrait_of_the_corpus_is_found_and_painted_boldly(preview, corpus):
    folder, losses = corpus / "pictures/portraits", 0
    for name, face in every(4, json.loads((folder / "faces.json").read_text()).items()):
        picture = Image.open(folder / name)
        wall = preview(picture, cubes="14x17", crop=WHOLE)
        small, painted = measured(picture, wall)
        best = max(looks.features(small, preset, face) for preset in looks.presets(small))
        assert (wall.subject, len(wall.focus)) == ("portrait", 1), name
        assert looks.speckle(small, painted) <= 0.02, name
        losses += looks.features(small, painted, face) < best
    assert losses <= (2 if IS_THOROUGH else 1)


def test_every_scene_of_the_corpus_keeps_its_colours(preview, corpus):
    files = list(corpus.glob("pictures/scenes/*.jpg"))
    colours = []
    for file in files:
        wall = preview(file.read_bytes())
        assert wall.subject == "scene", file.name
        assert wall.total_moves <= 4 * wall.columns * wall.rows, file.name
        assert looks.likeness(*measured(Image.open(file), wall)) >= 0.9, file.name
        colours.append(looks.colour(*measured(Image.open(file), wall)))
    assert sum(colour >= 0.7 for colour in colours) >= 7
