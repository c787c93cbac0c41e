"""One depth of IDA*: is there a solution of exactly this length?

The search is a stack of nodes and nothing else, so it can be paused, split and sent to a worker.
Nodes leave the stack a batch at a time: the look-ups of a batch are independent, and the processor
waits for all their cache misses at once.

A node falls if any of its six views is further from its goal than the turns that are left. A view
that is exactly that far is *tight*: no solution ends with a turn about its axis, since such a turn
leaves the view's goal as it is. A tight view of the inverse says the same of the first turn. A
solution may grow from either end, so each node takes the end with fewer turns to try, by becoming
its own inverse. That idea is Tomas Rokicki's, from nxopt.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.geometry import INVERSE, NO_TURN, Bytes
from puzzlebus.messages.cube import Metric
from puzzlebus.runtime.kernels import inlined, kernel, signed, unsigned
from puzzlebus.runtime.work import Context
from puzzlebus_cube.whole import perimeter, pruning
from puzzlebus_cube.whole.coordinates import (
    CLASS_SHIFT,
    FLIP_SHIFT,
    FLIPS,
    SLICE_SHIFT,
    SYMMETRY_SHIFT,
    Coordinates,
    Size,
    Words,
)
from puzzlebus_cube.whole.perimeter import Perimeter
from puzzlebus_cube.whole.positions import DESTINATION, EVERY_PAIR, HOME, inverted, successors
from puzzlebus_cube.whole.pruning import ROW, Pruning

# A node is a position and then these. `NEAR` and `FAR` are the last turns at the two ends, and
# `BARRED` has a bit for each axis that the near end need not try.
LEFT, BACKWARDS, NEAR, FAR, BARRED, MADE, PATH, WIDTH = 20, 21, 22, 23, 24, 25, 26, 56
BATCH = 48
CHILDREN = 18 * BATCH
FROM_THE_BACK = 32
"""Added to a turn in the path that was made on the inverse."""


class Rules(NamedTuple):
    following: Bytes
    choices: Bytes
    """[last, barred axes]: how many turns to try, and then the turns."""
    destination: Bytes
    inverse: Bytes
    """[0, facelet]: its slot. [1 + cubie, facelet]: where the inverse has that slot's cubie."""


class Batch(NamedTuple):
    """Room for one batch. A candidate is an `owner` (a parent, later a child) and a `turn`."""

    parents: Bytes
    children: Bytes
    words: Words
    owner: NDArray[np.uint32]
    turn: Bytes
    tight: Bytes
    entry: NDArray[np.uint64]
    block: NDArray[np.uint32]
    value: Bytes


def root(position: Bytes, depth: int) -> Bytes:
    node = np.zeros((1, WIDTH), np.uint8)
    node[0, :20], node[0, LEFT] = position, depth
    node[0, [NEAR, FAR]] = NO_TURN
    return node


def prepare(metric: Metric, size: Size, nodes: Bytes, context: Context) -> "DepthSearch | None":
    """None if the job is stopped before the tables are there."""
    far, near = pruning.load(metric, size, context), perimeter.load(metric, context)
    if far is None or near is None:
        return None
    return DepthSearch((_rules(metric), *far, near), nodes)


class DepthSearch:
    def __init__(self, tables: tuple[Rules, Coordinates, Pruning, Perimeter], nodes: Bytes) -> None:
        self._tables = tables
        self.nodes, self.expanded = nodes, 0
        self.solution: list[int] | None = None
        self._batch = Batch(
            np.empty((BATCH, WIDTH), np.uint8),
            np.empty((CHILDREN, WIDTH), np.uint8),
            np.empty((CHILDREN, 3), np.int64),
            *(np.empty(CHILDREN, kind) for kind in ("u4", "u1", "u1", "u8", "u4", "u1")),
        )

    @property
    def over(self) -> bool:
        return self.solution is not None or not len(self.nodes)

    def deepen(self, budget: int) -> None:
        """Depth first, for about so many nodes."""
        self.nodes = self._advance(self.nodes, budget)

    def widen(self) -> None:
        """Replace every node by its children."""
        batches = np.split(self.nodes, range(BATCH, len(self.nodes), BATCH))
        self.nodes = np.concatenate([self._advance(batch, 1) for batch in batches])

    def _advance(self, nodes: Bytes, budget: int) -> Bytes:
        stack = np.empty((len(nodes) + CHILDREN * (WIDTH - PATH), WIDTH), np.uint8)
        stack[: len(nodes)] = nodes
        top, expanded, solved = _descend(*self._tables, self._batch, stack, len(nodes), budget)
        self.expanded += expanded
        if solved >= 0:
            path = stack[solved, PATH : PATH + stack[solved, MADE]]
            back = INVERSE[path[path >= FROM_THE_BACK][::-1] - FROM_THE_BACK]
            self.solution = [*path[path < FROM_THE_BACK].tolist(), *back.tolist()]
        return stack[:top]


@cache
def _rules(metric: Metric) -> Rules:
    following, choices = successors(metric), np.zeros((19, 8, 19), np.uint8)
    axes = np.arange(18) // 3 % 3
    for last, barred in np.ndindex(19, 8):
        is_open = barred >> axes & 1 == 0
        turns = np.flatnonzero((following[last] != NO_TURN) & is_open)
        choices[last, barred, : 1 + len(turns)] = len(turns), *turns
    slots, facelets = inverted(*EVERY_PAIR)
    return Rules(following, choices, DESTINATION, np.concatenate([slots, facelets]))


@kernel
def _descend(
    rules: Rules,
    moves: Coordinates,
    table: Pruning,
    near: Perimeter,
    batch: Batch,
    stack: Bytes,
    top: int,
    budget: int,
) -> tuple[int, int, int]:
    """The new top, the nodes expanded, and where on the stack a solved node is, or -1."""
    expanded = 0
    while top and expanded < budget:
        parents = min(top, BATCH)
        top, expanded = top - parents, expanded + parents
        count = _propose(rules, moves, batch, stack[top : top + parents])
        count = _sift(moves, table, batch, batch.parents, count, 1)
        _make(rules, moves, batch, count)
        for k in range(_sift(moves, table, batch, batch.children, count, 0)):
            child = batch.children[batch.owner[k]]
            if not child[LEFT] and _is_solved(child):
                _copy(child, stack[top])
                return top, expanded, top
            if child[LEFT] and perimeter.allows(near, child, child[LEFT]):
                top += _push(rules, child, batch.tight[k], stack[top])
    return top, expanded, -1


@inlined
def _propose(rules: Rules, moves: Coordinates, batch: Batch, parents: Bytes) -> int:
    count = 0
    for owner in range(len(parents)):
        parent = batch.parents[owner]
        _copy(parents[owner], parent)
        _look(moves.weights[0], parent, batch.words[owner])
        choices = rules.choices[parent[NEAR], parent[BARRED]]
        for k in range(choices[0]):
            batch.owner[count + k], batch.turn[count + k] = owner, choices[1 + k]
        count += choices[0]
    return count


@kernel
def _sift(
    moves: Coordinates, table: Pruning, batch: Batch, owners: Bytes, count: int, cost: int
) -> int:
    """Keep the candidates that all three axes allow, and note for which they are tight."""
    for k in range(count):
        batch.tight[k] = 0
    for axis in range(3):
        for k in range(count):
            word, turn = batch.words[batch.owner[k], axis], moves.view_turns[axis, batch.turn[k]]
            way = moves.reduction_after[moves.slice_number[unsigned(word >> SLICE_SHIFT)], turn]
            number, symmetry = way >> CLASS_SHIFT, (way >> SYMMETRY_SHIFT) & 15
            twist = moves.twist_image[symmetry, moves.twist_after[word & 0xFFF, turn]]
            flip = moves.flip_image[symmetry, moves.flip_after[(word >> FLIP_SHIFT) & 0xFFF, turn]]
            batch.entry[k] = (number * FLIPS + (flip ^ way & 0xFFF)) * 4 * ROW + twist
            batch.block[k] = number
        for k in range(count):
            batch.value[k] = table.entries[batch.entry[k] >> unsigned(2)]
        kept = unsigned(0)
        for k in range(count):
            entry, owner = signed(batch.entry[k]), batch.owner[k]
            distance = table.base + ((batch.value[k] >> 2 * (entry & 3)) & 3)
            if distance == table.base:
                distance = table.floor[batch.block[k], entry % (4 * ROW)]
            left = owners[owner, LEFT] - cost
            batch.owner[kept], batch.turn[kept] = owner, batch.turn[k]
            batch.tight[kept] = batch.tight[k] | (distance == left) << axis
            kept += unsigned(distance <= left)
        count = signed(kept)
    return count


@inlined
def _make(rules: Rules, moves: Coordinates, batch: Batch, count: int) -> None:
    """Turn the candidates into children, which become the candidates for the inverse's views."""
    for k in range(count):
        parent, child, turn = batch.parents[batch.owner[k]], batch.children[k], batch.turn[k]
        _copy(parent, child)
        for cubie in range(20):
            child[cubie] = rules.destination[turn, parent[cubie]]
        child[LEFT], child[MADE] = parent[LEFT] - 1, parent[MADE] + 1
        child[NEAR], child[BARRED] = rules.following[parent[NEAR], turn], batch.tight[k]
        child[PATH + parent[MADE]] = turn + FROM_THE_BACK * parent[BACKWARDS]
        _look(moves.weights[1], child, batch.words[k])
        batch.owner[k], batch.turn[k] = k, NO_TURN


@inlined
def _push(rules: Rules, child: Bytes, barred_near: int, node: Bytes) -> bool:
    """Pushes a child, inverted if that leaves fewer turns to try. False if no turn is left."""
    near = rules.choices[child[NEAR], barred_near, 0]
    far = rules.choices[child[FAR], child[BARRED], 0]
    _copy(child, node)
    if near <= far:
        node[BARRED] = barred_near
    else:
        for cubie in range(20):
            node[rules.inverse[0, child[cubie]]] = rules.inverse[1 + cubie, child[cubie]]
        node[NEAR], node[FAR], node[BACKWARDS] = child[FAR], child[NEAR], 1 - child[BACKWARDS]
    return bool(min(near, far))


@inlined
def _look(weights: Words, node: Bytes, words: Words) -> None:
    first = second = third = 0
    for cubie in range(20):
        weight = weights[cubie, node[cubie]]
        first, second, third = first + weight[0], second + weight[1], third + weight[2]
    words[0], words[1], words[2] = first, second, third


@inlined
def _copy(source: Bytes, target: Bytes) -> None:
    source_words, target_words = source.view(np.uint64), target.view(np.uint64)
    for k in range(WIDTH // 8):
        target_words[k] = source_words[k]


@inlined
def _is_solved(node: Bytes) -> bool:
    misplaced = 0
    for cubie in range(20):
        misplaced += node[cubie] != HOME[cubie]
    return misplaced == 0
