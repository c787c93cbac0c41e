"""Says what is wrong with each cube, by its row and column from the front."""

import numpy as np

from puzzlebus.colours import NAMES
from puzzlebus.messages.camera import CheckResult, CubeInPhoto, Fault, WrongCube
from puzzlebus.sentences import Message, message, noted
from puzzlebus_image.camera.wall import doubts, misplaced
from puzzlebus_image.camera.wall.checking import Checked
from puzzlebus_image.camera.wall.misplaced import Cell
from puzzlebus_image.camera.wall.verdicts import State
from puzzlebus_image.layout import Place, cells
from puzzlebus_image.palette import Bytes, spell


def described(checked: Checked, plan: Bytes) -> CheckResult:
    states, (rows, columns) = checked.verdicts.states, checked.verdicts.states.shape
    seen, planned = cells(checked.verdicts.stickers), cells(plan)

    def place(cell: Cell) -> Place:
        down, across = cell
        return rows - down, across + 1 if checked.side == "front" else columns - across

    def among(*wanted: State) -> list[Cell]:
        found = np.argwhere(checked.verdicts.are(*wanted)).tolist()
        return sorted(((y, x) for y, x in found), key=place)

    def in_photo(cell: Cell) -> CubeInPhoto:
        row, column = place(cell)
        return CubeInPhoto(row=row, column=column, outline=checked.outlines[cell].round(4).tolist())

    different, right = among(State.DIFFERENT), among(State.RIGHT)
    homes = misplaced.moved(checked.verdicts, planned)
    others = [cell for cell in different if cell not in homes]
    partners = dict(misplaced.swapped(others, checked.verdicts, planned))

    def fault_of(cell: Cell) -> tuple[Fault, Message]:
        if states[cell] == State.MISSING:
            return "missing", message("cube-missing")
        if cell in homes:
            return "moved", message("cube-moved", column=place(homes[cell])[1])
        if cell in partners:
            row, column = place(partners[cell])
            return "swapped", message("cube-swapped", row=row, column=column)
        return _fault_in_place(seen[cell], planned[cell])

    def wrong(cell: Cell) -> WrongCube:
        fault, note = fault_of(cell)
        return WrongCube(
            **dict(in_photo(cell)),
            fault=fault,
            planned=spell(planned[cell]),
            seen=None if fault == "missing" else spell(seen[cell]),
            note=str(note),
            coded_note=note,
        )

    notes = [message("many-cubes-differ")] * doubts.are_many_mistakes(len(others), len(right))
    notes += [message("row-moved")] * bool(homes)
    notes += [message("seams-not-seen")] * (not checked.shows_the_seams)
    return CheckResult(
        side=checked.side,
        wrong=list(map(wrong, among(State.DIFFERENT, State.MISSING))),
        not_seen=list(map(in_photo, among(State.NOT_SEEN))),
        not_built=list(map(place, among(State.NOT_BUILT))),
        right=list(map(place, right)),
        **noted(notes),
    )


def _fault_in_place(seen: Bytes, planned: Bytes) -> tuple[Fault, Message]:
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
