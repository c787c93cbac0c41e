"""Sizes as people write them, read into `WIDTHxHEIGHT`."""

import re


def _read(value: object, also_between: str, advice: str) -> tuple[int, int | None]:
    pattern = rf"(\d{{1,18}})(?:\s*(?:[x\xd7*{also_between}]|by)\s*(\d{{1,18}}))?"
    found = re.fullmatch(pattern, str(value).strip().lower())
    if not found:
        raise ValueError(f"{str(value)[:40]!r} is not a size; write {advice}")
    return int(found[1]), int(found[2]) if found[2] else None


def of_board(longest: int, value: object) -> str:
    """One number alone is a square."""
    width, height = _read(value, ", ", "width x height, such as 4x4")
    height = width if height is None else height
    if not 2 <= min(width, height) <= max(width, height) <= longest:
        raise ValueError(f"each side must be from 2 to {longest}")
    return f"{width}x{height}"


def of_wall(most: int, value: object) -> str:
    """One number alone is a count of cubes, so 1,200 and 1 200 must not be read as two."""
    columns, rows = _read(value, "", "20x30 (columns by rows) or 600")
    cubes = columns if rows is None else columns * rows
    if cubes == 0:
        raise ValueError("a wall needs at least one cube")
    if cubes > most:
        raise ValueError(f"{cubes:,} cubes is more than the limit of {most:,}")
    return str(cubes) if rows is None else f"{columns}x{rows}"


def of_block(longest: int, value: object) -> str:
    columns, rows = _read(value, ", ", "columns x rows, such as 3x3")
    if rows is None:
        raise ValueError("give its columns and its rows, such as 3x3")
    if not 1 <= min(columns, rows) <= max(columns, rows) <= longest:
        raise ValueError(f"each side must be from 1 to {longest}")
    return f"{columns}x{rows}"


def sides(size: str) -> tuple[int, int]:
    """Of a size that has been read."""
    width, height = size.split("x")
    return int(width), int(height)
