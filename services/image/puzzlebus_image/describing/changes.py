"""Which cubes of a saved wall an adjustment has changed. Part of that wall may be built."""

from collections.abc import Sequence
from itertools import compress, groupby
from typing import TypeVar

from puzzlebus.messages.mosaic import WallFacts
from puzzlebus.sentences import Message, message
from puzzlebus_image import wall
from puzzlebus_image.layout import Layout
from puzzlebus_image.palette import Bytes
from puzzlebus_image.sources.inputs import Inputs

Facts = TypeVar("Facts", bound=WallFacts)

MOST_NAMED = 30


def faces_before(inputs: Inputs, facts: WallFacts) -> Bytes | None:
    """Of the saved wall, if this one has its layout."""
    saved = inputs.opened.saved
    is_alike = saved and Layout.of_wall(saved) == Layout.of_wall(facts)
    return inputs.opened.faces_as_saved if is_alike else None


def added_to(facts: Facts, before: Bytes, after: Bytes) -> Facts:
    """Both are as `wall.faces` has them."""
    differs = ((before != after) & (after != wall.ANY)).any(axis=(1, 2))
    layout = Layout.of_wall(facts)
    changed = [place for place in compress(layout.box.places, differs) if place not in layout.gaps]
    if not changed:
        return facts
    rows = by_row(changed) if len(changed) <= MOST_NAMED else []
    note = message("cubes-changed", count=len(changed), cubes=layout.cubes, rows=rows)
    return facts.with_notes([note]).model_copy(update={"changed": changed})


def by_row(places: Sequence[Sequence[int]]) -> list[Message]:
    rows = {row: [column for _, column in its] for row, its in groupby(places, lambda at: at[0])}
    return [message("in-row", row=row, columns=its, count=len(its)) for row, its in rows.items()]
