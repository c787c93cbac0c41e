"""A wall's usual title, and what a title loses in print."""

import unicodedata

from puzzlebus.sentences import Message, message

MOST_NAMED = 3


def of_words(text: str | None) -> str:
    return " ".join((text or "").split())


def notes(title: str) -> list[Message]:
    if title.isascii():
        return []
    from puzzlebus import lettering  # ReportLab is slow to import.

    if not (missing := lettering.printable(title)[1]):
        return []
    names = [f"U+{ord(c):04X} {unicodedata.name(c, '')}".strip() for c in missing[:MOST_NAMED]]
    return [message("title-left-out", "title", characters=names, more=len(missing[MOST_NAMED:]))]
