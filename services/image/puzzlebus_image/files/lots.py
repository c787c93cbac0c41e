"""The parts that a wall is built in: its builders' shares, or else its blocks."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from puzzlebus import sizes
from puzzlebus.colours import spoken_name
from puzzlebus.languages import _
from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus_image.wall import Cube, Wall


class Lot(NamedTuple):
    is_a_share: bool
    number: int
    cubes: list[Cube]
    """In building order."""

    @property
    def name(self) -> str:
        if self.is_a_share:
            return _("Builder {number}", number=self.number)
        return _("Block {number}", number=self.number)


def for_wall(wall: Wall, options: MosaicRequest) -> list[Lot]:
    width, height = sizes.sides(options.block)
    across = -(-wall.head.columns // width)
    found = defaultdict[int, list[Cube]](list)
    for cube in wall.cubes:
        block = (cube.row - 1) // height * across + (cube.column - 1) // width + 1
        found[cube.builder or block].append(cube)
    return [Lot(bool(wall.head.builders), number, cubes) for number, cubes in sorted(found.items())]


def is_plain(cube: Cube) -> bool:
    """A solved cube that goes straight into the wall."""
    return not (cube.moves or cube.old_front)


def tally_in_words(cubes: Iterable[Cube]) -> str:
    """The plain ones, by their colour."""
    counts = Counter(cube.hold_front for cube in cubes if is_plain(cube))
    return ", ".join(
        _("{count:,} {colour}", count=count, colour=spoken_name(colour))
        for colour, count in counts.most_common()
    )
