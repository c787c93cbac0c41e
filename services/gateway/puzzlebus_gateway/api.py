"""The routes under /api/v1, apart from the websocket."""

import asyncio
import json
import mimetypes
from collections.abc import Coroutine
from contextlib import suppress
from typing import TypeVar

from aiohttp import web
from prometheus_client import Counter

from puzzlebus.messages.catalogue import CALLS, parse_request
from puzzlebus.messages.mosaic import InspectCall
from puzzlebus.pictures import MAX_PICTURE_BYTES, PICTURE_TOO_LARGE
from puzzlebus.runtime.events import Job, JobStatus
from puzzlebus.runtime.jetstream import calls
from puzzlebus.runtime.jetstream.desk import CHECK_SECONDS, Desk
from puzzlebus.runtime.problems import BadInput, NotFound, Problem, TooLarge, Unavailable
from puzzlebus.runtime.work import Question, Request
from puzzlebus_gateway.quota import Quota

ROOT = "/api/v1"
MAX_JSON_BYTES = 2**20
CALL_SECONDS = 300

T = TypeVar("T")


async def _body(request: web.Request, limit: int, refusal: str) -> bytes:
    if (request.content_length or 0) > limit:
        raise TooLarge(refusal)
    body = bytearray()
    async for chunk in request.content.iter_any():
        body += chunk
        if len(body) > limit:
            raise TooLarge(refusal)
    return bytes(body)


async def _json(request: web.Request) -> object:
    body = await _body(request, MAX_JSON_BYTES, "the request is larger than the limit of 1 MB")
    try:
        document = json.loads(body)
        json.dumps(document, ensure_ascii=False).encode()  # Half of a surrogate pair is no text.
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the body is not valid JSON: {error}") from None
    return document


async def _to_its_end(change: Coroutine[None, None, T]) -> T:
    """A handler is cancelled when its client leaves, but a change is not left half made."""
    task = asyncio.create_task(change)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())  # Nobody may be told.
    return await asyncio.shield(task)


async def _status_response(status: JobStatus) -> web.Response:
    return web.json_response(text=await asyncio.to_thread(status.model_dump_json))


class Api:
    def __init__(self, desk: Desk, accepted: Counter) -> None:
        self._desk, self._store = desk, desk.store
        self._quota, self._accepted = Quota(desk.store), accepted

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post(f"{ROOT}/pictures", self.upload),
            web.post(f"{ROOT}/jobs", self.submit),
            web.get(f"{ROOT}/jobs/{{id}}", self.status),
            web.delete(f"{ROOT}/jobs/{{id}}", self.cancel),
            web.get(f"{ROOT}/jobs/{{id}}/files/{{name}}", self.file),
            web.post(f"{ROOT}/calls/{{kind}}", self.call),
        ]

    async def upload(self, request: web.Request) -> web.Response:
        if request.content_type == "multipart/form-data":
            raise BadInput(
                "send the file itself as the body, not a form: curl --data-binary @photo.jpg"
            )
        content = await _body(request, MAX_PICTURE_BYTES, PICTURE_TOO_LARGE)
        if not content:
            raise BadInput("the picture file is empty")
        picture = await _to_its_end(self._store.objects.put(content, "pictures"))
        try:
            # With no image worker to ask, keep it: a job will find any fault.
            with suppress(Unavailable):
                await calls.ask(
                    self._store, "call", InspectCall(picture=picture), 2 * CHECK_SECONDS
                )
        except (Problem, asyncio.CancelledError):
            await _to_its_end(self._store.objects.delete(f"pictures/{picture}"))
            raise
        return web.json_response({"picture": picture}, status=201)

    async def submit(self, request: web.Request) -> web.Response:
        wanted = parse_request(await _json(request))
        await self._require_uploads(wanted)
        key = request.headers.get("Idempotency-Key")
        job = await _to_its_end(self._accept(wanted, request.remote or "", key and ascii(key)))
        url = f"{ROOT}/jobs/{job.id}"
        return web.json_response({"id": job.id, "url": url}, status=202, headers={"Location": url})

    async def _accept(self, wanted: Request, client: str, key: str | None) -> Job:
        async with self._quota.place(client) as jobs:
            job = await self._desk.submit(wanted, key)
            jobs.add(job)
        self._accepted.labels(job.kind).inc()
        return job

    async def status(self, request: web.Request) -> web.Response:
        return await _status_response(await self._desk.status(request.match_info["id"]))

    async def cancel(self, request: web.Request) -> web.Response:
        status = await _to_its_end(self._desk.cancel(request.match_info["id"]))
        return await _status_response(status)

    async def file(self, request: web.Request) -> web.Response:
        """The query may change how the file is printed, as in `guide.pdf?paper=letter`."""
        asked = await self._desk.open(request.match_info["id"])
        model, name = asked.model, request.match_info["name"]
        changes = {k.replace("-", "_"): v for k, v in request.query.items() if k != "token"}
        if unknown := sorted(changes.keys() - set(model.file_options)):
            known = ", ".join(model.file_options).replace("_", "-") or "none"
            raise BadInput(
                f"{unknown[0][:60]!r} is no option of this job's files; they have: {known}"
            )
        content = await self._desk.file(asked.job, model.parse(asked.as_given() | changes), name)
        media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
        return web.Response(
            body=content,
            content_type=media_type,
            charset="utf-8" if media_type.startswith("text/") else None,
            headers={"Content-Disposition": f'inline; filename="{name}"'},
        )

    async def call(self, request: web.Request) -> web.Response:
        kind = request.match_info["kind"]
        if kind not in CALLS:
            raise NotFound(f"there is no call {kind[:60]!r}; the calls are {', '.join(CALLS)}")
        call = CALLS[kind].parse(await _json(request))
        await self._require_uploads(call)
        return web.json_response(await calls.ask(self._store, "call", call, CALL_SECONDS))

    async def _require_uploads(self, question: Question) -> None:
        for field, picture in question.uploads.items():
            if picture is None:
                raise BadInput(
                    f"{field}: it is missing; POST the file to {ROOT}/pictures, and give its id"
                )
            try:
                await self._desk.require_picture(picture)
            except Problem as missing:
                missing.extensions["upload"] = field
                raise
