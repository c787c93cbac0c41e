"""What a painter wants a wall to look like, so that later stages can measure a change against it.

The error has two parts. From near by, each sticker shows its own `misfit`. From across the room,
stickers blend, and the blurred wall should match the blurred `wanted` shades.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from puzzlebus_image import planes
from puzzlebus_image.layout import Frame
from puzzlebus_image.palette import COLOURS, Bytes, Floats, Palette

BARRED = np.float32(1e4)
"""The misfit of a colour that a sticker must not take."""

_TO_SHADES = np.array([(0.299, 0.587, 0.114), (-0.1, -0.2, 0.3), (0.3, -0.25, -0.05)]) / 255
_ONLY = np.where(COLOURS[:, None] == COLOURS, np.float32(0), BARRED)
"""For each colour, the misfits of a sticker that must take it."""


@dataclass(frozen=True)
class Aim:
    """What a wall should look like."""

    misfit: Floats
    """[y, x, colour]"""
    wanted: Floats
    """[y, x, channel]"""
    shades: Floats
    """[colour, channel]: how each colour looks, in the terms of `wanted`."""
    price: float
    """The error that is worth one turn, when simplifying at its strongest."""
    sight: float = 1
    """How far stickers blend, as the sigma of a Gaussian."""

    @classmethod
    def like(cls, stickers: Bytes, palette: Palette, kept: planes.Mask | None = None) -> Self:
        """To look as these stickers do, in no other colours. Those `kept` neither change nor spread."""
        kept = np.zeros(stickers.shape, np.bool_) if kept is None else kept
        shades = shades_of(palette.rgb)
        differences = ((shades[:, None] - shades) ** 2).sum(axis=-1)
        misfits = np.where(np.isin(COLOURS, stickers[~kept]), 0.2 * differences, BARRED)
        misfit = misfits[stickers]
        misfit[kept] = _ONLY[stickers[kept]]
        return cls(misfit, shades[stickers], shades, price=0.14)

    def pinned(self, where: planes.Mask, colour: int) -> Self:
        misfit = np.where(where[..., None], _ONLY[colour], self.misfit)
        wanted = np.where(where[..., None], self.shades[colour], self.wanted)
        return replace(self, misfit=misfit, wanted=wanted)

    def bordered(self, frame: Frame, colour: int) -> Self:
        misfit = frame.border(self.misfit, _ONLY[colour])
        return replace(self, misfit=misfit, wanted=frame.border(self.wanted, self.shades[colour]))

    def reordered(self, order: Bytes) -> Self:
        return replace(self, misfit=self.misfit[..., order], shades=self.shades[order])

    def pull(self, stickers: Bytes) -> Floats:
        """[y, x, channel]: half the slope of the blended error, as each sticker's shade changes."""
        error = np.moveaxis(self.shades[stickers] - self.wanted, -1, 0)
        return np.moveaxis(planes.blur(error, self.sight * 2**0.5, "constant"), 0, -1)

    def overlap(self) -> Floats:
        """[sticker, sticker]: how much the blurs of a cube's stickers have in common."""
        impulses = np.eye(9, dtype=np.float32).reshape(9, 3, 3)
        return planes.blur(impulses, self.sight * 2**0.5, "constant").reshape(9, 9)


def shades_of(rgb: Bytes) -> Floats:
    """[..., channel]: grey from 0 to 1, then Cb and Cr, which the eye resolves less well."""
    return np.asarray(rgb @ _TO_SHADES.T, np.float32)


def sticker_errors(
    stickers: Bytes, misfits: Floats, pulls: Floats, shades: Floats, overlap: float
) -> Floats:
    """[..., colour]: the wall's error, less a constant, if one sticker alone took that colour."""
    from_others = pulls - overlap * shades[stickers]
    return np.asarray(misfits + 2 * from_others @ shades.T + overlap * (shades**2).sum(axis=1))
