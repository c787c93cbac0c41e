"""A cube that has gone wrong in its builder's hands."""

from pydantic import Field

from puzzlebus.colours import Letters
from puzzlebus.messages.pattern import Hold, PatternResult
from puzzlebus.runtime.work import Call, Model
from puzzlebus.schemes import WESTERN, Faces
from puzzlebus.sentences import Message

MOST_TURNS = 60


class PlannedCube(Model):
    """These fields of a wall's cube, or of an earlier cure."""

    hold: Hold
    moves: str = Field(max_length=3 * MOST_TURNS)
    algorithm: str = Field(max_length=3 * MOST_TURNS)


class SeenFace(Model):
    hold: Hold
    """The centres that were in front and on top."""
    stickers: Letters = Field(min_length=9, max_length=9)
    """The face in front, row by row."""


class Mending(Model):
    ask: Hold | None
    """The face to look at next, if there is no cure or the builder doubts it."""
    cure: PatternResult | None = None
    """From the cube as it seems to be, to the very cube that was planned."""
    slip: str | None = None
    """What went wrong, if the cure rests on that and not on all six faces."""
    coded_slip: Message | None = None


class MendCall(Call):
    """Find what became of a cube from a few of its faces, and the turns that put it right."""

    kind, service, answer = "mend", "cube", Mending

    cube: PlannedCube
    scheme: Faces = WESTERN
    faces: list[SeenFace] = Field([], max_length=6, fail_fast=True)
    """All that the builder has shown so far."""
    made: int | None = Field(None, ge=0)
    """The move that the builder is at, from 1. It may or may not have been made."""
    thorough: bool = False
    """Guess at no slip, and ask for all six faces."""
