"""The puzzle that a request means, and why its pieces and its board do not go together."""

from math import prod

from puzzlebus import xmpuzzle
from puzzlebus.messages.packing import SETS
from puzzlebus.runtime.problems import BadInput
from puzzlebus_tiling.packing import reading
from puzzlebus_tiling.packing.shapes import Puzzle


def given(board: str, pieces: str, problem: int | None = None, gaps: bool = False) -> Puzzle:
    if xmpuzzle.is_one(board):
        from puzzlebus_tiling.packing import burrtools

        if pieces != SETS[0]:
            raise BadInput("burrtools-has-pieces", "pieces")
        puzzle = burrtools.read(board, problem)
    elif problem is not None:
        raise BadInput("problem-needs-burrtools", "problem")
    else:
        puzzle = Puzzle(reading.board(board), reading.pieces(pieces))
    if gaps:
        return puzzle._replace(board=puzzle.board._replace(optional=puzzle.board.cells))
    return puzzle


def checked(board: str, pieces: str, problem: int | None, gaps: bool) -> Puzzle:
    puzzle = given(board, pieces, problem, gaps)
    _check_volumes(puzzle, is_the_whole_box=pieces == SETS[0] and not xmpuzzle.is_one(board))
    return puzzle


def face_up(puzzle: Puzzle) -> Puzzle:
    if puzzle.board.size[2] > 1:
        raise BadInput("no-flip-needs-one-layer", "no-flip")
    return puzzle._replace(flips=False)


def _check_volumes(puzzle: Puzzle, is_the_whole_box: bool) -> None:
    (least, most), board = puzzle.volumes, puzzle.board
    cells, required = len(board.cells), len(board.cells) - len(board.optional)
    if least <= cells and required <= most:
        return
    fault = BadInput(
        "volumes",
        least=least,
        most=most if most != least else None,
        cells=cells,
        required=required if board.optional and least <= cells else None,
        blocked=least if least == prod(board.size) - cells else None,
    )
    if is_the_whole_box:
        raise fault.quoted_in("name-the-pieces")
    raise fault.quoted_in("allow-gaps").adding(suggests="gaps") if most < required else fault
