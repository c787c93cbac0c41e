"""The Python client of a gateway."""

import asyncio
import io
import json
import os
import secrets
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Any, Self
from urllib.parse import quote

import aiohttp

from puzzlebus import pictures
from puzzlebus.messages.catalogue import parse_request, result_of
from puzzlebus.messages.walls import KeptWall, WallKeys
from puzzlebus.origins import Origin
from puzzlebus.pictures import Picture
from puzzlebus.runtime.events import ENDINGS, Event, JobEnd, JobStatus
from puzzlebus.runtime.problems import BadInput, Problem, Unavailable
from puzzlebus.runtime.work import Request

_RETRY_SECONDS = 0.25


class Client:
    """Use as `async with Client(url) as client`. Every method raises `Problem`.

    Once the gateway has answered, its absence is waited out for `patience` seconds.
    """

    def __init__(
        self, url: str = "http://127.0.0.1:8080", *, token: str | None = None, patience: float = 60
    ) -> None:
        self._url = (url if "://" in url else f"http://{url}").rstrip("/")
        self._token = token or os.environ.get("PUZZLEBUS_TOKEN")
        self._patience, self._has_answered = patience, False

    @property
    def url(self) -> str:
        return self._url

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            headers={"Authorization": f"Bearer {self._token}"} if self._token else None,
            timeout=aiohttp.ClientTimeout(sock_connect=5),
            connector=aiohttp.TCPConnector(limit=0),
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def upload(self, picture: Picture) -> str:
        """Store a picture, given as `solve` takes one, and return its id."""
        content = await asyncio.to_thread(pictures.read, picture)
        return str(json.loads(await self._send("POST", "pictures", content))["picture"])

    async def submit(
        self,
        request: Request | Mapping[str, Any],
        *,
        picture: Picture | None = None,
        back: Picture | None = None,
        after: Picture | None = None,
        key: str | None = None,
    ) -> str:
        """Start a job and return its id. Submissions with one `key` are one job.

        A mosaic may have a picture for its `back`, and come `after` another's mosaic.json.
        """
        origin = await self._uploaded(request, picture=picture, back=back, after=after)
        return await self._start(origin.request, key)

    async def _uploaded(
        self, request: Request | Mapping[str, Any], **by_field: Picture | None
    ) -> Origin:
        request, given, uploads = parse_request(request), pictures.given(**by_field), {}
        for field, picture in given.items():
            content = await asyncio.to_thread(pictures.read, picture)
            upload_id = await self.upload(content)
            request, uploads[upload_id] = pictures.attach(request, upload_id, field), content
        return Origin(request, uploads, pictures.paths(given))

    async def _start(self, request: Request, key: str | None = None) -> str:
        body = {"kind": request.kind, **request.model_dump(exclude_unset=True)}
        headers = {
            "Idempotency-Key": key or secrets.token_hex(16),
            "Content-Type": "application/json",
        }
        accepted = await self._send("POST", "jobs", json.dumps(body).encode(), headers)
        return str(json.loads(accepted)["id"])

    async def job(self, job_id: str) -> JobStatus:
        return JobStatus.model_validate_json(await self._send("GET", _path("jobs", job_id)))

    async def cancel(self, job_id: str) -> JobStatus:
        return JobStatus.model_validate_json(await self._send("DELETE", _path("jobs", job_id)))

    async def erase(self, job_id: str) -> None:
        """Cancel a job, and erase it with its files. Its pictures are erased separately."""
        await self._send("DELETE", _path("jobs", job_id) + "?erase=true")

    async def erase_picture(self, picture_id: str) -> None:
        await self._send("DELETE", _path("pictures", picture_id))

    async def file(self, job_id: str, name: str) -> bytes:
        return await self._send("GET", _path("jobs", job_id, "files", name))

    async def stream(self, job_id: str, *, after: int = 0) -> AsyncIterator[Event]:
        """A job's events, each once and in order, through any number of reconnections."""
        heard_at = time.monotonic()
        while True:
            with suppress(aiohttp.ClientError, TimeoutError):
                url = f"{self._url}/api/v1/{_path('jobs', job_id, 'events')}?after={after}"
                async with self._session.ws_connect(url, heartbeat=20) as socket:
                    self._has_answered = True
                    async for message in socket:
                        if message.type is aiohttp.WSMsgType.TEXT:
                            event = Event.model_validate_json(message.data)
                            after = event.seq
                            yield event
                            if event.type in ENDINGS:
                                return
                    if socket.close_code == aiohttp.WSCloseCode.OK:  # `after` was past the end.
                        return
                    heard_at = time.monotonic()
            await self.job(job_id)  # Waits for the gateway, and raises the reason for a refusal.
            if time.monotonic() - heard_at > self._patience:
                raise Unavailable("no-websocket", url=self._url)
            await asyncio.sleep(_RETRY_SECONDS)

    async def solve(
        self,
        request: Request | Mapping[str, Any],
        *,
        picture: Picture | None = None,
        back: Picture | None = None,
        after: Picture | None = None,
    ) -> Any:
        """Submit a job, wait for it, and return its result model."""
        origin = await self._uploaded(request, picture=picture, back=back, after=after)
        job_id = await self._start(origin.request)
        async for _ in self.stream(job_id):
            pass
        job = await self.job(job_id)
        if job.state != "done":
            raise Problem.from_details(job.error) if job.error else Problem("job-cancelled")
        return result_of(origin, job.result)

    async def keep_wall(self, job_id: str, *, builders: int | None = None) -> WallKeys:
        """Keep a finished mosaic beyond its job, to be built together."""
        body = json.dumps({"job": job_id, "builders": builders}).encode()
        headers = {"Idempotency-Key": secrets.token_hex(16)}
        return WallKeys.model_validate_json(await self._send("POST", "walls", body, headers))

    async def wall(self, key: str) -> KeptWall:
        return KeptWall.model_validate_json(await self._send("GET", _path("walls", key)))

    async def place(self, key: str, row: int, column: int, *, placed: bool = True) -> None:
        path = _path("walls", key, "cubes", str(row), str(column))
        await self._send("PUT", path, json.dumps({"placed": placed}).encode())

    async def wall_file(self, key: str, name: str) -> bytes:
        return await self._send("GET", _path("walls", key, "files", name))

    @staticmethod
    async def subscribe(
        kind: str | None = None, *, nats_url: str | None = None
    ) -> AsyncIterator[JobEnd]:
        """The end of every job from now on, straight from NATS; it needs no gateway."""
        from puzzlebus.runtime.jetstream.listening import endings
        from puzzlebus.runtime.settings import Settings

        async for end in endings(Settings.read(nats_url=nats_url), kind):
            yield end

    async def _send(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        headers: dict[str, str] | None = None,
    ) -> bytes:
        give_up = time.monotonic() + self._patience
        while True:
            try:
                return await self._send_once(method, path, body, headers)
            except Unavailable:
                if not self._has_answered or time.monotonic() > give_up:
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    async def _send_once(
        self, method: str, path: str, body: bytes | None, headers: dict[str, str] | None
    ) -> bytes:
        url, data = f"{self._url}/api/v1/{path}", None if body is None else io.BytesIO(body)
        try:
            async with self._session.request(method, url, data=data, headers=headers) as response:
                content = await response.read()
        except (aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError):
            raise BadInput("bad-server-address", url=self._url) from None
        except (aiohttp.ClientError, TimeoutError) as error:
            refused = isinstance(error.__cause__, ConnectionRefusedError)
            if refused:
                raise Unavailable("server-refused", url=self._url) from None
            raise Unavailable("cannot-reach-server", url=self._url, reason=error) from None
        if response.content_type == "application/problem+json":
            raise Problem.from_details(json.loads(content))
        is_ours = response.content_type == "application/json" or "/files/" in path
        if not (response.ok and is_ours):
            kind = Unavailable if response.status in (502, 503, 504) else Problem
            raise kind("not-a-gateway", url=self._url, status=response.status)
        self._has_answered = True
        return content


def _path(*steps: str) -> str:
    return "/".join(quote(step, safe="") for step in steps)
