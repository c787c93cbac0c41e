"""Which cubes turns can make, and what is wrong with the others.

Stickers that make no set of pieces are bad input. Pieces that were put together wrongly are a
well-formed puzzle with no solution. Either problem lists the `blamed` facelets.
"""

from collections import Counter

import numpy as np

from puzzlebus import cubies
from puzzlebus.colours import NAMES
from puzzlebus.cubies import CORNERS, EDGES, Pieces
from puzzlebus.geometry import CENTRES, FACES, SOLVED, Bytes
from puzzlebus.runtime.problems import BadInput, Unsolvable
from puzzlebus.sentences import Message, message

_FACE_NAMES = {"U": "Top", "R": "Right", "F": "Front", "D": "Bottom", "L": "Left", "B": "Back"}
"""As the Cube page labels its net."""


def cube_of(colours: str) -> Bytes:
    """The face that each sticker belongs on, as the centres say."""
    try:
        return _cube_of(colours)
    except (BadInput, Unsolvable) as fault:
        raise fault.quoted_in("cannot-be-solved") from None


def _put_together_wrongly(code: str, **values: object) -> Unsolvable:
    """The fault of a cube that was assembled wrongly. No change to what was typed would help."""
    return Unsolvable(code, check=message("check-the-stickers"), **values)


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
            both = [_name(colours, slot) for slot in away]
            raise _put_together_wrongly("these-swapped", pieces=both).adding(blamed=_facelets(away))
        raise _put_together_wrongly("two-swapped")
    return cube


def _check_colours(colours: str) -> None:
    counts = Counter(colours)
    if wrong := [f"{counts[c]} {name}" for c, name in NAMES.items() if counts[c] != 9]:
        raise BadInput("sticker-counts", counts=wrong).adding(blamed=_likely_wrong(colours))
    colour, times = Counter(colours[4::9]).most_common(1)[0]
    if times > 1:
        blamed = [centre for centre in CENTRES.tolist() if colours[centre] == colour]
        raise BadInput("centres-alike", times=times, colour=NAMES[colour]).adding(blamed=blamed)


def _likely_wrong(colours: str) -> list[int]:
    """Where one sticker is wrong, those that would make a solvable cube if they were changed."""
    whole = Counter(9 * "".join(NAMES))
    spare, lacking = Counter(colours) - whole, whole - Counter(colours)
    if spare.total() != 1:
        return []
    (right,) = lacking
    suspects = [facelet for facelet, colour in enumerate(colours) if colour in spare]
    return [f for f in suspects if _is_solvable(colours[:f] + right + colours[f + 1 :])]


def _is_solvable(colours: str) -> bool:
    try:
        _cube_of(colours)
    except (BadInput, Unsolvable):
        return False
    return True


def _check_pieces(colours: str, pieces: Pieces, slots: Bytes) -> None:
    if -1 in pieces.cubies:
        slot = slots[pieces.cubies.index(-1)]
        raise BadInput("no-such-piece", piece=_name(colours, slot)).adding(blamed=_facelets([slot]))
    cubie, times = Counter(pieces.cubies).most_common(1)[0]
    if times > 1:
        first, second, *_ = slots[np.equal(pieces.cubies, cubie)]
        fault = BadInput("piece-twice", piece=_name(colours, first), place=_place(second))
        raise fault.adding(blamed=_facelets([first, second]))


def _check_twists(colours: str, pieces: Pieces, slots: Bytes, fault: str) -> None:
    excess, noun = sum(pieces.twists) % slots.shape[1], _noun(slots[0])
    if excess == 0:
        return
    way = "over" if noun == "edge" else ("anticlockwise" if excess == 1 else "clockwise")
    turned = list(slots[np.flatnonzero(pieces.twists)])
    if len(turned) == 1 and not _away(pieces, slots):
        piece, blamed = _name(colours, turned[0]), _facelets(turned)
        problem = _put_together_wrongly("this-turned", piece=piece, turned=fault, way=way)
        raise problem.adding(blamed=blamed)
    raise _put_together_wrongly("one-turned", kind=noun, turned=fault, way=way)


def _away(pieces: Pieces, slots: Bytes) -> list[Bytes]:
    return [slots[number] for number, cubie in enumerate(pieces.cubies) if cubie != number]


def _noun(slot: Bytes) -> str:
    return "corner" if len(slot) == 3 else "edge"


def _place(slot: Bytes) -> str:
    return "-".join(_FACE_NAMES[FACES[face]] for face in SOLVED[slot])


def _name(colours: str, slot: Bytes) -> Message:
    names = "-".join(NAMES[colours[facelet]] for facelet in slot)
    return message("piece", colours=names, kind=_noun(slot), place=_place(slot))


def _facelets(slots: list[Bytes]) -> list[int]:
    return [int(facelet) for slot in slots for facelet in slot]
