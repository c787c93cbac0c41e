"""The connection to NATS, and the streams that Puzzlebus keeps there."""

import asyncio
import logging
import re
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple, TypeVar

import msgpack
import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api
from nats.js.errors import APIError, NotFoundError

from puzzlebus.runtime import services
from puzzlebus.runtime.problems import Problem, Unavailable
from puzzlebus.runtime.settings import Settings
from puzzlebus.runtime.work import Data

EVENTS, STATE, TASKS, BUCKET = "PUZZLEBUS_JOBS", "PUZZLEBUS_STATE", "PUZZLEBUS_TASKS", "puzzlebus"
LANES = ("first", "bulk")

MAX_BODY = 900_000
"""A body near NATS's 1 MiB, with its headers, would close the connection for good."""
TIMEOUT = 2.0
TRANSIENT = (nats.errors.Error, TimeoutError, ConnectionError)
_ALREADY_WRITTEN = (10071, 10164)

log = logging.getLogger(__name__)
T = TypeVar("T")


class Stored(NamedTuple):
    seq: int
    subject: str
    data: Data


def pack(data: Data) -> bytes:
    return msgpack.packb(data)


def unpack(body: bytes) -> Data:
    data: Data = msgpack.unpackb(body)
    return data


async def pause(until: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await until.wait()


async def persistently(attempt: Callable[[], Awaitable[T]], tries: int = 40) -> T:
    """Repeat a step that is safe to repeat, through a broker's restart or a cluster's election."""
    for _ in range(tries - 1):
        try:
            return await attempt()
        except TRANSIENT as error:
            log.debug("trying again after %r", error)
            await asyncio.sleep(0.25)
    return await attempt()


class Bus:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.nats = Client()
        self.js = self.nats.jetstream(timeout=TIMEOUT)
        self.address = re.sub(r"//[^/,]*@", "//", settings.nats_url)
        self._declared = asyncio.Event()
        self._connected = asyncio.Event()
        self._last_complaint = ""

    @property
    def ready(self) -> bool:
        return self.nats.is_connected and self._declared.is_set()

    def require(self) -> None:
        if not self.ready:
            raise Unavailable("the NATS broker cannot be reached")

    async def wait_ready(self) -> None:
        await self._declared.wait()

    @asynccontextmanager
    async def opened(self) -> AsyncIterator["Bus"]:
        """Connect in the background, and for ever, so that services start in any order."""
        keeper = asyncio.create_task(self._keep_connected(self._connect_options()))
        try:
            yield self
        finally:
            keeper.cancel()
            if self.nats.is_connected:
                with suppress(*TRANSIENT):
                    await self.nats.flush(1)
                    await self.nats.close()

    def _connect_options(self) -> Data:
        settings = self.settings
        tls = None
        if settings.nats_ca or settings.nats_certificate:
            try:
                tls = ssl.create_default_context(cafile=settings.nats_ca)
                if settings.nats_certificate:
                    tls.load_cert_chain(settings.nats_certificate, settings.nats_key)
            except OSError as error:
                raise Problem(f"the TLS files for NATS cannot be read: {error}") from None
        return {
            "servers": [url.strip() for url in settings.nats_url.split(",")],
            "user": settings.nats_user,
            "password": settings.nats_password and settings.nats_password.get_secret_value(),
            "token": settings.nats_token and settings.nats_token.get_secret_value(),
            "tls": tls,
        }

    async def connect(self, **options: Any) -> None:
        async def reconnected() -> None:
            self._connected.set()

        async def complain(error: Exception) -> None:
            self._complain(error)

        await self.nats.connect(
            **(options or self._connect_options()),
            max_reconnect_attempts=-1,
            reconnect_time_wait=0.25,  # type: ignore[arg-type]
            ping_interval=5,
            error_cb=complain,
            reconnected_cb=reconnected,
        )
        self._connected.set()

    def _complain(self, error: Exception) -> None:
        if repr(error) != self._last_complaint:
            self._last_complaint = repr(error)
            log.warning("waiting for NATS at %s: %s", self.address, str(error) or repr(error))

    async def _keep_connected(self, options: Data) -> None:
        await self.connect(**options)
        # Declare at every connection: the broker may have come back with an empty store.
        while await self._connected.wait():
            self._connected.clear()
            try:
                await self._declare()
            except TRANSIENT as error:
                self._complain(error)
                await asyncio.sleep(0.5)
                self._connected.set()
            else:
                self._declared.set()
                self._last_complaint = ""
                log.info("connected to NATS at %s", self.address)

    async def _declare(self) -> None:
        settings = self.settings
        kept = api.StreamConfig(
            max_age=settings.retention_seconds,
            max_bytes=settings.store_bytes or -1,
            discard=api.DiscardPolicy.NEW,
            storage=api.StorageType.FILE,
            num_replicas=settings.replicas,
            duplicate_window=min(120, settings.retention_seconds),
        )
        for config in (
            kept.evolve(name=EVENTS, subjects=["puzzlebus.jobs.>"]),
            kept.evolve(name=STATE, subjects=["puzzlebus.state.>"]),
            kept.evolve(
                name=TASKS, subjects=["puzzlebus.tasks.>"], retention=api.RetentionPolicy.WORK_QUEUE
            ),
            # An object store is a stream of this shape; declared so, its limits can be changed.
            kept.evolve(
                name=f"OBJ_{BUCKET}",
                subjects=[f"$O.{BUCKET}.C.>", f"$O.{BUCKET}.M.>"],
                allow_rollup_hdrs=True,
            ),
        ):
            try:
                await self.js.add_stream(config)
            except APIError as error:
                if error.err_code != 10058:  # It exists, with other settings.
                    raise
                await self.js.update_stream(config)
        for service in services.names():
            for lane in LANES:
                await self.js.add_consumer(
                    TASKS,
                    durable_name=f"{service}-{lane}",
                    filter_subject=f"puzzlebus.tasks.{service}.{lane}",
                    ack_wait=settings.redelivery_seconds,
                    max_ack_pending=-1,
                )

    async def write(
        self, subject: str, body: bytes, headers: dict[str, str] | None = None, after: int = 0
    ) -> bool:
        """Store a message unless its subject has one newer than `after`: by default, write once."""
        expected = {**(headers or {}), "Nats-Expected-Last-Subject-Sequence": str(after)}
        try:
            await self.js.publish(subject, body, headers=expected)
        except APIError as error:
            if error.err_code in _ALREADY_WRITTEN:
                return False
            raise
        return True

    async def read(self, stream: str, subject: str, start: int | None = None) -> Stored | None:
        """The last message on a subject, or the first from the sequence number `start` on."""
        try:
            message = await self.js.get_msg(stream, start, subject, next=start is not None)
        except NotFoundError:
            return None
        return Stored(message.seq or 0, message.subject or "", unpack(message.data or b""))

    async def nudge(self, subject: str) -> None:
        """Wake whoever listens. They also poll, so a lost nudge costs time and nothing else."""
        await self.nats.publish(f"puzzlebus.nudge.{subject}")

    @asynccontextmanager
    async def nudges(self, subject: str) -> AsyncIterator[asyncio.Event]:
        nudged = asyncio.Event()

        async def wake(_: Msg) -> None:
            nudged.set()

        subscription = await self.nats.subscribe(f"puzzlebus.nudge.{subject}", cb=wake)
        try:
            yield nudged
        finally:
            with suppress(*TRANSIENT):
                await subscription.unsubscribe()
