from typing import Annotated

import typer

from puzzlebus.cli import flags, terminal
from puzzlebus.cli.flags import Order
from puzzlebus.colours import NAMES
from puzzlebus.messages import PatternRequest


@flags.of(PatternRequest)
def pattern(
    order: Order[PatternRequest],
    pattern: Annotated[
        list[str], typer.Argument(metavar="PATTERN", help="Nine of W Y O R G B, row by row.")
    ],
) -> None:
    """The grip and the moves that put one pattern on a solved cube."""
    cube = order.run(order.request(pattern=pattern))
    if order.as_json:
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
