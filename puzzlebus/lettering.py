"""Sets a user's words as text in a PDF, in whatever script they are written."""

import threading
from functools import cache
from itertools import groupby

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

_STANDARD = "Helvetica-Bold"
_SYSTEM_FONTS = ("DejaVuSans-Bold.ttf", "DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf")
_READER_FONTS = {"shift_jis": "HeiseiKakuGo-W5", "gbk": "STSong-Light", "cp949": "HYGothic-Medium"}
"""Fonts that PDF readers supply, each by an encoding that has the same characters."""


class _SharedFont(TTFont):
    """ReportLab cuts a document's glyphs from the font through one read position for all threads."""

    _cutting = threading.Lock()

    def addObjects(self, doc: object) -> None:
        with self._cutting:
            super().addObjects(doc)


@cache
def _system_font() -> TTFont | None:
    for name in _SYSTEM_FONTS:
        try:
            font = _SharedFont("System", name)
        except TTFError:
            continue
        pdfmetrics.registerFont(font)
        return font
    return None


@cache
def _font_for(character: str) -> str:
    if character.encode("cp1252", "ignore"):
        return _STANDARD
    if (system := _system_font()) and ord(character) in system.face.charToGlyph:
        return system.fontName
    for encoding, name in _READER_FONTS.items():
        if character.encode(encoding, "ignore"):
            pdfmetrics.registerFont(UnicodeCIDFont(name))
            return name
    return _STANDARD


def headline(canvas: Canvas, text: str, x: float, y: float, size: float, width: float) -> None:
    """One line, shrunk to fit. Copying it gives the true text even where no font has a glyph."""
    runs = [(font, "".join(run)) for font, run in groupby(text, _font_for)]
    size = min(size, width / sum(pdfmetrics.stringWidth(run, font, 1) for font, run in runs))
    canvas.addLiteral(f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC")
    for font, run in runs:
        canvas.setFont(font, size)
        canvas.drawString(x, y, run)
        x += pdfmetrics.stringWidth(run, font, size)
    canvas.addLiteral("EMC")
