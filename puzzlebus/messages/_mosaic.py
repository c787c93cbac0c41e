"""A picture as a wall of cubes."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from puzzlebus.messages._colours import Letters, Palette, Rgb, letters
from puzzlebus.messages._pattern import PatternResult, Sides, Solver
from puzzlebus.runtime.work import Call, Model, Question, Request

MAX_CUBES = 100_000
MAX_PICTURE_BYTES = 64 * 2**20
PICTURE_TOO_LARGE = "the picture is larger than the limit of 64 MB"

Style = Literal["auto", "exact", "tones", "diffusion", "ordered"]


def _size(value: object) -> str:
    match = re.fullmatch(
        r"(\d{1,18})(?:\s*(?:[x\u00d7*]|by)\s*(\d{1,18}))?", str(value).strip().lower()
    )
    if not match:
        raise ValueError(f"{str(value)[:40]!r} is not a size; write 20x30 (columns by rows) or 600")
    first, second = int(match[1]), int(match[2] or 1)
    if first * second == 0:
        raise ValueError("a wall needs at least one cube")
    if first * second > MAX_CUBES:
        raise ValueError(f"{first * second:,} cubes is more than the limit of {MAX_CUBES:,}")
    return f"{first}x{second}" if match[2] else str(first)


def _words(value: object) -> object:
    return re.findall(r"[^\s,;=:]+", value) if isinstance(value, str) else value


def _edit(value: object) -> object:
    words = _words(value)
    if not isinstance(words, list | tuple) or len(words) != 3:
        raise ValueError("write a touch-up as column,row,colour, such as 12,40,R")
    return words[0], words[1], letters(words[2])


Fraction = Annotated[float, Field(ge=0, le=1)]
Size = Annotated[str, BeforeValidator(_size, json_schema_input_type=str | int)]
Crop = Annotated[tuple[Fraction, Fraction, Fraction, Fraction], BeforeValidator(_words)]
Thresholds = Annotated[list[Annotated[int, Field(ge=0, le=256)]], BeforeValidator(_words)]
Edit = Annotated[
    tuple[int, int, Annotated[str, Field(min_length=1, max_length=1)]], BeforeValidator(_edit)
]


class PictureOptions(Question):
    """Everything that decides the stickers."""

    service = "image"

    picture: str | None = Field(None, max_length=100)
    """The id of an upload: a picture, or a mosaic.json."""
    cubes: Size | None = None
    """Columns by rows, as in 20x30, or the most cubes to use. About 600 by default."""
    style: Style = "auto"
    strength: Fraction | None = None
    """How much to dither, from 0 to 1."""
    fit: Literal["crop", "border"] = "crop"
    """Fill the wall and lose the picture's edges, or keep it whole inside a border."""
    crop: Crop | None = None
    """Left, top, width and height of the part to use, as fractions of the picture."""
    background: Rgb = "#ffffff"
    """The colour behind transparency, and of the border."""
    brightness: float = Field(1, ge=0, le=3)
    contrast: float = Field(1, ge=0, le=3)
    saturation: float = Field(1, ge=0, le=3)
    hue: float = Field(0, ge=-180, le=180)
    sharpen: float = Field(0, ge=0, le=3)
    without: Letters = ""
    """Colours to leave out of the front."""
    ramp: Letters | None = None
    """For tones: the colours from dark to light."""
    thresholds: Thresholds | None = None
    """For tones: the grey, 0 to 256, at which each next colour starts."""
    palette: Palette | None = None
    """The colours of your own stickers."""
    edits: list[Edit] = []
    """Touch-ups: a sticker's column and row, from 1 at the bottom left, and its colour."""
    cube_mm: float = Field(56, gt=0, le=1000)
    """The side of one cube, for the wall's real size."""

    @field_validator("crop")
    @classmethod
    def _inside_the_picture(cls, crop: Crop | None) -> Crop | None:
        if crop and (min(crop[2:]) == 0 or max(crop[0] + crop[2], crop[1] + crop[3]) > 1.001):
            raise ValueError("left,top,width,height must be a box inside 0,0,1,1")
        return crop

    @model_validator(mode="after")
    def _colours_agree(self) -> Self:
        if len(set(self.without)) > 4:
            raise ValueError("without: leave at least two colours")
        if self.ramp is not None and not 2 <= len(self.ramp) == len(set(self.ramp)):
            raise ValueError("ramp: give two to six different colours")
        if set(self.ramp or "") & set(self.without):
            raise ValueError("ramp: it has a colour that is also left out")
        if self.thresholds and self.thresholds != sorted(self.thresholds):
            raise ValueError("thresholds: they must rise")
        if (self.ramp or self.thresholds) and self.style not in ("auto", "tones"):
            raise ValueError("ramp and thresholds belong to the style tones")
        return self


class WallFacts(Model):
    columns: int
    rows: int
    width_mm: float
    height_mm: float
    style: Style
    """The style that was used; never auto."""
    palette: dict[str, str]
    notes: list[str]
    """What was done to the picture that the builder should know."""


class MosaicCube(PatternResult):
    row: int
    """From 1 at the bottom."""
    column: int
    """From 1 at the left, seen from the front."""


class MosaicHead(WallFacts):
    format: Literal["puzzlebus-mosaic"] = "puzzlebus-mosaic"
    version: Literal[1] = 1
    title: str
    sides: Sides
    solver: Solver


class MosaicResult(MosaicHead):
    """Also the content of mosaic.json."""

    total_moves: int
    cubes: list[MosaicCube]
    """In building order."""


class MosaicRequest(PictureOptions, Request):
    """Turn a picture into a wall, with the grip and the turns for every cube."""

    kind, answer = "mosaic", MosaicResult
    files = (
        "guide.pdf",
        "moves.txt",
        "moves.csv",
        "front.png",
        "back.png",
        "front-distant.png",
        "back-distant.png",
        "stickers.png",
        "mosaic.json",
    )
    file_options = ("title", "paper", "black_and_white", "cards", "undo")

    sides: Sides | None = None
    """2 unless a saved mosaic says 1."""
    solver: Solver = "optimal"
    title: str | None = Field(None, max_length=200)
    paper: Literal["a4", "letter"] = "a4"
    black_and_white: bool = False
    """Print the guide with letters for colours."""
    cards: bool = False
    """Add cut-out cards to the guide, one a cube."""
    undo: bool = False
    """Add the moves that solve each cube again."""


class Preview(WallFacts):
    stickers: list[str]
    """The front, a string a row, from the top."""
    likeness: float
    strength: float | None = None
    ramp: str | None = None
    thresholds: list[int] | None = None


class PreviewCall(PictureOptions, Call):
    """The stickers that a mosaic would have, with nothing solved."""

    kind, answer = "preview", Preview


class Inspection(Model):
    width: int
    height: int
    thumbnail: str | None
    """A data URL."""
    saved: dict[str, object]
    """For a saved mosaic, the options that it was made with."""


class InspectCall(Call):
    """An upload as the image service sees it: upright, in sRGB."""

    kind, service, answer = "inspect", "image", Inspection

    picture: str = Field(max_length=100)
    thumbnail: bool = False
