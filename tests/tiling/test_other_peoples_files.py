"""Edge-matching and sliding puzzles, as other programs have them."""

import re
from io import BytesIO
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from puzzlebus import solve
from puzzlebus.messages import (
    EdgesGenerateRequest,
    EdgesRequest,
    Problem,
    SlideRequest,
    SlideShuffleRequest,
)
from puzzlebus_tiling.edges import files, results
from puzzlebus_tiling.edges import reading as edges
from puzzlebus_tiling.sliding import reading as sliding
from tests.harness import puzzlebus
from tests.packings import INPUTS

LETTERS = (INPUTS / "edges-letters.txt").read_text()
SPIRAL = (INPUTS / "slide-42-spiral.txt").read_text()
KORF_1 = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"


@pytest.mark.parametrize(
    "saved",
    [
        LETTERS,
        LETTERS.lower().replace("\n", "\r\n\r\n"),
        "Tiny\n2 2\n" + LETTERS.replace("X", "*"),
        "N,E,S,W\n" + "\n".join(map(",".join, LETTERS.split())),
        "\n".join(f"{n}: {' '.join(piece)}" for n, piece in enumerate(LETTERS.split(), 1)),
        "A very small puzzle\n" + "\n".join(map(" ".join, LETTERS.split())).replace("X", "edge"),
    ],
)
def test_colours_may_be_letters_or_words(saved):
    answer = solve(EdgesRequest(input=saved, count=True))
    assert answer.count == 4 and "".join(answer.colour_names[1:]).upper() == "ABCD"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (LETTERS.replace("XDAX", "XDEX"), "colour A occurs an odd number"),
        (LETTERS.replace("XBCX", "XBC"), "line 2: 'XBC' is no piece"),
        (LETTERS.replace("XBCX", "XbCX"), "'b' is written in both"),
        ("ZBBA ZAAZ BBDA AZZA AACZ CAZZ DZAB ZZDB DAZA".replace(" ", "\n"), "either 'A' or 'Z'"),
        ("PPQQ\n" * 4, "either 'P' or 'Q' could be the rim"),
        ("".join(f"a{n},a{n + 1},b,c\n" for n in range(300)), "302 colours, and the limit"),
    ],
)
def test_a_fault_among_letters_is_named_in_letters(text, reason):
    with pytest.raises(Problem, match=reason):
        solve(EdgesRequest(input=text))


def test_a_count_of_none_names_a_mistyped_colour():
    run = puzzlebus("edges", "solve", "-", "--count", stdin=LETTERS.replace("XDAX", "XDEX"))
    assert run.stdout.startswith("0 solutions") and "colour A occurs an odd" in run.stderr


def test_a_title_that_ends_in_figures_is_no_piece():
    assert solve(EdgesRequest(input="My puzzle,2,2,4\n" + "0,1,1,0\n" * 4, sides="nesw")).solved


def test_a_colour_in_a_spreadsheet_may_have_two_words():
    saved = "\n".join(map(",".join, LETTERS.split())).replace("B", "light blue").replace("X", "0")
    answer = solve(EdgesRequest(input=saved, count=True))
    assert answer.count == 4 and "light-blue" in answer.colour_names


@given(st.integers(3, 7), st.integers(3, 7), st.integers(0, 99), st.sampled_from(["", " ", ";"]))
def test_a_generated_puzzle_reads_back_in_numbers_and_in_letters(width, height, seed, separator):
    text = solve(EdgesGenerateRequest(size=f"{width}x{height}", seed=seed)).input
    size, *rows = text.splitlines()
    pieces = [tuple(map(int, row.split())) for row in rows]
    lettered = [separator.join(ascii_lowercase[colour] for colour in piece) for piece in pieces]
    for saved in (text, "\n".join([size, *lettered])):
        assert edges.piece_file(saved, None).puzzle.pieces == pieces


@given(st.integers(3, 5), st.integers(3, 5), st.integers(0, 999), st.permutations("ABCDEFGHIJZ"))
def test_the_rim_is_found_by_its_place_whatever_its_letter(width, height, seed, letters):
    text = solve(EdgesGenerateRequest(size=f"{width}x{height}", seed=seed)).input
    rows = ("".join(letters[int(n)] for n in row.split()) for row in text.splitlines()[1:])
    try:
        assert edges.piece_file("\n".join(rows), "nesw").puzzle.colour_names[0] == letters[0]
    except Problem as refusal:
        assert f"'{letters[0]}'" in str(refusal) and "could be the rim" in str(refusal)


def test_a_colour_that_is_named_red_is_painted_red():
    picture = Image.open(BytesIO(files.picture([[(1, 0)]], [[(0, 0, 1, 0)]], ["x", "Red"])))
    red, green, blue = picture.getpixel((15, 68))
    assert red == 255 and green == blue < 128


def test_only_a_board_that_the_viewer_can_draw_has_a_link():
    def link(colours):
        return results.link([[(0, colour, 0, 0) for colour in colours]])

    assert link(range(1, 23)).endswith("awaa") and link([1, 25]).endswith("=abaaacaa")
    assert link(range(1, 24)) is None


def test_a_board_that_cannot_reach_its_goal_is_told_of_those_that_it_can():
    with pytest.raises(Problem, match="it can reach the goal spiral") as refusal:
        solve(SlideRequest(input=SPIRAL))
    assert refusal.value.extensions["goals"] == ["spiral"]
    assert solve(SlideRequest(input=SPIRAL, goal="Snail")).tiles == [8]
    assert solve(SlideRequest(input=f"Goal: snail\n{SPIRAL}", goal="spiral")).tiles == [8]
    with pytest.raises(Problem, match="it can reach the goal blank-first"):
        solve(SlideRequest(input=f"1 {KORF_1}"))


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("1 x 3\n4 2 5\n7 8 6", "1 0 3 4 2 5 7 8 6"),
        ("1x3\n425\n786", "1 0 3 4 2 5 7 8 6"),
        ("3x3\n123\n4X5\n786", "1 2 3 4 0 5 7 8 6"),
        ("3 x 3\n1 2 3\n4 0 5\n7 8 6", "1 2 3 4 0 5 7 8 6"),
        ("1 2 3 / 4 * 5 / 7 8 6", "1 2 3 4 0 5 7 8 6"),
        ("12. / 345 / 678", "1 2 0 3 4 5 6 7 8"),
        ("1.\n23", "1 0 2 3"),
        ("* * *\n1 x\n2 3", "1 0 2 3"),
        ("1 x 2\n3 4 5\n6 7 8\n9 10 11", "1 0 2 / 3 4 5 / 6 7 8 / 9 10 11"),
        *(
            (f"{title}\n1 2\n3 0", "1 2 3 0")
            for title in ("Puzzle 2 x 2", "2 x 2 board", "Puzzle - 12", "* * *\nMine\n* * *")
        ),
        *(
            (f"{title}\n1,2,3\n4,0,5\n7,8,6", "1 2 3 4 0 5 7 8 6")
            for title in ("3x3,,", '"3x3"', "(3x3)", "[3x3]", "3x3;", "- 1 -", "* 1")
        ),
        (f"1 {KORF_1}", KORF_1),
        (f"Start: {KORF_1}", KORF_1),
        ("3x3\nTarget: 4 moves\n1 2 3\n4 0 5\n7 8 6", "1 2 3 4 0 5 7 8 6"),
        (f" 16.  {KORF_1}\n", KORF_1),
        (f"16\t{KORF_1}\t41\t57", KORF_1),
    ],
)
def test_a_board_is_read_as_lists_have_it(written, plain):
    assert sliding.board(written) == sliding.board(plain)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["1 2 3 / 4 5 6 / 7 8 q"], "has 'q'"),
        (["1 2 3 / 4 5 6 / 7 8 o"], "has 'o'"),
        (["1 2 3 4 5 6 7 0 8", "--goal", "spirl"], "'spirl' is unknown.*spiral"),
        ([f"1 {KORF_1}\n2 {KORF_1}"], "a list of 2 boards"),
        (["Goal: blank first\n1 0\n2 3"], "names the goal blank-first.*--goal"),
        (["# goal state: spiral.\n1 0\n2 3"], "names the goal spiral"),
        (['"Goal",spiral\n1 0\n2 3'], "names the goal spiral"),
        (["Start:\n1 0\n2 3\nGoal:\n0 1\n2 3"], "a goal below it.*--goal"),
        (["1 0\n2 3\n\n0 1\n2 3"], "seems to be 2 boards"),
        (["boards/1234.txt"], "No such file"),
        (["1 2 3 4 5 6 7 8"], "add the blank"),
        ([",2,3\n4,0,6\n7,5,8"], "row 1 of the board has 2 numbers"),
        (["board123"], "No such file"),
    ],
)
def test_the_command_tells_a_mistyped_board_from_a_missing_file(arguments, reason):
    run = puzzlebus("slide", *arguments)
    assert run.returncode == 2 and re.search(reason, run.stderr)


@given(st.integers(2, 6), st.integers(2, 6), st.integers(0, 99), st.sampled_from("0_.x"))
def test_a_shuffled_board_reads_back(width, height, seed, blank):
    rows = solve(SlideShuffleRequest(size=f"{width}x{height}", seed=seed)).board
    lines = [" ".join(str(tile or blank) for tile in row) for row in rows]
    for text in (str(rows), "\n".join(lines), " / ".join(lines)):
        assert sliding.board(text) == rows, text


@settings(max_examples=300)
@given(st.text("0123 \n\nxXAB_.,/[]#:-", max_size=40) | st.text(max_size=20))
def test_any_text_is_a_puzzle_or_is_refused_with_a_reason(text):
    for read in (sliding.board, lambda text: edges.piece_file(text, None)):
        try:
            assert read(text)
        except Problem as refusal:
            assert refusal.exit_status == 2 and len(str(refusal)) > 15
