"""From the call `check` to its answer."""

import numpy as np

from puzzlebus import pictures
from puzzlebus.messages.camera import CheckCall, CheckResult
from puzzlebus.messages.mosaic import SideName
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.camera import photo
from puzzlebus_image.camera.wall import checking, describing, searching
from puzzlebus_image.palette import Bytes, Palette
from puzzlebus_image.sources import saved_wall
from puzzlebus_image.sources.saved_wall import SavedWall
from puzzlebus_image.wall import faces, from_behind

MOST_CUBES = 10_000


def check(call: CheckCall) -> CheckResult:
    if not pictures.is_json(content := call.wall.encode()):
        raise BadInput("not-a-plan")
    wall = saved_wall.from_json(content)
    if wall.layout.box.cubes > MOST_CUBES:
        raise BadInput("too-large-to-check", most=MOST_CUBES)
    plans = {side: plan for side, plan in _plans(wall).items() if call.side in (None, side)}
    if not plans:
        raise BadInput("no-back-to-check", "side")
    corners = np.array(call.corners) if call.corners else None
    whole = photo.opened(call.photo, searching.LONGEST)
    checked = checking.check(whole, plans, Palette(wall.head.palette).rgb, corners)
    return describing.described(checked, plans[checked.side])


def _plans(wall: SavedWall) -> dict[SideName, Bytes]:
    layout = wall.layout
    plans: dict[SideName, Bytes] = {"front": layout.shown(wall.front)}
    if wall.head.sides == 2:
        behind = faces(wall.front, wall.back, 2, wall.head.scheme)[:, 1]
        back = from_behind(layout.box.joined(behind))
        plans["back"] = layout.mirrored.shown(back)
    return plans
