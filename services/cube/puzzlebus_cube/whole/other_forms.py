"""Two rarer ways to write a cube. Each is turned into the usual letters."""

import re
from collections.abc import Callable
from itertools import dropwhile

from puzzlebus.cubies import CORNER_NAMES, CORNERS, EDGE_NAMES, EDGES
from puzzlebus.geometry import FACES
from puzzlebus.runtime.problems import BadInput

REID_ORDER = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR"
"""Michael Reid's notation names the piece in each of these places, sticker by sticker."""

_FACELETS = {
    frozenset(name): dict(zip(name, facelets, strict=True))
    for name, facelets in zip(CORNER_NAMES + EDGE_NAMES, [*CORNERS, *EDGES], strict=True)
}


def _below_the_title(text: str, is_cube_s: Callable[[str], bool]) -> dict[int, str]:
    """Lines by their numbers, from the first that could be part of a cube."""
    lines = enumerate((re.sub(r"^\s*(#|//) .*", "", line) for line in text.splitlines()), 1)
    return dict(dropwhile(lambda line: not is_cube_s(line[1]), lines))


def from_reid(text: str) -> str | None:
    """54 letters of faces, if the text is 12 edges and then 8 corners."""
    lines = _below_the_title(text.upper(), lambda line: bool(re.search(r"\b[URFDLB]{2}\b", line)))
    pieces, places = re.findall(r"[^\s,;\"'\[\]]+", " ".join(lines.values())), REID_ORDER.split()
    if list(map(len, pieces)) != list(map(len, places)) or re.search("[0-9]", "".join(pieces)):
        return None
    if strange := [piece for piece in pieces if not set(piece) <= set(FACES)]:
        if len(strange) > 2:  # Then these are the colours of some other layout.
            return None
        raise BadInput("not-a-piece", text=strange[0])
    stickers = [face for face in FACES for _ in range(9)]
    for place, piece in zip(places, pieces, strict=True):
        for side, face in zip(place, piece, strict=True):
            stickers[_FACELETS[frozenset(place)][side]] = face
    return "".join(stickers)


def rows_of_marks(text: str) -> dict[int, str] | None:
    """By line, if all but a title is 54 marks of six kinds. A title has some other mark."""
    for fold in (str, str.upper):
        bare = re.sub(
            r"[^\S\n]|[,;|/\"'\[\]\ufe0f]", "", re.sub(r"(?m)^\s*(#|//) .*", "", fold(text))
        )
        marks = set(bare.replace("\n", "")[-54:])
        lines = _below_the_title(bare, marks.issuperset)
        if len(marks) == 6 and sum(map(len, lines.values())) == 54:
            return {number: row for number, row in lines.items() if row}
    return None
