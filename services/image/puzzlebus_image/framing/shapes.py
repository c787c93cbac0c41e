"""Walls that are not rectangles: which cubes a shape has, and where its picture lies on them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.runtime.problems import BadInput
from puzzlebus_image import boxes, planes
from puzzlebus_image.boxes import Box
from puzzlebus_image.framing import made, placing
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.layout import Layout, cells
from puzzlebus_image.planes import Mask

BUILT_IN = {"circle": 1, "heart": 0.9}
"""Each with its height over its width."""
HEAD_ROOM: dict[str, Box] = {"circle": (0.1, 0.06, 0.9, 0.96), "heart": (0.14, 0.15, 0.86, 0.9)}
"""For a photograph's subject, which is rounded at its corners anyway."""
FAINTEST = 8
"""Of 255. Editors leave fainter pixels around a shape, which nobody can see."""
SUBJECT_S_SHARE = 0.15
"""Of a cube. Following every stray hair would make a ragged wall."""


def built_in(shape: str, within: Layout) -> Layout:
    """As large as that box allows, in its own proportions."""
    columns = max(1, min(within.columns, round(within.rows / BUILT_IN[shape])))
    rows = max(1, min(within.rows, round(columns * BUILT_IN[shape])))
    ys, xs = (np.indices((3 * rows, 3 * columns)) + 0.5) / np.array([3 * rows, 3 * columns])[
        :, None, None
    ]
    inside = np.hypot(xs - 0.5, ys - 0.5) < 0.5 if shape == "circle" else _in_a_heart(xs, ys)
    return Layout.having(cells(inside).mean(axis=(2, 3)) >= 0.44)[0]


def _in_a_heart(xs: np.ndarray, ys: np.ndarray) -> Mask:
    """Two lobes, and straight sides down to a point."""
    out, down = abs(xs - 0.5), 0.9 * ys
    in_a_lobe = np.hypot(out - 0.235, down - 0.26) < 0.27
    return np.asarray(in_a_lobe | ((down > 0.26) & (out < np.minimum(0.43, 0.95 * (0.93 - down)))))


class Room(NamedTuple):
    """A rectangle of cubes inside a shape, to frame its picture for."""

    layout: Layout
    corner: tuple[int, int]
    """Its top left sticker."""


def rooms_in(layout: Layout) -> Iterator[Room]:
    """For each run of rows, the widest in the middle that has no gap."""
    on_both_sides = layout.exists & layout.exists[:, ::-1]
    halves = np.cumprod(on_both_sides[:, layout.columns // 2 :], axis=1).sum(axis=1)
    widths = np.maximum(0, 2 * halves - layout.columns % 2).tolist()
    for top in range(layout.rows):
        for rows, columns in enumerate(accumulate(widths[top:], min), 1):
            is_tallest = top + rows == layout.rows or widths[top + rows] < columns
            if columns and is_tallest:
                yield Room(Layout(columns, rows), (3 * ((layout.columns - columns) // 2), 3 * top))


def room_for(filling: Framed, shape: str, layout: Layout) -> Room:
    """`filling` is the picture on the shape's whole box."""
    side, subject = filling.side, filling.subject
    rooms = list(rooms_in(layout)) or [Room(layout.box, (0, 0))]
    if side.source.words:
        return max(rooms, key=partial(_legibility, side.source.words))
    if side.source.in_shape:
        return Room(layout.box, (0, 0))
    is_a_figure = side.art and side.art.drawing.ground() is not None and not side.options.crop
    was_drawn_for_it = side.source.own_layout == layout.box
    if side.treatment == "code" or (is_a_figure and not was_drawn_for_it):
        size = side.art.drawing.size if side.art else (1, 1)
        width, height = np.multiply(boxes.span(figure_of(filling) or boxes.WHOLE), size)
        return max(rooms, key=lambda r: min(r.layout.columns / width, r.layout.rows / height))
    if not subject or side.options.crop or placing.overflows(subject):
        return Room(layout.box, (0, 0))
    head_room = HEAD_ROOM[shape]
    across, down = (
        np.maximum(1, np.rint(np.multiply(boxes.span(head_room), layout[:2]))).astype(int).tolist()
    )
    top = min(round(3 * head_room[1] * layout.rows), 3 * (layout.rows - down))
    return Room(Layout(across, down), (3 * (layout.columns - across) // 2, top))


def _legibility(text: str, room: Room) -> tuple[float, int]:
    with suppress(BadInput):
        return made.words_in(room.layout, text).legibility, room.layout.cubes
    return 0, room.layout.cubes


def figure_of(framed: Framed) -> Box | None:
    """Around a logo. The shape itself gives it a margin."""
    art = framed.side.art
    if (
        not art
        or art.is_sprite
        or framed.side.options.crop
        or (ground := art.drawing.ground()) is None
    ):
        return None
    return boxes.box_of(figure) if (figure := art.drawing.labels != ground).any() else None


def following(shape: str, framed: Framed) -> Framed:
    """Without the cubes that the picture, or its subject, does not reach."""
    frame, outline = framed.frame, _outline(shape, framed)
    cover = cells(frame.border(np.asarray(frame.fit(outline, Image.Resampling.BOX)), 0))
    if framed.side.source.in_shape:  # Scaling makes its edge soft, and it must not grow by that.
        exists = cover.mean(axis=(2, 3)) >= 255 / 2
    elif shape == "picture":
        exists = cover.max(axis=(2, 3)) >= FAINTEST
    else:
        exists = cover.mean(axis=(2, 3)) >= 255 * SUBJECT_S_SHARE
    if not exists.any():
        raise BadInput("shape-is-empty", "shape")
    layout, (left, top) = Layout.having(exists)
    return framed._replace(frame=frame.moved(layout, -3 * left, -3 * top))


def _outline(shape: str, framed: Framed) -> Image.Image:
    """The whole picture in greys, from 0 where the wall has nothing."""
    side = framed.side
    if side.source.outline:
        return side.source.outline
    if shape == "picture":
        raise BadInput("shape-needs-transparency", "shape")
    if side.art and (ground := side.art.drawing.ground()) is not None:
        is_ground = side.art.drawing.labels == ground
        regions = planes.regions(is_ground)
        return Image.fromarray(~(is_ground & np.isin(regions, planes.rim(regions)))).convert("L")
    if side.treatment in ("photo", "styled") and (subject := framed.analysis.subject):
        return subject.matte
    raise BadInput("shape-needs-a-subject", "shape")
