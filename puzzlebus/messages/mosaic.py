"""A picture as a wall of cubes: the requests, and their results."""

import io
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import (
    Field,
    PlainSerializer,
    PrivateAttr,
    model_validator,
)

from puzzlebus import languages
from puzzlebus.colours import Letters
from puzzlebus.messages.mosaic_options import Style, Subject, WallOptions
from puzzlebus.messages.mosaic_values import (
    Block,
    Edits,
    Language,
    Link,
    Rotation,
)
from puzzlebus.messages.options import Flag, if_any
from puzzlebus.messages.pattern import PatternResult, Sides, Solver
from puzzlebus.origins import Origin
from puzzlebus.pictures import BACK_PICTURE_FILES, COPIES, PICTURE_FILES
from puzzlebus.runtime.problems import Invalid
from puzzlebus.runtime.work import Call, Data, Model, Request, plain
from puzzlebus.schemes import WESTERN
from puzzlebus.sentences import Message, from_sentence, noted
from puzzlebus.shares import MAX_BUILDERS

if TYPE_CHECKING:
    from PIL.Image import Image

VARIANTS_FILE, BACK_STICKERS_FILE, PROOF_FILE = "variants.png", "back-stickers.png", "proof.pdf"

SideName = Literal["front", "back"]
Letter = Literal["W", "Y", "O", "R", "G", "B"]
Box = Annotated[tuple[float, float, float, float], PlainSerializer(list, return_type=list[float])]
"""Left, top, width and height, as fractions of the upright picture."""
Covers = Annotated[tuple[int, int, int, int], PlainSerializer(list, return_type=list[int])]
Places = Annotated[
    list[tuple[int, int]],
    PlainSerializer(lambda places: list(map(list, places)), return_type=list[list[int]]),
]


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
    caption_rows: int | None = if_any()
    """The rows of cubes that a caption's band has."""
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
    def is_drawn(self) -> bool:
        """A wall of words or a code needs no picture to be made again."""
        return bool(self.options.keys() & {"text", "qr"})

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
    design: Data | None = if_any()
    """For a saved wall of words or a code: the options that make it again with no file."""
    variants: list[Variant]
    """Other ways to paint it that are worth a look."""
    back_thumbnail: str | None = if_any()
    """For a saved wall of two pictures."""


class InspectCall(Call):
    """An upload as the image service sees it: upright, in sRGB."""

    kind, service, answer = "inspect", "image", Inspection

    picture: str = Field(max_length=100)
    thumbnail: bool = False
    design: bool = False
    """Ask for the answer's `design`. The wall is then painted twice, to compare the two."""
    rotate: Rotation = 0
    without: Letters = ""
    """Colours that every variant must leave out."""

    @property
    def uploads(self) -> dict[str, str | None]:
        return {"picture": self.picture}
