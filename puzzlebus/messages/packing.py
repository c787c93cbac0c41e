"""Packing puzzles: filling a board with pieces made of cubes."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from puzzlebus.messages.options import Flag, if_any
from puzzlebus.runtime.problems import Invalid
from puzzlebus.runtime.work import Call, Model, Question, Request, SearchRequest, Text
from puzzlebus.sentences import Message

Cell = tuple[int, int, int]
"""Column, row down the page, and layer up from the table."""
Layers = list[list[list[str | None]]]
"""[layer][row][column] of piece names, null off the board and in a gap."""
Numbers = list[list[list[int | None]]]

SETS = ("ubongo3d", "pentominoes", "soma", "bedlam", "tetris-cube")
MAX_SOLUTIONS = 50_000
MAX_CARDS = 200


class Shape(Model):
    name: str
    colour: str
    count: int
    cells: list[Cell]
    least: int | None = if_any()
    """Where a solution may use fewer copies than `count`, the fewest."""

    @property
    def needed(self) -> int:
        return self.count if self.least is None else self.least


def copy_name(name: str, copy: int) -> str:
    """For people to read: copy 0 of Ell is `Ell 1`. No piece's own name has a space."""
    return f"{name} {copy + 1}"


class PackResult(Model):
    count: int
    """How many solutions were found."""
    solutions: list[Layers]
    complete: bool
    """Whether `count` is all that there are. Only `all` and `count` search that far."""
    copies: list[Numbers] | None
    """Where a name occurs twice: the same grids, with a number for each piece."""
    shapes: list[Shape]
    gaps: list[list[Cell]] | None = if_any()
    """Where cells may stay empty: those that do, in each solution."""
    may_flip: list[str] = []
    """On a board of one layer, the pieces that could be turned over and so become another shape."""
    notes: list[str] = []
    coded_notes: list[Message] = []


class _Packing(Question):
    service = "tiling"

    input: Text
    """The board: `width depth height`, then rows of `.` (open) and `#` (blocked)."""
    pieces: Annotated[Text, Flag("NAMES|SET|FILE")] = Field(
        SETS[0],
        description=f"Names such as `Y1 B4 R1 G2`, a file of pieces, or a set: {', '.join(SETS)}.",
    )


class _AnyPacking(_Packing):
    input: Text
    """The board: `width depth height`, then rows of `.` (open) and `#` (blocked). Or the XML of a
    BurrTools file, which has its own pieces."""
    problem: int | None = Field(None, ge=1)
    """Which of a BurrTools file's problems. By default, the first."""


class PackRequest(_AnyPacking, SearchRequest):
    """Fill a board with exactly these pieces."""

    kind, answer = "pack", PackResult

    gaps: bool = False
    """Cells may stay empty."""
    no_flip: bool = False
    """Flat pieces are not turned over. For a board of one layer."""
    all: bool = False
    """List every solution, up to 50,000 or 4 million cells. With `count`, count past that."""
    count: bool = False
    """Count the solutions, and list none."""
    distinct: bool = False
    """Treat solutions that a symmetry of the board exchanges as one."""
    engine: Literal["auto", "dlx", "bitboard"] = "auto"
    """`auto` picks the faster."""


class PackPuzzle(Model):
    pieces: list[str]
    count: int | None
    """Null if it was not asked for, or took too long."""
    difficulty: float | None
    """log10 of the ways to lay each piece somewhere on the board, for each solution."""
    solution: Layers | None = None
    """One solution, unless `all` sets were asked for."""
    copies: Numbers | None = None


class PackGenerateResult(Model):
    puzzles: list[PackPuzzle]
    available: int | None
    """How many piece sets fill the board and meet the request; null on a board too large to tell."""
    shapes: list[Shape]


class PackGenerateRequest(_Packing, SearchRequest):
    """Find sets of pieces that fill a board."""

    kind, answer = "pack-generate", PackGenerateResult
    files = ("cards.pdf",)
    file_options = ("cube_mm", "paper")

    puzzles: int = Field(5, ge=1, le=MAX_CARDS)
    """How many to invent."""
    all: bool = False
    """Every set that fills the board, in place of a sample."""
    piece_count: int | None = Field(None, ge=1, le=4096)
    """Only sets of this many pieces."""
    repeats: bool = False
    """Use a shape as often as the box holds it."""
    no_flip: bool = False
    """Flat pieces are not turned over. For a board of one layer."""
    no_count: bool = False
    """Do not count each puzzle's solutions."""
    unique: bool = False
    """Only puzzles with one solution."""
    difficulty: Literal["easy", "medium", "hard"] | None = None
    """A third of the board's puzzles, by their difficulty."""
    seed: int = Field(0, ge=0, lt=2**63)
    """For the random choices."""
    cube_mm: float = Field(15, ge=3, le=60)
    """The edge of one cube of your pieces, for the cards."""
    paper: Literal["a4", "letter"] = "a4"
    """For the cards."""

    @model_validator(mode="after")
    def _sample_or_all(self) -> Self:
        if self.all and self.puzzles != 5:
            raise Invalid("puzzles-or-all")
        return self


class PackExport(Model):
    xml: str
    notes: list[str] | None = if_any()
    coded_notes: list[Message] | None = if_any()


class PackExportRequest(_AnyPacking, Request):
    """Write a puzzle as a BurrTools file."""

    kind, answer = "pack-export", PackExport
    files = ("puzzle.xmpuzzle",)

    gaps: bool = False
    """Cells may stay empty."""


class PackingRead(Model):
    problems: list[str]
    """A BurrTools file's, each by its number and any name."""
    cells: list[Cell]
    optional: list[Cell]
    """Those of the board's cells that may stay empty."""
    shapes: list[Shape]


class ReadPacking(_AnyPacking, Call):
    """A puzzle's board and pieces."""

    kind, answer = "read-packing", PackingRead


class Shapes(Model):
    shapes: list[Shape]


class ListShapes(Call):
    """The pieces of a set."""

    kind, service, answer = "shapes", "tiling", Shapes

    pieces: Text = SETS[0]
