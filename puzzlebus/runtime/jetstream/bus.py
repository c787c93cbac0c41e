"""The connection to NATS. The library's errors end here: callers see only a `Problem`."""

import asyncio
import logging
import re
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js.errors import APIError

from puzzlebus.runtime.jetstream.layout import Layout
from puzzlebus.runtime.problems import BadInput, Problem, Unavailable
from puzzlebus.runtime.settings import Settings
from puzzlebus.runtime.work import Data

TIMEOUT = 2.0
PATIENCE_SECONDS = 15
"""Long enough for a broker's restart, or a cluster's election."""
LAG_SECONDS = 5
"""How long a cluster's new leader may take to show what the old one had stored."""
INSPECTION_SECONDS = 10
TRANSIENT = (nats.errors.Error, TimeoutError, ConnectionError)

_ACCOUNT_FULL, _SERVER_FULL, _NO_ROOM_FOR_STREAM, _NOT_STORED = 10002, 10023, 10047, 10077

log = logging.getLogger(__name__)
T = TypeVar("T")


class BrokerAway(Unavailable):
    """The broker did not answer. The request may or may not have been done, so it must be repeated."""


class StoreFull(Unavailable):
    def __init__(self) -> None:
        super().__init__("store-full")


def _is_full(error: Exception) -> bool:
    if not isinstance(error, APIError):
        return False
    if error.err_code == _NOT_STORED:  # A broker that is shutting down says this too.
        return bool(re.search("maximum|no space", error.description or ""))
    return error.err_code in (_ACCOUNT_FULL, _SERVER_FULL)


def _reason(error: BaseException | None) -> str:
    if isinstance(error, APIError) and error.err_code == _NO_ROOM_FOR_STREAM:
        return "its max_file_store has no room for four streams of PUZZLEBUS_STORE_BYTES"
    if isinstance(error, APIError) and error.err_code is None:
        return "its JetStream does not answer"
    return str(error) or repr(error)


async def pause(until: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await until.wait()


class Bus:
    def __init__(self, settings: Settings, client: Client | None = None) -> None:
        self.settings = settings.model_copy()
        """With the broker's own values for those that were not given, once it is laid out."""
        self.nats = client or Client()
        self.js = self.nats.jetstream(timeout=TIMEOUT)
        self.address = re.sub(r"//[^/,]*@", "//", settings.nats_url)
        self.layout = Layout(self.js, self.settings)
        self._laid_out, self._in_doubt = asyncio.Event(), asyncio.Event()
        self._is_new_connection, self._quiet_until = True, 0.0
        self._complaints: set[str] = set()

    @property
    def ready(self) -> bool:
        return self.nats.is_connected and self._laid_out.is_set()

    @property
    def is_lost(self) -> bool:
        """nats-py closes a connection for good when the broker sends it an error."""
        return self.nats.is_closed

    def require(self) -> None:
        if not self.ready:
            raise BrokerAway("broker-unusable")

    async def wait_ready(self) -> None:
        await self._laid_out.wait()

    async def inspect(self) -> None:
        """See that every stream and consumer is there, or can be made again."""
        self.require()
        await self.attempt(self.layout.ensure)

    def full(self) -> StoreFull:
        if time.monotonic() > self._quiet_until:
            self._quiet_until = time.monotonic() + 60
            log.warning("the store is full: raise max_file_store or PUZZLEBUS_STORE_BYTES")
        return StoreFull()

    def loss(self) -> Unavailable:
        reason = _reason(self.nats.last_error)
        return Unavailable("broker-closed", address=self.address, reason=reason)

    @asynccontextmanager
    async def opened(self, stopping: asyncio.Event) -> AsyncIterator["Bus"]:
        """Connect in the background, so that services start in any order.

        If the connection is lost for good, this sets `stopping`, and on leaving raises the reason.
        """
        keeper = asyncio.create_task(self._keep_connected())
        keeper.add_done_callback(lambda _: stopping.set())
        try:
            yield self
            if keeper.done():
                keeper.result()
        finally:
            keeper.cancel()
            if self.nats.is_connected:
                with suppress(*TRANSIENT):
                    await self.nats.flush(1)
                    await self.nats.close()

    async def connect(self) -> None:
        async def reconnected() -> None:
            self._is_new_connection = True
            self._in_doubt.set()

        async def closed() -> None:
            self._in_doubt.set()

        try:
            await self.nats.connect(
                **_connect_options(self.settings),
                max_reconnect_attempts=-1,
                reconnect_time_wait=0.25,  # type: ignore[arg-type]
                ping_interval=5,
                error_cb=self._complain,
                reconnected_cb=reconnected,
                closed_cb=closed,
            )
        except (nats.errors.Error, ValueError) as error:
            raise BadInput("bad-broker-address", address=self.address, error=error) from None

    async def _complain(self, error: Exception) -> None:
        if (reason := _reason(error)) not in self._complaints:
            self._complaints.add(reason)
            log.warning("waiting for NATS at %s: %s", self.address, reason)

    async def _keep_connected(self) -> None:
        await self.connect()
        while not self.is_lost:
            self._in_doubt.clear()
            is_whole = self.nats.is_connected and await self._lay_out()
            await asyncio.sleep(0.25)
            if is_whole:
                await pause(self._in_doubt, INSPECTION_SECONDS)
        raise self.loss()

    async def _lay_out(self) -> bool:
        # Apply our settings only on connecting. Otherwise two processes could overrule each other
        # for ever.
        is_new = self._is_new_connection
        try:
            await self.layout.ensure(update=is_new)
        except TRANSIENT as error:
            await self._complain(error)
            return False
        if is_new:
            log.info("connected to NATS at %s", self.address)
        self._is_new_connection = False
        self._complaints.clear()
        self._laid_out.set()
        return True

    async def attempt(self, request: Callable[[], Awaitable[T]]) -> T:
        try:
            return await request()
        except nats.errors.MaxPayloadError:
            raise Problem("broker-payload") from None
        except TRANSIENT as error:
            if _is_full(error):
                raise self.full() from None
            log.debug("the broker did not answer: %r", error)
            self._in_doubt.set()
            raise BrokerAway("broker-silent") from error

    async def persist(self, request: Callable[[], Awaitable[T]]) -> T:
        """Repeat a request that is safe to repeat, until the broker answers or patience ends."""
        give_up = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return await self.attempt(request)
            except BrokerAway:
                if self.is_lost or time.monotonic() > give_up:
                    raise
            await asyncio.sleep(0.25)

    async def expect(self, look: Callable[[], Awaitable[T | None]]) -> T | None:
        """Reads something that should exist, and retries briefly, because a cluster's replica may
        lag."""
        give_up = time.monotonic() + (LAG_SECONDS if self.settings.replicas > 1 else 0)
        while (found := await look()) is None and time.monotonic() < give_up:
            await asyncio.sleep(0.1)
        return found

    async def tell(
        self, subject: str, body: bytes = b"", headers: dict[str, str] | None = None
    ) -> None:
        """Publishes on plain NATS, with no guarantee of delivery."""
        with suppress(*TRANSIENT):
            await self.nats.publish(subject, body, headers=headers)

    async def nudge(self, subject: str) -> None:
        """Wakes any listeners. They also poll, so a lost message only delays them."""
        await self.tell(f"puzzlebus.nudge.{subject}")

    @asynccontextmanager
    async def hearing(
        self, subject: str, hear: Callable[[Msg], object], group: str = ""
    ) -> AsyncIterator[None]:
        async def callback(message: Msg) -> None:
            hear(message)

        subscription = await self.attempt(lambda: self.nats.subscribe(subject, group, callback))
        try:
            yield
        finally:
            with suppress(*TRANSIENT):
                await subscription.unsubscribe()

    @asynccontextmanager
    async def nudges(self, subject: str) -> AsyncIterator[asyncio.Event]:
        nudged = asyncio.Event()
        async with self.hearing(f"puzzlebus.nudge.{subject}", lambda _: nudged.set()):
            yield nudged


def _connect_options(settings: Settings) -> Data:
    servers = settings.nats_url.replace(",", " ").split()
    if not servers:
        raise ValueError("it names no broker")
    tls = None
    if settings.nats_ca or settings.nats_certificate:
        try:
            tls = ssl.create_default_context(cafile=settings.nats_ca)
            if settings.nats_certificate:
                tls.load_cert_chain(settings.nats_certificate, settings.nats_key)
        except OSError as error:
            raise Problem("tls-files", error=error) from None
    return {
        "servers": servers,
        "user": settings.nats_user,
        "password": settings.nats_password and settings.nats_password.get_secret_value(),
        "token": settings.nats_token and settings.nats_token.get_secret_value(),
        "tls": tls,
    }
