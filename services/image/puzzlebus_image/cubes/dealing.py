"""Cuts a wall's cubes into parts for the cube workers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlebus import schemes
from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.messages.pattern import Cell, SearchCells, SolveCells
from puzzlebus.runtime.work import Step
from puzzlebus_image import wall
from puzzlebus_image.cubes import pairs
from puzzlebus_image.cubes.draft import Draft
from puzzlebus_image.cubes.origins import Origins
from puzzlebus_image.layout import Layout
from puzzlebus_image.palette import spell

CUBES_A_PART = {"optimal": 250, "kociemba": 6}
"""At most 250 cubes, and about a quarter of a second."""
SMALL_PARTS = {"optimal": 40, "kociemba": 3}
"""Under a second's work."""
MAX_PARTS = 4000
KEPT, QUICK, LONG = 1, 10, 100
"""The relative work for a cube that keeps its moves, for one that is likely to take few turns, and
for any other. A part is given about LONG in all."""


class Deal(NamedTuple):
    parts: list[Step]
    head_start: int


def deal(draft: Draft, origins: Origins, head: MosaicHead) -> Deal:
    if head.pictures == 2 or origins.starts:
        return Deal(list(_to_search(draft, origins, head)), SMALL_PARTS["kociemba"])
    return Deal(list(_to_look_up(draft, head)), SMALL_PARTS[head.solver])


def _numbers(layout: Layout) -> list[int]:
    return np.flatnonzero(layout.exists[::-1]).tolist() if layout.gaps else []


def _to_look_up(draft: Draft, head: MosaicHead) -> Iterator[Step]:
    patterns, cubes = spell(draft.layout.faces(draft.stickers[0])), draft.layout.cubes
    numbers = _numbers(draft.layout)
    size = max(CUBES_A_PART[head.solver], -(-cubes // MAX_PARTS))
    for first in range(0, cubes, size):
        yield SolveCells(
            patterns=patterns[9 * first : 9 * (first + size)],
            first=first,
            numbers=numbers[first : first + size],
            columns=head.columns,
            sides=head.sides,
            solver=head.solver,
            scheme=head.scheme,
        )


def _to_search(draft: Draft, origins: Origins, head: MosaicHead) -> Iterator[Step]:
    cells, numbers = list(_cells(draft, origins, head)), _numbers(draft.layout)
    blend = pairs.blend(draft.pairing) if draft.pairing and not draft.is_final else None
    works = [_work(cell, head) for cell in cells]
    share, first, work = max(LONG, sum(works) / MAX_PARTS), 0, 0
    for end, more in enumerate(works, 1):
        work += more
        if work >= share or end == len(cells):
            yield SearchCells(
                cells=cells[first:end],
                first=first,
                numbers=numbers[first:end],
                columns=head.columns,
                solver=head.solver,
                scheme=head.scheme,
                blend=blend,
            )
            first, work = end, 0


def _work(cell: Cell, head: MosaicHead) -> int:
    is_a_mirror_image = cell.back == schemes.from_faces(head.scheme).mirror_image(cell.front)
    if cell.saved is not None or (is_a_mirror_image and not (cell.start or cell.leeway)):
        return KEPT
    return LONG if head.pictures == 2 and (cell.start or not cell.leeway) else QUICK


def _cells(draft: Draft, origins: Origins, head: MosaicHead) -> Iterator[Cell]:
    fronts, scheme = draft.layout.faces(draft.stickers[0]), schemes.from_faces(head.scheme)
    backs, costs = None, []
    if draft.back is not None:
        backs = draft.layout.faces(wall.from_behind(draft.back))
    if draft.pairing and not draft.is_final:
        costs = pairs.sticker_costs(draft, draft.pairing)
    kept = [] if costs else origins.saved_for(head)
    for number, front in enumerate(map(spell, fronts)):
        back = scheme.mirror_image(front) if head.sides == 2 else None
        if backs is not None:
            back = spell(backs[number])
        saved = kept[number] if kept else None
        is_as_saved = saved and saved.front == front and (not back or saved.back in (None, back))
        yield Cell(
            front=front,
            back=back,
            start=origins.starts[number] if origins.starts else None,
            leeway=costs[number] if costs else None,
            saved=saved.moves if saved and is_as_saved else None,
            is_proven=bool(saved and saved.is_proven),
        )
