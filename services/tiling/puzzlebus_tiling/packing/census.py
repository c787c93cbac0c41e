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


class Census(NamedTuple):
    sets: Ints
    """[set, kind]: how many copies."""
    counts: Ints
    last: Ints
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
        cells = np.bitwise_count(rows[:, 0] & ~(rows[:, 0] + 1))
        ordered = rows.take(cells.argsort(kind="stable"), axis=0)
        for cell, run in enumerate(np.split(ordered, np.bincount(cells).cumsum()[:-1])):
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
        states, (here,) = (
            _distinct(waiting.take(cell)[:, 0]),
            np.nonzero(cover.covered[:, 0] == cell),
        )
        if (steps := steps + len(states) * len(here)) > MAX_STEPS or context.stopped:
            return None
        state, placement = np.nonzero(states[:, None] & masks[here] == 0)
        graph.append(_Edges(states[state], here[placement], states[state] | masks[here[placement]]))
        waiting.add(graph[-1].target[:, None])
    return graph


def _distinct(states: Ints) -> Ints:
    ordered = np.sort(states)
    return ordered.compress(np.diff(ordered, prepend=-1) != 0)


def _alive(graph: list[_Edges]) -> list[_Edges]:
    live, kept = np.array([(1 << len(graph)) - 1]), []
    for edges in reversed(graph):
        leads_on = live[live.searchsorted(edges.target)] == edges.target
        kept.append(_Edges(*(column[leads_on] for column in edges)))
        live = _distinct(np.append(live, kept[-1].source))
    return kept[::-1]


def _tally(cover: Cover, graph: list[_Edges], widths: Ints, context: Context) -> Census | None:
    shifts, fields = np.cumsum(widths) - widths, (1 << widths) - 1
    waiting, history = _Waiting(len(graph), [0, 0, 1, 0, 0]), list[Ints]()
    merged = made = 0
    for cell in range(len(graph) + 1):
        tallies = _merge(waiting.take(cell))
        state, used, ways = tallies[:, :3].T
        numbers, merged = np.arange(merged, merged + len(tallies)), merged + len(tallies)
        history.append(tallies[:, 3:].astype(np.int32))
        if cell < len(graph):
            edges = graph[cell]
            starts = np.flatnonzero(np.diff(edges.source, prepend=-1))
            bounds = np.append(starts, [len(edges.source)] * 2)
            source = edges.source[starts].searchsorted(state)
            end, fan = bounds[source + 1], np.diff(bounds)[source]
            if (made := made + fan.sum()) > MAX_TALLIES or context.stopped:
                return None
            tally = np.repeat(np.arange(len(tallies)), fan)
            edge = np.arange(len(tally)) + np.repeat(end - np.cumsum(fan), fan)
            kind = cover.kind[edges.placement[edge]]
            spare = used[tally] >> shifts[kind] & fields[kind] < cover.counts[kind]
            tally, edge, kind = tally[spare], edge[spare], kind[spare]
            after = edges.target[edge], used[tally] + (1 << shifts[kind]), ways[tally]
            waiting.add(np.column_stack([*after, numbers[tally], edges.placement[edge]]))
    return Census(
        used[:, None] >> shifts & fields, ways % COUNTLESS, numbers, np.concatenate(history)
    )


def _merge(tallies: Ints) -> Ints:
    """Add up the ways of tallies with the same state and pieces."""
    # One key sorts faster than two. Where keys collide, some tallies merely stay apart for now.
    tallies = tallies.take(np.argsort(tallies[:, 0] * 0x2545F4914F6CDD1D + tallies[:, 1]), axis=0)
    starts = np.flatnonzero(np.diff(tallies[:, 0], prepend=-1) | np.diff(tallies[:, 1], prepend=-1))
    merged = tallies.take(starts, axis=0)
    fits = np.add.reduceat(tallies[:, 2].astype(float), starts) < COUNTLESS
    merged[:, 2] = np.where(fits, np.add.reduceat(tallies[:, 2], starts), COUNTLESS)
    return merged
