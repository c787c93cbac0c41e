"""SVG, drawn by resvg."""

import math
import re
from contextlib import suppress
from importlib.resources import files
from xml.etree import ElementTree

from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.sources.decoding import css_colours

SIDE = 1440
"""Of the square that a drawing is made to fit: more than the stickers of all but the widest walls."""
_FALLBACK_FONT = "Bitstream Vera Sans"


def to_png(content: bytes) -> bytes:
    png, unknown = _drawn(content, "black")
    # A style sheet may well have such a colour in a rule that nothing uses.
    if unknown and png != _drawn(content, "white")[0]:
        raise BadInput("svg-colour", colour=unknown[0][:60])
    return png


def _drawn(content: bytes, stand_in: str) -> tuple[bytes, list[str]]:
    """With the colours that could not be worked out, and were drawn as `stand_in`."""
    import resvg_py

    # ReportLab's fonts stand in for any that the machine lacks, or the text would be left out.
    fonts = [str(files("reportlab") / "fonts" / name) for name in ("Vera.ttf", "VeraBd.ttf")]
    try:
        drawing = _on_whole_pixels(_parsed(content))
        unknown = css_colours.make_plain(drawing, stand_in)
        png = resvg_py.svg_to_bytes(
            ElementTree.tostring(drawing, "unicode"),
            width=SIDE,
            height=SIDE,
            dpi=96,
            font_files=fonts,
            font_family=_FALLBACK_FONT,
            serif_family=_FALLBACK_FONT,
            sans_serif_family=_FALLBACK_FONT,
        )
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise BadInput("bad-svg", error=str(error)[:100]) from None
    return png, unknown


def _parsed(content: bytes) -> ElementTree.Element:
    drawing = ElementTree.fromstring(content.lstrip())
    if _bare(drawing.tag) != "svg":
        raise BadInput("not-svg", tag=_bare(drawing.tag)[:20])
    # resvg would read a linked picture from this machine's disk.
    for element in drawing.iter():
        links = [value for name, value in element.items() if _bare(name) == "href"]
        inside = {"image": ("data:",), "feImage": ("data:", "#")}.get(_bare(element.tag))
        if inside and not all(link.startswith(inside) for link in links):
            raise BadInput("svg-link")
    return drawing


def _on_whole_pixels(drawing: ElementTree.Element) -> ElementTree.Element:
    """resvg rounds the page's size but not the drawing's, which leaves a clear line at the edge."""
    with suppress(ValueError, ArithmeticError):
        _, _, width, height = map(float, drawing.get("viewBox", "").replace(",", " ").split())
        page = _page(drawing)
        if page and not math.isclose(page[0] / page[1], width / height, rel_tol=0.01):
            width, height = page
        else:
            drawing.set("preserveAspectRatio", "none")
        for name, side in (("width", width), ("height", height)):
            drawing.set(name, str(max(1, round(SIDE * side / max(width, height)))))
    return drawing


def _page(drawing: ElementTree.Element) -> tuple[float, float] | None:
    """Its width and height, if they are given in one unit of length."""
    written = f"{drawing.get('width')} {drawing.get('height')}".replace("px", "")
    sides = re.fullmatch(r"([\d.]+)([a-z]*) ([\d.]+)\2", written)
    return (float(sides[1]), float(sides[3])) if sides else None


def _bare(name: str) -> str:
    return name.rpartition("}")[2]
