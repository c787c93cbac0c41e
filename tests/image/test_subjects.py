"""Finding, framing and cutting out a photograph's subject. Whether it looks good is for the eye."""

import json
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw

from bench import looks, snapshots
from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from puzzlebus_image.subject import analysing, finding, looking
from tests.effort import every
from tests.harness import EXAMPLES
from tests.image.test_photos import FACE, PORTRAIT, TONES, inside, landscape, with_darker_skin
from tests.walls import encoded, note_codes

SNAPSHOT = EXAMPLES / "snapshot.jpg"
HIS_HEAD = 0.31, 0.12, 0.54, 0.39


def in_a_meadow(*people):
    """Each person is a portrait, and the point at which it stands. Also returns their faces."""
    picture, faces = landscape().resize((1200, 800)), []
    for portrait, corner in people:
        small = portrait.resize((160, 200))
        picture.paste(small, corner)
        faces.append((np.multiply(FACE, small.size * 2) + corner * 2) / (picture.size * 2))
    return picture, faces


COUPLE, THEIR_FACES = in_a_meadow((PORTRAIT, (250, 420)), (with_darker_skin(PORTRAIT), (700, 440)))


def is_on(wall, box):
    left, top, right, bottom = looks.box_through(wall.crop, box)
    return min(left, top) >= 0 and max(right, bottom) <= 1


def middle(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def outlined(wall):
    """The subject, on the wall's stickers."""
    mask = Image.new("L", (400, 400))
    for loop in wall.outline:
        ImageDraw.Draw(mask).polygon([(400 * x, 400 * y) for x, y in loop], 255)
    return np.asarray(looks.through(wall.crop, mask, (3 * wall.columns, 3 * wall.rows))) > 127


def test_a_snapshot_is_framed_on_its_subject_which_stands_on_one_colour():
    wall = solve(MosaicRequest(cubes=225), picture=SNAPSHOT)
    assert 210 <= len(wall.cubes) <= 225
    assert is_on(wall, HIS_HEAD) and wall.crop[2] < 0.45
    assert wall.cubes[-1].front == 9 * wall.ground and wall.notes == []


def test_more_cubes_show_more_of_the_subject(preview):
    walls = [preview(SNAPSHOT.read_bytes(), cubes=cubes) for cubes in (100, 400, 1600)]
    areas = [wall.crop[2] * wall.crop[3] for wall in walls]
    assert areas == sorted(areas) and areas[2] > 2 * areas[0]
    assert all(is_on(wall, HIS_HEAD) for wall in walls)


def test_the_crop_of_a_result_makes_that_wall_again(preview):
    wall = preview(SNAPSHOT.read_bytes(), cubes=225)
    again = preview(SNAPSHOT.read_bytes(), cubes=f"{wall.columns}x{wall.rows}", crop=wall.crop)
    assert again.crop == pytest.approx(wall.crop, abs=1e-5)
    assert np.mean(np.array(inside(again, (0, 0, 1, 1))) == inside(wall, (0, 0, 1, 1))) > 0.99


def test_framing_and_cutting_out_are_turned_off_one_by_one(preview):
    whole = preview(SNAPSHOT.read_bytes(), cubes=225, framing="whole")
    kept = preview(SNAPSHOT.read_bytes(), cubes=225, backdrop="keep")
    assert whole.crop == (0, 0, 1, 1) and whole.ground
    assert kept.crop[2] < 0.45 and kept.ground is None


@pytest.mark.parametrize("crop", [(0.3, 0.25, 0.38, 0.34), (0.2, 0.35, 0.4, 0.4)])
def test_a_face_stays_a_face_however_close_the_user_crops(preview, crop):
    wall = preview(PORTRAIT, cubes=225, crop=crop)
    assert wall.crop == pytest.approx(crop, abs=0.02)
    assert (wall.subject, len(wall.focus)) == ("portrait", 1)


@pytest.mark.parametrize("cubes", ["100", "600", "15x15", "8x24", "1"])
def test_a_couple_stays_a_couple_on_any_wall(preview, cubes):
    wall = preview(COUPLE, cubes=cubes)
    assert all(is_on(wall, face) for face in THEIR_FACES)


def test_a_note_names_the_cubes_that_would_do_for_small_faces(preview):
    (note,) = preview(COUPLE, cubes=100).notes
    enough = int(re.search(r"About ([\d,]+) cubes", note)[1].replace(",", ""))
    assert preview(COUPLE, cubes=enough).notes == []
    assert preview(COUPLE, cubes=enough // 2).notes != []


@pytest.mark.parametrize(("option", "stays"), [("ignore", 1), ("focus", 0)])
def test_a_point_takes_one_of_a_couple_away_or_singles_one_out(preview, option, stays):
    wall = preview(COUPLE, cubes=225, **{option: middle(THEIR_FACES[0])})
    assert [is_on(wall, face) for face in THEIR_FACES] == [stays == 0, stays == 1]


@pytest.mark.parametrize("point", [(0.45, 0.27), (0.3, 0.6)])
def test_someone_who_is_ignored_does_not_come_back_as_a_thing(preview, point):
    wall = preview(SNAPSHOT.read_bytes(), cubes=225, ignore=point)
    assert (wall.ground, wall.outline) == (None, None)


def test_a_bordered_wall_keeps_both_heads_when_its_crop_is_given_back(preview):
    wall = preview(COUPLE, cubes="8x24", crop=(0.15, 0.5, 0.65, 0.35))
    assert all(is_on(wall, face) for face in THEIR_FACES)


def test_a_point_adds_a_thing_to_the_subject_and_to_the_frame(preview):
    camera = 0.5, 0.28, 0.6, 0.35
    before, after = (
        preview(SNAPSHOT.read_bytes(), cubes=225, focus=f) for f in ([], middle(camera))
    )
    assert is_on(after, camera) and is_on(after, HIS_HEAD)
    assert after.outline != before.outline


def test_a_crop_that_leaves_the_subject_behind_finds_whoever_it_holds(preview):
    picture = COUPLE.copy()
    picture.paste(PORTRAIT.resize((600, 750)), (600, 50))
    assert not is_on(preview(picture, cubes=225), THEIR_FACES[0])
    (face,) = preview(picture, cubes=225, crop=(0.18, 0.5, 0.2, 0.3)).focus
    assert face == pytest.approx(middle(THEIR_FACES[0]), abs=0.03)


def test_a_landscape_has_no_subject_and_stays_whole(preview):
    wall = preview(landscape())
    assert (wall.crop, wall.ground, wall.outline) == ((0, 0, 1, 1), None, None)
    assert note_codes(preview(landscape(), backdrop="plain")) == ["nothing-to-cut-out"]


@pytest.mark.parametrize("without", ["W", "WG", "WYGB"])
def test_the_ground_and_its_outline_are_among_the_colours_allowed(preview, without):
    wall = preview(PORTRAIT, cubes=225, without=without)
    assert wall.ground not in without and not set(without) & set("".join(wall.stickers))


@pytest.mark.parametrize("background", ["white", "yellow", "orange", "red", "blue"])
def test_no_ground_swallows_the_subject_even_with_the_fewest_turns(preview, background):
    wall = preview(PORTRAIT, cubes=225, background=background, simplify=1)
    assert wall.ground == background[0].upper()
    assert looks.calm(wall.stickers, outlined(wall)) == 1
    assert looks.swallowed(wall.stickers, outlined(wall), wall.ground) < 0.02


def test_a_doubtful_outline_keeps_the_background_unless_the_user_insists(preview, monkeypatch):
    monkeypatch.setattr(finding, "MOST_DOUBT", 0)
    monkeypatch.setattr(analysing, "FORMAT", "doubtful")
    assert preview(SNAPSHOT.read_bytes(), cubes=100).ground is None
    assert preview(SNAPSHOT.read_bytes(), cubes=100, backdrop="plain").ground


def test_a_picture_with_transparency_is_cut_along_it_and_a_red_thing_stays_red(preview):
    shading = np.asarray(PORTRAIT.convert("L"))[..., None] / 255
    thing = Image.fromarray(((150, 15, 20) + shading * (90, 25, 25)).astype(np.uint8))
    opacity = Image.new("L", thing.size)
    ImageDraw.Draw(opacity).ellipse(
        np.multiply((0.1, 0.68, 0.9, 0.98), thing.size * 2).tolist(), 255
    )
    grain = np.random.default_rng(0).normal(0, 30, (*thing.size[::-1], 3))
    thing = Image.fromarray((np.asarray(thing.transpose(1)) + grain).clip(0, 255).astype(np.uint8))
    thing.putalpha(opacity)
    wall = preview(thing, cubes=100)
    stickers = np.array([list(row) for row in wall.stickers])
    assert np.mean(stickers[outlined(wall)] == "R") > 0.6 and stickers[0, 0] == wall.ground != "R"


def test_a_black_cat_is_dark_and_still_has_features(preview):
    cat = Image.open(EXAMPLES / "cat.jpg").point(lambda value: value // 6)
    ImageDraw.Draw(cat).rectangle((cat.width - 25, 0, cat.width, cat.height), "white")
    face = inside(
        preview(cat, cubes=225, framing="whole", subject="portrait"), (0.2, 0.2, 0.75, 0.9)
    )
    assert np.mean([TONES[letter] for letter in face]) < 2
    assert max(face.count(letter) for letter in set(face)) < 0.7 * len(face)


def test_the_picture_behind_is_framed_and_cut_out_too():
    options = {"cubes": "8x9", "framing": "whole", "backdrop": "keep"}
    wall = solve(MosaicRequest(**options), picture=encoded(PORTRAIT), back=SNAPSHOT)
    assert wall.ground is None and wall.back_painted.ground
    assert is_on(wall.back_painted, HIS_HEAD) and wall.back_painted.crop[2] < 0.45


def test_no_slider_size_ground_or_nearby_crop_has_the_picture_looked_at_again(preview, monkeypatch):
    monkeypatch.setattr(analysing, "_recent", {})
    cut_out = PORTRAIT.copy()
    cut_out.putalpha(
        Image.radial_gradient("L").resize(PORTRAIT.size).point(lambda v: 255 * (v < 170))
    )
    for picture in (SNAPSHOT.read_bytes(), landscape(), cut_out):
        preview(picture)
    monkeypatch.delattr(looking, "look")
    assert preview(cut_out, background="blue").ground == "B"
    assert preview(landscape(), crop=(0.3, 0.3, 0.2, 0.3)).subject == "scene"
    for options in ({"cubes": 100}, {"brightness": 1.3}, {"crop": (0.2, 0.1, 0.5, 0.5)}):
        assert preview(SNAPSHOT.read_bytes(), **options).ground


@pytest.mark.slow
def test_a_tap_that_would_leave_only_a_scrap_takes_all_of_the_subject(preview, corpus):
    picture = (corpus / "pictures/snapshots/person-07.jpg").read_bytes()
    assert preview(picture, cubes=225, ignore=(0.8, 0.8)).outline is None


NAMES = ["person-07", "couple-02", "pet-02", "thing-03", "group-04", "person-09", "pet-05"]


@pytest.mark.slow
@pytest.mark.parametrize("name", every(4, NAMES))
def test_the_snapshots_of_the_corpus_meet_the_floors(corpus, name):
    folder = corpus / "pictures/snapshots"
    heads = json.loads((folder / "snapshots.json").read_text())[name]["heads"]
    wall = snapshots.measure(snapshots.Snapshot(name, folder / f"{name}.jpg", heads), 225)
    assert wall.calm >= 0.85 and wall.swallowed <= 0.1 and wall.made.turns <= 3
    assert not wall.cuts_a_head and (not name.startswith("person") or wall.is_somebody)
