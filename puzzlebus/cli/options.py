"""The flags that the solving commands share, and reading the files that they name."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus.runtime.work import MAX_TEXT, Data

Server = Annotated[
    str | None, typer.Option(metavar="URL", help="Solve on this gateway, not in this process.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result alone, as JSON.")]
Label = Annotated[str | None, typer.Option(help="Your name for the job, which its events repeat.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write the job's files here.")]
Seconds = Annotated[float | None, typer.Option(help="Stop after this long, with the best so far.")]
Optimal = Annotated[
    bool, typer.Option("--optimal", help="Search until the answer is proven shortest.")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="For the random choices. Default: 0.")]
Sides = Annotated[
    str | None,
    typer.Option(metavar="2|1", help="2, the default, also makes the mirror image behind."),
]
Solver = Annotated[
    str | None,
    typer.Option(metavar="optimal|kociemba", help="optimal, the default, gives the fewest moves."),
]

_NOT_OPTIONS = ("server", "as_json", "out")


def given(flags: Data, *but: str) -> Data:
    """A request's fields from a command's flags. The model holds the defaults, and the rules."""
    return {
        name: value
        for name, value in flags.items()
        if value is not None and name not in _NOT_OPTIONS + but
    }


def with_input(flags: Data) -> Data:
    """The same, for a command whose `file` travels as its text."""
    return given(flags, "file") | {"input": read_text(flags["file"])}


def read_text(name: str) -> str:
    """A text file, or standard input for `-`."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            content = file.read(MAX_TEXT + 1)
        if len(content) > MAX_TEXT:
            raise TooLarge(f"{name} is larger than the limit of {MAX_TEXT // 1000} kB")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"cannot read {name}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{name} is not UTF-8 text; save it as UTF-8") from None
