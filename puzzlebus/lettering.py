"""Sets a user's words in a PDF, in whatever script they are written.

ReportLab sets most as text. It cannot join letters, stack marks or colour an emoji, so resvg draws
those from the machine's fonts. Copying gives the true text either way.
"""

import io
import re
import threading
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from xml.sax.saxutils import escape

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

LONGEST = 200
"""An edited file may have a far longer title than a request can."""

_STANDARD = "Helvetica-Bold"
_SYSTEM_FONTS = ("DejaVuSans-Bold.ttf", "DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf")
_READER_FONTS = {"shift_jis": "HeiseiKakuGo-W5", "gbk": "STSong-Light", "cp949": "HYGothic-Medium"}
"""Fonts that PDF readers supply, each by an encoding that has the same characters."""
_DRAWN = "drawn "
"""Before the name of a script, in place of a font's."""
_JOINERS = "\u200c\u200d\ufe0e\ufe0f"
_IN_NO_FONT = "\U000effff"
_EM, _ASCENT, _LINE = 96, 1.2, 1.7
"""A drawing's pixels to the em; and in ems, its height above the baseline and in all."""


class SharedFont(TTFont):
    """ReportLab cuts a document's glyphs from the font through one read position for all threads."""

    _cutting = threading.Lock()

    def addObjects(self, doc: object) -> None:
        with self._cutting:
            super().addObjects(doc)


@cache
def _system_font() -> TTFont | None:
    for name in _SYSTEM_FONTS:
        try:
            font = SharedFont("System", name)
        except TTFError:
            continue
        pdfmetrics.registerFont(font)
        return font
    return None


def _stands_alone(character: str) -> bool:
    is_right_to_left = unicodedata.bidirectional(character) in ("R", "AL", "AN")
    is_a_mark = unicodedata.category(character).startswith("M")
    return character <= "\uffff" and not (is_right_to_left or is_a_mark)


@cache
def _font_for(character: str) -> str:
    if character.encode("cp1252", "ignore"):
        return _STANDARD
    script = unicodedata.name(character, "unknown").split()[0]
    if _stands_alone(character) and script != "LAO":
        if (system := _system_font()) and ord(character) in system.face.charToGlyph:
            return system.fontName
        for encoding, name in _READER_FONTS.items():
            if character.encode(encoding, "ignore"):
                pdfmetrics.registerFont(UnicodeCIDFont(name))
                return name
    return _DRAWN + ("emoji" if unicodedata.category(character).startswith("S") else script)


def _drawing(lines: list[str], ems: int, em: int) -> Image.Image:
    import resvg_py

    texts = "".join(
        f'<text x="{em // 4}" y="{round(em * _LINE) * number + em * _ASCENT}">{escape(line)}</text>'
        for number, line in enumerate(lines)
    )
    size = f'width="{em * ems}" height="{round(em * _LINE) * len(lines)}" font-size="{em}"'
    picture = resvg_py.svg_to_bytes(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-weight="bold">{texts}</svg>',
        font_files=[str(files("reportlab") / "fonts" / "VeraBd.ttf")],
        font_family="Bitstream Vera Sans",
    )
    return Image.open(io.BytesIO(picture))


@lru_cache(maxsize=256)
def _drawn(run: str) -> Image.Image:
    drawing = _drawing([run], 2 * len(run) + 1, _EM)
    left, _, right, _ = drawing.getbbox() or (0, 0, 1, 0)
    return drawing.crop((left - _EM // 16, 0, right + _EM // 16, drawing.height))


def _without_a_glyph(text: str) -> list[str]:
    """Those that are drawn as nothing, or as a character that no font has."""
    doubtful = [c for c in dict.fromkeys(text) if _font_for(c).startswith(_DRAWN)]
    doubtful = [character for character in doubtful if character not in _JOINERS]
    if not doubtful:
        return []
    drawing = _drawing([_IN_NO_FONT, *doubtful], 3, 20).tobytes()
    each = len(drawing) // (len(doubtful) + 1)
    box, *glyphs = (drawing[start : start + each] for start in range(0, len(drawing), each))
    return [c for c, glyph in zip(doubtful, glyphs, strict=True) if glyph in (box, bytes(each))]


@lru_cache(maxsize=64)
def printable(text: str) -> tuple[str, list[str]]:
    """The text on one line, less what is invisible; and the characters that no font here has."""
    text = text if len(text) <= LONGEST else text[: LONGEST - 1] + "\u2026"
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    visible = "".join(
        c for c in spaced if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
    )
    visible = re.sub("[\ufffe\uffff]", "", visible)
    missing = _without_a_glyph(visible)
    words = "".join(_kept(letter, missing) for letter in _letters(visible)).split()
    return " ".join(word for word in words if word.strip(_JOINERS)), missing


def _kept(letter: str, missing: list[str]) -> str:
    """A letter's accents are dropped with it, because alone they would be drawn on a dotted circle."""
    return "" if letter[0] in missing else "".join(c for c in letter if c not in missing)


def _letters(text: str) -> list[str]:
    """Each with its marks."""
    letters: list[str] = []
    for character in text:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _runs(text: str) -> list[tuple[str, str]]:
    """Each with its font. A drawn run takes in its joiners, and the spaces between its words."""
    fonts = list(map(_font_for, text))
    for place, character in enumerate(text):
        before, after = fonts[max(0, place - 1)], fonts[min(place + 1, len(text) - 1)]
        is_within = before.startswith(_DRAWN) and (character in _JOINERS or before == after)
        if character in " " + _JOINERS and is_within:
            fonts[place] = before
    placed = zip(fonts, text, strict=True)
    runs = [(font, "".join(c for _, c in run)) for font, run in groupby(placed, lambda p: p[0])]
    return [(font, run) for font, run in runs if run.strip(_JOINERS)]


def _ems(font: str, run: str) -> float:
    if font.startswith(_DRAWN):
        return _drawn(run).width / _EM
    return pdfmetrics.stringWidth(run, font, 1)


def wrapped(text: str, ems: float) -> list[str]:
    """Printable text in lines of about that width. A word that is wider is broken."""

    def guess(character: str) -> float:
        if unicodedata.category(character) in ("Mn", "Cf"):
            return 0
        font = _font_for(character)
        return _ems(font, character) if not font.startswith(_DRAWN) else 0.7

    lines, line, used = [], "", 0.0
    for character in text:
        if used + guess(character) > ems and guess(character):
            full, _, line = line.rpartition(" ") if " " in line else (line, "", "")
            lines.append(full)
            used = sum(map(guess, line))
        line, used = line + character, used + guess(character)
    return [line.strip() for line in [*lines, line] if line.strip()]


def headline(canvas: Canvas, text: str, x: float, y: float, size: float, width: float) -> None:
    """One line, shrunk to fit."""
    runs = _runs(printable(text)[0])
    if not runs:
        return
    size = min(size, width / max(0.1, sum(_ems(*run) for run in runs)))
    canvas.addLiteral(f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC")
    for font, run in runs:
        if font.startswith(_DRAWN):
            place = x, y - size * (_LINE - _ASCENT), size * _ems(font, run), size * _LINE
            canvas.drawImage(ImageReader(_drawn(run)), *place, mask="auto")
        else:
            canvas.setFont(font, size)
            canvas.drawString(x, y, run)
        x += size * _ems(font, run)
    canvas.addLiteral("EMC")
