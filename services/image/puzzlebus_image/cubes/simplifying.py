"""Trades stickers for turns: each cube takes the pattern with the least error plus price.

The error is that of `painters.aim`. It ties a cube only to the cubes that it touches, so a quarter
of the wall's cubes can choose at once.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from puzzlebus import turn_counts
from puzzlebus_image import planes
from puzzlebus_image.layout import cells
from puzzlebus_image.painters.aim import BARRED, Aim, sticker_errors
from puzzlebus_image.painters.painting import PaintedSide
from puzzlebus_image.palette import COLOURS, Bytes, Floats, order_of

QUICK_TURNS = {1: 3, 2: 4}
"""By sides: every pattern of so few turns is tried on every cube. There are about 30,000."""
WAVERING = 7
"""So many of a cube's stickers, the least decided, also try their second colours in every way."""
FACE_CARE = 8
"""How many times more an error counts in a face."""
BATCH, VAST = 128, 10_000
"""In cubes."""

_MIXES = np.array(list(product((False, True), repeat=WAVERING)))


def aim_of(side: PaintedSide) -> Aim:
    """For the whole wall, in the usual colours."""
    framed, painting = side
    aim = painting.aim or Aim.like(painting.stickers, framed.side.palette)
    return aim.bordered(framed.frame, side.border).reordered(order_of(framed.options.scheme))


def simplify(stickers: Bytes, aim: Aim, amount: float, sides: int, faces: Floats) -> Bytes:
    """`faces` is 1 for each sticker of a face, and falls to 0 around it."""
    stickers = stickers.copy()
    wall, misfits = cells(stickers), cells(aim.misfit)
    prices = np.float32(aim.price * amount**2) / (1 + FACE_CARE * cells(faces).mean(axis=(2, 3)))
    # On a vast wall no single cube shows, and a quarter of the patterns do as well.
    quick_turns = QUICK_TURNS[sides] - 1 if prices.size > VAST else QUICK_TURNS[sides]
    chooser = Chooser(aim, turn_counts.within(quick_turns, sides), sides)
    for quarter in quarters(wall.shape[:2]):
        pulls = cells(aim.pull(stickers))
        for place in batches(quarter):
            patterns = chooser.choose(
                wall[place].reshape(-1, 9),
                misfits[place].reshape(-1, 9, 6),
                pulls[place].reshape(len(place[0]), 9, -1),
                prices[place],
            )
            wall[place] = patterns.reshape(-1, 3, 3)
    return stickers


def quarters(shape: tuple[int, ...]) -> Iterator[planes.Mask]:
    rows, columns = np.indices(shape) % 2
    for row, column in ((0, 0), (1, 1), (0, 1), (1, 0)):
        yield (rows == row) & (columns == column)


def batches(chosen: planes.Mask) -> Iterator[tuple[planes.Labels, planes.Labels]]:
    rows, columns = np.nonzero(chosen)
    for start in range(0, len(rows), BATCH):
        yield rows[start : start + BATCH], columns[start : start + BATCH]


class Chooser:
    """A pattern's error is the sum of its stickers' `costs`, plus its own `blend` with itself."""

    def __init__(self, aim: Aim, quick: Bytes, sides: int) -> None:
        self.shades, self.overlap, self.sides = aim.shades, aim.overlap(), sides
        usable = aim.misfit.min(axis=(0, 1)) < BARRED
        self.quick = quick[usable[quick].all(axis=1)]
        has_colour = (self.quick[..., None] == COLOURS).reshape(-1, 54)
        turns = turn_counts.count(self.quick, sides)
        self.terms = np.vstack([has_colour.T, turns, self.blend(self.quick)], dtype=np.float32)

    def blend(self, patterns: Bytes) -> Floats:
        total = np.zeros(patterns.shape[:-1], np.float32)
        for channel in self.shades.T:
            shades = channel[patterns.reshape(-1, 9)]
            total += np.einsum("ps,ps->p", shades @ self.overlap, shades).reshape(total.shape)
        return total

    def costs(self, patterns: Bytes, misfits: Floats, pulls: Floats) -> Floats:
        """[cube, sticker, colour]"""
        from_neighbours = pulls - self.overlap @ self.shades[patterns]
        return np.asarray(misfits + 2 * from_neighbours @ self.shades.T)

    def best_quick(self, costs: Floats, prices: Floats) -> Bytes:
        factors = np.column_stack([costs.reshape(-1, 54), prices, np.ones_like(prices)])
        return np.asarray(self.quick[(factors @ self.terms).argmin(axis=1)])

    def choose(self, patterns: Bytes, misfits: Floats, pulls: Floats, prices: Floats) -> Bytes:
        costs = self.costs(patterns, misfits, pulls)
        best_quick = self.best_quick(costs, prices)
        trials = np.hstack([self._variations(patterns, misfits, pulls), best_quick[:, None]])
        cubes = np.arange(len(patterns))
        errors = costs[cubes[:, None, None], np.arange(9), trials].sum(axis=2) + self.blend(trials)
        totals = errors + prices[:, None] * turn_counts.count(trials, self.sides)
        return np.asarray(trials[cubes, totals.argmin(axis=1)])

    def _variations(self, patterns: Bytes, misfits: Floats, pulls: Floats) -> Bytes:
        """[cube, variation, sticker]. The first is the pattern as it stands."""
        own = patterns[..., None] == COLOURS
        harm = sticker_errors(patterns, misfits, pulls, self.shades, self.overlap[0, 0])
        harm = np.where(own, np.inf, harm - harm[own].reshape(-1, 9, 1))
        seconds = harm.argmin(axis=2).astype(np.uint8)
        wavering = np.argsort(harm.min(axis=2), axis=1)[:, :WAVERING]
        switched = np.zeros((len(patterns), len(_MIXES), 9), np.bool_)
        np.put_along_axis(switched, wavering[:, None], _MIXES, axis=2)
        return np.where(switched, seconds[:, None], patterns[:, None])
