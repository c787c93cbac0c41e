"""Colour for people. Letters always stay, so nothing rests on colour alone."""

import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from puzzlebus.colours import CLASSIC
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Data

AsJson = Annotated[bool, typer.Option("--json", help="Print the result alone, as JSON.")]


def _shows_colour() -> bool:
    # Windows Terminal understands the codes. The older console would print them.
    understands = sys.platform != "win32" or "WT_SESSION" in os.environ
    is_wanted = (sys.stdout.isatty() and understands) or bool(os.environ.get("FORCE_COLOR"))
    return is_wanted and not os.environ.get("NO_COLOR")


def painted(text: str, colour: str) -> str:
    """Text on a background of #rrggbb, where standard output shows colour."""
    if not _shows_colour():
        return text
    red, green, blue = bytes.fromhex(colour[1:])
    ink = 16 if 0.299 * red + 0.587 * green + 0.114 * blue > 115 else 231
    # The 256-colour cube, which terminals without true colour have too.
    shade = 16 + sum(max(0, (c - 35) // 40) * w for c, w in ((red, 36), (green, 6), (blue, 1)))
    return f"\x1b[38;5;{ink};48;5;{shade}m{text}\x1b[0m"


def stickers(letters: str) -> str:
    return "".join(painted(f" {letter} ", CLASSIC[letter]) for letter in letters)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def proof(answer: Data) -> str:
    if answer["optimal"]:
        return "proven shortest"
    if answer["lower_bound"] < 2:
        return "not proven shortest"
    return f"not proven shortest: at least {answer['lower_bound']:,} are needed"


def tell_notes(answer: Data) -> None:
    """Notes go to standard error, because a script may be reading the answer."""
    for note in answer.get("notes", []):
        print(note, file=sys.stderr)


def tell_list(answers: list[Data], written: Callable[[Data], str] | None) -> None:
    """A line for each puzzle, unless there is no way to write one. Any fault sets the exit status."""
    status = 0
    for answer in answers:
        if "error" in answer:
            problem = Problem.from_details(answer["error"])
            status = max(status, problem.exit_status)
            print(f"puzzlebus: line {answer['line']}: {problem}", file=sys.stderr)
        elif written:
            tell_notes(
                {"notes": [f"Line {answer['line']}: {note}" for note in answer.get("notes", [])]}
            )
            print(f"{answer['line']}: {written(answer)}")
    if status:
        sys.exit(status)


def lettered(letters: str) -> str:
    return "".join(painted(letter, CLASSIC[letter]) for letter in letters)


def net(colours: str) -> str:
    def row(faces: str, number: int) -> str:
        starts = [9 * "URFDLB".index(face) + 3 * number for face in faces]
        letters = "".join(colours[start : start + 3] for start in starts)
        return " ".join(painted(letter.lower(), CLASSIC[letter]) for letter in letters)

    bands = ((" " * 6, "U"), ("", "LFRB"), (" " * 6, "D"))
    return "\n".join(indent + row(faces, n) for indent, faces in bands for n in range(3))
