"""Plans, and photographs of walls that were built from them, for the tests of `check`."""

import json
from functools import cache

import numpy as np
from PIL import Image

from puzzlebus import solve
from puzzlebus.messages import CheckCall, MosaicRequest
from tests import camera
from tests.camera import Shot, stickers_of
from tests.harness import ROOT
from tests.walls import encoded

PHOTO = ROOT / "examples/portrait.jpg"


@cache
def wall(**options):
    options = {"cubes": "12x9", "style": "tones"} | options
    return solve(MosaicRequest(**options), picture=PHOTO).model_dump(mode="json")


@cache
def portrait():
    return solve(MosaicRequest(cubes="15x15"), picture=PHOTO).model_dump(mode="json")


@cache
def words(text, cubes):
    return solve(MosaicRequest(text=text, cubes=cubes, sides=1)).model_dump(mode="json")


def patterned(pattern):
    """A wall of 12 by 9 with the letters `pattern(y, x)`, and a motley middle that shows where it is."""
    stickers = pattern(*np.indices((27, 36)))
    stickers[9:18, 12:24] = np.random.default_rng(0).choice(list("WYORGB"), (9, 12))
    return exactly(stickers)


def exactly(stickers):
    request = MosaicRequest(cubes="12x9", style="exact", sides=1)
    return solve(request, picture=encoded(flat(stickers, wall()))).model_dump(mode="json")


def flat(stickers, plan):
    """A pixel for each."""
    inks = {letter: list(bytes.fromhex(code[1:])) for letter, code in plan["palette"].items()}
    return Image.fromarray(np.uint8([[inks[letter] for letter in row] for row in stickers]))


def checked(photo, plan=None, **options):
    return solve(CheckCall.parse({"photo": photo, "wall": json.dumps(plan or wall()), **options}))


def snap(stickers, hands=(), **shot):
    shot = Shot(**{"size": (1000, 750), "yaw": 15, "roll": 3} | shot)
    return camera.photograph(
        ["".join(row) for row in stickers], shot, np.random.default_rng(0), hands
    )


def built():
    """Its stickers, and a function that gives the view of one cube of them."""
    stickers = stickers_of(wall())
    return stickers, lambda row, column: stickers[27 - 3 * row :, 3 * column - 3 :][:3, :3]


def differing(stickers):
    """The rows and columns of the cubes that are not as in `wall()`."""
    return {(9 - y // 3, 1 + x // 3) for y, x in np.argwhere(stickers != built()[0]).tolist()}


def assert_is_read_as_built(stickers):
    """Amid many wrong cubes, a few may count as not seen."""
    result = checked(snap(stickers))
    assert places(result.wrong + result.not_seen) == differing(stickers)
    assert len(result.wrong) > 2 * len(result.not_seen)


def places(cubes):
    return {(cube.row, cube.column) for cube in cubes}
