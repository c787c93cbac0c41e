"""Where the check takes cubes to meet, and walls whose design was built one sticker along."""

import json
from itertools import product

import numpy as np
import pytest
from PIL import Image

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from puzzlebus.runtime.problems import BadInput
from tests import camera
from tests.camera import Shot, stickers_of
from tests.image.built_walls import assert_is_read_as_built, built, checked, patterned, snap, words
from tests.walls import encoded

BY_ITS_ENDS = {"fill": 0.8, "gap": 0}
BY_ITS_SPACING = {"fill": 1.4, "gap": 0.05, "askew": 0.03}
BY_ITS_SHADING = {"fill": 1.4, "gap": 0, "is_stickerless": True, "seam": 0.02, "blur": 1.2}


@pytest.mark.parametrize(
    ("shift", "shot"),
    [
        *product([(1, 0), (0, -1)], [BY_ITS_ENDS, BY_ITS_SPACING, BY_ITS_SHADING]),
        *product([(1, 1)], [BY_ITS_ENDS, BY_ITS_SPACING]),
    ],
)
def test_a_design_that_was_built_one_sticker_along_is_not_right(shift, shot):
    plan = words("CLASS OF\n2027", 225)
    stickers = np.roll(stickers_of(plan), shift, (0, 1))
    as_planned = checked(snap(stickers_of(plan), size=(1600, 700), **shot), plan)
    assert (as_planned.wrong, as_planned.notes) == ([], [])
    with pytest.raises(BadInput, match="another version of the plan"):
        checked(snap(stickers, size=(1600, 700), **shot), plan)


def test_a_note_says_when_the_seams_are_too_faint_to_tell():
    """Off both ways, a design leaves only half of the difference between the seams."""
    plan = words("CLASS OF\n2027", 225)
    photo = snap(np.roll(stickers_of(plan), (1, 1), (0, 1)), size=(1600, 700), **BY_ITS_SHADING)
    assert [note.code for note in checked(photo, plan).coded_notes] == ["seams-not-seen"]


@pytest.mark.parametrize("seed", [1, 3, 2, 10])
def test_rows_that_are_unclear_alone_go_with_the_rest_of_another_version(seed):
    random, stickers = np.random.default_rng(seed), np.roll(built()[0], 1, axis=1)
    shot = Shot.at_random(random, size=(800, 600), fill=1.2, gap=0, askew=0.02)
    with pytest.raises(BadInput, match="another version of the plan"):
        checked(camera.photograph(["".join(row) for row in stickers], shot, random))


@pytest.mark.parametrize(
    "shot",
    [
        {"size": (800, 600), "seam": 0.02, "gap": 0.02, "blur": 1.3},
        {"size": (713, 534), "seam": 0.023, "gap": 0.01, "blur": 1.485, "yaw": 11.9, "roll": -1.4},
    ],
)
def test_a_faint_difference_between_seams_refuses_no_right_wall(shot):
    plan = words("HI", "12x9")
    result = checked(snap(stickers_of(plan), is_stickerless=True, **shot), plan)
    assert result.wrong == [] and len(result.right) > 95


def test_half_built_words_of_another_version_are_refused_though_most_cubes_are_plain():
    plan = words("CLASS OF\n2027", 225)
    stickers = np.roll(stickers_of(plan), -1, axis=1)
    stickers[:15] = "."
    with pytest.raises(BadInput, match="another version of the plan"):
        checked(snap(stickers, size=(1600, 700)), plan)


def test_a_half_built_wall_of_another_version_is_known_by_where_it_ends():
    stickers = np.roll(built()[0], 1, axis=0)
    stickers[:9] = "."
    with pytest.raises(BadInput, match="another version of the plan"):
        checked(snap(stickers, gap=0))


@pytest.mark.parametrize("is_stickerless", [False, True])
def test_stripes_as_wide_as_a_cube_do_not_pass_for_its_seams(is_stickerless):
    stripes = np.array([list("WWR"), list("WRB"), list("RWW"), list("WRB"), list("WRW")])
    plan = patterned(lambda y, x: stripes[y // 3 % 5, x % 3])
    shot = {"gap": 0, "blur": 1.3, "is_stickerless": is_stickerless, "seam": 0.04}
    assert len(checked(snap(stickers_of(plan), **shot), plan).right) == 108


def test_blank_rows_of_a_tight_wall_may_have_slid_by_a_sticker():
    plan = words("HI", "16x8")
    front = solve(MosaicRequest(), picture=json.dumps(plan).encode()).image()
    front = np.pad(front, ((60, 60), (60, 60), (0, 0)), constant_values=90)
    front[60:108], front[-108:-60] = np.roll(front[60:108], 16, 1), np.roll(front[-108:-60], -16, 1)
    assert len(checked(encoded(Image.fromarray(front)), plan).right) == 128


def test_a_few_rows_that_were_built_one_sticker_along_are_read_as_they_are():
    stickers, _ = built()
    stickers[9:15] = np.roll(stickers[9:15], 1, axis=1)
    assert_is_read_as_built(stickers)
