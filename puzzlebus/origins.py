"""What a mosaic was made from, which its result needs in order to write its own files."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from puzzlebus.folders import wall_folder
from puzzlebus.runtime import inprocess
from puzzlebus.runtime.problems import NotFound
from puzzlebus.runtime.work import Data, Request


@dataclass(frozen=True)
class Origin:
    """It is left out when results are compared."""

    request: Request = field(compare=False)
    uploads: Mapping[str, bytes] = field(default_factory=dict, compare=False)
    """The content of each upload, by its id."""
    paths: tuple[Path, ...] = field(default=(), compare=False)
    """The user's files that those came from."""

    def file(self, result: Data, name: str) -> bytes:
        return inprocess.render(self.request, result, name, self.uploads)

    def save(self, result: Data, out: Path) -> list[Path]:
        folder = wall_folder(out, self.paths, self.request.files)
        with folder.writing(self.request) as draft:
            for name in self.request.offered_files:
                with suppress(NotFound):  # Only some walls have a back, or a picture to copy.
                    (draft / name).write_bytes(self.file(result, name))
        return [out / name for name in folder.written]
