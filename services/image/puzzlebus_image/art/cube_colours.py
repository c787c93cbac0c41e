"""Recognises pictures that are already drawn in cube colours, or very nearly."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.messages._colours import PALETTES
from puzzlebus_image import planes
from puzzlebus_image.palette import Bytes, Palette, nearest

NEAR = 80
"""The furthest that a pixel may lie from a cube colour, in RGB."""
SPREAD = 16
"""The most that the pixels of one colour may vary. A photograph in warm colours varies more."""
LOGO_PIXELS, LOGO_EDGES = 150 * 150, 0.03
"""Art this large with so few changes of colour is a logo, and nobody wants it pixel for pixel."""


class PixelArt(NamedTuple):
    stickers: Bytes
    enlarged: int = 1

    @property
    def is_logo(self) -> bool:
        changes = [np.count_nonzero(np.diff(self.stickers, axis=axis)) for axis in (0, 1)]
        return (
            self.stickers.size > LOGO_PIXELS and int(sum(changes)) < LOGO_EDGES * self.stickers.size
        )


def recognise(image: Image.Image, own: Palette) -> PixelArt | None:
    glimpse = image.resize((48, 48), Image.Resampling.NEAREST)
    if _shades(glimpse, own) is None or (stickers := read(image, own)) is None:
        return None
    factor = _enlargement(stickers)
    return PixelArt(stickers[::factor, ::factor].copy(), factor)


def read(image: Image.Image, own: Palette) -> Bytes | None:
    """A sticker for each pixel, if each is a cube colour."""
    shades = _shades(image, own)
    if shades is None:
        return None
    colour_of = np.zeros((256, 256, 256), np.uint8)
    colour_of[tuple(shades[0].T)] = shades[1]
    return planes.looked_up(image, colour_of)


def meant(shades: Bytes, own: Palette) -> Bytes | None:
    """The cube colour that each shade stands for, if every one is near to one."""
    match = _match(shades, own)
    return None if match is None else (match % 6).astype(np.uint8)


def _match(shades: Bytes, own: Palette) -> planes.Labels | None:
    """Each shade's place among the colours of the user's palette and of the presets, in turn."""
    known = np.vstack([own.rgb, *(Palette(preset).rgb for preset in PALETTES.values())])
    match = nearest(shades.astype(np.float32), known.astype(np.float32))
    return None if np.linalg.norm(shades.astype(int) - known[match], axis=1).max() > NEAR else match


def _shades(image: Image.Image, own: Palette) -> tuple[Bytes, Bytes] | None:
    """The picture's distinct pixels, and the cube colour of each."""
    counted = image.getcolors(2**17)
    if counted is None:
        return None
    counts, shades = (np.array(column) for column in zip(*counted, strict=True))
    if (match := _match(shades, own)) is None:
        return None
    used = np.unique(match)
    for mine in (match == reference for reference in used):
        mean = np.average(shades[mine], axis=0, weights=counts[mine])
        variance = np.average((shades[mine] - mean) ** 2, axis=0, weights=counts[mine]).max()
        # In a single colour, any shading at all is the picture: a pale photograph, say.
        if variance > (SPREAD**2 if len(set(used % 6)) > 1 else 1):
            return None
    return shades.astype(np.uint8), (match % 6).astype(np.uint8)


def _enlargement(stickers: Bytes) -> int:
    """The largest factor that divides every change of colour, and leaves at least one cube."""
    cuts = [1 + np.flatnonzero(np.diff(stickers, axis=a).any(axis=1 - a)) for a in (0, 1)]
    common = int(np.gcd.reduce(np.concatenate([*cuts, stickers.shape])))
    largest = min(common, max(1, min(stickers.shape) // 3))
    return next(factor for factor in range(largest, 0, -1) if common % factor == 0)
