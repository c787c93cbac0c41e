"""The options that decide a wall's stickers."""

from typing import TYPE_CHECKING, Annotated, Literal, Protocol, Self

from pydantic import (
    AliasChoices,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from puzzlebus.colours import Letters, Rgb
from puzzlebus.messages.mosaic_values import (
    MAX_CUBE_MM,
    MAX_QR,
    MOST_TURNS,
    USUAL_CUBE_MM,
    Caption,
    Crop,
    Edits,
    Focus,
    Fraction,
    Inks,
    Rotation,
    Size,
    Thresholds,
    Words,
)
from puzzlebus.messages.options import Flag, twins
from puzzlebus.messages.pattern import SCHEME_FLAG, Sides
from puzzlebus.palettes import Palette
from puzzlebus.runtime.problems import Invalid, explain
from puzzlebus.runtime.work import Question
from puzzlebus.schemes import Faces

Style = Literal["auto", "tones", "diffusion", "ordered", "exact"]
Subject = Literal["portrait", "scene", "art"]
Shape = Literal["rectangle", "picture", "subject", "heart", "circle"]


class Saved(Protocol):
    """What a saved wall says of its cubes."""

    @property
    def sides(self) -> Sides: ...
    @property
    def palette(self) -> dict[str, str]: ...
    @property
    def scheme(self) -> str: ...
    @property
    def cube_mm(self) -> float: ...


class PictureOptions(Question):
    """Everything that decides one picture's stickers."""

    service = "image"

    picture: str | None = Field(None, max_length=100)
    """The id of an upload: a picture, or a mosaic.json."""
    cubes: Annotated[Size | None, Flag("20x30|600|120x90cm")] = None
    """Columns by rows, as in 20x30; the most cubes to use; or a space to fill, in mm, cm, m, in or ft.
    About 600 by default."""
    sides: Sides | None = None
    """2 also makes a mirror image on the back. 1 leaves the back to chance, and takes fewer turns.
    The default is 2, unless a saved mosaic has 1."""
    style: Style = "auto"
    """`auto` suits the stickers to the picture. The others are plain methods."""
    subject: Subject | None = None
    """For auto: what to treat the picture as, if its own guess is wrong."""
    focus: Annotated[Focus, Flag("X,Y", each="focus")] = []
    """A person, animal or thing that is the subject, as X,Y in fractions from the picture's top left."""
    ignore: Annotated[Focus, Flag("X,Y", each="ignore")] = []
    """A person, animal or thing to leave out of the subject, as X,Y in the same fractions."""
    framing: Literal["subject", "whole"] = "subject"
    """For auto: crop a photograph to its subject, or keep all of it. A crop that you give wins."""
    backdrop: Literal["auto", "plain", "keep"] = "auto"
    """For auto: cut the subject out onto one plain colour, or keep what is behind it.
    `auto` cuts it out if its outline is clear."""
    simplify: Fraction | None = None
    """Changes some stickers so that cubes take fewer turns. The default is 0.3 for a photograph
    in the style auto, and otherwise 0."""
    max_turns: int | None = Field(None, ge=0, le=MOST_TURNS)
    """No cube needs more turns than this. Where one would, some of its stickers change."""
    inks: Annotated[Inks, Flag("#RRGGBB=COLOUR", each="ink")] = Field(
        {}, validation_alias=AliasChoices("inks", "ink")
    )
    """Gives one colour of a logo its sticker: #7a28a0=R makes that purple red."""
    strength: Fraction | None = None
    """How much to mix stickers of two colours, to make the shades between them."""
    rotate: Rotation = 0
    """Turn the picture clockwise by so many degrees, before anything else."""
    fit: Literal["crop", "border"] = "crop"
    """Fill the wall and lose the picture's edges, or keep it whole inside a border.
    By default it is cropped, but a logo gets a border."""
    crop: Annotated[Crop | None, Flag("L,T,W,H")] = None
    """Left, top, width and height of the part to use, as fractions of the picture."""
    background: Annotated[Rgb, Flag("COLOUR")] = "#ffffff"
    """The colour behind a cut-out or transparency, and of the border. By default auto picks one."""
    brightness: float = Field(1, ge=0, le=3)
    """Below 1 is darker."""
    contrast: float = Field(1, ge=0, le=3)
    """Below 1 is flatter."""
    saturation: float = Field(1, ge=0, le=3)
    """Below 1 is greyer."""
    hue: float = Field(0, ge=-180, le=180)
    """Turn the hues by so many degrees."""
    sharpen: float = Field(0, ge=0, le=3)
    """How much to sharpen."""
    without: Annotated[Letters, Flag("COLOURS")] = ""
    """Colours to leave out of the front: G, or green,blue."""
    ramp: Annotated[Letters | None, Flag("COLOURS")] = None
    """For tones: the colours from dark to light, as in BROYW."""
    thresholds: Annotated[Thresholds | None, Flag("GREYS")] = None
    """For tones: the grey, 0 to 256, at which each next colour starts, as in 50,90,150,210."""
    palette: Palette | None = None
    """The colours of your own stickers: classic, bright, or red=#c41e3a and so on."""
    edits: Annotated[Edits, Flag("X,Y,COLOUR", each="edit")] = Field(
        [], validation_alias=AliasChoices("edits", "edit")
    )
    """Touch-ups: a sticker's column and row, from 1 at the bottom left, and its colour."""
    cube_mm: float = Field(USUAL_CUBE_MM, gt=0, le=MAX_CUBE_MM)
    """The side of one cube, for the wall's real size. A saved mosaic keeps its own."""
    scheme: Annotated[Faces | None, SCHEME_FLAG] = None
    """Your cubes' colours: by name, or those on top, right, front, bottom, left and back.
    By default western, but a saved mosaic or an old wall keeps its own."""

    @property
    def uploads(self) -> dict[str, str | None]:
        return {"picture": self.picture}

    @field_validator("crop")
    @classmethod
    def _inside_the_picture(cls, crop: Crop | None) -> Crop | None:
        if crop and (min(crop[2:]) == 0 or max(crop[0] + crop[2], crop[1] + crop[3]) > 1.001):
            raise Invalid("crop-outside")
        return crop

    @model_validator(mode="after")
    def _colours_agree(self) -> Self:
        if len(set(self.without)) > 4:
            raise Invalid("too-few-colours", "without")
        if self.ramp is not None and not 2 <= len(self.ramp) == len(set(self.ramp)):
            raise Invalid("ramp-length", "ramp")
        if set(self.ramp or "") & set(self.without):
            raise Invalid("ramp-left-out", "ramp")
        if self.thresholds and self.thresholds != sorted(self.thresholds):
            raise Invalid("thresholds-must-rise", "thresholds")
        if (self.ramp or self.thresholds) and self.style not in ("auto", "tones"):
            raise Invalid("needs-style-tones")
        if set(self.inks.values()) & set(self.without):
            raise Invalid("ink-left-out", "inks")
        return self

    @model_validator(mode="after")
    def _one_way_of_painting(self) -> Self:
        if (self.subject or self.inks) and not self.is_automatic:
            raise Invalid("needs-style-auto")
        if self.inks and (self.ramp or self.subject not in (None, "art")):
            raise Invalid("inks-need-art")
        if self.ramp and self.subject not in (None, "portrait"):
            raise Invalid("ramp-needs-portrait")
        return self

    @property
    def is_automatic(self) -> bool:
        """Thresholds leave auto nothing to tune."""
        return self.style == "auto" and not self.thresholds

    @property
    def is_adjusted(self) -> bool:
        """Whether a slider has been moved."""
        factors = self.brightness, self.contrast, self.saturation
        return factors != (1, 1, 1) or bool(self.hue or self.sharpen)

    def filled_in(self, saved: Saved | None) -> Self:
        """With what a saved wall supplies, wherever the user left an option out."""
        if not saved:
            return self.model_copy(update={"sides": self.sides or 2})
        names = "sides", "palette", "scheme"
        kept = {name: getattr(self, name) or getattr(saved, name) for name in names}
        kept["cube_mm"] = self.cube_mm if self.gives("cube_mm") else saved.cube_mm
        return self.model_copy(update=kept)

    def gives(self, option: str) -> bool:
        """Whether the user chose it. Otherwise the picture, or a saved mosaic, may."""
        return option in self.model_fields_set


OF_THE_WALL = {"cubes", "sides", "simplify", "max_turns", "palette", "cube_mm", "scheme"}
OF_A_PICTURE = [
    name for name in PictureOptions.model_fields if name not in {"picture", *OF_THE_WALL}
]
"""The back has each of these again, as `back_crop` and so on. It inherits none from the front."""

if TYPE_CHECKING:
    BackOptions = PictureOptions
else:
    BackOptions = twins(PictureOptions, OF_A_PICTURE, "back")


class WallOptions(BackOptions):
    """Everything that decides a wall's stickers, on both sides."""

    text: Annotated[Words | None, Flag("WORDS")] = None
    """Make a wall of these words, with no picture. \\n begins a new line."""
    qr: Annotated[str | None, Flag("TEXT")] = Field(None, min_length=1, max_length=MAX_QR)
    """Make a QR code of this text or link, with no picture."""
    caption: Annotated[Caption | None, Flag("WORDS")] = None
    """Words on a band of cubes beside the picture. An empty one removes a saved wall's."""
    caption_at: Literal["below", "above"] = "below"
    """Which side of the picture the caption is on."""
    shape: Shape = "rectangle"
    """`picture` leaves out the cubes that are wholly transparent, and `subject` follows the cut-out."""
    back: str | None = Field(None, max_length=100)
    """The id of an upload: another picture, for the back."""
    drop_back: bool = False
    """Leave out the back's picture of a saved wall that has two. The back then mirrors the front."""
    after: str | None = Field(None, max_length=100)
    """The id of an upload: the mosaic.json of the wall whose cubes are to be turned into this one."""
    original: str | None = Field(None, max_length=100)
    """The id of an upload: the picture that a saved wall was made from, to adjust it from that."""
    original_back: str | None = Field(None, max_length=100)
    """The id of an upload: the same for its back, if it has two pictures."""

    @property
    def uploads(self) -> dict[str, str | None]:
        optional = self.model_dump(include={"back", "after", "original", "original_back"})
        needed = {} if self.text or self.qr else super().uploads
        return needed | {name: id_ for name, id_ in optional.items() if id_ is not None}

    @property
    def keeps_a_saved_back(self) -> bool:
        return not (self.back or self.drop_back or self.sides == 1)

    @property
    def given_for_back(self) -> list[str]:
        return [name for name in OF_A_PICTURE if self.gives(f"back_{name}")]

    def of_back(self) -> PictureOptions:
        shared = {name: getattr(self, name) for name in OF_THE_WALL if self.gives(name)}
        own = {name: getattr(self, f"back_{name}") for name in self.given_for_back}
        return PictureOptions.model_validate({"picture": self.back, **shared, **own})

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if [self.picture, self.text, self.qr].count(None) < 2:
            raise Invalid("words-or-a-picture", "text" if self.text else "qr")
        return self

    @model_validator(mode="after")
    def _the_back_agrees(self) -> Self:
        try:
            self.of_back()
        except ValidationError as error:
            raise Invalid("for-the-back", problem=explain(error).as_value) from None
        return self
