"""The fewest turns from any cube to a goal, by meeting in the middle. It needs no stored table.

A route is cut into a head, a body and a tail. Running the goal's marks backwards through a tail
and a body says what the cube must look like after the head. So every head is filed under the
places where it puts the stickers that could serve as the goal's corners, once for each choice of
those. One look-up then finds the few heads that get the corners right, and an entry holds enough
about the edges to turn away all but one in 256 of them.

Each depth is searched whole before the next, so the first route found is a shortest.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus import face_pairs
from puzzlebus.cubies import CORNERS, EDGES
from puzzlebus.geometry import MAY_FOLLOW, NO_TURN, SOLVED, Bytes
from puzzlebus.runtime.kernels import inlined, kernel, signed, unsigned
from puzzlebus_cube.pairs import routes, sequences
from puzzlebus_cube.pairs.goals import Goal, Marks
from puzzlebus_cube.pairs.routes import Held, Route
from puzzlebus_cube.pairs.sequences import Sequences

Words = NDArray[np.int64]

MAX_ENTRIES = 16_000_000
"""Of eight bytes each."""
FILING_COST = 0.5
"""Adding an entry to the index costs about as much as this many look-ups."""
REPAYING_BRANCHES = 80
BATCH = 64
"""This many heads or look-ups are handled together, so that their cache misses overlap."""

# An entry is, from its lowest bit: the head's number; for each edge facelet, the lowest bit of the
# colour there; and the corners' hash, whose top picks the bucket.
HEAD_BITS, EDGE_BITS, HASH_BITS = 20, 24, 20
HEAD_MASK, HASH_MASK = (1 << HEAD_BITS) - 1, -1 << (HEAD_BITS + EDGE_BITS)

CORNER_FACELETS, EDGE_FACELETS = CORNERS.ravel(), EDGES.ravel()
EDGE_BIT = np.zeros(54, np.int64)
EDGE_BIT[EDGE_FACELETS] = 1 << (HEAD_BITS + np.arange(EDGE_BITS))
HASHES = np.random.default_rng(0).integers(-(2**63), 2**63, (6, 54), np.int64) & HASH_MASK
"""[colour, facelet]. The hash of some marks is the exclusive or of theirs."""


class Index(NamedTuple):
    start: Bytes
    """The colour on each facelet, before any head."""
    heads: Sequences
    bounds: NDArray[np.uint32]
    """Bucket b is `entries[bounds[b] : bounds[b + 1]]`."""
    entries: Words
    """With one to spare at the end."""
    shift: int


class Lookups(NamedTuple):
    """Room for a batch."""

    bucket: Words
    first: Words
    end: Words
    mask: Words
    wanted: Words


@inlined
def _bucket(index: Index, hashed: int) -> int:
    """The highest bits, counted from the most negative."""
    return unsigned((hashed >> index.shift) + len(index.bounds) // 2)


@inlined
def _list_entries(index: Index, head: int, choices: Bytes, hash_of: Words, listed: Words) -> None:
    start, origins, entry = index.start, index.heads.origins[head], signed(head)
    for facelet in CORNER_FACELETS:
        hash_of[origins[facelet]] = HASHES[start[origins[facelet]], facelet]
    for facelet in EDGE_FACELETS:
        entry |= EDGE_BIT[facelet] * (start[origins[facelet]] & 1)
    for choice in range(len(choices)):
        hashed = 0
        for mark in range(choices.shape[1]):
            hashed ^= hash_of[choices[choice, mark]]
        listed[choice] = entry | hashed


@kernel
def _file(index: Index, choices: Bytes, hash_of: Words, room: Words, is_counting: bool) -> None:
    """Count each bucket's entries, or fill each from its end. `room` has a batch of heads'."""
    heads, each = len(index.heads.origins), len(choices)
    for first in range(0, heads, BATCH):
        size = min(BATCH, heads - first)
        for n in range(size):
            _list_entries(index, first + n, choices, hash_of, room[n * each :])
        for entry in room[: size * each]:
            bucket = _bucket(index, entry)
            if is_counting:
                index.bounds[bucket] += 1
            else:
                index.bounds[bucket] -= 1
                index.entries[index.bounds[bucket]] = entry


@inlined
def _shows(index: Index, head: int, body: Bytes, marks: Marks) -> bool:
    for mark in range(len(marks.facelets)):
        origin = index.heads.origins[head, body[marks.facelets[mark]]]
        if index.start[origin] != marks.colours[mark]:
            return False
    return True


@inlined
def _ask(index: Index, body: Bytes, corners: Marks, edges: Marks, at: Lookups, n: int) -> None:
    hashed, mask, wanted = 0, HASH_MASK, 0
    for mark in range(len(corners.facelets)):
        hashed ^= HASHES[corners.colours[mark], body[corners.facelets[mark]]]
        bit = EDGE_BIT[body[edges.facelets[mark]]]
        mask |= bit
        wanted |= bit * (edges.colours[mark] & 1)
    at.bucket[n], at.mask[n], at.wanted[n] = (_bucket(index, hashed), mask, wanted | hashed)


@kernel
def _meet(
    index: Index, bodies: Bytes, corners: Marks, edges: Marks, at: Lookups
) -> tuple[int, int]:
    """The first body that some head leads into, and that head; or -1."""
    for batch in range(0, len(bodies), BATCH):
        size = min(BATCH, len(bodies) - batch)
        for n in range(size):
            _ask(index, bodies[batch + n], corners, edges, at, n)
        for n in range(size):
            at.first[n], at.end[n] = index.bounds[at.bucket[n]], index.bounds[at.bucket[n] + 1]
        for n in range(size):  # Nothing reads this: it only brings the entries into the cache.
            at.bucket[n] = index.entries[at.first[n]] ^ index.entries[at.end[n]]
        for n in range(size):
            for place in range(at.first[n], at.end[n]):
                entry = index.entries[unsigned(place)]
                if entry & at.mask[n] == at.wanted[n]:
                    head, body = entry & HEAD_MASK, bodies[batch + n]
                    if _shows(index, head, body, edges) and _shows(index, head, body, corners):
                        return batch + n, head
    return -1, -1


@lru_cache
def _runs_before(body_length: int, turn: int) -> list[tuple[int, int]]:
    """The bounds of the runs of bodies that this turn may follow."""
    may_lead = MAY_FOLLOW[sequences.of_length(body_length).last, turn]
    changes = np.flatnonzero(np.diff(may_lead, prepend=False, append=False))
    return [(first, end) for first, end in changes.reshape(-1, 2).tolist()]


class MeetInTheMiddle:
    """A depth's branches are its tails in each grip, and take some 40 ms each at most."""

    def __init__(self, start: Route, goal: Goal) -> None:
        stickers = routes.permutation(start)
        self._start = SOLVED[stickers]
        self._choices = np.argsort(stickers).astype(np.uint8)[goal.corner_choices()]
        self._marks = {
            grip: (goal.marks(grip, face_pairs.CORNERS), goal.marks(grip, face_pairs.EDGES))
            for grip in goal.grips()
        }
        self._lookups = Lookups(*np.zeros((len(Lookups._fields), BATCH), np.int64))
        self._index: Index | None = None
        self._explored = 0

    @property
    def has_repaid_its_index(self) -> bool:
        """Whether the index has been used enough to be worth its cost. Pausing throws it away."""
        return self._explored >= REPAYING_BRANCHES

    def branches(self, depth: int) -> list[tuple[int, int]]:
        *_, tail_length = self._lengths(depth)
        return list(product(range(len(sequences.of_length(tail_length).last)), self._marks))

    def explore(self, depth: int, branch: tuple[int, int]) -> Held | None:
        head_length, body_length, tail_length = self._lengths(depth)
        index, bodies = self._indexed(head_length), sequences.of_length(body_length)
        tails, (tail, grip) = sequences.of_length(tail_length), branch
        self._explored += 1
        ending = tails.turns[tail].tolist()
        corners, edges = (
            Marks(tails.origins[tail, facelets], colours) for facelets, colours in self._marks[grip]
        )
        for first, end in _runs_before(body_length, ending[0] if ending else NO_TURN):
            body, head = _meet(index, bodies.origins[first:end], corners, edges, self._lookups)
            if body >= 0:
                beginning = index.heads.turns[head].tolist() + bodies.turns[first + body].tolist()
                return Held(grip, beginning + ending)
        return None

    def _lengths(self, depth: int) -> tuple[int, int, int]:
        """Of head, body and tail: the cut that makes the least work."""

        def entries(head: int) -> float:
            return sequences.count(head) * len(self._choices)

        def work(head: int) -> float:
            return FILING_COST * entries(head) + sequences.count(depth - head) * len(self._marks)

        heads = range(min(depth, sequences.LONGEST) + 1)
        head = min((head for head in heads if entries(head) <= MAX_ENTRIES), key=work)
        body = min(depth - head, sequences.LONGEST)
        return head, body, depth - head - body

    def _indexed(self, head_length: int) -> Index:
        heads = sequences.of_length(head_length)
        if self._index is None or self._index.heads is not heads:
            size = len(heads.last) * len(self._choices)
            bits = min(size.bit_length(), HASH_BITS)
            bounds, entries = np.zeros(2**bits + 1, np.uint32), np.zeros(size + 1, np.int64)
            self._index = Index(self._start, heads, bounds, entries, 64 - bits)
            hash_of, room = np.zeros(54, np.int64), np.zeros(BATCH * len(self._choices), np.int64)
            _file(self._index, self._choices, hash_of, room, True)
            np.cumsum(bounds, out=bounds)
            _file(self._index, self._choices, hash_of, room, False)
            self._explored = 0
        return self._index
