import csv
import io
import subprocess

import pytest
from PIL import Image

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from puzzlebus.runtime.inprocess import render
from tests.harness import EXAMPLES, PUZZLEBUS
from tests.walls import OPPOSITE, rows_in_picture, rows_of, simulate

TITLE = '=1+1 <b>"Zoë"</b> (Привет) \\'


@pytest.fixture(scope="module")
def mosaic():
    return solve(MosaicRequest(cubes="7x5", title=TITLE), picture=EXAMPLES / "cat.jpg").model_dump()


def test_the_pictures_show_the_wall_and_its_inverse_mirror_image(mosaic):
    front, back = (
        rows_in_picture(render(MosaicRequest(), mosaic, f"{s}.png"), 21) for s in ("front", "back")
    )
    assert front == rows_of(mosaic)
    assert back == [row[::-1].translate(OPPOSITE) for row in front]


def test_the_listing_is_in_building_order_with_a_key(mosaic):
    text = render(MosaicRequest(), mosaic, "moves.txt").decode()
    lines = [line for line in text.splitlines() if line.startswith("  column")]
    assert "7 x 5 (columns x rows): 35 cubes" in text
    assert "R right face, L left face" in text
    for line, cube in zip(lines, mosaic["cubes"], strict=True):
        assert line.endswith(cube["moves"] or "(no moves)")


def test_the_spreadsheet_holds_moves_that_undo_each_cube(mosaic):
    rows = list(csv.DictReader(io.StringIO(render(MosaicRequest(), mosaic, "moves.csv").decode())))
    assert [row["moves"] for row in rows] == [cube["moves"] for cube in mosaic["cubes"]]
    for row in rows:
        faces = simulate(f"{row['algorithm']} {row['undo']}".strip())
        assert all(len(set(face)) == 1 for face in faces.values())
        assert not any(cell.startswith(tuple("=+-@")) for cell in row.values())


def test_the_sheet_of_variants_is_offered_when_asked_for(tmp_path):
    line = [*PUZZLEBUS, "mosaic", EXAMPLES / "portrait.jpg", "--cubes", "5x6", "--out", tmp_path]
    subprocess.run(line, check=True)
    assert not (tmp_path / "variants.png").exists()
    subprocess.run([*line, "--variants"], check=True)
    assert Image.open(tmp_path / "variants.png").width > 2000
