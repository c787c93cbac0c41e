"""Sizes as people write them, read into `WIDTHxHEIGHT`."""

import re

from puzzlebus.runtime.problems import Invalid


def _read(value: object, also_between: str, refusal: str) -> tuple[int, int | None]:
    pattern = rf"(\d{{1,18}})(?:\s*(?:[x\xd7*{also_between}]|by)\s*(\d{{1,18}}))?"
    found = re.fullmatch(pattern, str(value).strip().lower())
    if not found:
        raise Invalid(refusal, text=str(value)[:40])
    return int(found[1]), int(found[2]) if found[2] else None


def of_board(longest: int, value: object) -> str:
    """One number alone is a square."""
    width, height = _read(value, ", ", "board-size-form")
    height = width if height is None else height
    if not 2 <= min(width, height) <= max(width, height) <= longest:
        raise Invalid("side-from-two", longest=longest)
    return f"{width}x{height}"


def of_wall(most: int, value: object) -> str:
    """One number alone is a count of cubes, so 1,200 and 1 200 must not be read as two."""
    columns, rows = _read(value, "", "wall-size-form")
    cubes = columns if rows is None else columns * rows
    if cubes == 0:
        raise Invalid("no-cubes")
    if cubes > most:
        raise Invalid("too-many-cubes", cubes=cubes, most=most)
    return str(cubes) if rows is None else f"{columns}x{rows}"


def of_block(longest: int, value: object) -> str:
    columns, rows = _read(value, ", ", "block-size-form")
    if rows is None:
        raise Invalid("block-form")
    if not 1 <= min(columns, rows) <= max(columns, rows) <= longest:
        raise Invalid("side-from-one", longest=longest)
    return f"{columns}x{rows}"


def sides(size: str) -> tuple[int, int]:
    """Of a size that has been read."""
    width, height = size.split("x")
    return int(width), int(height)
