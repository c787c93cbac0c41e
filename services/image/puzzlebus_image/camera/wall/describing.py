"""Says what is wrong with each cube, by its row and column from the front."""

from collections.abc import Iterator

import numpy as np

from puzzlebus.colours import NAMES
from puzzlebus.messages.camera import CheckResult, CubeInPhoto, Fault, WrongCube
from puzzlebus.sentences import Message, message, noted
from puzzlebus_image.camera.wall import doubts
from puzzlebus_image.camera.wall.checking import Checked
from puzzlebus_image.camera.wall.plans import white_centres
from puzzlebus_image.camera.wall.verdicts import State, Verdicts
from puzzlebus_image.layout import Place, cells
from puzzlebus_image.palette import Bytes, spell

Cell = tuple[int, int]
"""A cube of the plan: so many down, and so many across."""


def described(checked: Checked, plan: Bytes) -> CheckResult:
    states, (rows, columns) = checked.verdicts.states, checked.verdicts.states.shape
    seen, planned = cells(checked.verdicts.stickers), cells(plan)

    def place(cell: Cell) -> Place:
        down, across = cell
        return rows - down, across + 1 if checked.side == "front" else columns - across

    def among(*wanted: State) -> list[Cell]:
        return sorted(
            ((y, x) for y, x in np.argwhere(checked.verdicts.are(*wanted)).tolist()), key=place
        )

    def in_photo(cell: Cell) -> CubeInPhoto:
        row, column = place(cell)
        return CubeInPhoto(row=row, column=column, outline=checked.outlines[cell].round(4).tolist())

    different, right = among(State.DIFFERENT), among(State.RIGHT)
    partners = dict(_swaps(different, checked.verdicts, planned))

    def wrong(cell: Cell) -> WrongCube:
        is_missing, other = states[cell] == State.MISSING, partners.get(cell)
        fault, note = _fault(
            None if is_missing else seen[cell], planned[cell], other and place(other)
        )
        return WrongCube(
            **dict(in_photo(cell)),
            fault=fault,
            planned=spell(planned[cell]),
            seen=None if is_missing else spell(seen[cell]),
            note=str(note),
            coded_note=note,
        )

    notes = [message("many-cubes-differ")] * doubts.has_many_mistakes(checked.verdicts)
    notes += [message("seams-not-seen")] * (not checked.shows_the_seams)
    return CheckResult(
        side=checked.side,
        wrong=list(map(wrong, among(State.DIFFERENT, State.MISSING))),
        not_seen=list(map(in_photo, among(State.NOT_SEEN))),
        not_built=list(map(place, among(State.NOT_BUILT))),
        right=list(map(place, right)),
        **noted(notes),
    )


def _swaps(
    different: list[Cell], verdicts: Verdicts, planned: Bytes
) -> Iterator[tuple[Cell, Cell]]:
    """Both ways round. One sticker of each may be unclear, and a logo may pass for any colour."""
    at = tuple(np.array(different, np.intp).reshape(-1, 2).T)
    seen, is_clear = cells(verdicts.stickers)[at], cells(verdicts.is_clear)[at]
    wanted, is_free = planned[at], (~is_clear).sum(axis=(1, 2)) <= 1
    may_be_any = white_centres(wanted)
    for one in range(len(different)):
        fits_there = (seen[one] == wanted) | ~is_clear[one] | may_be_any
        fits_here = (seen == wanted[one]) | ~is_clear | may_be_any[one]
        is_unlike = (wanted != wanted[one]).any(axis=(1, 2))
        others = np.flatnonzero((fits_there & fits_here).all(axis=(1, 2)) & is_unlike & is_free)
        if is_free[one] and others.size:
            other = others[0]
            is_free[[one, other]] = False
            yield from ((different[one], different[other]), (different[other], different[one]))


def _fault(seen: Bytes | None, planned: Bytes, swapped_with: Place | None) -> tuple[Fault, Message]:
    if seen is None:
        return "missing", message("cube-missing")
    if swapped_with:
        return "swapped", message("cube-swapped", row=swapped_with[0], column=swapped_with[1])
    cures = {
        2: message("cube-upside-down"),
        1: message("cube-turned-right"),
        3: message("cube-turned-left"),
    }
    for quarters, note in cures.items():
        if (np.rot90(seen, quarters) == planned).all():
            return "turned", note
    differing = np.flatnonzero(seen != planned)
    if len(differing) > 1:
        return "stickers", message("cube-stickers-wrong", count=len(differing))
    has, wants = (NAMES[spell(face)[differing[0]]] for face in (seen, planned))
    return "sticker", message("cube-sticker-wrong", seen=has, planned=wants)
