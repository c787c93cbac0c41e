from collections import Counter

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
    tables = databases.load(goal, Bystander())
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
    request = SlideRequest(input=str(shuffled("5x5").board), optimal=True)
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
