import json
import tracemalloc
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from puzzlebus import solve
from puzzlebus.messages import EdgesAnalyseRequest, EdgesGenerateRequest, EdgesRequest, Problem
from puzzlebus_tiling.edges import (
    checker,
    files,
    mismatching,
    opening,
    orders,
    plan,
    reading,
    repair,
    results,
    solving,
)
from tests.handlers import Bystander, cancelled_at, events_of
from tests.harness import EXAMPLES, puzzlebus

ORDERS = ["rows", "spiral", "checkpoints"]
SMALL = (EXAMPLES / "edges.txt").read_text()
PIECES = [line.split() for line in SMALL.splitlines()[1:]]


def made(size, **options):
    return solve(EdgesGenerateRequest(size=size, **options))


def matched(text, **options):
    return solve(EdgesRequest(input=text, **options))


def score(text, board):
    puzzle = reading.piece_file(text, None).puzzle
    return checker.score(checker.laid_out(dict(zip(puzzle.ids, puzzle.pieces, strict=True)), board))


def clue(puzzle, row, column, turns=True):
    piece, turned = puzzle.solution[row][column]
    return f"{piece}:{chr(65 + row)}{column + 1}" + f":{turned}" * turns


@pytest.fixture(scope="module")
def data(corpus):
    return lambda name: (corpus / "edges" / name).read_text()


def row_scan(text):
    """A puzzle's counts, by a plain search that shares no code with the solver."""
    (width, height), *pieces = (tuple(map(int, line.split())) for line in text.splitlines())
    tiles = [(n, p[turn:] + p[:turn]) for n, p in enumerate(pieces) for turn in range(4)]
    found = {"raw": 0, "placements": 0}

    def fill(laid, used):
        row, column = divmod(len(laid), width)
        if row == height:
            found["raw"] += 1
            return
        above, left = laid[-width][2] if row else 0, laid[-1][1] if column else 0
        wanted = above, left, column == width - 1, row == height - 1
        for piece, (north, east, south, west) in tiles:
            if piece not in used and (north, west, east == 0, south == 0) == wanted:
                found["placements"] += 1
                fill([*laid, (north, east, south, west)], used | {piece})

    fill([], set())
    return found


@pytest.fixture(
    scope="module", params=["3x3", "4x4", "3x5", "5x5", "owen-3", "owen-4", "owen-5", "owen-6"]
)
def counted(request):
    """A piece file and its counts: one of our own, or one of Brendan Owen's from the corpus."""
    if not request.param.startswith("owen"):
        text = made(request.param, seed=2).input
        return text, row_scan(text)
    data, side = request.getfixturevalue("data"), request.param[-1]
    name = f"benchmarks/brendan-set1-0{side}x0{side}.txt"
    return data(name), json.loads(data("known-counts.json"))[name]


@pytest.mark.parametrize("order", ORDERS)
def test_counts_are_the_known_ones(counted, order):
    text, known = counted
    # The whole 6x6 takes the other orders too long; with a corner fixed it is a quarter of that.
    large = text.startswith("6 6")
    fixed = ["1:A1"] if large and order != "rows" else []
    answer = matched(text, count=True, order=order, clue=fixed)
    assert (answer.count, answer.complete) == (known["corner_fixed" if fixed else "raw"], True)
    if order == "rows" and not large:
        assert answer.placements == known["placements"]


def test_the_scorer_gives_the_records_their_scores(data):
    for record in json.loads(data("e2-records.json"))["boards"]:
        board = np.column_stack([record["pieces"], record["rotations"]]).reshape(16, 16, 2).tolist()
        assert score(data("e2-pieces.txt"), board) == record["score"]
    pieces = dict(enumerate(reading.piece_file(data("e2-pieces.txt"), None).puzzle.pieces, 1))
    ours = results.link(checker.laid_out(pieces, board))
    assert ours.partition("&")[2] in record["url"]


def test_a_repair_improves_a_board_and_the_search_scores_it_as_the_checker_does():
    puzzle = reading.piece_file(made("7x5", seed=3).input, None).puzzle
    order, rng = orders.for_scoring(puzzle), np.random.default_rng(0)
    boards = [repair.repaired(puzzle, order, np.zeros(0, np.int64), rng) for _ in range(5)]
    for tiles in boards:
        checked = results.result(puzzle, tiles.tolist(), order, 0).score
        assert puzzle.edges / 2 < puzzle.matches(tiles) == checked


def test_openings_are_sound_and_a_wide_beam_leaves_more_ways_to_pair_the_sides():
    puzzle = reading.piece_file(made("9x9", seed=3).input, None).puzzle
    order, length = orders.for_scoring(puzzle), 36
    index = plan.make(puzzle, order, 0, slips=True)

    def log_ways(tiles):
        laid, left = dict(zip(order, tiles, strict=False)), np.bincount(puzzle.colours[::4].ravel())
        assert len(set(tiles // 4)) == length and puzzle.fits[order[:length], tiles].all()
        for square, tile in laid.items():
            for side, beside in enumerate(puzzle.neighbours[square]):
                colour = puzzle.colours[tile, side]
                assert beside not in laid or colour == puzzle.colours[laid[beside], side ^ 2]
                left[colour] -= 1 if beside in laid else 2
        return sum(np.log(np.arange(n - 1, 0, -2)).sum() for n in left[1:])

    narrow, wide = (
        opening.openings(puzzle, order, index, length, width, np.random.default_rng(0))
        for width in (30, 1000)
    )
    assert np.mean(list(map(log_ways, wide[:30]))) > max(map(log_ways, narrow))


def test_few_colours_make_long_lists_but_no_larger_a_beam():
    def peak_memory(**colours):
        puzzle = reading.piece_file(made("16x16", seed=1, **colours).input, "nesw").puzzle
        mismatching.Restart(puzzle, 0, beam=1)  # It loads the kernels.
        tracemalloc.start()
        try:
            mismatching.Restart(puzzle, 0)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak_memory(colours=3, rim_colours=1) < peak_memory()


def test_eternity_ii_is_analysed(data):
    facts = solve(EdgesAnalyseRequest(input=data("e2-pieces.txt")))
    assert sorted(facts.colours.values()) == [24] * 5 + [48] * 5 + [50] * 12 + [64]
    assert (facts.corner_pieces, facts.rim_pieces, facts.inner_pieces) == (4, 56, 196)
    assert facts.rim_colours == [1, 2, 3, 4, 5] and sum(facts.kinds.values()) == 196
    assert facts.duplicates == facts.symmetric == facts.faults == []


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_clue_puzzles_are_solved(data, number):
    text = data(f"clue-puzzles/clue{number}.txt")
    answer = matched(text, seconds=60)
    assert answer.solved and score(text, answer.board) == answer.edges


def test_eternity_ii_gets_a_good_board_with_its_five_clues_in_place(data):
    clues = json.loads(data("e2-clues.json"))["clues"]
    given = [f"{c['piece']}:{c['square']}:{c['rotation_cw']}" for c in clues]
    request = EdgesRequest(input=data("e2-pieces.txt"), clue=given)
    best = cancelled_at(request, lambda event: event.data.get("score", 0) >= 448).data["result"]
    assert score(request.input, best["board"]) == best["score"] >= 448 and not best["solved"]
    for c in clues:
        assert best["board"][c["row"]][c["col"]] == (c["piece"], c["rotation_cw"])


@given(st.integers(2, 4), st.integers(2, 4), st.integers(0, 99), st.data())
def test_a_generated_puzzle_is_solved_under_every_order_and_clue(width, height, seed, data):
    puzzle = made(f"{width}x{height}", seed=seed)
    assert score(puzzle.input, puzzle.solution) == 2 * width * height - width - height
    square = data.draw(st.integers(0, height - 1)), data.draw(st.integers(0, width - 1))
    options = {"clue": clue(puzzle, *square, data.draw(st.booleans())), "count": True}
    answers = [matched(puzzle.input, order=order, sides="nesw", **options) for order in ORDERS]
    assert answers[0].count == answers[1].count == answers[2].count > 0
    assert answers[1].board[square[0]][square[1]][0] == puzzle.solution[square[0]][square[1]][0]


@pytest.mark.parametrize(("corners", "parts"), [(1, 4), (2, 12), (4, 24)])
def test_the_parts_counts_add_up_to_the_whole(monkeypatch, corners, parts):
    request = EdgesRequest(input=made("5x5", seed=2).input, count=True, corners=corners)
    whole = solve(request).count
    for name, value in (("FIRST_PLACEMENTS", 1), ("POLL_PLACEMENTS", 200)):
        monkeypatch.setattr(solving, name, value)
    monkeypatch.setattr("puzzlebus.runtime.rounds.PART_SECONDS", 0)
    events = events_of(request)
    rounds = [event.data["parts"] for event in events if "parts" in event.data]
    assert rounds[0] == parts and len(rounds) > 1
    assert sum(e.data["count"] for e in events if e.type == "part") == whole > 0
    assert events[-1].data["result"]["count"] == whole
    assert solve(request.model_copy(update={"count": False})).solved


def test_a_part_that_begins_after_the_exact_search_s_time_hands_back_all_its_work():
    part = solving.Backtrack(request=EdgesRequest(input=made("12x12").input), corners=(), until=1)
    finding = part.search(Bystander())
    assert finding.rest and finding.placements == 0


def test_a_hard_puzzle_streams_ever_better_boards():
    puzzle = made("14x12")
    events = events_of(EdgesRequest(input=puzzle.input, seconds=3, clue=clue(puzzle, 5, 5, False)))
    scores, best = [e.data["score"] for e in events if "note" in e.data], events[-1].data["result"]
    assert scores == sorted(set(scores)) and scores[-1] == best["score"] > 0.85 * best["edges"]
    assert score(puzzle.input, best["board"]) == best["score"]
    marked = np.array(Image.open(BytesIO(files.picture(best["board"], best["colours"]))))
    assert (marked == (255, 0, 0)).all(axis=2).any()


def test_a_picture_tells_pieces_with_the_same_colours_apart_by_their_numbers():
    image = Image.open(BytesIO(files.picture([[(7, 0), (139, 0), (7, 0)]], [[(1, 1, 1, 1)] * 3])))
    first, second, third = (image.crop((72 * x, 0, 72 * x + 72, 72)).tobytes() for x in range(3))
    assert first == third != second


def test_checkpoints_start_near_the_starter_and_take_the_rim_first():
    puzzle = made("6x6")
    clued = reading.with_clues(reading.piece_file(puzzle.input, None), [clue(puzzle, 3, 2)])
    order = orders.fill_order(clued, "checkpoints")
    assert sorted(order) == list(range(36)) and clued.name(order[0]) == "F1"
    assert all((clued.neighbours[square] < 0).any() for square in order[:20])


def rewritten(line, header="6 6\n"):
    return header + "".join(line.format(*piece, id=n) for n, piece in enumerate(PIECES, 1))


@pytest.mark.parametrize(
    "saved",
    [
        rewritten("{0} {1} {2} {3}\n", ""),
        rewritten("{0}\t{2}\t{3}\t{1}\r\n\r\n", "6\r\n"),
        rewritten("{id},{0},{1},{2},{3}\n", "My puzzle\nid,n,e,s,w\n") + ",,,,\n",
        rewritten("{id}: {0} {2} {3} {1}  # a piece\n", "\ufeff6x6\n"),
    ],
)
def test_a_piece_file_is_read_however_it_was_saved(saved):
    assert matched(saved) == matched(SMALL)


def test_an_order_of_sides_that_the_pieces_cannot_tell_is_asked_for():
    either = "1 0 0 2\n2 0 0 3\n3 0 0 4\n4 0 0 1"
    with pytest.raises(Problem, match="sides: the colours could run"):
        matched(either)
    assert matched(either, sides="nswe").solved


def test_a_board_may_be_a_single_row():
    assert matched("3 1\n0 1 0 0\n0 0 0 2\n0 2 0 1\n", count=True).count == 2


@pytest.mark.parametrize(
    ("text", "clues", "status", "reason"),
    [
        (SMALL + "1 2 3 4\n", [], 2, "line 1: a 6x6 board needs 36 pieces, and the file has 37"),
        (SMALL + "1 2 3\n", [], 2, "line 38 has 3 numbers"),
        (SMALL + "1 2 3 x\n", [], 2, "line 38: 'x' is no colour"),
        ("27 1\n" + "0 1 0 1\n" * 27, [], 2, "limit is 26x26"),
        ("", [], 2, "no pieces"),
        (SMALL, ["30:G1"], 2, "off the board, which runs from A1 to F6"),
        (
            SMALL,
            ["1:C3"],
            2,
            "piece 1, on line 2, is of the kind 'corner', but its square is 'inner'",
        ),
        (SMALL, ["1:A1:0"], 2, "only with 3 turns"),
        (SMALL, ["99:A1"], 2, "no piece 99"),
        (SMALL, ["30:C3:7"], 2, "write piece:square:turns"),
        (SMALL, ["30:C3", "31:c3"], 2, "against clue 30:C3: they share a square"),
        (SMALL, ["30:C3", "30:C4"], 2, "they share a piece"),
        (SMALL, ["21:C3:0", "36:C4:0"], 2, "do not match"),
        (SMALL[:-2] + "9\n", [], 1, "colour 9 occurs an odd number of times"),
        (
            SMALL,
            [f"{21 + n}:{square}:0" for n, square in enumerate(["B2", "B5", "E2", "E5"])],
            1,
            "placements fail",
        ),
    ],
)
def test_a_fault_is_named(text, clues, status, reason):
    with pytest.raises(Problem, match=reason) as refusal:
        matched(text, clue=clues)
    assert refusal.value.exit_status == status


def test_a_count_of_zero_is_an_answer_with_no_picture(tmp_path):
    run = puzzlebus("edges", "solve", "-", "--count", "--out", tmp_path, stdin="0 0 1 2\n" * 4)
    assert (run.returncode, run.stdout) == (0, "0 solutions, in 0 placements.\n")


def test_the_commands_work_together(tmp_path):
    run = puzzlebus("edges", "generate", "4x3", "--colours", 5, "--seed", 7)
    assert run.stdout == made("4x3", colours=5, seed=7).input
    assert (
        "4 corner, 6 rim and 2 inner" in puzzlebus("edges", "analyse", "-", stdin=run.stdout).stdout
    )
    solved = puzzlebus("edges", "solve", "-", "--out", tmp_path, stdin=run.stdout)
    assert "Solved: 17 of 17 edges" in solved.stdout and "e2.bucas.name" in solved.stdout
    assert Image.open(tmp_path / "board.png").size == (4 * 72 + 1, 3 * 72 + 1)
    assert puzzlebus("edges", "generate", "3x3", "--out", tmp_path).returncode == 0
    assert (tmp_path / "solution.txt").read_text().startswith("    1   2   3\nA ")
