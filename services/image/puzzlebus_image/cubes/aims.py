"""What each side of a wall of two pictures should look like.

No colour can fill more than four corners or edges of a cube. A backdrop that was pure white where
it could be, and mixed where the other side needed the white, would show that side's outline. So
outside its faces a portrait aims everywhere at a mixture that is always to be had.
"""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.painters.aim import BARRED, Aim, shades_of
from puzzlebus_image.painters.painting import PaintedSide
from puzzlebus_image.palette import COLOURS, LETTERS, Bytes, Floats, Palette
from puzzlebus_image.planes import Mask

PRICE = 0.075
"""The error that is worth one turn, when simplifying at its strongest."""
SIGHT = 0.8
"""The blur through which the wall is judged, in stickers."""
NEARBY = 0.15
"""How much a sticker's own error counts, beside that of the blend."""
TONE_SPREAD = 0.3
"""A portrait's tone counts towards both of the colours that it lies between, by about this much."""
BOLDER = 1.45
"""Mixing loses some of a face's contrast, so it aims at this much more."""
CHANGE, LEFT_OUT = 1.0, 3.0
"""The misfit of any change to flat art, and of a colour that the user left out."""
STRAY = 0.04
"""The misfit of a colour that does not belong: green has a red's grey, but passes only among blue."""

_GREEN, _BLUE = map(LETTERS.index, "GB")
# fmt: off
_MIXTURES = np.array([
    # W    Y     O     R     G     B
    (0.5,  0.45, 0.05, 0,    0,    0),
    (0.35, 0.57, 0.08, 0,    0,    0),
    (0,    0.27, 0.5,  0.23, 0,    0),
    (0,    0,    0.15, 0.6,  0.05, 0.2),
    (0,    0,    0,    0.1,  0.6,  0.3),
    (0,    0,    0,    0.25, 0.25, 0.5),
], np.float32)
# fmt: on


class ErrorWeights(NamedTuple):
    """What counts in the blend, beside its grey. Both sides of a wall are judged alike."""

    chroma: float
    texture: float
    """Which colours make it up. Two mixtures of one shade still meet in a visible edge."""


FOR_PORTRAITS = ErrorWeights(chroma=0.5, texture=0.18)
FOR_SCENES = ErrorWeights(chroma=1, texture=0)


class Picture(NamedTuple):
    """One side, as it would be on a wall of its own."""

    side: PaintedSide
    stickers: Bytes
    in_face: Floats
    """1 for each sticker of a face, falling to 0 around it."""
    firm: Mask
    """The stickers of flat art, which change only if they must."""
    greys: Floats
    """The picture's own."""

    @classmethod
    def painted_as(cls, side: PaintedSide) -> Self:
        (framed, painting), source = side, side.framed.side.source
        if source.saved:  # Its aim has no tones between the stickers' own, as a photograph's does.
            side = side._replace(painting=replace(painting, aim=None))
        firm = np.full(side.stickers.shape, painting.style == "exact")
        greys = planes.grey(framed.frame.fit(source.image, Image.Resampling.LANCZOS))
        return cls(side, side.stickers, side.in_face, firm, framed.frame.border(greys, 0))

    @property
    def has_our_colours(self) -> bool:
        """For flat art: whether its stickers were left to us, and may suit the other side."""
        options, source = self.side.framed.options, self.side.framed.side.source
        is_a_code = self.side.framed.side.treatment == "code"
        return not (options.inks or options.gives("background") or source.was_paired or is_a_code)

    @property
    def is_art(self) -> bool:
        return self.side.painting.style == "exact"

    @property
    def is_scene(self) -> bool:
        painting = self.side.painting
        return painting.subject == "scene" and painting.aim is not None

    def aim(self, errors: ErrorWeights) -> Aim:
        (framed, painting), border = self.side, self.side.border
        palette, is_mixed_already = framed.side.palette, framed.side.source.was_paired
        scale = np.array([1, errors.chroma, errors.chroma], np.float32)
        # Measured from the middle, shades have products small enough for the cube service's 16 bits.
        middle = shades_of(palette.rgb).mean(axis=0)
        shades, shares = (shades_of(palette.rgb) - middle) * scale, self._shares()
        if painting.style in ("tones", "exact") and not is_mixed_already:
            shares = self._mixed(shares, palette)
        wanted = shares @ shades
        if painting.subject == "portrait" and not is_mixed_already:
            greys = wanted[..., 0] + self.in_face * self._lost_modelling(wanted[..., 0])
            shares += self.in_face[..., None] * (self._shares_of(greys, shades[:, 0]) - shares)
            wanted = np.dstack([greys, shares @ shades[:, 1:]])
        misfit = NEARBY * ((wanted[..., None, :] - shades) ** 2).sum(axis=-1)
        if self.is_scene and painting.aim:
            own = painting.aim.bordered(framed.frame, border)
            wanted = (own.wanted - middle) * scale
            misfit = np.where(own.misfit < BARRED, own.misfit, misfit + STRAY)
        else:
            misfit[..., _GREEN] += STRAY * (1 - shares[..., _GREEN] - shares[..., _BLUE])
        changes = CHANGE * (1 - np.eye(6)) + 2 * palette.distances
        misfit[self.firm] = changes[self.stickers[self.firm]]
        misfit += LEFT_OUT * ~np.isin(COLOURS, palette.allowed)
        textures = errors.texture * (np.eye(6, dtype=np.float32) - 1 / 6)
        wanted, shades = np.dstack([wanted, shares @ textures]), np.hstack([shades, textures])
        return Aim(misfit.astype(np.float32), wanted, shades, PRICE, SIGHT)

    def _mixed(self, shares: Floats, palette: Palette) -> Floats:
        mixtures = _MIXTURES * np.isin(COLOURS, palette.allowed) + 1e-6 * np.eye(6)
        mixtures /= mixtures.sum(axis=1, keepdims=True)
        mixing = np.where(self.firm, 0, 1 - self.in_face)
        return np.asarray(shares + mixing[..., None] * (shares @ mixtures - shares), np.float32)

    def _shares_of(self, greys: Floats, colour_greys: Floats) -> Floats:
        """Each grey as a mixture of the two nearest colours that the picture has."""
        ramp = np.unique(self.stickers)
        ramp = ramp[np.argsort(colour_greys[ramp])]
        shares = [np.interp(greys, colour_greys[ramp], ramp == colour) for colour in COLOURS]
        return np.stack(shares, axis=-1, dtype=np.float32)

    def _lost_modelling(self, tones: Floats) -> Floats:
        """The picture's shading that the tones lack, at their own contrast.

        On a wall alone, a face is flattened into a few clean bands. These are mixed in any case.
        """
        ours, own = (
            planes.blur(plane, 0.5) - planes.blur(plane, 3) for plane in (tones, self.greys)
        )
        ours_size, own_size = (float((self.in_face * detail**2).sum()) for detail in (ours, own))
        if not own_size:
            return np.zeros_like(tones)
        return np.asarray(BOLDER * (ours_size / own_size) ** 0.5 * own - ours, np.float32)

    def _shares(self) -> Floats:
        """[y, x, colour]: how much of each colour a sticker stands for."""
        (framed, painting), border = self.side, self.side.border
        if painting.subject != "portrait" or not painting.aim:
            return np.asarray(self.stickers[..., None] == COLOURS, np.float32)
        misfit = painting.aim.bordered(framed.frame, border).misfit
        shares = np.exp((misfit.min(axis=-1, keepdims=True) - misfit) / TONE_SPREAD)
        return np.asarray(shares / shares.sum(axis=-1, keepdims=True), np.float32)
