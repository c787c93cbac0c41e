"""What can go wrong, in words for the user, as RFC 9457 problem details."""

from typing import Any, ClassVar

from pydantic import ValidationError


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


def explain(error: ValidationError) -> BadInput:
    """The first few faults, each after its field's name as the flags spell it."""
    faults = []
    for fault in error.errors()[:3]:
        field = ".".join(map(str, fault["loc"])).replace("_", "-")[:60]
        reason = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            reason = "no such option"
        faults.append(f"{field}: {reason}" if field else reason)
    return BadInput("; ".join(faults))
