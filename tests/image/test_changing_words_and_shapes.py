"""A saved wall of words, a code or a shape, changed afterwards or followed by another."""

import io
import re
from contextlib import suppress

import numpy as np
import pytest
import zxingcpp
from PIL import Image

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest, Problem
from puzzlebus.runtime.inprocess import render
from tests import camera
from tests.harness import ROOT
from tests.walls import note_codes

HORSE = ROOT / "services/gateway/puzzlebus_gateway/web/studio/samples/horse.png"


def made(picture=None, after=None, **options):
    return solve(MosaicRequest(**options), picture=picture, after=after)


def saved(wall, folder):
    """Without the guide, which is slow."""
    folder.mkdir(exist_ok=True)
    for name in (
        "mosaic.json",
        *(["picture.jpg", "picture-exact.png"] if wall.fingerprint else []),
    ):
        with suppress(Problem):
            (folder / name).write_bytes(
                render(wall._origin.request, wall.model_dump(), name, wall._origin.uploads)
            )
    return folder / "mosaic.json"


def faces(wall):
    return [
        (cube.row, cube.column, cube.front, wall.sides == 2 and cube.back) for cube in wall.cubes
    ]


def test_a_wall_for_a_space_can_be_adjusted(tmp_path):
    wall = made(HORSE, cubes="60x60cm")
    assert made(saved(wall, tmp_path), without="G").columns == wall.columns == 10


@pytest.mark.parametrize(
    ("first", "change"),
    [
        ({"qr": "https://example.org"}, {"cubes": "22x22"}),
        ({"text": "HI"}, {"scheme": "japanese"}),
        ({"text": "HI"}, {"without": "B"}),
        ({"text": "HI", "sides": 1}, {"caption": "AB"}),
    ],
)
def test_saved_words_and_codes_are_drawn_anew(tmp_path, first, change):
    again = made(saved(made(**first), tmp_path), **change)
    assert faces(again) == faces(made(**first, **change))
    assert len(set(codes := note_codes(again))) == len(codes)


def test_a_saved_code_with_a_caption_is_scanned_again(tmp_path):
    wall = saved(made(qr="HELLO", caption="HI", sides=1), tmp_path)
    with pytest.raises(Problem, match="would not scan"):
        made(wall, edits=[(x, y, "W") for x in range(8, 24) for y in range(10, 28)])


@pytest.mark.parametrize("cubes", [121, 225, 600])
def test_the_picture_that_a_note_says_to_scan_does_scan(cubes):
    wall = made(qr="https://example.org", cubes=cubes)
    content = render(MosaicRequest(), wall.model_dump(), "front-distant.png")
    for width in (300, 700, 1200):
        picture = Image.open(io.BytesIO(content)).convert("L").resize((width, width))
        assert zxingcpp.read_barcode(picture).text == "https://example.org"


def test_a_caption_is_replaced_or_removed_and_never_doubled(tmp_path):
    wall = saved(made(HORSE, caption="HI", cubes=100, sides=1), tmp_path)
    assert faces(made(wall, caption="")) == faces(made(HORSE, cubes=100, sides=1))


def test_words_stay_whole_on_a_shaped_old_wall_and_its_cubes_outlast_an_adjustment(tmp_path):
    old = made(HORSE, shape="heart", cubes=60, sides=1)
    heart = saved(old, tmp_path / "old")
    words = made(text="HI", after=heart, sides=1)
    assert faces(words) == faces(made(text="HI", shape="heart", cubes=60, sides=1))
    adjusted = made(saved(made(HORSE, after=heart, sides=1), tmp_path / "new"), brightness=1.1)
    assert (adjusted.columns, adjusted.gaps) == (old.columns, old.gaps)
    for options, said in (
        ({"caption": "HI"}, "whole rows"),
        ({"shape": "rectangle"}, "another shape"),
    ):
        with pytest.raises(Problem, match=said):
            made(HORSE, after=heart, sides=1, **options)


def test_lines_are_centred():
    ink = stickers_of(made(text="CLASS OF\\n2027", cubes=225, sides=1)) == "B"
    (xs,) = np.nonzero(ink[len(ink) // 2 + 1 :].any(axis=0))
    assert abs(xs.min() - (ink.shape[1] - 1 - xs.max())) <= 2


def test_another_size_of_cube_does_not_resize_a_wall_for_a_space_later(tmp_path):
    wall = made(text="HI", cubes="60x40cm", sides=1)
    for change in ({"cube_mm": 30}, {"without": "B"}):
        wall = made(saved(wall, tmp_path), **change)
        assert (wall.columns, wall.rows, wall.cube_mm) == (10, 7, 30)


def test_a_saved_code_that_gets_a_back_is_as_if_made_with_one(tmp_path):
    again = made(saved(made(qr="A", sides=1), tmp_path), sides=2)
    assert note_codes(again) == [*note_codes(made(qr="A")), "cubes-changed"]


def without_its_picture(wall):
    return wall.model_dump_json().encode()


def stickers_of(wall):
    return camera.stickers_of(wall.model_dump())


def parts(wall):
    """The stickers of its picture, and the letters of its caption without their margins."""
    stickers, edge = stickers_of(wall), 3 * wall.caption_rows
    is_above = wall.options.get("caption_at") == "above"
    band, picture = (
        (stickers[:edge], stickers[edge:]) if is_above else (stickers[-edge:], stickers[:-edge])
    )
    ys, xs = np.nonzero(ink := band != band[0, 0])
    return picture.tolist(), ink[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1].tolist()


@pytest.mark.parametrize(
    "change",
    [
        {"caption_at": "above"},
        {"rotate": 90},
        {"style": "diffusion"},
        {"crop": (0, 0.1, 1, 0.9)},
        {"shape": "heart"},
        {"cubes": "9x6"},
        {"cubes": 40},
        {"cubes": 110},
        {"sides": 2},
    ],
)
def test_a_caption_is_drawn_anew_when_its_wall_changes_without_its_picture(change):
    wall = made(HORSE, cubes="8x10", caption="AB", sides=1)
    changed = made(without_its_picture(wall), **change)
    assert parts(changed)[1] == parts(wall)[1]
    assert faces(made(without_its_picture(changed))) == faces(changed)
    assert (changed.pictures == 2) == ("sides" in change)


@pytest.mark.parametrize("first", [{"cubes": "8x10"}, {"cubes": 150, "shape": "heart"}])
def test_another_caption_leaves_the_other_stickers_of_a_saved_wall_alone(first):
    wall = made(HORSE, caption="AB", sides=1, **first)
    renamed = made(without_its_picture(wall), caption="XY", shape=first.get("shape", "rectangle"))
    picture, letters = parts(renamed)
    assert picture == parts(wall)[0]
    assert letters == parts(made(HORSE, caption="XY", sides=1, **first))[1]
    bare = made(without_its_picture(renamed), caption="")
    assert (stickers_of(bare).tolist(), bare.caption_rows) == (picture, None)


def test_a_caption_is_still_known_after_its_wall_is_adjusted_without_its_picture():
    wall = made(HORSE, cubes="8x10", caption="AB", caption_at="above", sides=1)
    adjusted = made(without_its_picture(wall), without="G", brightness=1.2)
    assert parts(made(without_its_picture(adjusted), cubes="9x6"))[1] == parts(wall)[1]


def test_another_caption_keeps_the_saved_one_s_colours_and_limit_of_cubes():
    wall = made(HORSE, cubes="8x10", caption="AB", without="B", sides=1)
    renamed = made(without_its_picture(wall), caption="XY")
    assert set(stickers_of(renamed)[-9:].ravel()) == set(stickers_of(wall)[-9:].ravel())
    assert stickers_of(renamed)[-1, 0] == stickers_of(wall)[-1, 0]
    with pytest.raises(Problem, match="with its caption this wall needs"):
        made(without_its_picture(renamed), caption="Congratulations")


@pytest.mark.parametrize("cubes", [90, 120, 400])
def test_a_saved_heart_is_still_one_at_another_size_with_no_white_at_its_edge(cubes):
    grey = Image.linear_gradient("L").point(lambda value: value // 3)
    heart = made(grey, shape="heart", cubes=150, style="tones", ramp="BR", sides=1)
    stickers = stickers_of(made(without_its_picture(heart), cubes=cubes))
    assert set(stickers.ravel()) == set(".BR")
    assert stickers[0, stickers.shape[1] // 2] == "." != stickers[0, stickers.shape[1] // 4]


@pytest.mark.parametrize("options", [{"text": "Zoë"}, {"picture": HORSE, "caption": "Zoë"}])
def test_a_limit_of_turns_never_spoils_letters(options):
    options = options | {"cubes": "8x9", "sides": 1}
    with pytest.raises(Problem, match="would spoil the letters") as refusal:
        made(**options, max_turns=2)
    needed = int(re.search(r"up to (\d+)", str(refusal.value))[1])
    capped, free = made(**options, max_turns=needed), made(**options)
    assert (stickers_of(capped)[-9:] == stickers_of(free)[-9:]).all()


def test_a_saved_caption_that_loses_its_own_back_loses_its_notes_and_its_turns(preview):
    wall = made(ROOT / "examples/portrait.jpg", cubes="8x9", caption="Zoë", style="tones")
    capped = made(without_its_picture(wall), max_turns=14)
    assert "words-behind" in note_codes(wall)
    assert not [code for code in note_codes(capped) if code.startswith("words-")]
    shown = preview(without_its_picture(wall), max_turns=14)
    assert shown.total_moves == capped.total_moves != wall.total_moves


def test_a_saved_wall_keeps_its_size_when_it_is_painted_as_a_scene():
    wall = made(ROOT / "examples/portrait.jpg", cubes="5x6", style="tones", sides=1)
    assert len(made(without_its_picture(wall), subject="scene").cubes) == 30


@pytest.mark.parametrize("cubes", [580, 600, 615])
def test_a_captioned_code_stays_small_until_its_double_fits(cubes):
    assert len(made(qr="https://example.org", caption="HI", cubes=cubes, sides=1).cubes) == 154


def test_saved_words_keep_their_front_when_their_back_is_given_up(tmp_path):
    wall = made(text="CLASS OF\n2027", cubes=150)
    one_sided = made(saved(wall, tmp_path), sides=1)
    assert [cube.front for cube in one_sided.cubes] == [cube.front for cube in wall.cubes]
    assert one_sided.total_moves < wall.total_moves


def test_the_notes_on_a_caption_s_back_are_kept_when_it_is_saved_again(tmp_path):
    wall = made(HORSE, cubes="6x8", caption="ABC")
    on_the_back = [note for note in wall.coded_notes if note.code.startswith("words-")]
    assert len(on_the_back) == 2
    assert all(note in made(saved(wall, tmp_path)).coded_notes for note in on_the_back)
