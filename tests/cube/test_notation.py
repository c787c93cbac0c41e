import json
from subprocess import PIPE, Popen

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlebus import solve
from puzzlebus.messages import CubeRequest, PatternRequest, Problem
from puzzlebus_cube.whole import face_order, reading
from tests.cubes import scramble, simulated
from tests.harness import PUZZLEBUS, puzzlebus

TURNS = st.lists(
    st.sampled_from([face + amount for face in "URFDLB" for amount in ("", "2", "'")]), max_size=9
)
SEXY = "R U R' U' "


def read(moves):
    return reading.cube(CubeRequest(scramble=moves))


@pytest.mark.parametrize(
    ("written", "plain", "note"),
    [
        ("[R, U, F']", "R U F'", "as a list"),
        ("""['R', 'U', "F'"]""", "R U F'", None),
        ("['R', 'U', 'F\\'']", "R U F'", None),
        ("['R', 'U', 'F'']", "R U F'", None),
        ('["R", "U"]', "R U", None),
        ("\u201cR U F\u2019\u201d", "R U F'", None),
        ("[R, U]", SEXY, "as a commutator"),
        ('[R, U] // also ("sexy", "trigger")', SEXY, "as a commutator"),
        ('["F", "B"] [R U, F]', "F B R U F U' R' F'", None),
        ("'(R U)2 F''", "R U R U F'", None),
        ("(R U)'x2", "U' R' X2", "as a rotation"),
        ("[R U, F]", "R U F U' R' F'", None),
        ("[F: R, U]", f"F {SEXY}F'", "[A: [B, C]]"),
        ("[U/R]", "U R U2 R' U", None),
        ("(R U R' U')x2", SEXY * 2, "as a repeat"),
        ("[R U, F]X2", "R U F U' R' F' " * 2, "as a repeat"),
        ("(RUR'U')2xRU", SEXY * 2 + "X R U", "as a rotation"),
        ("""[["R", "U"], ('F', 'B')]""", "R U F B", None),
        ("(R U R' U') (x2)", SEXY + "X2", "as a rotation"),
        ("R U R' U' x3", SEXY + "X'", "as a rotation"),
        ("R L U D F B " * 9, "R L U D F B " * 9, None),
        ("(R U R' U') 2x F", SEXY * 2 + "F", "as a repeat"),
        ("1. 12.34   R\u200b U /* so, far */ F (3q*, 3f)", "R U F", None),
        ("(R U R' U')*2", SEXY * 2, None),
        ("(R U R' U') \u00d7 3", SEXY * 3, None),
        ("(R U R' U')^2", SEXY * 2, None),
        ("(R U R' U') x5", SEXY * 5, "as a repeat"),
        ("(R U R' U') x2", SEXY + "X2", "as a rotation"),
        ("(R U R' U')x'", SEXY + "X'", None),
        ("(R U R' U')x2'", SEXY + "X2", None),
        ("R1 U1 F3 (3f)", "R U F'", None),
        ("R U  (2q*)\nF (1 move)", "R U F", None),
        ("R- U+ F-1 D\u00b2 L\u207b\u00b9", "R' U F' D2 L'", None),
        ("R_U-_F2", "R U' F2", None),
        ("R-U", "R' U", "as a prime"),
        ("r u'", "Rw Uw'", "as wide moves"),
        ("r U'", "Rw U'", None),
    ],
)
def test_a_scramble_is_read_as_it_was_meant_and_a_doubt_is_told(written, plain, note):
    colours, notes = read(written)
    assert colours == simulated(plain.strip())
    assert [note in str(each) for each in notes] == ([True] if note else [])


@given(TURNS)
def test_turns_read_back_however_a_program_prints_them(turns):
    in_digits = [turn[0] + {"": "1", "2": "2", "'": "3"}[turn[1:]] for turn in turns]
    for written in (
        str(turns),
        str(tuple(turns)),
        json.dumps(turns, indent=2),
        "".join(turns),
        f"{' '.join(in_digits)} ({len(turns)}f)",
        "_".join(turns).replace("'", "-"),
        f"[{', '.join(turns)}]" if len(turns) != 2 else ", ".join(turns),
    ):
        assert read(written).colours == simulated(" ".join(turns)), written


@settings(max_examples=300)
@given(st.text("RUFwrxM23 \n'\"-+*^()[],:/#.WYOGB", max_size=60) | st.text(max_size=20))
def test_any_text_is_a_cube_or_is_refused_with_a_reason(text):
    try:
        assert len(reading.either(text).colours) == 54
    except Problem as refusal:
        assert refusal.exit_status == 2 and len(str(refusal)) > 15


def as_a_net_is_read(colours):
    return "".join(colours[9 * "URFDLB".index(face) :][:9] for face in "ULFRBD")


@given(st.integers(0, 25), st.integers(0, 99), st.sampled_from(["", "X", "Z Y"]))
def test_54_letters_are_read_in_either_order_of_faces(length, seed, grip):
    cube = simulated(f"{scramble(length, seed)} {grip}".strip())
    for names in ("WRGYOB", "URFDLB"):
        letters = cube.translate(str.maketrans("WRGYOB", names))
        assert reading.either(letters) == (cube, [])
        colours, (note,) = reading.either(as_a_net_is_read(letters))
        assert colours == cube and note.values == {"order": "ULFRBD"}


@pytest.mark.parametrize("order", face_order.RARER_ORDERS)
def test_a_rarer_order_of_faces_is_read_and_named(order):
    for cube in (simulated("R U"), simulated(scramble(20, 5))):
        letters = "".join(cube[9 * "URFDLB".index(face) :][:9] for face in order)
        colours, (note,) = reading.either(letters)
        assert colours == cube and note.values == {"order": order}


def test_a_net_s_order_wins_where_a_rarer_one_fits_too():
    cube = simulated("Y U")
    assert reading.either(as_a_net_is_read(cube)).colours == cube


def test_stickers_and_moves_in_each_other_s_place_are_told():
    letters = simulated("R U F'").translate(str.maketrans("WRGYOB", "URFDLB"))
    assert "54 letters are stickers" in puzzlebus("cube", "--scramble", letters).stderr
    assert "with --scramble" in puzzlebus("cube", "R U F'").stderr
    assert "No such file" in puzzlebus("cube", "my cube").stderr


def test_another_scheme_is_read_in_either_order_and_a_fault_names_the_order():
    japanese = simulated(scramble(20, 3)).translate(str.maketrans("YB", "BY"))
    assert reading.either(japanese).colours == japanese
    assert reading.either(as_a_net_is_read(japanese)).colours == japanese
    misread = "Y" + as_a_net_is_read(simulated("R U F D"))[1:]
    with pytest.raises(Problem, match=r"10 yellow.*ULFRBD"):
        solve(CubeRequest(input=misread))


@given(TURNS, TURNS)
def test_a_goal_is_reached_from_any_cube(start, goal):
    start, goal = " ".join(start[:4]), " ".join(goal[:4])
    for given_as in (goal, simulated(goal)):
        answer = solve(CubeRequest(scramble=start, goal=given_as, steps=True))
        assert simulated(f"{start} {answer.moves}".strip()) == answer.steps[-1] == simulated(goal)
        assert answer.optimal and answer.length <= len(f"{start} {goal}".split())


def test_a_far_goal_is_reached_by_every_search():
    start, goal = scramble(6, 1), scramble(6, 2)
    for effort in ("fast", "optimal"):
        answer = solve(CubeRequest(scramble=start, goal=goal, **{effort: True}))
        assert simulated(f"{start} {answer.moves}") == simulated(goal)
    assert answer.optimal and 10 < answer.length <= 12


def test_a_goal_whose_centres_have_moved_says_how_to_hold_the_cube():
    answer = solve(CubeRequest(goal="M2 E2 S2"))
    assert (answer.length, answer.notes) == (6, [])
    answer = solve(CubeRequest(goal="M"))
    assert simulated(f"{answer.moves} X'") == simulated("M")
    assert "white in front and blue on top" in answer.notes[0]


def test_a_goal_in_moves_suits_any_scheme_and_a_bad_goal_is_named():
    japanese = simulated("R").translate(str.maketrans("YB", "BY"))
    assert solve(CubeRequest(input=japanese, goal="R U")).moves == "U"
    assert solve(CubeRequest(goal=japanese)).moves == "R"
    for goal, reason in (("R Q", "goal: 'Q' is not"), (japanese, "goal: its centres are")):
        with pytest.raises(Problem, match=reason):
            solve(CubeRequest(scramble="R", goal=goal))


def test_the_command_takes_a_goal_and_tells_its_doubts_apart_from_the_answer(tmp_path):
    (tmp_path / "goal.txt").write_text(simulated("R U"))
    run = puzzlebus("cube", "--scramble", "[R, U, F']", "--goal", tmp_path / "goal.txt")
    assert run.stdout.startswith("F\n") and "as a list" in run.stderr
    assert puzzlebus("cube", "--goal", "[U/R]", stdin="").stdout.startswith("U R U2 R' U\n")
    assert "cannot read" in puzzlebus("cube", "--goal", tmp_path / "other.txt").stderr


def test_a_goal_starts_from_a_piped_cube_and_does_not_wait_on_a_silent_pipe():
    assert puzzlebus("cube", "--goal", "R U", stdin=simulated("R")).stdout.startswith("U\n")
    with Popen([*PUZZLEBUS, "cube", "--goal", "R U"], stdin=PIPE, stdout=PIPE, stderr=PIPE) as run:
        assert run.wait(60) == 0
        assert run.stdout.readline() == b"R U\n" and b"a solved cube" in run.stderr.read()


def test_a_patterns_start_is_read_with_the_same_doubts():
    answer = solve(PatternRequest(pattern="WYOBRGYWO", start="(R U)x2", solver="kociemba"))
    assert "as a repeat" in answer.notes[0]
