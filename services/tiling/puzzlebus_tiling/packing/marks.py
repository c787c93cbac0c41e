"""Pieces that are drawn as other programs have them: `*` or `X` for a cube, a dot or a space for none."""

import re

from puzzlebus.runtime.problems import TooLarge
from puzzlebus_tiling.packing import drawings
from puzzlebus_tiling.packing.drawings import Drawing
from puzzlebus_tiling.packing.shapes import MAX_CELLS

_ROW = re.compile(r'[*Xx@\u2588\u25a0.#_\s,;"-]+')
_MARK = re.compile("[*Xx@\u2588\u25a0]")


def are_used(text: str) -> bool:
    """Beyond doubt, that is. Lines of nothing but X could also be names."""
    marked = _marked_rows(text)
    is_only_a_drawing = len(marked) > 1 and max(map(len, marked)) > 1 and _ROW.fullmatch(text)
    return any(row.strip("Xx") for row in marked) or bool(is_only_a_drawing and "." not in text)


def may_be_used(text: str) -> bool:
    return bool(_marked_rows(text))


def _marked_rows(text: str) -> list[str]:
    rows = [re.sub(r'[\s,;"]', "", line) for line in text.splitlines() if _ROW.fullmatch(line)]
    return [] if any("#" in row for row in rows) else list(filter(_MARK.search, rows))


def drawn(text: str) -> list[Drawing]:
    """Where pieces have no names, an empty line parts them."""
    lines, found, is_parted = text.splitlines(), list[Drawing](), True
    for number, line in enumerate(lines, 1):
        words, last = drawings.trimmed(line), found[-1] if found else None
        if not words or drawings.is_a_caption(words):
            is_parted = drawings.is_a_break(words)
            continue
        below = lines[number : number + 2]
        if size := drawings.size_of(words):
            if not last or not last.is_empty:
                found.append(Drawing(number))
            found[-1].size = size
        elif not _ROW.fullmatch(line) or _is_the_name_x(words, found, is_parted, below):
            found.append(Drawing(number, words))
        else:
            if not last or (is_parted and last.ends_at_a_break):
                found.append(Drawing(number))
            found[-1].rows[number] = line
        is_parted = False
    return drawings.without_titles(found)


def _is_the_name_x(words: str, found: list[Drawing], is_parted: bool, below: list[str]) -> bool:
    """Its own drawing then starts with something else than a cube in the first column."""
    following = next((line for line in below if line.strip()), "X")
    begins_a_piece = not found or (is_parted and bool(found[-1].rows)) or "*" in following
    return words in "Xx" and begins_a_piece and following.lstrip('"')[0] not in "Xx"


def in_dots(drawing: Drawing) -> Drawing:
    squares = _squares([row.rstrip().replace('"', "") for row in drawing.rows.values()])
    width = drawing.size[0] if drawing.size else max(map(len, squares), default=0)
    if width * len(squares) > MAX_CELLS:
        raise TooLarge(
            f"line {drawing.line}: {len(squares):,} rows of {width:,} cells "
            f"are more than the limit of {MAX_CELLS:,} cells"
        )
    rows = ("".join("." if _MARK.fullmatch(square) else "#" for square in row) for row in squares)
    drawing.rows = {n: row.ljust(width, "#") for n, row in zip(drawing.rows, rows, strict=True)}
    return drawing


def _squares(rows: list[str]) -> list[list[str]]:
    """A space is a square only in a drawing that has no other sign for an empty one."""
    whole = "\n".join(rows)
    if re.search(r"[,;]|\S\t", whole):
        return [[square.strip() for square in re.split("[,;\t]", row)] for row in rows]
    if re.search("[._-]", whole):
        return [list("".join(row.split())) for row in rows]
    margin = min((len(row) - len(row.lstrip()) for row in rows), default=0)
    is_spaced_out = not any(row[margin + 1 :: 2].strip() for row in rows)
    return [list(row[margin :: 2 if is_spaced_out else 1]) for row in rows]
