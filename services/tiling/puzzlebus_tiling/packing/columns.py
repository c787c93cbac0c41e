"""A spreadsheet's header, such as `Piece, Count, X, Y`, and the cells that stand under it."""

import csv
import re
from typing import NamedTuple

AXES = ("x", "y", "z")
WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,18})(\.0+)?")
_WORDS = {
    "name": ("name", "piece", "shape", "part", "id"),
    "count": ("count", "copies", "quantity", "qty"),
    "colour": ("colour", "color"),
    "x": ("x", "column", "col"),
    "y": ("y", "row"),
    "z": ("z", "layer", "level", "height"),
}
"""What a header may call each column. Of two, the earlier word wins."""
_X, _Y = (re.compile(rf"(?i)\b({'|'.join(_WORDS[axis])})\b") for axis in "xy")
_COMMENT_SIGN = re.compile(r"(#+|//) *(?=\w)")


class Header(NamedTuple):
    separator: str
    words: list[str]
    places: dict[str, int]
    is_a_comment: bool

    @property
    def has_only_axes(self) -> bool:
        return len(self.words) == len(self.places.keys() & AXES)

    @property
    def is_like_a_list(self) -> bool:
        """A name and then the axes, as a list with no header has them."""
        in_order = sorted(self.places, key=self.places.__getitem__)
        return len(in_order) == len(self.words) and in_order == ["name", *AXES][: len(in_order)]

    @property
    def guesses_names(self) -> bool:
        place = self.places.get("name")
        return place is not None and self.words[place].lower() not in _WORDS["name"]

    def cells(self, line: str) -> list[str]:
        return _cells(line, self.separator)

    def row(self, cells: list[str]) -> dict[str, str]:
        """Those that are filled, by their columns."""
        places = self.places.items()
        return {column: cells[at] for column, at in places if at < len(cells) and cells[at]}

    def cube(self, cells: list[str]) -> list[int]:
        """Empty, unless each axis has its number and nothing stands beyond the last column."""
        may_be_flat = "z" not in self.places or self.separator != " "  # Spaces hide which is empty.
        row = {"x": "", "y": "", "z": "0" if may_be_flat else ""} | self.row(cells)
        numbers = [int(found[1]) for axis in AXES if (found := WHOLE_NUMBER.fullmatch(row[axis]))]
        return numbers if len(numbers) == len(AXES) and len(cells) <= len(self.words) else []


def mentions_axes(line: str) -> bool:
    return bool(_X.search(line) and _Y.search(line))


def header(line: str) -> Header | None:
    """In a comment, or with only spaces between its words, an unknown word makes it prose."""
    if not mentions_axes(line):
        return None
    if comment := _COMMENT_SIGN.match(line):
        line = line[comment.end() :]
    separator = next((sign for sign in ",;\t" if sign in line), " ")
    words = _cells(line, separator)
    lowered, places = [word.lower() for word in words], {}
    for column, known in _WORDS.items():
        if word := next((word for word in known if word in lowered), None):
            places[column] = lowered.index(word)
    others = [place for place in range(len(words)) if place not in places.values()]
    has_one_cube = {"x", "y"} <= places.keys() and lowered.count(lowered[places["x"]]) == 1
    if not has_one_cube or (others and (comment or separator == " ")):
        return None
    if others:
        places.setdefault("name", next((place for place in others if words[place]), others[0]))
    return Header(separator, words, places, bool(comment))


def _cells(line: str, separator: str) -> list[str]:
    line = line.rstrip(" \t,;")[: csv.field_size_limit()]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]
