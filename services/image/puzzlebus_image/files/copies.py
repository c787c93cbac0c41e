"""picture.jpg and its like, from which a saved wall can later be adjusted."""

from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus.runtime.problems import BadInput, NotFound
from puzzlebus.runtime.work import Context
from puzzlebus_image.sources import originals, uploads


def render(request: MosaicRequest, name: str, context: Context) -> bytes:
    missing = NotFound("wall-lacks-file", name=name)
    if request.picture is None:  # A result that a program has read from JSON.
        raise missing
    saved = uploads.load(request, context).saved
    if not saved:  # A stickers.png that has lost its note is a picture itself.
        request = request.model_copy(update={"original": None, "original_back": None})
    is_back, upload = name.startswith("back-"), request.copied_upload(name)
    if upload is None:
        raise missing
    options = request.of_back() if is_back else request
    try:
        source = uploads.load(options.model_copy(update={"picture": upload, "rotate": 0}), context)
    except BadInput:  # A damaged one lay beside the saved wall.
        raise missing from None
    if source.saved or (name.endswith(".png") and not (source.opacity or source.sprite)):
        raise missing
    if upload in (request.original, request.original_back):
        side = saved and (saved.back_painted if is_back else saved)
        if not (side and originals.is_same(source, side.fingerprint)):
            raise missing
    write = originals.as_png if name.endswith(".png") else originals.as_jpeg
    return write(source, context.upload(upload))
