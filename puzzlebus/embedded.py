"""Solving in this process."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from puzzlebus import pictures
from puzzlebus.pictures import Picture
from puzzlebus.runtime.events import new_id
from puzzlebus.runtime.inprocess import LocalJob
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Request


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
    request: Request | Mapping[str, Any],
    *,
    picture: Picture | None = None,
    back: Picture | None = None,
    after: Picture | None = None,
) -> Any:
    """Run a job here, with no broker, and return its result model. Raises `Problem`.

    `request` is a request model, or what `POST /jobs` takes. A mosaic's `picture`, the picture for
    its `back`, and the mosaic.json that it comes `after` are each a path, or a file's bytes.
    The path of a saved wall also brings the picture.jpg beside it.
    """
    from puzzlebus.messages.catalogue import parse_request  # A command needs only `local_job`.

    request = parse_request(request)
    (end,) = deque(local_job(request, picture, back=back, after=after).events(), maxlen=1)
    if end.data["error"]:
        raise Problem.from_details(end.data["error"])
    return request.result_model.model_validate(end.data["result"])
