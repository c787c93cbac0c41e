"""Pieces that are drawn as other programs have them: `*` or `X` for a cube, a dot or a space for none."""

import re

from puzzlebus_tiling.packing import drawings
from puzzlebus_tiling.packing.drawings import Drawing

_ROW = re.compile(r'[*Xx.#_\s,;"-]+')
_MARK = re.compile("[*Xx]")


def are_used(text: str) -> bool:
    """An X may also be a piece's name, above a drawing in dots."""
    rows = [re.sub(r'[\s,;"]', "", line) for line in text.splitlines() if _ROW.fullmatch(line)]
    if any("#" in row for row in rows):
        return False
    marked = [row for row in rows if _MARK.search(row)]
    if any(row.strip("Xx") for row in marked):
        return True
    # Each could be a name. It is, if a drawing in dots or a list of cubes follows every one.
    below = re.findall(r"(?m)^[ \t]*[Xx]+[ \t]*(?=\r?$\s*(.*))", text)
    are_names = all(re.match(r"[.(\[]|\d", line) for line in below) and len(below) == len(marked)
    is_one_sign = "".join(text.split()) in ("X", "x")
    return bool(marked) and not (is_one_sign or (are_names and len(set(marked)) == len(marked)))


def drawn(text: str) -> list[Drawing]:
    """In dots and hashes. Where pieces have no names, an empty line parts them."""
    lines, found, is_parted = text.splitlines(), list[Drawing](), True
    for number, line in enumerate(lines, 1):
        words, last = drawings.trimmed(line), found[-1] if found else None
        if not words or drawings.is_a_caption(words):
            is_parted = not words
            continue
        if size := drawings.size_of(words):
            if not last or not last.is_empty:
                found.append(Drawing(number))
            found[-1].size = size
        elif not _ROW.fullmatch(line) or _is_the_name_x(
            words, found, is_parted, lines[number:][:2]
        ):
            found.append(Drawing(number, words))
        else:
            if not last or (is_parted and last.rows and not (last.heading or last.size)):
                found.append(Drawing(number))
            found[-1].rows[number] = line
        is_parted = False
    return [_in_dots(drawing) for drawing in drawings.without_titles(found)]


def _is_the_name_x(words: str, found: list[Drawing], is_parted: bool, below: list[str]) -> bool:
    """Its own drawing then starts with something else than a cube in the first column."""
    following = next((line for line in below if line.strip()), "X")
    begins_a_piece = not found or (is_parted and bool(found[-1].rows)) or "*" in following
    return words in "Xx" and begins_a_piece and following.lstrip('"')[0] not in "Xx"


def _in_dots(drawing: Drawing) -> Drawing:
    squares = _squares([row.rstrip().replace('"', "") for row in drawing.rows.values()])
    width = drawing.size[0] if drawing.size else max(map(len, squares), default=0)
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
