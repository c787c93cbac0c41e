"""The streams and consumers that Puzzlebus keeps on a broker. Any service makes what is missing.

Some settings belong to the streams, and so to every process. A process changes only those that it
was given. For the rest, it adopts what the broker already has.
"""

import asyncio
import logging
from collections.abc import Iterable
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
OF_JOBS = EVENTS, STATE, TASKS, OBJECTS
STREAMS = *OF_JOBS, KEPT

Lane = Literal["first", "bulk", "slices"]
LANES: tuple[Lane, ...] = get_args(Lane)

_STREAM_FIELDS = {
    "retention_seconds": ("max_age", "duplicate_window"),
    "store_bytes": ("max_bytes",),
    "replicas": ("num_replicas",),
}
"""The fields of a stream that each setting decides."""

log = logging.getLogger(__name__)


def queue_name(service: str, lane: str) -> str:
    return f"{service}-{lane}"


class Layout:
    def __init__(self, js: JetStreamContext, settings: Settings) -> None:
        """`settings` is changed in place, as values are adopted."""
        self._js, self._settings, self._services = js, settings, services.names()
        self._given = frozenset(settings.model_fields_set)
        self.found_missing: set[str] = set()

    async def ensure(self, *, update: bool = False) -> None:
        """Make what is missing. With `update`, also apply the settings that were given."""
        # Look first: creating a stream that exists asks the broker for its room a second time.
        found = await self._find_streams()
        if missing := set(STREAMS) - found.keys():
            # Make them even if another process has begun to, because it may die.
            self.found_missing |= missing
        if missing and not update:
            # If the stream was just deleted, NATS 2.9 may still remove the new one's folder.
            await asyncio.sleep(1)
            found = await self._find_streams()
        if usual := next((found[name] for name in OF_JOBS if name in found), None):
            self._adopt(
                retention_seconds=usual.max_age or self._settings.retention_seconds,
                store_bytes=max(0, usual.max_bytes or 0),
                replicas=usual.num_replicas,
            )
        await asyncio.gather(
            *(self._ensure_stream(c, found.get(c.name or ""), update) for c in self._streams())
        )
        if watchdog := await self._find_consumer(EVENTS, WATCHDOG):
            self._adopt(redelivery_seconds=watchdog.ack_wait)
        await asyncio.gather(
            *(self._ensure_consumer(stream, config, update) for stream, config in self._consumers())
        )

    def _adopt(self, **values: object) -> None:
        for name in values.keys() - self._given:
            setattr(self._settings, name, values[name])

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
            kept.evolve(name=KEPT, subjects=["puzzlebus.kept.>"], max_age=0, max_bytes=-1),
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

    async def _find_streams(self) -> dict[str, api.StreamConfig]:
        async def find(name: str) -> api.StreamConfig | None:
            try:
                return (await self._js.stream_info(name)).config
            except NotFoundError:
                return None

        configs = await asyncio.gather(*map(find, STREAMS))
        return {name: config for name, config in zip(STREAMS, configs, strict=True) if config}

    async def _ensure_stream(
        self, wanted: api.StreamConfig, found: api.StreamConfig | None, update: bool
    ) -> None:
        if found is None:
            await self._js.add_stream(wanted)
            return
        ours = [f for name, fields in _STREAM_FIELDS.items() if name in self._given for f in fields]
        if update and (changes := _changes(found, wanted, ours)):
            log.warning("this process's settings change %s: %s", wanted.name, ", ".join(changes))
            await self._js.update_stream(found.evolve(**{f: getattr(wanted, f) for f in ours}))

    async def _find_consumer(self, stream: str, name: str) -> api.ConsumerConfig | None:
        try:
            config: api.ConsumerConfig = (await self._js.consumer_info(stream, name)).config
        except NotFoundError:
            return None
        return config

    async def _ensure_consumer(self, stream: str, wanted: api.ConsumerConfig, update: bool) -> None:
        name = wanted.durable_name or ""
        found = await self._find_consumer(stream, name)
        if found and update and found.filter_subject != wanted.filter_subject:
            # That of stored jobs in format 1. NATS 2.9 would take the new wildcard literally.
            await self._js.delete_consumer(stream, name)
        if found is None or (update and _changes(found, wanted, ("filter_subject", "ack_wait"))):
            await self._js.add_consumer(stream, wanted)


def _changes(found: object, wanted: object, names: Iterable[str]) -> list[str]:
    pairs = {name: (getattr(found, name), getattr(wanted, name)) for name in names}
    return [f"{name} from {old} to {new}" for name, (old, new) in pairs.items() if old != new]
