"""What the listings and the guide both say."""

from collections import Counter
from collections.abc import Collection

from puzzlebus import schemes, shares
from puzzlebus.colours import NAMES
from puzzlebus_image.wall import Cube, Wall

UNTITLED = "Cube mosaic"
FACES = {"R": "right", "L": "left", "U": "top", "D": "bottom", "F": "front", "B": "back"}
_FROM_SOLVED = (
    "Start with a solved cube. Hold it with the first colour facing you and the second on top."
)
_FROM_OLD_WALL = (
    "Take the old wall's cube from the same place, and check it against its old face.",
    "Hold it with the first colour's centre facing you, and the second colour's centre on top.",
)
_TURNING = (
    "Keep that grip for all of its moves: the centre stickers never change places.",
    "A letter turns one face a quarter turn clockwise, as if you were looking straight at that face.",
    "With ' after it, turn anticlockwise. With 2 after it, make a half turn, either way.",
    "Put the cube into the wall just as you hold it. Rows count from the bottom, columns from the left.",
)
TAKING_DOWN = (
    "Each cube's moves fit only the cube that stood in that same place. Solve none, and turn none.",
    "Stand in front of the old wall. Mark out its grid on a table or the floor, with row 1 nearest.",
    "Take off the top row first, from left to right, and lay it along the far edge. Work downwards.",
    "Lay each cube with its front face up and its top away from you, so the old picture forms again.",
    "If room is short, give each row a box with its number, and keep column 1 at a marked end.",
    "Build from row 1. If a cube has strayed, its old face shows where it belongs, unless another "
    "has that face too: those may differ behind, so keep the order.",
)
_BY_PICTURES = (
    "Keep that grip for all of its turns. The centre stickers never change places.",
    "Go through its pictures from left to right. Turn the shaded layer a quarter turn along the "
    "arrow. If the arrow has two heads, turn it twice.",
    "Compare its front with the sheet, and put it into the wall just as you hold it. Rows count "
    "from the bottom, and columns from the left. If the cube beneath is not there yet, let yours "
    "stand on its line of the sheet, just as you hold it.",
)
_USUAL_SCHEME = (
    "For cubes with the usual colours: with white on top and green in front, red is on the right."
)
OTHER_SCHEMES = (
    "Look at the centre stickers. If yours differ, make this guide again with their scheme: western "
    "if white is opposite yellow, japanese if it is opposite blue, or else their six colours on top, "
    "on the right, in front, below, on the left and behind."
)


def notation(wall: Wall) -> list[str]:
    return [*(_FROM_OLD_WALL if wall.old_front is not None else [_FROM_SOLVED]), *_TURNING]


def by_pictures(wall: Wall) -> list[str]:
    return [*(_FROM_OLD_WALL if wall.old_front is not None else [_FROM_SOLVED]), *_BY_PICTURES]


def scheme(wall: Wall) -> str:
    if wall.head.scheme == schemes.WESTERN:
        return _USUAL_SCHEME
    return f"For cubes with these colours: {schemes.from_faces(wall.head.scheme).in_words}."


def title(wall: Wall) -> str:
    return " ".join(wall.head.title.split()) or UNTITLED


def facts(wall: Wall) -> list[str]:
    head, cubes, moves = wall.head, len(wall.cubes), wall.total_moves
    count = "1 cube" if cubes == 1 else f"{cubes:,} cubes"
    sides = "two-sided" if head.sides == 2 else "one-sided"
    if head.pictures == 2:
        sides = "a picture on each side"
    return [
        f"{head.columns} x {head.rows} (columns x rows): {count}, {sides}",
        f"{head.width_mm / 10:,.1f} cm wide and {head.height_mm / 10:,.1f} cm high",
        f"{moves:,} moves, {moves / cubes:.2f} a cube"
        + ("" if head.after_wall is None else ", from the old wall's cubes"),
    ]


def effort(wall: Wall) -> str:
    works = Counter[int]()
    for cube in wall.cubes:
        works[cube.builder] += shares.work(cube.moves)
    unturned = sum(not cube.moves for cube in wall.cubes)
    time = f"About {_duration(works.total())} for one beginner"
    if len(works) > 1:
        time += f", or {_duration(max(works.values()))} for {len(works)} builders"
    return (
        f"Cubes to turn: {len(wall.cubes) - unturned:,}. Cubes that need no turning: {unturned:,}. "
        f"{time}. That assumes {shares.SECONDS_A_TURN} seconds a turn, and "
        f"{shares.SECONDS_A_TURN * shares.HANDLING_TURNS} more to pick up, check and place each "
        "cube. Allow more for learning the pictures, and for slips."
    )


def _duration(work: int) -> str:
    minutes = -(-work * shares.SECONDS_A_TURN // 60)
    if minutes >= 90:
        return f"{minutes / 60:,.1f} hours"
    return "1 minute" if minutes == 1 else f"{minutes} minutes"


def span(noun: str, numbers: Collection[int]) -> str:
    first, last = min(numbers), max(numbers)
    return f"{noun} {first}" if first == last else f"{noun}s {first} to {last}"


def link_for(link: str, builder: int) -> str:
    return f"{link}{'&' if '?' in link else '?'}builder={builder}"


def grip(cube: Cube) -> str:
    return f"{NAMES[cube.hold_front]} front, {NAMES[cube.hold_up]} top"


def undo(moves: str) -> str:
    reverse = {"": "'", "'": "", "2": "2"}
    return " ".join(move[0] + reverse[move[1:]] for move in reversed(moves.split()))


def solving(cube: Cube) -> str:
    """The moves that solve the cube. If it came from an old wall, undoing its own moves would not."""
    return undo(" ".join(move for move in cube.algorithm.split() if move[0] in FACES))
