"""Solving in this process."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from puzzlebus import pictures
from puzzlebus.origins import Origin
from puzzlebus.pictures import Picture
from puzzlebus.runtime import inprocess
from puzzlebus.runtime.events import new_id
from puzzlebus.runtime.inprocess import LocalJob
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Call, Request


def local_job(request: Request, picture: Picture | None = None, **more: Picture | None) -> LocalJob:
    uploads = {}
    for field, given in pictures.given(picture=picture, **more).items():
        upload_id = new_id()
        request, uploads[upload_id] = (
            pictures.attach(request, upload_id, field),
            pictures.read(given),
        )
    return LocalJob(request, uploads)


def solve(
    request: Request | Call | Mapping[str, Any],
    *,
    picture: Picture | None = None,
    back: Picture | None = None,
    after: Picture | None = None,
) -> Any:
    """Run a job here, with no broker, and return its result model. Raises `Problem`.

    `request` is a request model, or what `POST /jobs` takes. A mosaic's `picture`, and the one for
    its `back`, is a path, a file's bytes, a Pillow image or an array. The mosaic.json that it comes
    `after` is a path or bytes. The path of a saved wall also brings the picture.jpg beside it.
    A `ScanCall` or a `CheckCall` is answered too.
    """
    if isinstance(request, Call):
        return inprocess.answer(request)
    from puzzlebus.messages.catalogue import parse_request, result_of  # Commands need neither.

    given = pictures.given(picture=picture, back=back, after=after)
    job = local_job(parse_request(request), **given)
    (end,) = deque(job.events(), maxlen=1)
    if end.data["error"]:
        raise Problem.from_details(end.data["error"])
    return result_of(Origin(job.request, job.uploads, pictures.paths(given)), end.data["result"])
