"""Patterns that the tables have: one side, or two in mirror image, from a solved cube."""

from puzzlebus import schemes
from puzzlebus.geometry import NO_TURN, TURN_NAMES
from puzzlebus.messages.pattern import SolveCells, Solver
from puzzlebus.runtime.work import Context, Data, Done
from puzzlebus_cube.grips import GRIPS, numbers, spell
from puzzlebus_cube.patterns import checker, tables


def solve(patterns: str, sides: int, solver: Solver, scheme: str = schemes.WESTERN) -> list[Data]:
    """`PatternResult`s as plain data: models would cost more than the look-up does."""
    renamed = schemes.from_faces(scheme)
    fronts = numbers(renamed.to_usual(patterns)).reshape(-1, 9)
    if solver == "optimal":
        grips, turns = tables.shipped(sides).solve(fronts)
    else:
        from puzzlebus_cube.patterns import completion

        grips, turns = completion.solve(fronts)
    backs = renamed.from_usual(spell(checker.replay(fronts, grips, turns, sides)))
    holds = [renamed.from_usual(grip.front + grip.up) for grip in GRIPS]
    results = []
    for start, number, row in zip(
        range(0, len(patterns), 9), grips.tolist(), turns.tolist(), strict=True
    ):
        grip, moves = GRIPS[number], " ".join([TURN_NAMES[t] for t in row if t != NO_TURN])
        results.append(
            {
                "front": patterns[start : start + 9],
                "back": backs[start : start + 9],
                "hold": {"front": holds[number][0], "up": holds[number][1]},
                "moves": moves,
                "algorithm": f"{grip.rotations} {moves}".strip(),
            }
        )
    return results


def solve_cells(run: SolveCells, _: Context) -> Done:
    cubes = solve(run.patterns, run.sides, run.solver, run.scheme)
    for index, cube in enumerate(cubes):
        cube["row"], cube["column"] = run.place(index)
    return Done({"cubes": cubes}, shown=True)
