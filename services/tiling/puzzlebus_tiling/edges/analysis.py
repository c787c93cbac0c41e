"""`read-edges` and `edges-analyse`: a puzzle's pieces and colours, listed and counted."""

from collections import Counter

from puzzlebus.messages.edges import EdgesAnalyseRequest, EdgesAnalysis, EdgesPieces, ReadEdges
from puzzlebus.runtime.work import Context, Done
from puzzlebus_tiling.edges import faults, reading
from puzzlebus_tiling.edges.puzzle import GREY, Piece

KINDS = (
    "all different",
    "two alike side by side",
    "opposite sides alike",
    "three alike",
    "four alike",
)


def _kind(piece: Piece) -> str:
    most = max(map(piece.count, piece))
    if most == 2:
        return KINDS[2] if piece[0] == piece[2] or piece[1] == piece[3] else KINDS[1]
    return KINDS[0] if most == 1 else KINDS[most]


def read(call: ReadEdges, _: Context) -> EdgesPieces:
    puzzle = reading.piece_file(call.input, call.sides, call.match).puzzle
    return EdgesPieces(
        width=puzzle.width,
        height=puzzle.height,
        pieces=puzzle.pieces,
        ids=puzzle.ids,
        colour_names=puzzle.colour_names,
        halves=puzzle.has_halves or None,
    )


def check(request: EdgesAnalyseRequest, _: Context) -> None:
    reading.piece_file(request.input, request.sides, request.match)


def analyse(request: EdgesAnalyseRequest, _: Context) -> Done:
    puzzle, sides, _lines = reading.piece_file(request.input, request.sides, request.match)
    places = Counter(map(faults.place, puzzle.pieces))
    colours = Counter(colour for piece in puzzle.pieces for colour in piece)
    along_rim = Counter(colour for link in faults.ring(puzzle) for colour in link)
    kinds = Counter(_kind(piece) for piece in puzzle.pieces if GREY not in piece)
    twins: dict[Piece, list[int]] = {}
    for number, piece in zip(puzzle.ids, puzzle.pieces, strict=True):
        twins.setdefault(min(faults.turnings(piece)), []).append(number)
    analysis = EdgesAnalysis(
        width=puzzle.width,
        height=puzzle.height,
        sides=sides,
        corner_pieces=places["corner"],
        rim_pieces=len(puzzle.pieces) - places["corner"] - places["inner"],
        inner_pieces=places["inner"],
        colours={str(colour): colours[colour] for colour in sorted(colours)},
        rim_colours=[c for c in sorted(colours) if along_rim[c] == colours[c]],
        kinds={kind: kinds[kind] for kind in KINDS},
        duplicates=[group for group in twins.values() if len(group) > 1],
        symmetric=sorted(
            n for piece, group in twins.items() for n in group if piece[:2] == piece[2:]
        ),
        faults=list(map(str, faults.find(puzzle))),
        colour_names=puzzle.colour_names,
        halves=puzzle.has_halves or None,
    )
    return Done(analysis)
