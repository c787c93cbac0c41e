"""Bounds the walk through a file, which could otherwise be made of millions of empty pieces."""

from collections.abc import Iterator

MOST_STEPS = 500_000
"""The largest GIF that is allowed has about half as many blocks."""


def bounded() -> Iterator[int]:
    yield from range(MOST_STEPS)
    raise ValueError("the file has too many pieces")
