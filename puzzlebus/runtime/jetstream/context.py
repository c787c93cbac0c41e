"""A handler's view of a served job. Handlers run on threads, and the event loop does the talking."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from puzzlebus.runtime.jetstream.coordinator import JobCoordinator
from puzzlebus.runtime.jetstream.derived import Derived
from puzzlebus.runtime.jetstream.envelopes import pack, unpack
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.work import Context, Data, Model

T = TypeVar("T")


class Threads:
    """Runs handlers on threads, and lets them call back into the event loop."""

    def __init__(self, count: int, name: str) -> None:
        self._pool, self._loop = ThreadPoolExecutor(count, name), asyncio.get_running_loop()

    def run(self, handler: Callable[..., T], *arguments: object) -> "asyncio.Future[T]":
        return self._loop.run_in_executor(self._pool, handler, *arguments)

    def wait_for(self, talk: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(talk, self._loop).result()


class RemoteContext(Context):
    """Calls, checks and files belong to no running job, so they report no progress."""

    def __init__(
        self,
        store: Store,
        threads: Threads,
        coordinator: JobCoordinator | None = None,
        deadline: float | None = None,
        parts: Sequence[Data] = (),
    ) -> None:
        super().__init__(deadline, parts)
        self._store, self._objects = store, store.objects
        self._wait_for, self._coordinator = threads.wait_for, coordinator

    def progress(self, stage: str, **facts: Any) -> None:
        if (coordinator := self._coordinator) and not self.stop.is_set():
            self._wait_for(coordinator.events.progress(coordinator.job.event(stage=stage, **facts)))

    def best(self, result: Model, score: float, note: str) -> None:
        if coordinator := self._coordinator:
            self._wait_for(coordinator.events.offer(coordinator.job.best(result, score, note)))

    def standing(self) -> Data | None:
        return self._wait_for(self._coordinator.events.best()) if self._coordinator else None

    def upload(self, upload_id: str) -> bytes:
        return self._wait_for(self._objects.get(f"pictures/{upload_id}"))

    def once(self, upload_id: str, name: str, make: Callable[[], bytes]) -> bytes:
        derived = Derived(self._store, upload_id, name)
        if (content := self._wait_for(derived.read())) is not None:
            return content
        return self._wait_for(derived.decide(make()))

    def keep(self, data: Data) -> str:
        return self._wait_for(self._objects.put(pack(data), "data"))

    def kept(self, name: str) -> Data:
        return unpack(self._wait_for(self._objects.get(f"data/{name}")))
