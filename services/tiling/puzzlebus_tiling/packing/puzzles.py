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
            raise BadInput("pieces: a BurrTools file has its own, so leave them out")
        puzzle = burrtools.read(board, problem)
    elif problem is not None:
        raise BadInput("problem: only a BurrTools file has several")
    else:
        puzzle = reading.puzzle(board, pieces)
    if gaps:
        return puzzle._replace(board=puzzle.board._replace(optional=puzzle.board.cells))
    return puzzle


def checked(board: str, pieces: str, problem: int | None, gaps: bool) -> Puzzle:
    puzzle = given(board, pieces, problem, gaps)
    _check_volumes(puzzle, is_the_whole_box=pieces == SETS[0] and not xmpuzzle.is_one(board))
    return puzzle


def face_up(puzzle: Puzzle) -> Puzzle:
    if puzzle.board.size[2] > 1:
        raise BadInput("no-flip: pieces can be kept face up only on a board of one layer")
    return puzzle._replace(flips=False)


def _check_volumes(puzzle: Puzzle, is_the_whole_box: bool) -> None:
    (least, most), board = puzzle.volumes, puzzle.board
    cells, required = len(board.cells), len(board.cells) - len(board.optional)
    if least <= cells and required <= most:
        return
    cubes = f"{least:,}" if least == most else f"{least:,} to {most:,}"
    fault = f"the pieces have {cubes} cubes, but the board has {cells:,} cells"
    if board.optional and least <= cells:
        fault += f", of which {required:,} must be filled"
    if least == prod(board.size) - cells:
        fault += f" and {least:,} blocked ones. Perhaps its # and . are exchanged"
    fault = puzzle.with_doubts(fault)
    if is_the_whole_box:
        raise BadInput(f"{fault}; name the pieces to use, or generate puzzles for it")
    if most < required:
        raise BadInput(f"{fault}. To leave some cells empty, allow gaps", suggests="gaps")
    raise BadInput(fault)
