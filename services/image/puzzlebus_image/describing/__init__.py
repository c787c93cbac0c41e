"""The last stage: the facts, the figures and the notes of a finished design."""

from collections.abc import Iterator
from typing import NamedTuple, cast

import numpy as np

from puzzlebus import face_pairs, turn_counts
from puzzlebus.colours import NAMES
from puzzlebus.messages.mosaic import Letter, Painted, Preview
from puzzlebus.schemes import WESTERN
from puzzlebus.sentences import Message, message, noted
from puzzlebus.shares import HANDLING_TURNS, SECONDS_A_TURN
from puzzlebus_image import wall, words
from puzzlebus_image.cubes import drafting, giving_way, origins, pairs
from puzzlebus_image.cubes.draft import Draft
from puzzlebus_image.cubes.origins import Origins
from puzzlebus_image.describing import changes, scanning
from puzzlebus_image.layout import Layout
from puzzlebus_image.painters.painting import PaintedSide
from puzzlebus_image.palette import LETTERS, Bytes, as_usual, order_of, spell
from puzzlebus_image.sources.inputs import Inputs
from puzzlebus_image.subject import tracing

WORD_TURNS = 8
"""The mean for a cube of words that has a back of its own."""


class Design(NamedTuple):
    inputs: Inputs
    draft: Draft
    origins: Origins
    preview: Preview


def describe(draft: Draft, inputs: Inputs) -> Design:
    turns, options = _turns(draft), draft.sides[0].framed.options
    front, *back = (
        _preview(side, stickers, turns, draft.simplify)
        for side, stickers in zip(draft.sides, draft.stickers, strict=True)
    )
    facts, notes = _of_two_pictures(draft, back[0]) if back else ({}, _notes(draft.sides[0]))
    found = origins.find(inputs, Layout.of_wall(front), front.scheme)
    if unsupported := draft.layout.unsupported:
        notes = [*notes, message("needs-support", "shape", count=len(unsupported))]
    if draft.own_back is not None:
        facts |= {"pictures": 2, "behind": list(map(spell, draft.own_back))}
    elif not back:  # A saved wall's notes may tell of a back that its words no longer have.
        notes = [note for note in notes if note.code not in words.MADE_ANEW]
    notes = [*notes, *_blank(draft), *scanning.notes(draft), *draft.notes, *found.notes]
    facts |= {"after_wall": found.old_title, "caption_rows": draft.caption_rows} | noted(notes)
    preview = front.model_copy(update=facts)
    # A draft's cubes are compared only when they have been chosen.
    if draft.is_final and (before := changes.faces_before(inputs, preview)) is not None:
        after = wall.faces(draft.stickers[0], draft.back, options.sides or 2, front.scheme)
        preview = changes.added_to(preview, before, after)
    return Design(inputs, draft, found, preview)


def _blank(draft: Draft) -> Iterator[Message]:
    is_pair = len(draft.sides) == 2
    for side, finished in zip(draft.sides, draft.stickers, strict=True):
        # One of two pictures may have gained stray stickers from the other.
        stickers = side.stickers if is_pair and not side.framed.edits else finished
        if not draft.layout.gaps and stickers.size > 9 and (stickers == stickers.flat[0]).all():
            note = message("blank-wall", "background", colour=NAMES[LETTERS[stickers.flat[0]]])
            yield note.of_picture(side.framed.side.name) if is_pair else note


def _turns(draft: Draft) -> int:
    """For two pictures, it is an estimate, unless a file has their moves."""
    framed = draft.sides[0].framed
    saved = framed.side.source.saved_cubes
    is_as_saved = not draft.pairing and (
        len(draft.sides) == 2
        or "".join(cube.front for cube in saved) == spell(draft.layout.faces(draft.stickers[0]))
    )
    has_lost_its_back = framed.side.source.words_behind is not None and draft.back is None
    if saved and is_as_saved and not has_lost_its_back:
        return sum(move[0] not in "xyz" for cube in saved for move in (cube.moves or "").split())
    if draft.back is None:
        usual = as_usual(draft.stickers[0], order_of(framed.options.scheme))
        return int(
            turn_counts.count(framed.frame.layout.faces(usual), framed.options.sides or 2).sum()
        )
    cubes = drafting.in_building_order(
        drafting.by_cube([draft.stickers[0], draft.back]), draft.layout
    )
    if draft.own_back is not None:
        usual = as_usual(cubes, order_of(framed.options.scheme))
        is_mirrored = (
            usual[:, 0].reshape(-1, 3, 3)[..., ::-1].reshape(-1, 9) ^ 1 == usual[:, 1]
        ).all(axis=1)
        return int(np.where(is_mirrored, turn_counts.count(usual[:, 0], 2), WORD_TURNS).sum())
    is_plain = (cubes == cubes[..., face_pairs.CENTRE, None]).all(axis=(1, 2))
    each = pairs.QUICK_TURNS if draft.simplify else pairs.SEARCHED_TURNS
    each = each if draft.max_turns is None else min(each, draft.max_turns)
    return round(each * np.count_nonzero(~is_plain))


def _notes(painted: PaintedSide) -> list[Message]:
    (framed, painting), side = painted, painted.framed.side
    notes = [
        *side.notes,
        *(note for note in side.source.notes if note.code not in words.MADE_ANEW),
        *framed.analysis.notes,
        *framed.notes,
        *painting.notes,
    ]
    if outside := sum(layer.outside(framed.frame) for layer in side.touch_ups):
        notes.append(message("touch-ups-outside", "edits", count=outside))
    return notes


def _preview(side: PaintedSide, stickers: Bytes, turns: int, simplify: float) -> Preview:
    framed, painting = side
    frame, layout, options = framed.frame, framed.frame.layout, framed.options
    return Preview(
        columns=layout.columns,
        rows=layout.rows,
        gaps=sorted(layout.gaps) or None,
        width_mm=layout.columns * options.cube_mm,
        height_mm=layout.rows * options.cube_mm,
        palette=framed.side.palette.colours,
        scheme=options.scheme or WESTERN,
        style=painting.style,
        subject=painting.subject,
        ground=None if painting.ground is None else cast(Letter, LETTERS[painting.ground]),
        simplify=simplify,
        inks=painting.inks,
        sides=options.sides or 2,
        stickers=[spell(row) for row in stickers],
        total_moves=turns,
        building_seconds=SECONDS_A_TURN * (turns + HANDLING_TURNS * layout.cubes),
        crop=frame.crop,
        covers=frame.covers,
        focus=[(round(face.x, 3), round(face.y, 3)) for face in framed.faces],
        outline=tracing.loops(framed.subject.matte) if framed.subject else None,
        strength=painting.strength,
        ramp=painting.ramp,
        thresholds=painting.thresholds,
    )


def _of_two_pictures(draft: Draft, back: Preview) -> tuple[dict[str, object], list[Message]]:
    """The facts that they add to the front's, and the notes of both."""
    notes = [
        note.of_picture(side.framed.side.name)
        for side in draft.sides
        for note in _notes(side)
        if note.code != "lettering-backwards" and not _was_saved(note, side)
    ]
    back = back.model_copy(update={"pictures": 2} | noted(notes))
    facts = {"pictures": 2, "back": back, "back_painted": Painted.from_facts(back)}
    if draft.pairing:
        gave_way = giving_way.places(draft.pairing.drawn, draft.stickers, draft.layout)
        return facts | {"gave_way": gave_way, "draft": not draft.is_final}, notes
    saved = draft.sides[0].framed.side.source.saved
    assert saved
    return facts | {"gave_way": saved.gave_way}, saved.coded_notes


def _was_saved(note: Message, side: PaintedSide) -> bool:
    saved = side.framed.side.source.saved
    return saved is not None and note in saved.coded_notes
