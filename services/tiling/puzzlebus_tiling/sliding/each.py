"""`each`: a list with a board on each line, which are solved side by side."""

import re

from puzzlebus.messages.sliding import GOALS, SlideRequest
from puzzlebus.runtime.lists import MAX_LISTED, Gather, Listed
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus.runtime.work import Data, Round
from puzzlebus_tiling.sliding import reading


class ListedBoard(Listed):
    service = "tiling"


class GatherBoards(Gather):
    service = "tiling"

    def result(self, answers: list[Data]) -> Data:
        return {"boards": answers}


def lines_of(request: SlideRequest) -> dict[int, str]:
    """Words above the first board are a title."""
    lines: dict[int, str] = {}
    for number, written in enumerate(request.input.splitlines(), 1):
        line = written.partition("#")[0].strip(" \t,;")
        words = re.findall(r"\w+", line)
        tiles = sum(word.isdecimal() or len(word) == 1 for word in words)
        if line and (lines or tiles > max(2, len(words) / 2) or re.fullmatch("[0-9_]{9}", line)):
            lines[number] = line
    if not lines:
        raise BadInput("no-tiles", what="list")
    if len(lines) > MAX_LISTED:
        raise TooLarge("list-too-long", "each", count=len(lines), most=MAX_LISTED)
    # Any size will do for telling whether the title names another goal than the request does.
    if request.goal in GOALS:
        reading.check_title(request.input, reading.goal(request.goal, 3, 3))
    return lines


def solve(request: SlideRequest) -> Round:
    """`seconds` is for the whole list."""
    shared = request.model_dump(exclude_unset=True, exclude={"each", "seconds"})
    parts = [
        ListedBoard.solving(SlideRequest.parse(shared | {"input": text}), line)
        for line, text in lines_of(request).items()
    ]
    return GatherBoards().after(parts)
