"""Pieces that are drawn as other programs have them: `*` or `X` for a cube, a dot or a space for none."""

import re
from dataclasses import replace
from typing import Literal

from puzzlebus.runtime.problems import TooLarge
from puzzlebus_tiling.packing import drawings, headings
from puzzlebus_tiling.packing.drawings import Drawing
from puzzlebus_tiling.packing.shapes import MAX_CELLS

_ROW = re.compile(r'(?!#+ X\s*$)[*Xx@\u2588\u25a0.#_\s,;"-]+')
_MARK = re.compile("[*Xx@\u2588\u25a0]")
_LONE_X = re.compile(r'"?[Xx][\s,;"]*')
_BANNER = re.compile(r"(\* *){3,}")


def likelihood(text: str) -> Literal["no", "perhaps", "surely"]:
    """Whether the text is drawn so. Lines of nothing but X could be names, and stars a title's."""
    marked = _marked_rows(text)
    is_one_name = marked in (["X"], ["x"]) and not text.rstrip().endswith(marked[0])
    if not marked or is_one_name:
        return "no"
    if any(row.strip("Xx") for row in marked):
        return "perhaps" if _are_a_banner(text) else "surely"
    are_a_shape = len(marked) > 1 and max(map(len, marked)) > 1
    return "surely" if are_a_shape and not drawings.are_used(text) else "perhaps"


def _are_a_banner(text: str) -> bool:
    """Single lines of stars, among the words above the first size or row of dots."""
    trimmed = map(drawings.trimmed, text.splitlines())
    lines = ["" if line in ("X", "x") else line for line in trimmed]
    first = next((n for n, line in enumerate(lines) if _is_a_size_or_dots(line)), 0)
    marked = [n for n, line in enumerate(lines) if _ROW.fullmatch(line) and "*" in line]
    return bool(marked) and all(
        n < first and _BANNER.fullmatch(lines[n]) and not _ROW.fullmatch(lines[n + 1])
        for n in marked
    )


def _is_a_size_or_dots(line: str) -> bool:
    return bool(drawings.size_of(line) or drawings.DOTS.fullmatch(line))


def _marked_rows(text: str) -> list[str]:
    rows = [re.sub(r'[\s,;"]', "", line) for line in text.splitlines() if _ROW.fullmatch(line)]
    return [] if any("#" in row for row in rows) else list(filter(_MARK.search, rows))


def drawn(text: str) -> list[Drawing]:
    lines, found, is_parted = text.splitlines(), list[Drawing](), True
    has_letters = any(map(_is_another_letter, lines))
    has_stars = any("*" in line for line in lines if _ROW.fullmatch(line))
    for number, line in enumerate(lines, 1):
        words, last = drawings.trimmed(line), found[-1] if found else None
        if not words or drawings.is_a_caption(words):
            is_parted = drawings.is_a_break(words)
            continue
        is_named_x = has_stars and words in ("X", "x")
        if not has_stars and _LONE_X.fullmatch(line) and not (last and last.awaits_rows):
            begins_a_piece = not last or (is_parted and bool(last.rows))
            is_expected = has_letters and not (last and last.size)  # Or it may begin a layer.
            is_named_x = _is_the_name_x(lines[number : number + 2], begins_a_piece, is_expected)
        if size := drawings.size_of(words):
            drawings.add_size(found, number, size, is_parted)
        elif is_named_x or not _ROW.fullmatch(line):
            found.append(Drawing(number, words))
        else:
            drawings.add_row(found, number, line, is_parted)
        is_parted = False
    return drawings.without_titles(found)


def _is_another_letter(line: str) -> bool:
    heading = headings.read(drawings.trimmed(line))
    return heading is not None and heading.is_a_letter and heading.name not in "Xx"


def _is_the_name_x(below: list[str], begins_a_piece: bool, is_expected: bool) -> bool:
    """Whether a line of one X is a name, among drawings in X. As a row, it would need a cube beneath it."""
    following = next((line for line in below if line.strip()), "")
    is_cut_off = bool(following) and not following.lstrip('"').startswith(("X", "x"))
    if below and _ROW.fullmatch(below[0]) and _MARK.search(below[0]):
        return is_cut_off or (begins_a_piece and is_expected)
    return is_cut_off and begins_a_piece


def in_dots(drawing: Drawing) -> Drawing:
    squares = _squares([row.rstrip().replace('"', "") for row in drawing.rows.values()])
    width = drawing.size[0] if drawing.size else max(map(len, squares), default=0)
    if width * len(squares) > MAX_CELLS:
        raise TooLarge(
            f"line {drawing.line}: {len(squares):,} rows of {width:,} cells "
            f"are more than the limit of {MAX_CELLS:,} cells"
        )
    rows = ("".join("." if _MARK.fullmatch(square) else "#" for square in row) for row in squares)
    padded = (row.ljust(width, "#") for row in rows)
    return replace(drawing, rows=dict(zip(drawing.rows, padded, strict=True)))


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
