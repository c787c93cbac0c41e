"""Limits the unfinished jobs of one client address, on this gateway."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from puzzlebus.runtime.events import Job
from puzzlebus.runtime.jetstream.job_events import ACCEPTED, END, JobEvents
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.problems import Busy

MAX_CLIENTS = 10_000


class Quota:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._jobs = defaultdict[str, set[Job]](set)
        self._arriving = Counter[str]()

    @asynccontextmanager
    async def place(self, client: str) -> AsyncIterator[set[Job]]:
        """Reserves one of the client's places while a job is being submitted."""
        if len(self._jobs) > MAX_CLIENTS:
            del self._jobs[next(iter(self._jobs))]
        jobs, limit = self._jobs[client], self._store.settings.jobs_per_client
        # Nothing reports a job's end here, so look only when it matters.
        if len(jobs) + self._arriving[client] >= limit:
            await asyncio.gather(*(self._forget_if_over(jobs, job) for job in list(jobs)))
        if len(jobs) + self._arriving[client] >= limit:
            raise Busy("too-many-jobs", most=limit)
        self._arriving[client] += 1
        try:
            yield jobs
        finally:
            self._arriving -= Counter([client])

    async def _forget_if_over(self, jobs: set[Job], job: Job) -> None:
        events = JobEvents(self._store, job)
        if await events.has(END) or not await events.has(ACCEPTED):
            jobs.discard(job)
