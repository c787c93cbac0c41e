"""`read-packing` and `pack-export`: puzzles on their way from BurrTools, and to it."""

import gzip

from puzzlebus import xmpuzzle
from puzzlebus.messages.packing import PackExport, PackExportRequest, PackingRead, ReadPacking
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Context, Data, Done
from puzzlebus.sentences import noted
from puzzlebus_tiling.packing import puzzles
from puzzlebus_tiling.packing.shapes import Puzzle


def read(call: ReadPacking, _: Context) -> PackingRead:
    from puzzlebus_tiling.packing import burrtools

    problems = burrtools.problem_names(call.input) if xmpuzzle.is_one(call.input) else []
    try:
        puzzle = puzzles.given(call.input, call.pieces, call.problem)
    except Problem as fault:  # Another of the file's problems may be sound.
        raise fault.adding(problems=problems) from None
    return PackingRead(
        problems=problems,
        cells=list(puzzle.board.cells),
        optional=list(puzzle.board.optional),
        shapes=list(puzzle.shapes),
    )


def _puzzle(request: PackExportRequest) -> Puzzle:
    return puzzles.checked(request.input, request.pieces, request.problem, request.gaps)


def check(request: PackExportRequest, _: Context) -> None:
    _puzzle(request)


def export(request: PackExportRequest, _: Context) -> Done:
    from puzzlebus_tiling.packing import burrtools

    puzzle = _puzzle(request)
    return Done(PackExport(xml=burrtools.written(puzzle), **noted(puzzle.notes)))


def file(_: PackExportRequest, result: Data, __: str, ___: Context) -> bytes:
    return gzip.compress(result["xml"].encode(), mtime=0)
