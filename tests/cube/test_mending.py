"""A builder shows the faces that are asked for, and makes the turns that are given."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

from puzzlebus import schemes, solve
from puzzlebus.messages import MosaicRequest, PatternRequest, Problem
from puzzlebus.messages.mending import MendCall
from puzzlebus_cube.mending.handlers import mend
from puzzlebus_cube.whole.notation import permutation
from tests.cubes import scramble
from tests.effort import every
from tests.harness import EXAMPLES
from tests.walls import FACINGS, assert_builds

TURNS = [face + amount for face in "URFDLB" for amount in ("", "2", "'")]
GRIPS = [f"{facing} {spin}" for facing in FACINGS for spin in ("", "z", "z2", "z'")]
moved = cache(permutation)


def after(cube, moves):
    for move in moves.split():
        cube = cube[moved(move)]
    return cube


def solved(scheme=schemes.WESTERN):
    return np.repeat(list(scheme), 9)


def held(cube, hold):
    ways = (cube[moved(grip)] for grip in GRIPS)
    return next(way for way in ways if (way[22], way[4]) == (hold["front"], hold["up"]))


def mended(planned, cube, **options):
    """The faces that were shown, the last answer, and the cube once its turns are made."""
    faces = []
    while True:
        answer = mend(MendCall.parse({"cube": planned, "faces": faces, **options}), None)
        if cure := answer.cure:
            return len(faces), answer, after(held(cube, dict(cure.hold)), cure.moves)
        hold = dict(answer.ask)
        faces.append({"hold": hold, "stickers": "".join(held(cube, hold)[18:27])})


def single_slips(moves):
    """A turn wrong or left out, or the wrong grip."""
    turns = moves.split()
    for place, turn in enumerate(turns):
        for other in {"", *TURNS} - {turn}:
            yield " ".join([*turns[:place], other, *turns[place + 1 :]])
    yield from (f"{grip} {moves}" for grip in GRIPS[1:])


@pytest.mark.slow
def test_every_single_slip_of_a_whole_wall_is_mended_and_seldom_needs_a_third_face():
    wall = solve(MosaicRequest(cubes="15x15"), picture=EXAMPLES / "portrait.jpg").model_dump()
    shown = Counter()
    distinct = {cube["algorithm"]: cube for cube in wall["cubes"] if cube["moves"]}
    for planned in every(6, distinct.values()):
        start, goal = held(solved(), planned["hold"]), after(solved(), planned["algorithm"])
        for slip in single_slips(planned["moves"]):
            faces, _, cube = mended(planned, after(start, slip))
            assert (cube == goal).all(), (planned, slip)
            shown[faces] += 1
    assert shown.total() > 1000
    assert shown[1] + shown[2] >= 0.995 * shown.total() and max(shown) <= 4


@pytest.fixture(scope="module")
def planned():
    return {"hold": {"front": "G", "up": "W"}, "moves": "R U' F2 L D", "algorithm": "R U' F2 L D"}


@pytest.mark.parametrize(
    ("made", "words"),
    [
        ("R U F2 L D", "Turn 2 went the wrong way."),
        ("R U' F L D", "Turn 3 went too far, or not far enough."),
        ("U' F2 L D", "Turn 1 was left out."),
        ("R F2 U' L D", "Turn 2 was made too late."),
        ("R U' F2 B D", "Turn 4 moved the wrong layer."),
        ("R U' B F2 L D", "There was one turn too many."),
        ("R' U F2 L' D'", "Every turn went the wrong way."),
        ("y R U' F2 L D", "The cube was held another way."),
        ("R U' x F2 L D", "The cube was turned over after turn 2."),
        ("R Uw' F2 L D", "Turn 2 took the middle layer along."),
        ("R U'", "Some turns are still to be made."),
        ("R U' F2 L D z", "The turns were all right."),
    ],
)
def test_the_usual_slips_are_named(planned, made, words):
    _, answer, cube = mended(planned, after(solved(), made))
    assert answer.slip == words
    assert (cube == after(solved(), planned["algorithm"])).all()
    assert_builds(answer.cure.model_dump(), before=made)


@pytest.mark.parametrize("so_far", ["R U' F2", "R U'"])
def test_a_slip_is_found_part_of_the_way_through_before_the_turn_in_hand_or_after(planned, so_far):
    for slip in single_slips(so_far):
        faces, _, cube = mended(planned, after(solved(), slip), made=3)
        assert faces <= 3
        assert (cube == after(solved(), planned["algorithm"])).all()


def test_one_miscopied_sticker_does_not_hide_a_slip(planned):
    cube = after(solved(), "R U F2 L D")
    cube[18] = next(colour for colour in "WY" if colour != cube[18])
    faces, answer, _ = mended(planned, cube)
    assert (faces, answer.slip) == (2, "Turn 2 went the wrong way.")


def test_a_twisted_corner_is_not_taken_for_a_miscopied_sticker(planned):
    cube = after(solved(), planned["algorithm"])
    cube[[29, 26, 15]] = cube[[26, 15, 29]]
    with pytest.raises(Problem, match="twisted"):
        mended(planned, cube)


def test_a_slip_in_the_cure_is_mended_in_turn(planned):
    wrong = after(solved(), "R' U' F2 L D")
    cure = mended(planned, wrong)[1].cure.model_dump()
    faces, _, cube = mended(cure, after(wrong, cure["moves"].partition(" ")[2]))
    assert faces <= 3
    assert (cube == after(solved(), planned["algorithm"])).all()


@pytest.mark.parametrize("scheme", [schemes.WESTERN, "WRGBOY", "OGWRBY"])
def test_any_other_cube_is_mended_from_its_six_faces(scheme):
    planned = solve(PatternRequest(pattern="WYOBRGYWO", scheme=scheme)).model_dump()
    scrambled = after(solved(scheme), scramble(25, 1))
    faces, answer, cube = mended(planned, scrambled, scheme=scheme, thorough=True)
    assert (faces, answer.slip, answer.ask) == (6, None, None)
    assert "".join(cube[18:27]) == "WYOBRGYWO"
    assert (cube == after(solved(scheme), planned["algorithm"])).all()
    assert len(answer.cure.moves.split()) <= 24


def test_a_cube_from_an_old_wall_is_mended_too():
    planned = solve(PatternRequest(pattern="WYOBRGYWO", sides=1, start="R U F2 D")).model_dump()
    start = held(after(solved(), "R U F2 D"), planned["hold"])
    _, answer, cube = mended(planned, after(start, planned["moves"].partition(" ")[2]))
    assert answer.slip == "Turn 1 was left out."
    assert "".join(cube[18:27]) == "WYOBRGYWO"


def test_faces_that_no_cube_has_are_refused_with_the_cause(planned):
    miscopied = after(solved(), scramble(25, 2))
    miscopied[0] = next(colour for colour in "WY" if colour != miscopied[0])
    with pytest.raises(Problem, match="each colour needs 9 stickers"):
        mended(planned, miscopied, thorough=True)
