"""Patterns, alone or as a run of a wall's cubes."""

import numpy as np

from puzzlebus.messages.pattern import PatternRequest, SolveCells, Solver
from puzzlebus.runtime.work import Context, Data, Done
from puzzlebus_cube.geometry import NO_TURN, TURN_NAMES
from puzzlebus_cube.grips import COLOURS, GRIPS
from puzzlebus_cube.patterns import checker, tables

_TO_NUMBERS = bytes.maketrans(COLOURS.encode(), bytes(range(6)))
_TO_LETTERS = bytes.maketrans(bytes(range(6)), COLOURS.encode())


def _solve(patterns: str, sides: int, solver: Solver) -> list[Data]:
    """`PatternResult`s as plain data: models would cost more than the look-up does."""
    fronts = np.frombuffer(patterns.encode().translate(_TO_NUMBERS), np.uint8).reshape(-1, 9)
    if solver == "optimal":
        grips, turns = tables.shipped(sides).solve(fronts)
    else:
        from puzzlebus_cube.patterns import completion

        grips, turns = completion.solve(fronts)
    backs = checker.replay(fronts, grips, turns, sides).tobytes().translate(_TO_LETTERS).decode()
    results = []
    for start, number, row in zip(
        range(0, len(patterns), 9), grips.tolist(), turns.tolist(), strict=True
    ):
        grip, moves = GRIPS[number], " ".join([TURN_NAMES[t] for t in row if t != NO_TURN])
        results.append(
            {
                "front": patterns[start : start + 9],
                "back": backs[start : start + 9],
                "hold": {"front": grip.front, "up": grip.up},
                "moves": moves,
                "algorithm": f"{grip.rotations} {moves}".strip(),
            }
        )
    return results


def solve_pattern(request: PatternRequest, _: Context) -> Done:
    return Done(_solve(request.pattern, request.sides, request.solver)[0])


def solve_cells(run: SolveCells, _: Context) -> Done:
    cubes = _solve(run.patterns, run.sides, run.solver)
    for number, cube in enumerate(cubes, run.first):
        cube["row"], cube["column"] = number // run.columns + 1, number % run.columns + 1
    return Done({"cubes": cubes}, shown=True)
