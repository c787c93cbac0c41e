"""The files of a finished mosaic."""

import json

from puzzlebus.messages._mosaic import MosaicRequest
from puzzlebus.runtime.work import Data
from puzzlebus_image import saved
from puzzlebus_image.files import listings, pictures


def render(request: MosaicRequest, mosaic: Data, name: str) -> bytes:
    if request.title is not None:
        mosaic = {**mosaic, "title": request.title}
    match name:
        case "mosaic.json":
            return json.dumps(mosaic, separators=(",", ":")).encode()
        case "moves.txt":
            return listings.text(mosaic, request.undo).encode()
        case "moves.csv":
            return listings.table(mosaic).encode()
        case "stickers.png":
            return saved.to_png(mosaic)
        case "guide.pdf":
            from puzzlebus_image.files import guide

            return guide.render(mosaic, request)
    side, _, distant = name.removesuffix(".png").partition("-")
    return pictures.render(mosaic, side, bool(distant))
