"""What makes a puzzle impossible, as far as that can be told without a search."""

from collections import Counter

from puzzlebus.sentences import Message, message
from puzzlebus_tiling.edges.halves import other_half
from puzzlebus_tiling.edges.puzzle import GREY, Piece, Puzzle

_PLACES: dict[Piece, str] = {
    (1, 1, 1, 1): "inner",
    (0, 1, 1, 1): "rim",
    (0, 0, 1, 1): "corner",
    (0, 1, 0, 1): "grey on opposite sides",
    (0, 0, 0, 1): "grey on three sides",
    (0, 0, 0, 0): "all grey",
}


def turnings(piece: Piece) -> list[Piece]:
    return [piece[turn:] + piece[:turn] for turn in range(4)]


def place(piece: Piece) -> str:
    outline = tuple(int(colour != GREY) for colour in piece)
    return _PLACES[min(turnings(outline))]


def place_of_square(puzzle: Puzzle, square: int) -> str:
    return place(tuple(puzzle.neighbours[square] + 1))  # Beyond the rim, -1 becomes GREY.


def ring(puzzle: Puzzle) -> list[tuple[int, int]]:
    """Each corner and rim piece's two colours along the rim, clockwise."""
    return [
        (turned[3], turned[1] or turned[2])
        for piece in puzzle.pieces
        if place(piece) in ("corner", "rim")
        for turned in turnings(piece)
        if turned[0] == GREY != turned[3]
    ]


def find(puzzle: Puzzle) -> list[Message]:
    if puzzle.has_halves:  # Any half may face outwards.
        return []
    has = Counter(map(place, puzzle.pieces))
    needs = Counter(place_of_square(puzzle, square) for square in range(puzzle.size))
    found = [
        message("pieces-of-a-kind", needed=needs[kind], kind=kind, count=has[kind])
        for kind in has | needs
        if has[kind] != needs[kind]
    ]
    sides = Counter(colour for piece in puzzle.pieces for colour in piece if colour != GREY)
    name = puzzle.colour_name
    found += [message("odd-colour", colour=name(c), count=n) for c, n in sides.items() if n % 2]
    links = ring(puzzle)
    before, after = Counter(a for a, _ in links), Counter(b for _, b in links)
    found += [
        message("rim-colour", colour=name(c), starts=before[c], ends=after[c])
        for c in before | after
        if before[c] != after[c]
    ]
    joined = set(links[0] if links else ())
    for _ in before:  # Each pass joins another colour, until no more can be.
        joined.update(*(link for link in links if joined.intersection(link)))
    if before.keys() - joined:
        found.append(message("separate-rings"))
    return found


def lone_halves(puzzle: Puzzle) -> list[Message]:
    """They can only face outwards, and are more likely to be mistyped."""
    names = (puzzle.colour_names or []) if puzzle.has_halves else []
    lone = [
        name for half, name in enumerate(names) if half and name and not names[other_half(half)]
    ]
    return [message("lone-halves", halves=lone)] if lone else []
