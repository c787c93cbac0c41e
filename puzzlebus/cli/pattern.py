from typing import Annotated

import typer

from puzzlebus.cli import options, running, terminal
from puzzlebus.colours import NAMES
from puzzlebus.messages import PatternRequest


def pattern(
    stickers: Annotated[
        list[str], typer.Argument(metavar="PATTERN", help="Nine of W Y O R G B, row by row.")
    ],
    sides: options.Sides = None,
    solver: options.Solver = None,
    server: options.Server = None,
    as_json: options.Json = False,
    label: options.Label = None,
) -> None:
    """The grip and the moves that put one pattern on a solved cube."""
    fields = options.given(locals(), "stickers")
    cube = running.run(PatternRequest.parse({**fields, "pattern": stickers}), server, as_json)
    if as_json:
        return
    print("Front         Back, seen from behind")
    for row in (slice(0, 3), slice(3, 6), slice(6, 9)):
        print(terminal.stickers(cube["front"][row]), "   ", terminal.stickers(cube["back"][row]))
    hold = cube["hold"]
    print(
        f"\nHold a solved cube with {NAMES[hold['front']]} in front and {NAMES[hold['up']]} on top."
    )
    print(
        f"{terminal.counted(len(cube['moves'].split()), 'move')}: {cube['moves'] or 'it is ready'}"
    )
