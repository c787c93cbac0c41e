"""What `--out` and `--save-palette` do with what was there before."""

import json
import shutil
import subprocess

import pytest

from puzzlebus.folders import Folder
from puzzlebus.messages import MosaicRequest
from tests.harness import EXAMPLES, altered, puzzlebus
from tests.walls import random_wall, rows_of

CAT = EXAMPLES / "cat.jpg"
QUICK = "--style", "tones", "--cubes", "3x2"


def contents(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def test_a_wall_is_adjusted_in_its_own_folder_and_the_earlier_ones_are_kept(tmp_path):
    puzzlebus("mosaic", CAT, *QUICK, "--edit", "1,1,G", "--out", tmp_path)
    for name in ("notes.txt", "variants.png"):
        (tmp_path / name).write_text(name)
    first = contents(tmp_path)
    run = puzzlebus("mosaic", tmp_path / "mosaic.json", "--edit", "9,6,G", "--out", tmp_path)
    assert f"are now in {tmp_path / 'earlier/1'}" in run.stderr
    assert "1 of 6 (row 2, column 3)" in run.stdout
    puzzlebus("mosaic", tmp_path, "--brightness", "1.6", "--out", tmp_path)
    assert contents(tmp_path / "earlier/1") | {"notes.txt": b"notes.txt"} == first
    now = {file.name for file in tmp_path.iterdir()}
    assert now == {*MosaicRequest.files, "picture.jpg", "notes.txt", "earlier"}
    wall = json.loads((tmp_path / "mosaic.json").read_text())
    assert wall["options"].items() >= {"style": "tones", "brightness": 1.6}.items()
    assert (rows_of(wall)[-1][0], rows_of(wall)[0][-1]) == ("G", "G")
    assert (tmp_path / "earlier/2/picture.jpg").read_bytes() == first["picture.jpg"]


def test_a_failure_leaves_the_folder_as_it_was(tmp_path):
    failing = altered("from puzzlebus_image.wall import Wall; Wall.to_png = None")
    (tmp_path / "art.png").write_bytes(random_wall(1, 1))
    (tmp_path / "mosaic.json").write_text("earlier")
    before = contents(tmp_path)
    for out in (tmp_path, tmp_path / "new"):
        line = [*failing, "mosaic", tmp_path / "art.png", "--out", out]
        assert subprocess.run(line, capture_output=True).returncode == 3
    assert contents(tmp_path) == before and len(list(tmp_path.iterdir())) == 2


def test_files_that_cannot_all_move_in_all_stay_out(tmp_path):
    (tmp_path / "moves.txt").write_text("earlier")
    (tmp_path / "mosaic.json").mkdir()
    with pytest.raises(OSError), Folder(tmp_path).writing(MosaicRequest()) as draft:
        for name in ("moves.txt", "mosaic.json"):
            (draft / name).write_text("new")
    assert contents(tmp_path) == {"moves.txt": b"earlier"}


@pytest.mark.parametrize("source", ["picture.jpg", EXAMPLES / "portrait.jpg"])
def test_the_user_s_own_picture_jpg_stays_where_it_is(tmp_path, source):
    shutil.copy(CAT, tmp_path / "picture.jpg")
    puzzlebus("mosaic", source, *QUICK, "--out", ".", cwd=tmp_path)
    assert not (tmp_path / "earlier").exists()
    assert puzzlebus("mosaic", ".", "--contrast", 2, "--out", ".", cwd=tmp_path).returncode == 0
    assert (tmp_path / "picture.jpg").read_bytes() == CAT.read_bytes()


def test_a_picture_with_the_name_of_a_wall_s_file_is_not_written_over(tmp_path):
    shutil.copy(CAT, tmp_path / "front.png")
    assert "would overwrite" in puzzlebus("mosaic", "front.png", "--out", ".", cwd=tmp_path).stderr


def test_a_palette_is_saved_only_on_success_and_the_earlier_one_is_kept(tmp_path):
    (tmp_path / "art.png").write_bytes(random_wall(1, 1))

    def run(palette, *flags):
        line = "mosaic", tmp_path / "art.png", "--json", "--palette", palette, *flags
        return puzzlebus(*line, HOME=str(tmp_path), XDG_CONFIG_HOME=str(tmp_path))

    def red_of(palette):
        return json.loads(run(palette).stdout)["palette"]["R"]

    run("red=#aa0000", "--save-palette", "club")
    assert run("red=#bb0000", "--save-palette", "club", "--edit", "9,9,R").returncode == 2
    assert "is now 'club-1'" in run("red=#cc0000", "--save-palette", "club").stderr
    assert (red_of("club"), red_of("club-1")) == ("#cc0000", "#aa0000")
