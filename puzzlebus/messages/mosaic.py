"""A picture as a wall of cubes."""

import io
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import (
    AliasChoices,
    Field,
    PlainSerializer,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)

from puzzlebus import languages
from puzzlebus.colours import Letters, Rgb
from puzzlebus.messages.mosaic_values import (
    MAX_CUBE_MM,
    MAX_QR,
    MOST_TURNS,
    USUAL_CUBE_MM,
    Block,
    Caption,
    Crop,
    Edits,
    Focus,
    Fraction,
    Inks,
    Language,
    Link,
    Rotation,
    Size,
    Thresholds,
    Words,
)
from puzzlebus.messages.options import Flag, if_any, twins
from puzzlebus.messages.pattern import SCHEME_FLAG, PatternResult, Sides, Solver
from puzzlebus.origins import Origin
from puzzlebus.palettes import Palette
from puzzlebus.pictures import BACK_PICTURE_FILES, COPIES, PICTURE_FILES
from puzzlebus.runtime.problems import Invalid, explain
from puzzlebus.runtime.work import Call, Data, Model, Question, Request, plain
from puzzlebus.schemes import WESTERN, Faces
from puzzlebus.sentences import Message, from_sentence, noted
from puzzlebus.shares import MAX_BUILDERS

if TYPE_CHECKING:
    from PIL.Image import Image

VARIANTS_FILE, BACK_STICKERS_FILE, PROOF_FILE = "variants.png", "back-stickers.png", "proof.pdf"

Style = Literal["auto", "tones", "diffusion", "ordered", "exact"]
Subject = Literal["portrait", "scene", "art"]
Shape = Literal["rectangle", "picture", "subject", "heart", "circle"]
SideName = Literal["front", "back"]
Letter = Literal["W", "Y", "O", "R", "G", "B"]
Box = Annotated[tuple[float, float, float, float], PlainSerializer(list, return_type=list[float])]
"""Left, top, width and height, as fractions of the upright picture."""
Covers = Annotated[tuple[int, int, int, int], PlainSerializer(list, return_type=list[int])]
Places = Annotated[
    list[tuple[int, int]],
    PlainSerializer(lambda places: list(map(list, places)), return_type=list[list[int]]),
]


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

    def filled_in(self, saved: "MosaicHead | None") -> Self:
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


class Sheet(Model):
    """Touch-ups as they were made, on a wall that showed the picture in another way."""

    columns: int = Field(ge=1)
    rows: int = Field(ge=1)
    rotate: Rotation
    extent: Annotated[Box, Field(description="Of that wall: left, top, right and bottom.")]
    edits: Annotated[Edits, PlainSerializer(lambda edits: list(map(list, edits)))]


class Painted(Model):
    """How a picture was made into stickers, as `WallFacts` says of the front."""

    style: Style
    subject: Subject | None = None
    inks: dict[str, str] = {}
    crop: Box | None = if_any()
    covers: Covers | None = if_any()
    ground: Letter | None = if_any()
    ramp: str | None = if_any()
    fingerprint: str | None = if_any()
    sheets: list[Sheet] | None = if_any()

    @classmethod
    def from_facts(cls, facts: "WallFacts") -> Self:
        return cls(**{name: getattr(facts, name) for name in cls.model_fields})


class WallFacts(Model):
    columns: int
    rows: int
    gaps: Places | None = if_any()
    """For a shaped wall: the row and column of each place in its box that has no cube."""
    width_mm: float
    height_mm: float
    style: Style
    """The style that was used; never auto."""
    palette: dict[str, str]
    notes: list[str] = []
    """What was done to the picture that the builder should know."""
    coded_notes: list[Message] = []
    """The same notes, in the same order, as data."""
    subject: Subject | None = None
    """What auto treated the picture as."""
    crop: Box | None = if_any()
    """The part of the picture that is on the wall, as the option takes it."""
    covers: Covers | None = if_any()
    """Left, top, width and height of the stickers that show it. The rest are border."""
    ground: Letter | None = if_any()
    """If the subject is cut out, the letter of the plain colour behind it."""
    ramp: str | None = if_any()
    """For tones: the colours that were used, from dark to light."""
    fingerprint: str | None = if_any()
    """By which the wall's own picture is known, when it is given as `original`."""
    sheets: list[Sheet] | None = if_any()
    """With these, touch-ups are exact again when the wall goes back to an earlier size or crop."""
    changed: Places | None = if_any()
    """If a saved wall was adjusted at its own size: the row and column of each cube that differs."""
    simplify: float = 0
    """As used."""
    inks: dict[str, str] = {}
    """For flat art: the sticker that each of the picture's colours became."""
    pictures: Literal[1, 2] = 1
    """2 if the back has a picture of its own."""
    back_painted: Painted | None = if_any()
    gave_way: dict[SideName, list[tuple[int, int]]] | None = if_any()
    """For flat art on a wall of two pictures: the stickers that differ from it. Each is a column
    and a row, from 1 at the bottom left of its own side."""
    after_wall: str | None = if_any()
    """If the cubes come from an old wall, its title."""
    scheme: str = WESTERN
    """The cubes' colours, in URFDLB order."""

    def with_notes(self, more: Sequence[Message]) -> Self:
        own = self.coded_notes or map(from_sentence, self.notes)  # Stored jobs may have no codes.
        return self.model_copy(update=noted([*own, *more]))


class MosaicCube(PatternResult):
    row: int
    """From 1 at the bottom."""
    column: int
    """From 1 at the left, seen from the front."""
    builder: int | None = if_any()
    """From 1, if the wall is shared out."""


class MosaicHead(WallFacts):
    format: Literal["puzzlebus-mosaic"] = "puzzlebus-mosaic"
    version: Literal[1, 2] = 1
    """2 if it has gaps, which an earlier release could not read."""
    title: str
    sides: Sides
    solver: Solver
    builders: int | None = if_any()
    """How many the wall is shared out among."""
    options: Data = {}
    """The options that were given. With the same picture, they make this wall again."""
    checksums: str | None = if_any()
    """One for each cube that took a search. While it fits, its moves are known to be the fewest."""

    @property
    def has_words(self) -> bool:
        return bool(self.options.keys() & {"text", "caption"})

    @property
    def has_a_back_picture(self) -> bool:
        """Words have backs of their own too, but those are made from the front."""
        return self.pictures == 2 and (self.back_painted is not None or not self.has_words)

    @property
    def cube_mm(self) -> float:
        return round(self.width_mm / self.columns, 6)


class MosaicResult(MosaicHead):
    """Also the content of mosaic.json."""

    total_moves: int
    cubes: list[MosaicCube]
    """In building order."""
    _origin: Origin = PrivateAttr(default_factory=lambda: Origin(MosaicRequest()))

    def image(self, side: SideName = "front") -> "Image":
        """The wall as it will look, as a Pillow image."""
        from PIL import Image

        return Image.open(io.BytesIO(self._file(f"{side}.png"))).convert("RGB")

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the guide and the other files, as `mosaic --out` does, and return their paths."""
        return self._origin.save(plain(self), Path(folder))

    def _file(self, name: str) -> bytes:
        return self._origin.file(plain(self), name)

    def _repr_png_(self) -> bytes:
        """A notebook shows this."""
        return self._file("front.png")

    def __repr_args__(self) -> Iterator[tuple[str, object]]:
        for name in ("title", "columns", "rows", "sides", "total_moves"):
            yield name, getattr(self, name)


class MosaicRequest(WallOptions, Request):
    """Turn a picture into a wall, with the grip and the turns for every cube."""

    kind, answer = "mosaic", MosaicResult
    files = (
        "guide.pdf",
        "take-down.pdf",
        PROOF_FILE,
        "moves.txt",
        "moves.csv",
        "front.png",
        "back.png",
        "front-distant.png",
        "back-distant.png",
        "stickers.png",
        "mosaic.json",
    )
    extra_files = (VARIANTS_FILE, BACK_STICKERS_FILE, *COPIES)
    file_options = (
        *("title", "paper", "black_and_white", "cards", "undo", "variants"),
        *("builders", "block", "link", "language", "symbols", "young"),
    )

    solver: Solver = "optimal"
    """`optimal` gives the fewest moves. A saved mosaic keeps its own."""
    title: str | None = Field(None, max_length=200)
    """The title that is printed on the guide."""
    paper: Literal["a4", "letter"] = "a4"
    """The guide's paper size."""
    black_and_white: bool = False
    """Print the guide with letters for colours."""
    language: Annotated[Language, Flag("|".join(languages.CODES))] = languages.ENGLISH
    """The language of the guide, take-down.pdf and moves.txt."""
    symbols: bool = False
    """Mark each colour with a symbol, in place of its letters."""
    young: bool = False
    """Print sheets for young builders, with large coloured pictures and hardly a word."""
    cards: bool = False
    """Add cut-out cards to the guide, one a cube."""
    undo: bool = False
    """Add the moves that solve each cube again to the guide and to moves.txt."""
    builders: int | None = Field(None, ge=1, le=MAX_BUILDERS)
    """How many people share the building. Each gets their own sheets in the guide.
    A saved mosaic keeps its own."""
    block: Annotated[Block, Flag("3x3")] = "3x4"
    """The columns and rows of the guide's blocks, if there are no builders."""
    link: Annotated[Link | None, Flag("URL")] = None
    """A kept wall's page for builders, to print as a QR code."""
    variants: bool = False
    """Add variants.png: other walls from this picture, with the options that make each."""

    @model_validator(mode="after")
    def _can_be_capped(self) -> Self:
        if self.max_turns is not None and self.solver != "optimal":
            raise Invalid("cap-needs-fewest-moves", "max-turns")
        return self

    @property
    def offered_files(self) -> tuple[str, ...]:
        """Only the uploads can tell which of the extra ones this wall has."""
        names = self.files + self.extra_files
        return tuple(name for name in names if self.variants or name != VARIANTS_FILE)

    def shows_an_upload(self, file: str) -> bool:
        return file == PROOF_FILE

    def copied_upload(self, file: str) -> str | None:
        if file in BACK_PICTURE_FILES:
            return self.original_back if self.keeps_a_saved_back else self.back
        return (self.original or self.picture) if file in PICTURE_FILES else None


class Preview(WallFacts):
    sides: Sides
    stickers: list[str]
    """The front, a string a row, from the top. Ignore those in `gaps`."""
    total_moves: int
    """With the solver optimal, from solved cubes. For two pictures, it is an estimate."""
    building_seconds: int
    """The least for one beginner. A real class has taken up to ten times as long."""
    crop: Box
    """The part of the picture that is on the wall."""
    covers: Covers
    """Left, top, width and height of the stickers that show it. The rest are border."""
    focus: list[tuple[float, float]]
    """The subject's faces, or the points that were given."""
    outline: list[list[tuple[float, float]]] | None = if_any()
    """Loops of points around a photograph's subject, and around any holes in it."""
    strength: float | None = None
    ramp: str | None = None
    thresholds: list[int] | None = None
    back: "Preview | None" = if_any()
    """For two pictures: the same of the back, as seen from behind."""
    behind: list[str] | None = if_any()
    """If words have backs of their own: the back, as seen from behind."""
    draft: bool = False
    """The job will change some of these stickers, as it chooses cubes of few turns."""


class PreviewCall(WallOptions, Call):
    """The stickers that a mosaic would have, with nothing solved."""

    kind, answer = "preview", Preview


class Variant(Model):
    name: str
    options: Data


class Inspection(Model):
    width: int
    height: int
    thumbnail: str | None
    """A data URL."""
    saved: dict[str, object]
    """For a saved mosaic, the options that it was made with."""
    variants: list[Variant]
    """Other ways to paint it that are worth a look."""
    back_thumbnail: str | None = if_any()
    """For a saved wall of two pictures."""


class InspectCall(Call):
    """An upload as the image service sees it: upright, in sRGB."""

    kind, service, answer = "inspect", "image", Inspection

    picture: str = Field(max_length=100)
    thumbnail: bool = False
    rotate: Rotation = 0
    without: Letters = ""
    """Colours that every variant must leave out."""

    @property
    def uploads(self) -> dict[str, str | None]:
        return {"picture": self.picture}
