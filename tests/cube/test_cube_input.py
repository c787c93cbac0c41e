import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlebus import solve
from puzzlebus.cubies import CORNERS, EDGES
from puzzlebus.messages import CubeRequest, Problem
from puzzlebus.messages.cube import InspectCube
from puzzlebus_cube.whole import handlers, reading
from tests.cubes import scramble, simulated
from tests.harness import EXAMPLES, puzzlebus

NET = (EXAMPLES / "cube.txt").read_text()
SOLVED = simulated("")


def colours(**given):
    return reading.cube(CubeRequest(**given)).colours


def changed(colours, *pairs):
    """With the stickers of each pair's first facelets taken from its second."""
    letters = list(colours)
    for targets, sources in pairs:
        for target, source in zip(targets, sources, strict=True):
            letters[target] = colours[source]
    return "".join(letters)


@pytest.mark.parametrize(
    "saved",
    [
        NET.upper(),
        NET.replace(" ", ""),
        NET.replace("\n", "\r\n\r\n"),
        NET.replace("\n", "\r"),
        NET.replace(" ", "\t"),
        "\ufeffMy cube, 3 May\n\n" + NET.replace("  ", ",").replace(" ", ",") + ",,,\n",
    ],
)
def test_a_net_is_read_however_it_was_saved(saved):
    assert colours(input=saved) == colours(input=NET)


def test_54_letters_are_faces_or_colours():
    cube = simulated(scramble(20, 0))
    faces = cube.translate(str.maketrans("WRGYOB", "URFDLB"))
    assert colours(input=cube.lower()) == colours(input=faces) == cube


MOVES = [*"URFDLBMESXYZ", *(face + "w" for face in "URFDLB")]


@given(st.lists(st.tuples(st.sampled_from(MOVES), st.sampled_from(["", "'", "2"])), max_size=12))
def test_every_move_does_what_another_simulator_does(moves):
    text = " ".join(name + amount for name, amount in moves)
    assert colours(scramble=text) == simulated(text)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("RUR\u2019U\u2032", "R U R' U'"),
        ("R1, U2', F3, Di", "R U2 F' D'"),
        ("r x u'", "Rw X Uw'"),
        ("Scramble: (R U)2 // twice\nF", "R U R U F"),
        ("[F: [R, U]]", "F R U R' U' F'"),
        ("1. (R U)' (R U)105", "U' R'"),
    ],
)
def test_scrambles_are_read_as_cubers_write_them(written, plain):
    assert colours(scramble=written) == simulated(plain)


URF, UFL, UR, UF = CORNERS[0], CORNERS[1], EDGES[0], EDGES[1]
DEEP = simulated(scramble(20, 0))


@pytest.mark.parametrize(
    ("cube", "status", "reason"),
    [
        ("Y" + SOLVED[1:], 2, "has 8 white, 10 yellow"),
        (changed(SOLVED, ([4, 9], [9, 4])), 2, "2 centres are red"),
        (
            changed(SOLVED, (URF, URF[[0, 2, 1]])),
            2,
            "white-green-red corner at Top-Right-Front does not exist",
        ),
        (
            changed(SOLVED, (UR, UF), (EDGES[5], EDGES[4])),
            2,
            "white-green edge at Top-Right occurs twice: it is also at Top-Front",
        ),
        (
            changed(SOLVED, (URF, URF[[1, 2, 0]])),
            1,
            "red-green-white corner at Top-Right-Front is twisted",
        ),
        (changed(SOLVED, (UF, UF[::-1])), 1, "green-white edge at Top-Front is flipped"),
        (
            changed(SOLVED, (URF, UFL), (UFL, URF)),
            1,
            "swapped: the white-green-orange corner at Top-Right-Front",
        ),
        (changed(DEEP, (URF, URF[[1, 2, 0]])), 1, "one corner is twisted"),
        (changed(DEEP, (UF, UF[::-1])), 1, "one edge is flipped"),
        (changed(DEEP, (UR, UF), (UF, UR)), 1, "two pieces are swapped"),
        (SOLVED[1:], 2, "53 letters on 1 line"),
        (NET.replace("w", "q", 1), 2, "'Q' is no colour"),
        (NET + "w", 2, "55 letters on 10 lines"),
        (NET.rstrip() + " w", 2, "line 9 has 4 stickers"),
        (SOLVED.replace("W", "U", 4), 2, "either colours"),
        ("", 2, "no stickers"),
    ],
)
def test_an_impossible_cube_gets_its_reason(cube, status, reason):
    with pytest.raises(Problem, match=reason) as refusal:
        solve(CubeRequest(input=cube))
    assert refusal.value.exit_status == status


@pytest.mark.parametrize(
    ("moves", "reason"), [("R U Q2 F", "'Q2' is not a move"), ("(R U", "closing"), ("R)", r"'R\)'")]
)
def test_a_bad_scramble_is_named(moves, reason):
    with pytest.raises(Problem, match=reason):
        colours(scramble=moves)


def test_the_exercise_prints_exactly_its_steps(corpus):
    run = puzzlebus("cube", corpus / "cube/net-one-turn.txt", "--metric", "qtm", "--steps")
    assert run.stdout == (corpus / "cube/net-one-turn.steps.txt").read_text()
    run = puzzlebus("cube", corpus / "cube/net-impossible.txt")
    assert (run.returncode, run.stdout) == (2, "")
    assert "corner at Bottom-Left-Front does not exist" in run.stderr


def test_the_command_takes_letters_standard_input_or_a_scramble():
    cube = simulated("R U")
    for run in (
        puzzlebus("cube", cube),
        puzzlebus("cube", "-", stdin=cube),
        puzzlebus("cube", "--scramble", "R U"),
    ):
        assert run.stdout == "U' R'\n2 face turns, proven shortest.\n"
    assert puzzlebus("cube", cube, "--max-depth", 1).returncode == 1
    assert puzzlebus("cube", cube, "--fast", "--optimal").returncode == 2


def inspected(text):
    return handlers.inspect(InspectCube(text=text), None)


FACE_LETTERS = DEEP.translate(str.maketrans("WRGYOB", "URFDLB"))


@pytest.mark.parametrize(
    "text",
    [
        " ".join(FACE_LETTERS),
        ",".join(FACE_LETTERS.lower()),
        str(list(FACE_LETTERS)),
        f"Tom's cube, 2nd try\n{FACE_LETTERS}",
        f"Tom's cube\r\n{DEEP}",
    ],
)
def test_pasted_stickers_are_told_from_a_scramble(text):
    assert (inspected(text).read_as, inspected(text).colours) == ("input", DEEP)


@pytest.mark.parametrize(
    "moves", ["", "R", "R U F", "R U' " * 27, "Rw Uw " * 20, "R " * 5, scramble(54, 1)]
)
def test_a_pasted_scramble_is_told_from_stickers(moves):
    assert (inspected(moves).read_as, inspected(moves).colours) == ("scramble", simulated(moves))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" ".join(FACE_LETTERS[1:]), "53 letters"),
        ("UUUUUUUUU RRRRRRRRR", "18 letters"),
        ("w g o", "3 letters"),
        ("R U Q2", "not a move"),
    ],
)
def test_a_mistake_in_pasted_text_is_judged_as_what_was_meant(text, reason):
    with pytest.raises(Problem, match=reason):
        inspected(text)


@given(st.integers(0, 53), st.sampled_from("WYORGB"))
def test_one_wrong_sticker_is_among_the_few_that_are_blamed(facelet, colour):
    blamed = inspected(DEEP[:facelet] + colour + DEEP[facelet + 1 :]).blamed
    assert (facelet in blamed) == (colour != DEEP[facelet])
    assert len(blamed) <= 2


def test_a_twisted_corner_is_to_be_turned_the_other_way():
    """Seen from outside that corner, its top, right and front stickers run clockwise."""
    top, right, front = 8, 9, 20
    clockwise = changed(DEEP, ([right, front, top], [top, right, front]))
    assert "turn any one corner anticlockwise by hand" in inspected(clockwise).fault


def test_a_remark_does_not_make_stickers_of_a_scramble():
    assert inspected("R U\n// OLL\nF R // GO").colours == simulated("R U F R")
