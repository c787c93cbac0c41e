import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Annotated, Any

import typer

from puzzlebus.cli.progress import Bar, progress_bar
from puzzlebus.runtime import preparing, services
from puzzlebus.runtime.problems import BadInput, Problem
from puzzlebus.runtime.work import Context, Detached


class _Ahead(Detached):
    """A context with no job behind it. It only shows progress."""

    def __init__(self, bar: Bar) -> None:
        super().__init__()
        self._bar = bar

    def progress(self, stage: str, **facts: Any) -> None:
        self._bar.show_stage({"stage": stage, **facts})


def prepare(
    only: Annotated[
        str | None,
        typer.Argument(metavar="[SERVICE]", help="Only this one's: image, cube or tiling."),
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only a fault.")] = False,
) -> None:
    """Fetch the models, compile the searches and build their tables now, so that no first use waits."""
    if only and only not in services.names():
        raise BadInput("unknown-service", service=only[:40], services=services.names())
    faults = []
    for service in map(services.load, [only] if only else services.names()):
        for what, preparation in service.preparations().items():
            try:
                _run(what, preparation, quiet)
            except Problem as fault:  # With no internet, the searches can still be prepared.
                faults.append(fault)
    if faults:
        raise faults[0]


def _run(what: str, preparation: Callable[[Context], object], quiet: bool) -> None:
    started = time.monotonic()
    watching = nullcontext(Bar()) if quiet else progress_bar()
    with watching as bar, preparing.on_behalf_of(context := _Ahead(bar)):
        preparation(context)
    if not quiet:
        print(f"{what}: ready, in {time.monotonic() - started:.0f} s", flush=True)
