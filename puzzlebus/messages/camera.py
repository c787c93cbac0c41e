"""Photographs of real cubes. They travel inside their calls, so that none is ever stored."""

import base64
import math
import re
from itertools import combinations
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    WithJsonSchema,
    model_validator,
)

from puzzlebus.messages.options import if_any
from puzzlebus.runtime.problems import Invalid
from puzzlebus.runtime.work import Call, Model
from puzzlebus.sentences import Message

MOST_PHOTOS = 60


def _from_base64(given: object) -> object:
    try:
        return base64.b64decode(given) if isinstance(given, str) else given
    except ValueError:
        raise Invalid("photo-not-base64") from None


def _four_points(given: object) -> object:
    if not isinstance(given, str):
        return given
    numbers = re.split(r"[\s,;]+", re.sub(r"[][()]", " ", given).strip(" ,;\t\r\n"))
    if len(numbers) != 8:
        raise Invalid("four-corners")
    return list(zip(numbers[::2], numbers[1::2], strict=True))


Photo = Annotated[
    bytes,
    BeforeValidator(_from_base64),
    PlainSerializer(lambda content: base64.b64encode(content).decode(), when_used="json"),
    WithJsonSchema({"type": "string", "contentEncoding": "base64"}),
]
Point = tuple[float, float]
"""From the photograph's left and top, as fractions of its width and height."""
Corners = Annotated[tuple[Point, Point, Point, Point], BeforeValidator(_four_points)]
Side = Literal["front", "back"]
Fault = Literal["turned", "swapped", "moved", "sticker", "stickers", "missing"]


class ScannedCube(Model):
    colours: str
    """54 of W Y O R G B, in URFDLB order, with white on top and green in front."""
    doubtful: list[int]
    """The stickers to check, from 0."""


class ScanResult(Model):
    faces: list[str]
    """For each photograph, nine of W Y O R G B, row by row."""
    doubtful: list[list[int]]
    """For each photograph, the stickers to check, from 0."""
    cubes: list[ScannedCube] = []
    """The legal cubes that six faces fit. If there are several, ask which it is."""
    closest: ScannedCube | None = if_any()
    """If `cube` was asked for and none fits: the stickers as they look."""


class ScanCall(Call):
    """Read the colours of a cube's faces."""

    kind, service, answer = "scan", "image", ScanResult

    photos: list[Photo] = Field(min_length=1, max_length=MOST_PHOTOS, fail_fast=True, repr=False)
    """Each has one face. In JSON it is the file in base64."""
    cube: bool = False
    """They are the six faces of one cube, in any order, each turned any way."""

    @model_validator(mode="after")
    def _six_for_a_cube(self) -> Self:
        if self.cube and len(self.photos) != 6:
            raise Invalid("six-photos", count=len(self.photos))
        return self


class CubeInPhoto(Model):
    row: int
    column: int
    """From the left as seen from the front, even in a photograph of the back."""
    outline: list[Point]


class WrongCube(CubeInPhoto):
    fault: Fault
    planned: str
    seen: str | None
    """Both are row by row, on the side that was photographed."""
    note: str
    coded_note: Message


class CheckResult(Model):
    """Each cube of the plan is in one of the four lists."""

    side: Side
    wrong: list[WrongCube]
    not_seen: list[CubeInPhoto]
    """Hidden, in glare, or outside the photograph."""
    not_built: list[tuple[int, int]]
    """By row and column, as `right` is."""
    right: list[tuple[int, int]]
    notes: list[str] = []
    coded_notes: list[Message] = []


class OnePhoto(Model):
    model_config = ConfigDict(extra="forbid")

    photo: Photo = Field(repr=False)
    """In JSON it is the file in base64."""


class WallPhoto(OnePhoto):
    corners: Corners | None = None
    """Of the whole wall, in any order, if it is not found without them."""
    side: Side | None = None
    """Which side the photograph shows. Without it, whichever fits better."""

    @model_validator(mode="after")
    def _corners_of_a_wall(self) -> Self:
        corners = self.corners or ()
        is_in_pixels = any(not -1 <= number <= 2 for point in corners for number in point)
        if is_in_pixels or any(math.dist(*pair) < 0.01 for pair in combinations(corners, 2)):
            raise Invalid("four-corners")
        return self


class CheckCall(WallPhoto, Call):
    """Compare a photograph of a built wall with its plan."""

    kind, service, answer = "check", "image", CheckResult

    wall: str = Field(repr=False)
    """The text of its mosaic.json."""
