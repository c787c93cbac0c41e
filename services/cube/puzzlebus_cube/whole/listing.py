"""Finds the cube on each line of a list, as timers export them.

A line may have a number, a time and a penalty before its scramble, and a date after it. Or it is a
spreadsheet's row, with the scramble in one of its cells.
"""

import csv
import re

from puzzlebus_cube.whole import reading

_TIME = r"\(?(?:DNF|DNS)?\(?(?:\d+:)*\d+[.,]\d+s?\)?(?:\+2?)?\)?(?:=[\d.:+]+)?(?:\[[^\]]*\])?"
_LABEL = r"(?i:scramble\s*)?#?\d+[.):]?|[A-Z]\d?[.):]|E\d(?=\t)|-"
_BEFORE = re.compile(rf"^(?:(?:{_LABEL})\s+)?(?:(?:{_TIME}|\(?DN[FS]\)?|\+2)(?:\s+|$))*")
_AFTER = re.compile(r"\s(?:@|[\d:]+\.\d\d\b|\(?\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b).*")
_OTHER_PUZZLE = re.compile(r'"(222|444|555|666|777|pyra|mega|skewb|clock|sq1)";')
"""How Twisty Timer marks a row that is not of a 3x3 cube."""
_MOVE = re.compile(r"[URFDLBMESxyzurfdlb]w?[2']{0,2}")


def lines(text: str) -> dict[int, str]:
    """By their numbers. Words above the first cube are a title, or a spreadsheet's header.

    A later line that has no cube is empty.
    """
    found: dict[int, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        line = re.sub(r"^\s*(#(?!\d)|//).*", "", line).strip(" \t,;")
        if line and (_is_like_a_cube(cube := _cube_in(line)) or found):
            found[number] = cube if _is_like_a_cube(cube) else ""
    return found


def _cube_in(line: str) -> str:
    bare = _AFTER.sub("", _BEFORE.sub("", line)).strip()
    if _OTHER_PUZZLE.match(line):
        return ""
    if not reading.is_readable(bare):
        for separator in ";\t,":
            cells = next(csv.reader([line[:10_000]], delimiter=separator))
            # A comment may have a few moves too, so the scramble must be plainly the longest.
            *others, longest = sorted(["", "", *filter(_is_like_a_cube, cells)], key=len)
            if len(cells) > 1 and len(longest) > max(2, 2 * len(others[-1])):
                return longest
    return bare


def _is_like_a_cube(text: str) -> bool:
    """Even with a mistake in it, so that a bad first line is named and not taken for a title."""
    words = text.split()
    are_moves = 2 * sum(bool(_MOVE.fullmatch(word)) for word in words) > len(words)
    are_stickers = len(letters := "".join(words)) > 40 and len(set(letters.upper())) < 9
    is_no_word = len(letters) > 12 or re.search(r"['(\[]", letters)  # BLD and F2L read as moves.
    return are_moves or are_stickers or bool(is_no_word and reading.is_readable(text))


def is_a_list(text: str) -> bool:
    """Whether it is surely meant as several cubes, or as a timer's row."""
    if reading.is_readable(text):
        return False
    found = lines(text)
    readable = sum(map(reading.is_readable, found.values()))
    is_a_row = readable == len(found) == 1 and text.count(";") + text.count("\t") > 2
    return is_a_row or 2 * readable > len(found) > 1
