"""From what a user gave to the cube's 54 colours, in URFDLB order."""

import re

from puzzlebus.messages.cube import Form, GivenCube
from puzzlebus.runtime.problems import BadInput
from puzzlebus_cube.geometry import FACES, SOLVED
from puzzlebus_cube.grips import COLOURS
from puzzlebus_cube.whole import notation

_NET_WIDTHS = [3] * 3 + [12] * 3 + [3] * 3
_NET_FACELETS = [
    9 * FACES.index(face) + 3 * row + column
    for band in ("U", "LFRB", "D")
    for row in range(3)
    for face in band
    for column in range(3)
]
_FORMS = "a cube is a net of nine lines, or 54 letters in URFDLB order"
_LONGEST_UNTURNED = 40
"""No scramble has more moves than this that are all clockwise quarter turns."""


def form_of(text: str) -> Form:
    """Whether text is meant as stickers or as a scramble, even if it has a mistake."""
    lines = re.sub(r"(#|//).*", "", text).splitlines()
    rows = [re.sub(r"[\s,;|/+_-]", "", line).upper() for line in lines]
    if _reads(GivenCube(scramble=text)):
        unturned = "".join(row for row in rows if set(row) <= set(FACES))
        has_a_plain_face = any(re.search(r"([A-Za-z])\1{8}", line) for line in lines)
        return "input" if len(unturned) > _LONGEST_UNTURNED or has_a_plain_face else "scramble"
    stickers = "".join(row for row in rows if set(row) <= set(FACES + COLOURS))
    is_like_a_cube = len(stickers) > _LONGEST_UNTURNED or re.search("[OG]", stickers)
    return "input" if is_like_a_cube or _reads(GivenCube(input=text)) else "scramble"


def _reads(given: GivenCube) -> bool:
    try:
        colours(given)
    except BadInput:
        return False
    return True


def colours(given: GivenCube, scheme: str = COLOURS) -> str:
    if given.scramble is not None:
        return "".join(scheme[face] for face in SOLVED[notation.permutation(given.scramble)])
    letters = _in_order(_rows(given.input or ""))
    if set(letters) <= set(COLOURS):
        return letters
    if set(letters) <= set(FACES):
        return letters.translate(str.maketrans(FACES, scheme))
    raise BadInput(
        f"the cube has the letters {' '.join(sorted(set(letters)))}; "
        "use either colours (W Y O R G B) or faces (U R F D L B)"
    )


def _rows(text: str) -> dict[int, str]:
    """The letters of each line that has any, by its number."""
    lines = (re.sub(r"#.*|[\W_]", "", line).upper() for line in text.splitlines())
    rows = {number: line for number, line in enumerate(lines, 1) if line}
    left, at_top = sum(map(len, rows.values())), True
    for number, row in list(rows.items()):
        left -= len(row)
        strange = [letter for letter in row if letter not in FACES + COLOURS]
        if strange:
            is_title = at_top and left >= 54
            if not is_title:
                raise BadInput(f"line {number}: {strange[0]!r} is no colour or face; {_FORMS}")
            del rows[number]
        at_top = bool(strange)
    return rows


def _in_order(rows: dict[int, str]) -> str:
    letters, widths = "".join(rows.values()), [len(row) for row in rows.values()]
    if widths in ([54], [9] * 6, [3] * 18):
        return letters
    if widths == _NET_WIDTHS:
        return "".join(letter for _, letter in sorted(zip(_NET_FACELETS, letters, strict=True)))
    if len(rows) == 9:
        for number, width, wanted in zip(rows, widths, _NET_WIDTHS, strict=True):
            if width != wanted:
                raise BadInput(f"line {number} has {width} stickers, where a net has {wanted}")
    found = f"{len(letters)} letters on {len(rows)} {'line' if len(rows) == 1 else 'lines'}"
    raise BadInput(f"found {found if rows else 'no stickers'}; {_FORMS}")
