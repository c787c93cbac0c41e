"""A wall with a shape, or with a band of cubes for a caption, within the cubes that there are."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple, Protocol

from puzzlebus import sizes
from puzzlebus.messages.mosaic_values import MAX_CUBES
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image import boxes
from puzzlebus_image.boxes import Box
from puzzlebus_image.framing import shapes
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.layout import DEFAULT_CUBES, Layout, band_of
from puzzlebus_image.sources.inputs import Extras
from puzzlebus_image.sources.words import setting
from puzzlebus_image.sources.words.setting import Block

BAND_SHARE = 0.3
"""A caption is enlarged only while its band has at most this share of the picture's rows."""
TRIALS = 9


class Framer(Protocol):
    def __call__(self, cubes: str | None, part: Box | None = None) -> Framed:
        """Frames the front's picture alone, or that part of it, for a value of the option `cubes`."""


class Band(NamedTuple):
    """Whole rows of cubes, for a caption."""

    block: Block
    is_above: bool
    colours: tuple[int, int] | None = None
    """The ground and the ink of the saved caption that it replaces."""

    @property
    def rows(self) -> int:
        return self.block.layout.rows

    @property
    def stickers(self) -> slice:
        """Its rows on the wall."""
        return band_of(self.rows, self.is_above)


class Arrangement(NamedTuple):
    picture: Framed
    """On its own cubes alone."""
    band: Band | None = None

    @property
    def layout(self) -> Layout:
        columns, rows, gaps = self.picture.frame.layout
        if not self.band:
            return Layout(columns, rows, gaps)
        wide = max(columns, self.band.block.layout.columns)
        lifted, left = (0 if self.band.is_above else self.band.rows), (wide - columns) // 2
        if gaps:  # Beside a shape there is nothing, and beside a rectangle there is border.
            places = set(self.picture.frame.layout.places)
            every = Layout(wide, rows).places
            gaps = frozenset((r + lifted, c) for r, c in every if (r, c - left) not in places)
        return Layout(wide, rows + self.band.rows, gaps)

    def on_the_wall(self, framed: Framed) -> Framed:
        """A side's picture, in its place beside the band."""
        layout, is_front = self.layout, framed.side.name == "front"
        spare = layout.columns - framed.frame.layout.columns
        left = spare // 2 if is_front else spare - spare // 2
        top = self.band.rows if self.band and self.band.is_above else 0
        frame = framed.frame.moved(layout if is_front else layout.mirrored, 3 * left, 3 * top)
        return framed._replace(frame=frame)


def arrange(framer: Framer, extras: Extras, cubes: str | None, has_its_size: bool) -> Arrangement:
    """`has_its_size` is true of a picture that needs no number of cubes, as pixel art does not."""
    if extras.outline:
        return _on_given_cubes(framer, extras, extras.outline)
    if cubes and "x" in cubes:
        return _within(framer, extras, Layout(*sizes.sides(cubes)))

    def with_a_band(picture: Framed) -> Arrangement:
        columns, rows, _ = picture.frame.layout
        band = _band(extras, columns, rows)
        wide = band.block.layout.columns if band else columns
        if wide > columns and extras.shape == "rectangle" and not has_its_size:
            picture = framer(f"{wide}x{rows}")
        return Arrangement(picture, band)

    if has_its_size:
        own = with_a_band(_as_large_as_it_needs(framer, extras))
        most = extras.saved_band and extras.saved_band.most_cubes
        if most and not cubes and not _is_within(own.layout, most):
            return arrange(framer, extras, most, has_its_size)
        if not cubes or own.layout.cubes == int(cubes):
            return own
    owned = int(cubes or DEFAULT_CUBES)
    return _most(lambda budget: with_a_band(_shaped(framer, extras, str(budget))), owned)


def _is_within(layout: Layout, cubes: str) -> bool:
    if cubes.isdecimal():
        return layout.cubes <= int(cubes)
    columns, rows = sizes.sides(cubes)
    return layout.columns <= columns and layout.rows <= rows


def _shaped(framer: Framer, extras: Extras, cubes: str | None) -> Framed:
    if extras.shape == "rectangle":
        return framer(cubes)
    if extras.shape not in shapes.BUILT_IN:
        return shapes.following(extras.shape, framer(cubes))
    assert cubes
    side = max(1, round(int(cubes) ** 0.5)) if cubes.isdecimal() else 0
    box = Layout(side, side) if side else Layout(*sizes.sides(cubes))
    return _inside(framer, extras.shape, shapes.built_in(extras.shape, box))


def _on_given_cubes(framer: Framer, extras: Extras, outline: Layout) -> Arrangement:
    """A caption may have the whole rows at the top or the bottom."""
    from_the_caption = outline.exists if extras.is_above else outline.exists[::-1]
    whole_rows = len(list(takewhile(all, from_the_caption)))
    band = _band(
        extras, outline.columns, min(outline.rows - whole_rows, int(whole_rows / BAND_SHARE))
    )
    if band and (band.rows > whole_rows or band.block.layout.columns > outline.columns):
        raise BadInput("caption-over-gaps", "caption")
    band_rows = band.rows if band else 0
    below = 0 if extras.is_above else band_rows
    gaps = frozenset((row - below, column) for row, column in outline.gaps)
    rest = Layout(outline.columns, outline.rows - band_rows, gaps)
    # In an unknown shape, a head goes where it does in a circle.
    return Arrangement(_inside(framer, "circle", rest), band)


def _inside(framer: Framer, shape: str, layout: Layout) -> Framed:
    """`shape` says where a head goes."""
    filling = framer(str(layout))
    room, corner = shapes.room_for(filling, shape, layout)
    framed = framer(str(room), shapes.figure_of(filling))
    # A photograph goes on beyond that room, as far as it can.
    limits = boxes.chosen(framed.options) if framed.side.treatment == "photo" else None
    return framed._replace(frame=framed.frame.moved(layout, *corner, limits))


def _as_large_as_it_needs(framer: Framer, extras: Extras) -> Framed:
    if extras.shape not in shapes.BUILT_IN:
        return _shaped(framer, extras, None)
    own = framer(None).frame.layout
    side = max(own.columns, own.rows)
    while not any(
        room.columns >= own.columns and room.rows >= own.rows
        for room, _ in shapes.rooms_in(shapes.built_in(extras.shape, Layout(side, side)))
    ):
        side += 1 + side // 20
    return _shaped(framer, extras, f"{side}x{side}")


def _band(extras: Extras, columns: int, picture_rows: int) -> Band | None:
    """If the caption cannot be set in so few columns, it is as narrow as it can be."""
    if not extras.caption:
        return None
    choices = setting.blocks(extras.caption, "caption")
    fitting = [each for block in choices for each in block.enlarged(3 * max(columns, picture_rows))]
    fitting = [block for block in fitting if block.layout.columns <= columns]
    fitting = fitting or [min(choices, key=lambda block: block.size)]
    saved = extras.saved_band
    wished = (saved and saved.rows) or BAND_SHARE * picture_rows
    most = max(wished, min(block.layout.rows for block in fitting))
    low = [block for block in fitting if block.layout.rows <= most]
    best = max(low, key=lambda block: (block.legibility, -block.size[1]))
    return Band(best, extras.is_above, saved.colours if saved else None)


def _within(framer: Framer, extras: Extras, box: Layout) -> Arrangement:
    band = _band(extras, box.columns, round(box.rows / (1 + BAND_SHARE)))
    rows = box.rows - (band.rows if band else 0)
    if band and (band.block.layout.columns > box.columns or rows < band.rows):
        columns = max(box.columns, band.block.layout.columns)
        least = Layout(columns, max(box.rows, 2 * band.rows))
        raise BadInput("caption-does-not-fit", "caption", cubes=least.cubes, size=str(least))
    return Arrangement(_shaped(framer, extras, f"{box.columns}x{rows}"), band)


def _most(arranged: Callable[[int], Arrangement], owned: int) -> Arrangement:
    """Searches for the budget of the picture's box that uses the most of the cubes owned."""
    too_few, too_many, budget = 0, min(20 * owned, MAX_CUBES) + 1, owned
    fitting, too_large = list[Arrangement](), list[Arrangement]()
    for _ in range(TRIALS):
        try:
            trial = arranged(budget)
        except BadInput:
            # Words or a code need a larger box. `_too_few` raises any other fault again.
            cubes = 0
        else:
            cubes = trial.layout.cubes
            (fitting if cubes <= owned else too_large).append(trial)
        too_few, too_many = (budget, too_many) if cubes <= owned else (too_few, budget)
        if too_many - too_few <= 1 or cubes == owned:
            break
        # A code's wall keeps its size over many budgets, so the step doubles each time that it does.
        repeats = sum(each.layout.cubes == cubes for each in too_large[:-1])
        guess = round(budget * (owned / cubes) ** 2**repeats) if cubes else 2 * budget
        budget = guess if too_few < guess < too_many else min(2 * budget, (too_few + too_many) // 2)
    sound = [
        each
        for each in fitting
        if not each.band or each.picture.frame.layout.rows >= each.band.rows
    ]
    if sound:
        return max(sound, key=lambda each: (each.picture.is_on_grid, each.layout.cubes))
    raise _too_few(arranged, too_large or fitting or [arranged(owned)])


def _too_few(arranged: Callable[[int], Arrangement], tried: list[Arrangement]) -> BadInput:
    least = min(tried, key=lambda each: each.layout.cubes)
    budget = least.picture.frame.layout.cubes
    while (
        least.band and least.picture.frame.layout.rows < least.band.rows and budget < MAX_CUBES // 2
    ):
        budget += 1 + budget // 4
        least = arranged(budget)
    alone = "words-do-not-fit" if least.picture.side.source.words else "code-does-not-fit"
    code = "caption-does-not-fit" if least.band else alone
    return BadInput(code, "cubes", cubes=least.layout.cubes, size=str(least.layout))
