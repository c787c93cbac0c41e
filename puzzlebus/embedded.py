"""Solving in this process."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from puzzlebus import pictures
from puzzlebus.messages.catalogue import parse_request
from puzzlebus.pictures import Picture
from puzzlebus.runtime.events import new_id
from puzzlebus.runtime.inprocess import LocalJob
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Request


def local_job(request: Request, picture: Picture | None) -> LocalJob:
    if picture is None:
        return LocalJob(request)
    picture_id = new_id()
    return LocalJob(pictures.attach(request, picture_id), {picture_id: pictures.read(picture)})


def solve(request: Request | Mapping[str, Any], *, picture: Picture | None = None) -> Any:
    """Run a job here, with no broker, and return its result model. Raises `Problem`.

    `request` is a request model, or what `POST /jobs` takes. `picture` is a path, or a file's bytes.
    """
    request = parse_request(request)
    (end,) = deque(local_job(request, picture).events(), maxlen=1)
    if end.data["error"]:
        raise Problem.from_details(end.data["error"])
    return request.answer.model_validate(end.data["result"])
