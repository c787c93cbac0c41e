from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.progress import Progress

from puzzlebus import solve
from puzzlebus.geometry import NO_TURN
from puzzlebus.messages import PatternRequest, Problem
from puzzlebus_cube.patterns import checker, generator, numbering, tables
from tests import published
from tests.effort import IS_THOROUGH
from tests.walls import assert_replays

COUNTS = {
    sides: [int(row[column]) for row in published.table("pattern-counts") if row[column] != "0"]
    for sides, column in ((1, "one_sided"), (2, "two_sided"))
}
patterns = st.text("WYORGB", min_size=9, max_size=9)


@pytest.mark.parametrize("sides", [1, 2])
def test_every_pattern_replays_and_the_lengths_are_the_known_ones(sides):
    counts = np.zeros(len(COUNTS[sides]), int)
    for numbers in np.arange(numbering.COUNT, dtype=np.int32).reshape(216, -1):
        fronts = numbering.pattern(numbers)
        grips, turns = tables.shipped(sides).solve(fronts)
        checker.replay(fronts, grips, turns, sides)
        counts += np.bincount((turns != NO_TURN).sum(axis=1), minlength=len(counts))
    assert counts.tolist() == tables.shipped(sides).counts_by_length() == COUNTS[sides]


def test_the_tables_are_under_two_megabytes():
    assert sum((tables.FOLDER / name).stat().st_size for name in tables.FILES.values()) < 2e6


@pytest.mark.parametrize(("sides", "length"), [(1, 5), (2, 8 if IS_THOROUGH else 5)])
@pytest.mark.slow
def test_the_generator_finds_the_known_counts(sides, length):
    search = generator.TableBuilder(sides)
    for batch in islice(generator.batches(), length):
        search.sweep(*batch)
    assert search.table().counts_by_length() == COUNTS[sides][: length + 1]


def test_an_interrupted_generator_resumes_after_its_last_batch(tmp_path, monkeypatch):
    swept, sweep = [], generator.TableBuilder.sweep

    def interrupted(search, length, ending):
        swept.append(length)
        if len(swept) in (3, 6):
            raise KeyboardInterrupt
        sweep(search, length, ending)

    monkeypatch.setattr(generator.TableBuilder, "sweep", interrupted)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            generator.generate(2, tmp_path, Progress(disable=True))
    assert swept == [1, 2, 3, 3, 4, 5]
    turns = np.load(tmp_path / "two_sided.partial.npz")["turns"]
    assert generator.TableBuilder(2, turns).table().counts_by_length() == COUNTS[2][:5]


@given(patterns, st.sampled_from([1, 2]), st.sampled_from(["optimal", "kociemba"]))
def test_answers_replay_in_another_simulator(pattern, sides, solver):
    cube = solve(PatternRequest(pattern=pattern, sides=sides, solver=solver))
    assert cube.front == pattern
    assert_replays(cube.model_dump(), sides)


@pytest.mark.parametrize(
    ("pattern", "length"),
    [("WYOBRGYWO", 7), ("YGYYGYYGY", 2), ("WOGRGRGOW", 14), ("wyo brg, ywo", 7)],
)
def test_known_patterns_take_their_fewest_moves(pattern, length):
    assert len(solve(PatternRequest(pattern=pattern)).moves.split()) == length


@pytest.mark.parametrize("solver", ["optimal", "kociemba"])
@pytest.mark.parametrize("colour", "WYORGB")
def test_a_plain_face_takes_no_turns(colour, solver):
    assert solve(PatternRequest(pattern=9 * colour, solver=solver)).moves == ""


def test_a_wrong_answer_never_leaves_the_service(monkeypatch):
    monkeypatch.setattr(
        tables, "shipped", lambda _: tables.Table.load(tables.FOLDER / tables.FILES[1])
    )
    with pytest.raises(Problem, match="do not make it"):
        solve(PatternRequest(pattern="WOGRGRGOW"))
