"""The options that a saved wall records, and how those of a new request change them."""

from contextlib import suppress

from puzzlebus import sizes
from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.messages.mosaic_options import WallOptions
from puzzlebus.messages.mosaic_values import MAX_CUBES
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Data
from puzzlebus_image.palette import LETTERS

UPLOADS = {"picture", "back", "after", "original", "original_back"}
KEEP_THE_STICKERS = {"edits", "back_edits", "cube_mm", "scheme", "sides", "drop_back", "palette"}
FREE_UNLESS_GIVEN = {"fit", "background"}
OVERRULED = {"framing": "crop", "ramp": "thresholds", "without": "thresholds"}
"""A change to the first of each pair would have no effect, or not fit, beside the second."""


def recorded(saved: MosaicHead, has_back: bool = False) -> Data:
    """A space becomes the cubes that fitted it then, so that another size of cube keeps the wall."""
    names = WallOptions.model_fields.keys() - UPLOADS - KEEP_THE_STICKERS
    options = {
        name: value
        for name, value in saved.options.items()
        if name in names and (has_back or not name.startswith("back_"))
    }
    if cubes := WallOptions.parse({"cubes": options.get("cubes")}).cubes:
        options["cubes"] = sizes.in_cubes(cubes, saved.cube_mm, MAX_CUBES)
    return options


def changed(given: Data, recorded: Data, saved: MosaicHead) -> Data:
    """The given options that alter the design. A default does too, if it ends auto's freedom to
    choose, and so does any framing, if a crop had overruled it."""
    before = WallOptions.parse(recorded).model_dump()
    if given.get("cubes") == f"{saved.columns}x{saved.rows}":
        before["cubes"] = given["cubes"]
    return {
        name: value
        for name, value in given.items()
        if name not in UPLOADS | KEEP_THE_STICKERS
        and (
            value != before[name]
            or (name.removeprefix("back_") in FREE_UNLESS_GIVEN and name not in recorded)
            or (name.endswith("framing") and name.replace("framing", "crop") in recorded)
        )
    }


def merged(recorded: Data, changes: Data) -> Data:
    """A recorded option stays unless it contradicts a change, as a ramp does another style."""
    overruled = {OVERRULED.get(name) for name in changes}
    overruled |= {f"back_{OVERRULED.get(name)}" for name in of_back(changes)}
    design = dict(changes)
    for name, value in recorded.items():
        is_inks = name.endswith("inks")
        if is_inks or not (name in changes or name in overruled):
            with_it = design | {name: value | changes.get(name, {}) if is_inks else value}
            with suppress(BadInput):
                WallOptions.parse(with_it)
                design = with_it
    return {name: value for name, value in design.items() if (name, value) != ("caption", "")}


def of_back(options: Data) -> Data:
    own = {n.removeprefix("back_"): v for n, v in options.items() if n.startswith("back_")}
    return own | {name: options[name] for name in options.keys() & {"cubes"}}


def prefixed(options: Data) -> Data:
    return {f"back_{name}": value for name, value in options.items()}


def held(saved: MosaicHead, design: Data, changes: Data) -> Data:
    """What auto chose for the saved wall, as options, so that it does not now choose otherwise."""
    if changes.keys() & {"style", "subject", "thresholds", "backdrop"}:
        return {}
    if saved.subject == "art" and saved.inks and not design.get("ramp"):
        return {"subject": "art"} if design.get("style", "auto") == "auto" else {}
    if not saved.ground:
        return {}
    allowed = set(design.get("ramp") or LETTERS) - set(design.get("without", ""))
    if "background" in design or saved.ground not in allowed:
        return {"backdrop": "plain"}
    return {"backdrop": "plain", "background": saved.palette[saved.ground]}
