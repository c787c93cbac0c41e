"""Two sources and their options, into the draft of a wall and the leeway of each cube."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from puzzlebus import face_pairs
from puzzlebus.colours import CLASSIC
from puzzlebus.messages.mosaic import Painted, PictureOptions, Preview, Side, WallOptions
from puzzlebus.messages.mosaic_values import Edit
from puzzlebus.messages.pattern import BLEND_UNIT, Blend, Leeway
from puzzlebus.runtime.work import Context
from puzzlebus.schemes import WESTERN
from puzzlebus_image import composing, framing, quantizing, touch_ups
from puzzlebus_image.framing import Size
from puzzlebus_image.pairing import aims, drafting, giving_way, mending
from puzzlebus_image.pairing.aims import Picture
from puzzlebus_image.pairing.drafting import Drafter, by_cube
from puzzlebus_image.palette import COLOURS, LETTERS, Bytes, Floats, Palette, order_of
from puzzlebus_image.planes import Mask
from puzzlebus_image.source import Source

SIDES: tuple[Side, Side] = "front", "back"
GREEN = LETTERS.index("G")
WEIGHT = 4
"""Of a cube outside any face. Weights are whole numbers, and this leaves room for fractions."""
FACE_CARE = 4
"""A cube in a face counts so many times more. At more, the face shows through on the other side."""
PINNED = 2**25 / BLEND_UNIT
"""What it costs to overrule a touch-up: more than all else, and 18 of them fit in 32 bits."""
QUICK_TURNS, SEARCHED_TURNS = 6.2, 10.3
"""The usual cube's, with and without simplifying."""


@dataclass(frozen=True)
class Pair:
    cubes: Bytes
    """As `drafting` has them."""
    preview: Preview
    drawn: dict[Side, Bytes] = field(default_factory=dict)
    """The sides that are flat art, as they were wanted."""
    leeways: Sequence[Leeway] = ()
    """In building order, unless the draft is final."""
    blend: Blend | None = None


@dataclass(frozen=True)
class _Given:
    source: Source
    options: PictureOptions
    context: Context

    @property
    def palette(self) -> Palette:
        return Palette(self.options.palette or CLASSIC, self.options.without)

    @property
    def scheme(self) -> str:
        return self.options.scheme or WESTERN

    @property
    def was_paired(self) -> bool:
        return self.source.saved is not None and self.source.saved.pictures == 2

    def picture(self, size: Size | None) -> Picture:
        if self.source.saved and size == self.source.own_size and not self.options.crop:
            size = None
        source = self.source
        if size and source.kept_frame and size != source.kept_frame[:2]:
            source = replace(source, kept_frame=None)  # The front has changed the wall's shape.
        made = composing.compose(source, self.palette, self.options, self.context, size)
        if made.painting.ground == GREEN and not (
            self.options.gives("background") or self.source.saved
        ):
            # Mixed, as every ground here is, green is too like dark hair.
            on_white = self.options.model_copy(update={"background": CLASSIC["W"]})
            made = composing.compose(source, self.palette, on_white, self.context, size)
        if self.source.saved:
            # Its aim holds no tones between the stickers' own, as that of a photograph does.
            made = made._replace(painting=replace(made.painting, aim=None))
        return Picture.of(made, self.source.image)

    @property
    def has_our_colours(self) -> bool:
        """For flat art: whether its stickers were left to us, and may suit the other side."""
        return not (self.options.inks or self.options.gives("background") or self.was_paired)

    def is_unchanged(self, picture: Picture) -> bool:
        head, saved = self.source.saved, self.source.in_cube_colours
        if not (self.was_paired and head and saved) or self.options.rotate:
            return False
        return head.scheme == self.scheme and np.array_equal(saved.stickers, picture.stickers)


def pair(
    front: Source, back: Source, options: WallOptions, context: Context, size: Size | None
) -> Pair:
    if not (options.back or options.simplify):
        given = _given(front, back, options, context)
        pictures = _pictures(given, size)
        if all(map(_Given.is_unchanged, given, pictures)):
            return _touched_up(given, pictures)
    amount = quantizing.UNSEEN if options.simplify is None else options.simplify
    given = _given(front, back, options.model_copy(update={"simplify": amount}), context)
    return _drafted(given, _pictures(given, size), amount)


def check(front: Source, back: Source, options: WallOptions, context: Context) -> None:
    """Finds every fault but those of touch-ups, without the time that a draft takes."""
    _pictures(_given(front, back, options, context), None)


def _given(front: Source, back: Source, options: WallOptions, context: Context) -> list[_Given]:
    options = quantizing.filled_in(options, front.saved).model_copy(update={"sides": 2})
    return [_Given(front, options, context), _Given(back, options.of_back(), context)]


def _pictures(given: Sequence[_Given], size: Size | None) -> list[Picture]:
    """The front sets the wall's size, but two sprites get one that holds both."""
    if (cubes := given[0].options.cubes) and not size:
        quantizing.require_searchable(math.prod(framing.wall_size(cubes, 1)), "two pictures")
    sizes = [side.source.own_size for side in given if side.source.sprite]
    if len(sizes) == 2 and not (size or given[0].options.cubes):
        columns, rows = np.array(sizes).max(axis=0).tolist()
        size = columns, rows
    front = given[0].picture(size)
    quantizing.require_searchable(math.prod(front.size), "two pictures")
    return [front, given[1].picture(front.size)]


def _edits(given: Sequence[_Given], pictures: Sequence[Picture]) -> list[list[Edit]]:
    return [
        touch_ups.carried(side.source.touch_ups, picture.composition.frame, side.options.edits)
        for side, picture in zip(given, pictures, strict=True)
    ]


def _with_touch_ups(edits: Sequence[list[Edit]], sides: Sequence[Bytes]) -> tuple[Bytes, Mask]:
    sides = [stickers.copy() for stickers in sides]
    touched = list(map(touch_ups.apply, sides, edits, ("edits", "back-edits")))
    return by_cube(sides), by_cube(touched)


def _touched_up(given: Sequence[_Given], pictures: Sequence[Picture]) -> Pair:
    edits = [side.options.edits for side in given]  # The saved ones are among its stickers.
    cubes, touched = _with_touch_ups(edits, [picture.stickers for picture in pictures])
    mending.require(cubes, touched, given[0].palette, given[0].scheme)
    source = given[0].source
    assert source.saved
    moves = [move for cube in source.saved_cubes for move in (cube.moves or "").split()]
    turns = sum(move[0] not in "xyz" for move in moves) if source.saved_cubes else None
    kept = {"notes": source.saved.notes, "gave_way": source.saved.gave_way}
    return Pair(cubes, _preview(given, pictures, cubes, turns).model_copy(update=kept))


def _drafted(given: Sequence[_Given], pictures: list[Picture], amount: float) -> Pair:
    front, back = pictures
    palette, scheme = given[0].palette, given[0].scheme
    if front.is_art and back.is_art and given[1].has_our_colours:
        pictures = [front, giving_way.recoloured(front, back, order_of(scheme))]
    elif front.is_art != back.is_art:
        pictures = [
            giving_way.on_mixed_ground(picture)
            if picture.is_art and side.has_our_colours
            else picture
            for picture, side in zip(pictures, given, strict=True)
        ]
    weights = WEIGHT * (1 + FACE_CARE * by_cube([p.in_face for p in pictures]).mean(axis=-1))
    if front.is_art:
        weights[0] += 1  # So that the same side gives way, wherever either could.
    eye = aims.FOR_SCENES if front.is_scene or back.is_scene else aims.FOR_PORTRAITS
    drafter = Drafter(
        [
            p.aim(side.palette, eye, side.was_paired)
            for p, side in zip(pictures, given, strict=True)
        ],
        weights.round(),
        order_of(scheme),
    )
    cubes = drafter.draft(by_cube([picture.stickers for picture in pictures]))

    # Last, so that a touch-up changes its own cube and no other.
    costs = drafter.costs(cubes)
    edits = _edits(given, pictures)
    wished, touched = _with_touch_ups(edits, drafting.by_side(cubes))
    costs[touched] = np.where(wished[touched][:, None] == COLOURS, 0, PINNED)
    cubes = drafter.redrafted(wished, costs, np.asarray(touched.any(axis=(0, -1))))
    if (cubes != wished)[touched].any():
        mending.require(np.where(touched, wished, cubes), touched, palette, scheme)

    # A sprite's colours are the user's own, while those of a logo were ours to choose.
    wanted = front.stickers, (back if given[1].source.sprite else pictures[1]).stickers
    wanted_sides = drafting.by_side(_with_touch_ups(edits, wanted)[0])
    drawn = {side: wanted_sides[n] for n, side in enumerate(SIDES) if pictures[n].is_art}
    gave_way = giving_way.places(drawn, dict(zip(SIDES, drafting.by_side(cubes), strict=True)))
    facts = {"gave_way": gave_way, "draft": bool(amount)}
    preview = _preview(given, pictures, cubes, None).model_copy(update=facts)
    if not amount:
        return Pair(cubes, preview, drawn)
    blend = Blend(overlap=drafter.overlap.tolist(), likeness=drafter.likeness.tolist())
    leeways = _leeways(costs[..., drafter.order], drafter.weights, amount, bool(drawn))
    return Pair(cubes, preview, drawn, leeways, blend)


def _leeways(costs: Floats, weights: Floats, amount: float, has_art: bool) -> list[Leeway]:
    price = WEIGHT * aims.PRICE * amount**2
    # A photograph takes any quick cube that has its touch-ups. Art is worth a search to keep.
    keeping = SEARCHED_TURNS * price + (0.75 * WEIGHT * aims.CHANGE if has_art else PINNED / 2)
    prices = {"price": max(1, round(BLEND_UNIT * price)), "keeping": round(BLEND_UNIT * keeping)}
    whole = drafting.in_building_order(np.rint(BLEND_UNIT * costs).astype("<i4"))
    return [
        Leeway(costs=cube.tobytes(), weights=both.tolist(), **prices)
        for cube, both in zip(whole, drafting.in_building_order(weights.astype(int)), strict=True)
    ]


def _preview(
    given: Sequence[_Given], pictures: Sequence[Picture], cubes: Bytes, turns: int | None
) -> Preview:
    if turns is None:
        is_plain = (cubes == cubes[..., face_pairs.CENTRE, None]).all(axis=(0, -1))
        each = QUICK_TURNS if given[0].options.simplify else SEARCHED_TURNS
        turns = round(each * np.count_nonzero(~is_plain))
    front, back = (
        quantizing.described(stickers, turns, side.source, picture.composition, side.options)
        for stickers, side, picture in zip(drafting.by_side(cubes), given, pictures, strict=True)
    )
    notes = [
        f"{name}: {note}"
        for name, preview, side in zip(("Front", "Back"), (front, back), given, strict=True)
        for note in preview.notes
        if note != composing.BACKWARDS
        and not (side.source.saved and note in side.source.saved.notes)
    ]
    both = {"pictures": 2, "notes": notes}
    return front.model_copy(
        update=both | {"back": back.model_copy(update=both), "back_painted": Painted.of(back)}
    )
