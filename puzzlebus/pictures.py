"""A picture on its way from a caller to a job."""

import os
from pathlib import Path

from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus.runtime.work import Request

MAX_PICTURE_BYTES = 64 * 2**20
PICTURE_TOO_LARGE = "the picture is larger than the limit of 64 MB"

Picture = bytes | str | os.PathLike[str]


def read(picture: Picture) -> bytes:
    if not isinstance(picture, bytes):
        path = Path(picture)
        try:
            with path.open("rb") as file:
                picture = file.read(MAX_PICTURE_BYTES + 1)
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(picture) > MAX_PICTURE_BYTES:
        raise TooLarge(PICTURE_TOO_LARGE)
    return picture


def given(**pictures: Picture | None) -> dict[str, Picture]:
    return {field: picture for field, picture in pictures.items() if picture is not None}


def attach(request: Request, picture_id: str, field: str = "picture") -> Request:
    if "picture" not in type(request).model_fields:
        raise BadInput(f"a {request.kind} job takes no picture")
    return request.model_copy(update={field: picture_id})
