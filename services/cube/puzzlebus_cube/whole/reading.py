"""From what a user gave to the cube's 54 colours, in URFDLB order."""

import re
from typing import NamedTuple

from puzzlebus.geometry import FACES, SOLVED
from puzzlebus.messages.cube import Form, GivenCube
from puzzlebus.runtime.problems import BadInput, Unsolvable
from puzzlebus.schemes import WESTERN
from puzzlebus.sentences import Message, message
from puzzlebus_cube.whole import face_order, legality, notation, other_forms

_NET_WIDTHS = [3] * 3 + [12] * 3 + [3] * 3
_NET_FACELETS = [
    9 * FACES.index(face) + 3 * row + column
    for band in ("U", "LFRB", "D")
    for row in range(3)
    for face in band
    for column in range(3)
]

_LONGEST_UNTURNED = 40
"""No scramble has more moves than this that are all clockwise quarter turns."""
_SHORTEST_SCRAMBLE = 14


class Cube(NamedTuple):
    colours: str
    notes: list[Message]
    """How it was read, wherever it could have been meant in another way."""

    def checked(self) -> "Cube":
        """If turns can make it. A fault's places depend on how it was read, so that is said too."""
        try:
            legality.cube_of(self.colours)
        except (BadInput, Unsolvable) as fault:
            raise (
                fault.quoted_in("with-notes", notes=self.notes) if self.notes else fault
            ) from None
        return self


def form_of(text: str) -> Form:
    """Whether text is meant as stickers or as a scramble, even if it has a mistake."""
    lines = notation.unquoted(text).splitlines()
    rows = [re.sub(r"[\s,;|/+\[\]-]", "", line).upper() for line in lines]
    if other_forms.rows_of_marks(text) and not re.search("[2']", text):
        return "input"
    if _reads(GivenCube(scramble=text)):
        unturned = "".join(row for row in rows if set(row) <= set(FACES))
        has_a_plain_face = any(re.search(r"([A-Za-z])\1{8}", line) for line in lines)
        return "input" if len(unturned) > _LONGEST_UNTURNED or has_a_plain_face else "scramble"
    stickers = "".join(row for row in rows if set(row) <= set(FACES + WESTERN))
    is_like_a_cube = len(stickers) > _LONGEST_UNTURNED or re.search("[OG]", stickers)
    return "input" if is_like_a_cube or _reads(GivenCube(input=text)) else "scramble"


def _reads(given: GivenCube) -> bool:
    try:
        cube(given)
    except BadInput:
        return False
    return True


def is_readable(text: str) -> bool:
    return bool(text.strip()) and _reads(GivenCube.parse({form_of(text): text}))


def are_moves(text: str) -> bool:
    return bool(text.strip()) and form_of(text) == "scramble" and _reads(GivenCube(scramble=text))


def solved(colours: str) -> str:
    return "".join(9 * centre for centre in colours[4::9])


def either(text: str, scheme: str = WESTERN) -> Cube:
    """From stickers or from a scramble."""
    return cube(GivenCube.parse({form_of(text): text}), scheme)


def cube(given: GivenCube, scheme: str = WESTERN) -> Cube:
    if given.input is None:
        letters = "".join((given.scramble or "").split())
        are_stickers = sorted(letters) == sorted(9 * FACES) and set(letters[4::9]) == set(FACES)
        if are_stickers or (len(letters) == 48 and other_forms.from_reid(given.scramble or "")):
            raise BadInput("scramble-is-stickers", "scramble")
        _refuse_several(given.scramble or "")
        permutation, notes = notation.read(given.scramble or "")
        return Cube("".join(scheme[face] for face in SOLVED[permutation]), notes)
    if in_faces := other_forms.from_reid(given.input):
        return Cube(_as_colours(in_faces, scheme), [])
    rows = other_forms.rows_of_marks(given.input) or _rows(given.input)
    colours = _as_colours(_in_order(rows), scheme)
    is_a_net = len(rows) == len(_NET_WIDTHS)
    if not is_a_net and (order := face_order.other(colours)):
        return Cube(face_order.reordered(colours, order), [message("face-order", order=order)])
    return Cube(colours, [])


def _refuse_several(scramble: str) -> None:
    """Lines that are numbered, or that are each as long as a scramble, are a list.

    A line with a comment after its moves is a step of one solve.
    """
    lines = [line for line in scramble.splitlines() if not re.search(r"\S.*(//|#)", line)]
    numbered = sum(bool(re.match(r"\s*(\d+[.)]|#\d+)\s", line)) for line in lines)
    stretches = re.split(r"[\n;\t]|,(?![^\[(]*[\])])", notation.unquoted("\n".join(lines)))
    are_long = [
        len(each.split()) >= _SHORTEST_SCRAMBLE or len(each.strip()) >= 48 for each in stretches
    ]
    if max(numbered, sum(are_long)) > 1:
        raise BadInput("several-scrambles", "scramble").adding(suggests="each")


def _as_colours(letters: str, scheme: str) -> str:
    if set(letters.upper()) <= set(WESTERN):
        return letters.upper()
    if set(letters.upper()) <= set(FACES):
        return letters.upper().translate(str.maketrans(FACES, scheme))
    if len(set(letters)) == len(set(centres := letters[4::9])) == 6:  # The user's own marks.
        return letters.translate(str.maketrans(centres, scheme))
    raise BadInput("mixed-letters", letters=" ".join(sorted(set(letters))))


def _rows(text: str) -> dict[int, str]:
    """The letters of each line that has any, by its number."""
    lines = (re.sub(r"#.*|[\W_]", "", line).upper() for line in text.splitlines())
    rows = {number: line for number, line in enumerate(lines, 1) if line}
    left, at_top = sum(map(len, rows.values())), True
    for number, row in list(rows.items()):
        left -= len(row)
        strange = [letter for letter in row if letter not in FACES + WESTERN]
        if strange:
            is_title = at_top and left >= 54
            if not is_title:
                raise BadInput("not-a-sticker", line=number, text=strange[0])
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
                raise BadInput("net-row-length", line=number, width=width, wanted=wanted)
    if not rows:
        raise BadInput("no-stickers")
    raise BadInput("cube-form", letters=len(letters), lines=len(rows))
