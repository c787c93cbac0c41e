"""Gives each ink a sticker colour: like the ink, and unlike the stickers of the inks it touches."""

import numpy as np
from numpy.typing import NDArray

from puzzlebus_image.palette import COLOURS, Bytes, Palette, oklab
from puzzlebus_image.planes import Mask
from puzzlebus_image.sources.art import cube_colours, likeness
from puzzlebus_image.sources.art.inks import Drawing
from puzzlebus_image.sources.art.likeness import Costs

CLASH = 100.0
"""The cost of touching inks in one colour. It outweighs any number of poor likenesses."""
MAX_STEPS = 3000
"""The search's limit. It is enough for any logo; for a sprite of many inks, the best so far is used."""


def touching(lengths: Costs) -> Mask:
    """[ink, ink]"""
    return _shares(lengths) > 0


def border_lengths(drawing: Drawing) -> Costs:
    """[ink, ink]: along how many pixels they touch."""
    count, labels = len(drawing.inks), drawing.labels
    lengths = np.zeros((count, count))
    for first, second in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])):
        differ = first != second
        pairs = first[differ].astype(np.intp) * count + second[differ]
        lengths += np.bincount(pairs, minlength=count**2).reshape(count, count)
    return lengths + lengths.T


def _shares(lengths: Costs) -> Costs:
    """[ink, ink]: the length along which they touch, as a share of the shorter outline."""
    outlines = lengths.sum(axis=1).clip(1)
    shares = lengths / np.minimum.outer(outlines, outlines)
    return np.where(shares > 0.005, shares, 0)  # Less is noise along a third ink's edge.


def match(drawing: Drawing, lengths: Costs, palette: Palette, fixed: dict[int, int]) -> Bytes:
    """A colour for each ink. The rest make way for those that are `fixed`."""
    areas = np.bincount(drawing.labels.ravel(), minlength=len(drawing.inks))
    costs = likeness.unlikeness(drawing.inks, palette)
    if len(meant := cube_colours.meant(drawing.inks, palette)) == len(drawing.inks):
        costs += np.where(np.array(list(meant.values()))[:, None] == COLOURS, 0, 3)
    costs *= 0.5 + np.sqrt(areas / areas.sum())[:, None]
    for ink, colour in fixed.items():
        costs[ink] = np.where(colour == COLOURS, 0, np.inf)
    return _cheapest(costs, _pair_costs(drawing, areas, lengths, palette))


def _pair_costs(
    drawing: Drawing, areas: NDArray[np.intp], lengths: Costs, palette: Palette
) -> Costs:
    """[ink, its colour, other ink, its colour]"""
    lightness = oklab(drawing.inks)[:, 0]
    # Broad stripes are told apart by hue alone.
    thickness = 2 * areas / lengths.sum(axis=1).clip(1) / drawing.labels.size**0.5
    fineness = np.interp(np.minimum.outer(thickness, thickness), (0.1, 0.25), (1, 0.1))
    drawn = (lightness[:, None] - lightness)[:, None, :, None]
    shown = (palette.lab[:, :1] - palette.lab[:, 0])[None, :, None, :]
    # Light lettering on a dark ground must stay light, whatever its hue.
    lost_contrast = (0.6 * np.abs(drawn) - np.sign(drawn) * shown).clip(0, np.abs(drawn))
    shares = _shares(lengths)[:, None, :, None]
    is_one_colour = (COLOURS[:, None] == COLOURS)[None, :, None, :]
    clashes = np.where((shares > 0) & is_one_colour, CLASH * (1 + shares), 0)
    return np.asarray(clashes + 1.5 * shares * fineness[:, None, :, None] * lost_contrast)


def _cheapest(costs: Costs, pair_costs: Costs) -> Bytes:
    """Branch and bound, taking first the ink with the most to lose."""
    chosen = np.zeros(len(costs), np.uint8)
    best, least, steps = chosen, np.inf, 0

    def search(costs: Costs, open_inks: NDArray[np.intp], spent: float) -> None:
        nonlocal best, least, steps
        if not len(open_inks):
            best, least = chosen.copy(), spent
            return
        options = np.sort(costs[open_inks], axis=1)
        urgency = options[:, 1] - options[:, 0] + CLASH * (options > CLASH).sum(axis=1)
        ink = open_inks[urgency.argmax()]
        rest = open_inks[open_inks != ink]
        for colour in np.argsort(costs[ink]):
            steps += 1
            after, total = costs + pair_costs[ink, colour], spent + costs[ink, colour]
            if steps < MAX_STEPS and total + after[rest].min(axis=1).sum() < least:
                chosen[ink] = colour
                search(after, rest, total)

    search(costs, np.arange(len(costs)), 0)
    return best
