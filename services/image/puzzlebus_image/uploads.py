"""The few pictures that this worker has decoded most recently."""

import threading

from puzzlebus.messages.mosaic import PictureOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context
from puzzlebus_image import source
from puzzlebus_image.source import Source

RECENT = 6

_recent: dict[str, Source] = {}
_decoding = threading.Lock()


def background(options: PictureOptions) -> str | None:
    """None leaves it to auto."""
    is_free = options.is_automatic and not options.gives("background")
    return None if is_free else options.background


def load(options: PictureOptions, context: Context) -> Source:
    if options.picture is None:
        raise BadInput("picture: it is missing; upload one, and give its id")
    # Only a picture with transparency, or a saved wall, must be read again for each background.
    any_background = repr((options.picture, options.palette, options.rotate))
    this_background = f"{any_background} {background(options)}"
    with _decoding:  # One at a time: a decoded photograph is hundreds of megabytes.
        key = any_background if any_background in _recent else this_background
        if key not in _recent:
            content = context.upload(options.picture)
            read = source.read(content, background(options), options.palette, options.rotate)
            key = this_background if read.opacity or read.saved else any_background
            _recent[key] = read
        _recent[key] = _recent.pop(key)  # To the end, so that the stalest is first.
        if len(_recent) > RECENT:
            del _recent[next(iter(_recent))]
        return _recent[key]
