"""Replays a solution on the user's own boards. It shares nothing with the searches."""

from collections.abc import Iterator

from puzzlebus.messages.sliding import Rows
from puzzlebus.runtime.problems import Problem


def require_solution(start: Rows, tiles: list[int], goal: Rows) -> None:
    *_, end = replay(start, tiles)
    if end != goal:
        raise Problem("internal", what="a solution does not reach its goal")


def replay(start: Rows, tiles: list[int]) -> Iterator[Rows]:
    """Yields one board, as it is at the start and after each move."""
    rows = [row.copy() for row in start]
    place = {tile: (y, x) for y, row in enumerate(rows) for x, tile in enumerate(row)}
    yield rows
    for tile in tiles:
        (y, x), (v, u) = place[tile], place[0]
        if abs(y - v) + abs(x - u) != 1:
            raise Problem("internal", what="a solution moves a tile that is not beside the blank")
        rows[y][x], rows[v][u] = 0, tile
        place[0], place[tile] = (y, x), (v, u)
        yield rows
