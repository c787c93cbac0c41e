"""A scene in its own colours, as plain fields and a mixture of the stickers that suit each hue."""

from dataclasses import replace

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.painters.aim import BARRED, Aim, shades_of, sticker_errors
from puzzlebus_image.painters.painting import Painting
from puzzlebus_image.painters.photos import fields, sky
from puzzlebus_image.palette import COLOURS, LETTERS, Bytes, Floats, Palette, oklab
from puzzlebus_image.planes import Mask

USUAL_STRENGTH = 0.5
CALM = 0.15
"""At the usual strength, the weight of a sticker's own error beside that of the blend."""
VIVID = 0.105
"""The chroma that the picture's more colourful parts are raised to. Stickers have about 0.2."""
STRAY = 0.03
"""The misfit of any other colour in a field."""
PRICE = 0.052

# Orange and green do average to olive, but nobody sees a tree in them. So each hue has colours
# that belong to it, at 0, and colours that are foreign, at 1 or so. Below its chroma, a hue fades to
# grey: a hint of blue is a sky, while a hint of orange is only warm light.
# fmt: off
_HUES = {
    # Oklab hue: W  Y     O    R    G     B    chroma
    20:  (0.1,  0.6,  0.1, 0,   1,    0.5, 0.03),   # red
    50:  (0.25, 0,    0,   0,   1,    0.5, 0.03),   # orange, brown
    85:  (0.1,  0,    0.1, 0.3, 0.7,  0.5, 0.04),   # sand
    108: (0.1,  0,    0.6, 0.6, 0.05, 0.4, 0.03),   # yellow, olive
    145: (0.2,  0.15, 1.7, 1.7, 0,    0.3, 0.022),  # green
    190: (0,    1,    1,   1,   0.1,  0.1, 0.018),  # teal
    230: (0,    1,    1,   1,   0.8,  0,   0.013),  # blue
    300: (0,    1,    0.9, 0.3, 1,    0,   0.018),  # purple
    345: (0,    1,    0.6, 0,   1,    0.3, 0.026),  # pink
}
_GREY = (0,     0.5,  0.7, 0.5, 0.45, 0)
# fmt: on
FOREIGN = 0.085
"""The misfit of a wholly foreign colour."""

# Each in turn, and far from the one before, so that no direction shows in the mixture.
_SWEEP = [divmod(place, 3) for place in (0, 4, 8, 1, 5, 6, 2, 3, 7)]


def paint(
    picture: Image.Image,
    adjusted: Image.Image,
    palette: Palette,
    strength: float | None,
    subject: Floats | None,
) -> Painting:
    """Contrast and colour are tuned to the `picture`, and then follow the user's changes to it.

    `subject` is each sticker's share of one that is left in its scene. All else is made calmer.
    """
    strength = USUAL_STRENGTH if strength is None else strength
    plain, shown, shades = (shades_of(np.asarray(rgb)) for rgb in (picture, adjusted, palette.rgb))
    lightness = _lightness(plain[..., 0], shown[..., 0])
    darkest, lightest = shades[palette.allowed, 0].min(), shades[palette.allowed, 0].max()
    # A little beyond the stickers at both ends, so that shadows and highlights are solid.
    grey = darkest - 0.04 + (lightest - darkest + 0.08) * lightness**1.1
    wanted = np.dstack([grey, _chroma(plain[..., 1:], shown[..., 1:])])

    foreignness = FOREIGN * _foreignness(picture, adjusted, lightness)
    foreignness[..., np.setdiff1d(COLOURS, palette.allowed)] = BARRED
    flatness = _flatness(lightness)
    if subject is not None:
        flatness = np.maximum(flatness, 1 - planes.blur(subject, 1.5))

    has_sky_colours = {fields.BLUE, fields.WHITE, fields.YELLOW} <= set(palette.allowed)
    costs = _errors(wanted, shades) + 2 * foreignness
    found = fields.find(costs, grey, shades[:, 0], flatness, shown, has_sky_colours)
    if has_sky_colours:
        found = sky.painted(found, adjusted, grey)
    # More dithering than usual loosens the fields.
    firmness = (found.firmness * min(1, (1 - strength) / (1 - USUAL_STRENGTH)))[..., None]
    wanted += firmness * (shades[found.stickers] - wanted)

    calm = CALM * (1.01 - strength) / (0.01 + strength) * (1 + 2 * flatness)
    misfit = calm[..., None] * _errors(wanted, shades) + foreignness
    misfit += STRAY * firmness * (found.stickers[..., None] != COLOURS)
    aim = Aim(misfit, wanted, shades, PRICE, sight=0.9)
    return Painting(_mixed(aim), "diffusion", "scene", aim, strength)


def _errors(wanted: Floats, shades: Floats) -> Floats:
    """[y, x, colour]: how far each colour by itself is from what is wanted."""
    weights = np.array([1, 1.8, 1.8], np.float32)
    return np.stack([(wanted - shade) ** 2 @ weights for shade in shades], -1)


def inlaid(scene: Painting, portrait: Painting, heads: Mask) -> Painting:
    assert scene.aim and portrait.aim
    stickers = np.where(heads, portrait.stickers, scene.stickers)
    theirs = portrait.aim.misfit
    rescaled = np.where(theirs == BARRED, BARRED, theirs * 4 * PRICE / portrait.aim.price)
    misfit = np.where(heads[..., None], rescaled, scene.aim.misfit)
    wanted = np.where(heads[..., None], scene.aim.shades[stickers], scene.aim.wanted)
    return replace(scene, stickers=stickers, aim=replace(scene.aim, misfit=misfit, wanted=wanted))


def _lightness(plain: Floats, shown: Floats) -> Floats:
    """From 0 to 1, with shapes and edges made bolder, since a mixture softens them."""
    boost = 0.35 * (plain - planes.blur(plain, 6)) + 0.3 * (plain - planes.blur(plain, 1))
    darkest, lightest = np.percentile(plain + boost, (1, 99))
    lightest += 0.6 * max(0, 0.94 - lightest)  # Dusk stays dusk.
    darkest = min(darkest, lightest - 0.25)
    return np.asarray((shown + boost - darkest) / (lightest - darkest), np.float32).clip(0, 1)


def _chroma(plain: Floats, shown: Floats) -> Floats:
    cast = 0.35 * plain.mean(axis=(0, 1))
    usual = np.percentile(np.linalg.norm(plain - cast, axis=-1), 75)
    raised = (shown - cast) * np.clip(VIVID / (usual + 1e-6), 1.1, 4)
    eased = raised / np.hypot(1, np.linalg.norm(raised, axis=-1, keepdims=True) / 0.26)
    return np.asarray(eased, np.float32)


def _flatness(lightness: Floats) -> Floats:
    """1 where there is no detail, so that any stray sticker would stand out."""
    detail = planes.blur(np.abs(planes.blur(lightness, 0.7) - planes.blur(lightness, 2)), 1.5)
    return np.exp(-((detail / 0.013) ** 2))


def _foreignness(picture: Image.Image, adjusted: Image.Image, lightness: Floats) -> Floats:
    """[y, x, colour]"""
    # The highlights show the colour of the light, which is not that of the things in it.
    highlights = np.asarray(picture)[lightness >= np.percentile(lightness, 92)]
    light = oklab(highlights)[:, 1:].mean(axis=0)
    light *= 0.35 * min(1, 0.03 / (np.hypot(*light) + 1e-6))
    lab = planes.lab(adjusted)
    red, yellow = planes.blur(lab[1:], 0.6) - light[:, None, None] * lab[0]
    hue = np.degrees(np.arctan2(yellow, red))
    *by_hue, full_chroma = (
        np.interp(hue, list(_HUES), column, period=360).astype(np.float32)
        for column in zip(*_HUES.values(), strict=True)
    )
    coloured = np.clip((np.hypot(red, yellow) / full_chroma - 0.25) / 0.75, 0, 1)[..., None]
    as_hue, as_grey = np.stack(by_hue, axis=-1), np.array(_GREY, np.float32)
    foreignness = coloured * as_hue + (1 - coloured) * as_grey
    foreignness[..., LETTERS.index("B")] *= np.clip(lightness / 0.3, 0, 1)  # It is also black.
    return np.asarray(foreignness)


def _mixed(aim: Aim) -> Bytes:
    """Direct binary search: each sticker in turn takes the colour that lowers the error most."""
    stickers, overlap = aim.misfit.argmin(axis=-1).astype(np.uint8), aim.overlap()[0, 0]
    for down, across in 3 * _SWEEP:
        apart = slice(down, None, 3), slice(across, None, 3)
        pulls = aim.pull(stickers)[apart]
        errors = sticker_errors(stickers[apart], aim.misfit[apart], pulls, aim.shades, overlap)
        stickers[apart] = errors.argmin(axis=-1)
    return np.asarray(stickers)
