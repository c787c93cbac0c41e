"""`max_turns`: no cube needs more, and as little as possible gives way."""

import json

import numpy as np
import pytest

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest, Problem
from tests.walls import assert_replays, note_codes, random_wall, rows_of, turns

PICTURE = random_wall(4, 3)
HARD = [f"{1 + n % 3},{1 + n // 3},{colour}" for n, colour in enumerate("WYORGBRWG")]


def wall(picture=PICTURE, back=None, **options):
    return solve(MosaicRequest(**options), picture=picture, back=back).model_dump()


def changed(one, other):
    return int((np.array(list("".join(rows_of(one)))) != list("".join(rows_of(other)))).sum())


@pytest.mark.parametrize(("sides", "most"), [(1, 0), (1, 4), (2, 2), (2, 5), (2, 7)])
@pytest.mark.parametrize("scheme", ["western", "japanese"])
def test_no_cube_needs_more_and_the_note_counts_what_gave_way(sides, most, scheme):
    free, capped = (wall(sides=sides, scheme=scheme, max_turns=cap) for cap in (None, most))
    assert max(turns(cube["moves"]) for cube in capped["cubes"]) <= most
    assert capped["coded_notes"][-1]["values"] == {"count": changed(free, capped), "most": most}
    for before, after in zip(free["cubes"], capped["cubes"], strict=True):
        assert after == before or turns(before["moves"]) > most


def test_a_higher_cap_changes_fewer_stickers_and_a_needless_one_none():
    free = wall()
    counts = [changed(free, wall(max_turns=most)) for most in (3, 5, 7, 20)]
    assert counts == sorted(counts, reverse=True) and counts[2] <= 2 * 12 and counts[3] == 0
    assert "turns-capped" not in note_codes(solve(MosaicRequest(max_turns=20), picture=PICTURE))


def test_touch_ups_hold_even_on_the_saved_wall_and_those_that_cannot_are_named():
    capped = wall(max_turns=3, edits=["1,1,G", "2,2,R"])
    again = wall(json.dumps(capped).encode(), edits=["5,5,B", "6,6,O"])
    rows = rows_of(again)[::-1]
    assert [rows[0][0], rows[1][1], rows[4][4], rows[5][5]] == list("GRBO")
    assert max(turns(cube["moves"]) for cube in again["cubes"]) <= 3
    assert again["options"]["max_turns"] == 3
    with pytest.raises(Problem, match=r"touch-ups at [123],[123].* in 2 turns"):
        wall(max_turns=2, edits=HARD)


@pytest.mark.parametrize("most", [3, 9])
def test_two_pictures_are_capped_too(most):
    capped = wall(random_wall(2, 1), back=random_wall(2, 1), max_turns=most, simplify=0)
    assert max(turns(cube["moves"]) for cube in capped["cubes"]) <= most
    for cube in capped["cubes"]:
        assert_replays(cube, sides=1)
    if most == 3:
        assert capped["coded_notes"][-1]["code"] == "turns-capped"


def test_a_cap_that_could_not_be_kept_is_refused():
    with pytest.raises(Problem, match="solved cubes"):
        solve(MosaicRequest(max_turns=4), picture=PICTURE, after=json.dumps(wall()).encode())
    with pytest.raises(Problem, match="solver optimal"):
        MosaicRequest.parse({"max_turns": 4, "solver": "kociemba"})
