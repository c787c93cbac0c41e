import numpy as np
import pytest

from puzzlebus import solve, turn_counts
from puzzlebus.messages import PatternRequest
from puzzlebus_cube.patterns import counts, tables
from tests.walls import LETTERS


@pytest.mark.slow
def test_the_shipped_counts_are_what_the_generator_writes(tmp_path):
    counts.write({sides: tables.shipped(sides) for sides in (1, 2)}, tmp_path / "counts.npz")
    fresh, shipped = np.load(tmp_path / "counts.npz"), np.load(turn_counts.FILE)
    assert fresh.files == shipped.files
    assert all(np.array_equal(fresh[name], shipped[name]) for name in fresh.files)


@pytest.mark.parametrize("sides", [1, 2])
def test_a_count_is_the_length_of_the_solver_s_answer_for_any_centre(sides):
    patterns = np.random.default_rng(0).integers(6, size=(120, 9), dtype=np.uint8)
    requests = (PatternRequest(pattern=[LETTERS[s] for s in p], sides=sides) for p in patterns)
    lengths = [len(solve(request).moves.split()) for request in requests]
    assert turn_counts.count(patterns, sides).tolist() == lengths


def test_the_quick_patterns_are_listed_once_for_each_centre():
    quick = turn_counts.within(3, sides=2)
    assert len(np.unique(quick, axis=0)) == len(quick)
    assert np.bincount(turn_counts.count(quick, 2)).tolist() == [6 * n for n in (1, 20, 266, 1200)]
