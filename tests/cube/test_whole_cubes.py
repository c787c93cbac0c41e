from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlebus import solve
from puzzlebus.geometry import SOLVED, TURN_NAMES
from puzzlebus.messages import CubeRequest, Problem
from puzzlebus.runtime import work
from puzzlebus_cube.whole import coordinates, handlers, ida, meeting, notation, positions, pruning
from tests import published
from tests.cubes import is_solved, scramble, simulated
from tests.handlers import Bystander, cancelled_at, events_of

METRICS = st.sampled_from(["htm", "qtm"])
SEEDS = st.integers(0, 10**6)
ANACONDA = "L U B' U' R L' B R' F B' D R D' F'"  # 14 in both metrics
SUPERFLIP = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2"


def position(moves):
    return positions.position(SOLVED[notation.permutation(moves)])


@pytest.mark.parametrize(("metric", "levels"), [("htm", 6), ("qtm", 7)])
def test_the_moves_reach_the_published_number_of_cubes(metric, levels):
    seen, counts = set(), []
    for level in islice(meeting.levels(positions.HOME, metric), levels):
        seen.update(level.positions.view("V20").ravel().tolist())
        counts.append(len(seen) - sum(counts))
    assert counts == [int(row[metric]) for row in published.table("cube-counts")[:levels]]


@pytest.mark.parametrize(("metric", "deepest"), [("htm", 14), ("qtm", 16)])
def test_lengths_are_the_published_ones(metric, deepest):
    quick = [row for row in published.table("cube-lengths") if int(row[metric]) <= deepest]
    assert len(quick) > 10
    for row in quick:
        answer = solve(CubeRequest(input=row["facelets"], metric=metric, optimal=True))
        assert (answer.length, answer.optimal) == (int(row[metric]), True), row["name"]
        assert is_solved(simulated(f"{row['scramble']} {answer.moves}"))


@given(st.lists(st.sampled_from(TURN_NAMES), min_size=1, max_size=8), METRICS)
def test_bfs_and_ida_agree(turns, metric):
    start = position(" ".join(turns))
    expected = meeting.solve(start, metric)
    for depth in range(1, 11):
        search = ida.prepare(metric, "small", ida.root(start, depth), Bystander())
        search.deepen(10**9)
        if search.solution:
            break
    if expected != []:
        assert len(search.solution or []) == len(expected or [])
    if search.solution:
        assert is_solved(simulated(" ".join(turns + [TURN_NAMES[t] for t in search.solution])))


@given(SEEDS, st.integers(9, 13), METRICS, st.text("xyz", max_size=4), st.permutations("WYORGB"))
def test_a_rotated_or_recoloured_cube_has_the_same_length(seed, length, metric, turned, colours):
    moves = scramble(length, seed)
    held = f"{moves} {' '.join(turned.upper())}"
    repainted = simulated(held).translate(str.maketrans("WYORGB", "".join(colours)))
    answer = solve(CubeRequest(input=repainted, metric=metric))
    assert answer.optimal
    assert answer.length == solve(CubeRequest(scramble=moves, metric=metric)).length <= length
    assert is_solved(simulated(f"{held} {answer.moves}"))


def test_no_entry_of_a_table_overstates_a_distance():
    for metric in ("htm", "qtm"):
        for seed in range(60):
            length = 1 + seed % 13
            search = ida.prepare(
                metric, "small", ida.root(position(scramble(length, seed)), length), Bystander()
            )
            search.deepen(10**9)
            assert len(search.solution) == length


def test_ten_quarter_turns_need_no_table(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLEBUS_CACHE", str(tmp_path))
    for metric in ("htm", "qtm"):
        answer = solve(CubeRequest(scramble=scramble(10, 1), metric=metric))
        assert (answer.length, answer.optimal) == (10, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("effort", [{}, {"fast": True}, {"optimal": True, "max_depth": 0}])
def test_a_solved_cube_takes_no_moves(effort):
    answer = solve(CubeRequest(scramble="x y", **effort))
    assert (answer.moves, answer.length, answer.optimal) == ("", 0, True)


@pytest.mark.parametrize("fast", [False, True])
def test_a_deep_cube_gets_a_short_answer_with_no_proof(fast):
    moves = scramble(40, 3)
    answer = solve(CubeRequest(scramble=moves, fast=fast))
    assert not answer.optimal and answer.lower_bound < 17 <= answer.length <= 20
    assert is_solved(simulated(f"{moves} {answer.moves}"))


def test_quarter_turns_are_written_one_by_one():
    answer = solve(CubeRequest(scramble="R2 U2 F", metric="qtm", steps=True))
    assert len(answer.moves.split()) == answer.length == len(answer.steps) - 1 == 5
    assert answer.steps[0] == simulated("R2 U2 F") and is_solved(answer.steps[-1])


@pytest.mark.parametrize(("moves", "length"), [("R U", 2), (ANACONDA, 14)])
def test_max_depth_is_exact(moves, length):
    assert solve(CubeRequest(scramble=moves, max_depth=length)).length == length
    with pytest.raises(Problem, match=f"no solution has {length - 1} turns? or fewer") as refusal:
        solve(CubeRequest(scramble=moves, max_depth=length - 1))
    assert refusal.value.exit_status == 1


def test_the_scramble_reversed_meets_a_limit_that_a_fast_answer_misses():
    moves = scramble(17, 4)
    assert solve(CubeRequest(scramble=moves, fast=True)).length > 17
    assert solve(CubeRequest(scramble=moves, max_depth=17, seconds=0.1)).length == 17


def test_a_depth_split_into_parts_and_slices_finds_the_same_length(monkeypatch):
    monkeypatch.setattr(handlers, "PART_NODES", 30_000)
    monkeypatch.setattr(handlers, "POLL_NODES", 2000)
    monkeypatch.setattr(work, "SLICE_SECONDS", 0)
    events = events_of(CubeRequest(input=simulated(scramble(17, 1)), metric="qtm", optimal=True))
    assert sum(event.type == "part" for event in events) >= 8
    ruled_out = [event.data["ruled_out"] for event in events if "ruled_out" in event.data]
    # In quarter turns, only lengths of the cube's own parity are searched: 11, 13, 15 and 17.
    assert ruled_out == sorted(ruled_out) and set(ruled_out) == {10, 12, 14, 16}
    assert events[-1].data["result"]["length"] == 17


def test_a_search_that_is_cut_short_keeps_its_answer_and_bound():
    request = CubeRequest(scramble=SUPERFLIP, optimal=True)
    end = cancelled_at(request, lambda event: event.data.get("ruled_out") == 13)
    timed_out = solve(request.model_copy(update={"seconds": 0.5})).model_dump()
    assert end.type == "cancelled" and end.data["result"]["lower_bound"] >= 14
    for answer in (end.data["result"], timed_out):
        assert not answer["optimal"] and 11 <= answer["lower_bound"] <= 20 <= answer["length"]
        assert is_solved(simulated(f"{SUPERFLIP} {answer['moves']}"))


def test_the_inverse_of_a_position_undoes_it():
    slots, facelets = positions.inverted(positions.CUBIES, position("R U F' D2"))
    assert np.array_equal(facelets[np.argsort(slots)], position("D2 F U' R'"))


def test_the_largest_table_s_coordinate_follows_the_turns():
    """Filling it takes minutes, so only the benchmark checks its answers against published lengths."""
    moves, classes = coordinates.derive("largest")
    assert classes.slice_after.shape[0] == 495 * 70 and pruning._size(classes) < 2.7e9
    for seed in range(20):
        cube, number = positions.HOME, classes.solved_slice
        for name in scramble(25, seed).split():
            turn = TURN_NAMES.index(name)
            cube, number = positions.DESTINATION[turn][cube], classes.slice_after[number, turn]
        word = moves.weights[0, positions.CUBIES, cube, 0].sum()
        assert moves.slice_number[word >> coordinates.SLICE_SHIFT] == number
