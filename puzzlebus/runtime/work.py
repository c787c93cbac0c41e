"""The words that handlers and runners share.

A job starts with one *step*, its request. That step's handler answers `Done`, or releases a `Round`
of parts. When every part is `Done`, the round's join gets their results, and answers `Done` or
releases another round. Any handler may instead `Continue` later, from a step that holds its state.

A step can run twice after a crash, so a handler has no effect but through its `Context`.
"""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from puzzlebus.runtime import plain_text, starting
from puzzlebus.runtime.problems import Invalid, explain

Data = dict[str, Any]

SLICE_SECONDS = 2.0
MAX_OPTIONS = 100
MAX_TEXT = 200_000
"""The longest text file that a request can carry."""
Text = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(plain_text.checked)]


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        use_attribute_docstrings=starting.describes_fields,
        allow_inf_nan=False,
    )

    @classmethod
    def parse(cls, data: object) -> Self:
        """Validate, raising `BadInput`."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise explain(error) from None


class Step(Model):
    """A unit of work. Its class picks its handler, on the service that it names."""

    model_config = ConfigDict(extra="forbid")
    service: ClassVar[str]


class Question(Step):
    """A step that users send, with options named as the flags are."""

    model_config = ConfigDict(
        alias_generator=lambda name: name.replace("_", "-"), validate_by_name=True
    )
    kind: ClassVar[str]
    answer: ClassVar[type[Model]]

    @classmethod
    def kinds(cls) -> dict[str, type[Self]]:
        """Every model of this sort that has been imported, by its kind."""
        found: dict[str, type[Self]] = {}
        for model in cls.__subclasses__():
            if "kind" in vars(model):
                found[model.kind] = model
            found |= model.kinds()
        return found

    @property
    def uploads(self) -> dict[str, str | None]:
        """The fields that name a file of the user's, each with its id."""
        return {}

    @model_validator(mode="before")
    @classmethod
    def _few_options(cls, data: object) -> object:
        """Refuses a flood of options early, since Pydantic would build an error for each."""
        if isinstance(data, dict) and len(data) > MAX_OPTIONS:
            raise Invalid("too-many-options", count=len(data), most=MAX_OPTIONS)
        return data


class Call(Question):
    """A quick question, answered with no job and no events."""


class Request(Question):
    """The first step of a job."""

    files: ClassVar[tuple[str, ...]] = ()
    extra_files: ClassVar[tuple[str, ...]] = ()
    """Those that only some options ask for."""
    file_options: ClassVar[tuple[str, ...]] = ()
    """The fields that change only the files, and so can be chosen after the job."""

    list_answer: ClassVar[type[Model] | None] = None
    """The result's model when the option `each` makes the request a list."""

    label: str | None = Field(None, max_length=200)
    """Your own name for the job, which its events repeat."""

    @property
    def result_model(self) -> type[Model]:
        return (
            self.list_answer if self.list_answer and getattr(self, "each", False) else self.answer
        )

    @property
    def offered_files(self) -> tuple[str, ...]:
        """`files`, and any more that the options ask for."""
        return self.files

    def shows_an_upload(self, file: str) -> bool:
        """Whether that file has a user's picture among other things."""
        return False

    def copied_upload(self, file: str) -> str | None:
        """If that file is a copy of one of the user's uploads, the upload's id."""
        return None

    @property
    def time_limit(self) -> float | None:
        return None


class SearchRequest(Request):
    seconds: float | None = Field(None, gt=0)
    """Stop after this long, with the best answer so far."""

    @property
    def time_limit(self) -> float | None:
        return self.seconds


class BadLine(Model):
    """A puzzle of a list that has no answer."""

    line: int
    """From 1."""
    error: Data
    """Problem details."""


@dataclass(frozen=True)
class Done:
    result: Model | Data
    decisive: bool = False
    """A part's result that settles its round: the other parts are told to stop."""
    shown: bool = False
    """The part's event carries this result whole. Otherwise it shows only the result's numbers."""


@dataclass(frozen=True)
class Continue:
    step: Step


@dataclass(frozen=True)
class Round:
    stage: str
    parts: Sequence[Step]
    join: Step
    notice: Data = field(default_factory=dict)
    """More for the progress event that announces the round."""
    head_start: int = 8
    """A job of no more parts than this is small, and waits for no large one."""
    lengthy: bool = False
    """Its parts take whole slices, so they queue with the slices, and hold up no quick parts."""


Outcome = Done | Continue | Round


def plain(value: Model | Data) -> Data:
    return value.model_dump() if isinstance(value, Model) else value


class Context(ABC):
    """A running step's view of its job."""

    has_helpers = True
    """Other workers may take the parts of its rounds, so it is worth making many."""

    def __init__(self, deadline: float | None = None, parts: Sequence[Data] = ()) -> None:
        self.deadline = deadline
        self.parts = parts
        """For a join, the results of its round, in the order of release."""
        self.stop = threading.Event()
        self.abandoned = threading.Event()
        """The job is cancelled or has ended, so no answer is awaited."""
        self._slice_end = time.monotonic() + SLICE_SECONDS

    @property
    def stopped(self) -> bool:
        """The job was cancelled, its time is up, or another part was decisive: answer now."""
        return self.stop.is_set() or (self.deadline is not None and time.time() >= self.deadline)

    @property
    def running(self) -> bool:
        """Neither stopped nor at the end of a slice, where a long step must `Continue`."""
        return not self.stopped and time.monotonic() < self._slice_end

    @contextmanager
    def off_the_clock(self) -> Iterator[None]:
        """For one-off preparation. The time that it takes is added to the deadline and to the slice."""
        deadline, started, slice_end = self.deadline, time.monotonic(), self._slice_end
        if not self.stopped:
            self.deadline = None
        try:
            yield
        finally:
            spent = time.monotonic() - started
            self.deadline = deadline and deadline + spent
            self._slice_end = slice_end + spent

    def prepared(self) -> None:
        """Ends a stage that was reported with `preparing=True`."""
        self.progress("prepared", preparing=False)

    @abstractmethod
    def progress(self, stage: str, **facts: Any) -> None:
        """Say what is going on; `done` and `total` make a progress bar."""

    @abstractmethod
    def best(self, result: Model, score: float, note: str) -> None:
        """Offer a result for the job to keep if it is cut short. The highest score stays.

        `note` says how good it is, in a few words.
        """

    @abstractmethod
    def standing(self) -> Data | None:
        """The best result that any of the job's steps has offered."""

    @abstractmethod
    def upload(self, upload_id: str) -> bytes:
        """A file that the user sent."""

    def once(self, upload_id: str, name: str, make: Callable[[], bytes]) -> bytes:
        """Something costly that is worked out from an upload. Where there are several workers,
        the first to make it stores it under its name, and all of them then use that copy."""
        return make()

    @abstractmethod
    def keep(self, data: Data) -> str:
        """Stores data that is too large to pass from round to round. Returns a name for `kept`."""

    @abstractmethod
    def kept(self, name: str) -> Data:
        """What any of the job's steps put aside."""


class Detached(Context):
    """For work with no deadline and no result of its own. Any `outer` context hears its progress,
    and stops it only by being abandoned."""

    def __init__(self, outer: Context | None = None) -> None:
        super().__init__()
        self._outer = outer
        if outer:
            self.stop = self.abandoned = outer.abandoned

    def progress(self, stage: str, **facts: Any) -> None:
        if self._outer and "preparing" in facts:
            self._outer.progress(stage, **facts)

    def best(self, result: Model, score: float, note: str) -> None:
        pass

    def standing(self) -> Data | None:
        return None

    def upload(self, upload_id: str) -> bytes:
        raise LookupError("this work has no uploads")

    def keep(self, data: Data) -> str:
        raise LookupError("this work has no store")

    def kept(self, name: str) -> Data:
        raise LookupError("this work has no store")


class SelfRunning(Step):
    """A step that is its own handler. A service lists its class."""

    @abstractmethod
    def run(self, context: Context) -> Outcome: ...
