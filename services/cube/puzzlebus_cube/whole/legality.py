"""Which cubes turns can make, and what is wrong with the others.

Stickers that make no set of pieces are bad input. Pieces that were put together wrongly are a
well-formed puzzle with no solution. Either problem lists the `blamed` facelets.
"""

from collections import Counter

import numpy as np

from puzzlebus.colours import NAMES
from puzzlebus.runtime.problems import BadInput, Unsolvable
from puzzlebus_cube import cubies
from puzzlebus_cube.cubies import CORNERS, EDGES, Pieces
from puzzlebus_cube.geometry import CENTRES, FACES, SOLVED, Bytes


def cube_of(colours: str) -> Bytes:
    """The face that each sticker belongs on, as the centres say."""
    try:
        return _cube_of(colours)
    except (BadInput, Unsolvable) as fault:
        raise type(fault)(f"this cube cannot be solved: {fault}", **fault.extensions) from None


def _cube_of(colours: str) -> Bytes:
    _check_colours(colours)
    centres = colours[4::9]
    cube = np.array([centres.index(colour) for colour in colours], np.uint8)
    corners, edges = cubies.read(cube, CORNERS), cubies.read(cube, EDGES)
    _check_pieces(colours, corners, CORNERS)
    _check_pieces(colours, edges, EDGES)
    _check_twists(colours, corners, CORNERS, "twisted")
    _check_twists(colours, edges, EDGES, "flipped")
    if corners.odd != edges.odd:
        away = _away(corners, CORNERS) + _away(edges, EDGES)
        if len(away) == 2:
            both = " and ".join(_name(colours, slot) for slot in away)
            raise Unsolvable(f"two pieces are swapped: {both}", blamed=_facelets(away))
        raise Unsolvable(
            "two pieces are swapped; exchanging any two edges, or any two corners, mends the cube"
        )
    return cube


def _check_colours(colours: str) -> None:
    counts = Counter(colours)
    if wrong := [f"{counts[c]} {name}" for c, name in NAMES.items() if counts[c] != 9]:
        raise BadInput(f"each colour needs 9 stickers, and it has {', '.join(wrong)}")
    colour, times = Counter(colours[4::9]).most_common(1)[0]
    if times > 1:
        blamed = [centre for centre in CENTRES.tolist() if colours[centre] == colour]
        raise BadInput(f"{times} centres are {NAMES[colour]}", blamed=blamed)


def _check_pieces(colours: str, pieces: Pieces, slots: Bytes) -> None:
    if -1 in pieces.cubies:
        slot = slots[pieces.cubies.index(-1)]
        raise BadInput(
            f"{_name(colours, slot)} does not exist on a cube with these centres",
            blamed=_facelets([slot]),
        )
    cubie, times = Counter(pieces.cubies).most_common(1)[0]
    if times > 1:
        first, second, *_ = slots[np.equal(pieces.cubies, cubie)]
        raise BadInput(
            f"{_name(colours, first)} occurs twice: it is also at {_place(second)}",
            blamed=_facelets([first, second]),
        )


def _check_twists(colours: str, pieces: Pieces, slots: Bytes, fault: str) -> None:
    if sum(pieces.twists) % slots.shape[1] == 0:
        return
    turned = list(slots[np.flatnonzero(pieces.twists)])
    if len(turned) == 1 and not _away(pieces, slots):
        raise Unsolvable(f"{_name(colours, turned[0])} is {fault}", blamed=_facelets(turned))
    noun = _noun(slots[0])
    raise Unsolvable(f"one {noun} is {fault}; turning any one {noun} in its place mends the cube")


def _away(pieces: Pieces, slots: Bytes) -> list[Bytes]:
    return [slots[number] for number, cubie in enumerate(pieces.cubies) if cubie != number]


def _noun(slot: Bytes) -> str:
    return "corner" if len(slot) == 3 else "edge"


def _place(slot: Bytes) -> str:
    return "".join(FACES[face] for face in SOLVED[slot])


def _name(colours: str, slot: Bytes) -> str:
    return f"the {'-'.join(NAMES[colours[f]] for f in slot)} {_noun(slot)} at {_place(slot)}"


def _facelets(slots: list[Bytes]) -> list[int]:
    return [int(facelet) for slot in slots for facelet in slot]
