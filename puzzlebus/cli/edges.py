from typing import Annotated

import typer

from puzzlebus.cli import flags, terminal
from puzzlebus.cli.flags import Order
from puzzlebus.cli.text_files import read_text
from puzzlebus.messages.edges import (
    EdgesAnalyseRequest,
    EdgesGenerateRequest,
    EdgesRequest,
    board_text,
)

app = typer.Typer(no_args_is_help=True, help="Edge-matching puzzles, up to Eternity II.")

File = Annotated[
    str, typer.Argument(metavar="FILE", help="A piece a line: four colours, as numbers or letters.")
]


@app.command()
@flags.for_request(EdgesRequest)
def solve(order: Order[EdgesRequest], file: File, out: flags.Out = None) -> None:
    """Find a solution, or the best board that --seconds allow. --out writes a picture."""
    request = order.request(input=read_text(file))
    answer = order.run(request, out)
    if order.as_json:
        return
    terminal.tell_notes(answer)
    placements = terminal.counted(answer["placements"], "placement")
    if answer["board"]:
        print(board_text(answer["board"]) + "Each square is piece/clockwise turns.")
        print(f"{answer['link']}\n" if answer["link"] else "")
    if request.count:
        found = terminal.counted(answer["count"], "solution")
        print(f"{found}, in {placements}{'' if answer['complete'] else '; not finished'}.")
    else:
        verdict = "Solved" if answer["solved"] else "Not solved"
        print(f"{verdict}: {answer['score']} of {answer['edges']} edges match, after {placements}.")
    if out and answer["board"]:
        print(f"The picture is in {out / 'board.png'}.")


@app.command()
@flags.for_request(EdgesAnalyseRequest)
def analyse(order: Order[EdgesAnalyseRequest], file: File) -> None:
    """Count the pieces and colours, and find what makes a puzzle impossible."""
    facts = order.run(order.request(input=read_text(file)))
    if order.as_json:
        return
    print(
        "{width}x{height}, read as {sides}: {corner_pieces} corner, {rim_pieces} rim "
        "and {inner_pieces} inner pieces.\n".format(**facts)
    )
    names = facts.get("colour_names")
    groups: dict[tuple[int, bool], list[str]] = {}
    for colour, times in facts["colours"].items():
        if colour != "0":
            name = names[int(colour)] if names else colour
            groups.setdefault((times, int(colour) in facts["rim_colours"]), []).append(name)
    for (times, on_rim), colours in sorted(groups.items(), reverse=True):
        which = terminal.counted(len(colours), "rim colour" if on_rim else "colour")
        print(f"{which} {terminal.counted(times, 'time')}: {' '.join(colours)}")
    if facts.get("halves"):
        print("These are halves of pictures, and there is no rim.")
    else:
        rim = f"the rim, {names[0]}," if names else "grey"
        print(f"{rim} {terminal.counted(facts['colours'].get('0', 0), 'time')}")
    print("\nInner pieces:")
    for kind, pieces in facts["kinds"].items():
        print(f"{pieces:5}  {kind}")
    twins = ", ".join(" = ".join(map(str, group)) for group in facts["duplicates"])
    print(f"\nDuplicates: {twins or 'none'}")
    print(f"Symmetric: {', '.join(map(str, facts['symmetric'])) or 'none'}")
    for fault in facts["faults"]:
        print(f"Impossible: {fault}")


@app.command()
@flags.for_request(EdgesGenerateRequest)
def generate(
    order: Order[EdgesGenerateRequest],
    size: Annotated[str, typer.Argument(metavar="WIDTHxHEIGHT")],
    out: flags.Out = None,
) -> None:
    """Print a solvable puzzle's piece file. --out and --json give its solution too."""
    puzzle = order.run(order.request(size=size), out)
    if not order.as_json:
        print(f"The pieces and the solution are in {out}.\n" if out else puzzle["input"], end="")
