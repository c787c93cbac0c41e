"""Reads a saved wall's head, which an earlier release wrote or a person has edited.

Its size, sides, pictures, palette and scheme must be right. The rest only describes the wall, so a
wrong value there is left out. Only too much text gets the file refused.
"""

from contextlib import suppress
from typing import Any

from puzzlebus import palettes, schemes
from puzzlebus.colours import letters
from puzzlebus.messages import mosaic_values
from puzzlebus.messages.mosaic import Covers, MosaicHead, MosaicRequest
from puzzlebus.messages.mosaic_values import (
    MAX_CUBE_MM,
    MAX_CUBES,
    MAX_SEARCHED_CUBES,
    USUAL_CUBE_MM,
)
from puzzlebus.runtime.problems import BadInput, Invalid
from puzzlebus.runtime.work import Data
from puzzlebus.sentences import Message, from_sentence
from puzzlebus.shares import MAX_BUILDERS

MAX_WORDS = 20_000
OF_ONE_RUN = {
    *("from-solved", "another-picture", "cubes-changed"),
    *("touch-ups-outside", "title-left-out", "already-painted", "whole-factor"),
    *("needs-support", "back-scans", "back-does-not-scan"),
    *("turns-capped", "simplified-and-capped"),
}
"""Notes that are not carried on, because they tell only of the run that saved the wall, or are
made anew."""
_USUAL: Data = {"width_mm": 0, "height_mm": 0, "style": "exact", "solver": "optimal", "title": ""}
_DESCRIBING = (
    *("width_mm", "style", "subject", "solver", "title", "notes", "inks", "options"),
    *("back_painted", "gave_way", "after_wall", "builders", "crop", "ground"),
    *("covers", "caption_rows", "ramp", "fingerprint", "sheets"),
)


def read_head(document: Data) -> MosaicHead:
    head = _essentials(document)
    for name in _DESCRIBING:
        if name in document:
            with suppress(BadInput, ValueError):
                value = getattr(MosaicHead.parse({**dict(head), name: document[name]}), name)
                head = head.model_copy(update={name: _cleaned(name, value)})
    if not _fits(head.covers, head):
        head = head.model_copy(update={"covers": None})
    if not (0 < (head.caption_rows or 0) < head.rows and head.options.get("caption")):
        head = head.model_copy(update={"caption_rows": None})
    if head.back_painted and not _fits(head.back_painted.covers, head):
        head = head.model_copy(update={"back_painted": None})
    if sum(len(text) + 1 for text in (head.title, head.after_wall or "", *head.notes)) > MAX_WORDS:
        raise BadInput("saved-text-too-long", most=MAX_WORDS)
    if not 0 < head.cube_mm <= MAX_CUBE_MM:
        head = head.model_copy(update={"width_mm": USUAL_CUBE_MM * head.columns})
    notes = _coded(head.notes, document.get("coded_notes"))
    lasting = [note for note in notes if note.code not in OF_ONE_RUN]
    return head.model_copy(update={"notes": []}).with_notes(lasting)


def _coded(sentences: list[str], written: Any) -> list[Message]:
    """The sentences decide, since an earlier release wrote no codes, and a person may edit a note."""
    known = {}
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        if len(repr(written)) <= 5 * MAX_WORDS:
            known = {str(note): note for note in map(Message.model_validate, written)}
    return [known.get(sentence) or from_sentence(sentence) for sentence in sentences]


def _fits(covers: Covers | None, head: MosaicHead) -> bool:
    left, top, width, height = covers or (0, 0, 1, 1)
    return 0 <= left < left + width <= 3 * head.columns and 0 <= top < top + height <= 3 * head.rows


def _essentials(document: Data) -> MosaicHead:
    try:
        palette = palettes.palette(document.get("palette", ""))
    except Invalid as error:
        raise BadInput.from_faults(error.fault).about("palette") from None
    try:
        scheme = schemes.read(document.get("scheme", schemes.WESTERN))
    except Invalid as error:
        raise BadInput.from_faults(error.fault).about("scheme") from None
    given: Data = {
        name: document[name]
        for name in ("columns", "rows", "gaps", "sides", "pictures")
        if name in document
    }
    head = MosaicHead.parse({**_USUAL, **given, "palette": palette, "scheme": scheme})
    if min(head.columns, head.rows) < 1 or head.columns * head.rows > MAX_CUBES:
        raise BadInput("saved-size", most=MAX_CUBES)
    gaps = set(head.gaps or ())
    is_inside = all(1 <= row <= head.rows and 1 <= column <= head.columns for row, column in gaps)
    if not is_inside or len(gaps) == head.columns * head.rows:
        raise BadInput("saved-gaps")
    return head


def _cleaned(name: str, value: Any) -> object:
    """Fit to print, and to send on in a message."""
    match name:
        case "style" if value == "auto":
            return "exact"
        case "back_painted" if value:
            cleaned = {part: _cleaned(part, written) for part, written in value}
            return value.model_copy(update=cleaned)
        case "gave_way" if value and sum(map(len, value.values())) > 18 * MAX_SEARCHED_CUBES:
            return None
        case "builders" if value is not None and not 1 <= value <= MAX_BUILDERS:
            return None
        case "title" | "after_wall" if value:
            return value.encode(errors="replace").decode()
        case "notes":
            return ["".join(filter(str.isprintable, note)) for note in value]
        case "crop" if value and not (min(value[:2]) >= 0 < min(value[2:]) and max(value) <= 1):
            return None
        case "ramp" if value:
            return letters(value)
        case "fingerprint" if value:
            return bytes.fromhex(value).hex()
        case "sheets" if value and sum(s.columns * s.rows for s in value) > 20 * MAX_CUBES:
            return None
        case "inks":
            return mosaic_values.inks(value)
        case "options":
            return MosaicRequest.parse(value).model_dump(mode="json", exclude_unset=True)
    return value
