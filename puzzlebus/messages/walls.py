"""A kept wall: a mosaic that outlives its job, and that people build together."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StrictBool

from puzzlebus.messages.mosaic import MosaicResult
from puzzlebus.messages.options import if_any
from puzzlebus.runtime.work import Data, Model
from puzzlebus.shares import MAX_BUILDERS

MAX_KEPT_CUBES = 10_000

Role = Literal["organiser", "builder", "viewer"]
EventType = Literal["cube", "finished", "joined", "handover"]
Builder = Annotated[int, Field(ge=1, le=MAX_BUILDERS)]
Place = tuple[int, int]
"""A row and a column."""


class _Body(Model):
    model_config = ConfigDict(extra="forbid")


class Keeping(_Body):
    job: str = Field(max_length=100)
    """The id of a mosaic that is done."""
    builders: Builder | None = None
    """Share it out anew, among so many."""


class WallKeys(Model):
    """Each opens its wall and nothing else, and needs no token."""

    organiser: str
    builder: str
    viewer: str


class KeptWall(Model):
    role: Role
    keys: dict[Role, str]
    """The key that was given, and the weaker ones."""
    address: str | None
    """Where phones reach this server; null if it is known only on its own machine."""
    wall: MosaicResult
    """With each cube's `builder` as it is now."""
    placed: list[Place]
    joined: list[int]
    """The builders whose shares a phone has taken."""
    seq: int
    """Of the last event that all this includes."""


class Placing(_Body):
    placed: StrictBool


class CubePlaced(Model):
    """A cube was put into the wall, or taken out again."""

    row: int
    column: int
    placed: bool


class Placed(CubePlaced):
    seq: int
    """The wall's events up to this one include the change."""


class WallFinished(Model):
    """Every cube is placed. If one is taken out and put back, this comes again."""

    cubes: int


class Joining(_Body):
    """A phone takes a share."""

    phone: str = Field(pattern=r"^[A-Za-z0-9-]{1,64}$")
    """Any name that the phone makes up for itself. Viewers see it."""
    builder: Builder | None = if_any()
    """Leave it out to be dealt a free share, or else half of what is left of the largest that a
    phone has."""


class Joined(Model):
    builder: int


class Handover(_Body):
    """These cubes are now that builder's. The next number after the last adds a builder."""

    builder: Builder
    cubes: list[Place] = Field(min_length=1, max_length=MAX_KEPT_CUBES, fail_fast=True)


class WallEvent(Model):
    """One frame of a kept wall's websocket."""

    seq: int
    """Counts the wall's events from 1, with no gaps."""
    type: EventType
    data: Data


EVENT_DATA: dict[EventType, type[Model]] = {
    "cube": CubePlaced,
    "finished": WallFinished,
    "joined": Joining,
    "handover": Handover,
}
