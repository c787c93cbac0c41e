"""Patterns that the tables have: one side, or two in mirror image, from a solved cube."""

from puzzlebus.messages.pattern import SolveCells, Solver
from puzzlebus.runtime.work import Context, Data, Done
from puzzlebus_cube.geometry import NO_TURN, TURN_NAMES
from puzzlebus_cube.grips import GRIPS, numbers, spell
from puzzlebus_cube.patterns import checker, tables


def solve(patterns: str, sides: int, solver: Solver) -> list[Data]:
    """`PatternResult`s as plain data: models would cost more than the look-up does."""
    fronts = numbers(patterns).reshape(-1, 9)
    if solver == "optimal":
        grips, turns = tables.shipped(sides).solve(fronts)
    else:
        from puzzlebus_cube.patterns import completion

        grips, turns = completion.solve(fronts)
    backs = spell(checker.replay(fronts, grips, turns, sides))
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


def solve_cells(run: SolveCells, _: Context) -> Done:
    cubes = solve(run.patterns, run.sides, run.solver)
    for number, cube in enumerate(cubes, run.first):
        cube["row"], cube["column"] = number // run.columns + 1, number % run.columns + 1
    return Done({"cubes": cubes}, shown=True)
