import sys
from pathlib import Path
from typing import Annotated

import typer

from puzzlebus.cli import options, running, terminal
from puzzlebus.colours import CLASSIC
from puzzlebus.messages import CubeRequest


def cube(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="A nine-line net, or 54 letters. The letters may stand here too."
        ),
    ] = None,
    scramble: Annotated[
        str | None, typer.Option(metavar="MOVES", help="The moves that made the cube.")
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(metavar="htm|qtm", help="A half turn is one move in htm, the default."),
    ] = None,
    optimal: options.Optimal = False,
    fast: Annotated[bool, typer.Option("--fast", help="Use kociemba alone.")] = False,
    max_depth: Annotated[
        int | None, typer.Option(metavar="N", help="Exit with 1 if no solution is this short.")
    ] = None,
    steps: Annotated[
        bool, typer.Option("--steps", help="Print the length, and the net at every step.")
    ] = False,
    seconds: options.Seconds = None,
    server: options.Server = None,
    as_json: options.Json = False,
    label: options.Label = None,
) -> None:
    """Solve a cube, in the fewest turns if that is quick to prove."""
    fields = options.given(locals(), "file")
    if (
        file
        and len(file) > 40
        and file.replace(" ", "").isalpha()
        and not Path(file[:200]).exists()
    ):
        fields["input"] = file
    elif file or (scramble is None and not sys.stdin.isatty()):
        fields["input"] = options.read_text(file or "-")
    answer = running.run(CubeRequest.parse(fields), server, as_json)
    if as_json:
        return
    if steps:
        print(answer["length"])
        for colours in answer["steps"]:
            print(_net(colours), end="\n\n")
    elif not answer["length"]:
        print("The cube is already solved.")
    else:
        print(answer["moves"])
        unit = "face turn" if answer["metric"] == "htm" else "quarter turn"
        print(f"{terminal.counted(answer['length'], unit)}, {terminal.proof(answer)}.")


def _net(colours: str) -> str:
    def row(faces: str, number: int) -> str:
        starts = [9 * "URFDLB".index(face) + 3 * number for face in faces]
        letters = "".join(colours[start : start + 3] for start in starts)
        return " ".join(terminal.painted(letter.lower(), CLASSIC[letter]) for letter in letters)

    bands = ((" " * 6, "U"), ("", "LFRB"), (" " * 6, "D"))
    return "\n".join(indent + row(faces, n) for indent, faces in bands for n in range(3))
