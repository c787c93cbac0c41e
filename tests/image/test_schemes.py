"""A cube in another scheme is `magiccube`'s, with its stickers renamed."""

import json
from itertools import permutations

import pytest

from puzzlebus import schemes, solve
from puzzlebus.messages import MosaicRequest, PatternRequest, Problem
from puzzlebus.messages.mosaic import PreviewCall
from tests.harness import EXAMPLES
from tests.walls import assert_builds, grip_for, random_wall, rows_of, simulate

JAPANESE, ODD = "WRGBOY", "OGWRBY"
PORTRAIT, CAT = EXAMPLES / "portrait.jpg", EXAMPLES / "cat.jpg"


def made(picture, back=None, after=None, **options):
    wall = solve(MosaicRequest.parse(options), picture=picture, back=back, after=after)
    return wall.model_dump(mode="json")


def assert_builds_in(scheme, cube):
    names = str.maketrans(scheme, "WRGYOB")
    hold = {face: colour.translate(names) for face, colour in cube["hold"].items()}
    faces = {side: cube[side].translate(names) for side in ("front", "back")}
    assert_builds(cube | faces | {"hold": hold}, cube.get("start", {}).get("algorithm", ""))


@pytest.mark.parametrize(
    "written",
    ["japanese", " Japanese ", "wrgboy", "W R G B O Y", "white,red,green,blue,orange,yellow"],
)
def test_a_scheme_is_a_name_or_six_colours(written):
    assert PreviewCall(scheme=written).scheme == JAPANESE


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("chinese", "'chinese' is unknown"),
        ("WRGYOO", "each colour must come once"),
        ("", "come once"),
    ],
)
def test_a_wrong_scheme_is_refused_by_name(written, words):
    with pytest.raises(Problem, match=f"scheme: .*{words}"):
        PatternRequest.parse({"pattern": "WYOBRGYWO", "scheme": written})


def test_the_right_face_follows_from_the_grip():
    usual = schemes.from_faces(None)
    for front, up in permutations(usual.faces, 2):
        if usual.opposite(front) != up:
            assert usual.on_the_right(front, up) == simulate(grip_for(front, up))["R"][4]


@pytest.mark.parametrize("scheme", [JAPANESE, ODD])
@pytest.mark.parametrize("options", [{}, {"sides": 1}, {"solver": "kociemba"}], ids=str)
def test_every_cube_of_a_wall_comes_out_right(scheme, options):
    wall = made(random_wall(4, 3), scheme=scheme, **options)
    assert (wall["scheme"], rows_of(wall)) == (scheme, rows_of(made(random_wall(4, 3))))
    for cube in wall["cubes"]:
        assert_builds_in(scheme, cube)
    assert made(json.dumps(wall).encode()) == wall


@pytest.mark.parametrize("scheme", [JAPANESE, ODD])
def test_simplifying_counts_the_turns_of_the_user_s_own_cubes(preview, scheme):
    scene = {"cubes": "12x8", "subject": "scene"}
    own = made(CAT, **scene, scheme=scheme)
    for_others = made(json.dumps(made(CAT, **scene)).encode(), scheme=scheme)
    assert own["total_moves"] == preview(CAT.read_bytes(), **scene, scheme=scheme).total_moves
    assert own["total_moves"] < for_others["total_moves"]


@pytest.mark.slow
def test_two_pictures_and_the_wall_after_keep_the_scheme():
    wall = made(PORTRAIT, CAT, cubes="3x3", scheme=ODD)
    saved = json.dumps(wall).encode()
    after = made(CAT, after=saved, sides=1)
    assert after["scheme"] == ODD and wall["total_moves"] <= 7 * 9
    for cube in wall["cubes"] + after["cubes"]:
        assert_builds_in(ODD, cube)
    assert made(saved)["cubes"] == wall["cubes"]
    for cube in made(saved, scheme="western")["cubes"]:
        assert_builds(cube)
    with pytest.raises(Problem, match="scheme: the old wall's cubes are OGWRBY"):
        made(CAT, after=saved, scheme="western")


@pytest.mark.slow
def test_a_pattern_starts_from_a_cube_in_its_own_colours_and_faults_name_those():
    faces = simulate("R U F' D2")
    cube = "".join(faces[face] for face in "URFDLB").translate(str.maketrans("YB", "BY"))
    for start in (cube, "R U F' D2"):
        found = solve(PatternRequest(pattern="BBBBBBBBB", start=start, scheme="japanese"))
        assert (found.back, len(found.moves.split()), found.scheme) == ("W" * 9, 4, JAPANESE)
        assert_builds_in(JAPANESE, found.model_dump())
    with pytest.raises(Problem, match="its scheme is WRGBOY"):
        solve(PatternRequest(pattern="BBBBBBBBB", start=cube))
    with pytest.raises(Problem, match="behind a white centre is blue, not yellow"):
        solve(PatternRequest(pattern="W" * 9, back="Y" * 9, scheme="japanese"))
