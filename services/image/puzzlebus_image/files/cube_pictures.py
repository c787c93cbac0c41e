"""A whole cube as its builder sees it: from the front, a little above and to the right.

A point on it is (across, up, back), each from 0 to 3. A picture's `size` is its width and height.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product

from puzzlebus.geometry import F, R, U
from puzzlebus_image.files import symbols
from puzzlebus_image.files.drawing import BLACK, WHITE, Pen, Point, Rgb

Cubie = tuple[int, int, int]

_DEPTH = 0.4
"""How far the top and the side lean back, as a share of the front."""
_LINE, _ARROW, _HEAD = 0.012, 0.065, 0.2
_FAINT = (0.5, 0.5, 0.5)
_SHADED, _SHADED_PLAIN = (0.78, 0.72, 0.95), (0.75, 0.75, 0.75)
"""Lilac is no sticker's colour."""

_LABELS = (0.355, 0.355, 0.4), (0.5, 0.86, 0.36), (0.86, 0.5, 0.28)
"""In black and white, or with symbols: the middle of each face's mark, and its width."""
_FADED = 0.25
"""How much of its colour a sticker keeps, outside the layer that turns."""

_ARC = [math.radians(degrees) for degrees in range(215, -36, -10)]
# For each face: its layer as (axis, index), and the points of its clockwise arrow.
_ARROWS: dict[str, tuple[tuple[int, int], list[tuple[float, float, float]]]] = {
    "R": ((0, 2), [(2.5, 0.2, 0), (2.5, 2.6, 0)]),
    "L": ((0, 0), [(0.5, 2.8, 0), (0.5, 0.4, 0)]),
    "U": ((1, 2), [(2.8, 2.5, 0), (0.4, 2.5, 0)]),
    "D": ((1, 0), [(0.2, 0.5, 0), (2.6, 0.5, 0)]),
    "F": ((2, 0), [(1.5 + math.cos(angle), 1.5 + math.sin(angle), 0) for angle in _ARC]),
    # Round the outside, for it would hide its layer.
    "B": ((2, 2), [(3.2, 0.7, 3), (3.2, 3.2, 3), (0.4, 3.2, 3)]),
}


def _at(across: float, up: float, back: float) -> Point:
    side = 3 * (1 + _DEPTH)
    return (across + _DEPTH * back) / side, (up + _DEPTH * back) / side


def _stickers() -> Iterator[tuple[int, Cubie, list[Point]]]:
    """Each with its face: 0 is the front, 1 the top and 2 the right."""
    square = ((0, 0), (1, 0), (1, 1), (0, 1))
    for a, b in product(range(3), repeat=2):
        yield 0, (a, b, 0), [_at(a + i, b + j, 0) for i, j in square]
        yield 1, (a, 2, b), [_at(a + i, 3, b + j) for i, j in square]
        yield 2, (2, a, b), [_at(3, a + i, b + j) for i, j in square]


def grip(pen: Pen, x: float, y: float, size: float, colours: str, is_solved: bool = True) -> None:
    """`colours` are the front's, the top's and the right's. Unless solved, only centres have them."""

    def draw() -> None:
        for face, cubie, corners in _stickers():
            is_shown = is_solved or cubie.count(1) == 2
            blank: Rgb = (0.88, 0.88, 0.88)
            pen.polygon(corners, pen.sticker_inks(colours[face])[0] if is_shown else blank, _LINE)
        labels = _LABELS if pen.is_plain or pen.has_symbols else ()
        for colour, (x, y, width) in zip(colours, labels, strict=False):
            height, (fill, ink) = (
                (0.7 if pen.has_symbols else 0.5) * width,
                pen.sticker_inks(colour),
            )
            across = height if pen.has_symbols else width
            pen.patch(x - across / 2, y - height / 2, across, height, fill)
            pen.mark(x, y, 0.9 * width, colour, ink)

    pen.stamp(f"grip{colours}{is_solved:d}", draw, x, y, size)


def turn(pen: Pen, x: float, y: float, size: float, move: str) -> None:
    """The layer is shaded, and an arrow shows where it goes. A half turn has two heads."""
    face, amount = move[0], move[1:]

    def draw() -> None:
        (axis, layer), _ = _ARROWS[face]
        shade = _SHADED_PLAIN if pen.is_plain else _SHADED
        for _, cubie, corners in _stickers():
            pen.polygon(corners, shade if cubie[axis] == layer else WHITE, _LINE, _FAINT)
        _arrow(pen, move)

    pen.stamp(f"turn{face}{len(amount)}{amount == '2':d}", draw, x, y, size)


def coloured(pen: Pen, x: float, y: float, size: float, stickers: str, move: str = "") -> None:
    """The cube as it is, from its 54 stickers. With a move, its layer stands out under an arrow."""
    axis, layer = _ARROWS[move[0]][0] if move else (0, None)
    pen.canvas.saveState()
    pen.canvas.transform(size, 0, 0, size, x, y)
    pen.canvas.setLineWidth(_LINE)
    pen.canvas.setLineJoin(1)
    for facelet, cubie, outline, middle in _facelets():
        letter, is_faded = stickers[facelet], bool(move) and cubie[axis] != layer
        fill, ink = pen.sticker_inks(letter)
        if move and pen.is_plain:
            fill = WHITE if is_faded else _SHADED_PLAIN
        elif is_faded:
            fill = _faded(fill)
        edge = _FAINT[0] if is_faded else 0
        red, green, blue = fill
        pen.canvas.addLiteral(f"{red:.2f} {green:.2f} {blue:.2f} rg {edge} G {outline} B")
        if not move and pen.has_symbols:
            pen.symbol(middle.real, middle.imag, 0.16 if facelet // 9 == F else 0.075, letter, ink)
    pen.canvas.restoreState()
    if move:

        def draw() -> None:
            _arrow(pen, move, WHITE, halo=0.04)
            _arrow(pen, move)

        pen.stamp(f"arrow{move[0]}{len(move)}{move[1:] == '2':d}", draw, x, y, size)


def _faded(colour: Rgb) -> Rgb:
    """Towards grey, so that a white layer stands out too."""
    red, green, blue = (_FADED * part + (1 - _FADED) * 0.82 for part in colour)
    return red, green, blue


@cache
def _facelets() -> list[tuple[int, Cubie, str, complex]]:
    """Those that can be seen, each with its outline and its middle."""
    facelets = []
    for face, (across, up, back), corners in _stickers():
        on_front, on_top, on_right = (
            3 * (2 - up) + across,
            3 * (2 - back) + across,
            3 * (2 - up) + back,
        )
        facelet = (9 * F + on_front, 9 * U + on_top, 9 * R + on_right)[face]
        points = [complex(*corner) for corner in corners]
        facelets.append((facelet, (across, up, back), symbols.loop(points), sum(points) / 4))
    return facelets


def _arrow(pen: Pen, move: str, ink: Rgb = BLACK, halo: float = 0) -> None:
    points = [_at(*point) for point in _ARROWS[move[0]][1]][:: -1 if move[1:] == "'" else 1]
    (from_x, from_y), (x, y) = points[-2:]
    angle = math.atan2(y - from_y, x - from_x)
    dx, dy = _HEAD * math.cos(angle), _HEAD * math.sin(angle)
    pen.canvas.setStrokeColorRGB(*ink)
    pen.canvas.setLineWidth(_ARROW + halo)
    pen.canvas.setLineCap(1)
    pen.canvas.lines([(*a, *b) for a, b in pairwise(points)])
    for head in range(2 if move[1:] == "2" else 1):
        bx, by = x - (head + 0.55) * dx, y - (head + 0.55) * dy
        wings = (bx - 0.6 * dy, by + 0.6 * dx), (bx + 0.6 * dy, by - 0.6 * dx)
        pen.polygon([(bx + dx, by + dy), *wings], ink, _LINE + halo, ink)
