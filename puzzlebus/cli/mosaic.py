import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from puzzlebus import pictures
from puzzlebus.cli import options, running, saved_palettes, terminal
from puzzlebus.messages import MosaicRequest
from puzzlebus.pictures import MAX_PICTURE_BYTES
from puzzlebus.runtime.work import Data

Text = str | None
Number = float | None


def mosaic(
    picture: Annotated[
        str, typer.Argument(help="A picture or a mosaic.json; - for standard input.")
    ],
    cubes: Annotated[
        Text,
        Option(
            metavar="20x30|600", help="Columns by rows, or the cubes you own. About 600 by default."
        ),
    ] = None,
    sides: options.Sides = None,
    style: Annotated[
        Text, Option(metavar="NAME", help="auto (default), tones, diffusion, ordered or exact.")
    ] = None,
    solver: options.Solver = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Where the files go. Default: PICTURE-mosaic, or nowhere with --json.",
        ),
    ] = None,
    simplify: Annotated[
        Number,
        Option(help="Trade stickers for turns, 0 to 1. Default: 0.3 for a photo in auto, else 0."),
    ] = None,
    subject: Annotated[
        Text, Option(metavar="portrait|scene|art", help="What the picture is, if auto is wrong.")
    ] = None,
    focus: Annotated[
        list[str] | None,
        Option(
            metavar="X,Y",
            help="Where a face or the subject is, in fractions from the top left. Repeatable.",
        ),
    ] = None,
    inks: Annotated[
        list[str] | None,
        Option(
            "--ink",
            metavar="#RRGGBB=COLOUR",
            help="For flat art, the sticker that one of its colours becomes. Repeatable.",
        ),
    ] = None,
    variants: Annotated[
        bool, Option("--variants", help="Also write variants.png, a sheet of other walls.")
    ] = False,
    rotate: Annotated[
        Text, Option(metavar="90|180|270", help="Turn the picture clockwise first.")
    ] = None,
    strength: Annotated[Number, Option(help="How much to dither, 0 to 1.")] = None,
    fit: Annotated[
        Text, Option(metavar="crop|border", help="Fill the wall, or keep the picture whole.")
    ] = None,
    crop: Annotated[
        Text, Option(metavar="L,T,W,H", help="The part to use, as fractions: 0.2,0,0.6,0.5.")
    ] = None,
    background: Annotated[
        Text,
        Option(
            metavar="COLOUR",
            help="Behind transparency, and of the border. Default: white, if it suits.",
        ),
    ] = None,
    brightness: Annotated[Number, Option(help="0 to 3; 1 changes nothing.")] = None,
    contrast: Annotated[Number, Option(help="0 to 3; 1 changes nothing.")] = None,
    saturation: Annotated[Number, Option(help="0 to 3; 1 changes nothing.")] = None,
    hue: Annotated[Number, Option(help="Turn the hues, -180 to 180 degrees.")] = None,
    sharpen: Annotated[Number, Option(help="0 to 3.")] = None,
    without: Annotated[
        Text, Option(metavar="COLOURS", help="Leave colours out of the front: G, or green,blue.")
    ] = None,
    ramp: Annotated[
        Text, Option(metavar="COLOURS", help="For tones, from dark to light. Default: BROYW.")
    ] = None,
    thresholds: Annotated[
        Text,
        Option(metavar="GREYS", help="For tones, where each next colour starts: 50,90,150,210."),
    ] = None,
    palette: Annotated[
        Text,
        Option(help="Your stickers: classic, bright, a saved name, a file, or red=#c41e3a,..."),
    ] = None,
    save_palette: Annotated[
        Text, Option(metavar="NAME", help="Keep --palette under this name.")
    ] = None,
    edits: Annotated[
        list[str] | None,
        Option(
            "--edit",
            metavar="X,Y,COLOUR",
            help="Set one sticker, counting from 1,1 at the bottom left. Repeatable.",
        ),
    ] = None,
    cube_mm: Annotated[Number, Option(help="The side of a cube. Default: 56.")] = None,
    title: Annotated[Text, Option(help="For the guide. Default: the picture's name.")] = None,
    paper: Annotated[Text, Option(metavar="a4|letter", help="For the guide. Default: a4.")] = None,
    black_and_white: Annotated[
        bool, Option("--black-and-white", help="A guide with letters for colours.")
    ] = False,
    cards: Annotated[bool, Option("--cards", help="Add cut-out cards to the guide.")] = False,
    undo: Annotated[
        bool, Option("--undo", help="Add the moves that solve each cube again.")
    ] = False,
    server: options.Server = None,
    as_json: options.Json = False,
    label: options.Label = None,
) -> None:
    """Turn a picture into a wall of cubes, with the moves for each."""
    fields = options.given(locals(), "picture", "save_palette")
    path = Path("picture" if picture == "-" else picture)
    name = path.stem.encode(errors="replace").decode()[:200]
    if picture != "-" and path.name not in ("mosaic.json", "stickers.png"):
        fields.setdefault("title", name)
    if palette:
        fields["palette"] = saved_palettes.resolve(palette)
    request = MosaicRequest.parse(fields)
    if save_palette:
        saved_palettes.save(save_palette, request.palette)
    content = pictures.read(
        sys.stdin.buffer.read(MAX_PICTURE_BYTES + 1) if picture == "-" else path
    )
    out = out or (None if as_json else Path(f"{name}-mosaic"))
    wall = running.run(request, server, as_json, out, content)
    for note in wall["notes"]:
        print(note, file=sys.stderr if as_json else sys.stdout)
    if not as_json:
        _summarise(wall)
        print(f"Files in {out}: {', '.join(request.offered_files)}")


def _summarise(wall: Data) -> None:
    cubes, moves = len(wall["cubes"]), wall["total_moves"]
    print(
        f"{wall['columns']}x{wall['rows']}: {terminal.counted(cubes, 'cube')}, "
        f"{'two' if wall['sides'] == 2 else 'one'}-sided, "
        f"{wall['width_mm'] / 10:,.0f} by {wall['height_mm'] / 10:,.0f} cm, "
        + (f"subject {wall['subject']}" if wall["subject"] else f"style {wall['style']}")
    )
    if wall["inks"]:
        print("Inks:", ", ".join(f"{ink}={sticker}" for ink, sticker in wall["inks"].items()))
    fewest = " (the fewest possible)" if wall["solver"] == "optimal" else ""
    print(f"{terminal.counted(moves, 'move')}{fewest}, {moves / cubes:.2f} a cube")
