"""Every piece set that fills a board, with its number of solutions, from one search.

Filling the first empty cell each time, many partial tilings leave the same cells filled. Those
*states* and the placements between them make a small graph, whatever pieces were used. The states
that lead to no full board are dropped. Then *tallies* flow through the rest: a state, the pieces
used (a field of bits for each kind), and the number of ways.
"""

from typing import NamedTuple

import numpy as np

from puzzlebus.runtime.work import Context
from puzzlebus_tiling.packing.cover import Cover, Ints

MAX_CELLS, MAX_STEPS, MAX_TALLIES = 62, 40_000_000, 8_000_000
COUNTLESS = 2**62
"""Ways stay at this once they reach it, and are reported as 0: unknown."""
STATE, USED, WAYS, BEFORE, PLACEMENT = range(5)
"""A tally's columns. The last two are its history."""


class Census(NamedTuple):
    sets: Ints
    """[set, kind]: how many copies."""
    counts: Ints
    last: Ints
    """[set]: its tally on the full board."""
    history: Ints
    """[tally]: the tally before it on one of its ways, and the placement between them."""

    def tiling(self, number: int) -> list[int]:
        tally, placements = self.last[number], []
        while tally:
            tally, placement = self.history[tally].tolist()
            placements.append(placement)
        return placements


class _Edges(NamedTuple):
    source: Ints
    placement: Ints
    target: Ints


class _Waiting:
    """Rows that start with a state, by that state's first empty cell."""

    def __init__(self, cells: int, first: list[int]) -> None:
        self._rows = [[np.empty((0, len(first)), np.int64)] for _ in range(cells + 1)]
        self.add(np.array([first]))

    def add(self, rows: Ints) -> None:
        states = rows[:, STATE]
        first_empty = np.bitwise_count(states & ~(states + 1))  # The ones below the lowest zero.
        ordered = rows.take(first_empty.argsort(kind="stable"), axis=0)
        ends = np.bincount(first_empty).cumsum()
        for cell, run in enumerate(np.split(ordered, ends[:-1])):
            if len(run):
                self._rows[cell].append(run)

    def take(self, cell: int) -> Ints:
        rows, self._rows[cell] = self._rows[cell], []
        return np.concatenate(rows)


def take(cover: Cover, context: Context) -> Census | None:
    """None if the board is too large for a census, or the job is stopped."""
    widths = np.array([int(count).bit_length() for count in cover.counts])
    if len(cover.cells) > MAX_CELLS or widths.sum() > 62:
        return None
    graph = _graph(cover, context)
    return None if graph is None else _tally(cover, _alive(graph), widths, context)


def _graph(cover: Cover, context: Context) -> list[_Edges] | None:
    """For each cell, the edges that fill it, in order of their source."""
    cells = len(cover.cells)
    masks = np.where(cover.covered < cells, 1 << cover.covered, 0).sum(axis=1)
    waiting, graph, steps = _Waiting(cells, [0]), [], 0
    for cell in range(cells):
        states = _distinct(waiting.take(cell)[:, STATE])
        starting_here = np.flatnonzero(cover.covered[:, 0] == cell)
        steps += len(states) * len(starting_here)
        if steps > MAX_STEPS or context.stopped:
            return None
        row, column = np.nonzero(states[:, None] & masks[starting_here] == 0)
        source, placement = states[row], starting_here[column]
        target = source | masks[placement]
        graph.append(_Edges(source, placement, target))
        waiting.add(target[:, None])
    return graph


def _distinct(states: Ints) -> Ints:
    ordered = np.sort(states)
    return ordered.compress(np.diff(ordered, prepend=-1) != 0)


def _alive(graph: list[_Edges]) -> list[_Edges]:
    """Only the edges that lead on to the full board."""
    full = (1 << len(graph)) - 1
    live, kept = np.array([full]), []
    for edges in reversed(graph):
        leads_on = live[live.searchsorted(edges.target)] == edges.target
        kept.append(_Edges(*(column[leads_on] for column in edges)))
        live = _distinct(np.append(live, kept[-1].source))
    return kept[::-1]


def _tally(cover: Cover, graph: list[_Edges], widths: Ints, context: Context) -> Census | None:
    shifts, fields = np.cumsum(widths) - widths, (1 << widths) - 1
    waiting = _Waiting(len(graph), [0, 0, 1, 0, 0])  # There is one way to the empty board.
    history: list[Ints] = []
    numbered = made = 0
    for cell, edges in enumerate(graph):
        tallies = _merge(waiting.take(cell))
        history.append(tallies[:, BEFORE:].astype(np.int32))
        state, used, ways = tallies[:, :BEFORE].T
        first_edges, fans = _leaving(edges, state)
        made += fans.sum()
        if made > MAX_TALLIES or context.stopped:
            return None
        tally, edge = _unrolled(first_edges, fans)
        kind = cover.kind[edges.placement[edge]]
        copies_used = used[tally] >> shifts[kind] & fields[kind]
        spare = copies_used < cover.counts[kind]
        tally, edge, kind = tally[spare], edge[spare], kind[spare]
        after = edges.target[edge], used[tally] + (1 << shifts[kind]), ways[tally]
        waiting.add(np.column_stack([*after, numbered + tally, edges.placement[edge]]))
        numbered += len(tallies)
    full = _merge(waiting.take(len(graph)))
    return Census(
        sets=full[:, USED, None] >> shifts & fields,
        counts=full[:, WAYS] % COUNTLESS,
        last=numbered + np.arange(len(full)),
        history=np.concatenate([*history, full[:, BEFORE:].astype(np.int32)]),
    )


def _leaving(edges: _Edges, states: Ints) -> tuple[Ints, Ints]:
    """For each state, the first edge that leaves it, and how many do."""
    starts = np.flatnonzero(np.diff(edges.source, prepend=-1))
    # An empty run comes last, for the first state of a board that nothing fills.
    bounds = np.append(starts, [len(edges.source)] * 2)
    run = edges.source[starts].searchsorted(states)
    return bounds[run], np.diff(bounds)[run]


def _merge(tallies: Ints) -> Ints:
    """Add up the ways of tallies with the same state and pieces."""
    # One key sorts faster than two. Where keys collide, some tallies merely stay apart for now.
    keys = tallies[:, STATE] * 0x2545F4914F6CDD1D + tallies[:, USED]
    tallies = tallies.take(np.argsort(keys), axis=0)
    state, used, ways = tallies[:, :BEFORE].T
    starts = np.flatnonzero(np.diff(state, prepend=-1) | np.diff(used, prepend=-1))
    merged = tallies.take(starts, axis=0)
    fits = np.add.reduceat(ways.astype(float), starts) < COUNTLESS  # Floats do not wrap round.
    merged[:, WAYS] = np.where(fits, np.add.reduceat(ways, starts), COUNTLESS)
    return merged


def _unrolled(firsts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Runs of consecutive numbers, laid end to end: each number's run, and the number."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    offsets = np.cumsum(lengths) - lengths
    return run, np.arange(len(run)) + np.repeat(firsts - offsets, lengths)
