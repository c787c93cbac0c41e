import sys
from pathlib import Path
from typing import Annotated

import typer

from puzzlebus.cli import flags, terminal
from puzzlebus.cli.flags import Order
from puzzlebus.cli.text_files import read_board
from puzzlebus.messages.packing import (
    MAX_CARDS,
    SETS,
    PackExportRequest,
    PackGenerateRequest,
    PackRequest,
    copy_name,
)
from puzzlebus.runtime.work import Data

app = typer.Typer(no_args_is_help=True, help="Packing puzzles: Ubongo 3D, pentominoes, Soma.")

Board = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        help="`width depth height`, then rows of . (open) and # (blocked). Or an .xmpuzzle file.",
    ),
]
_LINE_WIDTH = 100
_LAYER_GAP = 3


def _texts(file: str, given: Data) -> Data:
    """The board, and the pieces too if --pieces names a file."""
    texts, name = {"input": read_board(file)}, given.get("pieces", SETS[0])
    may_be_a_file = name not in SETS and "\n" not in name
    if may_be_a_file and (name == "-" or "." in name or Path(name[:200]).is_file()):
        texts["pieces"] = read_board(name) + "\n"  # A line end tells a drawing from names.
    return texts


@app.command()
@flags.for_request(PackRequest)
def solve(order: Order[PackRequest], file: Board) -> None:
    """Fill a board with exactly these pieces.

    A board's rows are its footprint, or every layer from the table up. A file of pieces has, for
    each, a line such as `L x2 red` and then a drawing like a board's, a drawing in * or X, or
    its cubes' coordinates. A BurrTools file has its own pieces.
    """
    request = order.request(**_texts(file, order.given))
    answer = order.run(request)
    if order.as_json:
        return
    for number in range(len(answer["solutions"])):
        if request.all:
            print(f"Solution {number + 1}")
        print(_drawn(answer, number), end="\n\n")
    if request.all or request.count:
        found = terminal.counted(
            answer["count"], "distinct solution" if request.distinct else "solution"
        )
        print(found if answer["complete"] else f"At least {found}: the search did not finish.")
        if request.all and len(answer["solutions"]) < answer["count"]:
            print(f"Only {len(answer['solutions']):,} are listed; --count counts past the limit.")
    terminal.tell_notes(answer)
    if answer["count"] and (names := answer.get("may_flip")):
        advice = "If pieces must stay face up, add --no-flip."
        print(f"{', '.join(names)} could be turned over. {advice}", file=sys.stderr)


@app.command()
@flags.for_request(PackExportRequest)
def export(order: Order[PackExportRequest], file: Board, out: flags.Out = None) -> None:
    """Print a puzzle as a BurrTools file. --out writes it as puzzle.xmpuzzle."""
    answer = order.run(order.request(**_texts(file, order.given)), out)
    if not order.as_json:
        terminal.tell_notes(answer)
        print(f"It is in {out / 'puzzle.xmpuzzle'}.\n" if out else answer["xml"], end="")


@app.command()
@flags.for_request(PackGenerateRequest)
def generate(order: Order[PackGenerateRequest], file: Board, out: flags.Out = None) -> None:
    """Invent puzzles: sets of pieces that fill a board. --out writes cards.pdf."""
    request = order.request(**_texts(file, order.given))
    answer = order.run(request, out)
    if order.as_json:
        return
    found = answer["puzzles"]
    colours = {shape["name"]: shape["colour"] for shape in answer["shapes"]}
    for number, puzzle in enumerate(found, 1):
        names = " ".join(terminal.painted(name, colours[name]) for name in puzzle["pieces"])
        if puzzle["count"]:
            names += f"   {terminal.counted(puzzle['count'], 'solution')}"
            names += f", difficulty {puzzle['difficulty']}"
        elif not request.no_count:
            names += "   too many solutions to count in the time; --seconds allows more"
        print(f"{number:{len(str(len(found)))}}. {names}")
    if (answer["available"] or 0) > len(found):
        print(
            f"\n{len(found)} of {answer['available']:,} such puzzles; another --seed gives others."
        )
    elif len(found) < request.puzzles and not request.all:
        print("\nNo more such puzzles were found.")
    if out:
        which = f"The first {MAX_CARDS} cards" if len(found) > MAX_CARDS else "The cards"
        print(f"{which} are in {out / 'cards.pdf'}. Print them at 100%.")


def _drawn(answer: Data, number: int) -> str:
    """The layers side by side, as far as they fit. A number tells the copies of a piece apart."""
    layers, copies = answer["solutions"][number], answer["copies"] and answer["copies"][number]
    gaps = {tuple(cell) for cell in answer["gaps"][number]} if answer.get("gaps") else set()
    shapes = {shape["name"]: shape for shape in answer["shapes"]}

    def label(name: str, copy: int) -> str:
        return copy_name(name, copy) if copies and shapes[name]["count"] > 1 else name

    width = max(len(label(name, shape["count"] - 1)) for name, shape in shapes.items()) + 1

    def cell(z: int, y: int, x: int) -> str:
        if (name := layers[z][y][x]) is None:
            return ("." if (x, y, z) in gaps else "#").center(width + 1)
        text = label(name, copies[z][y][x] if copies else 0)
        return terminal.painted(f" {text:{width}}", shapes[name]["colour"])

    columns = range(len(layers[0][0]))
    row_width = len(columns) * (width + 1)
    span = max(row_width, len("Layer 10")) + _LAYER_GAP
    gap = " " * (span - row_width)
    abreast, lines = max(1, _LINE_WIDTH // span), []
    for first in range(0, len(layers), abreast):
        band = range(first, min(first + abreast, len(layers)))
        if len(layers) > 1:
            titles = (f"Layer {z + 1}" if z else "Table" for z in band)
            lines.append("".join(title.ljust(span) for title in titles))
        for y in range(len(layers[0])):
            lines.append(gap.join("".join(cell(z, y, x) for x in columns) for z in band))
    return "\n".join(line.rstrip() for line in lines)
