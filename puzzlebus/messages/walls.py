"""A kept wall: a mosaic that outlives its job, and that people build together."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StrictBool

from puzzlebus.messages.mending import MOST_TURNS, PlannedCube
from puzzlebus.messages.mosaic import MosaicResult
from puzzlebus.messages.options import if_any
from puzzlebus.runtime.work import Data, Model
from puzzlebus.shares import MAX_BUILDERS

MAX_KEPT_CUBES = 10_000
MOST_BEGUN = 20

Role = Literal["organiser", "builder", "viewer"]
EventType = Literal["cube", "finished", "joined", "share", "handover"]
ShareState = Literal["open", "phone", "paper", "free"]
"""Nobody is known to have it; a phone has; somebody has its sheet; or anybody may take it."""
Phone = Annotated[str, Field(pattern=r"^[A-Za-z0-9-]{1,64}$")]
Builder = Annotated[int, Field(ge=1, le=MAX_BUILDERS)]
Line = Annotated[int, Field(ge=1, le=MAX_KEPT_CUBES)]
Place = tuple[int, int]
"""A row and a column."""


class _Body(Model):
    model_config = ConfigDict(extra="forbid")


class Keeping(_Body):
    job: str = Field(max_length=100)
    """The id of a mosaic that is done."""
    builders: Builder | None = None
    """Share it out anew, among so many."""
    printing: Data = {}
    """Options for its files, such as `paper`. They replace those of the job."""


class WallKeys(Model):
    """Each opens its wall and nothing else, and needs no token."""

    organiser: str
    builder: str
    viewer: str


class Twin(Model):
    """A kept wall that has the same title and cubes as a job's."""

    keys: WallKeys
    builders: int
    kept: str
    """When, in ISO 8601."""


class Twins(Model):
    walls: list[Twin]
    """The newest first. A server that strangers can use without a token lists none."""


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
    on_paper: list[int] = []
    """The builders who are known to work from their sheets."""
    printing: Data = {}
    """The options that were given for its files."""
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

    phone: Phone
    """Any name that the phone makes up for itself. Viewers see it."""
    builder: Builder | None = if_any()
    """Leave it out to be dealt a share that nobody has, or else up to half of another's."""
    if_free: bool = False
    """Refuse if that builder has another phone, or is on paper. Otherwise this one takes over."""


class Joined(Model):
    builder: int


class PhoneJoined(Joined):
    """That phone is now this builder, in place of any other."""

    phone: Phone
    dealt: bool | None = if_any()
    """True if it asked for any share."""


class Marking(_Body):
    state: Literal["paper", "free"]


class ShareMarked(Model):
    """This share now has no phone."""

    builder: Builder
    state: ShareState


class Marked(ShareMarked):
    left_out: list[Place]
    """The cubes of its first sheet that are placed, or are now another builder's."""


class Begun(_Body):
    """A cube that is being turned."""

    row: Line
    column: Line
    step: int = Field(ge=0, le=MOST_TURNS + 1)
    """0 is its grip, 1 its first turn, and so on."""
    cure: PlannedCube | None = None
    """From the call `mend`. It replaces the cube's own moves."""


class Report(_Body):
    """A phone says where its builder is, and asks for cubes to hold."""

    phone: Phone
    showing: tuple[Line, Line] | None = None
    begun: list[Begun] | None = Field(None, max_length=MOST_BEGUN, fail_fast=True)
    """Leave it out to learn where this builder was on their last device."""
    release: list[tuple[Line, Line]] = Field([], max_length=MAX_KEPT_CUBES, fail_fast=True)
    """Cubes that it has stopped counting as held."""


class Holding(Model):
    builder: int | None
    """Null if another phone has taken its share, or the organiser has freed it."""
    held: list[Place] = []
    """The phone may begin these, even offline, and no others."""
    showing: Place | None = None
    begun: list[Begun] = []
    seq: int
    """The wall's events up to this one are allowed for."""


class Standing(Model):
    builder: int
    state: ShareState
    held: list[Place]
    silent_seconds: int | None
    """Since its phone was last heard."""


class Standings(Model):
    builders: list[Standing]
    seconds_a_turn: float | None
    """A builder's mean pace so far, counting 3 turns more for each cube. Null at first."""


class Handed(_Body):
    """These cubes are now that builder's."""

    builder: Builder
    cubes: list[Place] = Field(min_length=1, max_length=MAX_KEPT_CUBES, fail_fast=True)


class Handover(Handed):
    """Gives cubes to a builder. The next number after the last adds a builder."""

    insist: bool = False
    """Move them even if a phone holds some. Its builder is then told to stop."""


class WallEvent(Model):
    """One frame of a kept wall's websocket."""

    seq: int
    """Counts the wall's events from 1, with no gaps."""
    type: EventType
    data: Data


EVENT_DATA: dict[EventType, type[Model]] = {
    "cube": CubePlaced,
    "finished": WallFinished,
    "joined": PhoneJoined,
    "share": ShareMarked,
    "handover": Handed,
}
