"""The table of quick pairs, and the choice among them, against plain enumeration."""

import numpy as np
import pytest

from puzzlebus import face_pairs, solve
from puzzlebus.geometry import B
from puzzlebus.messages import PatternRequest
from puzzlebus.messages.pattern import BLEND_UNIT, Blend, StickerCosts
from puzzlebus_cube.grips import COLOURS, STICKERS, spell
from puzzlebus_cube.pairs import choosing, few_turns, sequences
from puzzlebus_cube.pairs.few_turns import FOUR_BITS, FOUR_MASK, SYMMETRIES, TURNS_SHIFT
from puzzlebus_cube.pairs.goals import FACELETS, Goal
from puzzlebus_cube.patterns import numbering, tables
from puzzlebus_cube.patterns.numbering import HALF
from tests.effort import every
from tests.handlers import Bystander
from tests.walls import turns

DEPTH = 4
SLOW_PAIR = Goal("GRBGGBGBY", "YYOOBWRBR")


@pytest.fixture(scope="module")
def shallow():
    return few_turns.tabled(np.concatenate([pairs for _, pairs in few_turns.listed(DEPTH)]))


@pytest.fixture(scope="module")
def enumerated():
    """Every pair within `DEPTH` of any of the 24 grips, in WYORGB order, and its fewest turns."""
    levels = [sequences.of_length(length).origins[:, FACELETS] for length in range(DEPTH + 1)]
    lengths = np.repeat(range(DEPTH + 1), [len(STICKERS) * len(level) for level in levels])
    pairs = np.vstack([STICKERS[:, level].reshape(-1, 18) for level in levels])
    _, first = np.unique(pairs @ 6 ** np.arange(18), return_index=True)
    return face_pairs.numbers(COLOURS)[pairs[first]].reshape(-1, 2, 9), lengths[first]


def pairs_in(table):
    """For one centre, in any grip."""
    sizes = np.diff(table.bounds).astype(np.int64)
    return int(sizes[few_turns.classes().of_front // SYMMETRIES].sum())


def test_the_generator_lists_every_pair_once(shallow, enumerated):
    assert 6 * pairs_in(shallow) == len(enumerated[0])


@pytest.mark.parametrize("seed", every(3, range(8)))
def test_the_choice_is_the_cheapest_of_all(shallow, enumerated, seed):
    rng = np.random.default_rng(seed)
    spread, shades = rng.random((9, 9)) / 5, rng.normal(0, 0.3, (6, 3))
    overlap = spread @ spread.T
    overlap += overlap[np.ix_(choosing.MIRRORED, choosing.MIRRORED)]
    blend = Blend(overlap=overlap.tolist(), likeness=(shades @ shades.T).tolist())
    costs, weights = rng.integers(-50_000, 50_000, (2, 9, 6), "<i4"), rng.integers(1, 9, 2)
    price = int(rng.choice([1, 3_000, 40_000]))
    leeway = StickerCosts(
        costs=costs.tobytes(), weights=weights.tolist(), price=price, keeping=10**8
    )

    pairs, lengths = enumerated
    terms = np.rint(BLEND_UNIT * np.multiply.outer(overlap, blend.likeness)).astype(np.int64)
    totals = price * lengths
    for side, place in np.ndindex(2, 9):
        face = pairs[:, side]
        blended = terms[place, range(9), face[:, place, None], face].sum(axis=1)
        totals += costs[side, place, face[:, place]] + weights[side] * blended
    chosen = face_pairs.numbers("".join(choosing.choose(SLOW_PAIR, leeway, blend, shallow)))
    assert totals[(pairs.reshape(-1, 18) == chosen).all(axis=1)].tolist() == [totals.min()]


@pytest.mark.slow
def test_the_stored_table_has_the_lengths_that_the_search_proves():
    table, rng = few_turns.load(Bystander()), np.random.default_rng(0)
    for place in rng.integers(len(table.entries), size=60):
        entry, number = int(table.entries[place]), table.bounds.searchsorted(place, "right") - 1
        back_number = (entry >> FOUR_BITS & FOUR_MASK) * HALF + (entry & FOUR_MASK)
        front, back = numbering.pattern(np.array([tables.shipped(1).numbers[number], back_number]))
        back[4] = B
        cube = solve(PatternRequest(pattern=spell(front), back=spell(back[choosing.MIRRORED])))
        assert turns(cube.moves) == entry >> TURNS_SHIFT
