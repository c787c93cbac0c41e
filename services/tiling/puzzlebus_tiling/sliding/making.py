"""`slide-shuffle`: a solvable board."""

import random

from puzzlebus import sizes
from puzzlebus.messages.sliding import SlideBoard, SlideShuffleRequest
from puzzlebus.runtime.work import Context, Done
from puzzlebus_tiling.sliding import reading
from puzzlebus_tiling.sliding.puzzle import Puzzle, neighbours


def make(request: SlideShuffleRequest, _: Context) -> Done:
    width, height = sizes.sides(request.size)
    goal, rng = reading.goal(request.goal, width, height), random.Random(request.seed)
    names = reading.flat(goal)
    solved = Puzzle.from_tiles(width, names, names)
    puzzle = _any(solved, rng) if request.moves is None else _walked(solved, request.moves, rng)
    tiles = [names[tile] for tile in puzzle.board]
    return Done(SlideBoard(board=reading.in_rows(tiles, width), goal=goal))


def _any(solved: Puzzle, rng: random.Random) -> Puzzle:
    puzzle = solved
    while puzzle == solved or not puzzle.solvable:
        puzzle = solved._replace(board=tuple(rng.sample(solved.board, len(solved.board))))
    return puzzle


def _walked(solved: Puzzle, moves: int, rng: random.Random) -> Puzzle:
    """No move undoes the one before."""
    beside, path = neighbours(solved.width, solved.height), [solved.home] * 2
    for _ in range(moves):
        path.append(rng.choice([cell for cell in beside[path[-1]] if cell != path[-2]]))
    return solved.after(path[2:])
