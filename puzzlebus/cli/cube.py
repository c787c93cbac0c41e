import sys
from pathlib import Path
from typing import Annotated

import typer

from puzzlebus.cli import flags, terminal
from puzzlebus.cli.flags import Order
from puzzlebus.cli.text_files import read_text
from puzzlebus.colours import CLASSIC
from puzzlebus.messages import CubeRequest


@flags.of(CubeRequest)
def cube(
    order: Order[CubeRequest],
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="A nine-line net, or 54 letters. The letters may stand here too."
        ),
    ] = None,
) -> None:
    """Solve a cube, in the fewest turns if that is quick to prove."""
    if not file and ("scramble" in order.given or sys.stdin.isatty()):
        request = order.request()
    else:
        request = order.request(input=read_cube(file or "-"))
    answer = order.run(request)
    if order.as_json:
        return
    if request.steps:
        print(answer["length"])
        for colours in answer["steps"]:
            print(_net(colours), end="\n\n")
    elif not answer["length"]:
        print("The cube is already solved.")
    else:
        print(answer["moves"])
        unit = "face turn" if answer["metric"] == "htm" else "quarter turn"
        print(f"{terminal.counted(answer['length'], unit)}, {terminal.proof(answer)}.")


def read_cube(argument: str) -> str:
    """A file's text, or the letters themselves."""
    is_letters = len(argument) > 40 and argument.replace(" ", "").isalpha()
    return argument if is_letters and not Path(argument[:200]).exists() else read_text(argument)


def _net(colours: str) -> str:
    def row(faces: str, number: int) -> str:
        starts = [9 * "URFDLB".index(face) + 3 * number for face in faces]
        letters = "".join(colours[start : start + 3] for start in starts)
        return " ".join(terminal.painted(letter.lower(), CLASSIC[letter]) for letter in letters)

    bands = ((" " * 6, "U"), ("", "LFRB"), (" " * 6, "D"))
    return "\n".join(indent + row(faces, n) for indent, faces in bands for n in range(3))
