"""From one cube to another. The turns that do so also solve a third, which the searches are given."""

import numpy as np

from puzzlebus import cubies
from puzzlebus.colours import NAMES
from puzzlebus.cubies import CORNERS, EDGES
from puzzlebus.geometry import CENTRES, IDENTITY, SOLVED, SYMMETRIES, Bytes, F, U
from puzzlebus.messages.cube import CubeRequest
from puzzlebus.runtime.problems import BadInput, Unsolvable
from puzzlebus.schemes import WESTERN
from puzzlebus.sentences import message
from puzzlebus_cube.whole import legality, listing, reading
from puzzlebus_cube.whole.reading import Cube

_ROTATIONS = [symmetry for symmetry in SYMMETRIES if not symmetry.mirrors]
_USUAL_CENTRES = {"".join(WESTERN[face] for face in rotation.faces) for rotation in _ROTATIONS}


def start_of(request: CubeRequest) -> Cube:
    """With only a goal, it is the solved cube of the goal's colour scheme."""
    is_given = request.input is not None or request.scramble
    try:
        return reading.cube(request, WESTERN if is_given else _scheme_of(request.goal)).checked()
    except BadInput as fault:
        if listing.is_a_list(request.input or request.scramble or ""):
            raise BadInput("several-scrambles").adding(suggests="each") from None
        if not reading.are_moves(request.input or ""):
            raise
        raise fault.quoted_in("perhaps-a-scramble").adding(suggests="scramble") from None


def _scheme_of(goal: str | None) -> str:
    try:
        centres = reading.either(goal or "").colours[4::9]
    except BadInput:  # `goal_of` names the fault.
        return WESTERN
    is_another = centres not in _USUAL_CENTRES and len(set(centres)) == len(CENTRES)
    return centres if is_another else WESTERN


def goal_of(request: CubeRequest, start: Cube) -> Cube:
    """Held as the start is, since turns of the faces leave the centres where they are."""
    centres = start.colours[4::9]
    if not request.goal or request.goal.isspace():
        return Cube(reading.solved(start.colours), [])
    try:
        goal = reading.either(request.goal, WESTERN if centres in _USUAL_CENTRES else centres)
        return _held_with(centres, goal.checked())
    except (BadInput, Unsolvable) as fault:
        raise fault.from_faults(fault.faults[0].model_copy(update={"option": "goal"})) from None


def _held_with(centres: str, goal: Cube) -> Cube:
    for rotation in _ROTATIONS:
        colours = "".join(goal.colours[facelet] for facelet in rotation.permutation)
        if colours[4::9] == centres:
            front, top = (NAMES[goal.colours[CENTRES[face]]] for face in (F, U))
            regrip = message("hold-for-the-goal", "goal", front=front, top=top)
            return Cube(
                colours, [*goal.notes, regrip] if goal.colours[4::9] != centres else goal.notes
            )
    raise BadInput("goal-of-another-scheme", its=goal.colours[4::9], centres=centres)


def to_solve(start: str, goal: str | None) -> Bytes:
    """The start, with each sticker named after the face where the goal wants it."""
    cube = legality.cube_of(start)
    if goal is None:
        return cube
    wanted_at = np.argsort(_homes(legality.cube_of(goal)))
    return SOLVED[wanted_at[_homes(cube)]]


def _homes(cube: Bytes) -> Bytes:
    """[facelet]: where its sticker is on the solved cube."""
    homes = IDENTITY.copy()
    for slots in (CORNERS, EDGES):
        for slot, cubie, twist in zip(slots, *cubies.read(cube, slots), strict=True):
            homes[slot] = np.roll(slots[cubie], twist)
    return homes
