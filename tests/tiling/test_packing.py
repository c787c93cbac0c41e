import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlebus import solve
from puzzlebus.messages import PackRequest, Problem
from puzzlebus.runtime import preparing, rounds
from puzzlebus.runtime.frontier import Frontier
from puzzlebus_tiling.packing import bitboard, checker, dlx, reading, searching, sieve, solving
from puzzlebus_tiling.packing.shapes import Puzzle
from tests import published
from tests.handlers import Bystander, cancelled_at, events_of
from tests.harness import EXAMPLES, puzzlebus
from tests.packings import known_board

BOARD = (EXAMPLES / "ubongo.txt").read_text()
ENGINES = ["auto", "dlx", "bitboard"]
FOUR = "Y1 B4 R1 G2"
KNOWN = json.loads((published.FOLDER / "packing-counts.json").read_text())


def pack(board=BOARD, pieces=FOUR, **options):
    return solve(PackRequest(input=board, pieces=pieces, **options))


@pytest.mark.parametrize("name", KNOWN)
def test_counts_are_the_published_ones(name):
    puzzle = KNOWN[name]
    for distinct, expected in ((False, "raw"), (True, "distinct")):
        answer = pack(known_board(puzzle), puzzle["pieces"], count=True, distinct=distinct)
        assert (answer.count, answer.complete, answer.solutions) == (puzzle[expected], True, [])


@pytest.mark.parametrize("name", ["pentominoes", "soma", "tetris-cube", "bedlam", "ubongo3d"])
def test_the_built_in_sets_have_the_published_shapes(name):
    assert {s.name: (s.count, set(s.cells)) for s in reading.pieces(name)} == {
        row["piece"]: (int(row["count"]), {tuple(map(int, cell)) for cell in row["cells"].split()})
        for row in published.table("piece-shapes")
        if row["set"] == name
    }


@pytest.mark.parametrize("engine", ENGINES)
def test_the_example_has_the_printed_solution_and_one_more(engine):
    printed = ["R1 R1 B4 B4/G2 G2 G2 #/G2 # Y1 #", "R1 R1 Y1 B4/R1 Y1 Y1 #/G2 # Y1 #"]
    answer = pack(all=True, engine=engine)
    drawn = [
        ["/".join(" ".join(name or "#" for name in row) for row in layer) for layer in solution]
        for solution in answer.solutions
    ]
    assert answer.count == len(drawn) == 2 and printed in drawn
    assert pack(engine=engine).solutions[0] in answer.solutions


@pytest.mark.parametrize("engine", ENGINES)
def test_soma_is_listed_whole_and_by_class(engine):
    for distinct, count in ((False, 11520), (True, 240)):
        answer = pack("3 3 3", "soma", all=True, distinct=distinct, engine=engine)
        assert answer.count == len(set(map(str, answer.solutions))) == count and answer.complete


def test_mirror_images_count_as_one_only_if_the_pieces_allow_it():
    for pieces, count, classes in (("Y3 Y3", 6, 1), ("soma: Px2", 4, 1)):
        assert pack("2 2 2", pieces, count=True).count == count
        assert pack("2 2 2", pieces, count=True, distinct=True).count == classes
    cover = solving._cover("2 2 2", "Y3 Y3")
    assert len(cover.symmetries) == 24 and len(solving._cover("3 3 3", "soma").symmetries) == 48


@pytest.mark.parametrize("engine", ENGINES)
def test_identical_pieces_are_not_told_apart(engine):
    assert pack("6 6", "D x18\n..", count=True, engine=engine).count == 6728
    assert pack("4 2", "A x3\n..\nB\n.\n.", count=True, engine=engine).count == 5
    assert pack("70 2", "O x34\n..\n..\nD x2\n..", count=True, engine=engine).count == (
        pack("2 70", "O x34\n..\n..\nD x2\n..", count=True, engine="dlx").count
    )


@given(st.data())
def test_the_engines_agree(data):
    names = data.draw(
        st.lists(st.sampled_from(["B4", "G4", "Y3", "R2", "G3", "B3"]), min_size=3, max_size=5)
    )
    spare = 27 - sum(shape.count * len(shape.cells) for shape in reading.pieces(" ".join(names)))
    cells = "." * (26 - spare) + "".join(data.draw(st.permutations("." + "#" * spare)))
    board = "3 3 3\n" + "\n".join(cells[k : k + 3] for k in range(0, 27, 3))
    distinct = data.draw(st.booleans())
    counts = [
        pack(board, " ".join(names), count=True, distinct=distinct, engine=e) for e in ENGINES
    ]
    assert counts[0] == counts[1] == counts[2]
    if counts[0].count:
        listed = pack(board, " ".join(names), all=True, distinct=distinct)
        assert len(listed.solutions) == counts[0].count


@pytest.mark.parametrize("engine", ENGINES)
def test_a_count_split_into_parts_adds_up(engine, monkeypatch):
    monkeypatch.setattr(rounds, "PART_SECONDS", 0)
    monkeypatch.setattr(bitboard, "POLL_NODES", 500)
    monkeypatch.setattr(dlx, "POLL_NODES", 200)
    events = events_of(PackRequest(input="3 3 3", pieces="soma", count=True, engine=engine))
    shares = [event.data["searched"] for event in events if "searched" in event.data]
    assert len(shares) > 1 and shares == sorted(shares)
    assert events[-1].data["result"]["count"] == 11520


def test_a_count_that_is_cut_short_says_so():
    request = PackRequest(input="4 4 4", pieces="bedlam", count=True, engine="bitboard")
    end = cancelled_at(request, lambda event: "searched" in event.data)
    assert end.type == "cancelled" and end.data["result"]["complete"] is False
    assert not solve(request.model_copy(update={"seconds": 0.3})).complete


def test_the_list_has_a_cap(monkeypatch):
    monkeypatch.setattr(solving, "MAX_SOLUTIONS", 100)
    answer = pack("3 3 3", "soma", all=True, count=True)
    assert (len(answer.solutions), answer.count, answer.complete) == (100, 11520, True)
    answer = pack("8 8 8", "D x256\n..", all=True, distinct=True)
    assert len(answer.solutions) == 100 <= answer.count and not answer.complete


def test_the_largest_board_is_solved():
    (solution,) = pack("64 64", "L x1024\n...\n.##").solutions
    assert solution == [[["L"] * 64] * 64]


def test_the_checker_refuses_a_mirror_image_a_gap_and_a_wrong_set():
    puzzle, names = Puzzle(reading.board(BOARD), reading.pieces(FOUR)), FOUR.split()
    good = np.vectorize([*names, None].index)(np.array(pack().solutions, object))
    good[good == 4] = -1
    checker.check(good, puzzle, names)
    for grids, claimed in (
        (good[:, ::-1], names),
        (np.where(good, good, -1), names),
        (good, names[:3]),
    ):
        with pytest.raises(Problem):
            checker.check(grids, puzzle, claimed)


@pytest.mark.parametrize(
    "saved",
    [
        "My card\r\n\r\n4x3x2\r\n. . . .\r\n. . . #\r\n. # . #\r\n",
        "4,3,2,\n.,.,.,.\n.,.,.,#\n.,#,.,#\n,,,\n",
        "4 3 2\nLayer 1\n....\n...#\n.#.#\n\nLayer 2\n....\n...#\n.#.#",
    ],
)
def test_a_board_is_read_however_it_was_saved(saved):
    assert reading.board(saved) == reading.board(BOARD)


@pytest.mark.parametrize(
    ("board", "pieces", "status", "reason"),
    [
        (BOARD, "y1, b4, r1", 2, "13 cubes, but the board has 18 cells"),
        (BOARD, "Y1 B4 R1 Z9", 2, "'Z9' is unknown; ubongo3d has Y1 Y2"),
        (BOARD.replace("...#", "..#"), FOUR, 2, "line 3 has 3 cells, but the width is 4"),
        (BOARD.replace("...#", "..x#"), FOUR, 2, "line 3: 'x'"),
        (BOARD + "....\n", FOUR, 2, "4 rows follow"),
        ("....\n...#", FOUR, 2, "must start with its size"),
        ("5 2", "I X", 2, "X fits nowhere"),
        ("17 16 16", "soma", 2, "4,352 cells, and the limit is 4,096"),
        ("0 3 3", "soma", 2, "no cell"),
        ("2 1", "A\n.#.", 2, "A is not in one piece"),
        ("2 1", "A\n.\nA\n.", 2, "drawn twice"),
        ("5 2", "I L", 1, "cannot fill"),
    ],
)
def test_a_fault_is_named(board, pieces, status, reason):
    with pytest.raises(Problem, match=reason) as refusal:
        pack(board, pieces)
    assert refusal.value.exit_status == status


def test_the_command_prints_layers_and_reads_a_file_of_pieces(tmp_path):
    run = puzzlebus("pack", "solve", "-", "--pieces", FOUR, "--all", stdin=BOARD)
    assert " R1  R1  B4  B4     R1  R1  Y1  B4\n" in run.stdout and "2 solutions" in run.stdout
    run = puzzlebus("pack", "solve", "-", "--pieces", EXAMPLES / "pieces.txt", stdin="3 3 2")
    assert run.returncode == 0 and " Ell 1 " in run.stdout and " Ell 2" in run.stdout
    run = puzzlebus("pack", "solve", "-", "--pieces", "I L", "--count", stdin="5 2")
    assert (run.returncode, run.stdout) == (0, "0 solutions\n")
    run = puzzlebus("pack", "solve", "-", "--pieces", tmp_path / "mine.txt", stdin="5 2")
    assert run.returncode == 2 and "cannot read" in run.stderr


@pytest.mark.parametrize(
    ("board", "pieces"),
    [(BOARD, FOUR), ("3 3 3", "soma"), ("5 2", "I L"), ("6 4", "D x12\n.."), ("5 4", "L Y P U")],
)
@pytest.mark.parametrize("options", [{"count": True}, {"all": True, "distinct": True}])
def test_plain_python_and_the_sieve_agree_with_dlx(board, pieces, options, monkeypatch):
    options = options | {"count": True}
    expected = pack(board, pieces, engine="dlx", **options)
    with monkeypatch.context() as patch:
        patch.setattr(searching, "NARROW", 0)
        assert pack(board, pieces, **options) == expected
    monkeypatch.setattr(preparing, "is_numba_loaded", lambda: False)
    monkeypatch.setattr(searching, "stretch", None)
    assert pack(board, pieces, **options) == expected


def test_a_thick_board_is_sifted_in_parts_to_the_published_count(monkeypatch):
    monkeypatch.setattr(rounds, "PART_SECONDS", 0)
    monkeypatch.setattr(sieve, "POLL_NODES", 2000)
    monkeypatch.setattr(searching, "NARROW", 0)
    events = events_of(PackRequest(input="10 6", pieces="pentominoes", count=True))
    assert sum(event.type == "part" for event in events) > 64
    assert events[-1].data["result"]["count"] == 9356


def test_a_small_puzzle_does_not_wait_for_numba():
    run = puzzlebus("pack", "solve", "-", "--pieces", "soma", stdin="3 3 3", PYTHONVERBOSE="1")
    assert "Layer 3" in run.stdout and "import 'numpy'" in run.stderr
    assert "import 'numba'" not in run.stderr


def test_a_stored_count_adds_up_whichever_piece_it_was_anchored_by():
    """An earlier release chose another piece, and its frontiers may still be in the store."""
    request, cover = (
        PackRequest(input="3 3 3", pieces="soma", count=True),
        solving._cover("3 3 3", "soma"),
    )
    for kind in range(len(cover.kinds)):
        anchors = np.unique(cover._classes[cover.kind == kind]).tolist()
        part = solving.PackPart(request=request, frontier=Frontier.from_choices(anchors))
        assert part.go_on(Bystander(), 60).weight == 11520
