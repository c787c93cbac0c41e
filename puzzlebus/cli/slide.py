import random
import re
from typing import Annotated

import typer

from puzzlebus.cli import options, running, terminal
from puzzlebus.messages import SlideRequest, SlideShuffleRequest
from puzzlebus.messages.sliding import GOALS, Rows
from puzzlebus.runtime.work import Data

Goal = Annotated[
    str | None,
    typer.Option(
        metavar="FILE",
        help=f"Another board, or one of: {', '.join(GOALS)} (the first is the default).",
    ),
]


def _with_boards(flags: Data) -> Data:
    """A board may stand on the command line in place of its file."""
    fields = options.given(flags, "file")
    for name, given in (("input", flags.get("file")), ("goal", flags["goal"])):
        if given is not None:
            typed = given.lower() in GOALS or re.fullmatch(r"[\d\s,;/_.\[\]()]{7,}", given)
            fields[name] = given if typed else options.read_text(given)
    return fields


def slide(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Rows of numbers, with 0, _ or . for the blank.")
    ],
    goal: Goal = None,
    optimal: options.Optimal = False,
    algorithm: Annotated[
        str | None, typer.Option(metavar="auto|astar|ida", help="Default: auto.")
    ] = None,
    heuristic: Annotated[
        str | None,
        typer.Option(metavar="misplaced|manhattan|linear-conflicts", help="Use A*, with this."),
    ] = None,
    memory: Annotated[
        int | None, typer.Option(metavar="MB", help="A*'s limit. Default: 256.")
    ] = None,
    steps: Annotated[
        bool, typer.Option("--steps", help="Print every board, with its g, h and f.")
    ] = False,
    seconds: options.Seconds = None,
    server: options.Server = None,
    as_json: options.Json = False,
    label: options.Label = None,
) -> None:
    """Solve a sliding-tile puzzle, from 2x2 to 16x16."""
    answer = running.run(SlideRequest.parse(_with_boards(locals())), server, as_json)
    if as_json:
        return
    for tile, step in zip([None, *answer["tiles"]], answer["steps"] or [], strict=False):
        move = f"Slide {tile}" if tile else "Start"
        print("{move}: g = {g}, h = {h}, f = {f}".format(move=move, **step))
        print(_drawn(step["board"], tile), end="\n\n")
    if not answer["tiles"]:
        return print("The board is already solved.")
    print("Slide", *answer["tiles"])
    print(f"{terminal.counted(answer['length'], 'move')}, {terminal.proof(answer)}.")
    if effort := {"astar": "A* expanded", "ida": "IDA* generated"}.get(answer["algorithm"]):
        print(f"{effort} {terminal.counted(answer['nodes'], 'node')}.")


def shuffle(
    size: Annotated[str, typer.Argument(metavar="WIDTHxHEIGHT")],
    goal: Goal = None,
    moves: Annotated[
        int | None, typer.Option(metavar="N", help="Only so many random moves from the goal.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same board.")
    ] = None,
    server: options.Server = None,
    as_json: options.Json = False,
    label: options.Label = None,
) -> None:
    """Print a solvable sliding-tile board, for `slide`."""
    seed = random.getrandbits(60) if seed is None else seed
    answer = running.run(SlideShuffleRequest.parse(_with_boards(locals())), server, as_json)
    if not as_json:
        print(_drawn(answer["board"]))


def _drawn(rows: Rows, moved: int | None = None) -> str:
    width = len(str(max(map(max, rows))))

    def square(tile: int) -> str:
        text = f"{tile or '_':>{width}}"
        return terminal.painted(text, "#ffd500") if tile == moved else text

    return "\n".join(" ".join(map(square, row)) for row in rows)
