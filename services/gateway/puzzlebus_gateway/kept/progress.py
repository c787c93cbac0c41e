"""How far a kept wall has come: what its events add up to, and which event a wish calls for."""

from collections import Counter
from typing import NamedTuple

from puzzlebus import shares
from puzzlebus.messages.walls import EventType, Handover, Joining, Place
from puzzlebus.runtime.problems import BadInput, NotFound
from puzzlebus.runtime.work import Data


class Change(NamedTuple):
    type: EventType
    data: Data


class Progress:
    def __init__(self, wall: Data) -> None:
        self.wall = wall
        """A mosaic's result. A handover replaces it."""
        self.placed: dict[Place, None] = {}
        """In the order of placing."""
        self.phones: dict[str, int] = {}
        self._is_finished = False

    def apply(self, type_: str, data: Data) -> bool:
        """False for an event that changes nothing, which nobody is then told of."""
        match type_:
            case "cube":
                place = data["row"], data["column"]
                if (place in self.placed) == data["placed"]:
                    return False
                if data["placed"]:
                    self.placed[place] = None
                else:
                    del self.placed[place]
                self._is_finished = False
            case "finished":
                if not self.finishing():
                    return False
                self._is_finished = True
            case "joined":
                self.phones[data["phone"]] = data["builder"]
            case "handover":
                self._hand_over(data["builder"], set(map(tuple, data["cubes"])))
        return True

    def _hand_over(self, builder: int, places: set[Place]) -> None:
        cubes = [
            cube | {"builder": builder if _place(cube) in places else _builder(cube)}
            for cube in self.wall["cubes"]
        ]
        self.wall = self.wall | {"builders": max(self.builders, builder), "cubes": cubes}

    @property
    def builders(self) -> int:
        return int(self.wall.get("builders", 1))

    def cube(self, row: int, column: int) -> Data:
        columns, rows = self.wall["columns"], self.wall["rows"]
        if not (1 <= row <= rows and 1 <= column <= columns):
            raise NotFound(f"the wall has rows 1 to {rows}, and columns 1 to {columns}")
        return dict(self.wall["cubes"][(row - 1) * columns + column - 1])

    def placing(self, row: int, column: int, placed: bool) -> Change | None:
        self.cube(row, column)
        if ((row, column) in self.placed) == placed:
            return None
        return Change("cube", {"row": row, "column": column, "placed": placed})

    def finishing(self) -> Change | None:
        cubes = len(self.wall["cubes"])
        is_due = len(self.placed) == cubes and not self._is_finished
        return Change("finished", {"cubes": cubes}) if is_due else None

    def joining(self, wish: Joining) -> Change | None:
        if wish.builder and wish.builder > self.builders:
            raise BadInput(f"builder: this wall has builders 1 to {self.builders}")
        builder = wish.builder or self._dealt(wish.phone)
        if self.phones.get(wish.phone) == builder:
            return None
        return Change("joined", {"phone": wish.phone, "builder": builder})

    def _dealt(self, phone: str) -> int:
        """Its own share while that lasts. A newcomer gets a free one, and a helper the neediest."""
        left, takers = Counter[int](), Counter(self.phones.values())
        for cube in self.wall["cubes"]:
            if _place(cube) not in self.placed:
                left[_builder(cube)] += shares.work(cube["moves"])
        own = self.phones.get(phone)
        if own in left or not left:
            return own or 1
        free = [builder for builder in left if not takers[builder]]
        if free and own is None:
            return min(free)
        return max(left, key=lambda builder: left[builder] / max(1, takers[builder]))

    def handing_over(self, wish: Handover) -> Change | None:
        if wish.builder > self.builders + 1:
            raise BadInput(f"builder: give one from 1 to {self.builders + 1}")
        places = [
            list(p) for p in dict.fromkeys(wish.cubes) if _builder(self.cube(*p)) != wish.builder
        ]
        return Change("handover", {"builder": wish.builder, "cubes": places}) if places else None


def _place(cube: Data) -> Place:
    return cube["row"], cube["column"]


def _builder(cube: Data) -> int:
    return int(cube.get("builder", 1))
