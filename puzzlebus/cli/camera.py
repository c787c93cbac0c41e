"""Commands that read photographs of real cubes. The photographs never leave this computer."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from puzzlebus import pictures
from puzzlebus.cli import terminal
from puzzlebus.messages.camera import CheckCall, ScanCall
from puzzlebus.runtime import inprocess, plain_text
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Data

PLACES = [
    *("top left", "top", "top right"),
    *("left", "centre", "right"),
    *("bottom left", "bottom", "bottom right"),
]
MOST_NAMED = 12


def _scanned(photos: list[str], cube: bool) -> Data:
    call = ScanCall.parse({"photos": list(map(pictures.read, photos)), "cube": cube})
    try:
        return inprocess.answer(call).model_dump()
    except BadInput as problem:
        if number := problem.faults[0].values.get("number"):
            print(f"Photograph {number} is {photos[number - 1]}.", file=sys.stderr)
        raise


def scan(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...", help="Each has one face.")],
    as_json: terminal.AsJson = False,
) -> None:
    """Read the colours of a cube's faces from photographs."""
    result = _scanned(photos, cube=False)
    if as_json:
        return print(json.dumps(result))
    for name, face, doubtful in zip(photos, result["faces"], result["doubtful"], strict=True):
        unsure = "all nine" if len(doubtful) == 9 else ", ".join(PLACES[n] for n in doubtful)
        rows = " ".join(terminal.lettered(face[start : start + 3]) for start in (0, 3, 6))
        print(f"{rows}  {name}" + f"  (check: {unsure})" * bool(doubtful))


def cube_in(photos: list[str]) -> str:
    """Its 54 colours. If several cubes fit, the user is asked."""
    if not photos:
        raise BadInput("six-photos", count=0)
    result = _scanned(photos, cube=True)
    cubes = [cube["colours"] for cube in result["cubes"]]
    if not cubes:
        raise BadInput("no-cube-fits-photos", colours=result["closest"]["colours"])
    print("Hold the cube with white on top and green in front.", file=sys.stderr)
    if len(cubes) == 1:
        print(terminal.net(cubes[0]), end="\n\n", file=sys.stderr)
        return str(cubes[0])
    for number, colours in enumerate(cubes, 1):
        print(f"\n{number}: {colours}\n{terminal.net(colours)}", file=sys.stderr)
    if not sys.stdin.isatty():
        raise BadInput("several-cubes-fit-photos").adding(cubes=cubes)
    while not 1 <= (chosen := typer.prompt("\nWhich is yours", type=int, err=True)) <= len(cubes):
        print(f"Give a number from 1 to {len(cubes)}.", file=sys.stderr)
    return str(cubes[chosen - 1])


def check(
    photo: Annotated[
        Path, typer.Argument(metavar="PHOTO", help="Of the wall, or of a part of it.")
    ],
    plan: Annotated[Path, typer.Argument(metavar="mosaic.json", help="The wall's plan.")],
    corners: Annotated[
        str | None,
        typer.Option(
            metavar='"X,Y X,Y X,Y X,Y"',
            help="The whole wall's corners, if it is not found without them, in fractions of the "
            "photograph from its left and top.",
        ),
    ] = None,
    side: Annotated[
        str | None, typer.Option(metavar="front|back", help="Default: whichever fits better.")
    ] = None,
    out: Annotated[
        Path,
        typer.Option(metavar="DIR|FILE.jpg", help="Where to write the ringed photograph."),
    ] = Path(),
    as_json: terminal.AsJson = False,
) -> None:
    """Find the wrong cubes in a photograph of a built wall."""
    ringed = out if out.suffix.lower() in (".jpg", ".jpeg") else out / f"{photo.stem}-checked.jpg"
    if out.suffix.lower() in (".png", ".heic", ".webp", ".pdf"):
        raise BadInput("ringed-is-jpeg", "out")
    if ringed.resolve() == photo.resolve():
        raise BadInput("would-replace-photo", "out")
    files = {
        "photo": pictures.read(photo),
        "wall": plain_text.decoded(pictures.read(plan), "replace"),
    }
    call = CheckCall.parse(files | {"corners": corners, "side": side})
    result = inprocess.answer(call).model_dump()
    ringed.parent.mkdir(parents=True, exist_ok=True)
    ringed.write_bytes(inprocess.draw(call, result, ringed.name))
    if as_json:
        return print(json.dumps(result))
    _tell(result)
    print(f"The marked photograph is {ringed}.")


def _tell(result: Data) -> None:
    if result["side"] == "back":
        print("This is the wall's back. Its columns count from the front, so from your right.")
    for number, cube in enumerate(result["wrong"], 1):
        print(f"{number}. Row {cube['row']}, column {cube['column']}: {cube['note']}")
    states = "right", "wrong", "not_seen", "not_built"
    counts = [
        f"{len(result[s]):,} {s.replace('_', ' ')}" for s in states if result[s] or s == "wrong"
    ]
    print(f"Cubes: {', '.join(counts)}.")
    terminal.tell_notes(result)
    if hidden := result["not_seen"]:
        places = "; ".join(f"row {cube['row']}, column {cube['column']}" for cube in hidden)
        print(
            f"Not seen: {places}." if len(hidden) <= MOST_NAMED else "Those not seen are crossed."
        )
        print("To check them, take another photograph, closer or from a different place.")
