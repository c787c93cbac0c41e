"""The best two faces for each cube, of all that can exist, however many turns they take.

A face's error is that of `simplifying`. Whether two faces can exist depends only on the bags of
their corners and of their edges, so a cube's best eight corners can be found outright, given the
rest; and so can its best edges and centres. The two take turns, a quarter of the wall at a time.

Arrays of cubes are [side, cube down, cube across, sticker, ...], across as seen from the front.
Blocks and blends have their colours in the `order` of the cubes' scheme.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from puzzlebus import face_pairs
from puzzlebus.face_pairs import BAG_BOUNDS, BAG_OF, BY_BAG, CENTRE, CORNERS, EDGES, FOURS
from puzzlebus_image.cubes import simplifying
from puzzlebus_image.layout import Layout, cells
from puzzlebus_image.painters.aim import Aim
from puzzlebus_image.palette import COLOURS, Bytes, Floats, as_usual
from puzzlebus_image.planes import Labels, Mask

PASSES = 2


def by_cube(sides: Sequence[np.ndarray]) -> np.ndarray:
    """From a plane for each side, as it is seen."""
    front, back = map(cells, sides)
    cubes = np.stack([front, back[:, ::-1]])
    return cubes.reshape(*cubes.shape[:3], 9, *cubes.shape[5:])


def by_side(cubes: Bytes) -> list[Bytes]:
    _, down, across, _ = cubes.shape
    return [
        side.reshape(down, across, 3, 3).swapaxes(1, 2).reshape(3 * down, 3 * across)
        for side in (cubes[0], cubes[1, :, ::-1])
    ]


def in_building_order(cubes: np.ndarray, layout: Layout) -> np.ndarray:
    """[cube, side, ...]"""
    return np.asarray(cubes[:, ::-1][:, layout.exists[::-1]].swapaxes(0, 1))


class _Block:
    """Four stickers of a face that are chosen at once, and perhaps its centre."""

    def __init__(self, four: list[int], has_centre: bool, fits: Mask, terms: Floats) -> None:
        self.places = [*four, CENTRE] if has_centre else four
        self.rest = [place for place in range(9) if place not in self.places]
        self.terms = terms
        self.unfit = np.where(fits, np.float32(0), np.float32(np.inf))
        fours = FOURS[BY_BAG]
        self.ways = np.array(
            [np.insert(fours, 4, c, axis=1) for c in COLOURS] if has_centre else [fours]
        )
        """[centre, four in the order of bags, sticker]"""
        ways = self.ways.reshape(-1, len(self.places))
        places = np.array(self.places)
        blend = terms[places[:, None], places, ways[:, :, None], ways[:, None]].sum(axis=(1, 2))
        has_colour = (ways[..., None] == COLOURS).reshape(len(ways), -1)
        self.features = np.vstack([has_colour.T, blend], dtype=np.float32)

    def improve(self, faces: Bytes, costs: Floats, weights: Floats) -> Bytes:
        """All are [side, cube, ...]."""
        with_rest = np.sum(
            [self.terms[p, self.places][:, faces[..., p]] for p in self.rest], axis=0
        )
        own = costs[:, :, self.places] + 2 * weights[..., None, None] * np.moveaxis(with_rest, 0, 2)
        factors = np.dstack([own.reshape(*weights.shape, -1), weights])
        errors = (factors @ self.features).reshape(*weights.shape, len(self.ways), -1)
        front, back = np.minimum.reduceat(errors, BAG_BOUNDS[:-1], axis=-1)
        opposite = np.arange(len(self.ways)) ^ (len(self.ways) > 1)
        totals = (back[:, opposite, None] + self.unfit).min(axis=-1) + front
        cubes = np.arange(len(totals))
        centre, front_bag = np.divmod(
            totals.reshape(len(cubes), -1).argmin(axis=1), len(self.unfit)
        )
        back_bag = (back[cubes, opposite[centre]] + self.unfit[front_bag]).argmin(axis=1)
        faces = faces.copy()
        for side, (middle, bag) in enumerate(((centre, front_bag), (opposite[centre], back_bag))):
            in_bag = np.where(BAG_OF[BY_BAG] == bag[:, None], errors[side, cubes, middle], np.inf)
            faces[side][:, self.places] = self.ways[middle, in_bag.argmin(axis=1)]
        return faces


def _blocks(terms: Floats) -> list[_Block]:
    """`terms` is [sticker, sticker, colour, colour]: what those two add to their face's blend."""
    return [
        _Block(EDGES, True, face_pairs.edges_fit(), terms),
        _Block(CORNERS, False, face_pairs.corners_fit(), terms),
    ]


def _improved(
    cubes: Bytes, costs: Floats, weights: Floats, which: Mask, blocks: list[_Block], order: Bytes
) -> Bytes:
    cubes, costs = as_usual(cubes, order), costs[..., order]
    for (rows, columns), block in product(simplifying.batches(which), blocks):
        at: tuple[slice, Labels, Labels] = slice(None), rows, columns
        cubes[at] = block.improve(cubes[at], costs[at], weights[at])
    return order[cubes]


def cheapest(cubes: Bytes, costs: Floats, which: Mask, order: Bytes) -> Bytes:
    """With those cubes made possible, by their stickers' costs alone. That is exact."""
    no_blend, no_weights = (
        np.zeros((9, 9, 6, 6), np.float32),
        np.zeros(cubes.shape[:-1], np.float32),
    )
    return _improved(cubes, costs, no_weights, which, _blocks(no_blend), order)


class Drafter:
    def __init__(self, aims: Sequence[Aim], weights: Floats, order: Bytes) -> None:
        """The aims share their shades and their sight. `weights` is how much each face counts."""
        self.aims, self.weights, self.order = aims, weights, order
        shades = aims[0].shades[order]
        self.overlap, self.likeness = aims[0].overlap(), shades @ shades.T
        self._blocks = _blocks(np.multiply.outer(self.overlap, self.likeness))

    def costs(self, cubes: Bytes) -> Floats:
        """[..., sticker, colour]: all of a face's error but its own blend, beside these neighbours."""
        shades = self.aims[0].shades
        pulls = [aim.pull(side) for aim, side in zip(self.aims, by_side(cubes), strict=True)]
        from_neighbours = by_cube(pulls) - self.overlap @ shades[cubes]
        errors = by_cube([aim.misfit for aim in self.aims]) + 2 * from_neighbours @ shades.T
        return np.asarray(self.weights[..., None, None] * errors, np.float32)

    def draft(self, cubes: Bytes) -> Bytes:
        for _, quarter in product(range(PASSES), simplifying.quarters(cubes.shape[1:3])):
            cubes = self.redrafted(cubes, self.costs(cubes), quarter)
        return cubes

    def redrafted(self, cubes: Bytes, costs: Floats, which: Mask) -> Bytes:
        return _improved(cubes, costs, self.weights, which, self._blocks, self.order)
