from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlebus import face_pairs, solve
from puzzlebus.face_pairs import BAG_OF, BAGS
from puzzlebus.messages import PatternRequest, Problem
from tests.cubes import scramble
from tests.harness import puzzlebus
from tests.walls import OPPOSITE, assert_builds, simulate

faces = st.text("WYORGB", min_size=9, max_size=9)


@pytest.mark.parametrize(
    ("fits", "multisets", "percent"),
    [(face_pairs.corners_fit, 609, 86), (face_pairs.edges_fit, 939, 97)],
)
def test_the_counts_of_possible_colourings_are_the_known_ones(fits, multisets, percent):
    of_eight = BAGS[:, None] + BAGS
    assert len(np.unique(of_eight.reshape(-1, 6), axis=0)) == 1287
    assert len(np.unique(of_eight[fits()], axis=0)) == multisets
    assert round(100 * fits()[np.ix_(BAG_OF, BAG_OF)].mean()) == percent


def test_whatever_a_real_cube_shows_can_exist():
    for length, seed in product((2, 4, 25), range(30)):
        cube = simulate(scramble(length, seed, ("", "'", "2")))
        for front, back in ("FB", "RL"):
            assert face_pairs.can_exist(*(face_pairs.numbers(cube[f]) for f in (front, back)))


@given(faces, faces)
def test_any_two_faces_are_made_or_refused_by_a_rule(front, back):
    back = back[:4] + front[4].translate(OPPOSITE) + back[5:]
    request = PatternRequest(pattern=front, back=back, solver="kociemba")
    if face_pairs.can_exist(face_pairs.numbers(front), face_pairs.numbers(back)):
        cube = solve(request)
        assert (cube.front, cube.back) == (front, back)
        assert_builds(cube.model_dump())
    else:
        with pytest.raises(Problem) as refusal:
            solve(request)
        assert refusal.value.extensions["rule"] in ("corners", "edges", "twist")


@pytest.mark.parametrize(
    ("front", "back", "rule", "blamed", "words"),
    [
        ("WWWWWWWWW", "YYYYRYYYY", "centres", [4, 13], "behind a white centre is yellow, not red"),
        ("WWWWWWWWW", "WYYYYYYYY", "corners", [0, 2, 6, 8, 9], "only 4 corners with white"),
        ("WWWWWWWWW", "YYYWYYYYY", "edges", [1, 3, 5, 7, 12], "and the back's left"),
        ("WWWWWWWWW", "RYRYYYRYY", "corners", [0, 2, 6, 8, 9, 11, 15], "with white or red"),
        ("WWWWWWWWW", "RYYYYYYYY", "twist", [0, 2, 6, 8, 9, 11, 15, 17], "twisted by hand"),
    ],
)
def test_an_impossible_pair_names_its_rule_and_its_stickers(front, back, rule, blamed, words):
    with pytest.raises(Problem, match=words) as refusal:
        solve(PatternRequest(pattern=front, back=back))
    assert refusal.value.extensions["rule"] == rule
    assert refusal.value.extensions["blamed"] == blamed


def test_the_command_exits_with_1_for_an_impossible_pair():
    run = puzzlebus("pattern", "WWWWWWWWW", "--back", "www www www")
    assert run.returncode == 1
    assert "the centres must be opposite" in run.stderr
