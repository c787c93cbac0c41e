"""Sizes as people write them, read into `WIDTHxHEIGHT`."""

import re

from puzzlebus.runtime.problems import Invalid

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0}
MILLIMETRES |= dict.fromkeys(("in", "inch", "inches", '"', "\u201d"), 25.4)
MILLIMETRES |= dict.fromkeys(("ft", "foot", "feet", "'", "\u2019"), 304.8)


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


def _space(written: str) -> str | None:
    """A length and a height with a unit, as millimetres. A first unit may be left out."""
    length = rf"(\d{{1,9}}(?:[.,]\d{{1,9}})?|\.\d{{1,9}})\s*({'|'.join(MILLIMETRES)})?"
    found = re.fullmatch(rf"{length}\s*(?:[x\xd7*]|by)\s*{length}", written)
    if not (found and found[4]):
        return None
    if re.search(r"[1-9]\d*,\d{3}(?!\d)", written):
        raise Invalid("comma-in-a-length", text=written[:40])
    sides = (found[1], found[2] or found[4]), (found[3], found[4])
    width, height = (float(n.replace(",", ".")) * MILLIMETRES[unit] for n, unit in sides)
    return f"{width:.1f}x{height:.1f}mm".replace(".0", "")


def in_cubes(size: str, cube_mm: float, most: int) -> str:
    """A space as the columns and rows that fit it. Any other size stays as it is."""
    if not size.endswith("mm"):
        return size
    columns, rows = (int(float(side) / cube_mm + 1e-6) for side in size[:-2].split("x"))
    if not columns * rows:
        raise Invalid("space-too-small", size=size, cube_mm=f"{cube_mm:g}")
    return of_wall(most, f"{columns}x{rows}")


def of_wall(most: int, value: object) -> str:
    """One number alone is a count of cubes, so 1,200 and 1 200 must not be read as two."""
    if space := _space(str(value).strip().lower()[:80]):
        return space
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
