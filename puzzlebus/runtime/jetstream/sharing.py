"""One piece of work for all who ask for it at the same time."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Shared(Generic[T]):
    def __init__(self) -> None:
        self._work: dict[Hashable, asyncio.Task[T]] = {}
        self._waiting = Counter[Hashable]()

    async def result(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """The work is cancelled when the last who wants it has left."""
        if key not in self._work:
            self._work[key] = asyncio.create_task(work())
        self._waiting[key] += 1
        try:
            return await asyncio.shield(self._work[key])
        finally:
            self._waiting[key] -= 1
            if not self._waiting[key]:
                del self._waiting[key]
                self._work.pop(key).cancel()
