"""Other walls from the same picture: the studio's gallery, and variants.png."""

from itertools import product

from puzzlebus.colours import CLASSIC, NAMES
from puzzlebus.messages.mosaic import Variant
from puzzlebus.runtime.work import Data
from puzzlebus_image.palette import LETTERS, Palette

LOOK = (
    *("style", "subject", "strength", "ramp", "thresholds", "without", "simplify", "inks"),
    *("brightness", "contrast", "saturation", "hue", "sharpen", "backdrop"),
)
"""The options that a variant replaces. Size, crop, focus and palette stay, as does a background
that the variant does not name."""


def _on(letters: str) -> dict[str, Data]:
    return {f"On {NAMES[c]}": {"backdrop": "plain", "background": CLASSIC[c]} for c in letters}


# The studio shows the first six that differ, and folds the rest away.
_OURS: dict[str, Data] = {
    "Automatic": {},
    **_on("WB"),
    "Not cut out": {"backdrop": "keep"},
    "Fewer turns": {"simplify": 0.6},
    "Lighter": {"brightness": 1.15},
    "Darker": {"brightness": 0.85},
    **_on("GY"),
    "Every sticker": {"simplify": 0},
    "Fewest turns": {"simplify": 1},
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


def _classic(steps: int) -> dict[str, Data]:
    """The six tone presets of Bestsiteever Mosaic: thresholds, evenly over part of the greys."""
    presets = {}
    for number, (share, place) in enumerate(product((0.35, 0.45), (0.55, 0.65, 0.75)), 1):
        start, span = 255 * place * (1 - share), 255 * share
        places = [step / (steps - 1) for step in range(steps)] if steps > 1 else [0.5]
        thresholds = [round(start + span * along) for along in places]
        presets[f"Classic {number}"] = {"style": "tones", "thresholds": thresholds}
    return presets


def leaving_out(without: str) -> list[Variant]:
    """The variants for a builder who leaves these colours out. Their ramps are the shorter for it."""
    steps = len(Palette(CLASSIC, without).dark_to_light()) - 1
    variants: list[Variant] = []
    for name, usual in (_OURS | _classic(steps)).items():
        options = dict(usual)
        left_out = "".join(c for c in LETTERS if c in without + usual.get("without", ""))
        if left_out:
            options["without"] = left_out
        if "ramp" in usual:
            options["ramp"] = "".join(c for c in usual["ramp"] if c not in left_out)
        has_two_colours = len(left_out) <= 4 and len(options.get("ramp", LETTERS)) >= 2
        has_its_ground = usual.get("background") not in [CLASSIC[letter] for letter in left_out]
        if (
            has_two_colours
            and has_its_ground
            and all(options != earlier.options for earlier in variants)
        ):
            variants.append(Variant(name=name, options=options))
    return variants


VARIANTS = leaving_out("")
