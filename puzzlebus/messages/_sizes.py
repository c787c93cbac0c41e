import re
from typing import Any

from pydantic import field_validator


def size_up_to(limit: int) -> Any:
    """Checks a model's `size`, and writes it as `WIDTHxHEIGHT`."""

    def width_by_height(size: str) -> str:
        found = re.fullmatch(r"([0-9]{1,9})(?:\s*[x\xd7*, ]\s*([0-9]{1,9}))?", size.strip().lower())
        if not found:
            raise ValueError(f"{size[:30]!r} is no size; write width x height, such as 4x4")
        sides = int(found[1]), int(found[2] or found[1])
        if not 2 <= min(sides) <= max(sides) <= limit:
            raise ValueError(f"each side must be from 2 to {limit}")
        return "{}x{}".format(*sides)

    return field_validator("size")(width_by_height)
