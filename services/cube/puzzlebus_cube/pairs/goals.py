"""What a cube should show, as marks: facelets, each with the colour that it must have."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzlebus import cubies, face_pairs
from puzzlebus.colours import mirror_image
from puzzlebus.cubies import AROUND, CORNERS, EDGES, SLOT, TWIST
from puzzlebus.geometry import IDENTITY, SOLVED, B, Bytes, F, undoing
from puzzlebus_cube.grips import GRIPS, GRIPS_BY_FRONT, numbers
from puzzlebus_cube.pairs.routes import Held
from puzzlebus_cube.patterns import tables
from puzzlebus_cube.whole import quick

TABLED_TURNS = 7
"""`few_turns` has every pair of faces that takes no more."""
FACELETS = np.concatenate([IDENTITY[SOLVED == F], IDENTITY[SOLVED == B]])
"""Of a front and then a back."""


class Marks(NamedTuple):
    facelets: Bytes
    colours: Bytes


class Goal(NamedTuple):
    front: str
    back: str | None
    """None lets it be anything."""

    def marks(self, grip: int, places: list[int]) -> Marks:
        """Those places of each face, once the cube is so held, as facelets of the first grip."""
        stickers = places + [9 + place for place in places if self.back]
        colours = numbers(self.front + (self.back or ""))
        return Marks(GRIPS[grip].permutation[FACELETS[stickers]], colours[stickers])

    def grips(self) -> list[int]:
        """The four grips with the right centre in front, less any that are equivalent by symmetry."""
        distinct: dict[frozenset[tuple[int, int]], int] = {}
        for grip in GRIPS_BY_FRONT[numbers(self.front)[face_pairs.CENTRE]].tolist():
            facelets, colours = self.marks(grip, list(range(9)))
            distinct.setdefault(frozenset(zip(facelets, colours, strict=True)), grip)
        return list(distinct.values())

    def corner_choices(self) -> Bytes:
        """[choice, mark]: each set of stickers that could serve as the corners, by their homes."""
        facelets, colours = self.marks(self.grips()[0], face_pairs.CORNERS)
        twist = int(TWIST[facelets].sum()) % 3 if self.back else None
        return _corner_choices(tuple(sorted(colours.tolist())), twist)

    @property
    def is_in_a_table(self) -> bool:
        return self.back in (None, mirror_image(self.front))

    def from_solved(self) -> Held:
        """The fewest turns if it is in a table, and otherwise about twenty."""
        if not self.is_in_a_table:
            grip = self.grips()[0]
            return Held(grip, undoing(quick.solve(self._completed(grip))))
        grips, turns = tables.shipped(2 if self.back else 1).solve(numbers(self.front)[None])
        return Held.of_turns(int(grips[0]), turns[0].tolist())

    def _completed(self, grip: int) -> Bytes:
        """A legal cube that shows both faces."""
        cube, edges = SOLVED.copy(), self.marks(grip, face_pairs.EDGES)
        edge_stickers = np.array(next(_choices(EDGES, sorted(edges.colours.tolist()))))
        _place(cube, self.marks(grip, face_pairs.CORNERS), self.corner_choices()[0])
        _place(cube, edges, edge_stickers)
        # The four edges between front and back are hidden, and absorb parity and flip.
        hidden = EDGES[~np.isin(SLOT[EDGES[:, 0]], SLOT[edges.facelets])]
        cube[hidden] = SOLVED[EDGES[~np.isin(SLOT[EDGES[:, 0]], SLOT[edge_stickers])]]
        if cubies.read(cube, EDGES).odd != cubies.read(cube, CORNERS).odd:
            cube[hidden[:2]] = cube[hidden[1::-1]]
        if sum(cubies.read(cube, EDGES).twists) % 2:
            cube[hidden[0]] = cube[hidden[0, ::-1]]
        return cube


def _place(cube: Bytes, marks: Marks, stickers: Bytes) -> None:
    """Put cubies on the marks. The stickers that they are to show there are in colour order."""
    cube[AROUND[marks.facelets[np.argsort(marks.colours)]]] = SOLVED[AROUND[stickers]]


def _choices(slots: Bytes, colours: list[int]) -> Iterator[tuple[int, ...]]:
    """Each set of stickers of these sorted colours that lie on different cubies."""
    cubie_of = {facelet: cubie for cubie, slot in enumerate(slots.tolist()) for facelet in slot}

    def extended(chosen: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        if len(chosen) == len(colours):
            yield chosen
            return
        taken, colour = {cubie_of[sticker] for sticker in chosen}, colours[len(chosen)]
        first = max(9 * colour, chosen[-1] + 1 if chosen else 0)
        for sticker in range(first, 9 * colour + 9):
            if sticker in cubie_of and cubie_of[sticker] not in taken:
                yield from extended((*chosen, sticker))

    return extended(())


@lru_cache(maxsize=4096)
def _corner_choices(colours: tuple[int, ...], twist: int | None) -> Bytes:
    """With a mark on every corner, no turn changes the sum of the marks' twists."""
    choices = np.array(list(_choices(CORNERS, list(colours))), np.uint8)
    return choices if twist is None else choices[TWIST[choices].sum(axis=1) % 3 == twist]
