"""Chooses a cube's two faces together, from the pairs that are a few turns from solved.

Colours are in WYORGB order here, and fours and bags are those of `puzzlebus.face_pairs`. With its
centre given, a face costs `corners[c] + edges[e] + weight * cross[c, e]`.

A front's list of backs is read only if the front could win: if its own cost, the price of the turns
that it needs alone, and the cheapest back that can exist with it come to less than the best pair so
far. Fronts are tried in widening bands of that floor, so the best is met early. The choice is exact.
"""

from functools import cache, lru_cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus import face_pairs
from puzzlebus.face_pairs import BAG_BOUNDS, BAG_OF, BY_BAG, CENTRE, CORNERS, EDGES, FOURS, LETTERS
from puzzlebus.geometry import CENTRES, Bytes
from puzzlebus.messages.pattern import BLEND_UNIT, Blend, StickerCosts
from puzzlebus.runtime.kernels import inlined, kernel, signed, unsigned
from puzzlebus_cube.grips import COLOURS, GRIPS_BY_FRONT, STICKERS
from puzzlebus_cube.pairs import few_turns
from puzzlebus_cube.pairs.few_turns import FOUR_BITS, FOUR_MASK, SYMMETRIES, TURNS_SHIFT
from puzzlebus_cube.pairs.goals import TABLED_TURNS, Goal
from puzzlebus_cube.patterns.numbering import HALF

Costs = NDArray[np.int32]

BANDS = (2, 4, 7, 12, 24)
"""In turns above the lowest floor."""
NEVER = 2**30
BAG_COUNT = len(face_pairs.BAGS)
MIRRORED = np.array([2, 1, 0, 5, 4, 3, 8, 7, 6])
"""Turns a back as seen from behind into the stickers behind the front's, and back again."""


class Blends(NamedTuple):
    corners: Costs
    """[centre, four]: of the corners with each other and with the centre."""
    edges: Costs
    """[centre, four]: the same, and of the centre with itself."""
    cross: NDArray[np.int16]
    """[corners, edges]"""


class Face(NamedTuple):
    """The costs of one side."""

    corners: Costs
    """[the front's centre, four]"""
    edges: Costs
    weight: int
    cross: NDArray[np.int16]


class Colourings(NamedTuple):
    """From the table's faces to the colours that they have, for each centre in front."""

    in_faces: Costs
    """[centre, four]"""
    corners: Costs
    """[centre, symmetry, an entry's corners]"""
    edges: Costs
    turns: Bytes
    """[corners, centre, edges]: the fewest for that front alone."""


class Trial(NamedTuple):
    """All that is known about one cube."""

    front: Face
    back: Face
    price: int
    most_turns: int
    colourings: Colourings
    behind: Costs
    """[centre, bag of the front's corners, bag of its edges]: the cheapest back that can exist."""
    floors: Costs
    """[centre, front's corners]: the lowest floor of a front that has them."""


def choose(draft: Goal, sticker_costs: StickerCosts, blend: Blend, table: few_turns.Table) -> Goal:
    """The best pair of faces. The drafted pair is kept only if every pair of few turns is far worse,
    and never if the turns are capped."""
    assert draft.back
    trial = _trial(sticker_costs, _blends(blend))
    chosen = face_pairs.numbers(draft.front + draft.back).reshape(2, 9)
    chosen[1] = chosen[1, MIRRORED]
    best = np.zeros(5, np.int64)
    is_capped = sticker_costs.most_turns is not None
    best[0] = NEVER if is_capped else _cost_of(trial, chosen) + sticker_costs.keeping
    floors = trial.floors.min(axis=1).tolist()
    limits = [-NEVER, *(min(floors) + band * sticker_costs.price for band in BANDS), NEVER]
    for band, centre in product(pairwise(limits), sorted(range(6), key=floors.__getitem__)):
        could_win = floors[centre] < min(band[1], best[0])
        if could_win and _scan(trial, centre, few_turns.classes(), table, band, best):
            chosen[:, CENTRE] = centre, centre ^ 1
            chosen[:, CORNERS], chosen[:, EDGES] = FOURS[best[1::2]], FOURS[best[2::2]]
    front, back = ("".join(LETTERS[c] for c in face) for face in (chosen[0], chosen[1, MIRRORED]))
    return Goal(front, back)


@lru_cache(maxsize=4)
def _blends(blend: Blend) -> Blends:
    terms = np.rint(BLEND_UNIT * np.multiply.outer(blend.overlap, blend.likeness)).astype(np.int32)

    def within(places: list[int]) -> Costs:
        total = np.zeros((6, HALF), np.int32)
        for i, place in enumerate(places):
            total += 2 * terms[CENTRE, place][:, FOURS[:, i]]
            for j, other in enumerate(places):
                total += terms[place, other][FOURS[:, i], FOURS[:, j]]
        return total

    cross = np.zeros((HALF, HALF), np.int16)
    for i, corner in enumerate(CORNERS):
        with_edges = sum(terms[corner, edge][:, FOURS[:, j]] for j, edge in enumerate(EDGES))
        cross += np.asarray(2 * with_edges, np.int16)[FOURS[:, i]]
    return Blends(within(CORNERS), within(EDGES) + terms[CENTRE, CENTRE].diagonal()[:, None], cross)


def _face(costs: Costs, weight: int, blends: Blends, centres: Bytes) -> Face:
    """`centres` has this side's centre colour, for each colour that the front's centre might have."""
    corners = costs[CORNERS, FOURS].sum(axis=1, dtype=np.int32) + weight * blends.corners
    edges = costs[EDGES, FOURS].sum(axis=1, dtype=np.int32) + weight * blends.edges
    edges += costs[CENTRE, :, None]
    return Face(corners[centres], edges[centres], weight, blends.cross)


def _cost_of(trial: Trial, faces: Bytes) -> int:
    centre, total = int(faces[0, CENTRE]), 0
    for side, colours in zip((trial.front, trial.back), faces, strict=True):
        corners, edges = (int(face_pairs.four(colours[places])) for places in (CORNERS, EDGES))
        total += _cost(side, centre, corners, edges)
    return total


@cache
def _colourings() -> Colourings:
    images = few_turns.classes()
    grips = GRIPS_BY_FRONT[[COLOURS.index(letter) for letter in LETTERS], 0]
    colours = np.array([LETTERS.index(letter) for letter in COLOURS], np.uint8)
    colour_of = colours[STICKERS[grips][:, CENTRES]]
    in_colours = face_pairs.four(colour_of[:, FOURS]).astype(np.int32)
    in_faces = np.argsort(in_colours).astype(np.int32)
    turns = images.turns.reshape(HALF, HALF)[in_faces.T[..., None], in_faces].copy()
    corners, edges = (in_colours.take(fours, axis=1) for fours in (images.corners, images.edges))
    return Colourings(in_faces, corners, edges, turns)


def _trial(sticker_costs: StickerCosts, blends: Blends) -> Trial:
    costs, centres = (
        np.frombuffer(sticker_costs.costs, "<i4").reshape(2, 9, 6),
        np.arange(6, dtype="u1"),
    )
    front = _face(costs[0], sticker_costs.weights[0], blends, centres)
    back = _face(costs[1, MIRRORED], sticker_costs.weights[1], blends, centres ^ np.uint8(1))
    rows = np.empty((6, HALF), np.int32)
    behind = np.full((6, BAG_COUNT, BAG_COUNT), NEVER, np.int32)
    _fill_cheapest(back, behind, rows)
    for fits in (face_pairs.edges_fit(), face_pairs.corners_fit()):
        _take_least_that_fits(fits, behind.copy(), behind.argsort(), behind)
        behind = behind.swapaxes(1, 2).copy()
    most = TABLED_TURNS if sticker_costs.most_turns is None else sticker_costs.most_turns
    trial = Trial(
        front, back, sticker_costs.price, most, _colourings(), behind, np.empty_like(rows)
    )
    _fill_floors(trial, rows, np.empty(HALF, np.int32))
    return trial


@inlined
def _cost(face: Face, centre: int, corners: int, edges: int) -> int:
    centre, corners, edges = unsigned(centre), unsigned(corners), unsigned(edges)
    blend = face.weight * face.cross[corners, edges]
    return signed(face.corners[centre, corners] + face.edges[centre, edges] + blend)


@kernel
def _fill_cheapest(back: Face, by_bags: Costs, rows: Costs) -> None:
    """[centre, bag of corners, bag of edges].

    Sums are cut to 32 bits, so that the processor takes eight at a time. All centres use a row of
    `cross` while it is in the cache.
    """
    for bag in range(BAG_COUNT):
        rows[:] = NEVER
        for corners in BY_BAG[BAG_BOUNDS[bag] : BAG_BOUNDS[bag + 1]]:
            for centre in range(6):
                row = rows[centre]
                for edges in range(HALF):
                    row[edges] = min(row[edges], np.int32(_cost(back, centre, corners, edges)))
        for edges in range(HALF):
            for centre in range(6):
                place = centre, bag, BAG_OF[edges]
                by_bags[place] = min(by_bags[place], rows[centre, edges])


@kernel
def _take_least_that_fits(
    fits: face_pairs.Mask, costs: Costs, cheapest_first: NDArray[np.intp], least: Costs
) -> None:
    """[centre, row, front's bag] from [centre, row, back's bag]."""
    least[:] = NEVER
    for centre, row, ours in np.ndindex(least.shape):
        for theirs in cheapest_first[centre, row]:
            if fits[ours, theirs]:
                least[centre, row, ours] = costs[centre, row, theirs]
                break


@kernel
def _fill_floors(trial: Trial, behind: Costs, rest: Costs) -> None:
    """The sum takes two loops, since with two products in one the compiler keeps all 64 bits."""
    for bag in range(BAG_COUNT):
        for centre in range(6):
            for edges in range(HALF):
                behind[centre, edges] = trial.behind[centre, bag, unsigned(BAG_OF[edges])]
        for corners in BY_BAG[BAG_BOUNDS[bag] : BAG_BOUNDS[bag + 1]]:
            for centre in range(6):
                turns, least = trial.colourings.turns[corners, centre], np.int32(NEVER)
                for edges in range(HALF):
                    rest[edges] = behind[centre, edges] + trial.price * turns[edges]
                for edges in range(HALF):
                    own = _cost(trial.front, centre, corners, edges)
                    least = min(least, np.int32(own + rest[edges]))
                trial.floors[centre, corners] = least


@kernel
def _scan(
    trial: Trial,
    centre: int,
    classes: few_turns.Classes,
    table: few_turns.Table,
    band: tuple[int, int],
    best: NDArray[np.int64],
) -> bool:
    """Try the fronts whose floors are in the band. `best` is a total, and then its four fours."""
    before, in_faces = best[0], trial.colourings.in_faces[centre]
    corners_of, edges_of = trial.colourings.corners[centre], trial.colourings.edges[centre]
    for corners in range(HALF):
        if trial.floors[centre, corners] >= min(band[1], best[0]):
            continue
        turns, backs = (
            trial.colourings.turns[corners, centre],
            trial.behind[centre, BAG_OF[corners]],
        )
        for edges in range(HALF):
            if turns[edges] > trial.most_turns:
                continue
            own, behind = _cost(trial.front, centre, corners, edges), backs[unsigned(BAG_OF[edges])]
            if not band[0] <= own + behind + trial.price * turns[edges] < min(band[1], best[0]):
                continue
            front = in_faces[corners] * HALF + in_faces[edges]
            number, symmetry = divmod(classes.of_front[front], SYMMETRIES)
            for entry in table.entries[table.bounds[number] : table.bounds[number + 1]]:
                for_turns = trial.price * (entry >> TURNS_SHIFT)
                if own + behind + for_turns >= best[0] or entry >> TURNS_SHIFT > trial.most_turns:
                    break
                back_corners = corners_of[symmetry, entry >> FOUR_BITS & FOUR_MASK]
                back_edges = edges_of[symmetry, entry & FOUR_MASK]
                total = own + for_turns + _cost(trial.back, centre, back_corners, back_edges)
                if total < best[0]:
                    best[0], best[1], best[2] = total, corners, edges
                    best[3], best[4] = back_corners, back_edges
    return bool(best[0] < before)
