"""A whole cube as its builder sees it: from the front, a little above and to the right.

A point on it is (across, up, back), each from 0 to 3. A picture's `size` is its width and height.
"""

import math
from collections.abc import Iterator
from itertools import pairwise, product

from puzzlebus.colours import SHORT_NAMES
from puzzlebus_image.files.drawing import BLACK, WHITE, Pen, Point, Rgb

Cubie = tuple[int, int, int]

_DEPTH = 0.4
"""How far the top and the side lean back, as a share of the front."""
_LINE, _ARROW, _HEAD = 0.012, 0.065, 0.2
_FAINT = (0.5, 0.5, 0.5)
_SHADED, _SHADED_PLAIN = (0.78, 0.72, 0.95), (0.75, 0.75, 0.75)
"""Lilac is no sticker's colour."""

_LABELS = (0.355, 0.29, 0.2), (0.495, 0.8, 0.2), (0.87, 0.45, 0.15)
"""In black and white, where each face's name is, and how high."""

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
        for colour, (x, y, height) in zip(colours, _LABELS if pen.is_plain else (), strict=False):
            pen.patch(x - 1.05 * height, y - 0.2 * height, 2.1 * height, height, WHITE)
            pen.text(x, y, SHORT_NAMES[colour], height, bold=True, centred=True)

    pen.stamp(f"grip{colours}{is_solved:d}", draw, x, y, size)


def turn(pen: Pen, x: float, y: float, size: float, move: str) -> None:
    """The layer is shaded, and an arrow shows where it goes. A half turn has two heads."""
    face, amount = move[0], move[1:]

    def draw() -> None:
        (axis, layer), clockwise = _ARROWS[face]
        shade = _SHADED_PLAIN if pen.is_plain else _SHADED
        for _, cubie, corners in _stickers():
            pen.polygon(corners, shade if cubie[axis] == layer else WHITE, _LINE, _FAINT)
        points = [_at(*point) for point in clockwise]
        _arrow(pen, points[::-1] if amount == "'" else points, heads=2 if amount == "2" else 1)

    pen.stamp(f"turn{face}{len(amount)}{amount == '2':d}", draw, x, y, size)


def _arrow(pen: Pen, points: list[Point], heads: int) -> None:
    (from_x, from_y), (x, y) = points[-2:]
    angle = math.atan2(y - from_y, x - from_x)
    dx, dy = _HEAD * math.cos(angle), _HEAD * math.sin(angle)
    pen.canvas.setStrokeColorRGB(*BLACK)
    pen.canvas.setLineWidth(_ARROW)
    pen.canvas.setLineCap(1)
    pen.canvas.lines([(*a, *b) for a, b in pairwise(points)])
    for head in range(heads):
        bx, by = x - (head + 0.55) * dx, y - (head + 0.55) * dy
        wings = (bx - 0.6 * dy, by + 0.6 * dx), (bx + 0.6 * dy, by - 0.6 * dx)
        pen.polygon([(bx + dx, by + dy), *wings], BLACK, _LINE)
