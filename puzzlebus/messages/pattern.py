"""One cube of a mosaic."""

from typing import Annotated, Literal, Self

from pydantic import field_validator, model_validator

from puzzlebus.colours import Colour, Letters
from puzzlebus.messages.options import FROM_DIGITS, Flag, if_any
from puzzlebus.runtime.problems import Invalid
from puzzlebus.runtime.work import Data, Model, SearchRequest, Step, Text
from puzzlebus.schemes import WESTERN, Faces
from puzzlebus.sentences import Message

Sides = Annotated[Literal[2, 1], FROM_DIGITS]
Solver = Literal["optimal", "kociemba"]
SCHEME_FLAG = Flag("western|japanese|WRGYOB")

BLEND_UNIT = 2**14
"""An error of 1, in the whole numbers of a `StickerCosts`."""


class Hold(Model):
    front: Colour
    up: Colour


class Start(Model):
    """A cube that is not solved, as it comes to the builder."""

    front: str
    """The face that it shows: on the old wall, or as it was given."""
    algorithm: str
    """What makes that cube of a solved one, from green front and white top."""


class PatternResult(Model):
    front: str
    back: str
    """As seen from behind, with the top still up."""
    hold: Hold
    """The centres to have in front and on top."""
    moves: str
    """Face turns in that grip, from `start`, or else from a solved cube."""
    algorithm: str
    """What makes the finished cube of a solved one, from green front and white top:
    rotations, then turns."""
    start: Start | None = if_any()
    optimal: bool | None = if_any()
    """Whether no grip has fewer moves. A wall's cubes leave this to its `solver`, but it is false
    for moves that came from a file and are not proven."""
    lower_bound: int | None = if_any()
    """If a search ran out of time: no answer is shorter than this."""
    scheme: str | None = if_any()
    """The cube's colours, in URFDLB order. Its algorithms begin with that F in front and that U
    on top. A wall's cubes leave this to the wall."""
    notes: list[str] | None = if_any()
    """How the start was read, if it could have been meant in another way."""
    coded_notes: list[Message] | None = if_any()


class PatternRequest(SearchRequest):
    """Find the turns that put a pattern on a cube."""

    kind, service, answer = "pattern", "cube", PatternResult

    pattern: Letters
    """Nine of W Y O R G B, row by row from the top left."""
    sides: Sides = 2
    """2 also makes the mirror image behind, in opposite colours."""
    solver: Solver = "optimal"
    """`optimal` gives the fewest moves."""
    back: Annotated[Letters | None, Flag("PATTERN")] = None
    """Another pattern for the back, as seen from behind with the top still up."""
    start: Text | None = None
    """The cube to begin with, if it is not solved: a net, 54 letters, or its scramble."""
    scheme: Annotated[Faces, SCHEME_FLAG] = WESTERN
    """Your cube's colours: by name, or those on top, right, front, bottom, left and back."""

    @field_validator("pattern", "back")
    @classmethod
    def _nine_stickers(cls, pattern: str | None) -> str | None:
        if pattern is not None and len(pattern) != 9:
            raise Invalid("face-length", count=len(pattern))
        return pattern

    @model_validator(mode="after")
    def _has_a_back(self) -> Self:
        if self.back and self.sides == 1:
            raise Invalid("back-needs-two-sides")
        return self


class _Run(Step):
    """A run of a wall's cubes, in building order."""

    service = "cube"

    first: int
    """The first one's number, counting every place in the wall's box."""
    columns: int
    numbers: list[int] = []
    """That of each, if the wall has gaps."""

    def place(self, index: int) -> tuple[int, int]:
        below, left = divmod(
            self.numbers[index] if self.numbers else self.first + index, self.columns
        )
        return below + 1, left + 1


class SolveCells(_Run):
    patterns: str
    sides: Sides
    solver: Solver
    scheme: str = WESTERN


class Blend(Model):
    """How a face's stickers mix in the eye.

    Its error is the sum, over every two stickers, of their `overlap` times their `likeness`.
    """

    overlap: tuple[tuple[float, ...], ...]
    """[sticker, sticker]"""
    likeness: tuple[tuple[float, ...], ...]
    """[colour, colour], in the scheme's `order`."""


class StickerCosts(Model):
    """How a cube's faces may give way to save turns. The faces with the least total win.

    It is in whole numbers, so that every machine chooses alike.
    """

    costs: bytes
    """Little-endian int32 [side, sticker, colour], in the scheme's `order`."""
    weights: tuple[int, int]
    """How many times each side's blend counts."""
    price: int
    """Of a turn."""
    keeping: int
    """The price of the cell's own faces, which may take many turns and a long search."""
    most_turns: int | None = None


class Cell(Model):
    front: str
    back: str | None
    """None lets it be anything."""
    start: Start | None = None
    leeway: StickerCosts | None = None
    saved: str | None = None
    """The rotations and moves that a saved wall has for it. They stay if they are still right."""
    is_proven: bool = False
    """Whether those are known to be the fewest."""


class Cursor(Model):
    """Where a search goes on. Every smaller depth is ruled out."""

    depth: int = 0
    branch: int = 0


class SearchCells(_Run):
    """As `SolveCells`, for cubes that no table has: with two pictures, or from an old wall."""

    cells: list[Cell]
    solver: Solver
    scheme: str = WESTERN
    blend: Blend | None = None
    solved: list[Data] = []
    cursor: Cursor = Cursor()
