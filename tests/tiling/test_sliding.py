import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlebus import solve
from puzzlebus.messages import Problem, SlideRequest, SlideShuffleRequest
from puzzlebus_tiling.sliding import checker, databases, heuristics, ida, quick, reading, solving
from puzzlebus_tiling.sliding.puzzle import Puzzle, neighbours
from tests import published
from tests.effort import every
from tests.handlers import Bystander, cancelled_at, events_of
from tests.harness import puzzlebus

HEURISTICS = ["misplaced", "manhattan", "linear-conflicts"]
HARDEST_EIGHT = "8 6 7\n2 5 4\n3 0 1"
KORF_1 = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"


def slid(board, **options):
    return solve(SlideRequest(input=str(board), **options))


def shuffled(size, **options):
    return solve(SlideShuffleRequest(size=size, **options))


def distances_from(goal):
    found, frontier = {goal.board: 0}, [goal]
    for puzzle in frontier:
        for cell in neighbours(3, 3)[puzzle.blank]:
            if (after := puzzle.after([cell])).board not in found:
                found[after.board] = found[puzzle.board] + 1
                frontier.append(after)
    return found


@pytest.mark.parametrize(("column", "home"), every(2, [("corner", 0), ("edge", 1), ("centre", 4)]))
def test_bfs_gives_the_published_distances_and_no_heuristic_exceeds_them(column, home):
    goal = Puzzle(3, 3, tuple(range(9)), home)
    exact = distances_from(goal)
    known = published.table("eight-puzzle-counts")
    assert Counter(exact.values()) == +Counter(
        {int(row["distance"]): int(row[f"blank_{column}"]) for row in known}
    )
    for name in HEURISTICS:
        estimate = heuristics.estimator(name, goal)
        assert all(estimate(board) <= distance for board, distance in exact.items()), name
    tables = databases.load(goal, False, Bystander())
    for board, distance in list(exact.items())[::7]:
        assert ida.estimates(goal._replace(board=board), tables)[1].max() <= distance


def test_korfs_boards_have_their_published_lengths():
    for row in published.table("korf100"):
        answer = slid(row["state"], goal="blank-first")
        assert (answer.length, answer.optimal) == (int(row["optimal"]), True), row["id"]


def test_a_better_heuristic_expands_fewer_nodes():
    answers = [slid(HARDEST_EIGHT, heuristic=name, steps=True) for name in HEURISTICS]
    assert answers[0].nodes > answers[1].nodes > answers[2].nodes
    for answer in answers:
        assert [step.g for step in answer.steps] == list(range(32))
        totals = [step.f for step in answer.steps]
        assert totals == sorted(totals) and totals[-1] == answer.length == 31


@given(st.sampled_from(["2x2", "2x3", "3x2", "3x3", "2x5", "4x2"]), st.integers(0, 999))
def test_astar_and_ida_agree_for_any_goal(size, seed):
    goal = str(shuffled(size, seed=seed, goal="spiral").board)
    board = shuffled(size, seed=seed + 1, goal=goal).board
    lengths = {slid(board, goal=goal, algorithm=name).length for name in ("astar", "ida")}
    assert len(lengths) == 1


@pytest.mark.parametrize(
    ("size", "goal"), [("4x4", "spiral"), ("3x4", "blank-last"), ("5x5", "spiral")]
)
def test_a_light_shuffle_is_solved_in_the_fewest_moves(size, goal):
    board = shuffled(size, moves=30, goal=goal).board
    answer = slid(board, goal=goal)
    assert answer.optimal and answer.length == slid(board, goal=goal, algorithm="astar").length


@given(st.integers(2, 7), st.integers(2, 7), st.integers(0, 999))
def test_the_quick_solver_reaches_any_goal(width, height, seed):
    goal = str(shuffled(f"{width}x{height}", seed=seed).board)
    _, _, puzzle = reading.solvable(str(shuffled(f"{width}x{height}", goal=goal).board), goal)
    path = quick.solve(puzzle, hurry=lambda: True)
    assert puzzle.after(path).board == tuple(range(width * height))


@pytest.mark.parametrize(("size", "most"), [("5x5", 160), ("16x2", 700), ("16x16", 10_000)])
def test_a_large_board_gets_a_short_answer_with_no_proof(size, most):
    answer = slid(shuffled(size).board)
    assert not answer.optimal and answer.lower_bound < answer.length < most


def test_a_bound_split_into_parts_finds_the_same_length(monkeypatch):
    for name, value in (("QUICK_NODES", 1), ("POLL_NODES", 2000)):
        monkeypatch.setattr(solving, name, value)
    monkeypatch.setattr("puzzlebus.runtime.rounds.PART_SECONDS", 0)
    events = events_of(SlideRequest(input=KORF_1, goal="blank-first"))
    assert sum(event.type == "part" for event in events) > 32
    assert (events[-1].data["result"]["length"], events[-1].data["result"]["optimal"]) == (57, True)


def test_insisting_on_a_proof_keeps_the_quick_answer_when_cut_short():
    request = SlideRequest(input=str(shuffled("6x4").board), optimal=True)
    cancelled = cancelled_at(request, lambda event: "parts" in event.data).data["result"]
    timed_out = solve(request.model_copy(update={"seconds": 0.2})).model_dump()
    for answer in (cancelled, timed_out):
        assert not answer["optimal"] and 50 < answer["lower_bound"] < answer["length"]


def test_an_early_cancel_still_has_an_answer():
    request = SlideRequest(input="10\n" + "\n".join(map(str, shuffled("10x10").board)))
    end = cancelled_at(request, lambda event: "quick" in event.data.get("stage", ""))
    assert end.type == "cancelled" and end.data["result"]["tiles"]


def test_astar_says_when_its_memory_is_full():
    with pytest.raises(Problem, match="memory limit of 1 MB") as refusal:
        slid(KORF_1, goal="blank-first", algorithm="astar", memory=1)
    assert refusal.value.exit_status == 1


def test_the_checker_refuses_a_jump_and_an_unfinished_solution():
    for tiles in ([1], []):
        with pytest.raises(Problem):
            checker.require_solution([[1, 2], [3, 0]], tiles, [[0, 2], [3, 1]])


@pytest.mark.parametrize(
    "typed",
    [
        "8,6,7\r\n2,5,4\r\n3,_,1\r\n,,\r\n",
        "My 8 puzzle\n\n8\t6\t7\n2\t5\t4\n3\t.\t1",
        "start = [[8, 6, 7],\n  [2, 5, 4],\n  [3, 0, 1]]",
        "(8, 6, 7, 2, 5, 4, 3, None, 1)",
        "8 6 7 / 2 5 4 / 3 0 1",
        "8;6;7\n2;5;4\n3;0;1",
        "8 6 7; 2 5 4; 3 0 1",
        "867254301",
        "3\n8 6 7\n2 5 4\n3 0 1",
    ],
)
def test_a_board_is_read_however_it_was_typed(typed):
    assert reading.board(typed) == [[8, 6, 7], [2, 5, 4], [3, 0, 1]]


def test_the_spiral_goal_is_the_textbooks():
    assert reading.goal("Spiral", 3, 3) == [[1, 2, 3], [8, 0, 4], [7, 6, 5]]


@pytest.mark.parametrize(
    ("board", "goal", "status", "reason"),
    [
        ("1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0", "blank-last", 1, "swapping tiles 14 and 15"),
        ("1 2 3 4 5 6 7 8 0", "spiral", 1, "parities differ"),
        ("1 2 3\n4 4 6\n7 8 0", "blank-last", 2, "4 occurs 2 times, 5 is missing"),
        ("1 2 3\n4 5\n6 7 0", "blank-last", 2, "row 2 of the board has 2 numbers"),
        ("1 2\n3 4", "blank-last", 2, "no blank"),
        ("1 2\n3 q", "blank-last", 2, "'q'"),
        ("1 2 3 4 5 0", "blank-last", 2, "one line of 6 numbers"),
        ("1 2\n3 0", "1 2 3\n4 5 0", 2, "the goal is 3x2, but the board is 2x2"),
        (str(list(range(289))), "blank-last", 2, "17x17; each side must be from 2 to 16"),
        ("", "blank-last", 2, "no numbers"),
    ],
)
def test_a_fault_is_named(board, goal, status, reason):
    with pytest.raises(Problem, match=reason) as refusal:
        slid(board, goal=goal)
    assert refusal.value.exit_status == status


def test_the_commands_shuffle_and_show_each_step(tmp_path):
    run = puzzlebus("slide", "1 2 3 / 4 5 6 / _ 7 8", "--steps")
    assert "Slide 7: g = 1, h = 1, f = 2\n1 2 3\n4 5 6\n7 _ 8\n" in run.stdout
    assert "Slide 7 8\n2 moves, proven shortest.\nA* expanded 2 nodes." in run.stdout
    (tmp_path / "goal.txt").write_text("1 2 3\n8 0 4\n7 6 5")
    board = puzzlebus("shuffle", "3x3", "--goal", "spiral", "--seed", 4).stdout
    assert puzzlebus("slide", "-", "--goal", tmp_path / "goal.txt", stdin=board).returncode == 0
    assert puzzlebus("slide", "-", stdin=board).returncode == 1


@pytest.mark.parametrize(
    "text",
    ["a b c\nd . f\ng e h", "My board\r\nA,B,C\r\nD,x,F\r\nG,E,H\r\n", "a b c / d _ f / g e h"],
)
def test_tiles_may_be_letters(text):
    answer = solve(SlideRequest(input=text))
    assert [answer.letters[tile - 1].lower() for tile in answer.tiles] == ["e", "h"]
    assert solve(SlideRequest(input=text, goal="a b c / d e f / g . h")).length == 1


def test_letters_above_numbers_are_a_heading_and_a_goal_must_have_the_board_s_letters():
    assert solve(SlideRequest(input="A B C\n1 2 3\n4 5 6\n7 0 8")).tiles == [8]
    with pytest.raises(Problem, match="not those of the board"):
        solve(SlideRequest(input="A B C/D E F/G _ H", goal="A B C/D E F/G Z _"))
    with pytest.raises(Problem, match="tiles G and H"):
        solve(SlideRequest(input="A B C/D E F/H G _"))
    with pytest.raises(Problem, match="blank-first"):
        solve(SlideRequest(input="# goal: blank-first\n1 0 2 3 4 5 6 7 8", each=True))


def test_a_list_is_answered_in_order_and_a_bad_line_is_named():
    text = f"number board\n{KORF_1}\n1 0 2 3 4 5 6 7 8\n\n0 2 1 3 4 5 6 7 8"
    hard, easy, bad = solve(SlideRequest(input=text, each=True, goal="blank-first")).boards
    assert [(each.line, each.length) for each in (hard, easy)] == [(2, 57), (3, 1)]
    assert (bad.line, bad.error["code"]) == (5, "parity")


def test_the_24_puzzle_s_groups_share_two_tables_and_are_each_at_home_in_them():
    layout, goal = databases._layout(5, 5, 0, True), Puzzle(5, 5, tuple(range(25)), 0)
    assert [sorted(row[1:].tolist()) for row in layout.group] == 2 * [sorted(6 * [0, 1, 2, 3])]
    homes = [
        start + sum(cell * 25**place for place, cell in enumerate(tiles))
        for start, tiles in ((0, databases._CORNER), (25**6, databases._RECTANGLE))
    ]
    for group, term in zip(layout.group, layout.term, strict=True):
        indexes = layout.offsets.copy()
        for tile in goal.board:
            indexes[group[tile]] += term[tile, tile]
        assert indexes.tolist() == [homes[0], *3 * [homes[1]]]


def test_the_guided_beam_finds_a_nearly_shortest_way(monkeypatch):
    monkeypatch.setattr(quick, "GUIDED_WIDTH", 2000)
    puzzle, _ = databases.upright(reading.solvable(KORF_1, "blank-first")[2])
    path = quick.by_databases(puzzle, databases.load(puzzle, False, Bystander()), lambda: False)
    assert puzzle.after(path).board == tuple(range(16)) and len(path) <= 61


def test_a_table_that_the_memory_cannot_hold_is_refused_before_it_is_built(monkeypatch):
    monkeypatch.setattr("puzzlebus.runtime.machine.memory", lambda: 2 * 10**9)
    with pytest.raises(Problem, match="takes 3,417 MB of memory, and this machine has 2,000 MB"):
        slid(shuffled("5x5").board, largest_tables=True)


@given(st.permutations(range(16)), st.sampled_from([7, 8]))
def test_a_packed_place_and_its_cells_give_each_other(cells, count):
    place = databases._rank(sum(cell << 4 * tile for tile, cell in enumerate(cells[:count])), count)
    found = np.empty(count, np.int64)
    databases._find_cells(place, found, 16, True)
    assert place < math.perm(16, count) and found.tolist() == cells[:count]


def test_a_packed_table_has_the_entries_of_a_plain_one():
    goal, tiles = Puzzle(4, 4, tuple(range(16)), 0), [1, 2, 5, 9]
    plain, packed = np.empty(16**4, np.uint8), np.empty(math.perm(16, 4), np.uint8)
    for table in (plain, packed):
        list(databases._fill(table, tiles, goal, table is packed))
    indexes = np.flatnonzero(plain != databases.UNSEEN).tolist()
    assert (
        packed[[databases._rank(index, 4) for index in indexes]].tolist() == plain[indexes].tolist()
    )
    assert len(indexes) == len(packed)
