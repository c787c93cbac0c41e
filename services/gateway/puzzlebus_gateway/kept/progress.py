"""A kept wall's progress: what its events add up to, and which event each request needs."""

from collections import defaultdict

from puzzlebus import shares
from puzzlebus.kept.store import Change
from puzzlebus.messages.walls import Handover, Joining, Place
from puzzlebus.runtime.problems import BadInput, Conflict, NotFound
from puzzlebus.runtime.work import Data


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
            raise NotFound("no-such-cube", rows=rows, columns=columns)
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
        """The next event for a phone that joins. If no share is free, it first gets part of
        another's."""
        own = self.phones.get(wish.phone)
        if wish.builder and wish.builder > self.builders:
            raise BadInput("no-such-builder", "builder", builders=self.builders)
        if wish.builder:
            return None if wish.builder == own else Change("joined", wish.model_dump())
        left = defaultdict[int, list[Data]](list)
        for cube in self.wall["cubes"]:
            if _place(cube) not in self.placed:
                left[_builder(cube)].append(cube)
        if own in left:
            return None
        taken = set(self.phones.values())
        if own is None and (free := left.keys() - taken):
            # The last, for a latecomer's share is added at the end.
            return Change("joined", {"phone": wish.phone, "builder": max(free)})
        # A share with no phone may be on a sheet, whose builder would not hear of a handover.
        offers = [_half(cubes) for builder, cubes in left.items() if builder in taken]
        cubes = max(offers, key=_work, default=[])
        if not cubes or (own is None and self.builders == shares.MAX_BUILDERS):
            raise Conflict("no-cube-free")
        places = [list(_place(cube)) for cube in cubes]
        return Change("handover", {"builder": own or self.builders + 1, "cubes": places})

    def handing_over(self, wish: Handover) -> Change | None:
        if wish.builder > self.builders + 1:
            raise BadInput("builder-out-of-range", "builder", most=self.builders + 1)
        places = [
            list(p) for p in dict.fromkeys(wish.cubes) if _builder(self.cube(*p)) != wish.builder
        ]
        return Change("handover", {"builder": wish.builder, "cubes": places}) if places else None


def _half(cubes: list[Data]) -> list[Data]:
    """Half of a share. It is cut left from right, so that both builders work upwards. The first
    cube, which is being turned, stays."""
    by_column = sorted(cubes, key=lambda cube: cube["column"])
    size = len(cubes) // 2
    right = by_column[len(cubes) - size :]
    return by_column[:size] if cubes[0] in right else right


def _work(cubes: list[Data]) -> int:
    return sum(shares.work(cube["moves"]) for cube in cubes)


def _place(cube: Data) -> Place:
    return cube["row"], cube["column"]


def _builder(cube: Data) -> int:
    return int(cube.get("builder", 1))
