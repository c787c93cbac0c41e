import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import ExifTags, Image

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest, MosaicResult
from puzzlebus.runtime.problems import BadInput
from tests.harness import EXAMPLES, puzzlebus

CAT = Image.open(EXAMPLES / "cat.jpg").resize((90, 60))
PIXELS = np.asarray(CAT)
REQUEST = MosaicRequest(cubes="6x4", style="tones", title="Cat", paper="letter")


def fronts(picture):
    return [cube.front for cube in solve(REQUEST, picture=picture).cubes]


def lying_on_its_side():
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    CAT.rotate(90, expand=True).save(file, "PNG", exif=exif)
    return Image.open(file)


@pytest.mark.parametrize(
    "picture",
    [CAT, CAT.convert("CMYK"), lying_on_its_side(), PIXELS, PIXELS / 255, PIXELS.astype(int)],
    ids=["image", "cmyk", "turned", "bytes", "fractions", "integers"],
)
def test_an_image_or_an_array_gives_the_wall_of_its_file(picture, tmp_path):
    CAT.save(tmp_path / "cat.png")
    assert fronts(picture) == fronts(tmp_path / "cat.png")


@pytest.mark.parametrize(
    ("picture", "said"),
    [
        (PIXELS.transpose(2, 0, 1), r"shape \(3, 60, 90\)"),
        (PIXELS * 2.0, "from 0 to 255"),
        (np.full((9, 9), np.nan), "from nan"),
        (42, "give a path"),
    ],
)
def test_an_array_that_is_not_plainly_a_picture_is_refused(picture, said):
    with pytest.raises(BadInput, match=said):
        solve(REQUEST, picture=picture)


def test_a_wall_shows_itself_and_saves_what_the_command_does(tmp_path):
    CAT.save(cat := tmp_path / "cat.png")
    wall = solve(REQUEST, picture=cat)
    flags = "--cubes", "6x4", "--style", "tones", "--title", "Cat", "--paper", "letter"
    puzzlebus("mosaic", cat, *flags, "--out", tmp_path / "command")
    saved = wall.save(tmp_path / "python")
    assert {path.name for path in saved} == {path.name for path in tmp_path.glob("command/*")}
    for path in saved:
        if path.suffix != ".pdf":  # A PDF has the time of day in it.
            assert path.read_bytes() == (tmp_path / "command" / path.name).read_bytes()
    assert b"612 792" in (tmp_path / "python/guide.pdf").read_bytes()
    for side in ("front", "back"):
        assert wall.image(side) == Image.open(tmp_path / f"command/{side}.png").convert("RGB")
    assert wall._repr_png_() == (tmp_path / "command/front.png").read_bytes()
    assert len(repr(wall)) < 80 and "columns=6, rows=4" in repr(wall)

    reopened = MosaicResult.model_validate(wall.model_dump())
    assert reopened == wall
    reopened.save(tmp_path / "python")
    assert (tmp_path / "python/earlier/1/guide.pdf").exists()


@pytest.mark.slow
def test_the_example_runs(tmp_path):
    command = [sys.executable, EXAMPLES / "make_wall.py", EXAMPLES / "cat.jpg", tmp_path]
    assert "Looking the other way" in subprocess.check_output(command, text=True)
    assert (tmp_path / "guide.pdf").exists()


def test_asking_for_kociemba_without_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "kociemba", None)
    with pytest.raises(BadInput, match=r"puzzlebus\[kociemba\]"):
        solve(REQUEST.model_copy(update={"solver": "kociemba"}), picture=CAT)
    assert solve(REQUEST, picture=CAT).total_moves > 0
