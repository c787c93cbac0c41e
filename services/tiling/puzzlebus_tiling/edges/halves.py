"""Cards on which a head must meet a tail: `A` meets `a`, `1a` meets `1b`, and `+1` meets `-1`.

Such a puzzle has no rim. A picture's two halves are numbered 2n + 1 and 2n + 2, so 0 is unused.
"""

import re
from collections.abc import Callable

Half = tuple[str, bool]
"""A picture, and whether this is its second half."""


def _by_case(name: str) -> Half | None:
    return (name.lower(), name.islower()) if name.isalpha() else None


def _by_suffix(name: str) -> Half | None:
    found = re.fullmatch(r"(\d+|.+[-_])([abht]|head|tail|top|bottom)", name.lower())
    return (found[1], found[2] in ("b", "t", "tail", "bottom")) if found else None


def _by_sign(name: str) -> Half | None:
    found = re.fullmatch(r"([-+]?)(?!0$)(\w+)|(\w+)([-+])", name)
    return (found[2] or found[3], "-" in (found[1], found[4])) if found else None


_FORMS: tuple[Callable[[str], Half | None], ...] = _by_suffix, _by_case, _by_sign


def paired(used: set[str], is_certain: bool) -> list[str] | None:
    """Each number's name, if all are written as halves. Unless that is certain, most must have partners."""
    for form in _FORMS:
        names = {form(name): name for name in used}
        pictures = sorted({half[0] for half in names if half})
        if None not in names and len(names) == len(used) > (1 if is_certain else 1.5) * len(
            pictures
        ):
            return [
                "",
                *(names.get((each, second), "") for each in pictures for second in (False, True)),
            ]
    return None


def other_half(colour: int) -> int:
    return colour + 1 if colour % 2 else colour - 1
