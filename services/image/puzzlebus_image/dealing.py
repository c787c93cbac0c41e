"""Cuts a wall's cubes into parts for the cube workers."""

from collections.abc import Iterator
from typing import NamedTuple

from puzzlebus import schemes
from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.messages.pattern import Cell, SearchCells, SolveCells
from puzzlebus.runtime.work import Step
from puzzlebus_image import wall
from puzzlebus_image.designing import Design
from puzzlebus_image.pairing import drafting
from puzzlebus_image.palette import spell

CUBES_A_PART = {"optimal": 250, "kociemba": 6}
"""At most 250 cubes, and about a quarter of a second."""
SMALL_PARTS = {"optimal": 40, "kociemba": 3}
"""Under a second's work."""
MAX_PARTS = 4000
KEPT, QUICK, LONG = 1, 10, 100
"""The work for a cube that keeps its moves, that is likely to take few turns, and that is not.
A part has about that of the last."""


class Deal(NamedTuple):
    parts: list[Step]
    head_start: int


def deal(design: Design, head: MosaicHead) -> Deal:
    if design.pair or design.starts:
        return Deal(list(_to_search(design, head)), SMALL_PARTS["kociemba"])
    return Deal(list(_to_look_up(design, head)), SMALL_PARTS[head.solver])


def _to_look_up(design: Design, head: MosaicHead) -> Iterator[Step]:
    patterns, cubes = wall.patterns(design.front), head.columns * head.rows
    size = max(CUBES_A_PART[head.solver], -(-cubes // MAX_PARTS))
    for first in range(0, cubes, size):
        yield SolveCells(
            patterns=patterns[9 * first : 9 * (first + size)],
            first=first,
            columns=head.columns,
            sides=head.sides,
            solver=head.solver,
            scheme=head.scheme,
        )


def _to_search(design: Design, head: MosaicHead) -> Iterator[Step]:
    cells = list(_cells(design, head))
    works = [_work(cell, head) for cell in cells]
    share, first, work = max(LONG, sum(works) / MAX_PARTS), 0, 0
    for end, more in enumerate(works, 1):
        work += more
        if work >= share or end == len(cells):
            yield SearchCells(
                cells=cells[first:end],
                first=first,
                columns=head.columns,
                solver=head.solver,
                scheme=head.scheme,
                blend=design.pair.blend if design.pair else None,
            )
            first, work = end, 0


def _work(cell: Cell, head: MosaicHead) -> int:
    if cell.saved is not None:
        return KEPT
    return LONG if head.pictures == 2 and (cell.start or not cell.leeway) else QUICK


def _cells(design: Design, head: MosaicHead) -> Iterator[Cell]:
    pair, fronts = design.pair, wall.patterns(design.front)
    backs = drafting.in_building_order(pair.cubes)[:, 1] if pair else None
    was = design.opened.saved
    is_asked_the_same = was and (was.solver, was.sides, was.pictures) == (
        head.solver,
        head.sides,
        head.pictures,
    )
    for number in range(head.columns * head.rows):
        front = fronts[9 * number : 9 * number + 9]
        back = schemes.of(head.scheme).mirror_image(front) if head.sides == 2 else None
        if backs is not None:
            back = spell(backs[number])
        leeway = pair.leeways[number] if pair and pair.leeways else None
        saved = design.saved[number] if design.saved and is_asked_the_same and not leeway else None
        is_as_saved = saved and saved.front == front and (not back or saved.back in (None, back))
        yield Cell(
            front=front,
            back=back,
            start=design.starts[number] if design.starts else None,
            leeway=leeway,
            saved=saved.moves if saved and is_as_saved else None,
            is_proven=bool(saved and saved.is_proven),
        )
