"""Runs a command's job, here or on a server, with a progress bar. Ctrl-C keeps the best so far."""

import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlebus import pictures
from puzzlebus.cli.progress import Bar, progress_bar
from puzzlebus.embedded import local_job
from puzzlebus.folders import Folder
from puzzlebus.runtime import inprocess
from puzzlebus.runtime.events import Event, JobEnd
from puzzlebus.runtime.problems import NotFound, Problem
from puzzlebus.runtime.work import Data, Request

if TYPE_CHECKING:
    from puzzlebus.client import Client

Uploads = dict[str, bytes]
"""The content of the user's files, by the request's field for each."""
Files = Callable[[str], Awaitable[bytes]]
WhenDone = Callable[["Client", str], Awaitable[Files]]
"""Given a served job's id, it may do more with the job, and says where its files come from."""


async def _own_files(client: "Client", job_id: str) -> Files:
    return partial(client.file, job_id)


def run(
    request: Request,
    server: str | None,
    out: Folder | None,
    uploads: Uploads,
    when_done: WhenDone | None = None,
) -> Data:
    """The job's result. Its files go to `out`."""
    with progress_bar() as bar:
        if server:
            import asyncio

            serving = _on_server(request, uploads, out, bar, server, when_done or _own_files)
            result = asyncio.run(serving)
        else:
            result = _here(request, uploads, out, bar)
    if out and out.earlier:
        print(f"The files that were in {out.path} are now in {out.earlier}.", file=sys.stderr)
    return result


def _result(end: JobEnd, request: Request, parts: list[Data]) -> Data:
    """A list that was cut short still has the answers that its parts have given."""
    if end.result is None and request.list_answer and parts:
        print("The list was stopped. These are the lines that were answered.", file=sys.stderr)
        (field,) = request.list_answer.model_fields
        return {field: sorted(parts, key=itemgetter("line"))}
    if end.error:
        raise Problem.from_details(end.error)
    if end.result is None:
        raise Problem("cancelled")
    return end.result


def _listed(event: Event) -> list[Data]:
    return [event.data] if event.type == "part" and "line" in event.data else []


def _files(request: Request, folder: Path, bar: Bar) -> Iterator[Path]:
    for done, name in enumerate(request.offered_files):
        bar.show_stage(
            {"stage": f"writing {name}", "done": done, "total": len(request.offered_files)}
        )
        yield folder / name


def _here(request: Request, uploads: Uploads, out: Folder | None, bar: Bar) -> Data:
    job, listed = local_job(request, **uploads), list[Data]()
    usual = signal.signal(signal.SIGINT, lambda *_: job.cancel())
    try:
        for event in job.events():
            bar.show(event)
            listed += _listed(event)
    finally:
        signal.signal(signal.SIGINT, usual)
    result = _result(JobEnd.model_validate(event.data), request, listed)
    if out:
        with out.writing(request) as folder:
            for path in _files(request, folder, bar):
                with suppress(NotFound):  # A count of zero has no board to draw.
                    path.write_bytes(inprocess.render(job.request, result, path.name, job.uploads))
    return result


async def _on_server(
    request: Request,
    uploads: Uploads,
    out: Folder | None,
    bar: Bar,
    server: str,
    when_done: WhenDone,
) -> Data:
    import asyncio

    from puzzlebus.client import Client

    async with Client(server) as client:
        for field, content in uploads.items():
            request = pictures.attach(request, await client.upload(content), field)
        job_id, listed = await client.submit(request), list[Data]()
        try:
            async for event in client.stream(job_id):
                bar.show(event)
                listed += _listed(event)
        except asyncio.CancelledError:  # Ctrl-C
            await client.cancel(job_id)
        result = _result(JobEnd.model_validate(dict(await client.job(job_id))), request, listed)
        file = await when_done(client, job_id)
        if out:
            with out.writing(request) as folder:
                for path in _files(request, folder, bar):
                    with suppress(NotFound):
                        path.write_bytes(await file(path.name))
    return result
