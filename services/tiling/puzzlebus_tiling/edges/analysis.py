"""What can be told of a puzzle without a search."""

from collections import Counter

from puzzlebus.messages._edges import EdgesAnalysis, Sides
from puzzlebus_tiling.edges.puzzle import GREY, Piece, Puzzle

KINDS = (
    "all different",
    "two alike side by side",
    "opposite sides alike",
    "three alike",
    "four alike",
)


def _turnings(piece: Piece) -> list[Piece]:
    return [piece[turn:] + piece[:turn] for turn in range(4)]


def _outline(sides: Piece) -> Piece:
    return min(_turnings(tuple(int(colour != GREY) for colour in sides)))


_OUTLINES: dict[Piece, str] = {(1, 1, 1, 1): "inner", (0, 1, 1, 1): "rim", (0, 0, 1, 1): "corner"}
_OUTLINES |= {(0, 1, 0, 1): "grey on opposite sides", (0, 0, 0, 1): "grey on three sides"}


def place(piece: Piece) -> str:
    return _OUTLINES.get(_outline(piece), "all grey")


def _kind(piece: Piece) -> str:
    most = max(map(piece.count, piece))
    opposite = piece[0] == piece[2] or piece[1] == piece[3]
    return KINDS[most if most > 2 else 0 if most == 1 else 1 + opposite]


def _ring(puzzle: Puzzle) -> list[tuple[int, int]]:
    """Each corner and rim piece's two colours along the rim, clockwise."""
    return [
        (turned[3], turned[1] or turned[2])
        for piece in puzzle.pieces
        if place(piece) in ("corner", "rim")
        for turned in _turnings(piece)
        if turned[0] == GREY != turned[3]
    ]


def faults(puzzle: Puzzle) -> list[str]:
    has = Counter(map(place, puzzle.pieces))
    needs = Counter(place(tuple(sides + 1)) for sides in puzzle.neighbours)
    found = [
        f"it needs {needs[kind]} pieces of the kind '{kind}', and has {has[kind]}"
        for kind in has | needs
        if has[kind] != needs[kind]
    ]
    sides = Counter(colour for piece in puzzle.pieces for colour in piece if colour != GREY)
    found += [f"colour {c} occurs an odd number of times ({n})" for c, n in sides.items() if n % 2]
    ring = _ring(puzzle)
    before, after = Counter(a for a, _ in ring), Counter(b for _, b in ring)
    found += [
        f"the rim cannot close: colour {c} starts {before[c]} of its pieces and ends {after[c]}"
        for c in before | after
        if before[c] != after[c]
    ]
    joined = set(ring[0] if ring else ())
    for _ in before:
        joined.update(*(link for link in ring if joined.intersection(link)))
    if before.keys() - joined:
        found.append("the rim cannot close: its pieces' colours make separate rings")
    return found


def analyse(puzzle: Puzzle, sides: Sides) -> EdgesAnalysis:
    places = Counter(map(place, puzzle.pieces))
    colours = Counter(colour for piece in puzzle.pieces for colour in piece)
    along_rim = Counter(colour for link in _ring(puzzle) for colour in link)
    kinds = Counter(_kind(piece) for piece in puzzle.pieces if GREY not in piece)
    twins: dict[Piece, list[int]] = {}
    for number, piece in zip(puzzle.ids, puzzle.pieces, strict=True):
        twins.setdefault(min(_turnings(piece)), []).append(number)
    return EdgesAnalysis(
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
        faults=faults(puzzle),
    )
