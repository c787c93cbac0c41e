"""A subject's outline as loops of points, for the studio to draw."""

from collections import defaultdict

import numpy as np
from PIL import Image

from puzzlebus_image import boxes
from puzzlebus_image.boxes import Point

PIXELS = 30_000
LEAST_LOOP, MOST_POINTS = 12, 3000


def loops(matte: Image.Image) -> list[list[Point]]:
    """The longest first, in fractions of the picture."""
    width, height = boxes.size_with(matte.size, PIXELS)
    inside = np.pad(np.asarray(matte.resize((width, height), Image.Resampling.BOX)) > 127, 1)
    # Each side of a pixel that lies on the outline is a step, clockwise, from corner to corner.
    steps: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    corners = (0, 0), (1, 0), (1, 1), (0, 1), (0, 0)
    beyond = inside[:-2, 1:-1], inside[1:-1, 2:], inside[2:, 1:-1], inside[1:-1, :-2]
    for (x0, y0), (x1, y1), neighbour in zip(corners, corners[1:], beyond, strict=False):
        for y, x in np.argwhere(inside[1:-1, 1:-1] & ~neighbour).tolist():
            steps[x + x0, y + y0].append((x + x1, y + y1))
    found = []
    for start in list(steps):
        loop, at = [], start
        while steps[at]:
            loop.append(at := steps[at].pop())
        if len(loop) >= LEAST_LOOP:
            found.append(loop)
    stride = max(3, sum(map(len, found)) // MOST_POINTS)
    return [
        [(round(x / width, 3), round(y / height, 3)) for x, y in loop[::stride]]
        for loop in sorted(found, key=len, reverse=True)
        if len(loop) > 2 * stride
    ]
