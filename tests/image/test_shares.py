import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlebus import shares, solve
from puzzlebus.messages import MosaicRequest, Problem
from tests.harness import EXAMPLES, ROOT
from tests.walls import random_wall


@pytest.fixture(scope="module", params=["portrait", "logo"])
def wall(request):
    logo = ROOT / "tests/image/art/lettering.png", "30x15"
    picture, cubes = logo if request.param == "logo" else (EXAMPLES / "portrait.jpg", "15x15")
    return solve(MosaicRequest(cubes=cubes), picture=picture).model_dump()


def dealt(wall, builders):
    cubes = shares.shared_out(wall, builders)["cubes"]
    return [[c for c in cubes if c["builder"] == builder] for builder in range(1, builders + 1)]


def neighbours(share):
    places = {(cube["row"], cube["column"]) for cube in share}
    return [len(places & {(y, x + 1), (y, x - 1), (y + 1, x), (y - 1, x)}) for y, x in places]


@pytest.mark.parametrize("builders", [1, 2, 3, 5, 7, 8, 12, 16, 24, 30, 40])
def test_shares_are_fair_and_compact(wall, builders):
    found = dealt(wall, builders)
    works = [sum(len(cube["moves"].split()) + 3 for cube in share) for share in found]
    assert max(works) <= 1.3 * np.mean(works)
    touching = [count for share in found for count in neighbours(share)]
    widths = [np.ptp([cube["column"] for cube in share]) + 1 for share in found]
    assert np.mean(widths) <= max(2, wall["columns"] / builders) + 1.5
    assert np.mean(touching) > 1.4 and touching.count(0) < 0.05 * len(touching)


@pytest.mark.parametrize("builders", [2, 6, 9, 16, 24])
def test_when_everyone_is_halfway_the_lower_half_of_the_wall_is_mostly_built(wall, builders):
    rows = [cube["row"] for share in dealt(wall, builders) for cube in share[: len(share) // 2]]
    assert np.mean(np.array(rows) <= wall["rows"] / 2 + 1) > 0.8


@given(st.integers(1, 25), st.integers(1, 25), st.integers(1, 60), st.integers(0, 99))
def test_any_wall_is_shared_whole_and_nobody_is_idle(columns, rows, builders, seed):
    rng, builders = np.random.default_rng(seed), min(builders, columns * rows)
    works = (
        3 + rng.integers(13, size=columns * rows) * (rng.random(columns * rows) < rng.random())
    ).tolist()
    found = shares.deal(dict(enumerate(works)), columns, builders)
    assert all(found) and len(found) == builders
    assert sorted(cube for share in found for cube in share) == list(range(columns * rows))
    mean = sum(works) / builders
    if mean >= 20:
        assert max(sum(works[cube] for cube in share) for share in found) <= 1.3 * mean


def test_a_saved_wall_keeps_its_builders_and_too_many_are_refused():
    wall = solve(MosaicRequest(builders=4), picture=random_wall(4, 3)).model_dump()
    assert (
        solve(MosaicRequest(), picture=json.dumps(wall).encode()).model_dump()["cubes"]
        == wall["cubes"]
    )
    with pytest.raises(Problem, match="builders: 13 is more than the wall's cubes"):
        solve(MosaicRequest(builders=13), picture=random_wall(4, 3))
