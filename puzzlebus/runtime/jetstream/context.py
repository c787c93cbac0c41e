"""A handler's view of a served job. Handlers run on threads, and the event loop does the talking."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from puzzlebus.runtime.jetstream.course import Course
from puzzlebus.runtime.jetstream.derived import Derived
from puzzlebus.runtime.jetstream.envelopes import pack, unpack
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.work import Context, Data, Model

T = TypeVar("T")


class Threads:
    """The way from the event loop to a handler, and back."""

    def __init__(self, count: int, name: str) -> None:
        self._pool, self._loop = ThreadPoolExecutor(count, name), asyncio.get_running_loop()

    def run(self, handler: Callable[..., T], *arguments: object) -> "asyncio.Future[T]":
        return self._loop.run_in_executor(self._pool, handler, *arguments)

    def wait_for(self, talk: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(talk, self._loop).result()


class RemoteContext(Context):
    """A call, a check and a file have no course, and so no progress."""

    def __init__(
        self,
        store: Store,
        threads: Threads,
        course: Course | None = None,
        deadline: float | None = None,
        parts: Sequence[Data] = (),
    ) -> None:
        super().__init__(deadline, parts)
        self._store, self._objects = store, store.objects
        self._wait_for, self._course = threads.wait_for, course

    def progress(self, stage: str, **facts: Any) -> None:
        if (course := self._course) and not self.stop.is_set():
            self._wait_for(course.feed.progress(course.job.event(stage=stage, **facts)))

    def best(self, result: Model, score: float, note: str) -> None:
        if course := self._course:
            self._wait_for(course.feed.offer(course.job.best(result, score, note)))

    def standing(self) -> Data | None:
        return self._wait_for(self._course.feed.best()) if self._course else None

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
