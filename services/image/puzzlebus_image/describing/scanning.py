"""Scans a finished wall that is meant to be a QR code, so that nobody finds out after building it."""

from PIL import Image

from puzzlebus.runtime.problems import BadInput
from puzzlebus.sentences import Message, message
from puzzlebus_image.cubes.draft import Draft
from puzzlebus_image.painters.painting import PaintedSide
from puzzlebus_image.palette import Bytes, opposites
from puzzlebus_image.sources import codes


def notes(draft: Draft) -> list[Message]:
    found = []
    for side, stickers in zip(draft.sides, draft.stickers, strict=True):
        if not _is_a_code(side):
            continue
        if not _scans(stickers, side, is_mirrored=False):
            raise BadInput("code-would-not-scan")
        found.append(message("code-scans"))
        if len(draft.sides) == 1:
            options = side.framed.options
            back = (
                opposites(options.scheme)[stickers[:, ::-1]] if draft.back is None else draft.back
            )
            scans = options.sides == 2 and _scans(back, side, is_mirrored=True)
            found.append(message("back-scans" if scans else "back-does-not-scan"))
    return found


def _is_a_code(side: PaintedSide) -> bool:
    saved = side.framed.side.source.saved
    was_one = (
        saved
        and not saved.has_a_back_picture
        and any(n.code == "code-scans" for n in saved.coded_notes)
    )
    return side.framed.side.treatment == "code" or bool(was_one)


def _scans(stickers: Bytes, side: PaintedSide, is_mirrored: bool) -> bool:
    layout = side.framed.frame.layout
    picture = side.framed.side.palette.paint(stickers)
    in_gaps = (layout.mirrored if is_mirrored else layout).in_gaps
    picture.paste("grey", mask=Image.fromarray(in_gaps))
    return codes.scanned(picture) is not None
