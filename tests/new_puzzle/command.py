"""Step 4."""

from puzzlebus.messages.queens import QueensRequest

from puzzlebus.cli import flags


@flags.for_request(QueensRequest)
def queens(order: flags.Order[QueensRequest]) -> None:
    """Count the ways to place the queens."""
    answer = order.run(order.request())
    if not order.as_json:
        print(answer["count"])
