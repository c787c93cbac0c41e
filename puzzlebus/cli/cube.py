import re
import sys
from select import select
from typing import Annotated

import typer

from puzzlebus.cli import flags, terminal
from puzzlebus.cli.flags import Order
from puzzlebus.cli.text_files import read_text, typed_or_read
from puzzlebus.colours import CLASSIC
from puzzlebus.messages.cube import CubeRequest
from puzzlebus.runtime.work import Data

PIPE_SECONDS = 1
NOTHING_PIPED = "The start is a solved cube. To wait for one on standard input, give - as the FILE."


@flags.for_request(CubeRequest)
def cube(
    order: Order[CubeRequest],
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]",
            help="A nine-line net, or 54 letters, which may also stand here. With --each, a list.",
        ),
    ] = None,
) -> None:
    """Solve a cube, in the fewest turns if that is quick to prove."""
    texts = {"goal": typed_or_read(order.given["goal"])} if "goal" in order.given else {}
    if file:
        texts["input"] = _read_cube(file)
    elif "scramble" not in order.given and _may_be_piped(order.given.get("goal")):
        piped = read_text("-")
        texts |= {"input": piped} if piped or not texts else {}
    request = order.request(**texts)
    answer = order.run(request)
    if request.each:
        return terminal.tell_list(answer["cubes"], None if order.as_json else _in_a_line)
    if order.as_json:
        return
    terminal.tell_notes(answer)
    if request.steps:
        print(answer["length"])
        for colours in answer["steps"]:
            print(_net(colours), end="\n\n")
    elif not answer["length"]:
        print("The cube is already at its goal." if request.goal else "The cube is already solved.")
    else:
        print(answer["moves"])
        print(f"{_length(answer)}.")


def _length(answer: Data) -> str:
    unit = "face turn" if answer["metric"] == "htm" else "quarter turn"
    return f"{terminal.counted(answer['length'], unit)}, {terminal.proof(answer)}"


def _in_a_line(answer: Data) -> str:
    return f"{answer['moves']}  ({_length(answer)})".lstrip()


def _may_be_piped(goal: str | None) -> bool:
    """A goal needs no cube, and a script may leave standard input open and silent."""
    if goal == "-" or sys.stdin.isatty():
        return False
    can_peek = sys.platform != "win32"  # There, `select` takes only sockets.
    if goal is None or not can_peek or select([sys.stdin], [], [], PIPE_SECONDS)[0]:
        return True
    terminal.tell_notes({"notes": [NOTHING_PIPED]})
    return False


def _read_cube(argument: str) -> str:
    """A file's text, or the letters themselves, or moves that are in the wrong place."""
    may_be_moves = " " in argument and not re.search("[a-z]{3}", argument)
    may_be_typed = may_be_moves or len(argument) > 40
    return typed_or_read(argument) if may_be_typed else read_text(argument)


def _net(colours: str) -> str:
    def row(faces: str, number: int) -> str:
        starts = [9 * "URFDLB".index(face) + 3 * number for face in faces]
        letters = "".join(colours[start : start + 3] for start in starts)
        return " ".join(terminal.painted(letter.lower(), CLASSIC[letter]) for letter in letters)

    bands = ((" " * 6, "U"), ("", "LFRB"), (" " * 6, "D"))
    return "\n".join(indent + row(faces, n) for indent, faces in bands for n in range(3))
