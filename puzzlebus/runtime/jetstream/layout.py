"""The streams and consumers that Puzzlebus keeps on a broker. Any service makes what is missing."""

import asyncio
import logging
from typing import Literal, get_args

from nats.js import JetStreamContext, api
from nats.js.errors import NotFoundError

from puzzlebus.runtime import services
from puzzlebus.runtime.settings import Settings

EVENTS, STATE, TASKS = "PUZZLEBUS_JOBS", "PUZZLEBUS_STATE", "PUZZLEBUS_TASKS"
KEPT = "PUZZLEBUS_KEPT"
BUCKET = "puzzlebus"
OBJECTS = f"OBJ_{BUCKET}"
WATCHDOG = "puzzlebus-watchdog"

Lane = Literal["first", "bulk", "slices"]
LANES: tuple[Lane, ...] = get_args(Lane)

_STREAM_SETTINGS = ("max_age", "max_bytes", "num_replicas", "duplicate_window")
_CONSUMER_SETTINGS = ("filter_subject", "ack_wait")

log = logging.getLogger(__name__)


def queue_name(service: str, lane: str) -> str:
    return f"{service}-{lane}"


class Layout:
    def __init__(self, js: JetStreamContext, settings: Settings) -> None:
        self._js, self._settings, self._services = js, settings, services.names()
        self.found_missing: set[str] = set()

    async def ensure(self, *, update: bool = False) -> None:
        """Make what is missing. With `update`, also give what exists this process's settings."""
        await asyncio.gather(*(self._ensure_stream(config, update) for config in self._streams()))
        await asyncio.gather(
            *(self._ensure_consumer(stream, config, update) for stream, config in self._consumers())
        )

    def _streams(self) -> list[api.StreamConfig]:
        settings = self._settings
        kept = api.StreamConfig(
            max_age=settings.retention_seconds,
            max_bytes=settings.store_bytes or -1,
            discard=api.DiscardPolicy.NEW,
            storage=api.StorageType.FILE,
            num_replicas=settings.replicas,
            duplicate_window=min(120, settings.retention_seconds),
        )
        return [
            kept.evolve(name=EVENTS, subjects=["puzzlebus.jobs.>"]),
            kept.evolve(name=STATE, subjects=["puzzlebus.state.>"]),
            kept.evolve(
                name=TASKS, subjects=["puzzlebus.tasks.>"], retention=api.RetentionPolicy.WORK_QUEUE
            ),
            # An object store is a stream of this shape; declared so, its limits can be changed.
            kept.evolve(
                name=OBJECTS,
                subjects=[f"$O.{BUCKET}.C.>", f"$O.{BUCKET}.M.>"],
                allow_rollup_hdrs=True,
            ),
            # Subscribers to a stream's own subjects also hear the writes that it refuses.
            kept.evolve(
                name=KEPT,
                subjects=["puzzlebus.kept.>"],
                max_age=0,
                max_bytes=-1,
                republish=api.RePublish(src="puzzlebus.kept.events.>", dest="puzzlebus.walls.>"),
            ),
        ]

    def _consumers(self) -> list[tuple[str, api.ConsumerConfig]]:
        def durable(name: str, subject: str) -> api.ConsumerConfig:
            return api.ConsumerConfig(
                durable_name=name,
                filter_subject=subject,
                ack_wait=self._settings.redelivery_seconds,
                max_ack_pending=-1,
            )

        queues = [
            (TASKS, durable(queue_name(service, lane), f"puzzlebus.tasks.{service}.{lane}.>"))
            for service in self._services
            for lane in LANES
        ]
        return [*queues, (EVENTS, durable(WATCHDOG, "puzzlebus.jobs.*.*.accepted"))]

    async def _ensure_stream(self, wanted: api.StreamConfig, update: bool) -> None:
        # Look first: creating a stream that exists asks the broker for its room a second time.
        name = wanted.name or ""
        found = await self._find_stream(name)
        if found is None:
            self.found_missing.add(name)  # Even if another process makes it, for that may die.
        if found is None and not update:
            await asyncio.sleep(1)  # Just deleted? NATS 2.9 may yet remove a new one's folder.
            found = await self._find_stream(name)
        if found is None:
            await self._js.add_stream(wanted)
            return
        if update and (changes := _changes(found, wanted, _STREAM_SETTINGS)):
            log.warning("this process's settings change %s: %s", wanted.name, ", ".join(changes))
            await self._js.update_stream(wanted)

    async def _find_stream(self, name: str) -> api.StreamConfig | None:
        try:
            return (await self._js.stream_info(name)).config
        except NotFoundError:
            return None

    async def _ensure_consumer(self, stream: str, wanted: api.ConsumerConfig, update: bool) -> None:
        try:
            found = (await self._js.consumer_info(stream, wanted.durable_name or "")).config
        except NotFoundError:
            found = None
        if found and update and found.filter_subject != wanted.filter_subject:
            # The first release's. NATS 2.9 would take the new filter's wildcard literally.
            await self._js.delete_consumer(stream, wanted.durable_name or "")
        if found is None or (update and _changes(found, wanted, _CONSUMER_SETTINGS)):
            await self._js.add_consumer(stream, wanted)


def _changes(found: object, wanted: object, names: tuple[str, ...]) -> list[str]:
    pairs = {name: (getattr(found, name), getattr(wanted, name)) for name in names}
    return [f"{name} from {old} to {new}" for name, (old, new) in pairs.items() if old != new]
