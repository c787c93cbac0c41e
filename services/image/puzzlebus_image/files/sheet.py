"""variants.png: other walls from the same picture, each with the options that make it."""

import io
import math
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from puzzlebus.colours import CLASSIC, NAMES
from puzzlebus.messages.mosaic import MosaicHead, Preview, Variant
from puzzlebus.messages.mosaic_options import PictureOptions, WallOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context, Data
from puzzlebus_image import pipeline
from puzzlebus_image.files.variants import LOOK, VARIANTS
from puzzlebus_image.layout import Layout
from puzzlebus_image.palette import LETTERS, Bytes, Palette, opposites

PAPER = "#eeeeee"
ACROSS = 6
TILE, GAP, LINE = 330, 20, 19
"""In pixels. A tile's longer side is at most TILE."""
MOST_CUBES = 2500
"""A larger wall's variants are drawn at this size, or there would be minutes to wait."""


def render(head: MosaicHead, request: WallOptions, context: Context) -> bytes:
    fields = PictureOptions.model_fields.keys() - {*LOOK, "edits"}
    fields |= {"text", "qr", "caption", "caption_at", "shape"}
    shared = request.model_dump(include=fields, exclude_unset=True)
    shared["scheme"] = head.scheme
    heading = "Add a tile's options to the size, crop and palette that you gave."
    if head.has_a_back_picture or head.after_wall is not None:
        shared["cubes"] = f"{head.columns}x{head.rows}"
    if head.has_a_back_picture:
        shared["sides"] = 1
        heading += " These show the front's picture alone."
    if (excess := Layout.of_wall(head).cubes / MOST_CUBES) > 1:
        columns = min(MOST_CUBES, max(1, int(head.columns / excess**0.5)))
        rows = max(1, min(MOST_CUBES // columns, int(head.rows / excess**0.5)))
        shared["cubes"] = f"{columns}x{rows}"
        heading += f" These are drawn at {shared['cubes']} cubes."
    tiles = []
    for variant in VARIANTS:
        options = WallOptions.parse(shared | variant.options)
        try:
            made = pipeline.design(options, context)
        except BadInput:  # A QR code would not scan in that look.
            if variant.options:
                continue
            raise
        is_blank = any(note.code == "blank-wall" for note in made.preview.coded_notes)
        if not (is_blank and variant.options):
            tiles.append(_tile(variant, made.draft.stickers[0], made.preview))
    return _sheet(heading, tiles)


def _flags(options: Data) -> list[str]:
    if "background" in options:  # By name: a shell would end the line at a #.
        letter = next(letter for letter in LETTERS if CLASSIC[letter] == options["background"])
        options = options | {"background": NAMES[letter]}
    written = [
        f"--{name} {','.join(map(str, value)) if isinstance(value, list) else value}"
        for name, value in options.items()
    ]
    return written or ["(no options)"]


@cache
def _font(size: int, name: str = "Vera") -> ImageFont.FreeTypeFont:
    """In Pillow's own font, two hyphens run into one dash."""
    return ImageFont.truetype(str(files("reportlab") / "fonts" / f"{name}.ttf"), size)


def _tile(variant: Variant, stickers: Bytes, preview: Preview) -> Image.Image:
    """The front, with a two-sided wall's back at a third of the size beneath it."""
    palette, longer = Palette(preview.palette), max(stickers.shape)
    scale = TILE // longer if 2 * longer <= TILE else TILE / longer
    height, width = (max(2, round(scale * side)) for side in stickers.shape)
    has_back = preview.sides == 2
    beneath = max(5 * LINE, height // 3 if has_back else 0)
    tile = Image.new("RGB", (TILE, height + beneath + 8), PAPER)
    front = palette.paint(stickers)
    front.paste(PAPER, mask=Image.fromarray(Layout.of_wall(preview).in_gaps))
    tile.paste(front.resize((width, height), Image.Resampling.NEAREST))
    if has_back and not (preview.gaps or preview.behind):
        back = palette.paint(opposites(preview.scheme)[stickers[:, ::-1]])
        size = max(1, width // 3), max(1, height // 3)
        tile.paste(back.resize(size, Image.Resampling.BOX), (TILE - size[0], height + 8))
    turns = preview.total_moves / Layout.of_wall(preview).cubes
    lines = [variant.name, *_flags(variant.options), f"{turns:.1f} turns a cube"]
    for number, line in enumerate(lines):
        font = _font(14) if number else _font(15, "VeraBd")
        ImageDraw.Draw(tile).text((0, height + 6 + LINE * number), line, "black", font)
    return tile


def _sheet(heading: str, tiles: list[Image.Image]) -> bytes:
    step_x, step_y = TILE + GAP, max(tile.height for tile in tiles) + GAP
    size = GAP + ACROSS * step_x, 3 * GAP + math.ceil(len(tiles) / ACROSS) * step_y
    sheet, file = Image.new("RGB", size, PAPER), io.BytesIO()
    ImageDraw.Draw(sheet).text((GAP, GAP), heading, "black", _font(20))
    for number, tile in enumerate(tiles):
        down, across = divmod(number, ACROSS)
        sheet.paste(tile, (GAP + across * step_x, 3 * GAP + down * step_y))
    sheet.save(file, "PNG")
    return file.getvalue()
