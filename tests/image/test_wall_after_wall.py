import csv
import io
import json

import pytest
from pypdf import PdfReader

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest, Problem
from puzzlebus.runtime.inprocess import render
from tests.harness import EXAMPLES, ROOT, puzzlebus
from tests.walls import assert_builds, random_wall, rows_of, simulate, turns

pytestmark = pytest.mark.slow

PORTRAIT, CAT = EXAMPLES / "portrait.jpg", EXAMPLES / "cat.jpg"


def made(picture, old=None, back=None, **options):
    after = json.dumps(old).encode() if isinstance(old, dict) else old
    wall = solve(MosaicRequest.parse(options), picture=picture, back=back, after=after)
    return wall.model_dump(mode="json")


def assert_follows(new, old, alone):
    """`alone` is the new wall from solved cubes."""
    assert rows_of(new) == rows_of(alone)
    for cube, before, usual in zip(new["cubes"], old["cubes"], alone["cubes"], strict=True):
        assert_builds(cube, before["algorithm"])
        assert cube["start"]["front"] == before["front"]
        assert turns(cube["moves"]) <= turns(before["algorithm"]) + turns(usual["moves"])


@pytest.fixture(scope="module")
def old():
    return made(PORTRAIT, cubes="3x4", title="Spring")


@pytest.fixture(scope="module")
def new(old):
    return made(CAT, old)


def test_a_photograph_takes_the_old_wall_s_size_and_cubes(old, new):
    assert_follows(new, old, made(CAT, cubes="3x4"))
    assert new["after_wall"] == "Spring"


def test_wall_follows_wall_and_no_cube_s_history_grows():
    walls = [made(PORTRAIT, cubes="2x2", sides=1)]
    for rotate in (0, 90, 180, 270, 0, 90):
        walls.append(made(CAT, walls[-1], rotate=rotate, sides=1, simplify=0))
        alone = made(CAT, cubes="2x2", rotate=rotate, sides=1, simplify=0)
        assert_follows(walls[-1], walls[-2], alone)
    assert max(turns(cube["algorithm"]) for cube in walls[-1]["cubes"]) <= 24


def test_the_same_wall_again_needs_no_turn(old):
    assert made(PORTRAIT, old)["total_moves"] == 0


def test_two_pictures_follow_one():
    old = made(PORTRAIT, cubes="2x1")
    new, alone = made(CAT, old, PORTRAIT), made(CAT, back=PORTRAIT, cubes="2x1")
    assert_follows(new, old, alone)
    assert rows_of(new, "back") == rows_of(alone, "back")


def test_a_file_of_the_first_release_serves_as_the_old_wall():
    old = json.loads((ROOT / "tests/stored/mosaic-1.json").read_text())
    size = f"{old['columns']}x{old['rows']}"
    assert_follows(made(CAT, old, sides=1), old, made(CAT, cubes=size, sides=1))


def test_the_new_wall_opens_again_with_its_starts(new):
    assert made(json.dumps(new).encode())["cubes"] == new["cubes"]


def test_the_files_show_the_old_faces_and_how_to_take_the_wall_down(old, new):
    guide = PdfReader(io.BytesIO(render(MosaicRequest(), new, "guide.pdf")))
    text = "".join(page.extract_text() for page in guide.pages)
    assert "Taking the old wall down" in text
    assert "Start with a solved cube" not in text
    assert "Old face" in text and text.count(" front,\n") == 12
    rows = csv.DictReader(io.StringIO(render(MosaicRequest(), new, "moves.csv").decode()))
    for row, before in zip(rows, old["cubes"], strict=True):
        assert row["old_front"] == before["front"]
        solved = simulate(f"{row['algorithm']} {row['undo']}")
        assert all(len(set(face)) == 1 for face in solved.values())


@pytest.mark.parametrize(
    ("picture", "options"), [(CAT, {"cubes": "4x3"}), (random_wall(4, 3), {})], ids=["given", "own"]
)
def test_walls_of_different_sizes_are_refused_naming_both(old, picture, options):
    with pytest.raises(Problem, match="the old wall is 3x4 cubes, and this one is 4x3"):
        made(picture, old, **options)


def test_an_old_wall_must_have_its_true_moves(old):
    with pytest.raises(Problem, match=r"give the old wall's mosaic\.json"):
        made(CAT, PORTRAIT.read_bytes())
    edited = old["cubes"][4] | {"algorithm": "R U F D L B"}
    with pytest.raises(Problem, match="row 2, column 2 do not make its face"):
        made(CAT, old | {"cubes": [*old["cubes"][:4], edited, *old["cubes"][5:]]})


def test_a_reopened_wall_that_has_lost_its_old_one_says_so(old, new):
    stickers = render(MosaicRequest(), new, "stickers.png")
    for wall in (made(stickers), made(json.dumps(new).encode(), cubes="2x2")):
        assert "begin from solved cubes" in wall["notes"][-1]
        assert "start" not in wall["cubes"][0]
    again = made(stickers, old)
    assert (again["cubes"], again["notes"]) == (new["cubes"], new["notes"])


def test_only_moves_that_a_search_found_are_called_the_fewest(new, tmp_path):
    def said_of(wall):
        (tmp_path / "mosaic.json").write_text(json.dumps(wall))
        return puzzlebus("mosaic", tmp_path / "mosaic.json", "--out", tmp_path).stdout

    assert "the fewest possible" in said_of(new)
    first, *rest = new["cubes"]
    longer = first | {"moves": f"{first['moves']} U D U' D'".strip()}
    assert "fewest" not in said_of(new | {"cubes": [longer, *rest]})
    again = made((tmp_path / "mosaic.json").read_bytes())
    assert (again["cubes"][0]["moves"], again["cubes"][0]["optimal"]) == (longer["moves"], False)
    assert again["cubes"][1:] == rest
