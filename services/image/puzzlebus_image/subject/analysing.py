"""Asks for a picture's subject, so that the work is done once and every worker has the same answer.

The networks' sums differ in their last digits from one processor to another, which is enough to
move an outline. So nobody uses a result of their own: they use the first that was stored.
"""

import threading
from collections.abc import Callable
from functools import cached_property

from puzzlebus.runtime.work import Context
from puzzlebus.sentences import Message, message
from puzzlebus_image import boxes
from puzzlebus_image.boxes import Box
from puzzlebus_image.sources.side import Side
from puzzlebus_image.subject import faces, finding, found, looking, models
from puzzlebus_image.subject.faces import Face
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


class Analysis:
    """Of one picture, for one request. Nothing is looked at until it is asked for."""

    def __init__(self, side: Side, context: Context) -> None:
        self.side, self._source, self._context, options = side, side.source, context, side.options
        self._crop = boxes.chosen(options)
        self._focus, self._ignore = (
            tuple(point for point in points if boxes.holds(self._crop, *point))
            for points in (options.focus, options.ignore)
        )
        self.notes: list[Message] = []

    @cached_property
    def subject(self) -> Subject | None:
        """None for a view that has none, and with no models."""
        try:
            subject = self._in_the_crop() if min(self._source.image.size) >= LEAST_SIDE else None
        except models.Missing as missing:
            self.notes.append(message("no-models", why=missing.as_value))
            subject = None
        if self._source.opacity and self._source.is_cut_out:
            return Subject(subject.faces if subject else [], self._source.opacity)
        return subject

    @property
    def faces(self) -> list[Face]:
        """The subject's that are in the crop."""
        return (
            [face for face in self.subject.faces if face.area_in(self._crop)]
            if self.subject
            else []
        )

    @property
    def points(self) -> list[Face]:
        """A circle about each point of focus."""
        return [faces.guess(point, self._source.size, self._crop) for point in self._focus]

    @property
    def people(self) -> list[Face]:
        """For a wall that auto does not frame: those whom the user points at, or else all."""
        seen = [face for face in self.faces if face.is_person]
        meant = [next((f for f in seen if f.holds(at.x, at.y)), at) for at in self.points]
        return list(dict.fromkeys(meant)) or seen

    def _in_the_crop(self) -> Subject | None:
        """A crop costs nothing as it is dragged about, unless it leaves the subject behind."""
        subject = self._find(Wishes(self._focus, self._ignore))
        if self._crop != boxes.WHOLE and not (subject and subject.is_in(self._crop)):
            subject = self._find(Wishes(self._focus, self._ignore, self._crop))
        return subject if subject and subject.is_in(self._crop) else None

    def _find(self, wishes: Wishes) -> Subject | None:
        def find() -> bytes:
            return found.to_bytes(finding.find(self._look, self._source.image.size, wishes))

        return found.from_bytes(self._once(repr(wishes), find))

    def _look(self, box: Box) -> Look:
        def look() -> bytes:
            return looking.look(self._source.on_grey or self._source.image, box).to_bytes()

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

        return self._context.once(self.side.options.picture or "", name, made_here)


def _remember(name: str, content: bytes) -> None:
    _recent[name] = content
    while sum(len(key) + len(kept) for key, kept in _recent.items()) > RECENT_BYTES:
        del _recent[next(iter(_recent))]
