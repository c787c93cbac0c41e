"""The default wall's likeness, beside the best of Bestsiteever Mosaic's six tone presets."""

from itertools import product

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from bench.measuring import corpus, report
from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from tests.walls import CLASSIC, LETTERS, encoded, rows_of

PHOTOS = ["astronaut.png", "camera.png", "chelsea.png", "coffee.png", "rocket.jpg"]


def likeness(picture: Image.Image, stickers: np.ndarray) -> float:
    wall = Image.fromarray(CLASSIC[stickers])
    pair = picture.resize(wall.size, Image.Resampling.LANCZOS), wall
    greys = [np.ravel(image.convert("L").filter(ImageFilter.GaussianBlur(1))) for image in pair]
    return float(np.corrcoef(greys)[0, 1]) if np.ptp(greys[1]) else 0.0


def best_preset(picture: Image.Image, shape: tuple[int, ...]) -> float:
    tone = np.asarray(picture.resize(shape[::-1], Image.Resampling.LANCZOS)).mean(axis=-1)
    ramp = np.array([LETTERS.index(letter) for letter in "BROYW"])
    return max(
        likeness(picture, ramp[np.digitize(tone, p * 255 * (1 - s) + 255 * s * np.arange(4) / 3)])
        for s, p in product((0.35, 0.45), (0.55, 0.65, 0.75))
    )


def variations(photo: Image.Image) -> dict[str, Image.Image]:
    photo = photo.convert("RGB")
    return {
        "as it is": photo,
        "dark": ImageEnhance.Brightness(photo).enhance(0.4),
        "flat": ImageEnhance.Contrast(photo).enhance(0.3),
        "recoloured": ImageEnhance.Color(Image.merge("RGB", photo.split()[::-1])).enhance(1.8),
    }


def main() -> None:
    for name in PHOTOS:
        for change, picture in variations(Image.open(corpus() / "pictures" / name)).items():
            wall = solve(MosaicRequest(), picture=encoded(picture))
            stickers = np.array(
                [[LETTERS.index(s) for s in row] for row in rows_of(wall.model_dump())]
            )
            ours, theirs = likeness(picture, stickers), best_preset(picture, stickers.shape)
            report(
                f"{name}, {change}", f"{ours:.3f} ({wall.style})", f"{theirs:.3f}", ours >= theirs
            )
