"""Between a user's scheme and the usual one, which is all that the solvers know."""

from collections.abc import Callable

from puzzlebus.messages.pattern import Cell, Hold, PatternResult, Start

Rename = Callable[[str], str]
"""A scheme's `to_usual` or `from_usual`."""


def hold(of: Hold, rename: Rename) -> Hold:
    return Hold.parse({"front": rename(of.front), "up": rename(of.up)})


def _start(of: Start | None, rename: Rename) -> Start | None:
    return of and Start(front=rename(of.front), algorithm=of.algorithm)


def cell(of: Cell, rename: Rename) -> Cell:
    faces = {"front": rename(of.front), "back": of.back and rename(of.back)}
    return of.model_copy(update={**faces, "start": _start(of.start, rename)})


def result(of: PatternResult, rename: Rename) -> PatternResult:
    faces = {"front": rename(of.front), "back": rename(of.back)}
    return of.model_copy(
        update={**faces, "hold": hold(of.hold, rename), "start": _start(of.start, rename)}
    )
