import json
import sys
from contextlib import suppress
from datetime import datetime
from typing import Annotated

import typer

from puzzlebus.messages.catalogue import REQUESTS
from puzzlebus.runtime.events import JobEnd, scalars
from puzzlebus.runtime.problems import BadInput


def watch(
    kind: Annotated[str | None, typer.Option(help="Only this kind of job, such as mosaic.")] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each event as a line of JSON.")
    ] = False,
) -> None:
    """Print each job's end as it happens.

    The broker is at PUZZLEBUS_NATS_URL.
    """
    import asyncio

    from puzzlebus.client import Client

    if kind and kind not in REQUESTS:
        raise BadInput("unknown-kind", "kind", kind=kind, kinds=list(REQUESTS))

    async def follow() -> None:
        async for end in Client.subscribe(kind):
            print(end.model_dump_json() if as_json else _line(end), flush=True)

    print("Watching for jobs that end. Ctrl-C stops.", file=sys.stderr)
    with suppress(KeyboardInterrupt):
        asyncio.run(follow())


def _line(end: JobEnd) -> str:
    facts = end.summary or scalars(end.result or {})
    facts = {"label": end.label, "error": end.error and end.error["detail"], **facts}
    # As JSON, so that no label can move the cursor or forge a line.
    shown = " ".join(
        f"{name}={json.dumps(fact)}" for name, fact in facts.items() if fact is not None
    )
    return f"{datetime.now():%H:%M:%S} {end.id} {end.kind} {end.state} {shown}"
