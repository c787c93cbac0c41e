"""A whole cube."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from puzzlebus.messages.options import Flag, if_any
from puzzlebus.runtime.problems import Invalid
from puzzlebus.runtime.work import BadLine, Call, Model, Question, SearchRequest, Text
from puzzlebus.sentences import Message

Metric = Literal["htm", "qtm"]
Form = Literal["input", "scramble"]


class GivenCube(Question):
    service = "cube"
    forms: ClassVar[tuple[str, ...]] = ("input", "scramble")

    input: Text | None = None
    """A nine-line net, or 54 marks in URFDLB order, such as colours or faces; or Reid's notation."""
    scramble: Annotated[Text | None, Flag("MOVES")] = None
    """The moves that made the cube, from green in front and white on top."""

    @property
    def may_begin_solved(self) -> bool:
        return False

    @model_validator(mode="after")
    def _one_cube(self) -> Self:
        given = sum(getattr(self, form) is not None for form in self.forms)
        if given > 1 or not (given or self.may_begin_solved):
            raise Invalid("cube-or-scramble")
        return self


class CubeResult(Model):
    moves: str
    """Face turns, for the cube as it was given. In `qtm` a half turn is written as two."""
    length: int
    metric: Metric
    optimal: bool
    lower_bound: int
    """No solution is shorter than this."""
    steps: list[str] | None = None
    """If asked for, the 54 colours in URFDLB order, before the first turn and after each."""
    notes: list[str] = []
    """How the cube and the goal were read, wherever they could have been meant in another way."""
    coded_notes: list[Message] = []


class ListedCubeResult(CubeResult):
    line: int
    """From 1."""


class CubeList(Model):
    cubes: list[ListedCubeResult | BadLine]
    """In the order of their lines."""


class CubeRequest(GivenCube, SearchRequest):
    """Solve a cube: in the fewest turns if that is quick to prove, or else in very few."""

    kind, answer, list_answer = "cube", CubeResult, CubeList

    goal: Annotated[Text | None, Flag("MOVES|FILE")] = None
    """Reach this, and not the solved cube: the moves that make it, a net, or 54 letters."""
    metric: Metric = "htm"
    """A half turn counts once in `htm`, and twice in `qtm`."""
    optimal: bool = False
    """Search until the answer is proven shortest."""
    fast: bool = False
    """Give a short answer in a few hundredths of a second, with no proof."""
    each: bool = False
    """The input is a list, with a cube or a scramble on each line. Solve each by itself."""
    largest_tables: bool = False
    """Prove long solutions about twice as fast, with a table of 2.6 GB that takes minutes to build."""
    max_depth: int | None = Field(None, ge=0, le=1000)
    """Fail if no solution is this short."""
    steps: bool = False
    """Give the length, and the cube after each turn."""

    @property
    def may_begin_solved(self) -> bool:
        return bool(self.goal)

    @model_validator(mode="after")
    def _one_effort(self) -> Self:
        if self.optimal and self.fast:
            raise Invalid("optimal-or-fast")
        return self


class Stickers(Model):
    colours: str
    """54 of W Y O R G B, in URFDLB order."""
    fault: str | None
    """Why no turns can make this cube."""
    blamed: list[int]
    """The stickers that are likely to be wrong, from 0."""
    listed: int | None = if_any()
    """If `text` is a list, how many cubes it has. The other fields are then of the solved cube."""
    read_as: Form
    """The field of a `cube` job that takes what was given."""
    notes: list[str] = []
    """How it was read, wherever it could have been meant in another way."""
    coded_notes: list[Message] = []


class InspectCube(GivenCube, Call):
    """A cube's stickers, and what is wrong with it."""

    kind, answer = "inspect-cube", Stickers
    forms = (*GivenCube.forms, "text")

    text: Text | None = None
    """In place of `input` or `scramble`: either of them, for the service to tell which."""
