"""What a gateway does to jobs: submit, read, cancel and erase them. It keeps no state of its own."""

import asyncio
import logging
import re
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import partial

from puzzlebus.runtime import services
from puzzlebus.runtime.events import ENDINGS, ID_PATTERN, Event, Job, JobStatus, issued_at, new_id
from puzzlebus.runtime.jetstream import calls, derived, keys
from puzzlebus.runtime.jetstream.calls import FileOrder
from puzzlebus.runtime.jetstream.coordinator import JobCoordinator
from puzzlebus.runtime.jetstream.envelopes import pack
from puzzlebus.runtime.jetstream.job_events import ACCEPTED, END, STARTED
from puzzlebus.runtime.jetstream.record import FinalOutcome, Record, Rendered, Submission
from puzzlebus.runtime.jetstream.sharing import Shared
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.tasks import Opening, Task
from puzzlebus.runtime.problems import BadInput, Busy, Conflict, Expired, NotFound, Unavailable
from puzzlebus.runtime.work import Data, Request

CHECK_SECONDS = 3
RENDER_SECONDS = 600
LARGE_RESULT = 200_000
"""In bytes. The files of a larger result may take seconds, and queue apart."""
_EARLIEST_ID = 1_767_225_600  # 2026-01-01

log = logging.getLogger(__name__)


def _is_new(identifier: str) -> bool:
    """Whether the job is so new that a cluster's replica may not have it yet."""
    return abs(time.time() - issued_at(identifier)) < 60


def _in_words(seconds: float) -> str:
    for unit, length in (("days", 24 * 3600), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{round(seconds / length, 1):g} {unit}"
    return f"{seconds:g} seconds"


class JobApi:
    def __init__(self, store: Store) -> None:
        self.store, self._settings, self._files = store, store.settings, Shared[bytes]()

    def _missing(self, what: str, identifier: str) -> NotFound | Expired:
        retention = self._settings.retention_seconds
        if re.fullmatch(ID_PATTERN, identifier) and (
            _EARLIEST_ID < issued_at(identifier) < time.time() - retention
        ):
            span = _in_words(retention)
            return Expired("expired", what=what, id=identifier, kept_for=span).adding(kept_for=span)
        return NotFound("unknown-id", what=what, id=identifier[:60])

    async def require_picture(self, picture: str) -> None:
        if not (
            re.fullmatch(ID_PATTERN, picture)
            and await self.store.objects.info(f"pictures/{picture}", expected=_is_new(picture))
        ):
            raise self._missing("picture", picture)

    async def erase_picture(self, picture: str) -> None:
        """Erases an upload, and every analysis of it."""
        await self.require_picture(picture)
        # Erase the analyses twice: first in case we crash, and again in case a worker has just
        # stored one.
        await derived.erase(self.store, picture)
        await self.store.objects.delete(f"pictures/{picture}", shred=True)
        await derived.erase(self.store, picture)

    async def submit(self, request: Request, key: str | None = None) -> Job:
        """Accept a job durably. With the same key, a repeat finishes the first attempt."""
        limit = self._settings.job_limit
        if (request.time_limit or 0) > limit:
            raise BadInput("seconds-over-limit", "seconds", limit=limit)
        await asyncio.gather(self._require_room(request.service), self._check(request))
        job_id = await keys.claim(self.store, key, request, new_id()) if key else new_id()
        job = Job.for_request(request, job_id)
        coordinator = JobCoordinator(self.store, job)
        is_first = await coordinator.record.submit(Submission.new(job, request))
        if not is_first and await coordinator.events.soon_has(ACCEPTED):
            return job
        await coordinator.events.append(ACCEPTED, job.event())
        log.info("job %s accepted: %s", job.id, job.kind)
        with suppress(Unavailable):  # From `accepted` on, the watchdog makes up for any loss.
            await self.store.queues.add([Task(job=job, service=request.service, role=Opening())])
        return job

    async def _check(self, request: Request) -> None:
        # With no worker to ask, accept the job: if it is bad, it will fail with the same problem.
        with suppress(Unavailable):
            await calls.ask(self.store, "check", request, CHECK_SECONDS)

    async def _require_room(self, service: str) -> None:
        if (backlog := await self.store.queues.backlog(service)) >= self._settings.max_backlog:
            raise Busy("queue-full", service=service, backlog=backlog)
        await self.store.require_room_for_a_job()

    async def open(self, job_id: str) -> Submission:
        if re.fullmatch(ID_PATTERN, job_id):
            record = Record(self.store, job_id)
            if submission := await record.find_submission(expected=_is_new(job_id)):
                return submission
        raise self._missing("job", job_id)

    async def status(self, job_id: str) -> JobStatus:
        submission = await self.open(job_id)
        coordinator = JobCoordinator(self.store, submission.job)
        return await self._status(submission, coordinator, await self._outcome(coordinator))

    async def cancel(self, job_id: str) -> JobStatus:
        submission = await self.open(job_id)
        coordinator = JobCoordinator(self.store, submission.job)
        outcome = await coordinator.record.outcome() or await coordinator.finish("cancelled")
        return await self._status(submission, coordinator, outcome)

    async def erase(self, job_id: str) -> None:
        coordinator = JobCoordinator(self.store, (await self.open(job_id)).job)
        if await coordinator.record.outcome():
            await coordinator.advance()  # Subscribers hear of its end first.
        else:
            await coordinator.finish("cancelled")
        await coordinator.erase()

    async def _outcome(self, coordinator: JobCoordinator) -> FinalOutcome | None:
        """The job's outcome. A client that has seen its `end` event must never be told that it
        still runs."""
        return await coordinator.record.outcome(expected=await coordinator.events.has(END))

    async def _status(
        self, submission: Submission, coordinator: JobCoordinator, outcome: FinalOutcome | None
    ) -> JobStatus:
        if outcome:
            facts = dict(await coordinator.ending(outcome))
        else:
            state = "running" if await coordinator.events.has(STARTED) else "queued"
            facts = coordinator.job.event(state=state, result=await coordinator.events.best())
        asked = {"request": submission.request, "given": list(submission.as_given())}
        return JobStatus.model_validate(facts | asked)

    async def follow(self, job: Job, after: int) -> AsyncGenerator[Event, None]:
        coordinator = JobCoordinator(self.store, job)
        try:
            async with aclosing(coordinator.events.follow()) as events:
                async for event in events:
                    if event.seq > after:
                        after = event.seq
                        yield event
                    elif event.type in ENDINGS and await self._was_cleared(coordinator):
                        # The events that the client counted have been deleted.
                        yield event.model_copy(update={"seq": after + 1})
        except Expired:  # Its events are gone, but its record may know how it ended.
            if not (outcome := await coordinator.record.outcome()):
                raise
            end = outcome.event
            yield Event(seq=after + 1, type=end.state, data=end.model_dump(exclude_unset=True))

    async def _was_cleared(self, coordinator: JobCoordinator) -> bool:
        outcome = await coordinator.record.outcome(expected=True)
        return bool(outcome and outcome.cleared)

    async def file(self, job: Job, request: Request, name: str) -> bytes:
        """One of a job's files, which its service renders when it is first asked for."""
        services.require_file(request, name)
        # A copy of a photograph is never stored, or it would outlive the erased upload.
        if upload := request.copied_upload(name):
            await self.require_picture(upload)
            return await self.loose_file(request, {}, name, is_large=False)
        if request.shows_an_upload(name) and (result := (await self.status(job.id)).result):
            is_large = len(pack(result)) > LARGE_RESULT
            return await self.loose_file(request, result, name, is_large)
        order = FileOrder(job=job, name=name, key=keys.digest({name: request.model_dump()}))
        return await self._files.result((job.id, order.key), partial(self._fetch, request, order))

    async def loose_file(self, request: Request, result: Data, name: str, is_large: bool) -> bytes:
        """A file that is rendered for this request alone, and not stored."""
        order = calls.LooseFile(name=name, result=result)
        return bytes((await self._ask_for(request, order, is_large))["content"])

    async def _ask_for(
        self, request: Request, order: FileOrder | calls.LooseFile, is_large: bool
    ) -> Data:
        purpose: calls.Purpose = "large-file" if is_large else "file"
        return await calls.ask(self.store, purpose, request, RENDER_SECONDS, order)

    async def _fetch(self, request: Request, order: FileOrder) -> bytes:
        coordinator = JobCoordinator(self.store, order.job)
        rendered = await coordinator.record.file(order.key) or await self._render(
            coordinator, request, order
        )
        return await self.store.objects.get(f"files/{rendered.file}")

    async def _render(
        self, coordinator: JobCoordinator, request: Request, order: FileOrder
    ) -> Rendered:
        outcome = await self._outcome(coordinator)
        if outcome is None:
            raise Conflict("job-unfinished", name=order.name)
        end = outcome.event
        if not (end.result or end.object):
            raise Conflict("job-has-no-result", failed=end.state == "failed", name=order.name)
        is_large = end.result is None or len(pack(end.result)) > LARGE_RESULT
        return Rendered.model_validate(await self._ask_for(request, order, is_large))
