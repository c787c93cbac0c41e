import re
import sys
from select import select
from typing import Annotated

import typer

from puzzlebus.cli import flags, terminal
from puzzlebus.cli.flags import Order
from puzzlebus.cli.text_files import read_text, typed_or_read
from puzzlebus.messages.cube import CubeRequest
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Data

PIPE_SECONDS = 1
NOTHING_PIPED = "The start is a solved cube. To wait for one on standard input, give - as the FILE."


@flags.for_request(CubeRequest)
def cube(
    order: Order[CubeRequest],
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]",
            help="A nine-line net, or 54 letters, which may also stand here. With --each, a list.",
        ),
    ] = None,
    photos: Annotated[
        bool,
        typer.Option("--photos", help="In place of FILE come six photographs, one of each face."),
    ] = False,
) -> None:
    """Solve a cube, in the fewest turns if that is quick to prove."""
    texts = {"goal": typed_or_read(order.given["goal"])} if "goal" in order.given else {}
    if photos:
        from puzzlebus.cli import camera

        if order.given.keys() & {"scramble", "each"}:
            raise BadInput("photos-or-cube")
        texts["input"] = camera.cube_in(files or [])
    elif files and len(files) > 1:
        raise BadInput("one-cube-file", count=len(files))
    elif files and files[0]:
        texts["input"] = _read_cube(files[0])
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
            print(terminal.net(colours), end="\n\n")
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
