"""What the listings and the guide both say."""

from collections import Counter, defaultdict
from collections.abc import Collection

from puzzlebus import languages, schemes, shares
from puzzlebus.colours import spoken_name
from puzzlebus.languages import N_, _, ngettext
from puzzlebus_image.wall import Cube, Wall

FACES = {
    "R": N_("right face"),
    "L": N_("left face"),
    "U": N_("top face"),
    "D": N_("bottom face"),
    "F": N_("front face"),
    "B": N_("back face"),
}
_FROM_SOLVED = (
    N_("Start with a solved cube. Hold it with the first colour facing you and the second on top."),
)
_FROM_OLD_WALL = (
    N_("Take the old wall's cube from the same place, and check it against its old face."),
    N_("Hold it with the first colour's centre facing you, and the second colour's centre on top."),
)
_KEEP_THE_GRIP = N_("Keep that grip for all of its turns. The centre stickers never change places.")
_BY_LETTERS = (
    N_("A letter turns one face a quarter turn clockwise, as if you were looking at that face."),
    N_("With ' after it, turn anticlockwise. With 2 after it, make a half turn, either way."),
    N_(
        "Put the cube into the wall just as you hold it. Rows count from the bottom, and columns "
        "from the left."
    ),
)
_BY_PICTURES = (
    N_(
        "Go through its pictures from left to right. Turn the shaded layer a quarter turn along the "
        "arrow. If the arrow has two heads, turn it twice."
    ),
    N_(
        "Compare its front with the sheet, and put it into the wall just as you hold it. Rows count "
        "from the bottom, and columns from the left. If the cube beneath is not there yet, let yours "
        "stand on its line of the sheet, just as you hold it."
    ),
)
_LIKE_THE_PICTURE = N_("Start with a solved cube. Hold it like the first cube on its line.")
_LIKE_THE_OLD_PICTURE = N_("Hold it like the first cube on its line.")
_BY_COLOURED_PICTURES = (
    N_(
        "Go through its pictures from left to right. Turn the layer under the arrow a quarter turn, "
        "the way that the arrow points. If the arrow has two heads, turn it twice."
    ),
    N_(
        "Its front must now match the picture after the = sign. Put it into the wall just as you hold "
        "it, and tick its box. The small map shows where. The number by the upward arrow is its row "
        "from the bottom, and the other is its column from the left."
    ),
)
TAKING_DOWN = (
    N_(
        "Each cube's moves fit only the cube that stood in that same place. Solve none, and turn none."
    ),
    N_(
        "Stand in front of the old wall. Mark out its grid on a table or the floor, with row 1 nearest."
    ),
    N_(
        "Take off the top row first, from left to right, and lay it along the far edge. Work downwards."
    ),
    N_(
        "Lay each cube with its front face up and its top away from you, so the old picture forms again."
    ),
    N_("If room is short, give each row a box with its number, and keep column 1 at a marked end."),
    N_(
        "Build from row 1. If a cube has strayed, its old face shows where it belongs, unless another "
        "has that face too: those may differ behind, so keep the order."
    ),
)


def steps(wall: Wall, by_pictures: bool) -> list[str]:
    start = _FROM_SOLVED if wall.old_front is None else _FROM_OLD_WALL
    return list(map(_, [*start, _KEEP_THE_GRIP, *(_BY_PICTURES if by_pictures else _BY_LETTERS)]))


def young_steps(wall: Wall) -> list[str]:
    is_new = wall.old_front is None
    start = [_LIKE_THE_PICTURE] if is_new else [_FROM_OLD_WALL[0], _LIKE_THE_OLD_PICTURE]
    return list(map(_, [*start, _KEEP_THE_GRIP, *_BY_COLOURED_PICTURES]))


def scheme(wall: Wall) -> str:
    colours = schemes.from_faces(wall.head.scheme).in_words.in_language(languages.spoken())
    return _("The moves are for cubes like these: {colours}.", colours=colours)


def title(wall: Wall) -> str:
    return " ".join(wall.head.title.split()) or untitled()


def untitled() -> str:
    return _("Cube mosaic")


def facts(wall: Wall) -> list[str]:
    head, cubes, moves = wall.head, len(wall.cubes), wall.total_moves
    sides = _("two-sided") if head.sides == 2 else _("one-sided")
    turns = ngettext(
        "{count:,} move, {mean:.2f} a cube",
        "{count:,} moves, {mean:.2f} a cube",
        moves,
        mean=moves / cubes,
    )
    return [
        _(
            "{columns} x {rows} (columns x rows): {cubes}, {sides}",
            columns=head.columns,
            rows=head.rows,
            cubes=ngettext("{count:,} cube", "{count:,} cubes", cubes),
            sides=_("a picture on each side") if head.has_a_back_picture else sides,
        ),
        _(
            "{width:,.1f} cm wide and {height:,.1f} cm high",
            width=head.width_mm / 10,
            height=head.height_mm / 10,
        ),
        turns if head.after_wall is None else _("{moves}, from the old wall's cubes", moves=turns),
    ]


def building_time(wall: Wall) -> str:
    """For the builder who has most to do."""
    works, counts = defaultdict[int, int](int), Counter(cube.builder for cube in wall.cubes)
    for cube in wall.cubes:
        works[cube.builder] += shares.work(cube.moves)
    least = shares.SECONDS_A_TURN * max(works.values())
    most = max(2 * least, shares.SLOWEST_SECONDS_A_CUBE * len(wall.cubes) // len(counts))
    return ngettext(
        "Allow from {least} to {most}, for {count} beginner.",
        "Allow from {least} to {most}, for {count} beginners.",
        len(works),
        least=_duration(least),
        most=_duration(most),
    )


def effort(wall: Wall) -> list[str]:
    plain = sum(not cube.moves for cube in wall.cubes)
    counts = _(
        "Cubes to turn: {turned:,}. Cubes that need no turning: {plain:,}.",
        turned=len(wall.cubes) - plain,
        plain=plain,
    )
    basis = _(
        "The shorter time assumes {turn} seconds a turn, and {handling} more to pick up, check and "
        "place each cube. The longer is the pace of a real class that had no moves to follow: over "
        "3 minutes a cube.",
        turn=shares.SECONDS_A_TURN,
        handling=shares.SECONDS_A_TURN * shares.HANDLING_TURNS,
    )
    placed = _("Cubes that are placed already, and ticked here: {count:,}.", count=len(wall.placed))
    return [counts, f"{building_time(wall)} {basis}", *([placed] if wall.placed else [])]


def _duration(seconds: int) -> str:
    minutes = -(-seconds // 60)
    if minutes >= 90:
        return _("{hours:,.1f} hours", hours=minutes / 60)
    return _("{minutes} min", minutes=minutes)


def area(rows: Collection[int], columns: Collection[int]) -> str:
    low, high, left, right = min(rows), max(rows), min(columns), max(columns)
    in_rows = _("Rows {first} to {last}", first=low, last=high)
    in_columns = _("columns {first} to {last}", first=left, last=right)
    return ", ".join(
        [
            _("Row {row}", row=low) if low == high else in_rows,
            _("column {column}", column=left) if left == right else in_columns,
        ]
    )


def link_for(link: str, builder: int) -> str:
    return f"{link}{'&' if '?' in link else '?'}builder={builder}"


def grip(cube: Cube) -> tuple[str, str]:
    front, up = spoken_name(cube.hold_front), spoken_name(cube.hold_up)
    return _("{colour} front,", colour=front), _("{colour} top", colour=up)


def undo(moves: str) -> str:
    reverse = {"": "'", "'": "", "2": "2"}
    return " ".join(move[0] + reverse[move[1:]] for move in reversed(moves.split()))


def solving(cube: Cube) -> str:
    """The moves that solve the cube. If it came from an old wall, undoing its own moves would not."""
    return undo(" ".join(move for move in cube.algorithm.split() if move[0] in FACES))
