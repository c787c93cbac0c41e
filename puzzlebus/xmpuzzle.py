"""A BurrTools file, as it travels: its XML, less what a solver has no use for."""

import re

MAX_UNPACKED = 20_000_000
UNNEEDED = r"<(solutions|assembler|comment)\b[^<>]*(?<!/)>[\s\S]*?(</\1>|$)"
"""Saved solutions are most of a large file. The pages use this pattern too."""


def is_one(text: str) -> bool:
    start = text.lstrip()
    return start.startswith("<?xml") or (start.startswith("<") and "<puzzle" in text)


def essence(text: str) -> str:
    return re.sub(UNNEEDED, "", text).strip()
