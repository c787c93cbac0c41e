"""What a worker has worked out from an upload, stored so that every other worker uses the same."""

from puzzlebus.runtime.jetstream.bus import StoreFull
from puzzlebus.runtime.jetstream.keys import digest
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.work import Model


class _Content(Model):
    content: bytes


class Derived:
    def __init__(self, store: Store, upload_id: str, name: str) -> None:
        # Digests, because a caller's text must not become part of a subject.
        upload, what = digest({"upload": upload_id}), digest({"name": name})
        self._store, self._subject = store, f"puzzlebus.state.derived.{upload}.{what}"

    async def read(self) -> bytes | None:
        stored = await self._store.decision(self._subject, _Content, expected=False)
        return stored.content if stored else None

    async def decide(self, content: bytes) -> bytes:
        """The copy that stands: the first that was stored."""
        try:
            standing, _ = await self._store.decide(self._subject, _Content(content=content))
        except StoreFull:  # A preview is still worth having.
            return content
        return standing.content
