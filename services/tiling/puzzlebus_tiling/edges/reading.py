"""Piece files and clues."""

import math
import re
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from puzzlebus.messages.edges import MAX_SIDE, EdgesRequest, Match, Sides
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_tiling.edges import faults, names
from puzzlebus_tiling.edges.puzzle import GREY, Piece, Puzzle

_COLUMNS: dict[Sides, Piece] = {"nesw": (0, 1, 2, 3), "nswe": (0, 3, 1, 2)}
_CLUE = re.compile(r"([0-9]{1,9}):([A-Z])([0-9]{1,4})(?::([0-3])?)?")


class PieceFile(NamedTuple):
    puzzle: Puzzle
    sides: Sides
    lines: list[int]


def requested(request: EdgesRequest) -> Puzzle:
    return _clued(request.input, request.sides, request.match, tuple(request.clue))


@lru_cache(4)
def _clued(text: str, sides: Sides | None, match: Match | None, clues: tuple[str, ...]) -> Puzzle:
    return with_clues(piece_file(text, sides, match), list(clues))


@lru_cache(4)
def piece_file(text: str, sides: Sides | None, match: Match | None = None) -> PieceFile:
    words = [_words(line) for line in text.splitlines()]
    lines, colour_names, has_halves = names.numbered(words, match)
    rows = _rows(lines)
    first = next(iter(rows))
    header = rows.pop(first) if len(rows[first]) <= 2 else None
    ids = _ids(rows)
    pieces = [row[-4:] for row in rows.values()]
    if has_halves and header in (None, (len(pieces),)):  # With no rim, only a square is plain.
        header = (math.isqrt(len(pieces)),)
        if header[0] ** 2 != len(pieces):
            raise BadInput("halves-need-a-size", count=len(pieces))
    width, height = _size(header, first, pieces)
    names.check_count(len({colour for piece in pieces for colour in piece} - {GREY}))
    readings = {
        name: Puzzle(
            width, height, [itemgetter(*columns)(p) for p in pieces], ids, colour_names, has_halves
        )
        for name, columns in _COLUMNS.items()
    }
    sides = sides or ("nesw" if has_halves else _tell_sides(readings))
    return PieceFile(readings[sides], sides, list(rows))


def _words(line: str) -> list[str]:
    line = re.sub(r"(#|//).*|^\s*(\d+) ?[xX\xd7] ?(?=\d+\W*$)", r"\2 ", line)
    _, *later_cells = re.split("[,;]", line)
    are_figures = all(cell.strip().isdigit() for cell in later_cells)  # as after a title
    if len(later_cells) in (3, 4) and not are_figures:  # A cell may be `light blue`.
        line = re.sub(r"(?<=[^\W\d]{2}) (?=[^\W\d]{2})", "-", line)
    return re.findall(r"""[^\s,;:|()\[\]"']+""", line)


def _rows(lines: list[list[str]]) -> dict[int, Piece]:
    """The numbers on each line that has any. Words above them are a title."""
    rows: dict[int, Piece] = {}
    for number, words in enumerate(lines, 1):
        strange = [word for word in words if not re.fullmatch("[0-9]{1,9}", word)]
        if strange and (rows or (len(strange) == 1 and len(words) >= 4)):
            raise BadInput("word-among-numbers", line=number, text=strange[0][:20])
        if words and not strange:
            rows[number] = tuple(map(int, words))
    if not rows:
        raise BadInput("no-edge-pieces")
    return rows


def _ids(rows: dict[int, Piece]) -> list[int]:
    with_ids = 2 * sum(len(row) == 5 for row in rows.values()) > len(rows)
    lines: dict[int, int] = {}
    for line, row in rows.items():
        if len(row) != (5 if with_ids else 4):
            raise BadInput("piece-length", line=line, count=len(row), with_ids=with_ids)
        number = row[0] if with_ids else len(lines) + 1
        if lines.setdefault(number, line) != line:
            raise BadInput("piece-id-twice", line=line, number=number, other=lines[number])
    return list(lines)


def _size(header: Piece | None, line: int, pieces: list[Piece]) -> Piece:
    count = len(pieces)
    if header in (None, (count,)):  # The grey sides are the board's perimeter.
        greys = sum(piece.count(GREY) for piece in pieces)
        shapes = [(count // h, h) for h in range(1, count + 1) if count % h == 0 and h * h <= count]
        misses = [(abs(2 * sum(shape) - greys), shape) for shape in shapes]
        miss, size = min(misses, default=(math.inf, (0, 0)))
        if miss > 1:
            raise BadInput("no-rectangle", count=count, greys=greys)
    else:
        size = (header[0], header[-1]) if header else (0, 0)
    if max(size) > MAX_SIDE:
        raise TooLarge("edge-board-too-large", width=size[0], height=size[1], most=MAX_SIDE)
    if size[0] * size[1] != count or not count:
        board = {"width": size[0], "height": size[1], "needed": size[0] * size[1]}
        raise BadInput("piece-count", line=line, count=count, **board)
    return size


def _tell_sides(readings: dict[Sides, Puzzle]) -> Sides:
    """Read the wrong way, corners lose their shape or the rim does not close into a ring."""
    counts = {sides: len(faults.find(puzzle)) for sides, puzzle in readings.items()}
    one, other = ([min(faults.turnings(p)) for p in each.pieces] for each in readings.values())
    if counts["nesw"] == counts["nswe"] == 0 and one != other:
        raise BadInput("sides-unclear", "sides")
    return min(counts, key=counts.__getitem__)


def with_clues(file: PieceFile, clues: list[str]) -> Puzzle:
    puzzle, given = file.puzzle, dict[int, str]()
    fixed: dict[int, list[int]] = {}
    for text in dict.fromkeys(clue.upper() for clue in clues):
        square, tiles = _clue(file, text)
        for other, its in fixed.items():
            if fault := _conflict(puzzle, square, tiles, other, its):
                raise BadInput(fault, text=text, other=given[other])
        fixed[square], given[square] = tiles, text
    return replace(puzzle, clues=fixed)


def _clue(file: PieceFile, text: str) -> tuple[int, list[int]]:
    puzzle, found = file.puzzle, _CLUE.fullmatch(text)
    if not found:
        raise BadInput("clue-form", text=text[:30])
    number, row, column = int(found[1]), ord(found[2]) - ord("A"), int(found[3]) - 1
    if number not in puzzle.ids:
        raise BadInput("clue-piece", text=text, number=number)
    if not (row < puzzle.height and 0 <= column < puzzle.width):
        last = puzzle.name(puzzle.size - 1)
        raise BadInput("clue-off-board", text=text, last=last)
    square, piece = row * puzzle.width + column, puzzle.ids.index(number)
    turns = np.flatnonzero(puzzle.fits[square, 4 * piece : 4 * piece + 4]).tolist()
    which = {"text": text, "piece": number, "line": file.lines[piece]}
    if not turns:
        its = faults.place(puzzle.pieces[piece])
        wanted = faults.place_of_square(puzzle, square)
        raise BadInput("clue-kind", its=its, wanted=wanted, **which)
    if found[4] and int(found[4]) not in turns:
        raise BadInput("clue-turns", turns=turns[0], **which)
    return square, [4 * piece + turn for turn in ([int(found[4])] if found[4] else turns)]


def _conflict(puzzle: Puzzle, square: int, tiles: list[int], other: int, its: list[int]) -> str:
    """The code of the problem, if there is one."""
    if square == other:
        return "clues-share-a-square"
    if tiles[0] // 4 == its[0] // 4:
        return "clues-share-a-piece"
    if other in (beside := puzzle.neighbours[square].tolist()):
        side = beside.index(other)
        if set(puzzle.colours[tiles, side]).isdisjoint(puzzle.colours[its, side ^ 2]):
            return "clues-do-not-match"
    return ""
