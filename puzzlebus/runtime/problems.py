"""What can go wrong, in words for the user, as RFC 9457 problem details."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from puzzlebus.sentences import Message, message


def _with_its_option(fault: Message) -> str:
    place = ".".join(filter(None, [fault.option, fault.values.get("item")]))
    return f"{place}: {fault}" if place else str(fault)


class Invalid(ValueError):
    """What a validator raises. `explain` makes a problem of it."""

    def __init__(self, code: str, option: str | None = None, /, **values: object) -> None:
        self.fault = message(code, option, **values)
        super().__init__(_with_its_option(self.fault))


class Problem(Exception):
    """The base of every error that Puzzlebus raises on purpose. `str()` names the cause.

    The code picks its sentence from `puzzlebus.sentences`, and the values fill that in.
    """

    name: ClassVar[str] = "failed"
    status: ClassVar[int] = 500
    exit_status: ClassVar[int] = 3

    def __init__(self, code: str, option: str | None = None, /, **values: object) -> None:
        self.faults = [message(code, option, **values)]
        """There may be several, if several options are wrong."""
        self.extensions: dict[str, Any] = {}
        super().__init__(str(self))  # So a fault in the sentence shows where it was raised.

    def __str__(self) -> str:
        return self.extensions.get("detail") or "; ".join(map(_with_its_option, self.faults))

    def __reduce__(self) -> tuple[Any, ...]:
        return Problem.from_details, (self.details(),)

    @classmethod
    def from_faults(cls, *faults: Message) -> Self:
        problem = cls.__new__(cls)
        problem.faults, problem.extensions = list(faults), {}
        return problem

    @property
    def as_value(self) -> Message:
        """For a message that quotes it."""
        quoted = [
            message("of-option", name=fault.option, problem=fault) if fault.option else fault
            for fault in self.faults
        ]
        return message("several", problems=quoted) if quoted[1:] else quoted[0]

    def adding(self, **extensions: Any) -> Self:
        self.extensions |= extensions
        return self

    def quoted_in(self, code: str, option: str | None = None, /, **values: object) -> Self:
        """A problem of the same kind, whose sentence has this one's as its `problem`."""
        outer = self.from_faults(message(code, option, problem=self.as_value, **values))
        return outer.adding(**self.extensions | {"detail": None})

    def about(self, option: str) -> Self:
        """The same problem, blamed on that option."""
        if len(self.faults) > 1 or self.faults[0].option:
            return self.quoted_in("quoted", option)
        fault = self.faults[0].model_copy(update={"option": option})
        return self.from_faults(fault).adding(**self.extensions | {"detail": None})

    def details(self) -> dict[str, Any]:
        if self.extensions.get("detail"):
            # It came from another process, perhaps of another release.
            return self.extensions
        return {
            **self.extensions,
            "type": f"urn:puzzlebus:problem:{self.name}",
            "title": self.name.replace("-", " ").capitalize(),
            "status": self.status,
            "detail": str(self),
            **self.faults[0].model_dump(),
            "faults": [fault.model_dump() | {"reason": str(fault)} for fault in self.faults],
        }

    @staticmethod
    def from_details(details: dict[str, Any]) -> "Problem":
        kinds = {f"urn:puzzlebus:problem:{kind.name}": kind for kind in Problem.__subclasses__()}
        kind = kinds.get(details.get("type", ""), Problem)
        faults = map(Message.model_validate, details.get("faults") or [details["detail"]])
        return kind.from_faults(*faults).adding(**details)


class BadInput(Problem):
    name, status, exit_status = "bad-input", 400, 2


class TooLarge(Problem):
    name, status, exit_status = "too-large", 413, 2


class Unsolvable(Problem):
    """The puzzle is well formed, and has no solution."""

    name, status, exit_status = "unsolvable", 422, 1


class OutOfTime(Problem):
    name, status, exit_status = "out-of-time", 422, 1


class Unauthorized(Problem):
    name, status = "unauthorized", 401


class Forbidden(Problem):
    name, status = "forbidden", 403


class NotFound(Problem):
    name, status, exit_status = "not-found", 404, 2


class Conflict(Problem):
    name, status = "conflict", 409


class Expired(Problem):
    name, status = "expired", 410


class Busy(Problem):
    name, status = "busy", 429


class Unavailable(Problem):
    name, status = "unavailable", 503


_LIMITS = {
    *("extra_forbidden", "missing", "literal_error", "too_long", "string_too_long"),
    *("string_too_short", "greater_than", "greater_than_equal", "less_than", "less_than_equal"),
}
"""Pydantic's names for the faults that have sentences of our own, under the same codes."""
_KINDS_OF_VALUE = {"int", "float", "finite", "bool", "string", "list", "dict", "byte"}
_ALIKE = {"tuple": "list", "model": "dict"}


def _as_a_message(fault: ErrorDetails) -> Message:
    facts, kind = fault.get("ctx", {}), fault["type"].partition("_")[0]
    if isinstance(cause := facts.get("error"), Invalid):
        return cause.fault
    if fault["type"] in _LIMITS:
        return message(fault["type"].replace("_", "-"), **facts)
    if (kind := _ALIKE.get(kind, kind)) in _KINDS_OF_VALUE:
        return message(f"give-{kind}")
    return message("text", text=fault["msg"].removeprefix("Value error, "))


def _as_a_flag(field: str) -> str:
    return field.replace("_", "-")


def explain(error: ValidationError, spelt: Callable[[str], str] = _as_a_flag) -> BadInput:
    """The first few faults, each with its field's name as the user writes it."""
    faults = []
    for fault in error.errors()[:3]:
        found = _as_a_message(fault)
        field, _, item = ".".join(map(str, fault["loc"]))[:60].partition(".")
        values = found.values | ({"item": spelt(item)} if item else {})
        option = spelt(field) if field else found.option
        faults.append(Message(code=found.code, option=option, values=values))
    return BadInput.from_faults(*faults)
