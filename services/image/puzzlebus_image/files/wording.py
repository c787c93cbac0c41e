"""What the listings and the guide both say."""

from puzzlebus.colours import NAMES
from puzzlebus_image.wall import Cube, Wall

FACES = {"R": "right", "L": "left", "U": "top", "D": "bottom", "F": "front", "B": "back"}
NOTATION = (
    "Start with a solved cube. Hold it with the first colour facing you and the second on top.",
    "Keep that grip for all of its moves: the centre stickers never change places.",
    "A letter turns one face a quarter turn clockwise, as if you were looking straight at that face.",
    "With ' after it, turn anticlockwise. With 2 after it, make a half turn, either way.",
    "Put the cube into the wall just as you hold it. Rows count from the bottom, columns from the left.",
)
SCHEME = (
    "For cubes with the usual colours: with white on top and green in front, red is on the right."
)


def title(wall: Wall) -> str:
    return " ".join(wall.head.title.split()) or "Cube mosaic"


def facts(wall: Wall) -> list[str]:
    head, cubes, moves = wall.head, len(wall.cubes), wall.total_moves
    count = "1 cube" if cubes == 1 else f"{cubes:,} cubes"
    sides = "two-sided" if head.sides == 2 else "one-sided"
    return [
        f"{head.columns} x {head.rows} (columns x rows): {count}, {sides}",
        f"{head.width_mm / 10:,.1f} cm wide and {head.height_mm / 10:,.1f} cm high",
        f"{moves:,} moves, {moves / cubes:.2f} a cube",
    ]


def grip(cube: Cube) -> str:
    return f"{NAMES[cube.hold_front]} front, {NAMES[cube.hold_up]} top"


def undo(moves: str) -> str:
    reverse = {"": "'", "'": "", "2": "2"}
    return " ".join(move[0] + reverse[move[1:]] for move in reversed(moves.split()))
