"""Boards as people type or paste them."""

import re
from collections import Counter
from itertools import combinations
from math import isqrt

import numpy as np

from puzzlebus.messages.sliding import GOALS, MAX_SIDE, Rows
from puzzlebus.runtime.problems import BadInput, TooLarge, Unsolvable
from puzzlebus_tiling.sliding.puzzle import Puzzle, distances
from puzzlebus_tiling.spiral import spiral

_BLANKS = ("_", "__", ".", "None")


def flat(rows: Rows) -> list[int]:
    return [tile for row in rows for tile in row]


def board(text: str, what: str = "the board", width: int | None = None) -> Rows:
    """One line makes a square, or has the `width` given."""
    rows = _rows(text, what)
    if len(rows) == 1:
        tiles, side = rows[0], isqrt(len(rows[0]))
        if not width or len(tiles) % width:
            if side**2 != len(tiles):
                raise BadInput(f"{what} is one line of {len(tiles)} numbers; write it in rows")
            width = side
        rows = [tiles[first : first + width] for first in range(0, len(tiles), width)]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    size_lines = [width], [width, len(rows) - 1], [len(rows) - 1, width]
    if rows[0] in size_lines and len(rows[0]) != width:
        del rows[0]
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise BadInput(
                f"row {number} of {what} has {len(row)} numbers, and the others {width}; "
                "the blank counts too, as 0, _ or ."
            )
    if not 2 <= min(width, len(rows)) <= max(width, len(rows)) <= MAX_SIDE:
        fault = BadInput if min(width, len(rows)) < 2 else TooLarge
        raise fault(f"{what} is {width}x{len(rows)}; each side must be from 2 to {MAX_SIDE}")
    _check_tiles(flat(rows), what)
    return rows


def _rows(text: str, what: str) -> Rows:
    text = re.sub(r"#.*|^[^\[\n]*[=(]\s*(?=\[)", "", text, flags=re.MULTILINE).strip()
    if "\n" not in text and re.search(r"\d[ ,]+\d", text):
        text = text.replace(";", "\n")
    rows: Rows = []
    is_small = len(re.findall("[0-9]", text)) < 20
    for line in re.split(r"[\r\n/\])]", text):
        words = re.findall(r"""[^\s,;|\[("']+""", line)
        if len(words) == 1 and re.fullmatch(r"[0-9_.]{2,9}", words[0]) and is_small:
            words = list(words[0])  # digits with nothing between them
        strange = [w for w in words if w not in _BLANKS and not re.fullmatch("[0-9]{1,9}", w)]
        is_title = not rows and 2 * len(strange) >= len(words)
        if strange and not is_title and set(line.strip()) - set("+-|"):
            raise BadInput(
                f"{what} has {strange[0][:20]!r}; use numbers, and 0, _ or . for the blank"
            )
        if words and not strange:
            rows.append([0 if word in _BLANKS else int(word) for word in words])
    if not rows:
        raise BadInput(f"{what} has no numbers")
    return rows


def _check_tiles(tiles: list[int], what: str) -> None:
    counts, wanted = Counter(tiles), range(len(tiles))
    faults = [] if 0 in counts else ["it has no blank (0, _ or .)"]
    faults += [f"{tile or 'the blank'} occurs {n} times" for tile, n in counts.items() if n > 1]
    faults += [f"{tile} is too high" for tile in counts if tile not in wanted]
    faults += [f"{tile} is missing" for tile in wanted[1:] if tile not in counts]
    if faults:
        raise BadInput(f"{what} needs 1 to {len(tiles) - 1} once each: {', '.join(faults[:4])}")


def goal(text: str, width: int, height: int) -> Rows:
    name, cells = re.sub("[ _]", "-", text.strip().lower()), width * height
    if name not in GOALS:
        rows = board(text, "the goal", width)
        if (len(rows[0]), len(rows)) != (width, height):
            raise BadInput(
                f"the goal is {len(rows[0])}x{len(rows)}, but the board is {width}x{height}"
            )
        return rows
    tiles = np.roll(range(cells), 0 if name == "blank-first" else -1)
    if name == "spiral":
        tiles = tiles[np.argsort(spiral(np.arange(cells).reshape(height, width)))]
    return list(tiles.reshape(height, width).tolist())


def solvable(text: str, goal_text: str) -> tuple[Rows, Rows, Puzzle]:
    rows = board(text)
    wanted = goal(goal_text, len(rows[0]), len(rows))
    puzzle = Puzzle.of(len(rows[0]), flat(rows), flat(wanted))
    if not puzzle.solvable:
        first, second = sorted(flat(rows)[cell] for cell in _best_swap(puzzle))
        raise Unsolvable(
            f"this board cannot reach its goal, for their parities differ; "
            f"swapping tiles {first} and {second} would make it solvable",
            swap=[first, second],
            board=rows,
            goal=wanted,
        )
    return rows, wanted, puzzle


def _best_swap(puzzle: Puzzle) -> tuple[int, int]:
    """Any two tiles would do. These come nearest to their places by it."""
    far, board = distances(puzzle.width, puzzle.height), puzzle.board

    def change(cells: tuple[int, int]) -> int:
        a, b = cells
        return far[a][board[b]] + far[b][board[a]] - far[a][board[a]] - far[b][board[b]]

    return min(combinations(set(range(len(board))) - {puzzle.blank}, 2), key=change)
