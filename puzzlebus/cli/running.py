"""Runs a command's job, here or on a server, with a progress bar. Ctrl-C keeps the best so far."""

import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlebus import pictures
from puzzlebus.embedded import local_job
from puzzlebus.runtime import inprocess
from puzzlebus.runtime.events import BEST, Event, JobEnd
from puzzlebus.runtime.problems import BadInput, NotFound, Problem
from puzzlebus.runtime.work import Data, Request

if TYPE_CHECKING:
    from rich.progress import Progress

    from puzzlebus.client import Client

Uploads = dict[str, bytes]
"""The content of the user's files, by the request's field for each."""
Files = Callable[[str], Awaitable[bytes]]
WhenDone = Callable[["Client", str], Awaitable[Files]]
"""Given a served job's id, it may do more with the job, and says where its files come from."""


async def _own_files(client: "Client", job_id: str) -> Files:
    return partial(client.file, job_id)


class _Bar:
    def __init__(self, progress: "Progress | None") -> None:
        self._progress, self._stage, self._best = progress, "", ""
        if progress:
            self._task = progress.add_task("waiting", total=None)

    def show(self, event: Event) -> None:
        if not self._progress:
            return
        data = event.data
        if event.type == "part":
            self._progress.advance(self._task)
        elif event.type == "progress" and data["stage"] == BEST:
            self._best = f" (best so far: {data['note']})"
        elif event.type == "progress":
            self._stage = data["stage"]
            if total := data.get("parts", data.get("total")):
                self._progress.reset(self._task, total=total, completed=data.get("done", 0))
        self._progress.update(self._task, description=self._stage + self._best)


@contextmanager
def _bar() -> Iterator[_Bar]:
    if not sys.stderr.isatty():
        yield _Bar(None)
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        yield _Bar(progress)


def run(
    request: Request,
    server: str | None,
    out: Path | None,
    uploads: Uploads,
    when_done: WhenDone | None = None,
) -> Data:
    """The job's result. Its files go to `out`."""
    if out and out.exists() and not out.is_dir():
        raise BadInput(f"out: {out} is a file, not a folder")
    with _bar() as bar:
        if server:
            import asyncio

            return asyncio.run(
                _on_server(request, uploads, out, bar, server, when_done or _own_files)
            )
        return _here(request, uploads, out, bar)


def _result(end: JobEnd) -> Data:
    if end.error:
        raise Problem.from_details(end.error)
    if end.result is None:
        raise Problem("cancelled")
    return end.result


def _files(request: Request, out: Path | None, bar: _Bar) -> Iterator[Path]:
    if out is None:
        return
    out.mkdir(parents=True, exist_ok=True)
    for done, name in enumerate(request.offered_files):
        data = {"stage": f"writing {name}", "done": done, "total": len(request.offered_files)}
        bar.show(Event(seq=0, type="progress", data=data))
        yield out / name


def _here(request: Request, uploads: Uploads, out: Path | None, bar: _Bar) -> Data:
    job = local_job(request, **uploads)
    usual = signal.signal(signal.SIGINT, lambda *_: job.cancel())
    try:
        for event in job.events():
            bar.show(event)
    finally:
        signal.signal(signal.SIGINT, usual)
    result = _result(JobEnd.model_validate(event.data))
    for path in _files(job.request, out, bar):
        with suppress(NotFound):  # A count of zero has no board to draw.
            path.write_bytes(inprocess.render(job.request, result, path.name, job.uploads))
    return result


async def _on_server(
    request: Request,
    uploads: Uploads,
    out: Path | None,
    bar: _Bar,
    server: str,
    when_done: WhenDone,
) -> Data:
    import asyncio

    from puzzlebus.client import Client

    async with Client(server) as client:
        for field, content in uploads.items():
            request = pictures.attach(request, await client.upload(content), field)
        job_id = await client.submit(request)
        try:
            async for event in client.stream(job_id):
                bar.show(event)
        except asyncio.CancelledError:  # Ctrl-C
            await client.cancel(job_id)
        result = _result(JobEnd.model_validate(dict(await client.job(job_id))))
        file = await when_done(client, job_id)
        for path in _files(request, out, bar):
            with suppress(NotFound):
                path.write_bytes(await file(path.name))
    return result
