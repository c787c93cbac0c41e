"""Where a wall's cubes come from, if they are not solved ones, and which keep their saved moves."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.messages.pattern import Start
from puzzlebus.runtime.problems import BadInput
from puzzlebus.sentences import Message, message
from puzzlebus_image.layout import Layout
from puzzlebus_image.sources.inputs import Inputs
from puzzlebus_image.sources.saved_wall import SavedCube


class Origins(NamedTuple):
    old_title: str | None = None
    starts: Sequence[Start] = ()
    """Each cube of the old wall, in building order."""
    saved: Sequence[SavedCube] = ()
    """Those whose moves may still serve."""
    saved_head: MosaicHead | None = None
    notes: Sequence[Message] = ()

    def saved_for(self, head: MosaicHead) -> Sequence[SavedCube]:
        """The saved cubes, unless the new wall asks for another solver or another kind of back."""
        was = self.saved_head
        asked = head.solver, head.sides, head.pictures
        return self.saved if was and (was.solver, was.sides, was.pictures) == asked else ()


def find(inputs: Inputs, layout: Layout, scheme: str) -> Origins:
    """A saved wall keeps its cubes' moves and starts, so long as they are the same cubes."""
    if old := inputs.old_wall:
        return Origins(old.head.title, _starts(layout, ((c.front, c.algorithm) for c in old.cubes)))
    if (head := inputs.opened.saved) is None:
        return Origins()
    are_the_same = (Layout.of_wall(head), head.scheme) == (layout, scheme)
    saved = inputs.opened.saved_cubes if are_the_same else ()
    if head.after_wall is None:
        return Origins(saved=saved, saved_head=head)
    if not saved:
        return Origins(notes=[message("from-solved", "after")])
    starts = _starts(layout, ((cube.old_front or "", cube.old_algorithm) for cube in saved))
    return Origins(head.after_wall, starts, saved, head)


def _starts(layout: Layout, cubes: Iterable[tuple[str, str | None]]) -> list[Start]:
    starts = []
    for (row, column), (front, algorithm) in zip(layout.places, cubes, strict=True):
        if algorithm is None:
            raise BadInput("after-lacks-moves", "after", row=row, column=column)
        starts.append(Start(front=front, algorithm=algorithm))
    return starts
