"""A job, and the data of its events. Both runners publish the same events."""

import secrets
import time
from datetime import UTC, datetime
from typing import Any, Literal, Self

from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Data, Model, Request, Round

Ending = Literal["done", "failed", "cancelled"]
State = Literal["queued", "running"] | Ending
ENDINGS = ("done", "failed", "cancelled")

BEST = "best so far"
"""The stage of a progress event that carries a better answer."""

ID_PATTERN = "[0-9a-f]{40}"
SCHEMA = 1
"""The version of the events' data."""


def new_id() -> str:
    """The second of issue, so that an expired id can be told from a wrong one, and 128 random bits."""
    return f"{int(time.time()):08x}{secrets.token_hex(16)}"


def issued_at(identifier: str) -> int:
    return int(identifier[:8], 16)


def job_url(job_id: str) -> str:
    return f"/api/v1/jobs/{job_id}"


def cloud_event(event_id: str, type_: str, subject: str) -> dict[str, str]:
    """The headers of an event on NATS."""
    return {
        "ce-specversion": "1.0",
        "ce-id": event_id,
        "ce-source": "/puzzlebus",
        "ce-type": f"puzzlebus.{type_}",
        "ce-subject": subject,
        "ce-time": datetime.now(UTC).isoformat(),
        "ce-datacontenttype": "application/msgpack",
        "ce-dataschema": f"urn:puzzlebus:events:{SCHEMA}",
    }


class Event(Model):
    """One frame of a job's websocket."""

    seq: int
    """Counts a job's events from 1, with no gaps."""
    type: Literal["accepted", "progress", "part"] | Ending
    data: Data


class JobEnd(Model):
    """How a job ended."""

    id: str
    kind: str
    label: str | None = None
    state: Ending
    result: Data | None = None
    """The result, or the best so far; null if there is none, or it is too large for a message."""
    error: Data | None = None
    """Problem details, if the job failed."""
    summary: Data | None = None
    """The numbers and words of a result that is too large."""
    url: str | None = None
    """The path at which a gateway serves the job, with its whole result."""
    object: str | None = None
    """Its name in the object store, where that is the only copy."""


class JobStatus(Model):
    id: str
    kind: str
    label: str | None = None
    state: State
    request: Data
    given: list[str] = []
    """The request's fields that the user gave. The rest are defaults."""
    result: Data | None = None
    """The result, or the best so far."""
    error: Data | None = None
    """Problem details, if the job failed."""


class Job(Model):
    """What every event repeats. Its methods give the events' data."""

    id: str
    kind: str
    label: str | None

    @classmethod
    def for_request(cls, request: Request, job_id: str) -> Self:
        return cls(id=job_id, kind=request.kind, label=request.label)

    def event(self, **data: Any) -> Data:
        return {**data, "id": self.id, "kind": self.kind, "label": self.label}

    def released(self, number: int, round_: Round) -> Data:
        return self.event(
            **round_.notice, stage=round_.stage, round=number, parts=len(round_.parts)
        )

    def part(self, round_number: int, index: int, result: Data, *, shown: bool) -> Data:
        if not shown:
            result = {name: v for name, v in result.items() if isinstance(v, int | float)}
        return self.event(**result, round=round_number, part=index)

    def best(self, result: Model, score: float, note: str) -> Data:
        return self.event(stage=BEST, score=score, note=note, best=result.model_dump())

    def end(self, state: Ending, result: Data | None, problem: Problem | None = None) -> Data:
        return self.event(state=state, result=result, error=problem and problem.details())


def scalars(values: Data) -> Data:
    small = (int, float, str, type(None))
    return {k: v for k, v in values.items() if isinstance(v, small) and len(str(v)) < 1000}


def abridged(type_: str, data: Data) -> Data:
    """An event's data with its bulk left out, and where to get the result instead."""
    url = job_url(data["id"])
    if type_ in ENDINGS:
        return {**data, "result": None, "summary": scalars(data["result"]), "url": url}
    return {**scalars(data), "url": url}
