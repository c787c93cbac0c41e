"""Chooses the frame of an animation that shows its picture. The first is often blank."""

from contextlib import suppress
from itertools import islice

from PIL import Image, ImageSequence, ImageStat

CHOSEN = "puzzlebus-frame"
"""The key, in the picture's `info`, of the chosen frame's number."""
MOST_FRAMES, MOST_PIXELS = 1000, 300_000_000
"""Later frames are not looked at."""
GOOD_ENOUGH = 0.9
"""The first frame stays the choice if it has this share of the greatest contrast."""


def is_animation(image: Image.Image) -> bool:
    return image.format in ("GIF", "PNG", "WEBP", "AVIF") and getattr(image, "is_animated", False)


def clearest(animation: Image.Image) -> Image.Image:
    count = max(1, min(MOST_FRAMES, MOST_PIXELS // (animation.width * animation.height)))
    first = best = _contrast(animation), 1, animation.copy()
    with suppress(OSError, EOFError, ValueError, IndexError, SyntaxError):  # It may be cut short.
        for number, frame in enumerate(islice(ImageSequence.Iterator(animation), count), 1):
            if (contrast := _contrast(frame)) > best[0]:
                best = contrast, number, frame.copy()
    _, number, chosen = first if first[0] >= GOOD_ENOUGH * best[0] else best
    chosen.info[CHOSEN] = str(number)
    return chosen


def _contrast(frame: Image.Image) -> float:
    """With its colours weighted by their opacity, so that what is clear counts as one colour."""
    small = frame.convert("RGBA").convert("RGBa").reduce(max(1, min(frame.size) // 64))
    return float(sum(ImageStat.Stat(small).stddev))
