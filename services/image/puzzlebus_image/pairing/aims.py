"""What each side of a wall of two pictures should look like.

No colour can fill more than four corners or edges of a cube. A backdrop that was pure white where
it could be, and mixed where the other side needed the white, would show that side's outline. So
outside its faces a portrait aims everywhere at a mixture that is always to be had.
"""

from typing import NamedTuple, Self

import numpy as np

from puzzlebus_image.composing import Composition
from puzzlebus_image.palette import COLOURS, LETTERS, Bytes, Floats, Palette
from puzzlebus_image.photos import faces
from puzzlebus_image.simplifying import Aim, shades_of

PRICE = 0.12
"""The error that is worth one turn, when simplifying at its strongest."""
SIGHT = 0.9
CHANNELS = np.array([1, 0.5, 0.5], np.float32)
NEARBY = 0.2
"""How much a sticker's own error counts, beside that of the blend."""
TONE_SPREAD = 0.3
"""A portrait's tone counts towards both of the colours that it lies between, by about this much."""
CHANGE, LEFT_OUT = 1.0, 3.0
"""The misfit of any change to flat art, and of a colour that the user left out."""
STRAY_GREEN = 0.004
"""Green has a red's grey, but passes only among blue."""

_GREEN, _BLUE = map(LETTERS.index, "GB")
# fmt: off
_MIXTURES = np.array([
    # W    Y     O     R     G     B
    (0.5,  0.45, 0.05, 0,    0,    0),
    (0.3,  0.55, 0.15, 0,    0,    0),
    (0,    0.15, 0.65, 0.2,  0,    0),
    (0,    0,    0.15, 0.65, 0.05, 0.15),
    (0,    0,    0,    0.1,  0.6,  0.3),
    (0,    0,    0,    0.25, 0.25, 0.5),
], np.float32)
# fmt: on


class Picture(NamedTuple):
    """One side, as it would be on a wall of its own."""

    composition: Composition
    stickers: Bytes
    in_face: Floats
    """1 for each sticker of a face, falling to 0 around it."""

    @classmethod
    def of(cls, composition: Composition) -> Self:
        frame, painting, border, found = composition
        in_face = faces.cover([face.within(frame.box) for face in found], frame.inner)
        return cls(composition, frame.border(painting.stickers, border), frame.border(in_face, 0))

    @property
    def is_art(self) -> bool:
        return self.composition.painting.style == "exact"

    def aim(self, palette: Palette, is_mixed_already: bool) -> Aim:
        shades = shades_of(palette.rgb) * CHANNELS
        shades -= shades.mean(axis=0)  # Smaller products, for the cube service's 16 bits.
        shares = self._shares()
        if self.composition.painting.style == "tones" and not is_mixed_already:
            shares += (1 - self.in_face[..., None]) * (shares @ _MIXTURES - shares)
        wanted = shares @ shades
        distances = ((wanted[..., None, :] - shades) ** 2).sum(axis=-1)
        if self.is_art:
            misfit = distances + CHANGE * (1 - shares)
        else:
            misfit = NEARBY * distances
            misfit[..., _GREEN] += STRAY_GREEN * (1 - shares[..., _GREEN] - shares[..., _BLUE])
        misfit += LEFT_OUT * ~np.isin(COLOURS, palette.allowed)
        return Aim(misfit.astype(np.float32), wanted, shades, PRICE, SIGHT)

    def _shares(self) -> Floats:
        """[y, x, colour]: how much of each colour a sticker stands for."""
        frame, painting, border, _ = self.composition
        if painting.subject != "portrait" or not painting.aim:
            return np.asarray(self.stickers[..., None] == COLOURS, np.float32)
        misfit = painting.aim.bordered(frame, border).misfit
        shares = np.exp((misfit.min(axis=-1, keepdims=True) - misfit) / TONE_SPREAD)
        return np.asarray(shares / shares.sum(axis=-1, keepdims=True), np.float32)
