"""Names, counts, colours and titles, above every form of piece."""

import pytest

from puzzlebus.messages import Problem
from puzzlebus_tiling.packing import reading
from puzzlebus_tiling.packing.shapes import COLOURS

ELLS = ["..\n.#", "**\n*", "XX\nX", "0 0\n1 0\n0 1", "(0,0) (1,0) (0,1)"]
in_every_form = pytest.mark.parametrize("ell", ELLS)


def read(text):
    shapes = reading.pieces(text)
    assert all(len(shape.cells) == 3 for shape in shapes)
    return " ".join(f"{shape.name}x{shape.count}" for shape in shapes)


@in_every_form
@pytest.mark.parametrize(
    ("first", "second", "meant"),
    [
        ("L x2", "Tee \xd73", "Lx2 Teex3"),
        ("L,x2,", '"M",3', "Lx2 Mx3"),
        ("L:", "Piece M", "Lx1 Mx1"),
        ("W red", "X", "Wx1 Xx1"),
        ("\u0416 x2", "X", "\u0416x2 Xx1"),
        ("Piece 1", "piece 2 x2", "Piece1x1 piece2x2"),
        ("Pi\xe8ce 1", "Pi\xe8ce 2", "Pi\xe8ce1x1 Pi\xe8ce2x1"),
        ("Piece #1", "Piece #2", "Piece1x1 Piece2x1"),
    ],
)
def test_names_and_counts_are_read(ell, first, second, meant):
    assert read(f"{first}\n{ell}\n\n{second}\n{ell}") == meant


@in_every_form
@pytest.mark.parametrize("heading", ["L red", "Tee x2 RED", "# L red", f"L,{COLOURS['red']}"])
def test_a_colour_is_read(ell, heading):
    assert [shape.colour for shape in reading.pieces(f"{heading}\n{ell}")] == [COLOURS["red"]]


@in_every_form
@pytest.mark.parametrize("heading", ["Tee 3", "L #3", "No. 3"])
def test_a_number_that_may_be_a_count_or_part_of_a_name_is_refused(ell, heading):
    with pytest.raises(Problem, match="line 1: the 3 could be a count, or part of the name"):
        read(f"{heading}\n{ell}")


@pytest.mark.parametrize("ell", [*ELLS, "2 2 1\n..\n.#"])
@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize("title", ["My set", "My pieces:", "The red set"])
def test_a_title_may_stand_above_nameless_pieces(ell, copies, title):
    assert read(title + f"\n\n{ell}" * copies).split() == ["P1x1", "P2x1"][:copies]


@in_every_form
@pytest.mark.parametrize(
    "heading", ["L x2 rde", "L x0", "Thirteen_long x2", "L (x2)", "L x 2", "L 2x"]
)
def test_a_mistyped_heading_with_a_count_is_refused_and_not_taken_for_a_title(ell, heading):
    with pytest.raises(Problem, match="line 1: expected a name"):
        reading.pieces(f"{heading}\n\n{ell}\n\n{ell}")


@pytest.mark.parametrize(
    "remark", ["rods", "z = 1", "z 0", "3 x 3", "3\xd73", "x y", "x1, x2", "in red"]
)
def test_a_remark_among_coordinates_names_nothing(remark):
    assert read(f"# {remark}\n(0,0) (1,0) (0,1)") == "P1x1"


@pytest.mark.parametrize("comment", ["# L x2 silver", "# Long bar x2", "// L x2", "# L (x2)"])
def test_a_comment_with_a_count_is_not_skipped(comment):
    with pytest.raises(Problem, match="line 1: expected a name"):
        read(f"{comment}\n(0,0) (1,0) (0,1)")


def test_gray_is_grey():
    assert reading.pieces("# L x2 gray\n(0,0)")[0].colour == COLOURS["grey"]
