import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlebus import solve
from puzzlebus.colours import mirror_image
from puzzlebus.messages import PatternRequest, Problem
from puzzlebus.messages.pattern import Cursor
from puzzlebus_cube.pairs import meeting, routes
from puzzlebus_cube.pairs.goals import Goal
from puzzlebus_cube.pairs.routes import Held
from puzzlebus_cube.pairs.solving import Journey
from tests import published
from tests.cubes import scramble, simulated
from tests.effort import every
from tests.handlers import Bystander, cancelled_at
from tests.harness import EXAMPLES, puzzlebus
from tests.walls import FACINGS, assert_builds, simulate, turns

PROVEN = published.table("front-and-back")
HARD = next(row for row in PROVEN if row["turns"] == "12")
AMOUNTS = "", "'", "2"


@pytest.mark.parametrize("row", every(3, PROVEN), ids=lambda row: row["front"])
@pytest.mark.slow
def test_proven_pairs_take_their_fewest_turns(row):
    cube = solve(PatternRequest(pattern=row["front"], back=row["back"]))
    assert (cube.front, cube.back, cube.optimal) == (row["front"], row["back"], True)
    assert turns(cube.moves) == int(row["turns"])
    assert_builds(cube.model_dump())


@pytest.mark.parametrize("sides", [1, 2])
def test_the_search_agrees_with_the_shipped_tables(sides):
    rng = random.Random(sides)
    for _ in range(12):
        front = "".join(rng.choices(rng.sample("WYORGB", rng.randint(2, 6)), k=9))
        search = meeting.MeetInTheMiddle(
            [], Goal(front, mirror_image(front) if sides == 2 else None)
        )
        fewest = turns(solve(PatternRequest(pattern=front, sides=sides)).moves)
        for depth in (fewest - 1, fewest):
            is_found = any(search.explore(depth, branch) for branch in search.branches(depth))
            assert is_found == (depth == fewest)


@given(st.integers(0, 999), st.integers(0, 7), st.sampled_from(FACINGS), st.booleans())
@settings(max_examples=25)
def test_a_goal_near_a_scrambled_cube_takes_no_more_turns_than_made_it(seed, length, grip, both):
    start = scramble(25, seed, AMOUNTS)
    goal = simulate(f"{start} {grip} {scramble(length, seed + 1, AMOUNTS)}")
    wanted = {"back": goal["B"]} if both else {"sides": 1}
    cube = solve(PatternRequest(pattern=goal["F"], start=start, **wanted))
    assert (cube.front, cube.optimal) == (goal["F"], True)
    assert cube.back == goal["B"] or not both
    assert turns(cube.moves) <= length
    assert_builds(cube.model_dump(), start)


@pytest.mark.parametrize("solver", ["optimal", "kociemba"])
@pytest.mark.parametrize(
    "wanted", [{"sides": 1}, {"sides": 2}, {"back": "RWYBOGRYW"}], ids=["one", "two", "back"]
)
def test_a_scrambled_cube_goes_straight_to_the_pattern(wanted, solver):
    start = f"x {scramble(25, 7, AMOUNTS)} M y'"
    cube = solve(PatternRequest(pattern="WYOBRGYWO", start=start, solver=solver, **wanted))
    assert cube.front == "WYOBRGYWO"
    if wanted != {"sides": 1}:
        assert cube.back == wanted.get("back", mirror_image(cube.front))
    assert cube.optimal == (solver == "optimal")
    assert turns(cube.moves) <= (15 if cube.optimal else 24)
    assert_builds(cube.model_dump(), start)


def test_a_start_is_the_same_cube_as_letters_or_as_a_scramble():
    start = scramble(25, 3)
    by_moves, by_letters = (
        solve(PatternRequest(pattern="WYOBRGYWO", sides=1, start=text))
        for text in (start, simulated(start))
    )
    assert by_moves == by_letters
    assert by_moves.start.front == simulate(start)["F"]


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ("R U Q", "^start: "),
        ("\r\n", "^start: it is empty"),
        (simulated("R U").translate(str.maketrans("YB", "BY")), "not in the order of the scheme"),
    ],
)
def test_a_start_that_is_no_cube_of_ours_is_refused(start, words):
    with pytest.raises(Problem, match=words):
        solve(PatternRequest(pattern="WYOBRGYWO", start=start))


def test_out_of_time_gives_a_longer_answer_and_says_so():
    cube = solve(PatternRequest(pattern=HARD["front"], back=HARD["back"], seconds=0.1))
    assert cube.optimal is False
    assert cube.lower_bound <= 12 < turns(cube.moves)
    assert (cube.front, cube.back) == (HARD["front"], HARD["back"])
    assert_builds(cube.model_dump())


def test_a_search_can_be_cancelled():
    request = PatternRequest(pattern=HARD["front"], back=HARD["back"], start=scramble(25, 1))
    assert cancelled_at(request, lambda event: True).type == "cancelled"


def test_a_search_in_slices_finds_the_same_route(monkeypatch):
    row = next(row for row in PROVEN if row["turns"] == "10")
    journey = Journey(None, Goal(row["front"], row["back"]))
    whole = solve(PatternRequest(pattern=row["front"], back=row["back"]))
    monkeypatch.setattr(meeting, "REPAYING_BRANCHES", 2)
    monkeypatch.setattr(Bystander, "running", False)
    cursors = [Cursor()]
    while isinstance(found := journey.shortest(cursors[-1], Bystander()), Cursor):
        cursors.append(found)
    assert len(cursors) > 3
    assert found.moves == whole.moves


def test_a_wrong_route_never_leaves_the_service(monkeypatch):
    monkeypatch.setattr(meeting.MeetInTheMiddle, "explore", lambda *_: Held(0, [0]))
    with pytest.raises(Problem, match="do not make it"):
        solve(PatternRequest(pattern=HARD["front"], back=HARD["back"]))


@given(st.lists(st.integers(0, 17), max_size=40))
def test_a_shortened_route_makes_the_same_cube(route):
    shorter = routes.shortened(route)
    assert len(shorter) <= len(route)
    assert simulate(Held(0, shorter).moves) == simulate(Held(0, route).moves)


def test_the_command_starts_from_a_file():
    run = puzzlebus("pattern", "WYO BRG YWO", "--sides", "1", "--start", EXAMPLES / "cube.txt")
    assert "Hold your cube with the red centre in front" in run.stdout
    assert "No grip has fewer." in run.stdout


def test_a_scramble_may_be_typed_in_place_of_the_file():
    assert "2 moves: " in puzzlebus("pattern", "GGG GGG GGG", "--start", "R U'").stdout
