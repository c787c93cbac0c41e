"""Chooses the colour behind flat art's transparency, so that a pale logo does not vanish."""

import numpy as np
from PIL import Image

from puzzlebus.colours import CLASSIC
from puzzlebus_image import planes
from puzzlebus_image.palette import LETTERS, Palette
from puzzlebus_image.sources.art import cube_colours, inks, likeness

WHITE = CLASSIC["W"]
GLIMPSE = 512


def behind(overlay: Image.Image) -> str:
    """White, unless much of the outline would be white or yellow stickers."""
    size = min(overlay.width, GLIMPSE), min(overlay.height, GLIMPSE)
    pixels = np.asarray(overlay.resize(size, Image.Resampling.NEAREST))
    solid = pixels[..., 3] >= max(1, 0.9 * pixels[..., 3].max())
    outline = solid & planes.grown(pixels[..., 3] < 64, 1 if max(size) < 128 else 3)
    if not outline.any():
        return WHITE
    if not (overlay.getcolors(64) or inks.flatness(pixels[solid][:, :3]) > 0.85):
        return WHITE
    classic = Palette(CLASSIC)
    if planes.rim(solid).mean() > 0.5 and cube_colours.has_stickers(pixels[solid][:, :3], classic):
        return WHITE  # A part of a stickers.png has been erased.
    colours = likeness.unlikeness(pixels[outline][:, :3], classic).argmin(axis=1)
    share = dict(zip(LETTERS, np.bincount(colours, minlength=6) / len(colours), strict=True))
    if share["W"] < 0.1 and share["W"] + share["Y"] < 0.5:
        return WHITE
    return CLASSIC[min("BGRO", key=lambda letter: max(share[letter], 0.02))]
