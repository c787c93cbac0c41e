import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from puzzlebus import pictures
from puzzlebus.cli import flags, saved_palettes, terminal
from puzzlebus.cli.flags import Order
from puzzlebus.cli.running import Files
from puzzlebus.colours import NAMES
from puzzlebus.folders import wall_folder
from puzzlebus.messages.mosaic import PROOF_FILE, MosaicRequest
from puzzlebus.pictures import MAX_PICTURE_BYTES
from puzzlebus.runtime.problems import BadInput, Problem, Unsolvable
from puzzlebus.runtime.work import Data

if TYPE_CHECKING:
    from puzzlebus.client import Client

SIDES = {1: "one-sided", 2: "two-sided"}
MOST_FLAGS = 40


class _Links:
    """The pages of a served wall."""

    def __init__(self, keep: bool) -> None:
        self._keep, self.lines = keep, list[str]()
        self.refusal: Problem | None = None

    async def find(self, client: "Client", job_id: str) -> Files:
        self.lines = [f"The wall's page: {client.url}/wall?job={job_id}"]
        if not self._keep:
            return partial(client.file, job_id)
        try:
            keys = await client.keep_wall(job_id)
        except Problem as problem:  # The job's own files are still worth having.
            self.refusal = problem.quoted_in("made-but-not-kept")
            return partial(client.file, job_id)
        address = (await client.wall(keys.organiser)).address or client.url
        self.lines += [
            f"For you alone: {client.url}/organise?wall={keys.organiser}",
            f"For builders: {address}/build?wall={keys.builder}",
            f"To watch: {address}/show?wall={keys.viewer}",
        ]

        async def file(name: str) -> bytes:
            if name in (*pictures.COPIES, PROOF_FILE):
                return await client.file(job_id, name)  # A kept wall holds no picture.
            return await client.wall_file(keys.organiser, name)

        return file


@flags.for_request(MosaicRequest)
def mosaic(
    order: Order[MosaicRequest],
    picture: Annotated[
        str | None,
        typer.Argument(
            help="A picture, or a saved wall: its folder, mosaic.json or stickers.png. - is standard "
            "input. Leave it out with --text or --qr."
        ),
    ] = None,
    back: Annotated[
        Path | None,
        Option(
            metavar="PICTURE",
            help="Another picture for the back, or the same one again, to read the right way round.",
        ),
    ] = None,
    after: Annotated[
        Path | None,
        Option(
            metavar="MOSAIC.JSON",
            help="Turn that wall's cubes into this wall, without solving them first.",
        ),
    ] = None,
    original: Annotated[
        Path | None,
        Option(
            metavar="PICTURE",
            help="The picture that a saved wall was made from. Default: the picture.jpg beside it.",
        ),
    ] = None,
    original_back: Annotated[
        Path | None, Option(metavar="PICTURE", help="The picture that its back was made from.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Where the files go. Default: PICTURE-mosaic, or nowhere with --json.",
        ),
    ] = None,
    save_palette: Annotated[
        str | None, Option(metavar="NAME", help="Keep --palette under this name.")
    ] = None,
    keep: Annotated[
        bool,
        Option("--keep", help="With --server: keep the wall there, for phones to build together."),
    ] = False,
) -> None:
    """Turn a picture into a wall of cubes, with the moves for each.

    The title is the picture's name, unless you give one. --palette may also name a file, or a
    palette that you have saved.
    """
    if keep and not order.server:
        raise BadInput("keep-needs-a-server", "keep")
    if picture is None and not (made := order.given.keys() & {"text", "qr"}):
        raise BadInput("picture-or-words")
    path = Path(min(made) if picture is None else "picture" if picture == "-" else picture)
    path, after = _wall_in(path), after and _wall_in(after)
    name = path.stem.encode(errors="replace").decode()[:200]
    if picture not in (None, "-") and path.name not in pictures.SAVED_WALLS:
        order.given.setdefault("title", name)
    if palette := order.given.get("palette"):
        order.given["palette"] = saved_palettes.resolve(palette)
    request = order.request()
    if save_palette:
        saved_palettes.check(save_palette, request.palette)
    files = pictures.given(
        picture=sys.stdin.buffer.read(MAX_PICTURE_BYTES + 1)
        if picture == "-"
        else picture and path,
        back=back,
        after=after,
        original=original,
        original_back=original_back,
    )
    uploads = {field: pictures.read(file) for field, file in files.items()}
    out = out or (None if order.as_json else Path(f"{name}-mosaic"))
    links = _Links(keep)
    folder = out and wall_folder(out, pictures.paths(files), request.files)
    try:
        wall = order.run(request, folder, uploads, links.find)
    except Unsolvable as fault:
        raise _with_flags(fault) from None
    remarks = sys.stderr if order.as_json else sys.stdout
    for note in wall["notes"]:
        print(note, file=remarks)
    if folder and not order.as_json:
        _summarise(wall)
        print(f"Files in {out}: {', '.join(folder.written)}")
    if save_palette and request.palette:
        print(saved_palettes.save(save_palette, request.palette), file=remarks)
    for line in links.lines:
        print(line, file=remarks)
    if links.refusal:
        raise links.refusal


def _wall_in(path: Path) -> Path:
    return path / "mosaic.json" if (path / "mosaic.json").is_file() else path


def _with_flags(fault: Unsolvable) -> Unsolvable:
    """If a touch-up makes a cube impossible, this adds the flags that would mend it to the message."""
    offer = fault.extensions["offer"]
    mends = [
        f"--{flag} {x},{y},{colour}"
        for flag, edits in (("edit", offer["edits"]), ("back-edit", offer["back_edits"]))
        for x, y, colour in edits
    ]
    if len(mends) > MOST_FLAGS:
        return fault.quoted_in("mend-by-simplifying")
    return fault.quoted_in("mend-with-flags", flags=" ".join(mends))


def _summarise(wall: Data) -> None:
    cubes, moves = len(wall["cubes"]), wall["total_moves"]
    sides = "two pictures" if "back_painted" in wall else SIDES[wall["sides"]]
    print(
        f"{wall['columns']}x{wall['rows']}: {terminal.counted(cubes, 'cube')}, "
        f"{sides}, "
        f"{wall['width_mm'] / 10:,.0f} by {wall['height_mm'] / 10:,.0f} cm, "
        + (f"subject {wall['subject']}" if wall["subject"] else f"style {wall['style']}")
    )
    if (ground := wall.get("ground")) and "back_painted" not in wall and "fingerprint" in wall:
        crop = ",".join(f"{fraction:.3g}" for fraction in wall.get("crop", (0, 0, 1, 1)))
        print(f"Cut out on {NAMES[ground]}, from the part {crop} of the picture")
    if wall["inks"]:
        print("Inks:", ", ".join(f"{ink}={sticker}" for ink, sticker in wall["inks"].items()))
    unproven = sum(cube.get("optimal") is False for cube in wall["cubes"])
    fewest = " (the fewest possible)" if wall["solver"] == "optimal" and not unproven else ""
    start = " from the old wall" if "after_wall" in wall else ""
    print(f"{terminal.counted(moves, 'move')}{start}{fewest}, {moves / cubes:.2f} a cube")
    if unproven:
        print(f"Cubes with moves from the file, which may be longer than need be: {unproven:,}")
