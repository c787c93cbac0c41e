"""The sliders: hue, saturation, sharpness, brightness and contrast."""

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus_image.palette import Bytes


def recolour(picture: Image.Image, options: PictureOptions) -> Image.Image:
    if options.hue:
        hue, *rest = picture.convert("HSV").split()
        turned = hue.point([(n + round(options.hue * 256 / 360)) % 256 for n in range(256)])
        picture = Image.merge("HSV", (turned, *rest)).convert("RGB")
    return ImageEnhance.Color(picture).enhance(options.saturation)


def sharpen(picture: Image.Image, options: PictureOptions) -> Image.Image:
    return picture.filter(ImageFilter.UnsharpMask(1.5, round(100 * options.sharpen), 0))


def expose(picture: Image.Image, options: PictureOptions) -> Image.Image:
    picture = ImageEnhance.Brightness(picture).enhance(options.brightness)
    return ImageEnhance.Contrast(picture).enhance(options.contrast)


def adjust(picture: Image.Image, options: PictureOptions) -> Image.Image:
    return expose(sharpen(recolour(picture, options), options), options)


def adjust_colours(rgb: Bytes, options: PictureOptions) -> Bytes:
    """Flat inks, as [ink, channel]. They have no detail to sharpen."""
    strip = Image.fromarray(rgb[None])
    return np.asarray(expose(recolour(strip, options), options)).reshape(rgb.shape)
