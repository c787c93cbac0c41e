"""Shares a wall out among its builders.

work   a cube's turns, and `HANDLING_TURNS` more
share  one builder's cubes, each by the number of its place in the wall's box
strip  an upright part of the wall, about two columns wide or more
patch  a run of the path that snakes up a strip

Each builder keeps to one strip, and works from the bottom. Where there are more builders than
strips, those of a strip take its patches in turn, so that its lower part is done before its upper.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, product
from statistics import fmean

from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Data

SECONDS_A_TURN, HANDLING_TURNS = 4, 3
"""A beginner's pace, and what it takes to find a cube's grip, check it and place it."""
SLOWEST_SECONDS_A_CUBE = 190
"""Nine students, who had no moves to follow, built 225 cubes in about 80 minutes."""
MAX_BUILDERS = 500
NARROWEST_STRIP, SMALLEST_PATCH, MOST_PATCHES = 2, 4, 3
FAIR = 1.15
"""No share has more than this times the mean work, if cubes can be traded to that end."""

Share = list[int]


def work(moves: str) -> int:
    return len(moves.split()) + HANDLING_TURNS


def require_cubes_for(builders: int, cubes: int) -> None:
    if builders > cubes:
        raise BadInput("too-many-builders", "builders", builders=builders, cubes=cubes)


def shared_out(wall: Data, builders: int) -> Data:
    """A mosaic's result, with a `builder` for each cube."""
    cubes = wall["cubes"]
    require_cubes_for(builders, len(cubes))
    numbers = [(cube["row"] - 1) * wall["columns"] + cube["column"] - 1 for cube in cubes]
    works = {number: work(cube["moves"]) for number, cube in zip(numbers, cubes, strict=True)}
    shares = deal(works, wall["columns"], builders)
    builder_of = {cube: builder for builder, share in enumerate(shares, 1) for cube in share}
    cubes = [
        cube | {"builder": builder_of[number]} for number, cube in zip(numbers, cubes, strict=True)
    ]
    return wall | {"builders": builders, "cubes": cubes}


def deal(works: Mapping[int, int], columns: int, builders: int) -> list[Share]:
    across = _snake(works, lambda cube: divmod(cube, columns)[::-1])
    slices = list(_cut(across, works, builders))
    strips = min(builders, max(1, columns // NARROWEST_STRIP))
    patches_each = max(1, min(MOST_PATCHES, len(works) // builders // SMALLEST_PATCH))
    shares: list[Share] = []
    for strip in range(strips):
        team = slices[builders * strip // strips : builders * (strip + 1) // strips]
        upwards = _snake(chain(*team), lambda cube: divmod(cube, columns))
        each = min(patches_each, len(upwards) // len(team))
        patches = list(_cut(upwards, works, each * len(team)))
        shares += [list(chain(*patches[first :: len(team)])) for first in range(len(team))]
    while _lighten_the_heaviest(shares, works, columns):
        pass
    return [sorted(share) for share in shares]


def _snake(cubes: Iterable[int], place: Callable[[int], tuple[int, ...]]) -> list[int]:
    """Line by line, to and fro. `place` gives a cube's line, and how far along that it is."""

    def order(cube: int) -> tuple[int, int]:
        line, along = place(cube)
        return line, -along if line % 2 else along

    return sorted(cubes, key=order)


def _cut(path: list[int], works: Mapping[int, int], pieces: int) -> Iterator[list[int]]:
    """Runs of about equal work, none of them empty."""
    total, done, end = sum(works[cube] for cube in path), 0, 0
    for piece in range(1, pieces + 1):
        start, last = end, len(path) - (pieces - piece)
        due = total * piece / pieces
        while end == start or (end < last and done + works[path[end]] / 2 < due):
            done += works[path[end]]
            end += 1
        yield path[start:end]


def _lighten_the_heaviest(shares: list[Share], works: Mapping[int, int], columns: int) -> bool:
    """If the heaviest share is unfair, it gives a cube to the nearest lighter share, or swaps one."""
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
