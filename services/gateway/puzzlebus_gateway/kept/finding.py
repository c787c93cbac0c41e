"""From a key to its wall, which a gateway remembers while it is in use."""

from functools import partial
from typing import NamedTuple

from puzzlebus.kept import keys
from puzzlebus.kept.keys import Keys
from puzzlebus.kept.store import WallStore
from puzzlebus.messages.walls import Role
from puzzlebus.runtime.jetstream.bus import Bus
from puzzlebus.runtime.jetstream.sharing import Shared
from puzzlebus.runtime.problems import Forbidden
from puzzlebus_gateway.kept.live import LiveWall, no_such_wall

IDLE_WALLS = 16
"""So many stay in memory with no follower."""


class Holder(NamedTuple):
    role: Role
    keys: Keys

    @property
    def is_organiser(self) -> bool:
        return self.role == "organiser"

    def require(self, role: Role) -> None:
        if role not in self.keys:
            raise Forbidden("needs-stronger-key", needed=role, given=self.role)


class Finder:
    def __init__(self, bus: Bus, wall_store: WallStore) -> None:
        self._bus, self._wall_store = bus, wall_store
        self._walls: dict[str, LiveWall] = {}
        """By the viewer's key, the last used last."""
        self._loading = Shared[LiveWall]()

    async def holder(self, key: str) -> Holder:
        holders = [Holder(*reading) for reading in keys.readings(key).items()]

        async def look() -> Holder | None:
            for holder in holders:
                if await self._wall_store.has(holder.keys["viewer"]):
                    return holder
            return None

        known = next((holder for holder in holders if holder.keys["viewer"] in self._walls), None)
        if found := known or await self._bus.expect(look):
            return found
        raise no_such_wall()

    async def open(self, key: str, role: Role = "viewer") -> tuple[Holder, LiveWall]:
        """The wall as it is now, if the key is good for that role."""
        holder = await self.holder(key)
        viewer = holder.keys["viewer"]
        wall = self._walls.get(viewer) or await self._loading.result(
            viewer, partial(self._load, viewer)
        )
        self._walls[viewer] = wall = self._walls.pop(viewer, wall)
        for idle in [key for key, each in self._walls.items() if not each.followers][:-IDLE_WALLS]:
            del self._walls[idle]
        try:
            await wall.refresh()
        finally:
            if wall.is_gone:
                self.forget(viewer)
        holder.require(role)
        return holder, wall

    def forget(self, viewer: str) -> None:
        self._walls.pop(viewer, None)

    async def _load(self, viewer: str) -> LiveWall:
        if (design := await self._wall_store.design(viewer)) is None:
            raise no_such_wall()
        return LiveWall(self._bus, self._wall_store, viewer, design)
