"""Builds the pattern tables: `python -m puzzlebus_cube.patterns.generator [FOLDER]`.

Every sequence of one length is tried before any longer one, so the first that reaches a class of
patterns is a shortest. An interrupted run goes on from its last batch, and a table that is
already in the folder is kept.
"""

import sys
from collections.abc import Iterator
from functools import cache, lru_cache, reduce
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.progress import Progress

from puzzlebus import geometry, turn_counts
from puzzlebus.geometry import (
    MAY_FOLLOW,
    NO_TURN,
    POINTS,
    SOLVED,
    SYMMETRIES,
    TURNS,
    B,
    Bytes,
    F,
)
from puzzlebus_cube.patterns import counts, numbering, sweep, tables
from puzzlebus_cube.patterns.numbering import BEHIND, DIGITS, FRONT, Numbers
from puzzlebus_cube.patterns.sweep import Integers

LONGEST = 14
STORED = 6
"""The longest sequences that are all held in memory at once: 7.7 million of them."""

_PATTERN_FACELETS = np.concatenate([FRONT[DIGITS], BEHIND[DIGITS]])


@cache
def _sequences(length: int) -> Bytes:
    if length == 0:
        return np.zeros((1, 0), np.uint8)
    shorter = _sequences(length - 1)
    last = shorter[:, -1] if length > 1 else np.array([NO_TURN])
    rows, turns = np.nonzero(MAY_FOLLOW[last, :NO_TURN])
    return np.column_stack([shorter[rows], turns.astype(np.uint8)])


class _Prefixes:
    def __init__(self, length: int) -> None:
        self.turns = _sequences(length)
        chunks = np.array_split(self.turns, 1 + len(self.turns) // 10_000)
        self.cubes = np.concatenate([geometry.origins(c, geometry.IDENTITY) // 9 for c in chunks])
        self._by_facelet = np.ascontiguousarray(self.cubes.T)
        self._opposite = cache(self._sift)

    def _sift(self, first: int, second: int) -> NDArray[np.uint64]:
        """A bit for each prefix: whether it leaves opposite colours on the two facelets."""
        fits = self._by_facelet[first] == geometry.opposite(self._by_facelet[second])
        bits = np.packbits(fits, bitorder="little")
        return np.pad(bits, (0, -len(bits) % 8)).view(np.uint64)

    def with_opposite_corners(self, origins: Bytes) -> Integers:
        pairs = [sorted(origins[[corner, corner + 8]].tolist()) for corner in range(4)]
        return sweep.set_bits(reduce(np.bitwise_and, (self._opposite(*pair) for pair in pairs)))


_prefixes = lru_cache(maxsize=1)(_Prefixes)


def _pair_codes(two_sided: bool) -> Integers:
    """[symmetry, facelet, facelet]: terms whose sum names a pairing of corner facelets."""
    corner = (POINTS > 0) @ (1, 2, 4)
    # Five bits a corner: which corner is its partner, and which way its marked facelet faces.
    half = (4 * corner[None, :] + SOLVED[:, None] % 3) << 5 * corner[:, None]
    is_corner = np.count_nonzero(POINTS, axis=1) == 3
    noise = np.random.default_rng(0).integers(2 ** (sweep.TIE_BITS - 3), size=(54, 54))
    half = np.where(is_corner, half << sweep.TIE_BITS, noise)
    on_axis = [s.facelets for s in SYMMETRIES if s.faces[F] in (F, B if two_sided else F)]
    return np.array([(half + half.T)[np.ix_(image, image)] for image in on_axis])


@cache
def _class_of() -> Numbers:
    """For each pattern, the least number in its class."""
    chunks = np.arange(numbering.COUNT, dtype=np.int32).reshape(216, -1)
    return np.concatenate([numbering.classmates(numbering.pattern(c)).min(axis=1) for c in chunks])


@cache
def _classes() -> Numbers:
    return np.unique(_class_of())


def batches() -> Iterator[tuple[int, Bytes]]:
    """The whole search, shortest first: a length, and the last turns that its batch shares."""
    for length in count(1):
        for ending in _sequences(max(0, length - 2 * STORED - 1)):
            yield length, ending


class TableBuilder:
    """The sequences found so far for one table."""

    def __init__(self, sides: int, turns: Bytes | None = None) -> None:
        self.two_sided = sides == 2
        self.turns = np.full((1, LONGEST), NO_TURN, np.uint8) if turns is None else turns
        self._solved = np.zeros(numbering.COUNT, np.bool_)
        self._solved[_class_of()[self.table().numbers]] = True

    def table(self) -> tables.Table:
        fronts = SOLVED[geometry.origins(self.turns, FRONT)]
        return tables.Table(numbering.number(fronts), self.turns)

    def patterns_solved(self) -> int:
        return int(self._solved[_class_of()].sum())

    def sweep(self, length: int, ending: Bytes) -> None:
        prefixes = _prefixes(min(length - 1, STORED))
        suffix_length = length - prefixes.turns.shape[1]
        found = [self.turns]
        for turns, origins in self._suffixes_by_key(suffix_length, ending):
            candidates = (
                prefixes.with_opposite_corners(origins[0])
                if self.two_sided
                else np.arange(len(prefixes.turns))
            )
            for prefix, suffix in sweep.meet(
                prefixes.cubes, candidates, origins, self.two_sided, _class_of(), self._solved
            ):
                padding = np.full(LONGEST - length, NO_TURN, np.uint8)
                found.append(np.concatenate([prefixes.turns[prefix], turns[suffix], padding]))
            if self._solved[_classes()].all():
                break
        self.turns = np.vstack(found)

    def _suffixes_by_key(self, length: int, ending: Bytes) -> Iterator[tuple[Bytes, Bytes]]:
        middles = _sequences(length - len(ending) - 1)
        turns = np.hstack([middles, np.tile(ending, (len(middles), 1))])
        origins = geometry.origins(turns, _PATTERN_FACELETS)
        first_turns = turns[:, 0] if length > 1 else np.array([NO_TURN], np.uint8)
        kept = sweep.lengthen(origins, first_turns.copy(), _pair_codes(self.two_sided))
        kept = kept[np.argsort(kept[:, 0], kind="stable")]
        # Every prefix suits a one-sided pattern, so those suffixes need no grouping.
        new_keys = 1 + np.flatnonzero(np.diff(kept[:, 0]))
        groups = np.split(kept, new_keys) if self.two_sided else [kept]
        # The large groups are mostly easy patterns over again, and the last sweep can stop early.
        for group in sorted(groups, key=len):
            rows, first = group[:, 1], group[:, 2:].astype(np.uint8)
            yield np.hstack([first, turns[rows]]), TURNS[first, origins[rows]]


def generate(sides: int, folder: Path, progress: Progress) -> None:
    target = folder / tables.FILES[sides]
    checkpoint, draft = target.with_suffix(".partial.npz"), target.with_suffix(".draft.npz")
    saved: Any = np.load(checkpoint) if checkpoint.exists() else {"turns": None, "batches": 0}
    search, done = TableBuilder(sides, saved["turns"]), int(saved["batches"])
    bar = progress.add_task(target.name, total=numbering.COUNT)
    for length, ending in islice(batches(), done, None):
        solved = search.patterns_solved()
        progress.update(bar, completed=solved, description=f"{target.name}: {length} turns")
        if solved == numbering.COUNT:
            break
        search.sweep(length, ending)
        done += 1
        np.savez(draft, turns=search.turns, batches=done)
        draft.replace(checkpoint)
    search.table().save(target)
    checkpoint.unlink()


def main(folder: Path, counts_file: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    built = {}
    with Progress() as progress:
        for sides, name in tables.FILES.items():
            if not (folder / name).exists():
                generate(sides, folder, progress)
            built[sides] = tables.Table.load(folder / name)
            progress.print(name, "by length:", *built[sides].counts_by_length())
    counts.write(built, counts_file)


if __name__ == "__main__":
    if sys.argv[1:]:
        main(Path(sys.argv[1]), Path(sys.argv[1], turn_counts.FILE.name))
    else:
        main(tables.FOLDER, turn_counts.FILE)
