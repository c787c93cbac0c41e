"""Other walls from the same picture: the studio's gallery, and variants.png."""

from itertools import product

from puzzlebus.messages.mosaic import Variant
from puzzlebus.runtime.work import Data

LOOK = (
    *("style", "subject", "strength", "ramp", "thresholds", "without", "simplify", "inks"),
    *("brightness", "contrast", "saturation", "hue", "sharpen"),
)
"""The options that a variant replaces. Size, crop, focus and palette stay as they are."""

_OURS: dict[str, Data] = {
    "Automatic": {},
    "Every sticker": {"simplify": 0},
    "Fewer turns": {"simplify": 0.6},
    "Fewest turns": {"simplify": 1},
    "Lighter": {"brightness": 1.15},
    "Darker": {"brightness": 0.85},
    "Portrait": {"subject": "portrait"},
    "Soft portrait": {"subject": "portrait", "strength": 0.7},
    "Scene": {"subject": "scene"},
    "Smooth scene": {"subject": "scene", "strength": 0.8},
    # One colour of each opposite pair, so that dark stays darker than light behind.
    "Good back too": {"ramp": "BRW"},
    "Warm": {"ramp": "ROYW"},
    "Cool": {"ramp": "BGYW"},
    "Two colours": {"ramp": "BW"},
    "No green": {"without": "G"},
    "Diffusion": {"style": "diffusion"},
    "Ordered": {"style": "ordered"},
    "Nearest colour": {"style": "exact"},
}


def _classic() -> dict[str, Data]:
    """The six tone presets of Bestsiteever Mosaic: four thresholds, evenly over part of the greys."""
    presets = {}
    for number, (share, place) in enumerate(product((0.35, 0.45), (0.55, 0.65, 0.75)), 1):
        start, span = 255 * place * (1 - share), 255 * share
        thresholds = [round(start + span * step / 3) for step in range(4)]
        presets[f"Classic {number}"] = {"style": "tones", "thresholds": thresholds}
    return presets


VARIANTS = [Variant(name=name, options=options) for name, options in (_OURS | _classic()).items()]
