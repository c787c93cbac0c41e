"""The files of `pack-generate`. Apart from `cards`, so that no other job loads ReportLab."""

from puzzlebus.messages.packing import MAX_CARDS, PackGenerateRequest, PackPuzzle
from puzzlebus.runtime.work import Context, Data
from puzzlebus_tiling.packing import making


def of_puzzles(request: PackGenerateRequest, result: Data, _: str, __: Context) -> bytes:
    from puzzlebus_tiling.packing import cards

    cover = making.cover_of(request)
    puzzles = [PackPuzzle(**puzzle) for puzzle in result["puzzles"][:MAX_CARDS]]
    if request.all:
        from puzzlebus_tiling.packing import filling

        puzzles = [
            making.with_solution(puzzle, cover, filling.with_pieces_of(cover, puzzle))
            for puzzle in puzzles
        ]
    return cards.render(request, cover.board, list(cover.shapes), puzzles)
