"""The stage that keeps every cube within `max_turns`, by changing the stickers that matter least.

With two pictures the cube workers do that, as they choose each cube. `verdict` then judges it.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from puzzlebus import turn_counts
from puzzlebus.messages.mosaic_values import Edit
from puzzlebus.runtime.problems import BadInput
from puzzlebus.sentences import Message, message
from puzzlebus_image.cubes import simplifying
from puzzlebus_image.cubes.draft import Draft
from puzzlebus_image.layout import band_of, cells
from puzzlebus_image.painters.aim import BARRED, Aim
from puzzlebus_image.palette import COLOURS, LETTERS, Bytes, Floats, as_usual, order_of
from puzzlebus_image.sources import layers
from puzzlebus_image.sources.inputs import Inputs

MOST_NAMED = 12
CHANGED_AT_ONCE = 2
"""Besides all the patterns of few turns, a cube tries every change of so many stickers."""


def apply(draft: Draft, inputs: Inputs) -> Draft:
    framed = draft.sides[0].framed
    most, saved = framed.options.max_turns, inputs.opened.saved
    if most is None:
        return draft
    if inputs.old_wall or (saved and saved.after_wall is not None):
        raise BadInput("cap-needs-solved-cubes", "max-turns")
    if draft.pairing:
        return draft
    order, (before,) = order_of(framed.options.scheme), draft.stickers
    usual = as_usual(before, order)
    _require_words_within(usual, draft, inputs, most)
    after = order[_capped(usual, draft, most)]
    notes = verdict([before], [after], [framed.edits], most)
    return draft._replace(stickers=[after], notes=[*draft.notes, *notes])


def _require_words_within(stickers: Bytes, draft: Draft, inputs: Inputs, most: int) -> None:
    """A picture bears a few changed stickers. Letters that are a few stickers high do not."""
    side = draft.sides[0].framed.side
    is_all_words = side.source.words or (side.source.saved and "text" in side.source.saved.options)
    if not is_all_words:
        stickers = stickers[band_of(draft.caption_rows or 0, inputs.extras.is_above)]
    turns = turn_counts.count(cells(stickers).reshape(-1, 9), side.options.sides or 2)
    if (needed := turns.max(initial=0)) > most:
        raise BadInput("words-over-the-cap", "max-turns", needed=int(needed))


def verdict(
    before: Sequence[Bytes],
    after: Sequence[Bytes],
    edits: Sequence[Sequence[Edit]],
    most: int,
    is_simplified: bool = False,
) -> list[Message]:
    """The note on what gave way, for one side or two. Raises `BadInput` if a touch-up had to.

    Cube workers simplify and cap in one choice, so then the count `is_simplified` too.
    """
    for option, stickers, wished in zip(("edits", "back-edits"), after, edits, strict=False):
        colours = {(x, y): colour for x, y, colour in wished}
        lost = [f"{x},{y}" for (x, y), c in colours.items() if LETTERS[stickers[-y, x - 1]] != c]
        if lost:
            named, more = lost[:MOST_NAMED], len(lost[MOST_NAMED:])
            raise BadInput("touch-ups-over-the-cap", option, most=most, places=named, more=more)
    count = sum(int((old != new).sum()) for old, new in zip(before, after, strict=True))
    code = "simplified-and-capped" if is_simplified else "turns-capped"
    return [message(code, "max-turns", count=count, most=most)] if count else []


def _capped(stickers: Bytes, draft: Draft, most: int) -> Bytes:
    """In the usual colours. Neighbours make up for each other, as they do in `simplifying`."""
    side = draft.sides[0]
    sides, aim = side.framed.options.sides or 2, simplifying.aim_of(side)
    if draft.words:  # A caption was drawn after its picture was aimed at.
        drawn = Aim.like(draft.stickers[0], side.framed.side.palette, ~draft.words.where)
        drawn = drawn.reordered(order_of(side.framed.options.scheme))
        where = draft.words.where[..., None]
        aim = replace(aim, misfit=np.where(where, drawn.misfit, aim.misfit))
        aim = replace(aim, wanted=np.where(where, aim.shades[stickers], aim.wanted))
    touched = layers.place(stickers.copy(), side.framed.edits)
    misfits = aim.misfit + 10 * BARRED * (touched[..., None] & (stickers[..., None] != COLOURS))
    misfits[touched, stickers[touched]] = 0  # A touch-up may have a colour that is left out.
    stickers = stickers.copy()
    wall = cells(stickers)
    is_over = turn_counts.count(wall.reshape(*wall.shape[:2], 9), sides) > most
    is_over &= draft.layout.exists
    quick = turn_counts.within(min(most, simplifying.QUICK_TURNS[sides]), sides)
    chooser = simplifying.Chooser(aim, quick, sides)
    for quarter in simplifying.quarters(wall.shape[:2]):
        pulls = cells(aim.pull(stickers))
        for place in simplifying.batches(quarter & is_over):
            patterns = wall[place].reshape(-1, 9)
            own_pulls = pulls[place].reshape(len(patterns), 9, -1)
            costs = chooser.costs(patterns, cells(misfits)[place].reshape(-1, 9, 6), own_pulls)
            best_quick = chooser.best_quick(costs, np.zeros(len(patterns), np.float32))
            each = zip(patterns, best_quick, costs, cells(touched)[place], strict=True)
            wall[place] = [
                _best([quickest[None], _near(pattern, pins.ravel())], cost, chooser, most)
                for pattern, quickest, cost, pins in each
            ]
    return stickers


def _best(trials: list[Bytes], costs: Floats, chooser: simplifying.Chooser, most: int) -> Bytes:
    fitting = np.concatenate(trials)
    fitting = fitting[turn_counts.count(fitting, chooser.sides) <= most]
    errors = costs[np.arange(9), fitting].sum(axis=1) + chooser.blend(fitting)
    return np.asarray(fitting[errors.argmin()].reshape(3, 3))


def _near(pattern: Bytes, is_touched: np.ndarray) -> Bytes:
    """With several touch-ups few patterns are left, so it gives them all."""
    free = np.flatnonzero(~is_touched)
    changed = len(free) if len(free) <= 6 else CHANGED_AT_ONCE
    places = np.array(list(combinations(free, changed)), np.intp)
    colours = np.array(list(product(COLOURS, repeat=changed)), np.uint8)
    near = np.tile(pattern, (len(places), len(colours), 1))
    np.put_along_axis(near, places[:, None], colours[None], axis=2)
    return near.reshape(-1, 9)
