"""Pieces as other programs have them, and the rules that such puzzles come with."""

import json
from itertools import combinations, product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from puzzlebus import solve
from puzzlebus.messages import PackRequest, Problem
from puzzlebus_tiling.packing import reading
from puzzlebus_tiling.packing.shapes import cornered, extent
from tests.harness import puzzlebus
from tests.packings import INPUTS, polycubes

ELL = {(0, 0, 0), (1, 0, 0), (0, 1, 0)}
ROD = {(0, 0, 0), (1, 0, 0), (2, 0, 0)}
CROSS = {(1, 0, 0), (0, 1, 0), (1, 1, 0), (2, 1, 0), (1, 2, 0)}
ENGINES = ["auto", "dlx", "bitboard"]


def packed(board, pieces, **options):
    board, pieces = ((INPUTS / f"{name}.txt").read_text() for name in (board, pieces))
    return solve(PackRequest(input=board, pieces=pieces, **options))


def read(text):
    return [(shape.name, shape.count, set(shape.cells)) for shape in reading.pieces(text)]


@pytest.mark.parametrize("pieces", ["pack-star-cells", "pack-coordinates"])
def test_two_ells_tile_a_box_in_two_ways(pieces):
    assert packed("box-3x2", pieces, count=True).count == 2


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        ("A x2\nXX\nX.", [("A", 2, ELL)]),
        ("A x2\r\nx x\r\nx .\r\n", [("A", 2, ELL)]),
        ("My pieces\n\nA,x2\n*,*\n*,\n,\n", [("A", 2, ELL)]),
        ("* *\n*\n\n *\n***\n *", [("P1", 1, ELL), ("P2", 1, CROSS)]),
        ("L\nXX\nX\n\nX\n.X.\nXXX\n.X.", [("L", 1, ELL), ("X", 1, CROSS)]),
        ("X\n..\n.#", [("X", 1, ELL)]),
        ("T\n1 1 2\n*\n*", [("T", 1, {(0, 0, 0), (0, 0, 1)})]),
        ("A x2 red: (0,0), (1,0), (0,1)", [("A", 2, ELL)]),
        ("A = [(5, -1, 2), (6, -1, 2), (5, 0, 2)]", [("A", 1, ELL)]),
        ("A\n1,1 2,1 2,2", [("A", 1, {(0, 0, 0), (1, 0, 0), (1, 1, 0)})]),
        ("A 0 0 1 0 0 1", [("A", 1, ELL)]),
        ("x,y,z\nA x2\n0,0,0\n1,0,0\n0,1,0\nB\n0,0,0", [("A", 2, ELL), ("B", 1, {(0, 0, 0)})]),
        ("0 0\n1 0\n0 1\n\n0 0\n1 0\n0 1", [("P1", 1, ELL), ("P2", 1, ELL)]),
        ("A\n(1,1,1)\n(2,1,1)\n(1,2,1)\nB,1,1\nB,2,1\nB,1,2", [("A", 1, ELL), ("B", 1, ELL)]),
        ("A: (0,0,1) (1,0,1) (0,1,1)", [("A", 1, ELL)]),
        ("Trominoes\n\n**\n*\n\n**\n*", [("P1", 1, ELL), ("P2", 1, ELL)]),
        ("..\r\r\n.#\r\r\n", [("P1", 1, ELL)]),
        ("L\n\n**\n\n*", [("L", 1, ELL)]),
        ("L\nX X\nX\n\nT\nX,X\nX,", [("L", 1, ELL), ("T", 1, ELL)]),
        ("I\n***\n...", [("I", 1, {(0, 0, 0), (1, 0, 0), (2, 0, 0)})]),
        ("X\nXX\nX.\n\nY\nXX\nX.", [("X", 1, ELL), ("Y", 1, ELL)]),
        ("W\nXX\nX\n\nX\nXX\nX", [("W", 1, ELL), ("X", 1, ELL)]),
        (" X\n X\n\nXX\nX", [("P1", 1, {(0, 0, 0), (0, 1, 0)}), ("P2", 1, ELL)]),
        ("Piece W\n**\n*\n# X\n**\n*", [("W", 1, ELL), ("X", 1, ELL)]),
        ("Piece x2\n..\n.#", [("Piece", 2, ELL)]),
        ("Piece 1\n**\n*\nPiece 2\n**\n*", [("Piece1", 1, ELL), ("Piece2", 1, ELL)]),
        ("A: 0 0  1 0  0 1 # an ell\n// two\nB: (0,0)", [("A", 1, ELL), ("B", 1, {(0, 0, 0)})]),
        ("My pieces\n====\n0 0  1 0  0 1\n0 0  1 0  0 1", [("P1", 1, ELL), ("P2", 1, ELL)]),
        ("# Ell x2\n0 0\n1 0\n0 1\n# M\n0 0", [("Ell", 2, ELL), ("M", 1, {(0, 0, 0)})]),
        ("Piece 1 x2\n**\n*\npiece 2\n**\n*", [("Piece1", 2, ELL), ("piece2", 1, ELL)]),
        ("# x1 x2 x3\n0 0 0  1 0 0  0 1 0", [("P1", 1, ELL)]),
        ("Set #1\n\n**\n*\n\n**\n*", [("P1", 1, ELL), ("P2", 1, ELL)]),
        ("L: 0 0  1 0  0 1\nM\n# z0\n0 0", [("L", 1, ELL), ("M", 1, {(0, 0, 0)})]),
        ("The red set\n\n**\n*\n\n**\n*", [("P1", 1, ELL), ("P2", 1, ELL)]),
        ("<!-- mine -->\nA\n.", [("A", 1, {(0, 0, 0)})]),
        ("A,0,0\nA,1,0\nA,0,1\nB,0,0", [("A", 1, ELL), ("B", 1, {(0, 0, 0)})]),
        ("..\n.#\n\n..\n.#", [("P1", 1, ELL), ("P2", 1, ELL)]),
        ("**\n*\n---\n\u2588\u2588\n\u2588", [("P1", 1, ELL), ("P2", 1, ELL)]),
        ("A\n2 2 2\nXX\nX\n\nX\nX", [("A", 1, {*ELL, (0, 0, 1), (0, 1, 1)})]),
        (
            "Piece 1 (0,0) (1,0) (0,1)\nL x2 (0,0) (1,0) (0,1)\nPiece 2,0,0",
            [("Piece1", 1, ELL), ("L", 2, ELL), ("Piece2", 1, {(0, 0, 0)})],
        ),
        ("...\n\n...", [("P1", 1, ROD), ("P2", 1, ROD)]),
        ("Rods\n\n***\n\n***", [("P1", 1, ROD), ("P2", 1, ROD)]),
        ("1x1x1\n3x1", [("P1", 1, {(0, 0, 0)}), ("P2", 1, ROD)]),
        (
            "Piece 1,0,0\nPiece 1,1,0\nPiece 1,0,1\nPiece 2,0,0",
            [("Piece1", 1, ELL), ("Piece2", 1, {(0, 0, 0)})],
        ),
        ("# Tee\n***\n\n# Ell\n**\n*.", [("P1", 1, ROD), ("P2", 1, ELL)]),
        ("0 0\n1 0\n0 1\n\n// next\n2 0\n3 0\n4 0", [("P1", 1, ELL), ("P2", 1, ROD)]),
        ("# L x10\n**\n*", [("L", 10, ELL)]),
        ("XX # top\nX.  // bottom", [("P1", 1, ELL)]),
        ("X X\nX", [("P1", 1, ELL)]),
        ("X,,\n.,.,\n.,#,", [("X", 1, ELL)]),
        ('"X"\nLayer 1\n.', [("X", 1, {(0, 0, 0)})]),
        ("Brick\n2 1 1", [("Brick", 1, {(0, 0, 0), (1, 0, 0)})]),
    ],
)
def test_pieces_are_read_as_other_programs_have_them(text, shapes):
    assert read(text) == shapes


@pytest.mark.parametrize(
    ("text", "names"), [("X X", "XX"), ("x,x,x", "XXX"), ("F\nI\nX\nY\n", "FIXY"), ("X", "X")]
)
def test_an_x_among_names_is_the_pentomino(text, names):
    assert "".join(name * count for name, count, _ in read(text)) == names
    assert CROSS in [cells for *_, cells in read(text)]


@pytest.mark.parametrize("text", ["999999999 1 1\n*\n*", "*" * 9000 + "\n*" * 9000])
def test_a_drawing_past_the_limit_is_refused_before_it_is_filled_out(text):
    with pytest.raises(Problem, match="and the limit is 4,096"):
        read(text)


def drawn(name, cells, cube, none):
    cells = cornered(cells)
    width, depth, height = extent(cells)
    rows = (
        "".join(cube if (x, y, z) in cells else none for x in range(width))
        for z, y in product(range(height), range(depth))
    )
    return "\n".join([name, f"{width} {depth} {height}", *rows])


@given(st.lists(polycubes(), min_size=1, max_size=4))
def test_pieces_read_back_in_every_form(pieces):
    named = {f"P{number}": cells for number, cells in enumerate(pieces, 1)}
    forms = [
        "\n\n".join(drawn(name, cells, *signs) for name, cells in named.items())
        for signs in (".#", "*.", "X.", "*_")
    ]
    forms += [json.dumps(pieces), "\n".join(f"{name}: {cells}" for name, cells in named.items())]
    for text in forms:
        assert read(text) == [(name, 1, set(cornered(cells))) for name, cells in named.items()], (
            text
        )


@given(st.lists(polycubes(), min_size=2, max_size=4), st.sampled_from(["X.", "X ", "* ", ".#"]))
def test_flat_pieces_read_back_with_no_size_whether_or_not_one_is_named_x(pieces, signs):
    flat = [cornered({(x, y, 0) for x, y, _ in cells}) for cells in pieces]
    bodies = ["\n".join(drawn("", cells, *signs).splitlines()[2:]) for cells in flat]
    text = "\n\n".join(f"{name}\n{body}" for name, body in zip("WXYZ", bodies, strict=False))
    assume(any(len(cells) > 1 and extent(cells)[0] > 1 for cells in flat))  # Or all could be names.
    assert read(text) == [(n, 1, set(cells)) for n, cells in zip("WXYZ", flat, strict=False)], text


LINES = ["", "A", "X", "B x2", "Title", "# note", "Layer 1", "---", "2 1", "2 1 2", "0 0", "1 0 0"]
LINES += ["..", ".#", "**", "*.", "XX", "C: (0,0) (1,0)", "D: (0,O)", "[[0,0],[0,1]]"]
LINES += ["row col", "name,count,x,y", "A,2,0,0", ",,1,0"]


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from(LINES), max_size=8).map("\n".join)
    | st.text("AX*.#x 012\n\n,:()[]-", max_size=40)
    | st.text(max_size=20)
)
def test_any_text_is_pieces_and_a_board_or_is_refused_with_a_reason(text):
    for reader in (reading.pieces, reading.board):
        try:
            assert reader(text)
        except Problem as refusal:
            assert refusal.exit_status == 2 and len(str(refusal)) > 20


@pytest.mark.parametrize(
    ("board", "pieces", "reason"),
    [
        ("3 2", (INPUTS / "pack-hash-cells.txt").read_text(), "# and . seem exchanged"),
        ("3 2", "A x2\n##\n#", "# and . seem exchanged"),
        ("3 2", "A\n1 1\n1 0\n\nB\n1 1\n1 0", "drawn in 1 and 0"),
        ("3 2", "A\n1 1 1\n0 1 0", "drawn in 1 and 0"),
        ("3 2", "S\n0 1\n1 1\n1 0", "drawn in 1 and 0"),
        ("3 2", "I\n1 1 1 1\n1 0 0 0", "drawn in 1 and 0"),
        (
            "3 2",
            "A\n1 1\n2 1\n1 2\nB\n1 1\n2 1\n1 2",
            "line 3 could be a box.*put coordinates in brackets",
        ),
        ("3 2", "Ells\n**\n*\n\n**\n*", "line 5 could be another piece"),
        ("2 2 1", "A\nLayer 1\n..\n.#\nLayer 2\n#.\n##", "line 6 could be.*several layers"),
        ("3 2", "I\n1 1 1\n\nX\n0 1 0\n1 1 1\n0 1 0", "drawn in 1 and 0"),
        ("3 2", "A: (0,0) (1,O)\nB: (0,0) (1,0)", "line 1: expected a name"),
        ("3 2", "A: (0,0) (1,0)\nend", "line 2: 'end' has no cubes"),
        ("3 2", "L x2\n\n**\n*\n\n*", "line 6 could be another piece"),
        ("3 2", "Tee red\n\n...\n#.#\n\n...\n#.#", "line 6 could be another piece"),
        ("3 2", "For 3x3x3\nL\n1 1 1\n1 1 2\n1 2 1", "line 4 could be a box's size"),
        ("3 2", "A\nOO\nO", "with . for a cell"),
        ("3 2", "<puzzle/>", "a BurrTools file"),
        ("3 2", "A x3\n##", "# and . seem exchanged"),
        ("5 1", "X\n.#.\n###\n.#.", "# and . seem exchanged"),
        ("3 2\n###\n#..", "L\n...\n.##", "4 blocked ones. Perhaps its # and . are exchanged"),
        ("3 2", "0 0 0  1 0 0  0 1", "line 1"),
        ("3 2", "0 0 0 1 0 0 0", "line 1 has 7 numbers"),
        ("3 2", "(0,0) (1,0) (1,0)", "listed twice"),
        ("3 2", "(0,0) (2,0)", "not in one piece"),
    ],
)
def test_a_fault_in_such_a_file_is_named(board, pieces, reason):
    with pytest.raises(Problem, match=reason):
        solve(PackRequest(input=board, pieces=pieces))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ((INPUTS / "pack-hash-cells.txt").read_text(), "line 1: .*draw with . for a cube"),
        ("Rods\n1 1\n2 1\n3 1\n4 1", "line 3 .*write a size as 2x1x1"),
        ("1 1 1\n1 1 2", "line 2 .*write a size as 2x1x1"),
        ("A\n0 0\n1 0\n\n2 0", "line 5 .*give each piece a name"),
        ("A\n..\n\n.#", "line 4 .*give each piece a name"),
        ("F\n.FF\nFF.\n.F.\n\nL\n**\n*.", "line 2: expected a name"),
        ("O\noo\noo\n\nL\n**\n*.", "line 1: 'O' has no cubes below it"),
        ("Slab 2x2x1 x6\nL\n**\n*.", "line 1: expected a name"),
        ("# ell\n**\n*.\n# tee\n***\n.*.", "line 5 .*an empty line between pieces"),
        ("Tripod\n..\n.#\n.#\n##", "line 5 .*width, depth and height first"),
        ("Tripod\n** *.\n*. ..", "line 2 .*width, depth and height first"),
        ("Tee\nx2\n**\n*.", "line 2: .*on one line"),
        ("Lx2\n**\n*.", "line 1: .*as in L x2"),
        ("Piece,Amount,X,Y\nL,x2,0,0\nL,x2,1,0", "line 1: the column 'amount'"),
        ("L 2\n..\n.#", "line 1: .*write L x2 for copies, or L2 for a name"),
        ("*****\nConway\n*****\nA x3\n1 1 1", "line 1: .*name every piece"),
    ],
)
def test_what_could_mean_two_things_is_refused_with_its_line_and_how_to_write_it(text, advice):
    with pytest.raises(Problem, match=advice):
        solve(PackRequest(input="3 2", pieces=text, gaps=True))


@pytest.mark.parametrize("engine", ENGINES)
def test_cells_may_stay_empty(engine):
    answer = packed("box-5x2", "pack-spare-room", gaps=True, all=True, engine=engine)
    assert answer.count == len(answer.solutions) == 4
    for (rows,), gaps in zip(answer.solutions, answer.gaps, strict=True):
        empty = {(x, y, 0) for y, row in enumerate(rows) for x, name in enumerate(row) if not name}
        assert set(gaps) == empty and len(gaps) == 2


@pytest.mark.parametrize("engine", ENGINES)
def test_a_piece_of_one_cube_is_no_gap(engine):
    request = PackRequest(input="3 3", pieces="A x2\n.", gaps=True, count=True, engine=engine)
    assert solve(request).count == len(list(combinations(range(9), 2)))
    assert solve(request.model_copy(update={"distinct": True})).count == 8


@pytest.mark.parametrize("engine", ENGINES)
def test_pieces_may_be_kept_face_up(engine):
    assert packed("board-z", "pack-one-sided", engine=engine).may_flip == ["S"]
    face_up = {"no_flip": True, "engine": engine}
    assert packed("board-z", "pack-one-sided", count=True, distinct=True, **face_up).count == 0
    with pytest.raises(Problem, match="if none is turned over") as refusal:
        packed("board-z", "pack-one-sided", **face_up)
    assert refusal.value.exit_status == 1
    ells = {"input": "4 2", "pieces": "L x2\n...\n.##", "count": True}
    assert (solve(PackRequest(**ells)).count, solve(PackRequest(**ells, **face_up)).count) == (2, 1)


def test_an_export_is_checked_too_and_standard_input_is_one_file():
    pieces = "--pieces", INPUTS / "pack-hash-cells.txt"
    assert "seem exchanged" in puzzlebus("pack", "export", "-", *pieces, stdin="3 2").stderr
    run = puzzlebus("pack", "solve", "-", "--pieces", "-", stdin="3 2")
    assert run.returncode == 2 and "give - once" in run.stderr


def test_the_command_suggests_gaps_and_no_flip():
    spare_room = (
        "pack",
        "solve",
        INPUTS / "box-5x2.txt",
        "--pieces",
        INPUTS / "pack-spare-room.txt",
    )
    run = puzzlebus(*spare_room)
    assert run.returncode == 2 and "--gaps" in run.stderr
    assert puzzlebus(*spare_room, "--gaps").stdout.count(".") == 2
    run = puzzlebus(
        "pack", "solve", INPUTS / "board-z.txt", "--pieces", INPUTS / "pack-one-sided.txt"
    )
    assert run.returncode == 0 and "--no-flip" in run.stderr
