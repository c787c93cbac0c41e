import io
import json
from itertools import pairwise, product
from pathlib import Path

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps, PngImagePlugin

from bench import looks
from puzzlebus import solve
from puzzlebus.messages import MosaicRequest, Problem
from puzzlebus.runtime.inprocess import render
from puzzlebus_image import planes
from tests.harness import EXAMPLES, ROOT
from tests.walls import encoded, note_codes, random_art, rows_of

TITLE = '=1+1 <b>"Zoë"</b> (Привет) \\'
PORTRAIT, LOGO = EXAMPLES / "portrait.jpg", Path(__file__).parent / "art/lettering.png"


@pytest.fixture(scope="module")
def mosaic():
    return solve(MosaicRequest(cubes="7x5", cube_mm=30), picture=PORTRAIT).model_dump()


def saved(mosaic, name="mosaic.json"):
    return render(MosaicRequest(), mosaic, name)


@pytest.mark.parametrize("picture", [PORTRAIT, LOGO])
@pytest.mark.parametrize(
    "options", [{"solver": "kociemba", "cube_mm": 30}, {"sides": 1, "style": "ordered"}]
)
def test_mosaic_json_loads_as_the_same_wall(picture, options):
    first = solve(MosaicRequest(cubes="4x3", title=TITLE, **options), picture=picture)
    again = solve(MosaicRequest(), picture=saved(first.model_dump()))
    assert again.model_dump(exclude={"simplify"}) == first.model_dump(exclude={"simplify"})


@given(
    st.integers(1, 8),
    st.integers(1, 8),
    st.lists(st.sampled_from("WYORGB"), min_size=1, max_size=12),
    st.lists(st.integers(0, 2**24 - 1), min_size=6, max_size=6, unique=True),
    st.randoms(),
)
def test_any_stickers_in_any_palette_load_as_they_were(preview, columns, rows, bag, shades, random):
    places = product(range(1, rows + 1), range(1, columns + 1))
    document = {
        "format": "puzzlebus-mosaic",
        "version": 1,
        "columns": columns,
        "rows": rows,
        "sides": 2,
        "palette": {
            letter: f"#{shade:06x}" for letter, shade in zip("WYORGB", shades, strict=True)
        },
        "cubes": [
            {"row": r, "column": c, "front": "".join(random.choices(bag, k=9))} for r, c in places
        ],
    }
    assert preview(json.dumps(document).encode()).stickers == rows_of(document)


def test_the_recorded_options_make_the_wall_again():
    options = {"cubes": "40", "focus": "0.5,0.4", "simplify": 0.7, "edits": ["1,1,G"], "hue": 10}
    first = solve(MosaicRequest(**options), picture=PORTRAIT)
    recorded = json.loads(saved(first.model_dump()))["options"]
    assert recorded.keys() == options.keys()
    assert solve(MosaicRequest(**recorded), picture=PORTRAIT) == first


@pytest.mark.parametrize("name", ["stickers.png", "mosaic.json"])
@pytest.mark.parametrize(
    "options", [{"brightness": 1.2}, {"style": "tones"}, {"simplify": 1}, {"without": "R"}]
)
def test_an_adjusted_wall_keeps_its_size(mosaic, name, options):
    again = solve(MosaicRequest(**options), picture=saved(mosaic, name))
    assert (again.columns, again.rows, again.width_mm) == (7, 5, 210)


@pytest.mark.parametrize("options", [{}, {"subject": "scene"}])
def test_brightness_changes_a_saved_wall_by_degrees(options):
    first = solve(MosaicRequest(cubes="14x17", **options), picture=PORTRAIT).model_dump()
    greys = [
        np.mean(looks.painted(rows_of(wall.model_dump())).convert("L"))
        for brightness in (0.7, 0.85, 1, 1.15)
        for wall in [solve(MosaicRequest(brightness=brightness), picture=saved(first))]
    ]
    assert all(1 < lighter - darker < 40 for darker, lighter in pairwise(greys))


def wall_of(picture, **options):
    return solve(MosaicRequest(**options), picture=picture).model_dump()


def stickers_of(wall):
    return np.array([list(row) for row in rows_of(wall)])


@pytest.mark.parametrize("brightness", [0.9, 1.1, 1.3])
def test_sliders_spread_no_touch_up_and_leave_a_backdrop_plain(brightness):
    first = wall_of(PORTRAIT, cubes="14x17", edits=["20,30,G"])
    before, after = stickers_of(first), stickers_of(wall_of(saved(first), brightness=brightness))
    assert np.array_equal(after == "G", before == "G")
    regions = planes.regions(before)
    assert len(set(after[regions == regions[0, 0]])) == 1


def test_sliders_keep_a_saved_scene_s_colours_and_its_border():
    options = {"cubes": "10x20", "fit": "border", "background": "blue", "without": "O"}
    first = wall_of(PORTRAIT, subject="scene", **options)
    after = stickers_of(wall_of(saved(first), brightness=1.2))
    assert "O" not in after
    assert set(after[:8].ravel()) == {"B"}


def test_a_backdrop_beside_a_centred_head_is_no_border():
    picture = Image.new("RGB", (48, 36), "#ffd500")
    ImageDraw.Draw(picture).ellipse((12, 4, 35, 35), "#0046ad")
    first = wall_of(encoded(picture)) | {"style": "tones", "subject": "portrait"}
    assert set(stickers_of(wall_of(saved(first), ramp="BW")).ravel()) == {"B", "W"}


@pytest.mark.parametrize(
    ("ramp", "name", "options"),
    [
        ("BGYW", "stickers.png", {"ramp": "BRW"}),
        ("BRW", "mosaic.json", {"ramp": "BYW", "without": "R"}),
    ],
)
def test_a_new_ramp_replaces_every_step_of_the_old(ramp, name, options):
    first = wall_of(PORTRAIT, cubes="14x17", ramp=ramp)
    assert set(stickers_of(wall_of(saved(first, name), **options)).ravel()) == set(options["ramp"])


@pytest.mark.parametrize("subject", ["portrait", "scene"])
@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize("options", [{"simplify": 1}, {"brightness": 0.8}])
def test_a_saved_wall_s_touch_ups_and_border_neither_go_nor_spread(subject, rotate, options):
    framed = {"cubes": "20x17", "fit": "border", "background": "green", "ramp": "BROYW"}
    first = wall_of(PORTRAIT, **framed, backdrop="keep", edits=["30,25,G", "25,3,W", "31,31,B"])
    first |= {"style": "tones" if subject == "portrait" else "diffusion", "subject": subject}
    after = np.rot90(stickers_of(wall_of(saved(first), rotate=rotate, **options)), rotate // 90)
    assert np.array_equal(after == "G", stickers_of(first) == "G")
    assert (after[-3, 24], after[-31, 30]) == ("W", "B")


@pytest.mark.parametrize("options", [{"brightness": 0.6}, {"simplify": 1}])
def test_a_saved_wall_s_ground_stays_plain(options):
    first = wall_of(PORTRAIT, cubes="20x17", background="white")
    second = wall_of(saved(first), contrast=1.2)
    before, after = stickers_of(first), stickers_of(wall_of(saved(second), **options))
    (note,) = wall_of(saved(first), background="green")["coded_notes"]
    assert note["code"] == "already-painted"
    assert first["ground"] == "W" and (before != after).any()
    assert set(after[:15, :8].ravel()) == set(after[:15, -8:].ravel()) == {"W"}


def test_a_saved_wall_s_new_border_has_the_colour_of_its_ground():
    first = wall_of(PORTRAIT, cubes="8x10", background="green")
    assert set(stickers_of(wall_of(saved(first), cubes="20x10", fit="border"))[:, 0]) == {"G"}


@pytest.mark.parametrize("options", [{}, {"ramp": "BRW"}])
def test_a_patch_of_green_is_no_step_of_a_warm_ramp(options):
    patch = [f"{x},{y},G" for x, y in product(range(1, 9), repeat=2)]
    first = wall_of(PORTRAIT, cubes="14x17", edits=patch, **options)
    after = stickers_of(wall_of(saved(first, "stickers.png"), brightness=0.7))
    assert np.array_equal(after == "G", stickers_of(first) == "G")


def test_a_recorded_border_stays_though_it_is_touched_up_or_like_the_backdrop():
    first = wall_of(PORTRAIT, cubes="24x18", fit="border", edits=["3,20,G"])
    after = stickers_of(wall_of(saved(first), brightness=0.7))
    assert np.array_equal(after[:, :12], stickers_of(first)[:, :12])


def test_a_saved_mixture_is_mixed_again_at_another_size():
    checks = np.where(np.indices((24, 24, 1)).sum(axis=0) % 2, (255, 255, 255), (0, 70, 173))
    checked = wall_of(encoded(Image.fromarray(checks.astype(np.uint8)))) | {"style": "ordered"}
    halved = stickers_of(wall_of(saved(checked), cubes="4x4"))
    assert np.mean(halved == "W") == pytest.approx(0.5, abs=0.1)


def test_a_saved_portrait_keeps_its_face_in_another_shape_and_takes_another_ramp(preview):
    first = saved(wall_of(PORTRAIT))
    _, top, _, height = preview(first, cubes="22x12").crop
    assert top < 0.27 and top + height > 0.57
    before, after = ("".join(preview(first, ramp=ramp).stickers) for ramp in (None, "BRW"))
    assert {("B", "B"), ("O", "R"), ("W", "W")} <= set(zip(before, after, strict=True))
    assert after.count("B") <= before.count("B") + before.count("R")
    assert preview(first, subject="portrait").stickers == preview(first).stickers


@pytest.mark.parametrize("keeps_its_note", [True, False])
@pytest.mark.parametrize(("paint", "sticker"), [((90, 200, 90, 255), "G"), ((0, 0, 0, 0), "W")])
def test_painting_in_stickers_png_changes_only_those_stickers(keeps_its_note, paint, sticker):
    first = wall_of(PORTRAIT, cubes="14x17")
    picture = Image.open(io.BytesIO(saved(first, "stickers.png"))).convert("RGBA")
    picture.paste(paint, (15, 20, 25, 24))
    note, expected = PngImagePlugin.PngInfo(), stickers_of(first)
    if keeps_its_note:
        note.add_itxt("puzzlebus", picture.info["puzzlebus"])
    expected[20:24, 15:25] = sticker
    assert np.array_equal(stickers_of(wall_of(encoded(picture, pnginfo=note))), expected)


def test_stickers_png_may_be_enlarged_to_draw_on(preview):
    picture = random_art(30, 24)[0].resize((240, 192), Image.Resampling.NEAREST)
    ImageDraw.Draw(picture).line((3, 45, 60, 81), "#e02020", 5)
    wall = preview(picture)
    assert (wall.columns, wall.rows) == (10, 8)


@pytest.mark.parametrize("factor", [4, 10])
@pytest.mark.parametrize("paint", ["#22b14c", "#b71234"])
def test_a_dot_of_paint_does_not_make_an_enlarged_wall_vast(preview, factor, paint):
    picture = Image.open(io.BytesIO(saved(wall_of(PORTRAIT), "stickers.png")))
    picture = ImageOps.scale(picture, factor, Image.Resampling.NEAREST)
    ImageDraw.Draw(picture).ellipse((50, 50, 110, 110), paint)
    wall = preview(picture)
    assert (wall.columns, wall.rows) == (22, 27)


def test_a_saved_logo_is_still_flat_art():
    first = solve(MosaicRequest(sides=1), picture=LOGO).model_dump()
    assert "lettering-backwards" in note_codes(solve(MosaicRequest(sides=2), picture=saved(first)))
    without_white = solve(MosaicRequest(without="W"), picture=saved(first)).model_dump()
    assert len(set("".join(rows_of(without_white)))) == 3


def test_a_saved_sprite_is_enlarged_by_a_whole_factor_and_loses_its_old_notes():
    first = solve(MosaicRequest(), picture=encoded(random_art(9, 9)[0])).model_dump()
    larger = solve(MosaicRequest(cubes="50"), picture=saved(first))
    assert (larger.columns, note_codes(larger)) == (6, ["whole-factor"])


@pytest.mark.parametrize(
    "edit",
    [
        {"palette": "classic"},
        {"notes": "mine", "style": "hand-edited", "solver": "x", "subject": "Grandma"},
        {"style": "auto", "width_mm": None, "options": "20x30", "inks": {"a": "b"}},
        {"width_mm": 1e308, "title": "\ud83d", "options": {"edits": [[10**30, 1, "R"]]}},
    ],
)
def test_what_only_describes_a_wall_never_gets_it_refused(mosaic, edit):
    again = solve(MosaicRequest(), picture=json.dumps(mosaic | edit).encode()).model_dump()
    assert rows_of(again) == rows_of(mosaic)
    assert again["style"] != "auto"
    assert msgpack.unpackb(msgpack.packb(again)) == again


def test_a_saved_logo_s_inks_can_be_chosen_again():
    first = solve(MosaicRequest(cubes="12x6"), picture=LOGO).model_dump()
    red = next(ink for ink, sticker in first["inks"].items() if sticker == "R")
    again = solve(MosaicRequest(inks={red: "G"}), picture=saved(first)).model_dump()
    assert rows_of(again) == [row.replace("R", "G") for row in rows_of(first)]
    assert again["inks"] == first["inks"] | {red: "G"}


def test_what_is_given_wins_over_what_was_saved(mosaic):
    again = solve(MosaicRequest(cube_mm=56, sides=1), picture=saved(mosaic))
    assert (again.width_mm, again.sides) == (7 * 56, 1)


def test_the_first_release_s_stickers_png_opens():
    picture, rows = random_art(6, 3)
    note, palette = PngImagePlugin.PngInfo(), MosaicRequest(palette="classic").palette
    head = {"columns": 2, "rows": 1, "sides": 1, "palette": palette, "title": "Old"}
    note.add_itxt("puzzlebus", json.dumps(head))
    wall = solve(MosaicRequest(), picture=encoded(picture, pnginfo=note))
    assert (rows_of(wall.model_dump()), wall.sides, wall.title) == (rows, 1, "Old")


@pytest.mark.parametrize("name", ["stickers.png", "mosaic.json"])
@pytest.mark.parametrize(
    "picture", [Image.open(EXAMPLES / "cat.jpg"), Image.new("RGB", (9, 9), "black")]
)
def test_a_saved_wall_loads_again(name, picture):
    request = MosaicRequest(cubes="6x4", sides=1, palette="B=#111111", title=TITLE)
    first = solve(request, picture=encoded(picture))
    again = solve(MosaicRequest(), picture=render(request, first.model_dump(), name))
    assert (again.cubes, again.palette, again.title) == (first.cubes, first.palette, TITLE)


def test_version_1_of_mosaic_json_opens():
    stored = ROOT / "tests/stored/mosaic-1.json"
    assert rows_of(solve(MosaicRequest(), picture=stored).model_dump()) == rows_of(
        json.loads(stored.read_text())
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"version": 99}, "upgrade"),
        ({"rows": 4}, "35 cubes for 7x4"),
        ({"format": "x"}, "not a mosaic"),
    ],
)
def test_a_damaged_mosaic_json_is_named(mosaic, damage, cause):
    with pytest.raises(Problem, match=cause):
        solve(MosaicRequest(), picture=json.dumps(mosaic | damage).encode())
