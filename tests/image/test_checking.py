"""Built walls, drawn through a model of a camera, against their plans."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest, ScanCall
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.camera.wall import searching, verdicts
from puzzlebus_image.camera.wall.reading import Stickers
from tests import camera
from tests.camera import Shot, plan_of, stickers_of
from tests.effort import every
from tests.harness import ROOT
from tests.image.built_walls import (
    PHOTO,
    built,
    checked,
    exactly,
    flat,
    patterned,
    places,
    portrait,
    snap,
    wall,
    words,
)
from tests.walls import encoded


@pytest.mark.parametrize("seed", every(5, range(20)))
def test_the_wrong_cubes_are_found_through_every_trouble(seed):
    random, side = np.random.default_rng(seed), ("front", "back")[seed % 2]
    plan = wall(shape="heart", cubes=110) if seed % 3 == 1 else wall()
    stickers, faults = camera.spoilt(plan_of(plan, side), random, 6)
    shot = Shot.at_random(random, size=(1200, 900), glare=0.25)
    result = checked(camera.photograph(stickers, shot, random), plan)
    columns = [x + 1 if side == "front" else plan["columns"] - x for _, x in faults]
    assert places(result.wrong) == set(
        zip((plan["rows"] - y for y, _ in faults), columns, strict=True)
    )
    assert result.side == side and len(result.not_seen) <= 2


def test_glare_on_its_neighbours_does_not_excuse_a_wrong_cube():
    random = np.random.default_rng(60)
    stickers, faults = camera.spoilt(plan_of(wall()), random, 10)
    shot = Shot.at_random(random, size=(1000, 750), glare=1)
    result = checked(camera.photograph(stickers, shot, random))
    assert places(result.wrong) == {(9 - y, 1 + x) for y, x in faults}


def test_each_fault_is_named():
    stickers, cube = built()
    cube(5, 6)[:], cube(4, 7)[:] = np.rot90(cube(5, 6), -1).copy(), np.rot90(cube(4, 7), 2).copy()
    cube(2, 3)[:], cube(7, 6)[:] = cube(7, 6).copy(), cube(2, 3).copy()
    cube(3, 9)[1, 1], cube(6, 2)[:] = "G" if cube(3, 9)[1, 1] != "G" else "B", "."
    result = checked(snap(stickers))
    notes = {(cube.row, cube.column): (cube.fault, cube.note) for cube in result.wrong}
    assert notes.pop((3, 9))[0] == "sticker"
    assert notes == {
        (5, 6): ("turned", "Turn the whole cube a quarter turn anticlockwise."),
        (4, 7): ("turned", "It is upside down."),
        (2, 3): ("swapped", "Swap it with the cube in row 7, column 6."),
        (7, 6): ("swapped", "Swap it with the cube in row 2, column 3."),
        (6, 2): ("missing", "It is missing."),
    }
    assert len(result.right) == 108 - 6


def test_the_top_of_a_half_built_wall_is_not_built_and_not_wrong():
    stickers, _ = built()
    stickers[:12], stickers[:18, 18:] = ".", "."
    result = checked(snap(stickers))
    expected = {(r, c) for r in range(1, 6) for c in range(1, 13) if r <= 3 or c <= 6}
    assert (set(result.right), result.wrong) == (expected, [])
    assert len(result.not_built) >= 0.9 * (108 - len(expected))


def test_a_hand_at_the_top_is_not_seen_but_a_pit_of_its_size_is_not_built():
    stickers, _ = built()
    hidden = checked(snap(stickers, hands=[(16.5, 4, 4, 6)]))
    assert (hidden.wrong, hidden.not_built, len(hidden.right)) == ([], [], 98)
    stickers[:9, 12:21] = "."
    assert set(checked(snap(stickers)).not_built) == {(r, c) for r in (7, 8, 9) for c in (5, 6, 7)}


def test_what_is_hidden_or_out_of_view_is_not_seen():
    photo = Image.open(io.BytesIO(snap(built()[0], hands=[(22.5, 13.5, 4, 5)], yaw=0, roll=0)))
    result = checked(encoded(photo.crop((350, 0, 1000, 750)).rotate(90, expand=True)))
    assert {(5, 8), (1, 1), (9, 3)} <= places(result.not_seen)
    assert (result.wrong, result.not_built) == ([], []) and (1, 12) in result.right


def test_rough_corners_in_any_order_find_a_wall_that_has_no_lines_at_all():
    plan = words("HI", "8x6")
    stickers = stickers_of(plan)
    stickers[7, 1] = "R"
    photo = Image.new("RGB", (1000, 1000), "#554433")
    photo.paste(flat(stickers, plan).resize((720, 540), Image.Resampling.NEAREST), (100, 200))
    with pytest.raises(BadInput, match="give the finished wall's four corners"):
        checked(encoded(photo), plan)
    result = checked(encoded(photo), plan, corners="0.81,0.73 0.11,0.19 0.83,0.21 0.1,0.75")
    assert places(result.wrong) == {(4, 1)}
    assert [note.code for note in result.coded_notes] == ["seams-not-seen"]


def test_a_photograph_that_cannot_be_checked_says_what_to_do():
    stickers, _ = built()
    for photo, options, said in [
        (
            snap(stickers[::-1, ::-1][:, np.r_[18:36, :18]][np.r_[9:27, :9]].T),
            {},
            "do not match this plan",
        ),
        (PHOTO.read_bytes(), {}, "was not found"),
        (snap(stickers, exposure=0.003), {}, "too dark"),
        (snap(stickers, size=(160, 120)), {}, "too small"),
        (PHOTO.read_bytes(), {"corners": "0,0 1,0 1,1 0,1"}, "between those corners"),
        (PHOTO.read_bytes(), {"corners": "0.5,0.5 0.5,0.5 0.5,0.5 0.5,0.5"}, "four different"),
        (PHOTO.read_bytes(), {"corners": "10,10 900,10 900,700 10,700"}, "in fractions"),
        (PHOTO.read_bytes(), {"wall": "row,column"}, "mosaic.json"),
    ]:
        with pytest.raises(BadInput, match=said):
            checked(photo, **options)


def test_scenery_behind_a_half_built_wall_is_neither_right_nor_wrong():
    stickers, _ = built()
    stickers[:15] = "."
    result = checked(snap(stickers, scenery=ROOT / "examples/snapshot.jpg"))
    assert (max(row for row, _ in result.right), len(result.right), result.wrong) == (4, 48, [])


def test_corners_that_are_tapped_badly_change_nothing():
    result = checked(snap(built()[0], yaw=0, roll=0), corners="0.1,0.1 0.9,0.17 0.84,0.9 0.16,0.83")
    assert len(result.right) == 108


@pytest.mark.parametrize("warp", [0, 60])
def test_a_wall_s_own_picture_is_right_though_its_white_is_too_bright(warp):
    plan = solve(MosaicRequest(text="CLASS\\n4B", cubes="16x9", sides=1))
    flat = ImageOps.expand(plan.image(), 100, "grey")
    width, height = flat.size
    photo = flat.transform(
        flat.size,
        Image.Transform.QUAD,
        (warp, 0, 0, height, width, height, width - warp, 0),
        Image.Resampling.BILINEAR,
    )
    assert len(checked(encoded(photo), plan.model_dump(mode="json")).right) == 144


def test_a_plain_picture_is_no_plain_wall():
    red = encoded(Image.new("RGB", (600, 600), "#b71234"))
    plan = solve(MosaicRequest(cubes="6x6"), picture=red).model_dump(mode="json")
    with pytest.raises(BadInput, match="between those corners"):
        checked(red, plan, corners="0.1,0.1 0.9,0.1 0.9,0.9 0.1,0.9")


@pytest.mark.parametrize("box", [(634, 223, 2198, 1396), (867, 324, 2346, 1433)])
def test_a_part_of_a_right_wall_from_close_by_has_no_wrong_cube(box):
    plan = words("CLASS OF\n2027", 225)
    stickers = stickers_of(plan)
    whole = Image.open(io.BytesIO(snap(stickers, size=(3600, 1700), yaw=8, roll=1, fill=0.95)))
    result = checked(encoded(whole.crop(box), "JPEG"), plan)
    assert result.wrong == [] and len(result.right) > 50


def test_scenery_with_a_cube_s_pattern_is_not_that_cube():
    plan = words("CLASS OF\n2027", 225)
    stickers = stickers_of(plan)
    stickers[:-3] = "."
    assert {row for row, _ in checked(snap(stickers, size=(1600, 1200)), plan).right} == {1}


@pytest.mark.parametrize(("warmth", "glare", "right"), [(0.45, 0.45, 205), (0.5, 1.2, 170)])
def test_a_window_s_glare_in_a_warm_room_is_not_taken_for_other_colours(warmth, glare, right):
    plan, shot = portrait(), Shot(warmth=warmth, glare=glare, is_glare_white=True, exposure=1.1)
    for seed in range(3):
        result = checked(camera.photograph(plan_of(plan), shot, np.random.default_rng(seed)), plan)
        assert result.wrong == [] and len(result.right) > right


def test_white_stickerless_cubes_in_a_warm_room_are_not_yellow_ones_in_glare():
    plan = wall(cubes="12x24")
    shot = {"is_stickerless": True, "seam": 0.03, "gap": 0.03, "warmth": 0.4, "make": 1}
    result = checked(snap(stickers_of(plan), **shot), plan)
    assert result.wrong == [] and len(result.right) > 280


def test_glare_does_not_turn_a_logo_into_a_wrong_centre():
    plan, random = portrait(), np.random.default_rng(97)
    shot = Shot(size=(900, 700), is_stickerless=True, seam=0.03, warmth=0.4, glare=0.6, make=2)
    assert (
        checked(camera.photograph(plan_of(plan), shot, random, has_a_logo=True), plan).wrong == []
    )


def test_bold_logos_hide_no_cube_and_no_swap():
    plan = words("HI", "12x9")
    stickers = stickers_of(plan)
    y, x = 3 * np.argwhere(stickers[1::3, 1::3] == "B")[0]
    corner, inner = stickers[:3, :3], stickers[y : y + 3, x : x + 3]
    corner[:], inner[:] = inner.copy(), corner.copy()
    result = checked(snap(stickers, size=(900, 700), has_a_bold_logo=True, blur=1.2), plan)
    assert [cube.fault for cube in result.wrong] == ["swapped"] * 2 and len(result.not_seen) <= 1


@pytest.mark.parametrize("blue", [np.s_[3:6, 3:12], np.s_[4, 4]], ids=["much", "one sticker"])
def test_a_white_centre_under_a_bold_logo_does_not_pass_for_a_blue_one(blue):
    design = np.random.default_rng(0).choice(list("YORG"), (27, 36))
    design[blue] = "B"
    plan = exactly(design)
    stickers = stickers_of(plan)
    stickers[4, 4] = "W"
    result = checked(snap(stickers, has_a_bold_logo=True), plan)
    assert places(result.wrong + result.not_seen) == {(8, 2)}


def test_a_mottled_pale_room_behind_a_hole_is_no_white_cube(tmp_path):
    plan, room = words("HI", "12x9"), tmp_path / "room.png"
    Image.fromarray(np.random.default_rng(1).integers(120, 255, (60, 80), np.uint8)).save(room)
    stickers, holes = stickers_of(plan), {(row, column) for row in (2, 8) for column in (2, 11)}
    for row, column in holes:
        stickers[27 - 3 * row :, 3 * column - 3 :][:3, :3] = "."
    result = checked(snap(stickers, scenery=room, size=(800, 600), blur=1.2), plan)
    assert places(result.wrong) == holes and {cube.fault for cube in result.wrong} == {"missing"}


def test_an_island_of_grey_scenery_is_no_part_of_the_wall():
    """Each of its white cubes has neighbours, but none has a patch."""
    every_sticker, patches = np.ones((21, 15), np.bool_), np.zeros((7, 5))
    agrees, patches[4:] = every_sticker.copy(), 9
    agrees[9:12], patches[5, 2] = False, 0
    white, none = np.zeros(agrees.shape, np.intp), ~every_sticker
    seen = Stickers(white, agrees, none, every_sticker, every_sticker, none, none, has_seams=True)
    assert verdicts._right(seen, patches).sum(axis=1).tolist() == [0, 0, 0, 0, 5, 5, 5]


def test_white_stickerless_cubes_in_a_soft_photograph_are_not_missing():
    design = np.random.default_rng(0).choice(list("YORGB"), (27, 36))
    design.reshape(9, 3, 12, 3)[1::3, :, 1::3] = "W"
    plan, shot = exactly(design), {"size": (800, 600), "seam": 0.02, "gap": 0.02, "blur": 1.3}
    assert checked(snap(design, is_stickerless=True, **shot), plan).wrong == []


@pytest.mark.parametrize("rows", [15, 9])
def test_white_ground_in_a_soft_photograph_is_not_called_unbuilt_but_the_rows_above_are(rows):
    stickers = stickers_of(portrait())
    stickers[: 45 - 3 * rows] = "."
    result = checked(snap(stickers, is_stickerless=True, seam=0.02, gap=0.02, blur=1.8), portrait())
    assert set(result.not_built) == {(r, c) for r in range(rows + 1, 16) for c in range(1, 16)}
    assert result.wrong == [] and len(result.right) > 9 * rows


def test_a_hand_does_not_make_the_white_ground_of_a_soft_photograph_unbuilt():
    shot = {"is_stickerless": True, "seam": 0.02, "gap": 0.02, "blur": 1.8}
    photo = snap(stickers_of(portrait()), hands=[(22, 3, 4, 6)], **shot)
    assert checked(photo, portrait()).not_built == []


def test_the_corners_of_its_centre_tell_a_seamless_white_cube_from_a_white_hole():
    design = np.random.default_rng(0).choice(list("YORGB"), (27, 36))
    design[11:16, 5:10] = design[11:16, 26:31] = "W"
    plan, shot = exactly(design), {"size": (800, 600), "seam": 0.02, "gap": 0.02, "blur": 1.3}
    shot |= {"is_stickerless": True, "yaw": 0, "roll": 0}
    photo = np.array(Image.open(io.BytesIO(snap(design, **shot))))
    design[13, 7] = design[13, 28] = "R"  # So that the result says where they are.
    cube, hole = checked(snap(design, **shot), plan).wrong
    for each in (cube, hole):
        corner, _, opposite, _ = (np.array(each.outline) * (800, 600)).astype(int)
        cv2.rectangle(photo, corner - 5, opposite + 5, photo[tuple(corner[::-1] + 8)].tolist(), -1)
    top_left, _, bottom_right, _ = np.array(cube.outline) * (800, 600)
    for thirds in 1 + np.indices((2, 2)).reshape(2, -1).T:
        at = top_left + (bottom_right - top_left) * thirds / 3
        cv2.circle(photo, at.round().astype(int), 2, (150, 150, 150), -1)
    result = checked(encoded(Image.fromarray(photo)), plan)
    assert (places(result.wrong), places(result.not_seen)) == (places([hole]), places([cube]))


def test_another_wall_with_the_same_plain_ground_is_refused():
    plan, other = words("HI", "16x16"), stickers_of(words("HI", "16x16"))
    other[(other == "B") & (np.indices(other.shape).sum(axis=0) % 2 == 0)] = "R"
    with pytest.raises(BadInput, match="do not match this plan"):
        checked(snap(other), plan)


def test_many_mistakes_are_listed_on_a_wall_that_has_only_cubes_of_one_colour():
    cubes = np.random.default_rng(0).choice(list("YORGB"), (9, 12))
    plan = exactly(cubes.repeat(3, axis=0).repeat(3, axis=1))
    cubes[1::2, 1::3] = np.where(cubes[1::2, 1::3] == "B", "Y", "B")
    assert len(checked(snap(cubes.repeat(3, axis=0).repeat(3, axis=1)), plan).wrong) == 16


def test_two_swapped_cubes_of_a_chequer_have_not_merely_slid():
    plan = patterned(lambda y, x: np.where((x + y) % 2, "B", "W"))
    stickers = stickers_of(plan)
    stickers[21:24, 3:9] = np.roll(stickers[21:24, 3:9], 3, axis=1)
    result = checked(snap(stickers), plan)
    assert places(result.wrong) == {(2, 2), (2, 3)}


def test_a_blurred_photograph_is_refused_even_with_its_corners():
    photo = snap(built()[0], yaw=0, roll=0, pitch=0, blur=11)
    with pytest.raises(BadInput, match="too blurred"):
        checked(photo, corners="0.12,0.12 0.88,0.12 0.88,0.88 0.12,0.88")


def test_an_area_that_is_read_a_sticker_too_high_is_not_seen_rather_than_wrong():
    stickers, _ = built()
    stickers[12:21, 12:24] = stickers[13:22, 12:24].copy()
    result = checked(snap(stickers))
    assert len(result.wrong) <= 4 and len(result.not_seen) >= 8


def test_a_wall_that_is_lost_in_a_blur_is_told_so():
    photo = snap(built()[0], blur=14)
    with pytest.raises(BadInput, match="the photograph is blurred"):
        checked(photo)


@pytest.mark.parametrize("smear", [(13, 1), (1, 13), (15, 1), (19, 1)])
def test_a_shaken_photograph_is_refused_or_read_rightly(smear):
    sharp = np.asarray(Image.open(io.BytesIO(snap(stickers_of(portrait()), size=(1400, 1050)))))
    try:
        result = checked(encoded(Image.fromarray(cv2.blur(sharp, smear))), portrait())
    except BadInput as refusal:
        assert "blurred" in str(refusal)
    else:
        assert result.wrong == [] and len(result.right) > 180


def test_a_grid_of_tiny_stickers_in_a_shaken_photograph_is_put_down_to_the_shake():
    sharp, plan = np.asarray(Image.open(io.BytesIO(snap(built()[0])))), np.zeros((27, 36))
    assert "too small" in str(searching.too_small(sharp, plan))
    assert "too blurred" in str(searching.too_small(cv2.blur(sharp, (25, 1)), plan))


@pytest.mark.parametrize(("blur", "fill"), [(3, 0.6), (5, 0.8)])
def test_a_wall_is_no_face(blur, fill):
    shot = {"size": (1600, 1200), "blur": blur, "fill": fill, "gap": 0.2, "askew": 0.05}
    with pytest.raises(BadInput, match="no face"):
        solve(ScanCall(photos=[snap(stickers_of(portrait()), **shot)]))
