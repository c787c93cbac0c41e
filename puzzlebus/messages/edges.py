"""Edge-matching puzzles, such as Eternity II."""

import re
from functools import partial
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from puzzlebus import sizes
from puzzlebus.messages.options import FROM_DIGITS, Flag, if_any
from puzzlebus.runtime.work import Call, Model, Question, Request, SearchRequest, Text
from puzzlebus.sentences import Message

Sides = Literal["nesw", "nswe"]
Match = Literal["colours", "halves"]
Order = Literal["rows", "spiral", "checkpoints"]
Board = list[list[tuple[int, int]]]
"""Row by row from the top left: a piece, and its clockwise quarter turns."""

MAX_SIDE, MAX_COLOURS = 26, 100


class _PieceFile(Question):
    service = "tiling"

    input: Text
    """Perhaps `width height`, then a line for each piece: perhaps its id, and four colours."""
    sides: Sides | None = None
    """The order of a piece's colours, where the pieces cannot tell it."""
    match: Match | None = None
    """What touching sides must have, where the file could mean either: one colour, or the two
    halves of a picture, such as `A` and `a`."""


class _InColours(Model):
    colour_names: list[str] | None = if_any()
    """Where the file has letters or words for colours: the one that each number stands for."""
    halves: bool | None = if_any()
    """True if there is no rim, and colour 1 must meet colour 2, 3 must meet 4, and so on."""


class EdgesResult(_InColours):
    solved: bool
    score: int
    """Matching edges between pieces."""
    edges: int
    """The score of a solution."""
    count: int | None
    """How many solutions there are, if they were counted; so far, if not `complete`."""
    complete: bool
    """False if the search was stopped before it had its answer."""
    placements: int
    board: Board | None
    colours: list[list[tuple[int, int, int, int]]] | None
    """The same board: each square's north, east, south and west."""
    order: list[list[int]]
    """When each square is filled, from 0."""
    link: str | None
    """The board on e2.bucas.name, if it has no more than that viewer's 22 colours."""
    notes: list[str] | None = if_any()
    """Why a count is 0, where that is plain without a search; or which halves have no partner."""
    coded_notes: list[Message] | None = if_any()


def _clues(given: object) -> object:
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        return given
    return re.findall(r"[^\s,;]+", re.sub(r" ?: ?", ":", " ".join(texts)))


class EdgesRequest(_PieceFile, SearchRequest):
    """Find a solution, count them all, or get the best board that `seconds` allow."""

    kind, answer = "edges", EdgesResult
    files = ("board.txt", "board.png")

    clue: Annotated[
        list[str],
        Field(max_length=MAX_SIDE**2, fail_fast=True),
        BeforeValidator(_clues),
        Flag("139:I8:0", each="clue"),
    ] = []
    """A piece, its square, and perhaps its clockwise turns, as in `139:I8:0`."""
    count: bool = False
    """Count all solutions."""
    order: Order = "rows"
    """In which an exact search fills the squares."""
    corners: Annotated[Literal[1, 2, 4], FROM_DIGITS] = 2
    """A long search is first split by the pieces in so many corners: 4, 12 or 24 parts."""
    seed: int = Field(0, ge=0, lt=2**62)
    """For the random choices."""


class EdgesAnalysis(_InColours):
    width: int
    height: int
    sides: Sides
    corner_pieces: int
    rim_pieces: int
    inner_pieces: int
    colours: dict[str, int]
    """How many sides have each colour. 0 is the grey rim."""
    rim_colours: list[int]
    """Those that occur only between pieces of the rim."""
    kinds: dict[str, int]
    """The inner pieces, by which of their sides are alike."""
    duplicates: list[list[int]]
    symmetric: list[int]
    """Pieces that look the same after a half turn."""
    faults: list[str]
    """Why the puzzle has no solution, if that can be told without a search."""


class EdgesAnalyseRequest(_PieceFile, Request):
    """Count a puzzle's pieces and colours, and find what makes it impossible."""

    kind, answer = "edges-analyse", EdgesAnalysis


class EdgesPieces(_InColours):
    width: int
    height: int
    pieces: list[tuple[int, int, int, int]]
    """Each one's north, east, south and west, in the file's order."""
    ids: list[int]
    """Each one's number, as clues and boards give it."""


class ReadEdges(_PieceFile, Call):
    """A piece file's board and pieces."""

    kind, answer = "read-edges", EdgesPieces


class EdgesPuzzle(Model):
    input: str
    """The piece file."""
    solution: Board


class EdgesGenerateRequest(Request):
    """Make a solvable puzzle."""

    kind, service, answer = "edges-generate", "tiling", EdgesPuzzle
    files = ("pieces.txt", "solution.txt", "solution.png")

    size: Annotated[str, AfterValidator(partial(sizes.of_board, MAX_SIDE))] = "16x16"
    """Width by height."""
    colours: int | None = Field(None, ge=1, le=MAX_COLOURS)
    """In all, besides grey. By default as many as make it hard: 22 for 16x16."""
    rim_colours: int | None = Field(None, ge=0, le=MAX_COLOURS)
    """How many of them are kept for the rim; 0 shares them all."""
    seed: int = Field(0, ge=0, lt=2**62)
    """For the random choices."""


def board_text(board: Board) -> str:
    """`piece/turns`, under column numbers and beside row letters."""
    width = max(len(str(piece)) for row in board for piece, _ in row) + 3
    lines = [" " + "".join(f"{column + 1:>{width}}" for column in range(len(board[0])))]
    for number, row in enumerate(board):
        squares = "".join(f"{piece}/{turns}".rjust(width) for piece, turns in row)
        lines.append(chr(ord("A") + number) + squares)
    return "\n".join(lines) + "\n"
