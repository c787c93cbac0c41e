"""Kociemba's two-phase search, which finds ever shorter solutions but proves none.

Phase one makes the twist, the flip and the slice right. Phase two solves the rest with the ten
turns that keep them so. A solution is short when its second phase happens to be, so the search
tries as many short first phases as it can, the shortest first.

Two ideas from Chen Shuang's min2phase give it more of those. It looks at six *views* of the cube:
along each axis, and the inverses of those. And it makes a few *pre-moves* before the scramble,
which then go at the end of the solution.
"""

from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from puzzlebus.cubies import SLOT
from puzzlebus.geometry import NO_TURN, Bytes, merged, undoing
from puzzlebus.messages.cube import Metric
from puzzlebus.runtime.kernels import inlined, kernel, signed, unsigned
from puzzlebus_cube.whole import coordinates, meeting, phase_two, positions
from puzzlebus_cube.whole.coordinates import (
    AXES,
    CLASS_SHIFT,
    FLIP_SHIFT,
    FLIPS,
    SLICE_SHIFT,
    SYMMETRY_SHIFT,
    Coordinates,
    Shorts,
    Words,
)
from puzzlebus_cube.whole.phase_two import FOURS, PhaseTwo
from puzzlebus_cube.whole.positions import CUBIES, DESTINATION
from puzzlebus_cube.whole.pruning import ROW, UNSEEN, Pruning

LONGEST_SECOND = {"htm": 11, "qtm": 19}
"""Trying other first phases is quicker than searching for a longer second one."""
SHORTEST_FIRST = {"htm": 8, "qtm": 9}
"""Few first phases are shorter, so pre-moves are made only if they leave so many turns."""
MOST_PRE_MOVES, MOST_TURNS = 4, 48

# All that a paused search needs is one array of numbers. It has these, then the path and the stack.
LENGTH, PRE_MOVES, START, TOP, NODES, SECOND, PATH = range(7)
STACK = PATH + MOST_TURNS
MEMORY = STACK + 18 * 20

_ONES = np.array([number.bit_count() for number in range(256)], np.int64)
_SECOND_TURNS = phase_two.TURNS


class Rules(NamedTuple):
    following: Bytes
    choices: Bytes
    """[last]: how many turns may follow it, and then those."""
    slice_after: Shorts
    solved_slice: int


class Scratch(NamedTuple):
    positions: Bytes
    """[level]: the cube after so many turns of the path. They are worked out only when needed."""
    entries: Words
    turns: Bytes
    stack: Words
    """Of phase two."""
    path: Bytes


class Starts(NamedTuple):
    """Every view with every sequence of so many pre-moves, the view changing fastest."""

    positions: Bytes
    pre_moves: Bytes


@cache
def _rules(metric: Metric) -> Rules:
    following, choices = positions.successors(metric), np.zeros((19, 19), np.uint8)
    for last, row in enumerate(following):
        turns = np.flatnonzero(row != NO_TURN)
        choices[last, : 1 + len(turns)] = len(turns), *turns
    _, classes = coordinates.derive("small")
    return Rules(following, choices, classes.slice_after, classes.solved_slice)


def _rearranged(cubies: Bytes, facelets: Bytes) -> Bytes:
    """Positions, from pairs of a cubie and its facelet in any order."""
    ordered = np.empty_like(facelets)
    np.put_along_axis(ordered, cubies, facelets, axis=-1)
    return ordered


def _inverse(position: Bytes) -> Bytes:
    return _rearranged(*positions.inverted(CUBIES, position))


class TwoPhase:
    def __init__(
        self, position: Bytes, metric: Metric, first: Pruning, second: PhaseTwo, memory: bytes = b""
    ) -> None:
        self._metric = metric
        self._tables = _rules(metric), coordinates.derive("small")[0], first, second
        self.memory = (
            np.frombuffer(memory, np.int64).copy() if memory else np.zeros(MEMORY, np.int64)
        )
        turned = [_rearranged(*positions.conjugated(CUBIES, position, axis)) for axis in AXES]
        self._inverse_views = [*map(_inverse, turned), *turned]
        self._starts: dict[int, Starts] = {}
        self._scratch = Scratch(
            np.empty((MOST_TURNS, 20), np.uint8),
            np.empty(19, np.int64),
            np.empty(19, np.uint8),
            np.empty(10 * MOST_TURNS, np.int64),
            np.empty(MOST_TURNS, np.uint8),
        )

    @property
    def nodes(self) -> int:
        return int(self.memory[NODES])

    @property
    def length(self) -> int:
        """Of the first phases that are being tried, with their pre-moves."""
        return int(self.memory[LENGTH])

    def shorter_than(self, bound: int, until: int) -> list[int] | None:
        """The next such solution, unless the count of nodes reaches `until` first."""
        memory, metric = self.memory, self._metric
        longest = bound - (2 if metric == "qtm" else 1)  # In quarter turns all have one parity.
        while self.nodes < until and self.length <= longest:
            pre_moves = int(memory[PRE_MOVES])
            starts, depth = self._starting(pre_moves), self.length - pre_moves
            room = min(longest - self.length, LONGEST_SECOND[metric])
            if _search(*self._tables, self._scratch, memory, starts.positions, depth, room, until):
                return self._solution(starts, depth)
            if memory[START] == len(starts.positions) and not memory[TOP]:
                has_more = pre_moves < MOST_PRE_MOVES and depth > SHORTEST_FIRST[metric]
                memory[START], memory[PRE_MOVES] = 0, pre_moves + 1 if has_more else 0
                memory[LENGTH] += not has_more
        return None

    def _starting(self, pre_moves: int) -> Starts:
        """A turn before a cube's scramble is the opposite turn after its inverse."""
        if pre_moves not in self._starts:
            levels = [
                next(islice(meeting.levels(view, self._metric), pre_moves, None))
                for view in self._inverse_views
            ]
            turns = levels[0].turns
            # A turn of phase two would leave the first phases as they are.
            useful = ~np.isin(turns[:, -1:], _SECOND_TURNS).any(axis=1)
            views = np.stack([level.positions[useful] for level in levels], axis=1)
            self._starts[pre_moves] = Starts(_inverse(views.reshape(-1, 20)), turns[useful])
        return self._starts[pre_moves]

    def _solution(self, starts: Starts, depth: int) -> list[int]:
        sequence, view = divmod(int(self.memory[START]) - 1, 6)
        first = self.memory[PATH + 1 : PATH + 1 + depth].tolist()
        second = self._scratch.path[1 : 1 + self.memory[SECOND]].tolist()
        turns = [*first, *second, *undoing(starts.pre_moves[sequence].tolist())]
        as_held = np.argsort(AXES[view % 3].turns)[undoing(turns) if view >= 3 else turns]
        return positions.in_metric(merged(as_held.tolist()), self._metric)


@inlined
def _node(
    twist: int, flip: int, slice_: int, distance: int, level: int, turn: int, last: int
) -> int:
    """Of phase one. `last` differs from `turn` where two quarter turns have made a half turn."""
    packed = signed(twist) | signed(flip) << 12 | signed(slice_) << 24 | distance << 36
    return packed | level << 42 | signed(turn) << 48 | signed(last) << 54


@kernel
def _search(
    rules: Rules,
    moves: Coordinates,
    first: Pruning,
    second: PhaseTwo,
    scratch: Scratch,
    memory: Words,
    starts: Bytes,
    depth: int,
    room: int,
    until: int,
) -> bool:
    """Tries first phases of `depth` turns. True as soon as one has a second of at most `room`."""
    top, stack, path = memory[TOP], memory[STACK:], memory[PATH:]
    known, is_found = -1, False  # The positions are right up to the level `known`.
    while memory[NODES] < until and not is_found and (top or memory[START] < len(starts)):
        memory[NODES] += 1
        if not top:
            stack[0] = _root(rules, moves, first, starts[memory[START]])
            memory[START] += 1
            top, known = signed(stack[0] >> 36 & 63 <= depth), -1
            continue
        top -= 1
        node = stack[top]
        level = node >> 42 & 63
        path[level], known = node >> 48 & 63, min(known, level - 1)
        if level < depth:
            top = _expand(rules, moves, first, scratch, stack, top, node, depth - level - 1)
        else:
            _follow(scratch.positions, starts[memory[START] - 1], path, known, depth)
            known, is_found = depth, _finish(second, scratch, memory, depth, room)
    memory[TOP] = top
    return is_found


@inlined
def _entry(
    moves: Coordinates, twist: int, flip: int, slice_: int, turn: int
) -> tuple[int, int, int]:
    """After the turn: the place in the pruning table, and the class and twist that give its floor."""
    way = moves.reduction_after[slice_, turn]
    number, symmetry = unsigned(way >> CLASS_SHIFT), unsigned(way >> SYMMETRY_SHIFT & 15)
    twist = moves.twist_image[symmetry, moves.twist_after[twist, turn]]
    flip = moves.flip_image[symmetry, moves.flip_after[flip, turn]] ^ way & 0xFFF
    return (signed(number) * FLIPS + flip) * 4 * ROW + twist, number, twist


@inlined
def _value(first: Pruning, entry: int) -> int:
    return signed(first.entries[unsigned(entry >> 2)]) >> 2 * (entry & 3) & 3


@kernel
def _root(rules: Rules, moves: Coordinates, first: Pruning, position: Bytes) -> int:
    """The table has distances modulo 3, so this one is counted by walking to the goal."""
    word = 0
    for cubie in range(20):
        word += moves.weights[0, cubie, position[cubie], 0]
    twist, flip = word & 0xFFF, word >> FLIP_SHIFT & 0xFFF
    slice_ = signed(moves.slice_number[word >> SLICE_SHIFT])
    node = _node(twist, flip, slice_, 0, 0, NO_TURN, NO_TURN)
    value, distance = _value(first, _entry(moves, twist, flip, slice_, NO_TURN)[0]), 0
    if value == UNSEEN:
        return node | first.base + 1 << 36
    while twist or flip or slice_ != rules.solved_slice:
        value, distance, k = (value + 2) % 3, distance + 1, 1
        while (
            _value(first, _entry(moves, twist, flip, slice_, rules.choices[NO_TURN, k])[0]) != value
        ):
            k += 1
        turn = rules.choices[NO_TURN, k]
        twist, flip = signed(moves.twist_after[twist, turn]), signed(moves.flip_after[flip, turn])
        slice_ = signed(rules.slice_after[slice_, turn])
    return node | distance << 36


@inlined
def _expand(
    rules: Rules,
    moves: Coordinates,
    first: Pruning,
    scratch: Scratch,
    stack: Words,
    top: int,
    node: int,
    left: int,
) -> int:
    """Pushes the children that can end phase one in `left` more turns. Returns the new top."""
    twist, flip, slice_ = (
        unsigned(node & 0xFFF),
        unsigned(node >> 12 & 0xFFF),
        unsigned(node >> 24 & 0xFFF),
    )
    own, last, count = node >> 36 & 63, unsigned(node >> 54), unsigned(0)
    # The floor is in the processor's cache, and spares most look-ups in the large table.
    for k in range(rules.choices[last, 0]):
        turn = rules.choices[last, k + 1]
        entry, number, image = _entry(moves, twist, flip, slice_, turn)
        scratch.entries[count], scratch.turns[count] = entry, turn
        count += unsigned(first.floor[number, image] <= left)
    for k in range(signed(count)):
        scratch.entries[k] = _value(first, scratch.entries[k])
    for k in range(signed(count)):
        value, turn = scratch.entries[k], scratch.turns[k]
        distance = first.base + 1 if value == UNSEEN else own - 1 + (value + 64 - own) % 3
        after = (
            moves.twist_after[twist, turn],
            moves.flip_after[flip, turn],
            rules.slice_after[slice_, turn],
        )
        level, following = (node >> 42 & 63) + 1, rules.following[last, turn]
        stack[unsigned(top)] = _node(after[0], after[1], after[2], distance, level, turn, following)
        # A few more turns after the goal could only be turns of phase two.
        top += (distance <= left) & ((distance > 0) | (left == 0) | (left > 4))
    return top


@inlined
def _follow(levels: Bytes, start: Bytes, path: Words, known: int, depth: int) -> None:
    for level in range(known + 1, depth + 1):
        before, turn = levels[level - 1] if level else start, unsigned(path[level])
        for cubie in range(20):
            levels[level, cubie] = DESTINATION[turn, before[cubie]]


@inlined
def _permutation(position: Bytes, first: int, size: int) -> int:
    number, free = 0, 0xFF
    for cubie in range(size):
        bit = 1 << signed(SLOT[position[first + cubie]]) - first
        number, free = number * (size - cubie) + _ONES[unsigned(free & bit - 1)], free ^ bit
    return number


@inlined
def _finish(second: PhaseTwo, scratch: Scratch, memory: Words, depth: int, room: int) -> bool:
    """Looks for the shortest second phase. The corners alone rule most out."""
    position = scratch.positions[depth]
    corners, middle = _permutation(position, 0, 8), _permutation(position, 16, 4)
    least = signed(second.corner_distance[corners, middle])
    if least > room:
        return False
    edges = _permutation(position, 8, 8)
    least = max(least, signed(second.edge_distance[edges, second.outline[corners]]))
    root = (edges << 16 | corners) * FOURS + middle << 18 | memory[PATH + depth]
    while least <= room and not _second_phase(second, scratch, memory, root, least):
        least += 1
    return least <= room


@kernel
def _second_phase(second: PhaseTwo, scratch: Scratch, memory: Words, root: int, bound: int) -> bool:
    """A node has, from its lowest bit: its turn, its level, its cost so far, and the position."""
    stack, top = scratch.stack, 1
    stack[0] = root
    while top:
        top -= 1
        node = stack[top]
        last, level, spent = node & 63, node >> 6 & 63, node >> 12 & 63
        both, middle = (node >> 18) // FOURS, unsigned((node >> 18) % FOURS)
        corners, edges = unsigned(both & 0xFFFF), unsigned(both >> 16)
        scratch.path[level] = last
        memory[NODES] += 1
        if not node >> 18:
            memory[SECOND] = level
            return True
        for k in range(len(_SECOND_TURNS)):
            turn, cost = signed(_SECOND_TURNS[k]), spent + second.costs[k]
            # Opposite faces commute, so within this phase one order will do.
            if turn // 3 == last // 3 or (level and turn // 3 + 3 == last // 3):
                continue
            new_corners, new_middle = (
                second.corners_after[corners, k],
                second.middle_after[middle, k],
            )
            if cost + second.corner_distance[new_corners, new_middle] > bound:
                continue
            new_edges = second.edges_after[edges, k]
            if cost + second.edge_distance[new_edges, second.outline[new_corners]] <= bound:
                after = (signed(new_edges) << 16 | new_corners) * FOURS + new_middle
                stack[top] = after << 18 | cost << 12 | level + 1 << 6 | turn
                top += 1
    return False
