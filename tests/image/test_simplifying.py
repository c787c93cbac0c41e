import numpy as np
import pytest
from PIL import Image

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from puzzlebus.runtime.inprocess import render
from tests.harness import EXAMPLES
from tests.walls import random_art, rows_of

PORTRAIT = (EXAMPLES / "portrait.jpg").read_bytes()


def letters(wall):
    return np.array([list(row) for row in wall.stickers])


@pytest.mark.parametrize(
    "options", [{}, {"subject": "scene"}, {"style": "diffusion"}, {"sides": 1}]
)
def test_more_simplifying_takes_fewer_turns(preview, options):
    none, some, most = (
        preview(PORTRAIT, cubes="14x17", simplify=amount, **options).total_moves
        for amount in (0, 0.4, 1)
    )
    assert most < some < none
    assert most < 0.6 * none


def test_the_face_is_spared_unless_the_focus_is_elsewhere(preview):
    plain, spared, unspared = (
        letters(preview(PORTRAIT, cubes="20x25", style="tones", **options))[24:42, 21:38]
        for options in ({}, {"simplify": 0.7}, {"simplify": 0.7, "focus": "0.1,0.95"})
    )
    assert np.sum(spared != plain) < np.sum(unspared != plain) / 2


def test_only_auto_s_photographs_are_simplified_unasked(preview):
    request = MosaicRequest(cubes="6x8")
    saved = render(request, solve(request, picture=PORTRAIT).model_dump(), "mosaic.json")
    assert preview(PORTRAIT).simplify > 0
    assert preview(PORTRAIT, style="tones").simplify == 0
    assert preview(random_art(9, 9)[0]).simplify == 0
    assert preview(saved).simplify == preview(saved, brightness=1.2).simplify == 0


def test_pixel_art_is_simplified_when_asked_in_its_own_colours(preview):
    art = Image.fromarray(np.random.default_rng(0).integers(2, size=(18, 18)) > 0)
    plain, simple = preview(art), preview(art, simplify=1)
    assert simple.total_moves < plain.total_moves
    assert set("".join(simple.stickers)) == set("".join(plain.stickers)) == {"B", "W"}


def test_a_touch_up_changes_its_own_sticker_and_no_other(preview):
    before, after = (
        letters(preview(PORTRAIT, cubes="14x17", simplify=1, edits=edits))
        for edits in ([], ["2,50,G", "20,30,G"])
    )
    assert np.argwhere(before != after).tolist() == [[1, 1], [21, 19]]
    assert after[1, 1] == after[21, 19] == "G"


def test_a_border_and_the_colours_left_out_stay_so(preview):
    options = {"cubes": "20x10", "fit": "border", "background": "blue", "without": "OG"}
    wall = letters(preview(PORTRAIT, simplify=1, **options))
    assert set(wall[:, :18].ravel()) == {"B"}
    assert set(wall.ravel()) == set("BRYW")


@pytest.mark.parametrize("sides", [1, 2])
@pytest.mark.parametrize(
    "options", [{}, {"simplify": 0.8, "edits": ["1,1,G"]}, {"subject": "scene"}]
)
def test_the_preview_is_the_solved_wall_with_its_turns(preview, options, sides):
    options = {"cubes": "10x13", "sides": sides, **options}
    shown, solved = preview(PORTRAIT, **options), solve(MosaicRequest(**options), picture=PORTRAIT)
    assert shown.stickers == rows_of(solved.model_dump())
    assert (shown.total_moves, shown.simplify) == (solved.total_moves, solved.simplify)
