"""Boards as people type or paste them."""

import re
from collections import Counter
from itertools import combinations
from math import isqrt
from operator import getitem

from puzzlebus.messages.sliding import GOALS, MAX_SIDE, Rows
from puzzlebus.runtime.problems import BadInput, TooLarge, Unsolvable
from puzzlebus.sentences import message
from puzzlebus_tiling.sliding.puzzle import Puzzle, distances
from puzzlebus_tiling.spiral import spiral

_ALSO_IN_TITLES = ("x", "X", "*", "-")
_BLANKS = ("_", "__", ".", "None", *_ALSO_IN_TITLES)
_ALSO_CALLED = {"snail": "spiral"}
_SIZE = re.compile("[0-9]{1,2} ?[xX*] ?[0-9]{1,2}")
_LABEL = re.compile(r"\A([0-9]+[.:)]|[A-Za-z]+:)[ \t]+(?=\[*\w{1,3}[ \t,].*\Z)")
_GOAL_LINE = re.compile(
    r"^[^\w\n]{0,4}(?:goal|target)(?: state)?\b[^\w\n]*(.*)", re.IGNORECASE | re.MULTILINE
)
_LETTER_ROW = re.compile(
    r"(?:^|(?<=/))[ \t|]*[A-Za-z0._*-](?:[ \t,;|]+[A-Za-z0._*-])+[ \t,;|\r]*(?=$|/)", re.MULTILINE
)
MAX_FIGURES = 3
"""After a board in a list: perhaps an estimate, the length and the nodes."""


def flat(rows: Rows) -> list[int]:
    return [tile for row in rows for tile in row]


def in_rows(tiles: list[int], width: int) -> Rows:
    return [tiles[first : first + width] for first in range(0, len(tiles), width)]


def board(text: str, what: str = "board", width: int | None = None) -> Rows:
    """One line makes a square, or has the `width` given."""
    rows = _rows(_in_numbers(text), what)
    if len(rows) == 1:
        rows = _folded(rows[0], what, width)
    elif all(_listed_board(row) or _is_a_square_board(row) for row in rows):
        raise BadInput("list-of-boards", what=what, count=len(rows)).adding(suggests="each")
    width = Counter(map(len, rows)).most_common(1)[0][0]
    size_lines = [width], [width, len(rows) - 1], [len(rows) - 1, width]
    if rows[0] in size_lines and len(rows[0]) != width and set(rows[0]) & set(flat(rows[1:])):
        del rows[0]
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise BadInput("row-length", number=number, what=what, count=len(row), width=width)
    if not 2 <= min(width, len(rows)) <= max(width, len(rows)) <= MAX_SIDE:
        fault = BadInput if min(width, len(rows)) < 2 else TooLarge
        raise fault("slide-size", what=what, width=width, height=len(rows), most=MAX_SIDE)
    _check_tiles(flat(rows), what)
    return rows


def letters_of(text: str) -> list[str] | None:
    """If the tiles are letters: tile 1's, tile 2's and so on, which is the order of the alphabet."""
    marks = [mark for row in _LETTER_ROW.findall(text) for mark in re.findall(r"[^\s,;|]", row)]
    letters = sorted(
        {mark.lower(): mark for mark in marks if mark.isalpha()}.values(), key=str.lower
    )
    if all(map(str.isalpha, marks)) and not {"w", "W"} & set(marks):  # Then the x is the blank.
        letters = [letter for letter in letters if letter not in "xX"]
    has_numbers = len(re.findall("[1-9]", text)) > len(letters) / 2  # Then these are a heading.
    return letters if len(letters) > 2 and not has_numbers else None


def _in_numbers(text: str) -> str:
    numbers = {letter.lower(): str(n) for n, letter in enumerate(letters_of(text) or (), 1)}

    def renamed(row: re.Match[str]) -> str:
        return "".join(numbers.get(mark.lower(), mark) for mark in row[0])

    return _LETTER_ROW.sub(renamed, text)


def _folded(line: list[int], what: str, width: int | None) -> Rows:
    tiles = _listed_board(line) or line
    if not width or len(tiles) % width:
        width = isqrt(len(tiles))
        if width**2 != len(tiles):
            lacks_a_blank = (width + 1) ** 2 == len(tiles) + 1 and 0 not in tiles
            raise BadInput("one-line", what=what, count=len(tiles), lacks_a_blank=lacks_a_blank)
    return in_rows(tiles, width)


def _is_a_square_board(tiles: list[int]) -> bool:
    side = isqrt(len(tiles))
    return side > 2 and sorted(tiles) == list(range(side**2))


def _listed_board(line: list[int]) -> list[int] | None:
    """The square board that follows its own number, as in Korf's list."""
    side = isqrt(len(line) - 1)
    tiles, figures = line[1 : 1 + side**2], line[1 + side**2 :]
    is_a_rectangle = sorted(line) == list(range(len(line))) and any(
        len(line) % width == 0 for width in range(2, side + 1)
    )
    is_listed = _is_a_square_board(tiles) and len(figures) <= MAX_FIGURES and not is_a_rectangle
    return tiles if is_listed else None


def _rows(text: str, what: str) -> Rows:
    text = re.sub(r"#.*|^[^\[\n]*[=(]\s*(?=\[)", "", text, flags=re.MULTILINE).strip()
    text = _LABEL.sub("", text)
    if "\n" not in text and re.search(r"\d[ ,]+\d", text):
        text = text.replace(";", "\n")
    rows: Rows = []
    doubtful = 0  # So many first rows may be a size or a title, if the others have the blank.
    is_small = len(re.findall("[0-9]", text)) < 20
    for line in re.split(r"[\r\n/\])]", text):
        words = re.findall(r"""[^\s,;|\[("']+""", line)
        is_a_size = bool(_SIZE.fullmatch(" ".join(words)))
        if len(words) == 1 and re.fullmatch(r"[0-9_.xX]{2,9}", words[0]) and is_small:
            words = list(words[0])  # digits with nothing between them
        strange = [w for w in words if w not in _BLANKS and not re.fullmatch("[0-9]{1,15}", w)]
        wordy = len(strange) + sum(word in _ALSO_IN_TITLES for word in words)
        is_title = len(rows) == doubtful and 2 * wordy >= len(words)
        if not set(line.strip()) - set("+-| "):  # a rule, or an empty line
            continue
        if len(rows) > doubtful and _GOAL_LINE.match(line):
            raise BadInput("goal-below-board", what=what).adding(suggests="goal")
        if strange and not is_title:
            raise BadInput("not-a-tile", what=what, text=strange[0][:20])
        if words and not strange:
            if is_title or (is_a_size and len(rows) == doubtful):
                doubtful += 1
            rows.append([0 if word in _BLANKS else int(word) for word in words])
    if not rows:
        raise BadInput("no-tiles", what=what)
    if doubtful and 0 not in flat(rows[doubtful:]):
        doubtful -= 1  # The last of them is the row with the blank.
    return rows[doubtful:]


def _check_tiles(tiles: list[int], what: str) -> None:
    counts, wanted = Counter(tiles), range(len(tiles))
    is_several_boards = counts[0] > 1 and all(n == counts[0] for n in counts.values())
    if is_several_boards:
        raise BadInput("several-boards", what=what, count=counts[0])
    faults = [] if 0 in counts else [message("no-blank")]
    faults += [message("tile-twice", tile=tile, times=n) for tile, n in counts.items() if n > 1]
    faults += [message("tile-too-high", tile=tile) for tile in counts if tile not in wanted]
    faults += [message("tile-missing", tile=tile) for tile in wanted[1:] if tile not in counts]
    if faults:
        raise BadInput("wrong-tiles", what=what, highest=len(tiles) - 1, faults=faults[:4])


def _as_a_name(text: str) -> str:
    name = re.sub("[ _]", "-", text.strip().lower())
    return _ALSO_CALLED.get(name, name)


def check_title(text: str, wanted: Rows) -> None:
    """A title is passed over, so it must not name another goal."""
    line = _GOAL_LINE.search(text)
    name = _as_a_name(line[1].strip('.,;*)]"\r')) if line else None
    if name in GOALS and goal(name, len(wanted[0]), len(wanted)) != wanted:
        raise BadInput("title-names-goal", goal=name).adding(suggests="goal")


def goal(text: str, width: int, height: int) -> Rows:
    name, cells = _as_a_name(text), width * height
    if name not in GOALS:
        if not re.search("[0-9]", _in_numbers(text)):
            raise BadInput("unknown-goal", "goal", text=text.strip()[:30], goals=list(GOALS))
        rows = board(text, "goal", width)
        if (len(rows[0]), len(rows)) != (width, height):
            raise BadInput(
                "goal-size",
                goal_width=len(rows[0]),
                goal_height=len(rows),
                width=width,
                height=height,
            )
        return rows
    tiles = list(range(cells)) if name == "blank-first" else [*range(1, cells), 0]
    if name == "spiral":
        places = spiral(in_rows(list(range(cells)), width))
        tiles = [tile for _, tile in sorted(zip(places, tiles, strict=True))]
    return in_rows(tiles, width)


def solvable(text: str, goal_text: str) -> tuple[Rows, Rows, Puzzle]:
    rows = board(text)
    wanted = goal(goal_text, len(rows[0]), len(rows))
    check_title(text, wanted)
    letters, of_goal = letters_of(text), letters_of(goal_text)
    if letters and of_goal and "".join(letters).lower() != "".join(of_goal).lower():
        raise BadInput("goal-has-other-letters", "goal")
    puzzle = Puzzle.from_tiles(len(rows[0]), flat(rows), flat(wanted))
    if not puzzle.solvable:
        first, second = sorted(flat(rows)[cell] for cell in _best_swap(puzzle))
        others = _reachable_goals(rows)
        one, other = (letters[tile - 1] if letters else tile for tile in (first, second))
        fault = Unsolvable("parity", first=one, second=other, goals=others)
        fault.adding(goals=others, swap=[first, second], board=rows, goal=wanted)
        if letters:
            fault.adding(letters=letters)
        raise fault.adding(suggests="goal") if others else fault
    return rows, wanted, puzzle


def _reachable_goals(rows: Rows) -> list[str]:
    """Those that have names, the nearest first."""
    width, height = len(rows[0]), len(rows)
    far = distances(width, height)
    puzzles = {
        name: Puzzle.from_tiles(width, flat(rows), flat(goal(name, width, height)))
        for name in GOALS
    }
    reachable = [name for name, puzzle in puzzles.items() if puzzle.solvable]
    return sorted(reachable, key=lambda name: sum(map(getitem, far, puzzles[name].board)))


def _best_swap(puzzle: Puzzle) -> tuple[int, int]:
    """Any two tiles would do. These come nearest to their places by it."""
    far, board = distances(puzzle.width, puzzle.height), puzzle.board

    def change(cells: tuple[int, int]) -> int:
        a, b = cells
        return far[a][board[b]] + far[b][board[a]] - far[a][board[a]] - far[b][board[b]]

    return min(combinations(set(range(len(board))) - {puzzle.blank}, 2), key=change)
