"""Pieces from a spreadsheet, whose header says what each column is."""

import csv
import io

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from puzzlebus.messages import Problem
from puzzlebus_tiling.packing import reading
from puzzlebus_tiling.packing.shapes import COLOURS, cornered
from tests.packings import polycubes

ACROSS, DOWN = {(0, 0, 0), (1, 0, 0)}, {(0, 0, 0), (0, 1, 0)}


def read(text):
    return [(shape.name, shape.count, set(shape.cells)) for shape in reading.pieces(text)]


@given(
    st.lists(polycubes(), min_size=1, max_size=4),
    st.permutations(["Piece", "Count", "Colour", "X", "Y", "Z", "Remark"]),
    st.sampled_from(",;\t"),
    st.sampled_from(["{}", "Piece {}", "B{}"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_table_reads_back_in_any_order_of_columns(pieces, header, separator, name, quoting):
    assume(any(len(cells) > 1 for cells in pieces))  # Or the rows could be boxes' sizes.
    file = io.StringIO()
    file.write(f"My pieces{separator}\n\n")
    table = csv.DictWriter(file, header, delimiter=separator, quoting=quoting)
    table.writeheader()
    for number, cells in enumerate(pieces, 1):
        piece = {
            "Piece": name.format(number),
            "Count": number,
            "Colour": "red",
            "Remark": "oak, 3; glued",
        }
        table.writerows(piece | dict(zip("XYZ", cell, strict=True)) for cell in cells)
    assert read(file.getvalue()) == [
        (name.format(number).replace(" ", ""), number, set(cornered(cells)))
        for number, cells in enumerate(pieces, 1)
    ]
    assert {shape.colour for shape in reading.pieces(file.getvalue())} == {COLOURS["red"]}


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        ("Name,Row,Col\nI,1,1\nI,2,1", [("I", 1, DOWN)]),
        ("piece qty x y\nI 2 0 0\nI 2 1 0", [("I", 2, ACROSS)]),
        ("Piece,Count,X,Y\nA,2,0,0\n,,1,0\n,,,\nB,,0,0\n,,0,1", [("A", 2, ACROSS), ("B", 1, DOWN)]),
        ("id,x,y\n1,0,0\n2,0,0\n1,1,0\n2,0,1", [("1", 1, ACROSS), ("2", 1, DOWN)]),
        ("x,y\n0,0\n1,0\n\n0,0\n0,1", [("P1", 1, ACROSS), ("P2", 1, DOWN)]),
        ("row col\nI x2: (0,0) (1,0)", [("I", 2, DOWN)]),
        ("A\nz,x,y\n0,0,0\n0,1,0\nB\nz,x,y\n0,0,0\n0,0,1", [("A", 1, ACROSS), ("B", 1, DOWN)]),
        ("# name x y (a pair for each cell)\nI 0 0  1 0", [("I", 1, ACROSS)]),
        ("Each piece has x y pairs\nI 0 0  1 0", [("I", 1, ACROSS)]),
        (",label,count,x,y\n0,I,2.0,0.0,0.0\n1,I,,1.0,0.0", [("I", 2, ACROSS)]),
        ("Count,X,Y\n2,0,0\n2,1,0", [("P1", 2, ACROSS)]),
        ("Row,Col\n1,1\n2,1", [("P1", 1, DOWN)]),
        ("X,Y\n0,1\n1,1", [("P1", 1, ACROSS)]),
        ("# name,count,x,y\nI,x2,0,0\nI,,1,0", [("I", 2, ACROSS)]),
        ("#y,x\n0,0\n1,0", [("P1", 1, DOWN)]),
        ("Piece #\tX\tY\n1\t0\t0\n1\t1\t0\n2\t0\t0\n2\t0\t1", [("1", 1, ACROSS), ("2", 1, DOWN)]),
        ("Piece,Count,X,Y\nI,2,,\n,,0,0\n,,1,0", [("I", 2, ACROSS)]),
        ("Piece,X,Y\nA,0,0\nA,1,0\npiece,x,y \nB,0,0\nB,0,1", [("A", 1, ACROSS), ("B", 1, DOWN)]),
        ("Pentominoes W, X, Y, Z\nI\n2,1,1\n.,.", [("I", 1, ACROSS)]),
        ("# x, y\nPiece,Count,X,Y\nI,2,0,0\nI,2,1,0", [("I", 2, ACROSS)]),
        ("Piece Count X Y  # from 0\nI 2 0 0\nI 2 1 0", [("I", 2, ACROSS)]),
        ("X,Y,Colour\n0,0,#ff0000\n1,0,#ff0000", [("P1", 1, ACROSS)]),
        ("Piece,Notes,X,Y\nI,,0,0\nI,cube # 2,1,0", [("I", 1, ACROSS)]),
        ("# x y z\nPiece,X,Y\n1,0,0\n1,1,0", [("1", 1, ACROSS)]),
        ("Piece,X,Y,Notes,Count\nI,0,0,Soma # 2,2\nI,1,0,,", [("I", 2, ACROSS)]),
        ("Piece,Row,Col\n# piece,x,y,z\nI,0,0\nI,1,0", [("I", 1, DOWN)]),
    ],
)
def test_tables_are_read_as_people_keep_them(text, shapes):
    assert read(text) == shapes


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("L,2,1,O", "line 3 does not fit the header"),
        ("L,2,1,", "line 3 does not fit the header"),
        ("L,3,1,0", "line 3 gives its piece a second count"),
        ("L,2,1,0\nM,two,0,0", "line 4: the count 'two' is no whole number"),
    ],
)
def test_a_fault_in_a_table_is_named_by_its_line(rows, reason):
    with pytest.raises(Problem, match=reason):
        read(f"Piece,Count,X,Y\nL,2,0,0\n{rows}")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Piece,Colour,X,Y\nL,Gold,0,0", "line 2: the colour 'Gold' is none of #rrggbb, yellow"),
        ("Piece,Count,X,Y\nL,2,O,0\nL,2,1,0", "line 2 does not fit the header"),
        ("Piece,X,Y,Z\nL,0,0,O\nL,1,0,0", "line 2 does not fit the header"),
        ("Piece,X,Y\nL,0,\nL,1,0", "line 2 does not fit the header"),
        ("Piece,X,Y\n1,1,1\n1,2,1\n\nPiece,X,Y,Z\n2,1,1,1", "line 6 does not fit the header"),
        ("Piece,X,Y,Floor\nV,0,0,0\nV,0,0,1", "line 1: the column 'floor' is unknown"),
        ("A: (0,0) (1,0)\nname,x,y\nL,0,0", "line 1 reads as cubes, but stands above"),
    ],
)
def test_no_part_of_a_table_is_lost(text, reason):
    with pytest.raises(Problem, match=reason):
        read(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Piece,Amount,X,Y\nL,2,0,0\nL,2,1,0", "line 1: the column 'amount' is unknown"),
        ("X,Y,Depth\n0,0,0\n1,0,0\n1,0,1\n1,1,1", "line 1: the column 'depth' is unknown"),
        ("piece,count,dx,dy\nL,2,0,0\nL,2,1,0", "line 1 seems to be a header"),
        ("name,x,y,x,y\nI,0,0,1,0", "line 1 seems to be a header"),
        ("Piece,X,Y\nL,0,0\nL,1,0\nTotal,1,0", "line 4 seems to be a total"),
        ("Name,Row,Col\nL\n0,0\n1,0", "line 3 does not fit the header"),
        ("Piece X Y\nI 0 0\n  1 0", "line 3 does not fit the header"),
        ("Name,Qty,X,Y,Z\nBrick,6,2,2,1\nUnit,3,1,1,1", "a piece of one cube"),
        ("Piece,X,Y\nL,0,0\n,1,0\n\n,2,0", "line 5 could be another piece"),
    ],
)
def test_a_table_that_may_mean_more_is_refused(text, reason):
    with pytest.raises(Problem, match=reason):
        read(text)


def test_a_remark_on_the_axes_is_no_header():
    assert read("# cubes are (x, y)\nI x2: (0,0) (1,0)") == [("I", 2, ACROSS)]
