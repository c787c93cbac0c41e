"""The routes under /api/v1 for pictures, jobs and calls."""

import asyncio
from typing import Literal

from aiohttp import web
from prometheus_client import Counter

from puzzlebus.messages.catalogue import CALLS, parse_request
from puzzlebus.runtime.events import Job, JobStatus
from puzzlebus.runtime.jetstream import calls
from puzzlebus.runtime.jetstream.job_api import JobApi
from puzzlebus.runtime.problems import BadInput, NotFound, Problem
from puzzlebus.runtime.work import Model, Question, Request
from puzzlebus_gateway import downloads
from puzzlebus_gateway.bodies import question_in, to_its_end
from puzzlebus_gateway.photos import WITH_PHOTOS, Photos
from puzzlebus_gateway.quota import Quota
from puzzlebus_gateway.uploads import Uploads

ROOT = "/api/v1"
CALL_SECONDS = 300


class _Cancelling(Model):
    erase: bool = False


class Erased(Model):
    erased: Literal[True] = True


async def _status_response(status: JobStatus) -> web.Response:
    return web.json_response(text=await asyncio.to_thread(status.model_dump_json))


class Api:
    def __init__(self, job_api: JobApi, accepted: Counter, photos: Photos) -> None:
        self._job_api, self._store = job_api, job_api.store
        self._uploads, self._photos = Uploads(job_api.store), photos
        self._quota, self._accepted = Quota(job_api.store), accepted

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post(f"{ROOT}/pictures", self.upload),
            web.delete(f"{ROOT}/pictures/{{id}}", self.erase_picture),
            web.post(f"{ROOT}/jobs", self.submit),
            web.get(f"{ROOT}/jobs/{{id}}", self.status),
            web.delete(f"{ROOT}/jobs/{{id}}", self.cancel),
            web.get(f"{ROOT}/jobs/{{id}}/files/{{name}}", self.file),
            web.post(f"{ROOT}/calls/{{kind}}", self.call),
        ]

    async def upload(self, request: web.Request) -> web.Response:
        return web.json_response({"picture": await self._uploads.take(request)}, status=201)

    async def erase_picture(self, request: web.Request) -> web.Response:
        await to_its_end(self._job_api.erase_picture(request.match_info["id"]))
        return web.json_response(Erased().model_dump())

    async def submit(self, request: web.Request) -> web.Response:
        wanted = await question_in(request, parse_request)
        await self._require_uploads(wanted)
        key = request.headers.get("Idempotency-Key")
        job = await to_its_end(self._accept(wanted, request.remote or "", key and ascii(key)))
        url = f"{ROOT}/jobs/{job.id}"
        return web.json_response({"id": job.id, "url": url}, status=202, headers={"Location": url})

    async def _accept(self, wanted: Request, client: str, key: str | None) -> Job:
        async with self._quota.place(client) as jobs:
            job = await self._job_api.submit(wanted, key)
            jobs.add(job)
        self._accepted.labels(job.kind).inc()
        return job

    async def status(self, request: web.Request) -> web.Response:
        return await _status_response(await self._job_api.status(request.match_info["id"]))

    async def cancel(self, request: web.Request) -> web.Response:
        job_id = request.match_info["id"]
        if _Cancelling.parse(dict(request.query)).erase:
            await to_its_end(self._job_api.erase(job_id))
            return web.json_response(Erased().model_dump())
        return await _status_response(await to_its_end(self._job_api.cancel(job_id)))

    async def file(self, request: web.Request) -> web.Response:
        asked, name = await self._job_api.open(request.match_info["id"]), request.match_info["name"]
        printed = downloads.as_printed(asked.model, asked.as_given(), request)
        return downloads.response(name, await self._job_api.file(asked.job, printed, name))

    async def call(self, request: web.Request) -> web.Response:
        kind = request.match_info["kind"]
        if kind not in CALLS:
            raise NotFound("unknown-call", kind=kind[:60], calls=list(CALLS))
        if kind in WITH_PHOTOS:
            return web.json_response(await self._photos.answer(request, CALLS[kind].parse))
        call = await question_in(request, CALLS[kind].parse)
        await self._require_uploads(call)
        return web.json_response(await calls.ask(self._store, "call", call, CALL_SECONDS))

    async def _require_uploads(self, question: Question) -> None:
        for field, picture in question.uploads.items():
            if picture is None:
                raise BadInput("upload-missing", field, root=ROOT)
            try:
                await self._job_api.require_picture(picture)
            except Problem as missing:
                missing.extensions["upload"] = field
                raise
