"""A file of a job or of a kept wall."""

import mimetypes
from typing import TypeVar

from aiohttp import web

from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Data, Request

R = TypeVar("R", bound=Request)
_TYPES = mimetypes.MimeTypes()
"""Python's own list. The system's differs: Windows calls a CSV file an Excel workbook."""


def as_printed(model: type[R], given: Data, request: web.Request) -> R:
    """The query may change how the file is printed, as in `guide.pdf?paper=letter`."""
    changes = {k.replace("-", "_"): v for k, v in request.query.items() if k != "token"}
    if unknown := sorted(changes.keys() - set(model.file_options)):
        known = [name.replace("_", "-") for name in model.file_options]
        raise BadInput("unknown-file-option", text=unknown[0][:60], known=known)
    return model.parse(given | changes)


def response(name: str, content: bytes) -> web.Response:
    media_type = _TYPES.guess_type(name)[0] or "application/octet-stream"
    return web.Response(
        body=content,
        content_type=media_type,
        charset="utf-8" if media_type.startswith("text/") else None,
        headers={"Content-Disposition": f'inline; filename="{name}"'},
    )
