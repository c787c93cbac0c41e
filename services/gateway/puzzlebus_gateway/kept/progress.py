"""A kept wall's progress: what its events add up to."""

from collections import defaultdict
from dataclasses import dataclass, field

from puzzlebus import shares
from puzzlebus.kept.store import Change
from puzzlebus.messages.walls import Place, ShareState
from puzzlebus.runtime.problems import BadInput, NotFound
from puzzlebus.runtime.work import Data


@dataclass
class Share:
    """Who is building one builder's cubes. Times are in seconds since 1970."""

    state: ShareState = "open"
    phone: str | None = None
    was_dealt: bool = False
    """Its phone asked for any number, so its builder has no sheet."""
    held: set[Place] = field(default_factory=set)
    """The cubes that its phone may begin without asking again."""
    owner: int = 0
    """Counts the people who have had it. One who changes to another device is still the same."""
    joined_at: float = 0
    placed_at: float = 0


class Progress:
    def __init__(self, wall: Data) -> None:
        self.wall = wall
        """A mosaic's result. A handover replaces it."""
        self.placed: dict[Place, float] = {}
        """In the order of placing, each with its time. That is 0 if it was not recorded."""
        self.shares = defaultdict[int, Share](Share)
        self._index = {place_of(cube): index for index, cube in enumerate(wall["cubes"])}
        self._as_first_shared, self._is_finished = wall["cubes"], False

    def apply(self, change: Change) -> bool:
        """Whether it is news for the wall's followers."""
        data = change.data
        match change.type:
            case "cube":
                return self._place((data["row"], data["column"]), change)
            case "finished":
                is_news = self.finishing() is not None
                self._is_finished |= is_news
                return is_news
            case "joined":
                self._join(data["phone"], data["builder"], change)
            case "share":
                self._vacate(data["builder"], data["state"])
            case "handover":
                self._hand_over(data["builder"], set(map(tuple, data["cubes"])))
            case "held":
                self.shares[data["builder"]].held.update(map(tuple, data["cubes"]))
                return False
            case "released":
                self.shares[data["builder"]].held.difference_update(map(tuple, data["cubes"]))
                return False
        return True

    def _place(self, place: Place, change: Change) -> bool:
        if (place in self.placed) == change.data["placed"]:
            return False
        self._is_finished = False
        if not change.data["placed"]:
            del self.placed[place]
            return True
        self.placed[place] = change.at
        share = self.shares[builder_of(self.cube(*place))]
        share.held.discard(place)
        if not change.by_organiser:
            share.placed_at = change.at
        elif share.state == "open":
            share.state = "paper"  # Somebody is building it without a phone.
        return True

    def _join(self, phone: str, builder: int, change: Change) -> None:
        if earlier := self.builder_with(phone):
            self._vacate(earlier, "open")
        share = self.shares[builder]
        share.was_dealt = bool(change.data.get("dealt"))
        share.state, share.phone, share.joined_at = "phone", phone, change.at

    def _vacate(self, builder: int, state: ShareState) -> None:
        self.shares[builder] = Share(state, owner=self.shares[builder].owner + 1)

    def _hand_over(self, builder: int, places: set[Place]) -> None:
        cubes = [
            cube | {"builder": builder if place_of(cube) in places else builder_of(cube)}
            for cube in self.wall["cubes"]
        ]
        self.wall = self.wall | {"builders": max(self.builders, builder), "cubes": cubes}
        for share in self.shares.values():
            share.held -= places

    @property
    def builders(self) -> int:
        return int(self.wall.get("builders", 1))

    def builders_in(self, state: ShareState) -> list[int]:
        return sorted(builder for builder, share in self.shares.items() if share.state == state)

    def builder_with(self, phone: str) -> int | None:
        return next((b for b, share in self.shares.items() if share.phone == phone), None)

    def share(self, builder: int) -> Share:
        if not 1 <= builder <= self.builders:
            raise BadInput("no-such-builder", "builder", builders=self.builders)
        return self.shares[builder]

    def cube(self, row: int, column: int) -> Data:
        if (row, column) not in self._index:
            raise NotFound("no-such-cube", rows=self.wall["rows"], columns=self.wall["columns"])
        return dict(self.wall["cubes"][self._index[row, column]])

    def left(self) -> dict[int, list[Place]]:
        """The cubes that are not placed, in building order, for each builder who has any."""
        left = defaultdict[int, list[Place]](list)
        for place, cube in zip(self._index, self.wall["cubes"], strict=True):
            if place not in self.placed:
                left[builder_of(cube)].append(place)
        return dict(left)

    def left_out(self, builder: int) -> list[Place]:
        """The cubes on that builder's first sheet that they must not make."""
        on_the_sheet = [place_of(c) for c in self._as_first_shared if builder_of(c) == builder]
        left = set(self.left().get(builder, ()))
        return [place for place in on_the_sheet if place not in left]

    def work(self, places: list[Place]) -> int:
        return sum(shares.work(self.cube(*place)["moves"]) for place in places)

    def placing(self, row: int, column: int, placed: bool) -> Change | None:
        self.cube(row, column)
        if ((row, column) in self.placed) == placed:
            return None
        return Change("cube", {"row": row, "column": column, "placed": placed})

    def finishing(self) -> Change | None:
        cubes = len(self.wall["cubes"])
        is_due = len(self.placed) == cubes and not self._is_finished
        return Change("finished", {"cubes": cubes}) if is_due else None


def place_of(cube: Data) -> Place:
    return cube["row"], cube["column"]


def builder_of(cube: Data) -> int:
    return int(cube.get("builder", 1))
