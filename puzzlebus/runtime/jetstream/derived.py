"""What a worker has worked out from an upload, stored so that every other worker uses the same."""

from puzzlebus.runtime.jetstream.bus import StoreFull
from puzzlebus.runtime.jetstream.keys import digest
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.work import Model


class _Content(Model):
    content: bytes


def _root(upload_id: str) -> str:
    # Digests, because a caller's text must not become part of a subject.
    return f"puzzlebus.state.derived.{digest({'upload': upload_id})}"


async def erase(store: Store, upload_id: str) -> None:
    await store.erase(store.state, f"{_root(upload_id)}.*", shred=True)


class Derived:
    def __init__(self, store: Store, upload_id: str, name: str) -> None:
        self._store, self._upload_id = store, upload_id
        self._subject = f"{_root(upload_id)}.{digest({'name': name})}"

    async def read(self) -> bytes | None:
        stored = await self._store.decision(self._subject, _Content, expected=False)
        return stored.content if stored else None

    async def decide(self, content: bytes) -> bytes:
        """Stores the content, unless another worker was first. Returns whichever is stored."""
        try:
            standing, _ = await self._store.decide(self._subject, _Content(content=content))
        except StoreFull:  # A preview is still worth having.
            return content
        if not await self._store.objects.info(f"pictures/{self._upload_id}"):
            await erase(self._store, self._upload_id)  # The upload was erased meanwhile.
        return standing.content
