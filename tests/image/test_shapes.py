"""Walls that are not rectangles, spaces to fill, and the proof."""

import io
import json
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pypdf import PdfReader

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest, Problem
from puzzlebus.runtime.inprocess import render
from tests.harness import EXAMPLES, ROOT
from tests.walls import assert_builds, assert_replays, encoded, random_wall, rows_of

ART = ROOT / "tests/image/art"


@pytest.fixture(scope="module")
def shaped():
    return solve(
        MosaicRequest(shape="picture", builders=3), picture=ART / "shaped.png"
    ).model_dump()


def places(wall):
    return [(cube["row"], cube["column"]) for cube in wall["cubes"]]


def file(wall, name):
    return render(MosaicRequest(), wall, name)


def text_of(content):
    return " ".join(
        " ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).split()
    )


def test_only_the_cubes_that_are_not_transparent_exist(shaped):
    solid = np.asarray(Image.open(ART / "shaped.png"))[::-3, ::3, 3] > 0
    assert places(shaped) == [(row + 1, column + 1) for row, column in np.argwhere(solid)]
    assert (len(shaped["cubes"]), shaped["columns"], shaped["rows"], shaped["version"]) == (
        27,
        7,
        6,
        2,
    )
    assert {cube["builder"] for cube in shaped["cubes"]} == {1, 2, 3}
    for cube in shaped["cubes"]:
        assert_replays(cube)
    assert (
        len(solve(MosaicRequest(shape="picture", cubes=30), picture=ART / "shaped.png").cubes) == 27
    )


@pytest.mark.parametrize("shape", ["heart", "circle", "subject"])
@pytest.mark.parametrize("cubes", [100, 225])
def test_a_number_of_cubes_counts_only_those_that_exist(shape, cubes):
    wall = solve(
        MosaicRequest(shape=shape, cubes=cubes), picture=EXAMPLES / "portrait.jpg"
    ).model_dump()
    assert 0.85 * cubes <= len(wall["cubes"]) <= cubes < wall["columns"] * wall["rows"]
    if shape != "subject":
        assert {(row, wall["columns"] + 1 - column) for row, column in places(wall)} == set(
            places(wall)
        )


def test_words_stay_whole_inside_a_heart():
    def ink(**options):
        wall = solve(MosaicRequest(text="I ♥ U", sides=1, **options))
        return "".join(cube.front for cube in wall.cubes).count("B")

    assert ink(shape="heart") == ink() > 0


@pytest.mark.parametrize("name", ["mosaic.json", "stickers.png"])
def test_a_saved_shape_opens_again(shaped, name):
    assert (
        solve(MosaicRequest(), picture=file(shaped, name)).model_dump()["cubes"] == shaped["cubes"]
    )


def test_the_guide_has_every_cube_and_says_which_need_support(shaped):
    guide = text_of(file(shaped, "guide.pdf"))
    listed = {tuple(map(int, at)) for at in re.findall(r"Row (\d), column (\d) \w+ front", guide)}
    assert listed == {(cube["row"], cube["column"]) for cube in shaped["cubes"] if cube["moves"]}
    assert "Cubes that need support" in guide and "27 cubes" in guide
    assert any(note.startswith("6 cubes have nothing underneath") for note in shaped["notes"])
    picture = Image.open(io.BytesIO(file(shaped, "front.png"))).convert("RGBA")
    assert np.asarray(picture)[..., 3].astype(bool).mean() == pytest.approx(27 / 42)


def test_the_next_wall_keeps_the_gaps_and_another_shape_is_refused(shaped):
    old = json.dumps(shaped).encode()
    wall = solve(MosaicRequest(sides=1), picture=ART / "checker.png", after=old).model_dump()
    assert places(wall) == places(shaped)
    for cube, before in zip(wall["cubes"], shaped["cubes"], strict=True):
        assert_builds(cube, before["algorithm"])
    with pytest.raises(Problem, match="another shape"):
        solve(MosaicRequest(shape="heart"), picture=ART / "checker.png", after=old)


def test_two_pictures_share_a_lopsided_shape():
    front = Image.open(io.BytesIO(random_wall(2, 2))).convert("RGBA")
    front.paste((0, 0, 0, 0), (0, 0, 3, 3))
    wall = solve(MosaicRequest(shape="picture"), picture=front, back=random_wall(2, 2))
    assert places(wall.model_dump()) == [(1, 1), (1, 2), (2, 2)]
    behind = np.asarray(Image.open(io.BytesIO(file(wall.model_dump(), "back-stickers.png"))))
    assert (behind[0, :, 3] > 0).tolist() == [True] * 3 + [False] * 3


def test_a_painted_checkerboard_is_a_ground_and_white_shapes_on_it_stay():
    wall = solve(MosaicRequest(cubes=100), picture=ART / "checker.png").model_dump()
    assert set("".join(rows_of(wall)[:3])) == {"W"} and len(wall["inks"]) == 3
    picture = Image.open(ART / "checker.png")
    ImageDraw.Draw(picture).rectangle((0, 0, 119, 119), "white")
    wall = solve(
        MosaicRequest(shape="picture", cubes="10x10"), picture=encoded(picture, "JPEG", quality=90)
    )
    assert (wall.rows, 1) in places(wall.model_dump()) and (1, 1) in wall.gaps


def test_an_unevenly_enlarged_sprite_is_its_original():
    walls = [
        solve(MosaicRequest(), picture=ART / f"uneven-sprite{end}.png") for end in ("", ".true")
    ]
    assert walls[0].cubes == walls[1].cubes


@pytest.mark.parametrize(
    ("space", "size"),
    [
        *(
            (written, (21, 16))
            for written in ("120x90cm", "1.2 x 0,9 M", "1200mm by 90cm", "4x3ft")
        ),
        ('48"x36"', (21, 16)),
        ("112x56mm", (2, 1)),
    ],
)
def test_a_space_gets_the_most_cubes_that_fit(space, size):
    wall = solve(MosaicRequest(cubes=space), picture=ART / "shaped.png")
    assert (wall.columns, wall.rows) == size


@pytest.mark.parametrize(
    ("space", "words"), [("1,200x900mm", "comma"), ("5x5cm", "no room"), ("99x99m", "limit")]
)
def test_a_space_that_cannot_be_meant_is_refused(space, words):
    with pytest.raises(Problem, match=words):
        solve({"kind": "mosaic", "cubes": space}, picture=ART / "shaped.png")


def test_the_proof_is_one_page_and_the_distant_picture_is_large(tmp_path):
    solve(MosaicRequest(cubes="10x10", title="<b>Zoë"), picture=ART / "checker.png").save(tmp_path)
    (page,) = PdfReader(tmp_path / "proof.pdf").pages
    for words in (
        "<b>Zoë",
        "100 cubes",
        "56.0 cm wide",
        "about 8.8 kg",
        "Allow from",
        "person of 1.70 m",
    ):
        assert words in page.extract_text()
    assert len(page.images) == 4 and Image.open(tmp_path / "front-distant.png").width >= 1200
