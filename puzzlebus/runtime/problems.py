"""What can go wrong, in words for the user, as RFC 9457 problem details."""

from collections.abc import Callable
from typing import Any, ClassVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails


class Problem(Exception):
    """The base of every error that Puzzlebus raises on purpose. `str()` names the cause."""

    name: ClassVar[str] = "failed"
    status: ClassVar[int] = 500
    exit_status: ClassVar[int] = 3

    def __init__(self, detail: str, **extensions: Any) -> None:
        super().__init__(detail)
        self.extensions = extensions

    def details(self) -> dict[str, Any]:
        return {
            **self.extensions,
            "type": f"urn:puzzlebus:problem:{self.name}",
            "title": self.name.replace("-", " ").capitalize(),
            "status": self.status,
            "detail": str(self),
        }

    @staticmethod
    def from_details(details: dict[str, Any]) -> "Problem":
        kinds = {f"urn:puzzlebus:problem:{kind.name}": kind for kind in Problem.__subclasses__()}
        problem = kinds.get(details.get("type", ""), Problem)(details.get("detail", ""))
        problem.extensions = details
        return problem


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


_PLAIN_WORDS = {
    "extra_forbidden": "no such option",
    "missing": "it is missing",
    "greater_than": "give more than {gt:,.12g}",
    "greater_than_equal": "give {ge:,.12g} or more",
    "less_than": "give less than {lt:,}",
    "less_than_equal": "give {le:,.12g} or less",
    "literal_error": "choose {expected}",
    "string_too_long": "give at most {max_length:,} characters",
    "string_too_short": "it is empty",
    "too_long": "give at most {max_length:,} items",
}
_KINDS_OF_VALUE = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "an object",
    "model": "an object",
    "byte": "a size, such as 2GB",
}
"""By the first word of pydantic's name for the fault, as in `int_parsing`."""


def _in_plain_words(fault: ErrorDetails) -> str:
    if words := _PLAIN_WORDS.get(fault["type"]):
        return words.format(**fault.get("ctx", {}))
    if kind := _KINDS_OF_VALUE.get(fault["type"].partition("_")[0]):
        return f"give {kind}"
    return fault["msg"].removeprefix("Value error, ")


def _as_a_flag(field: str) -> str:
    return field.replace("_", "-")


def explain(error: ValidationError, spelt: Callable[[str], str] = _as_a_flag) -> BadInput:
    """The first few faults, each after its field's name as the user writes it."""
    faults = []
    for fault in error.errors()[:3]:
        field, reason = ".".join(map(str, fault["loc"]))[:60], _in_plain_words(fault)
        faults.append(f"{spelt(field)}: {reason}" if field else reason)
    return BadInput("; ".join(faults))
