"""`edges-generate`: paints the edges of a board, and cuts it into pieces."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus import sizes
from puzzlebus.messages.edges import EdgesGenerateRequest, EdgesPuzzle
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context, Done
from puzzlebus_tiling.edges import faults, reading, results
from puzzlebus_tiling.edges.puzzle import GREY, Ints, Piece, Puzzle


def check(request: EdgesGenerateRequest, _: Context) -> None:
    _paints(request)


def make(request: EdgesGenerateRequest, _: Context) -> Done:
    width, height = sizes.sides(request.size)
    rng = np.random.default_rng(request.seed)
    squares = _painted(request, rng)
    pieces, turns = zip(*map(_least_turning, squares), strict=True)
    by_piece = sorted(range(len(pieces)), key=lambda square: (pieces[square], rng.random()))
    lines = [f"{width} {height}", *(" ".join(map(str, pieces[square])) for square in by_piece)]
    text = "\n".join(lines) + "\n"
    tiles = 4 * np.argsort(by_piece) + turns
    solution = results.result(reading.piece_file(text, "nesw").puzzle, tiles.tolist(), by_piece, 0)
    assert solution.solved and solution.board
    return Done(EdgesPuzzle(input=text, solution=solution.board))


def _least_turning(sides: Ints) -> tuple[Piece, int]:
    """This puts grey first, which also tells a reader the order of the sides."""
    turnings = faults.turnings(tuple(sides.tolist()))
    return min(turnings), turnings.index(min(turnings))


class _Paints(NamedTuple):
    """Some of the edges, and the run of colours that is shared out among them."""

    edges: NDArray[np.bool_]
    first: int
    colours: int


def _blank(request: EdgesGenerateRequest) -> Puzzle:
    return Puzzle(*sizes.sides(request.size), [], [])


def _edges(board: Puzzle) -> tuple[Ints, Ints, Ints]:
    """Each edge's square, its side of that square, and the square beyond."""
    square, side = np.nonzero(board.neighbours > np.arange(board.size)[:, None])
    return square, side, board.neighbours[square, side]


def _paints(request: EdgesGenerateRequest) -> tuple[_Paints, _Paints]:
    """For the rim, and for the rest."""
    board = _blank(request)
    square, _, beside = _edges(board)
    along_rim = board.on_rim[square] & board.on_rim[beside]
    # In Eternity II's proportions, which leave about one solution.
    colours = request.colours or max(3, round(sqrt(board.size) * 22 / 16))
    rim = round(colours * 5 / 22) if request.rim_colours is None else request.rim_colours
    if rim >= colours:
        raise BadInput("too-many-rim-colours", "rim-colours", most=colours - 1)
    rim = 0 if along_rim.all() else rim
    along_rim &= rim > 0
    paints = _Paints(along_rim, 1, rim), _Paints(~along_rim, rim + 1, colours - rim)
    for edges, _first, count in paints:
        if edges.sum() < count:
            raise BadInput(
                "too-many-colours-for-edges",
                "colours",
                colours=colours,
                count=count,
                edges=edges.sum(),
            )
    return paints


def _painted(request: EdgesGenerateRequest, rng: np.random.Generator) -> Ints:
    """[square, side], with each colour on about as many edges as the others of its kind."""
    board = _blank(request)
    square, side, beside = _edges(board)
    paint = np.zeros(len(square), np.int64)
    for edges, first, count in _paints(request):
        paint[edges] = first + rng.permutation(edges.sum()) % max(count, 1)
    sides = np.full((board.size, 4), GREY)
    sides[square, side] = sides[beside, side ^ 2] = paint
    return sides
