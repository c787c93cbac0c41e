"""The `puzzlebus` command. Each command has a module, which stays thin."""

import atexit
import gc
import os
import sys
import warnings
from importlib import import_module
from importlib.metadata import version
from io import TextIOWrapper
from typing import Annotated, cast

import typer

from puzzlebus.runtime import starting
from puzzlebus.runtime.problems import Problem

COMMANDS = {
    "mosaic": "mosaic.mosaic",
    "pattern": "pattern.pattern",
    "cube": "cube.cube",
    "scan": "camera.scan",
    "check": "camera.check",
    "pack": "pack.app",
    "edges": "edges.app",
    "slide": "slide.slide",
    "shuffle": "slide.shuffle",
    "prepare": "prepare.prepare",
    "serve": "serve.serve",
    "gateway": "services.gateway",
    "worker": "services.worker",
    "watch": "watch.watch",
    "walls": "walls.app",
}
"""Each one's module, and its function or its group of commands."""
_HELP = ["-h", "--help"]


def _app(first_word: str) -> typer.Typer:
    """With only the command that is named, if one is: loading them all takes longer than many run."""
    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": _HELP, "token_normalize_func": str.lower},
    )
    app.callback()(_root)
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        module, attribute = COMMANDS[name].split(".")
        command = getattr(import_module(f"{__name__}.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        elif name == "mosaic":
            from puzzlebus.cli.mosaic_help import GroupedHelp

            app.command(name, cls=GroupedHelp)(command)
        else:
            app.command(name)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"puzzlebus {version('puzzlebus')}")
        raise typer.Exit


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
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Damaged EXIF does not harm a picture, and there is nothing for the user to do about it.
    warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")
    # Pydantic would search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if sys.platform == "win32":  # Output to a file would be in a code page that lacks most letters.
        for stream in (sys.stdout, sys.stderr):
            cast(TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    command = "".join(sys.argv[1:2])
    asks_for_help = any(word.lower() in _HELP for word in sys.argv)
    starting.describes_fields = asks_for_help or command.lower() == "gateway"
    try:
        _app(command)(prog_name="puzzlebus")
    except (Problem, OSError) as error:
        option = error.extensions.get("suggests") if isinstance(error, Problem) else None
        print(f"puzzlebus: {error}{f', with --{option}' if option else ''}", file=sys.stderr)
        sys.exit(error.exit_status if isinstance(error, Problem) else Problem.exit_status)
