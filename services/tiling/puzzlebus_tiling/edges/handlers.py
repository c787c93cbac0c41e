"""Analysing and making puzzles, and the files of every edge-matching job."""

from math import sqrt

import numpy as np

from puzzlebus.messages._edges import (
    EdgesAnalyseRequest,
    EdgesGenerateRequest,
    EdgesPuzzle,
    EdgesRequest,
    board_text,
)
from puzzlebus.runtime.problems import BadInput, NotFound
from puzzlebus.runtime.work import Context, Data, Done
from puzzlebus_tiling.edges import analysis, output, reading, scorer
from puzzlebus_tiling.edges.puzzle import GREY, Ints, Puzzle


def analyse(request: EdgesAnalyseRequest, _: Context) -> Done:
    file = reading.piece_file(request.input, request.sides)
    return Done(analysis.analyse(file.puzzle, file.sides))


def generate(request: EdgesGenerateRequest, _: Context) -> Done:
    width, height = map(int, request.size.split("x"))
    rng = np.random.default_rng(request.seed)
    squares = _painted(Puzzle(width, height, [], []), request, rng)
    # The least turning puts grey first, which also tells a reader the order of the sides.
    least = [min((tuple(np.roll(square, -t).tolist()), t) for t in range(4)) for square in squares]
    by_piece = sorted(range(len(least)), key=lambda square: (least[square][0], rng.random()))
    lines = [f"{width} {height}", *(" ".join(map(str, least[square][0])) for square in by_piece)]
    text = "\n".join(lines) + "\n"
    tiles = 4 * np.argsort(by_piece) + [turns for _, turns in least]
    solution = output.result(reading.piece_file(text, "nesw").puzzle, tiles.tolist(), by_piece, 0)
    assert solution.solved and solution.board
    return Done(EdgesPuzzle(input=text, solution=solution.board))


def _painted(board: Puzzle, request: EdgesGenerateRequest, rng: np.random.Generator) -> Ints:
    """[square, side], with each colour on about as many edges as the others of its kind."""
    square, side = np.nonzero(board.neighbours > np.arange(board.size)[:, None])
    beside = board.neighbours[square, side]
    along_rim = board.on_rim[square] & board.on_rim[beside]
    # In Eternity II's proportions, which leave about one solution.
    colours = request.colours or max(3, round(sqrt(board.size) * 22 / 16))
    rim = round(colours * 5 / 22) if request.rim_colours is None else request.rim_colours
    if rim >= colours:
        raise BadInput(f"rim-colours: of {colours} colours, at most {colours - 1} are for the rim")
    rim = 0 if along_rim.all() else rim
    along_rim &= rim > 0
    paint = np.zeros(len(square), np.int64)
    for edges, first, count in ((along_rim, 1, rim), (~along_rim, rim + 1, colours - rim)):
        if edges.sum() < count:
            raise BadInput(
                f"colours: {colours} are too many; {count} of them would be for {edges.sum()} edges"
            )
        paint[edges] = first + rng.permutation(edges.sum()) % max(count, 1)
    sides = np.full((board.size, 4), GREY)
    sides[square, side] = sides[beside, side ^ 2] = paint
    return sides


def board_file(_: EdgesRequest, result: Data, name: str, __: Context) -> bytes:
    if not result["board"]:
        raise NotFound(f"no board was found, so there is no {name}")
    if name == "board.png":
        return output.picture(result["colours"])
    facts = f"{result['score']} of {result['edges']} edges match.\n{result['link'] or ''}\n"
    return (board_text(result["board"]) + facts).encode()


def puzzle_file(_: EdgesGenerateRequest, result: Data, name: str, __: Context) -> bytes:
    if name == "solution.png":
        pieces = reading.piece_file(result["input"], "nesw").puzzle.pieces
        return output.picture(scorer.laid_out(dict(enumerate(pieces, 1)), result["solution"]))
    return str(result["input"] if name == "pieces.txt" else board_text(result["solution"])).encode()
