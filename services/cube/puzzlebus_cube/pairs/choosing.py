"""Chooses a cube's two faces together, from the pairs that are a few turns from solved.

Colours are in WYORGB order here, and fours and bags are those of `puzzlebus.face_pairs`. With its
centre given, a face costs `corners[c] + edges[e] + weight * cross[c, e]`.

A front's list of backs is read only if the front could win: if its own cost, the price of the turns
that it needs alone, and the cheapest back that can exist with it come to less than the best pair so
far. Fronts are tried in widening bands of that floor, so the best is met early. The choice is exact.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus import face_pairs
from puzzlebus.face_pairs import BAG_OF, CENTRE, CORNERS, EDGES, FOURS, LETTERS
from puzzlebus.messages.pattern import BLEND_UNIT, Blend, Leeway
from puzzlebus.runtime.kernels import inlined, kernel, signed, unsigned
from puzzlebus_cube.geometry import CENTRES, Bytes
from puzzlebus_cube.grips import COLOURS, GRIPS_BY_FRONT, STICKERS
from puzzlebus_cube.pairs import few_turns
from puzzlebus_cube.pairs.few_turns import FOUR_BITS, FOUR_MASK, SYMMETRIES, TURNS_SHIFT
from puzzlebus_cube.pairs.goals import Goal
from puzzlebus_cube.patterns.numbering import HALF

Costs = NDArray[np.int32]

BANDS = (2, 4, 7, 12, 24)
"""In turns above the lowest floor."""
NEVER = 2**30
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
    """The costs of one side, with one centre."""

    corners: Costs
    edges: Costs
    weight: int
    cross: NDArray[np.int16]


class Colouring(NamedTuple):
    """From the table's faces to the colours that they have with one centre in front."""

    in_faces: Costs
    """[four]"""
    corners: Costs
    """[symmetry, an entry's corners]"""
    edges: Costs
    turns: Bytes
    """[corners, edges]: the fewest for that front alone."""


class Floors(NamedTuple):
    behind: Costs
    """[bag of the front's corners, front's edges]: the cheapest back that can exist with them."""
    of_row: Costs
    """[front's corners]: the lowest floor of a front that has them."""


class Trial(NamedTuple):
    """All that is known about one centre."""

    front: Face
    back: Face
    floors: Floors
    colouring: Colouring
    centre: int
    price: int


def choose(draft: Goal, leeway: Leeway, blend: Blend, table: few_turns.Table) -> Goal:
    """The draft itself stays only if every quick pair is far worse."""
    assert draft.back
    costs = np.frombuffer(leeway.costs, "<i4").reshape(2, 9, 6)
    faces = [
        _faces(side, weight, _blends(blend))
        for side, weight in zip((costs[0], costs[1, MIRRORED]), leeway.weights, strict=True)
    ]
    chosen = face_pairs.numbers(draft.front + draft.back).reshape(2, 9)
    chosen[1] = chosen[1, MIRRORED]
    best = np.zeros(5, np.int64)
    best[0] = sum(map(_cost_of, faces, chosen)) + leeway.keeping
    trials = [_trial(faces[0][c], faces[1][c ^ 1], c, leeway.price) for c in range(6)]
    trials.sort(key=lambda trial: int(trial.floors.of_row.min()))
    lowest = int(trials[0].floors.of_row.min())
    limits = [-NEVER, *(lowest + band * leeway.price for band in BANDS), NEVER]
    for band in pairwise(limits):
        for trial in trials:
            could_win = trial.floors.of_row.min() < min(band[1], best[0])
            if could_win and _scan(trial, few_turns.classes(), table, band, best):
                chosen[:, CENTRE] = trial.centre, trial.centre ^ 1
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


def _faces(costs: Costs, weight: int, blends: Blends) -> list[Face]:
    """One for each centre."""
    corners = costs[CORNERS, FOURS].sum(axis=1, dtype=np.int32) + weight * blends.corners
    edges = costs[EDGES, FOURS].sum(axis=1, dtype=np.int32) + weight * blends.edges
    edges += costs[CENTRE, :, None]
    return [Face(corners[centre], edges[centre], weight, blends.cross) for centre in range(6)]


def _cost_of(faces: list[Face], colours: Bytes) -> int:
    corners, edges = (int(face_pairs.four(colours[places])) for places in (CORNERS, EDGES))
    return _cost(faces[colours[CENTRE]], corners, edges)


@lru_cache
def _colouring(centre: int) -> Colouring:
    grip = GRIPS_BY_FRONT[COLOURS.index(LETTERS[centre]), 0]
    colour_of = np.array([LETTERS.index(COLOURS[c]) for c in STICKERS[grip, CENTRES]], np.uint8)
    in_colours, images = face_pairs.four(colour_of[FOURS]).astype(np.int32), few_turns.classes()
    in_faces = np.argsort(in_colours).astype(np.int32)
    turns = images.turns.reshape(HALF, HALF)[np.ix_(in_faces, in_faces)]
    return Colouring(in_faces, in_colours[images.corners], in_colours[images.edges], turns)


def _trial(front: Face, back: Face, centre: int, price: int) -> Trial:
    bags, fits = len(face_pairs.BAGS), (face_pairs.corners_fit(), face_pairs.edges_fit())
    floors = Floors(np.empty((bags, HALF), np.int32), np.empty(HALF, np.int32))
    trial = Trial(front, back, floors, _colouring(centre), centre, price)
    _fill_behind(back, fits, floors.behind, np.empty((2, bags, bags), np.int32))
    _fill_rows(trial)
    return trial


@inlined
def _cost(face: Face, corners: int, edges: int) -> int:
    corners, edges = unsigned(corners), unsigned(edges)
    return signed(
        face.corners[corners] + face.edges[edges] + face.weight * face.cross[corners, edges]
    )


@inlined
def _least_that_fits(fits: face_pairs.Mask, costs: Costs, least: Costs) -> None:
    """[front's bag, n] from [back's bag, n]."""
    least[:] = NEVER
    for ours in range(len(fits)):
        for theirs in range(len(fits)):
            if fits[ours, theirs]:
                for n in range(costs.shape[1]):
                    least[ours, n] = min(least[ours, n], costs[theirs, n])


@kernel
def _fill_behind(
    back: Face, fits: tuple[face_pairs.Mask, face_pairs.Mask], rows: Costs, room: Costs
) -> None:
    """Sums are cut to 32 bits, so that the processor takes eight at a time."""
    by_bags, fitting = room[0], room[1]
    rows[:], by_bags[:] = NEVER, NEVER
    for corners in range(HALF):
        row = rows[BAG_OF[corners]]
        for edges in range(HALF):
            row[edges] = min(row[edges], np.int32(_cost(back, corners, edges)))
    for bag in range(len(rows)):
        for edges in range(HALF):
            by_bags[bag, BAG_OF[edges]] = min(by_bags[bag, BAG_OF[edges]], rows[bag, edges])
    _least_that_fits(fits[0], by_bags, fitting)
    for ours in range(len(rows)):
        for theirs in range(len(rows)):
            by_bags[theirs, ours] = fitting[ours, theirs]
    _least_that_fits(fits[1], by_bags, fitting)
    for bag in range(len(rows)):
        for edges in range(HALF):
            rows[bag, edges] = fitting[BAG_OF[edges], bag]


@inlined
def _floor(trial: Trial, behind: Costs, corners: int, edges: int) -> int:
    for_turns = trial.price * trial.colouring.turns[unsigned(corners), unsigned(edges)]
    return signed(_cost(trial.front, corners, edges) + behind[edges] + for_turns)


@kernel
def _fill_rows(trial: Trial) -> None:
    for corners in range(HALF):
        behind, least = trial.floors.behind[BAG_OF[corners]], np.int32(NEVER)
        for edges in range(HALF):
            least = min(least, np.int32(_floor(trial, behind, corners, edges)))
        trial.floors.of_row[corners] = least


@kernel
def _scan(
    trial: Trial,
    classes: few_turns.Classes,
    table: few_turns.Table,
    band: tuple[int, int],
    best: NDArray[np.int64],
) -> bool:
    """Try the fronts whose floors are in the band. `best` is a total, and then its four fours."""
    before, colouring = best[0], trial.colouring
    for corners in range(HALF):
        if trial.floors.of_row[corners] >= min(band[1], best[0]):
            continue
        behind = trial.floors.behind[BAG_OF[corners]]
        for edges in range(HALF):
            if not band[0] <= _floor(trial, behind, corners, edges) < min(band[1], best[0]):
                continue
            own = _cost(trial.front, corners, edges)
            front = colouring.in_faces[corners] * HALF + colouring.in_faces[edges]
            number, symmetry = divmod(classes.of_front[front], SYMMETRIES)
            for entry in table.entries[table.bounds[number] : table.bounds[number + 1]]:
                for_turns = trial.price * (entry >> TURNS_SHIFT)
                if own + behind[edges] + for_turns >= best[0]:
                    break
                back_corners = colouring.corners[symmetry, entry >> FOUR_BITS & FOUR_MASK]
                back_edges = colouring.edges[symmetry, entry & FOUR_MASK]
                total = own + for_turns + _cost(trial.back, back_corners, back_edges)
                if total < best[0]:
                    best[0], best[1], best[2] = total, corners, edges
                    best[3], best[4] = back_corners, back_edges
    return bool(best[0] < before)
