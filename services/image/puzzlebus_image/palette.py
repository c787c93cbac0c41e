"""Sticker colours, and the perceptual space in which pictures are matched to them.

stickers  a 2-D array of colour numbers, from the top left; a colour's number is its place in LETTERS
"""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from puzzlebus import schemes
from puzzlebus.colours import NAMES

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]

LETTERS = "".join(NAMES)
COLOURS = np.arange(len(LETTERS))
_TO_NUMBERS = bytes.maketrans(LETTERS.encode(), bytes(range(len(LETTERS))))

# Oklab, as defined by Bjorn Ottosson (2020).
_TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
_TO_OKLAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)
_SRGB = np.arange(256) / 255
_LINEAR = np.where(_SRGB <= 0.04045, _SRGB / 12.92, ((_SRGB + 0.055) / 1.055) ** 2.4)


def oklab(rgb: Bytes) -> Floats:
    return np.asarray(np.cbrt(_LINEAR[rgb] @ _TO_CONES.T) @ _TO_OKLAB.T, np.float32)


def channels(colour: str) -> Bytes:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8)


def hex_code(rgb: Bytes) -> str:
    return f"#{rgb.tobytes().hex()}"


def numbers(letters: Iterable[str]) -> Bytes:
    return np.frombuffer("".join(letters).encode().translate(_TO_NUMBERS), np.uint8).copy()


def order_of(scheme: str | None) -> Bytes:
    """[usual colour]: the colour that stands for it in the scheme."""
    return numbers(schemes.from_faces(scheme).order)


def opposites(scheme: str | None) -> Bytes:
    """[colour]: the one that is opposite it."""
    return numbers(schemes.from_faces(scheme).opposite(LETTERS))


def as_usual(stickers: Bytes, order: Bytes) -> Bytes:
    """`order[...]` leads back."""
    return np.argsort(order).astype(np.uint8)[stickers]


def spell(stickers: Bytes) -> str:
    """A gap in a wall is a full stop."""
    return np.frombuffer(f"{LETTERS}.".encode(), np.uint8)[stickers].tobytes().decode()


def nearest(points: Floats, choices: Floats) -> NDArray[np.intp]:
    """The index of the closest choice to each point."""
    return np.asarray(((choices**2).sum(axis=1) - 2 * points @ choices.T).argmin(axis=-1))


class Palette:
    def __init__(self, colours: Mapping[str, str], without: str = "") -> None:
        self.colours = {letter: colours[letter] for letter in LETTERS}
        self.rgb = np.array([channels(colour) for colour in self.colours.values()])
        self.lab = oklab(self.rgb)
        self.grey = np.asarray(Image.fromarray(self.rgb[None]).convert("L"), np.float32)[0]
        self.allowed = numbers(letter for letter in LETTERS if letter not in without)

    @property
    def distances(self) -> Floats:
        """[colour, colour]: how unlike they look. From black to white is 1."""
        return np.asarray(np.linalg.norm(self.lab[:, None] - self.lab, axis=-1), np.float32)

    def nearest(self, rgb: Bytes) -> Bytes:
        return self.allowed[nearest(oklab(rgb), self.lab[self.allowed])]

    def dark_to_light(self) -> Bytes:
        """The usual ramp. Green is no step between red and orange, so it serves only when needed."""
        ramp = self.allowed
        if len(ramp) > 3:
            ramp = ramp[ramp != LETTERS.index("G")]
        return self.by_lightness(ramp)

    def by_lightness(self, colours: Bytes) -> Bytes:
        # A red of about blue's grey still looks the lighter.
        darkening = np.where(colours == LETTERS.index("B"), 20.0, 0)
        return colours[np.argsort(self.grey[colours] - darkening)]

    def paint(self, stickers: Bytes) -> Image.Image:
        return Image.fromarray(self.rgb[stickers])
