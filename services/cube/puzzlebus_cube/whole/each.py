"""`each`: a list of cubes, which are solved side by side."""

from puzzlebus.messages.cube import CubeRequest, Form
from puzzlebus.runtime.lists import MAX_LISTED, Gather, Listed
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus.runtime.work import Data, Round
from puzzlebus_cube.whole import listing, reading


class ListedCube(Listed):
    service = "cube"


class GatherCubes(Gather):
    service = "cube"

    def result(self, answers: list[Data]) -> Data:
        return {"cubes": answers}


def lines_of(request: CubeRequest) -> dict[int, str]:
    lines = listing.lines(request.input or request.scramble or "")
    if not lines:
        raise BadInput("no-cubes-listed", "each")
    if len(lines) > MAX_LISTED:
        raise TooLarge("list-too-long", "each", count=len(lines), most=MAX_LISTED)
    return lines


def solve(request: CubeRequest) -> Round:
    """`seconds` is for the whole list, so each cube gets the usual effort."""
    shared = request.model_dump(exclude_unset=True, exclude={"each", "seconds", *request.forms})
    parts = [
        ListedCube.solving(CubeRequest.parse(shared | {_form_of(text): text}), line)
        for line, text in lines_of(request).items()
    ]
    return GatherCubes().after(parts)


def _form_of(text: str) -> Form:
    """An empty scramble would be a solved cube, so a line with no cube is read as stickers."""
    return reading.form_of(text) if text else "input"
