from typing import Annotated

import typer

from puzzlebus.cli import options, running, terminal
from puzzlebus.messages import EdgesAnalyseRequest, EdgesGenerateRequest, EdgesRequest
from puzzlebus.messages.edges import board_text

app = typer.Typer(no_args_is_help=True, help="Edge-matching puzzles, up to Eternity II.")

File = Annotated[
    str, typer.Argument(metavar="FILE", help="A piece a line: four colours, with 0 for the rim.")
]
Sides = Annotated[
    str | None,
    typer.Option(metavar="nesw|nswe", help="The order of the colours, if the pieces cannot tell."),
]


@app.command()
def solve(
    file: File,
    clue: Annotated[
        list[str] | None,
        typer.Option(metavar="139:I8:0", help="A piece, its square, and perhaps its turns."),
    ] = None,
    count: Annotated[bool, typer.Option("--count", help="Count all solutions.")] = False,
    sides: Sides = None,
    order: Annotated[
        str | None, typer.Option(metavar="rows|spiral|checkpoints", help="Default: rows.")
    ] = None,
    corners: Annotated[
        int | None, typer.Option(metavar="1|2|4", help="Split by so many corners. Default: 2.")
    ] = None,
    seed: options.Seed = None,
    seconds: options.Seconds = None,
    out: options.Out = None,
    server: options.Server = None,
    as_json: options.Json = False,
    label: options.Label = None,
) -> None:
    """Find a solution, or the best board that --seconds allow. --out writes a picture."""
    request = EdgesRequest.parse(options.with_input(locals()))
    answer = running.run(request, server, as_json, out)
    if as_json:
        return
    placements = terminal.counted(answer["placements"], "placement")
    if answer["board"]:
        print(board_text(answer["board"]) + "Each square is piece/clockwise turns.")
        print(answer["link"] or "", end="\n\n" if answer["link"] else "\n")
    if count:
        found = terminal.counted(answer["count"], "solution")
        print(f"{found}, in {placements}{'' if answer['complete'] else '; not finished'}.")
    else:
        verdict = "Solved" if answer["solved"] else "Not solved"
        print(f"{verdict}: {answer['score']} of {answer['edges']} edges match, after {placements}.")
    if out and answer["board"]:
        print(f"The picture is in {out / 'board.png'}.")


@app.command()
def analyse(
    file: File,
    sides: Sides = None,
    server: options.Server = None,
    as_json: options.Json = False,
    label: options.Label = None,
) -> None:
    """Count the pieces and colours, and find what makes a puzzle impossible."""
    facts = running.run(EdgesAnalyseRequest.parse(options.with_input(locals())), server, as_json)
    if as_json:
        return
    print(
        "{width}x{height}, read as {sides}: {corner_pieces} corner, {rim_pieces} rim "
        "and {inner_pieces} inner pieces.\n".format(**facts)
    )
    groups: dict[tuple[int, bool], list[str]] = {}
    for colour, times in facts["colours"].items():
        if colour != "0":
            groups.setdefault((times, int(colour) in facts["rim_colours"]), []).append(colour)
    for (times, on_rim), colours in sorted(groups.items(), reverse=True):
        which = terminal.counted(len(colours), "rim colour" if on_rim else "colour")
        print(f"{which} {terminal.counted(times, 'time')}: {' '.join(colours)}")
    print(f"grey {terminal.counted(facts['colours'].get('0', 0), 'time')}\n\nInner pieces:")
    for kind, pieces in facts["kinds"].items():
        print(f"{pieces:5}  {kind}")
    twins = ", ".join(" = ".join(map(str, group)) for group in facts["duplicates"])
    print(f"\nDuplicates: {twins or 'none'}")
    print(f"Symmetric: {', '.join(map(str, facts['symmetric'])) or 'none'}")
    for fault in facts["faults"]:
        print(f"Impossible: {fault}")


@app.command()
def generate(
    size: Annotated[str, typer.Argument(metavar="WIDTHxHEIGHT")],
    colours: Annotated[
        int | None, typer.Option(help="Besides grey. Default: as many as make it hard.")
    ] = None,
    rim_colours: Annotated[
        int | None, typer.Option(help="How many of them are kept for the rim.")
    ] = None,
    seed: options.Seed = None,
    out: options.Out = None,
    server: options.Server = None,
    as_json: options.Json = False,
    label: options.Label = None,
) -> None:
    """Print a solvable puzzle's piece file. --out and --json give its solution too."""
    puzzle = running.run(EdgesGenerateRequest.parse(options.given(locals())), server, as_json, out)
    if not as_json:
        print(f"The pieces and the solution are in {out}.\n" if out else puzzle["input"], end="")
