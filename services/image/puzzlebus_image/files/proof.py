"""proof.pdf: one page to send to a client, before any cube is turned."""

import io
from collections.abc import Iterator
from contextlib import suppress

from PIL import Image
from reportlab.lib.utils import ImageReader

from puzzlebus import lettering
from puzzlebus.languages import _
from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus.runtime.problems import Expired, NotFound
from puzzlebus.runtime.work import Context
from puzzlebus_image.files import copies, pictures, wording
from puzzlebus_image.files.booklet import MARGIN, Booklet
from puzzlebus_image.files.drawing import BLACK, GREY
from puzzlebus_image.wall import Wall

GRAMS_A_CUBIC_CM = 0.5
"""A usual cube of 56 mm weighs from 70 to 110 grams."""
PERSON_MM, PERSON_WIDTH_MM, EYES_MM = 1700, 480, 1500
GAP, CAPTION, SCENE, PIXELS = 14, 18, 170, 1000

_HALF_A_PERSON = (
    *((0, 1480), (55, 1470), (60, 1430), (200, 1390), (225, 1330), (240, 800), (180, 790)),
    *((165, 1220), (160, 850), (125, 60), (150, 0), (40, 0), (15, 760), (0, 770)),
)
"""In millimetres, from the neck down."""


def render(wall: Wall, request: MosaicRequest, context: Context) -> bytes:
    book = Booklet(wall, request.model_copy(update={"black_and_white": False}), _("Proof"))
    book.y -= 30
    if title := lettering.printable(wall.head.title)[0]:
        lettering.headline(book.canvas, title, MARGIN, book.y + 8, 24, book.width)
    else:
        book.pen.text(MARGIN, book.y + 8, wording.untitled(), 24, bold=True)
    _views(book, list(_pictures(wall, request, context)), book.room - SCENE - GAP)
    _beside_a_person(book, book.width / 2 - GAP)
    book.y = MARGIN + SCENE - 20
    kilograms = len(wall.cubes) * GRAMS_A_CUBIC_CM * (wall.head.cube_mm / 10) ** 3 / 1000
    weight = _("The cubes weigh about {kilograms:,.1f} kg, with no frame.", kilograms=kilograms)
    support = [_("Some cubes have nothing under them, so it needs a frame.")] * bool(
        wall.layout.unsupported
    )
    for fact in [*wording.facts(wall)[:2], weight, wording.building_time(wall), *support]:
        book.paragraph(fact, 11, left=book.width / 2)
        book.y -= 4
    return book.finished(is_numbered=False)


def _pictures(
    wall: Wall, request: MosaicRequest, context: Context
) -> Iterator[tuple[str, Image.Image]]:
    with suppress(NotFound, Expired):  # It may have been erased, or the wall may be of words.
        yield (
            _("The picture"),
            Image.open(io.BytesIO(copies.render(request, "picture.jpg", context))),
        )
    yield _("Close up"), pictures.close_up(wall, "front")
    yield _("From across a room"), pictures.distant(wall, "front")
    if wall.head.sides == 2:
        yield _("Back, seen from behind"), pictures.close_up(wall, "back")


def _views(book: Booklet, views: list[tuple[str, Image.Image]], height: float) -> None:
    """In the grid that makes the wall largest."""
    columns, rows = book.wall.head.columns, book.wall.head.rows

    def cell(across: int) -> tuple[float, float]:
        return (book.width + GAP) / across - GAP, height / -(-len(views) // across) - CAPTION - GAP

    across = max(
        range(1, len(views) + 1), key=lambda n: min(cell(n)[0] / columns, cell(n)[1] / rows)
    )
    width, room = cell(across)
    tallest = min(room, max(width * image.height / image.width for _name, image in views))
    for number, (name, image) in enumerate(views):
        x = MARGIN + (width + GAP) * (number % across)
        top = book.y - (tallest + CAPTION + GAP) * (number // across) - CAPTION
        scale = min(width / image.width, tallest / image.height)
        x += (width - scale * image.width) / 2
        book.pen.text(x, top + 5, name, 10, bold=True, width=width)
        size = scale * image.width, scale * image.height
        book.canvas.drawImage(_as_jpeg(image), x, top - size[1], *size)
        if image.mode == "RGB":  # Without a line, white at its edge would run into the page.
            book.pen.box(x, top - size[1], *size, GREY, 0.4)


def _as_jpeg(image: Image.Image) -> ImageReader:
    """Small enough for an e-mail."""
    flat, file = Image.new("RGB", image.size, "white"), io.BytesIO()
    flat.paste(image, mask=image.convert("RGBA"))
    flat.thumbnail((PIXELS, PIXELS), Image.Resampling.LANCZOS)
    flat.save(file, "JPEG", quality=88, subsampling="4:4:4")
    return ImageReader(io.BytesIO(file.getvalue()))


def _beside_a_person(book: Booklet, width: float) -> None:
    """It hangs at eye level, or stands on the floor if it is too tall for that."""
    head, pen, floor = book.wall.head, book.pen, MARGIN + 12
    lift = max(0, EYES_MM - head.height_mm / 2) if head.height_mm < PERSON_MM else 0
    scale = min(
        width / (head.width_mm + 1.5 * PERSON_WIDTH_MM),
        (SCENE - 22) / max(PERSON_MM, lift + head.height_mm),
    )
    pen.wall(MARGIN, floor + scale * lift, scale * head.cube_mm / 3, book.wall.shown("front"))
    middle = MARGIN + scale * (head.width_mm + PERSON_WIDTH_MM)
    outline = [*_HALF_A_PERSON, *((-x, y) for x, y in reversed(_HALF_A_PERSON))]
    pen.polygon([(middle + scale * x, floor + scale * y) for x, y in outline], GREY, 0.1, GREY)
    book.canvas.circle(middle, floor + scale * (PERSON_MM - 115), scale * 115, stroke=0, fill=1)
    pen.patch(MARGIN, floor - 0.8, width, 0.8, BLACK)
    label = _("Beside a person of {metres:.2f} m", metres=PERSON_MM / 1000)
    pen.text(MARGIN, MARGIN, label, 8, ink=GREY, width=width)
