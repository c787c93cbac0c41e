"""The files of a finished mosaic."""

from puzzlebus import languages, shares
from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus.pictures import COPIES
from puzzlebus.runtime.problems import NotFound
from puzzlebus.runtime.work import Context, Data
from puzzlebus_image.files import copies, listings, pictures, sheet
from puzzlebus_image.wall import Wall


def render(request: MosaicRequest, result: Data, name: str, context: Context) -> bytes:
    if name in COPIES:
        return copies.render(request, name, context)
    if request.builders and request.builders != result.get("builders"):
        result = shares.shared_out(result, request.builders)
    wall = Wall.from_result(result if request.title is None else {**result, "title": request.title})
    with languages.speaking(request.language):
        return _of_wall(wall, request, name, context)


def _of_wall(wall: Wall, request: MosaicRequest, name: str, context: Context) -> bytes:
    match name:
        case "mosaic.json":
            return wall.to_json()
        case "stickers.png":
            return wall.to_png()
        case "back-stickers.png":
            if wall.head.pictures == 1:
                raise NotFound("no-back-stickers")
            return wall.to_png("back")
        case "moves.txt":
            return listings.text(wall, request).encode()
        case "moves.csv":
            return listings.table(wall).encode()
        case "variants.png":
            return sheet.render(wall.head, request, context)
        case "guide.pdf":
            from puzzlebus_image.files import guide

            return guide.render(wall, request)
        case "take-down.pdf":
            from puzzlebus_image.files import take_down

            return take_down.render(wall, request)
        case "proof.pdf":
            from puzzlebus_image.files import proof

            return proof.render(wall, request, context)
    return pictures.render(wall, name)
