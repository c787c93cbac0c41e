"""What a wall's title loses in print."""

import unicodedata

LEFT_OUT = "The printed title leaves out "
MOST_NAMED = 3


def notes(title: str) -> list[str]:
    if title.isascii():
        return []
    from puzzlebus import lettering  # ReportLab is slow to import.

    if not (missing := lettering.printable(title)[1]):
        return []
    names = [f"U+{ord(c):04X} {unicodedata.name(c, '')}".strip() for c in missing[:MOST_NAMED]]
    more = f" and {len(missing) - MOST_NAMED} more" if missing[MOST_NAMED:] else ""
    return [
        f"{LEFT_OUT}{', '.join(names)}{more}, which no font on this computer has. "
        "Install the Noto fonts, or change the title."
    ]
