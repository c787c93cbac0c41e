import json
import re
import shutil
import subprocess
import sys

import pytest

from puzzlebus.messages import MosaicRequest
from puzzlebus.supervisor.serving import free_port
from tests.harness import EXAMPLES, ROOT, puzzlebus

CAT = EXAMPLES / "cat.jpg"


def test_a_photo_becomes_a_folder_of_files_whatever_its_name(tmp_path):
    shutil.copy(CAT, tmp_path / "кошка 猫.png")
    run = puzzlebus("mosaic", "кошка 猫.png", "--cubes", "6 X 4", cwd=tmp_path)
    assert "6x4: 24 cubes, two-sided" in run.stdout
    assert {file.name for file in (tmp_path / "кошка 猫-mosaic").iterdir()} == {
        *MosaicRequest.files,
        "picture.jpg",
    }


def test_json_is_the_result_alone_and_loads_no_numba(tmp_path):
    run = puzzlebus("mosaic", CAT, "--json", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert len(json.loads(run.stdout)["cubes"]) == 600
    assert "numpy" in run.stderr
    assert "numba" not in run.stderr
    assert not list(tmp_path.iterdir())


def test_a_pattern_shows_both_faces_the_grip_and_the_moves():
    shown = puzzlebus("pattern", "wyo", "brg", "ywo", FORCE_COLOR="1").stdout
    assert shown.count("\x1b[38") == 18
    assert "red in front" in shown
    assert "7 moves" in shown


def test_the_command_offers_every_option_of_the_request():
    usage = puzzlebus("mosaic", "--help").stdout
    for field in MosaicRequest.model_fields.keys() - {"picture"}:
        one_at_a_time = field.replace("edits", "edit").replace("inks", "ink")
        assert f"--{one_at_a_time.replace('_', '-')} " in usage


def test_sticker_colours_are_saved_and_reused(tmp_path):
    (tmp_path / "mine.csv").write_text("My cubes\r\n\r\nRed;200;30;58\r\nBLUE;#0051BA\r\n")
    home = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    flags = ["mosaic", CAT, "--cubes", "1", "--style", "tones", "--json", "--palette"]
    puzzlebus(*flags, tmp_path / "mine.csv", "--save-palette", "club", **home)
    palette = json.loads(puzzlebus(*flags, "club", **home).stdout)["palette"]
    assert (palette["R"], palette["B"], palette["W"]) == ("#c81e3a", "#0051ba", "#ffffff")


def test_a_palette_that_the_first_release_saved_opens():
    flags = "--cubes", "1", "--style", "tones", "--json", "--palette"
    run = puzzlebus("mosaic", CAT, *flags, ROOT / "tests/stored/palette.txt")
    assert json.loads(run.stdout)["palette"]["R"] == "#c81e3a"


def test_the_help_begins_with_the_five_options_that_most_people_need():
    said = puzzlebus("mosaic", "--help").stdout
    first = said.partition("Start here:")[2].partition("\n\n")[0]
    flags = re.findall(r"^  (--[\w-]+)", first, re.MULTILINE)
    assert flags == ["--cubes", "--sides", "--builders", "--title", "--out"]
    assert "Options:" not in said, "an option has no heading"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mosaic", "missing.jpg"], "cannot read missing.jpg"),
        (["mosaic", ROOT / "LICENSE"], "not a picture"),
        (["mosaic", CAT, "--cubes", "20x"], "not a size"),
        (["mosaic", CAT, "--cubes", "0"], "at least one cube"),
        (["mosaic", CAT, "--cubes", "400x251"], "limit of 100,000"),
        (["mosaic", CAT, "--sides", "3"], "sides"),
        (["mosaic", CAT, "--out", CAT], "not a folder"),
        (["pattern", "WYOBRGYWX"], "'X' is not a cube colour"),
        (["pattern", "WYOBRGYW"], "this has 8"),
        (["worker", "coffee"], "not a service"),
    ],
)
def test_bad_input_is_named_with_status_2(arguments, cause):
    run = puzzlebus(*arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
    assert "Traceback" not in run.stderr


def test_an_unreachable_server_is_said_plainly():
    run = puzzlebus("pattern", "WYOBRGYWO", "--server", f"http://127.0.0.1:{free_port()}")
    assert run.returncode == 3
    assert run.stderr.startswith("puzzlebus: cannot reach the server")


@pytest.mark.slow
def test_a_wheel_works_outside_the_checkout(tmp_path):
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        tmp_path / "site",
        ROOT,
    ]
    subprocess.run(pip, check=True, capture_output=True)
    where = (
        "import puzzlebus_cube, puzzlebus.cli; print(puzzlebus_cube.__file__); puzzlebus.cli.main()"
    )
    run = subprocess.run(
        [sys.executable, "-c", where, "mosaic", CAT],
        env={"PYTHONPATH": str(tmp_path / "site")},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.stdout.startswith(str(tmp_path))
    assert "600 cubes" in run.stdout
    source, installed = (
        {file.relative_to(web) for file in web.rglob("*")}
        for web in (
            ROOT / "services/gateway/puzzlebus_gateway/web",
            tmp_path / "site/puzzlebus_gateway/web",
        )
    )
    assert source == installed
    assert not (tmp_path / "site/services").exists()


@pytest.mark.parametrize("after", ["cat-mosaic/mosaic.json", "cat-mosaic"])
def test_a_new_wall_does_not_overwrite_the_one_that_it_follows(tmp_path, after):
    puzzlebus("mosaic", CAT, "--cubes", "1x1", "--style", "tones", cwd=tmp_path)
    old = (tmp_path / "cat-mosaic/mosaic.json").read_bytes()
    run = puzzlebus("mosaic", CAT, "--after", after, "--style", "tones", cwd=tmp_path)
    assert "0 moves from the old wall" in run.stdout
    assert (tmp_path / "cat-mosaic/earlier/1/mosaic.json").read_bytes() == old
