"""Flat artwork, where colours come first: each ink becomes one cube colour, with no fringes."""

import numpy as np
from PIL import Image

from puzzlebus.messages._colours import PALETTES
from puzzlebus_image.framing import Frame
from puzzlebus_image.palette import Bytes, Palette, nearest, oklab

MAX_INKS = 12
SAME, DISTINCT = 14, 44
"""Distances in RGB: within the first is the same ink, and two inks lie beyond the second."""
GREYISH = 0.04
SHARING = 0.15
"""The cost of giving two unlike inks one cube colour, which would erase the line between them."""


def inks(image: Image.Image) -> Bytes | None:
    """The few flat colours that the picture is drawn in, the commonest first, if it is so drawn."""
    pixels = np.asarray(image.resize((96, 96), Image.Resampling.NEAREST), np.int32).reshape(-1, 3)
    found: list[Bytes] = []
    areas, unclaimed = [], pixels
    while len(found) < MAX_INKS and len(unclaimed):
        bins = (unclaimed // 8) @ (1024, 32, 1)
        ink = np.median(unclaimed[bins == np.bincount(bins).argmax()], axis=0)
        distances = np.linalg.norm(unclaimed - ink, axis=1)
        area = np.count_nonzero(distances <= SAME)
        if area < 0.004 * len(pixels):
            break
        found.append(ink)
        areas.append(area)
        unclaimed = unclaimed[distances > DISTINCT]
    # Leave the commonest ink out of the test: a photograph may have a plain backdrop too.
    figure = len(pixels) - sum(areas[:1])
    if sum(areas) < 0.85 * len(pixels) or sum(areas[1:]) < 0.65 * figure:
        return None
    return np.array(found, np.uint8)


def match(found: Bytes, palette: Palette) -> Bytes:
    """A cube colour for each ink: by hue if it has one, and by lightness if it is grey."""
    lab, choices = oklab(found), palette.lab[palette.allowed]
    chroma, choice_chroma = (np.hypot(x[:, 1], x[:, 2]) for x in (lab, choices))
    hue, choice_hue = (np.arctan2(x[:, 2], x[:, 1]) for x in (lab, choices))
    # The classic orange is nearer to pure red than the classic red is, yet a red logo means red.
    pure = Palette(PALETTES["bright"]).lab[palette.allowed]
    lean = (np.arctan2(pure[:, 2], pure[:, 1]) - choice_hue) / 2
    choice_hue += np.where(np.abs(lean) < 0.3, lean, 0)
    turn = np.abs((hue[:, None] - choice_hue + np.pi) % (2 * np.pi) - np.pi)
    turn[:, choice_chroma < GREYISH] = 1.5
    lightness = np.abs(lab[:, :1] - choices[:, 0])
    costs = np.where(chroma[:, None] < GREYISH, lightness + choice_chroma / 2, turn + lightness / 2)
    unlike = np.linalg.norm(lab[:, None] - lab, axis=-1) > 0.2
    chosen = np.zeros(len(found), np.intp)
    for ink in np.argsort(costs.min(axis=1)):
        chosen[ink] = costs[ink].argmin()
        costs[unlike[ink] & (chroma < GREYISH), chosen[ink]] += SHARING
    return palette.allowed[chosen]


def paint(image: Image.Image, frame: Frame, found: Bytes, palette: Palette) -> Bytes:
    """Each sticker takes the colour that covers most of it."""
    fine = 4 if frame.columns * frame.rows < 10_000 else 1
    width, height = frame.inner
    sampled = frame._replace(inner=(fine * width, fine * height)).fit(
        image, Image.Resampling.NEAREST
    )
    ink = nearest(np.asarray(sampled, np.float32), found.astype(np.float32))
    colours = match(found, palette)[ink].reshape(height, fine, width, fine)
    votes = [(colours == colour).sum(axis=(1, 3)) for colour in range(6)]
    return np.asarray(np.argmax(votes, axis=0), np.uint8)
