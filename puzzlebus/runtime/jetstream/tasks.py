"""A task names a step of a job. The step itself is in the job's record."""

from typing import Literal, NamedTuple, Self

from pydantic import Field

from puzzlebus.runtime.events import Job
from puzzlebus.runtime.jetstream.layout import Lane
from puzzlebus.runtime.work import Data, Model, Step


class Packed(Model):
    service: str
    name: str
    payload: Data

    @classmethod
    def from_step(cls, step: Step) -> Self:
        # A handler can then tell a default from the same value given on purpose.
        payload = step.model_dump(exclude_unset=True)
        return cls(service=step.service, name=type(step).__name__, payload=payload)


class Opening(Model):
    """The job's request, in round 0."""

    name: Literal["opening"] = "opening"


class Part(Model):
    name: Literal["part"] = "part"
    index: int
    later: int = 0
    """How many parts of its chain are still to be released."""


class Join(Model):
    name: Literal["join"] = "join"


class Slice(Model):
    """The saved state of a step that answered `Continue`. If this is lost, the step starts again."""

    number: int
    step: Packed
    deadline: float | None


class Place(NamedTuple):
    """What a task's subject says, so that a list of subjects shows what is queued."""

    service: str
    lane: str
    job: str
    round: str
    who: str
    """`opening`, `join`, or a part's index."""
    later: str

    @classmethod
    def from_subject(cls, subject: str) -> "Place":
        return cls(*subject.split(".")[2:])

    @property
    def subject(self) -> str:
        return ".".join(["puzzlebus.tasks", *self])


ANYWHERE = Place(*"******")


class Task(Model):
    job: Job
    service: str
    lane: Lane = "first"
    round: int = 0
    role: Opening | Part | Join = Field(discriminator="name")
    slice: Slice | None = None
    reissue: str = ""
    """A random tag on a task that replaces a lost one, so that it is not taken for a duplicate."""

    @property
    def place(self) -> Place:
        role = self.role
        who, later = (role.index, role.later) if isinstance(role, Part) else (role.name, 0)
        return Place(self.service, self.lane, self.job.id, str(self.round), str(who), str(later))

    @property
    def name(self) -> str:
        """Unique within its job. Two tasks with one name do the same work."""
        number = self.slice.number if self.slice else 0
        return "-".join([str(self.round), self.place.who, self.lane, str(number), self.reissue])

    def continued(self, step: Step, deadline: float | None) -> "Task":
        number = self.slice.number + 1 if self.slice else 1
        rest = Slice(number=number, step=Packed.from_step(step), deadline=deadline)
        return self.model_copy(update={"service": step.service, "lane": "slices", "slice": rest})
