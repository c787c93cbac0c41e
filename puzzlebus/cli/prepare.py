import time
from contextlib import nullcontext
from typing import Annotated, Any, NoReturn

import typer

from puzzlebus.cli.progress import Bar, progress_bar
from puzzlebus.runtime import preparing, services
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Context, Model


class _Ahead(Context):
    """There is no job yet, so there is only progress to tell."""

    def __init__(self, bar: Bar) -> None:
        super().__init__()
        self._bar = bar

    def progress(self, stage: str, **facts: Any) -> None:
        self._bar.show_stage({"stage": stage, **facts})

    def best(self, result: Model, score: float, note: str) -> None:
        pass

    def standing(self) -> None:
        return None

    def _has_no_store(self, *_: object, **__: object) -> NoReturn:
        raise Problem("a preparation has no job, so it can neither read nor keep a file")

    upload = keep = kept = _has_no_store


def prepare(
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only a fault.")] = False,
) -> None:
    """Compile the searches and build their usual tables now, so that no first search waits."""
    for service in map(services.load, services.names()):
        for what, preparation in service.preparations().items():
            started = time.monotonic()
            watching = nullcontext(Bar()) if quiet else progress_bar()
            with watching as bar, preparing.on_behalf_of(context := _Ahead(bar)):
                preparation(context)
            if not quiet:
                print(f"{what}: ready, in {time.monotonic() - started:.0f} s", flush=True)
