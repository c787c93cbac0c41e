"""The fonts of the printed files. Helvetica, which every PDF reader has, serves western Europe.

For other scripts, `CODE.ttf` and `CODE-bold.ttf` here have just the characters of that language's
catalogue. `make catalogues` cuts them from the fonts that `OFL.txt` names.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from reportlab.lib.textsplit import wordSplit
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics

from puzzlebus.lettering import SharedFont

FOLDER = Path(__file__).parent
_FIRST_IDEOGRAPHIC = "\u2e80"


class Typeface(NamedTuple):
    regular: str
    bold: str

    def lines(self, text: str, size: float, width: float) -> list[str]:
        if max(text, default="") < _FIRST_IDEOGRAPHIC:
            return list(simpleSplit(text, self.regular, size, width))
        # These scripts have no spaces. A full stop may hang over the end of a line.
        return [line for _, line in wordSplit(text, width - size, self.regular, size)]


@cache
def for_language(code: str) -> Typeface:
    if not (FOLDER / f"{code}.ttf").exists():
        return Typeface("Helvetica", "Helvetica-Bold")
    names = Typeface(code, f"{code}-bold")
    for name in names:
        pdfmetrics.registerFont(SharedFont(name, FOLDER / f"{name}.ttf"))
    return names
