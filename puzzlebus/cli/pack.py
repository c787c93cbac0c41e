from pathlib import Path
from string import ascii_lowercase
from typing import Annotated

import typer

from puzzlebus.cli import options, running, terminal
from puzzlebus.messages import PackGenerateRequest, PackRequest
from puzzlebus.messages.packing import MAX_CARDS, MAX_SOLUTIONS, SETS, Layers, Numbers
from puzzlebus.runtime.work import Data

app = typer.Typer(no_args_is_help=True, help="Packing puzzles: Ubongo 3D, pentominoes, Soma.")

Board = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="`width depth height`, then rows of . (open) and # (blocked)."
    ),
]
Pieces = Annotated[
    str | None,
    typer.Option(
        metavar="NAMES|SET|FILE",
        help=f"Such as 'Y1 B4 R1 G2', a file of drawn pieces, or a set: {', '.join(SETS)}.",
    ),
]
_LINE = 100


def _fields(flags: Data) -> Data:
    fields = options.with_input(flags)
    name = fields.get("pieces", SETS[0])
    if name not in SETS and (name == "-" or "." in name or Path(name[:200]).is_file()):
        # A line end tells a drawing from a list of names.
        fields["pieces"] = name if "\n" in name else options.read_text(name) + "\n"
    return fields


@app.command()
def solve(
    file: Board,
    pieces: Pieces = None,
    all: Annotated[
        bool, typer.Option("--all", help=f"List every solution, up to {MAX_SOLUTIONS:,}.")
    ] = False,
    count: Annotated[bool, typer.Option("--count", help="Count the solutions.")] = False,
    distinct: Annotated[
        bool, typer.Option("--distinct", help="Leave out the board's symmetries.")
    ] = False,
    engine: Annotated[
        str | None, typer.Option(metavar="auto|dlx|bitboard", help="auto picks the faster.")
    ] = None,
    seconds: options.Seconds = None,
    server: options.Server = None,
    as_json: options.Json = False,
    label: options.Label = None,
) -> None:
    """Fill a board with exactly these pieces.

    A board's rows are its footprint, or every layer from the table up. A file of pieces has, for
    each, a line such as `L x2 red` and then a drawing like a board's.
    """
    answer = running.run(PackRequest.parse(_fields(locals())), server, as_json)
    if as_json:
        return
    for number, layers in enumerate(answer["solutions"]):
        if all:
            print(f"Solution {number + 1}")
        print(_drawn(layers, answer["copies"] and answer["copies"][number], answer), end="\n\n")
    if all or count:
        found = terminal.counted(answer["count"], "distinct solution" if distinct else "solution")
        print(found if answer["complete"] else f"At least {found}: the search did not finish.")
        if all and len(answer["solutions"]) < answer["count"]:
            print(f"Only {len(answer['solutions']):,} are listed; --count counts past the limit.")


@app.command()
def generate(
    file: Board,
    pieces: Pieces = None,
    puzzles: Annotated[int | None, typer.Option(metavar="N", help="Default: 5.")] = None,
    all: Annotated[bool, typer.Option("--all", help="Every set that fills the board.")] = False,
    piece_count: Annotated[
        int | None, typer.Option(metavar="K", help="Only sets of this many pieces.")
    ] = None,
    repeats: Annotated[
        bool, typer.Option("--repeats", help="Use a shape as often as the box holds it.")
    ] = False,
    no_count: Annotated[
        bool, typer.Option("--no-count", help="Do not count each puzzle's solutions.")
    ] = False,
    unique: Annotated[bool, typer.Option("--unique", help="Only with one solution.")] = False,
    difficulty: Annotated[
        str | None, typer.Option(metavar="easy|medium|hard", help="A third of the board's puzzles.")
    ] = None,
    seed: options.Seed = None,
    cube_mm: Annotated[
        float | None, typer.Option(help="One cube of your pieces, for the cards. Default: 15.")
    ] = None,
    paper: Annotated[str | None, typer.Option(metavar="a4|letter", help="Default: a4.")] = None,
    out: options.Out = None,
    seconds: options.Seconds = None,
    server: options.Server = None,
    as_json: options.Json = False,
    label: options.Label = None,
) -> None:
    """Invent puzzles: sets of pieces that fill a board. --out writes cards.pdf."""
    answer = running.run(PackGenerateRequest.parse(_fields(locals())), server, as_json, out)
    if as_json:
        return
    found, colours = answer["puzzles"], _colours(answer)
    for number, puzzle in enumerate(found, 1):
        names = " ".join(terminal.painted(name, colours[name]) for name in puzzle["pieces"])
        if puzzle["count"]:
            names += f"   {terminal.counted(puzzle['count'], 'solution')}"
            names += f", difficulty {puzzle['difficulty']}"
        elif not no_count:
            names += "   too many solutions to count in the time; --seconds allows more"
        print(f"{number:{len(str(len(found)))}}. {names}")
    if (answer["available"] or 0) > len(found):
        print(
            f"\n{len(found)} of {answer['available']:,} such puzzles; another --seed gives others."
        )
    elif len(found) < (puzzles or 5) and not all:
        print("\nNo more such puzzles were found.")
    if out:
        which = f"The first {MAX_CARDS} cards" if len(found) > MAX_CARDS else "The cards"
        print(f"{which} are in {out / 'cards.pdf'}. Print them at 100%.")


def _colours(answer: Data) -> dict[str, str]:
    return {shape["name"]: shape["colour"] for shape in answer["shapes"]}


def _drawn(layers: Layers, copies: Numbers | None, answer: Data) -> str:
    """The layers side by side, as far as they fit. A letter tells the copies of a piece apart."""
    shapes = {shape["name"]: shape for shape in answer["shapes"]}
    width = max(len(name) + (shape["count"] > 1) for name, shape in shapes.items()) + 1

    def cell(z: int, y: int, x: int) -> str:
        if (name := layers[z][y][x]) is None:
            return "#".center(width + 1)
        copy = (copies[z][y][x] or 0) if copies and shapes[name]["count"] > 1 else None
        text = name if copy is None else name + ascii_lowercase[copy % 26]
        return terminal.painted(f" {text:{width}}", shapes[name]["colour"])

    columns = range(len(layers[0][0]))
    span = max(len(columns) * (width + 1), 8)
    gap = " " * (span - len(columns) * (width + 1) + 3)
    abreast, lines = max(1, _LINE // (span + 3)), []
    for first in range(0, len(layers), abreast):
        band = range(first, min(first + abreast, len(layers)))
        if len(layers) > 1:
            lines.append("   ".join(f"{f'Layer {z + 1}' if z else 'Table':{span}}" for z in band))
        for y in range(len(layers[0])):
            lines.append(gap.join("".join(cell(z, y, x) for x in columns) for z in band))
    return "\n".join(line.rstrip() for line in lines)
