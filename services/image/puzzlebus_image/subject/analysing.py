"""Asks for a picture's subject, so that the work is done once and every worker has the same answer.

The networks' sums differ in their last digits from one processor to another, which is enough to
move an outline. So nobody uses a result of their own: they use the first that was stored.
"""

import threading
from collections.abc import Callable

from puzzlebus.messages.mosaic import PictureOptions
from puzzlebus.runtime.work import Context
from puzzlebus_image import framing
from puzzlebus_image.framing import Box
from puzzlebus_image.source import Source
from puzzlebus_image.subject import finding, found, looking, models
from puzzlebus_image.subject.finding import Wishes
from puzzlebus_image.subject.found import Subject
from puzzlebus_image.subject.looking import Look

FORMAT = 1
"""Of what is stored. With another number, a picture is analysed afresh."""
LEAST_SIDE = 48
"""In pixels. A smaller picture has too few to crop."""
RECENT_BYTES = 24 * 2**20
"""A look takes 2 MB."""

_recent: dict[str, bytes] = {}
_analysing = threading.RLock()


def subject_of(source: Source, options: PictureOptions, context: Context) -> Subject | None:
    """None for a view with no subject. Raises `models.Missing`."""
    if min(source.image.size) < LEAST_SIDE:
        return None
    analysis, crop = _Analysis(source, options.picture or "", context), framing.chosen_box(options)
    focus, ignore = (
        tuple(point for point in points if framing.holds(crop, *point))
        for points in (options.focus, options.ignore)
    )
    subject = analysis.subject(Wishes(focus, ignore))
    # So a crop costs nothing as it is dragged about, unless it leaves the subject behind.
    if crop != framing.WHOLE and not (subject and subject.is_in(crop)):
        subject = analysis.subject(Wishes(focus, ignore, crop))
    return subject if subject and subject.is_in(crop) else None


class _Analysis:
    def __init__(self, source: Source, upload_id: str, context: Context) -> None:
        self._source, self._upload_id, self._context = source, upload_id, context

    def subject(self, wishes: Wishes) -> Subject | None:
        def find() -> bytes:
            return found.to_bytes(finding.find(self._look, self._source.image.size, wishes))

        return found.from_bytes(self._once(repr(wishes), find))

    def _look(self, box: Box) -> Look:
        def look() -> bytes:
            return looking.look(self._source.image, box).to_bytes()

        return Look.from_bytes(self._once(f"look {box}", look))

    def _once(self, what: str, make: Callable[[], bytes]) -> bytes:
        name = f"{FORMAT} {self._source.digest} {what}"

        def made_here() -> bytes:
            if (content := _recent.get(name)) is not None:
                return content
            models.require(self._context)
            with _analysing:  # One picture at a time bounds the memory.
                if name not in _recent:
                    _remember(name, make())
                return _recent[name]

        return self._context.once(self._upload_id, name, made_here)


def _remember(name: str, content: bytes) -> None:
    _recent[name] = content
    while sum(len(key) + len(kept) for key, kept in _recent.items()) > RECENT_BYTES:
        del _recent[next(iter(_recent))]
