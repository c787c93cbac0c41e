from collections.abc import Sequence


def spiral(rows: Sequence[Sequence[int]]) -> list[int]:
    """A grid's entries, clockwise from the top left and inwards."""
    entries: list[int] = []
    while rows:
        entries += rows[0]
        rows = list(zip(*rows[1:], strict=True))[::-1]  # The rest, turned anticlockwise.
    return entries
