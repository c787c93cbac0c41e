"""The few pictures that this worker has decoded most recently."""

import threading
from typing import get_args

from puzzlebus.messages.mosaic_options import PictureOptions, WallOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context
from puzzlebus_image.sources import decoding, source
from puzzlebus_image.sources.source import Source

RECENT = 6

_recent: dict[str, Source] = {}
_remembering = threading.Lock()
_decoding = {kind: threading.Lock() for kind in get_args(decoding.Kind)}
"""One of a kind at a time: a photograph takes hundreds of megabytes, and an SVG may take seconds."""


def background(options: PictureOptions) -> str | None:
    """None leaves it to auto."""
    is_free = options.is_automatic and not options.gives("background")
    return None if is_free else options.background


def load(options: PictureOptions, context: Context) -> Source:
    if isinstance(options, WallOptions) and (options.text or options.qr):
        if options.picture:
            raise BadInput("words-or-a-picture", "text" if options.text else "qr")
        return Source.made(options.text, options.qr)
    if options.picture is None:
        raise BadInput("picture-missing", "picture")
    # Only a picture with transparency, or a saved wall, must be read again for each background.
    any_background = repr((options.picture, options.palette, options.rotate))
    this_background = f"{any_background} {background(options)}"
    if recent := _recall(any_background, this_background):
        return recent
    content = context.upload(options.picture)
    with _decoding[decoding.kind(content)]:
        if recent := _recall(any_background, this_background):
            return recent
        read = source.read(content, background(options), options.palette, options.rotate)
        _remember(this_background if read.opacity or read.saved else any_background, read)
        return read


def _recall(*keys: str) -> Source | None:
    with _remembering:
        for key in keys:
            if key in _recent:
                _recent[key] = _recent.pop(key)  # To the end, so that the stalest is first.
                return _recent[key]
    return None


def _remember(key: str, read: Source) -> None:
    with _remembering:
        _recent[key] = read
        if len(_recent) > RECENT:
            del _recent[next(iter(_recent))]
