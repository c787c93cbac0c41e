from typing import Annotated

import typer

from puzzlebus.cli import flags, terminal
from puzzlebus.cli.flags import Order
from puzzlebus.cli.text_files import typed_or_read
from puzzlebus.colours import NAMES
from puzzlebus.messages.pattern import PatternRequest


@flags.for_request(PatternRequest)
def pattern(
    order: Order[PatternRequest],
    pattern: Annotated[
        list[str], typer.Argument(metavar="PATTERN", help="Nine of W Y O R G B, row by row.")
    ],
    start: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Begin with this cube, not a solved one: a net, 54 letters, or its scramble.",
        ),
    ] = None,
) -> None:
    """The grip and the moves that put one pattern on a cube."""
    if start is not None:
        order.given["start"] = typed_or_read(start)
    cube = order.run(order.request(pattern=pattern))
    if order.as_json:
        return
    terminal.tell_notes(cube)
    print("Front         Back, seen from behind")
    for row in (slice(0, 3), slice(3, 6), slice(6, 9)):
        print(terminal.stickers(cube["front"][row]), "   ", terminal.stickers(cube["back"][row]))
    front, up = NAMES[cube["hold"]["front"]], NAMES[cube["hold"]["up"]]
    if start:
        print(f"\nHold your cube with the {front} centre in front and the {up} centre on top.")
    else:
        print(f"\nHold a solved cube with {front} in front and {up} on top.")
    print(
        f"{terminal.counted(len(cube['moves'].split()), 'move')}: {cube['moves'] or 'it is ready'}"
    )
    if "lower_bound" in cube:
        print(f"Time ran out, so this is {terminal.proof(cube)}.")
    elif cube.get("optimal") and (start or "back" in order.given):
        print("No grip has fewer.")
