"""The front desk: what a gateway does to jobs. It keeps no state of its own."""

import asyncio
import hashlib
import logging
import re
import time
from contextlib import suppress
from typing import NamedTuple

from puzzlebus.runtime import services
from puzzlebus.runtime.events import ID_PATTERN, Job, JobStatus, issued_at, new_id
from puzzlebus.runtime.jetstream import calls, queues
from puzzlebus.runtime.jetstream.bus import EVENTS, STATE, Bus, pack
from puzzlebus.runtime.jetstream.journal import FORMAT, Journal
from puzzlebus.runtime.jetstream.objects import Objects
from puzzlebus.runtime.jetstream.queues import Packed, Task
from puzzlebus.runtime.problems import BadInput, Busy, Conflict, Expired, NotFound, Unavailable
from puzzlebus.runtime.work import Data, Request

CHECK_SECONDS = 3
RENDER_SECONDS = 600
_EARLIEST_ID = 1_767_225_600  # 2026-01-01

log = logging.getLogger(__name__)


def _digest(data: Data) -> str:
    return hashlib.sha256(pack(data)).hexdigest()


class Asked(NamedTuple):
    request: Data
    given: list[str]
    """The fields that the user gave. The rest of the request is defaults."""

    def as_given(self) -> Data:
        return {name: self.request[name] for name in self.given}


class Desk:
    def __init__(self, bus: Bus) -> None:
        self.bus, self.objects = bus, Objects(bus)

    def missing(self, what: str, identifier: str) -> NotFound | Expired:
        retention = self.bus.settings.retention_seconds
        if re.fullmatch(ID_PATTERN, identifier) and (
            _EARLIEST_ID < issued_at(identifier) < time.time() - retention
        ):
            return Expired(
                f"{what} {identifier} has expired: it was kept for {retention:g} seconds"
            )
        return NotFound(f"no {what} has the id {identifier[:60]!r}")

    async def submit(self, request: Request, key: str | None = None) -> Job:
        """Accept a job durably. With the same key, a repeat finishes the first attempt."""
        limit = self.bus.settings.job_limit
        if (request.time_limit or 0) > limit:
            raise BadInput(f"seconds: this server allows a job at most {limit:g}")
        await asyncio.gather(self._require_room(request.service), self._check(request))
        fresh_id = new_id()
        job = Job.of(request, await self._claim(key, request, fresh_id) if key else fresh_id)
        journal = Journal(self.bus, job)
        if job.id != fresh_id and await journal.last("accepted"):
            return job
        asked = Asked(request=request.model_dump(), given=sorted(request.model_fields_set))
        record = {"version": FORMAT, **job.model_dump(), **asked._asdict()}
        _, first = await journal.decide("job", record)
        # The task goes first: an accepted job must have something to finish it.
        task = Task(job=job, service=request.service, step=Packed.of(request))
        await queues.release(self.bus, [task])
        await (journal.append if first else journal.ensure)("accepted", job.event())
        log.info("job %s accepted: %s", job.id, job.kind)
        return job

    async def _check(self, request: Request) -> None:
        # With no worker to ask, accept the job: if it is bad, it will fail with the same problem.
        with suppress(Unavailable):
            await calls.ask(self.bus, "check", request, CHECK_SECONDS)

    async def _require_room(self, service: str) -> None:
        settings = self.bus.settings
        if (backlog := await queues.backlog(self.bus, service)) >= settings.max_backlog:
            raise Busy(f"the {service} service has {backlog} tasks waiting")
        if settings.store_bytes:
            streams = await asyncio.gather(*map(self.bus.js.stream_info, (EVENTS, STATE)))
            # The last fifth is kept for the jobs that are running.
            if any(stream.state.bytes > 0.8 * settings.store_bytes for stream in streams):
                raise Unavailable("the job store is full")

    async def _claim(self, key: str, request: Request, job_id: str) -> str:
        subject = f"puzzlebus.state.keys.{_digest({'key': key})}"
        claim = {"id": job_id, "request": _digest({request.kind: request.model_dump()})}
        if await self.bus.write(subject, pack(claim)):
            return job_id
        standing = await self.bus.read(STATE, subject)
        if standing and (
            standing.data["request"] == claim["request"]
            or await self._asked_for(standing.data["id"], request)
        ):
            return str(standing.data["id"])
        raise Conflict("this Idempotency-Key was used for another request")

    async def _asked_for(self, job_id: str, request: Request) -> bool:
        """An earlier release had fewer options, so it gave the same request another digest."""
        with suppress(NotFound, Expired, BadInput):
            journal, asked = await self.open(job_id)
            if journal.job.kind == request.kind:
                return request.parse(asked.request).model_dump() == request.model_dump()
        return False

    async def open(self, job_id: str) -> tuple[Journal, Asked]:
        known = re.fullmatch(ID_PATTERN, job_id)
        stored = known and await self.bus.read(STATE, f"puzzlebus.state.{job_id}.job")
        if not stored:
            raise self.missing("job", job_id)
        record = await self.objects.unwrap(stored.data)
        # The first release did not record which fields were given.
        asked = Asked(record["request"], record.get("given", list(record["request"])))
        return Journal(self.bus, Job.model_validate(record)), asked

    async def status(self, job_id: str) -> JobStatus:
        journal, asked = await self.open(job_id)
        facts = await journal.whole("end") or journal.job.event(
            state="running" if await journal.last("progress.started") else "queued",
            result=await journal.best(),
        )
        return JobStatus.model_validate({**facts, **asked._asdict()})

    async def cancel(self, job_id: str) -> JobStatus:
        journal, _ = await self.open(job_id)
        await journal.finish("cancelled")
        return await self.status(job_id)

    async def file(self, journal: Journal, request: Request, name: str) -> bytes:
        """One of a job's files, which its service renders when it is first asked for."""
        services.require_file(request, name)
        end = await journal.last("end")
        if not end or not (end.data["result"] or end.data.get("object")):
            state = f"was {end.data['state']}, with no result" if end else "has not finished"
            raise Conflict(f"the job {state.replace('was failed', 'failed')}, so it has no {name}")
        entry = f"file.{_digest({name: request.model_dump()})}"
        rendered = await journal.decision(entry)
        if rendered is None:
            job = journal.job.model_dump()
            answer = await calls.ask(self.bus, "file", request, RENDER_SECONDS, job=job, name=name)
            rendered, _ = await journal.decide(entry, answer)
        return await self.objects.get(f"files/{rendered['file']}")
