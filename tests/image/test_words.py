"""Walls of words, and captions."""

import json

import numpy as np
import pytest

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest, Problem
from puzzlebus_image.sources.words import fonts, setting
from tests.harness import ROOT
from tests.walls import assert_replays, note_codes, rows_of

LOGO = ROOT / "tests/image/art/white-on-red.png"


def inked(rows, colour):
    """Without its margins."""
    mask = np.array(list(map(list, rows))) == colour
    return fonts.trimmed(fonts.trimmed(mask, 0), 1)


def settings_of(text, option="text"):
    blocks = setting.blocks(text, option)
    return [fonts.trimmed(b._replace(scale=n).mask, 1) for b in blocks for n in range(1, 9)]


def is_among(mask, masks):
    return any(np.array_equal(mask, each) for each in masks)


@pytest.mark.parametrize("cubes", [None, 60, 225, 600, "30x6", "12x20"])
def test_words_are_a_bitmap_at_a_whole_multiple_within_the_cubes(cubes):
    wall = solve(MosaicRequest(text="Class of 2027", cubes=cubes, sides=1)).model_dump()
    assert is_among(inked(rows_of(wall), "B"), settings_of("Class of 2027"))
    assert set("".join(rows_of(wall))) == {"W", "B"} and wall["title"] == "Class of 2027"
    if isinstance(cubes, int):
        assert cubes / 2 < len(wall["cubes"]) <= cubes


@pytest.mark.parametrize("font", [fonts.LARGE, fonts.SMALL])
def test_every_letter_and_digit_has_a_glyph_of_its_own(font):
    for alphabet in ("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789ÀÁÂÃÄÇÈÉÊËÑÖÜŠ", "БГДЖЙЛПФЦЧШЩЪЫЬЭЮЯЁ"):
        glyphs = [font.glyph(character) for character in alphabet]
        assert len({(glyph.shape, glyph.tobytes()) for glyph in glyphs}) == len(alphabet)


def test_from_behind_the_words_read_the_right_way_round_and_the_wall_opens_again():
    wall = solve(MosaicRequest(text="Hi\\nBo")).model_dump()
    for cube in wall["cubes"]:
        assert_replays(cube, sides=1)
    front = inked(rows_of(wall), "B")
    back = np.array(list(map(list, rows_of(wall, "back")))) == "G"
    windows = np.lib.stride_tricks.sliding_window_view(back, front.shape)
    assert (
        (windows != front).sum(axis=(2, 3)).min()
        <= 3
        < (windows != front[:, ::-1]).sum(axis=(2, 3)).min()
    )
    again = solve(MosaicRequest(), picture=json.dumps(wall).encode()).model_dump()
    assert (again["cubes"], again["version"], again["pictures"]) == (wall["cubes"], 1, 2)


@pytest.mark.parametrize("at", ["below", "above"])
def test_a_caption_has_a_band_of_its_own_within_the_cubes(at):
    wall = solve(MosaicRequest(caption="Zoë", caption_at=at, cubes=100, sides=1), picture=LOGO)
    rows = rows_of(wall.model_dump())
    _, top, _, height = wall.covers
    band = rows[:top] if at == "above" else rows[top + height :]
    assert is_among(inked(band, "W"), settings_of("Zoë", "caption")) and 80 < len(wall.cubes) <= 100


def test_a_touch_up_on_a_saved_caption_s_picture_is_still_mirrored(tmp_path):
    wall = solve(MosaicRequest(caption="Al", cubes="5x7"), picture=LOGO)
    wall.save(tmp_path)
    again = solve(MosaicRequest(edits=["2,20,G"]), picture=tmp_path / "mosaic.json")
    assert again.changed == [(7, 1)]
    assert_replays(again.cubes[30].model_dump())


def test_colours_follow_the_background_and_what_is_left_out():
    def colours(**options):
        return set(
            "".join(rows_of(solve(MosaicRequest(text="A", sides=1, **options)).model_dump()))
        )

    assert colours(background="red") == {"R", "W"} and colours(without="B") == {"R", "W"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"text": "Hi 日"}, "lacks 日 .U.65E5"),
        ({"text": "Congratulations", "cubes": 20}, "at least 66 cubes, as 22x3"),
        ({"text": "a" * 201}, "200"),
        ({"text": " \n "}, "nothing to show"),
        ({"text": "a", "qr": "b"}, "only one"),
    ],
)
def test_words_that_cannot_be_shown_are_refused_by_name(options, words):
    with pytest.raises(Problem, match=words):
        solve({"kind": "mosaic", **options})


@pytest.mark.parametrize("cubes", [30, "6x6"])
def test_a_caption_fits_in_the_cubes_that_its_refusal_names(cubes):
    with pytest.raises(Problem) as refusal:
        solve(MosaicRequest(caption="Well done", cubes=cubes, sides=1), picture=LOGO)
    enough = refusal.value.faults[0].values["cubes" if cubes == 30 else "size"]
    assert solve(MosaicRequest(caption="Well done", cubes=enough, sides=1), picture=LOGO)


def test_a_strip_of_lettering_gets_all_the_cubes_or_else_a_note():
    banner = ROOT / "tests/image/art/banner.png"
    assert (
        len(inked(rows_of(solve(MosaicRequest(cubes=100), picture=banner).model_dump()), "R")) >= 7
    )
    assert "letters-too-small" in note_codes(solve(MosaicRequest(cubes="15x15"), picture=banner))
