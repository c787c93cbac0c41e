"""One cube of a mosaic."""

from typing import Annotated, Literal

from pydantic import field_validator

from puzzlebus.colours import Colour, Letters
from puzzlebus.messages.options import FROM_DIGITS
from puzzlebus.runtime.work import Model, Request, Step

Sides = Annotated[Literal[2, 1], FROM_DIGITS]
Solver = Literal["optimal", "kociemba"]


class Hold(Model):
    front: Colour
    up: Colour


class PatternResult(Model):
    front: str
    back: str
    """As seen from behind, with the top still up."""
    hold: Hold
    moves: str
    """Face turns, from a solved cube in that grip."""
    algorithm: str
    """The same from green front and white top: rotations, then the turns."""


class PatternRequest(Request):
    """Find the turns that put a pattern on a solved cube."""

    kind, service, answer = "pattern", "cube", PatternResult

    pattern: Letters
    """Nine of W Y O R G B, row by row from the top left."""
    sides: Sides = 2
    """2 also makes the mirror image behind, in opposite colours."""
    solver: Solver = "optimal"
    """`optimal` gives the fewest moves."""

    @field_validator("pattern")
    @classmethod
    def _nine_stickers(cls, pattern: str) -> str:
        if len(pattern) != 9:
            raise ValueError(f"a face has 9 stickers, and this has {len(pattern)}")
        return pattern


class SolveCells(Step):
    """A run of a wall's cubes, in building order from the one numbered `first`."""

    service = "cube"

    patterns: str
    first: int
    columns: int
    sides: Sides
    solver: Solver
