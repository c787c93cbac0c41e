"""The best board that time allows: an opening, backtracking with mismatches, and a repair.

Past some depth fewer than one tile is expected to fit a square, and the boards die out. Each
mismatch that is allowed multiplies them again. So the mismatches are spread over the last squares
in step with that loss, and each full board lowers their number for the next.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from puzzlebus_tiling.edges import opening, orders, plan, repair
from puzzlebus_tiling.edges.backtracker import PLACEMENTS, RECORD, Backtracker
from puzzlebus_tiling.edges.puzzle import Ints, Puzzle

BEAM, NARROWEST_BEAM = 8000, 50
"""On Eternity II, the openings of a much narrower one are often used up within a second."""
BOARD_PLACEMENTS = 8_000_000
"""The most for one opening, and about as many as lie between two boards."""
USUAL_LIST = 20
"""With few colours, lists are longer and each step is dearer. Then fewer are made between stops."""
GRACE = 5.0
"""The log of how far the expected number of boards may fall before a mismatch is allowed."""


@lru_cache(4)
def _outlook(puzzle: Puzzle) -> tuple[list[int], NDArray[np.float64]]:
    """The order of squares, and the log of how many boards should reach each depth."""
    order = orders.for_scoring(puzzle)
    return order, plan.branching(puzzle, order).cumsum()


class Restart:
    def __init__(self, puzzle: Puzzle, seed: int, beam: int = BEAM) -> None:
        self._puzzle, self._rng = puzzle, np.random.default_rng(seed)
        self.order, growth = _outlook(puzzle)
        index = plan.make(puzzle, self.order, seed, slips=True)
        peak = int(growth.argmax())
        past_peak = np.arange(len(growth)) > peak
        self._loss = np.maximum.accumulate(np.where(past_peak, growth[peak] - growth, 0))
        length = max(0, peak - min(puzzle.width, puzzle.height) // 2)
        dearness = max(1.0, plan.longest_list(index) / USUAL_LIST)
        width = min(beam, max(NARROWEST_BEAM, round(BEAM / dearness)))
        self._budget = round(BOARD_PLACEMENTS / dearness)
        self._openings = opening.openings(puzzle, self.order, index, length, width, self._rng)
        self._search = Backtracker(index)
        self.mismatches = int(self._loss[-1] / 3) + 2
        """How many to allow: at first, so many that a full board comes at once."""

    @property
    def placements(self) -> int:
        return int(self._search.state.at[PLACEMENTS])

    def boards(self) -> Iterator[Ints]:
        """A full board of tiles every few tenths of a second, until the openings run out."""
        search, size, due = self._search, self._puzzle.size, self._budget
        grace = min(GRACE, self._loss[-1] / 4)
        share = (self._loss - grace).clip(0) / max(self._loss[-1] - grace, 1e-9)
        search.state.allowed[:] = np.ceil(share * self.mismatches)
        for number, tiles in enumerate(self._openings, 1):
            search.start_after(tiles)
            search.advance(self._budget)
            is_full, is_last = search.state.at[RECORD] == size, number == len(self._openings)
            if is_full or is_last or self.placements > due:
                yield repair.repaired(self._puzzle, self.order, search.deepest, self._rng)
                search.state.allowed[:] = np.ceil(share * self.mismatches)  # It may now be lower.
                search.state.at[RECORD], due = 0, self.placements + self._budget
