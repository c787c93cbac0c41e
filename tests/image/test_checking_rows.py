"""Rows of a built wall that have slid a little, and rows that were built a whole cube along."""

import numpy as np
import pytest

from tests import camera
from tests.camera import Shot, plan_of, stickers_of
from tests.image.built_walls import (
    assert_is_read_as_built,
    built,
    checked,
    differing,
    places,
    portrait,
    snap,
    wall,
)


def loosely_stacked(stickers, size, seed):
    """Each row has slid by up to half a sticker, so that the lattice slips between some."""
    rows = ["".join(row) for row in stickers]
    return camera.photograph(rows, Shot(size=size, drift=0.5), np.random.default_rng(seed))


def test_rows_that_have_slid_and_logos_raise_no_alarm():
    stickers, cube = built()
    cube(3, 9)[0, 0] = "G"
    shot = Shot(size=(1000, 750), drift=0.6)
    photo = camera.photograph(
        ["".join(row) for row in stickers], shot, np.random.default_rng(0), has_a_logo=True
    )
    result = checked(photo)
    assert (places(result.wrong), result.not_seen) == ({(3, 9)}, [])


@pytest.mark.parametrize("seed", [36, 55])
def test_rows_whose_slips_add_up_to_a_cube_are_still_right(seed):
    photo = loosely_stacked(plan_of(portrait()), (1200, 900), seed)
    assert len(checked(photo, portrait()).right) == 225


def test_a_wall_is_found_though_half_of_its_rows_fit_a_sticker_along():
    plan = wall(cubes="12x4")
    assert len(checked(loosely_stacked(plan_of(plan), (800, 400), seed=3), plan).right) == 48


@pytest.mark.parametrize("along", [3, -3])
@pytest.mark.parametrize("part", [np.s_[12:15], np.s_[12:15, 12:], np.s_[:9]], ids=str)
def test_cubes_that_were_built_one_place_along_are_wrong(part, along):
    stickers, _ = built()
    stickers[part] = np.roll(stickers[part], along, axis=1)
    assert_is_read_as_built(stickers)


@pytest.mark.parametrize("seed", [0, 2, 29])
def test_rows_that_were_built_a_cube_along_are_wrong_though_they_have_slid_back(seed):
    stickers, _ = built()
    stickers[-9:] = np.roll(stickers[-9:], 3, axis=1)
    assert places(checked(loosely_stacked(stickers, (1000, 750), seed)).wrong) == differing(
        stickers
    )


@pytest.mark.parametrize("side", ["front", "back"])
def test_cubes_after_one_that_was_left_out_are_told_to_move_and_not_to_be_made_again(side):
    stickers = stickers_of(portrait(), side)
    stickers[18:24, 6:-3], stickers[18:24, -3:] = stickers[18:24, 9:].copy(), "."
    result = checked(snap(stickers, size=(1200, 900)), portrait())
    moved = [cube for cube in result.wrong if cube.fault != "missing"]
    assert len(moved) > 15 and [note.code for note in result.coded_notes] == ["row-moved"]
    for cube in moved:
        home = cube.column + (1 if side == "front" else -1)
        assert (cube.fault, cube.note) == ("moved", f"Slide it along to column {home}.")


def test_a_wrong_cube_that_happens_to_look_like_its_neighbour_has_not_moved():
    stickers, cube = built()
    for column in (3, 6, 9):
        cube(5, column)[:] = cube(5, column + 1)
    result = checked(snap(stickers))
    assert len(result.wrong) == 3 and "moved" not in {cube.fault for cube in result.wrong}
