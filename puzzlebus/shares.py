"""Shares a wall out among its builders.

work   a cube's turns, and `HANDLING_TURNS` more
share  one builder's cubes, each by its number in building order
patch  a run of the path that snakes through the wall, and so a compact part of it

Few builders get an upright strip each. More would get strips too thin, so the wall is then cut
into tiers, and each builder gets a patch of about a sheet's cubes in every tier. Either way, all
begin at the bottom unless there is only a sheet's work for each.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean

from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Data

SECONDS_A_TURN, HANDLING_TURNS = 4, 3
"""A beginner's pace, and what it takes to find a cube's grip, check it and place it."""
MAX_BUILDERS = 500
PATCH_CUBES, NARROWEST_STRIP = 12, 2
FAIR = 1.15
"""No share has more than this times the mean work, if cubes can be traded to that end."""

Share = list[int]


def work(moves: str) -> int:
    return len(moves.split()) + HANDLING_TURNS


def require_cubes_for(builders: int, cubes: int) -> None:
    if builders > cubes:
        raise BadInput(
            f"builders: {builders} is more than the wall's cubes, of which it has {cubes}"
        )


def shared_out(wall: Data, builders: int) -> Data:
    """A mosaic's result, with a `builder` for each cube."""
    cubes = wall["cubes"]
    require_cubes_for(builders, len(cubes))
    shares = deal([work(cube["moves"]) for cube in cubes], wall["columns"], builders)
    builder_of = {cube: builder for builder, share in enumerate(shares, 1) for cube in share}
    cubes = [cube | {"builder": builder_of[number]} for number, cube in enumerate(cubes)]
    return wall | {"builders": builders, "cubes": cubes}


def deal(works: Sequence[int], columns: int, builders: int) -> list[Share]:
    rows = len(works) // columns
    if builders * NARROWEST_STRIP <= columns:
        tiers, bands = 1, 1
    else:
        tiers = max(1, round(len(works) / builders / PATCH_CUBES))
        patch_side = math.sqrt(len(works) / builders / tiers)
        bands = max(1, round(rows / patch_side))
    shares: list[Share] = [[] for _ in range(builders)]
    path = list(_snake(columns, rows, bands))
    for number, patch in enumerate(_cut(path, works, builders * tiers)):
        shares[number % builders] += patch
    while _lighten_the_heaviest(shares, works, columns):
        pass
    return [sorted(share) for share in shares]


def _snake(columns: int, rows: int, bands: int) -> Iterator[int]:
    """Up and down the columns of each band, and to and fro along the bands."""
    for band in range(bands):
        heights = range(rows * band // bands, rows * (band + 1) // bands)
        along = range(columns)[:: -1 if band % 2 else 1]
        for step, column in enumerate(along):
            is_upwards = (columns - step) % 2  # The last column must lead into the next band.
            for row in heights[:: 1 if is_upwards else -1]:
                yield row * columns + column


def _cut(path: list[int], works: Sequence[int], pieces: int) -> Iterator[list[int]]:
    """Runs of about equal work, none of them empty."""
    total, done, end = sum(works), 0, 0
    for piece in range(1, pieces + 1):
        start, last = end, len(path) - (pieces - piece)
        due = total * piece / pieces
        while end == start or (end < last and done + works[path[end]] / 2 < due):
            done += works[path[end]]
            end += 1
        yield path[start:end]


def _lighten_the_heaviest(shares: list[Share], works: Sequence[int], columns: int) -> bool:
    """If it is unfair, it gives a cube to the nearest share that can help, or swaps one."""
    loads = [sum(works[cube] for cube in share) for share in shares]
    heaviest, fair = max(loads), FAIR * fmean(loads)
    if heaviest <= fair:
        return False
    heavy = shares[loads.index(heaviest)]

    def middle(share: Share) -> tuple[float, float]:
        return fmean(cube // columns for cube in share), fmean(cube % columns for cube in share)

    def distance(cube: int, share: Share) -> float:
        return min(math.dist(divmod(cube, columns), divmod(own, columns)) for own in share)

    home = middle(heavy)
    others = sorted(zip(shares, loads, strict=True), key=lambda s: math.dist(home, middle(s[0])))
    for light, load in others:
        trades = []
        for given, taken in product(heavy, [None, *light]):
            moved = works[given] - (0 if taken is None else works[taken])
            if 0 < moved < heaviest - load:
                carried = distance(given, light) + (0 if taken is None else distance(taken, heavy))
                trades.append((carried, -min(moved, heaviest - load - moved), given, taken))
        if trades:
            *_, given, taken = min(trades, key=lambda trade: trade[:2])
            heavy.remove(given)
            light.append(given)
            if taken is not None:
                light.remove(taken)
                heavy.append(taken)
            return True
    return False
