"""The `puzzlebus` command. Each module adds its commands to `app`, and stays thin."""

import atexit
import gc
import os
import sys
import warnings
from importlib.metadata import version
from typing import Annotated

import typer

from puzzlebus.cli import cube, edges, mosaic, pack, pattern, serve, services, slide, walls, watch
from puzzlebus.runtime.problems import Problem

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)
app.command()(mosaic.mosaic)
app.command()(pattern.pattern)
app.command()(cube.cube)
app.add_typer(pack.app, name="pack")
app.add_typer(edges.app, name="edges")
app.command()(slide.slide)
app.command()(slide.shuffle)
app.command()(serve.serve)
app.command()(services.gateway)
app.command()(services.worker)
app.command()(watch.watch)
app.command()(walls.walls)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"puzzlebus {version('puzzlebus')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Cube mosaics with the fewest moves, and solvers for cubes, packing, edge-matching and
    sliding puzzles.

    Exit status: 0 answered, 1 no solution, 2 bad input, 3 anything else.
    """


def main() -> None:
    # The arrays here are small, and a pool of BLAS threads only slows the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading Numba makes a great many objects that live to the end: do not keep searching them.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    # Damaged EXIF does not harm a picture, and there is nothing for the user to do about it.
    warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")
    try:
        app(prog_name="puzzlebus")
    except (Problem, OSError) as error:
        print(f"puzzlebus: {error}", file=sys.stderr)
        sys.exit(error.exit_status if isinstance(error, Problem) else Problem.exit_status)
