"""Checks a solution as the user gets it. It shares no geometry with the searches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from puzzlebus.messages._packing import Cell, Layers, Numbers, Shape
from puzzlebus.runtime.problems import Problem


def _cornered(cells: Iterable[Cell]) -> frozenset[Cell]:
    xs, ys, zs = zip(*cells, strict=True)
    left, back, bottom = min(xs), min(ys), min(zs)
    return frozenset((x - left, y - back, z - bottom) for x, y, z in zip(xs, ys, zs, strict=True))


@lru_cache(256)
def _rollings(cells: tuple[Cell, ...]) -> list[frozenset[Cell]]:
    """Whatever quarter turns about two axes can make of a piece."""
    found = [_cornered(cells)]
    for piece in found:
        spun, tipped = [(-y, x, z) for x, y, z in piece], [(x, -z, y) for x, y, z in piece]
        found += {_cornered(spun), _cornered(tipped)}.difference(found)
    return found


class Checker:
    def __init__(self, board: Iterable[Cell], shapes: Sequence[Shape]) -> None:
        self._board, self._shapes = list(board), {shape.name: shape for shape in shapes}
        self._passed: set[tuple[object, ...]] = set()

    def check(self, layers: Layers, copies: Numbers | None, names: Sequence[str]) -> None:
        """The board is full, of exactly the pieces `names`, and nothing lies beside it."""
        laid = defaultdict[tuple[str | None, int | None], list[Cell]](list)
        for cell in self._board:
            x, y, z = cell
            laid[layers[z][y][x], copies[z][y][x] if copies else None].append(cell)
        filled = sum([len(row) - row.count(None) for layer in layers for row in layer])
        if (
            filled != len(self._board)
            or Counter([name for name, _ in laid]) != Counter(names)
            or not all(self._is_piece(str(name), cells) for (name, _), cells in laid.items())
        ):
            raise Problem("internal error: a solution does not fill its board")

    def _is_piece(self, name: str, cells: list[Cell]) -> bool:
        if (name, *cells) not in self._passed:
            if _cornered(cells) not in _rollings(tuple(self._shapes[name].cells)):
                return False
            self._passed.add((name, *cells))
        return True
