"""The styles that a builder can ask for, and `auto`, which picks one and tunes it."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from puzzlebus.messages._mosaic import PictureOptions, Style
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.likeness import likeness
from puzzlebus_image.palette import Bytes, Palette, numbers, oklab, spell
from puzzlebus_image.styles import dithering, tones

AUTO_STRENGTHS = (0.0, 0.3, 0.6)
STRENGTH_COST = 0.012
"""The likeness that full dithering must gain to be worth its noise and its extra turns."""
MARGIN = 0.005
"""By how much a wall in full colour must beat the usual fixed bands in likeness."""
COLOURFUL = 0.15
"""The share of a picture in colours that no ramp shows, from which they are worth keeping."""


@dataclass(frozen=True)
class Painting:
    stickers: Bytes
    style: Style
    strength: float | None = None
    ramp: str | None = None
    thresholds: list[int] | None = None


def is_adjusted(options: PictureOptions) -> bool:
    factors = options.brightness, options.contrast, options.saturation
    return factors != (1, 1, 1) or bool(options.hue or options.sharpen)


def adjust(picture: Image.Image, options: PictureOptions) -> Image.Image:
    if options.hue:
        hue, *rest = picture.convert("HSV").split()
        turned = hue.point([(n + round(options.hue * 256 / 360)) % 256 for n in range(256)])
        picture = Image.merge("HSV", (turned, *rest)).convert("RGB")
    picture = ImageEnhance.Color(picture).enhance(options.saturation)
    return picture.filter(ImageFilter.UnsharpMask(1.5, round(100 * options.sharpen), 0))


def expose(picture: Image.Image, options: PictureOptions) -> Image.Image:
    picture = ImageEnhance.Brightness(picture).enhance(options.brightness)
    return ImageEnhance.Contrast(picture).enhance(options.contrast)


def paint(picture: Image.Image, palette: Palette, options: PictureOptions) -> Painting:
    """Choose the stickers for a picture that has one pixel for each.

    Styles tune themselves before brightness and contrast apply, or the tuning would undo them.
    """
    picture = adjust(picture, options)
    if options.style == "exact":
        return Painting(palette.nearest(np.asarray(expose(picture, options))), "exact")
    if options.style == "diffusion" or options.style == "ordered":
        return _dithered(picture, palette, options, options.style)
    free = options.style == "auto" and not (options.ramp or options.thresholds)
    if free and _is_colourful(picture):
        mixed = _dithered(picture, palette, options, "diffusion")
        bands = tones.fixed_bands(picture)
        floor = max(likeness(picture, stickers, palette) for stickers in bands) + MARGIN
        if likeness(picture, mixed.stickers, palette) >= floor:
            return mixed
    return _toned(picture, palette, options)


def _dithered(
    picture: Image.Image, palette: Palette, options: PictureOptions, style: Style
) -> Painting:
    strength = 0.8 if options.strength is None else options.strength
    dither = dithering.diffusion if style == "diffusion" else dithering.ordered
    stickers = dither(expose(picture, options), palette, strength, dithering.grey_range(picture))
    return Painting(stickers, style, strength)


def _toned(picture: Image.Image, palette: Palette, options: PictureOptions) -> Painting:
    ramp = numbers(options.ramp) if options.ramp else tones.default_ramp(palette)
    levels = palette.grey[ramp]
    if (np.diff(levels) <= 0).any():  # The builder's own order of colours stands for dark to light.
        levels = np.linspace(0, 255, len(ramp), dtype=np.float32)
    thresholds = options.thresholds or tones.search(picture, levels)
    if len(thresholds) != len(ramp) - 1:
        raise BadInput(f"thresholds: the ramp {spell(ramp)} needs {len(ramp) - 1} of them")

    def merit(strength: float) -> float:
        stickers = tones.paint(picture, ramp, levels, thresholds, strength)
        return likeness(picture, stickers, palette) - STRENGTH_COST * strength

    strength = options.strength
    if strength is None:
        strength = max(AUTO_STRENGTHS, key=merit) if options.style == "auto" else 0
    stickers = tones.paint(expose(picture, options), ramp, levels, thresholds, strength)
    return Painting(stickers, "tones", strength, spell(ramp), thresholds)


def _is_colourful(picture: Image.Image) -> bool:
    """Whether much of it is green, or a light blue or purple: a ramp would turn those orange."""
    lightness, red, yellow = np.moveaxis(oklab(np.asarray(picture)), -1, 0)
    hue = np.degrees(np.arctan2(yellow, red)) % 360
    cool = (hue > 115) & (hue < 340) & (np.hypot(red, yellow) > 0.05)
    return bool(np.mean(cool & ((hue < 200) | (lightness > 0.55))) > COLOURFUL)
