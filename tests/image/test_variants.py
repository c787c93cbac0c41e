import numpy as np
import pytest
from PIL import Image

from bench import looks
from puzzlebus_image.files.variants import LOOK, VARIANTS, leaving_out
from tests.effort import every
from tests.harness import EXAMPLES
from tests.walls import OPPOSITE

PORTRAIT = Image.open(EXAMPLES / "portrait.jpg")
OPTIONS = {variant.name: variant.options for variant in VARIANTS}


def test_each_variant_sets_only_the_look_and_nearly_all_differ(preview):
    walls = {"".join(preview(PORTRAIT, cubes="10x13", **o).stickers) for o in OPTIONS.values()}
    assert {name for options in OPTIONS.values() for name in options} <= {*LOOK, "background"}
    assert len(walls) >= len(VARIANTS) - 3


@pytest.mark.parametrize("number", range(6))
def test_the_classic_presets_are_among_them(preview, number):
    grey = PORTRAIT.convert("L")
    wall = looks.painted(preview(grey, cubes="20x26", **OPTIONS[f"Classic {number + 1}"]).stickers)
    preset = looks.presets(looks.shrunk(grey, wall))[number]
    assert np.mean(np.asarray(wall) == np.asarray(preset)) > 0.97


def test_one_ramp_gives_a_back_that_is_no_negative(preview):
    def likeness_behind(options):
        back = looks.painted(
            [row.translate(OPPOSITE) for row in preview(PORTRAIT, **options).stickers]
        )
        return looks.likeness(looks.shrunk(PORTRAIT, back), back)

    assert likeness_behind(OPTIONS["Good back too"]) > 0.85


@pytest.mark.parametrize("without", every(2, ["R", "G", "WB", "ORG", "WYGB"]))
def test_every_variant_keeps_out_the_colours_that_are_left_out(preview, without):
    for variant in leaving_out(without):
        stickers = "".join(preview(PORTRAIT, cubes="4x5", **variant.options).stickers)
        assert not set(stickers) & set(without), variant.name
