"""Recognises pictures that are already drawn in cube colours, or very nearly."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.colours import PALETTES
from puzzlebus_image import planes
from puzzlebus_image.palette import Bytes, Palette, nearest
from puzzlebus_image.sources.art import likeness
from puzzlebus_image.sources.art.grid import SPRITE_PIXELS, cuts_in, is_busy

NEAR = 80
"""The furthest that a pixel may lie from a cube colour, in RGB."""
SPREAD = 16
"""The most that the pixels of one colour may vary. A photograph in warm colours varies more."""


class PixelArt(NamedTuple):
    stickers: Bytes
    enlarged: int = 1

    @property
    def is_logo(self) -> bool:
        return self.stickers.size > SPRITE_PIXELS and not is_busy(self.stickers)


def recognise(image: Image.Image, own: Palette) -> PixelArt | None:
    glimpse = image.resize((48, 48), Image.Resampling.NEAREST)
    if _shades(glimpse, own) is None or (stickers := read(image, own)) is None:
        return None
    factor = _enlargement(stickers)
    return PixelArt(stickers[::factor, ::factor].copy(), factor)


def read(image: Image.Image, own: Palette) -> Bytes | None:
    """A sticker for each pixel, if each is a cube colour."""
    if (found := _shades(image, own)) is None:
        return None
    shades, colours = found
    colour_of = np.zeros((256, 256, 256), np.uint8)
    colour_of[tuple(shades.T)] = colours
    return planes.looked_up(image, colour_of)


def read_edited(image: Image.Image, own: Palette) -> Bytes | None:
    """A stickers.png, in which any other paint becomes a sticker. None if that is most of it."""
    if (stickers := read(image, own)) is not None:
        return stickers
    pixels = np.asarray(image)
    is_sticker = (pixels[..., None, :] == own.rgb).all(axis=-1)
    is_paint, stickers = ~is_sticker.any(axis=-1), is_sticker.argmax(axis=-1).astype(np.uint8)
    if is_paint.mean() > 0.5:
        return None
    stickers[is_paint] = likeness.unlikeness(pixels[is_paint], own).argmin(axis=1)
    return np.asarray(stickers)


def has_stickers(inks: Bytes, own: Palette) -> bool:
    """Whether it was drawn in the stickers' very shades, as an edited stickers.png is."""
    coloured = own.rgb[own.rgb.min(axis=1) < 255]
    return bool((inks[:, None] == coloured).all(axis=-1).any())


def meant(shades: Bytes, own: Palette) -> dict[int, int]:
    """By their numbers, for the shades that are near to a cube colour that may be used."""
    match, is_near = _nearest_known(shades, own)
    is_meant = is_near & np.isin(match % 6, own.allowed)
    return {int(shade): int(match[shade] % 6) for shade in np.flatnonzero(is_meant)}


def _nearest_known(shades: Bytes, own: Palette) -> tuple[planes.Labels, planes.Mask]:
    """Each shade's place among the colours of the user's palette and of the presets, in turn."""
    known = np.vstack([own.rgb, *(Palette(preset).rgb for preset in PALETTES.values())])
    match = nearest(shades.astype(np.float32), known.astype(np.float32))
    return match, np.linalg.norm(shades.astype(int) - known[match], axis=1) <= NEAR


def _shades(image: Image.Image, own: Palette) -> tuple[Bytes, Bytes] | None:
    """The picture's distinct pixels, and the cube colour of each."""
    counted = image.getcolors(2**17)
    if counted is None:
        return None
    counts, shades = (np.array(column) for column in zip(*counted, strict=True))
    match, is_near = _nearest_known(shades, own)
    if not is_near.all():
        return None
    used = np.unique(match)
    # In a single colour, any shading at all is the picture: a pale photograph, say.
    most_variance = SPREAD**2 if len(set(used % 6)) > 1 else 1
    for reference in used:
        mine = match == reference
        mean = np.average(shades[mine], axis=0, weights=counts[mine])
        variance = np.average((shades[mine] - mean) ** 2, axis=0, weights=counts[mine]).max()
        if variance > most_variance:
            return None
    return shades.astype(np.uint8), (match % 6).astype(np.uint8)


def _enlargement(stickers: Bytes) -> int:
    """The largest factor that divides every change of colour, and leaves at least one cube."""
    common = int(np.gcd.reduce(np.concatenate([*cuts_in(stickers), stickers.shape])))
    largest = min(common, max(1, min(stickers.shape) // 3))
    return next(factor for factor in range(largest, 0, -1) if common % factor == 0)
