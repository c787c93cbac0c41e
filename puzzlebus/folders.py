"""Writes a job's files into a folder, whole or not at all, and never over what was there."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from puzzlebus.pictures import COPIES, SAVED_WALLS
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Request

EARLIER = "earlier"


class Folder:
    def __init__(self, path: Path, spared: Collection[str] = ()) -> None:
        """Files with the `spared` names stay where they are, in place of new ones."""
        if path.exists() and not path.is_dir():
            raise BadInput("not-a-folder", "out", path=path)
        self.path, self._spared = path, spared
        self.written: list[str] = []
        self.earlier: Path | None = None
        """Where the files of an earlier job went."""

    @contextmanager
    def writing(self, request: Request) -> Iterator[Path]:
        """A place for the new files, which move into the folder if all goes well."""
        is_new = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with TemporaryDirectory(prefix=".writing-", dir=self.path) as draft:
                yield Path(draft)
                self._exchange(request.files + request.extra_files, Path(draft))
        except BaseException:
            if is_new:
                with suppress(OSError):
                    self.path.rmdir()
            raise

    def _exchange(self, names: tuple[str, ...], draft: Path) -> None:
        """All the old files leave before a new one comes, so that not even a kill can mix them."""
        old = [name for name in names if (self.path / name).is_file()]
        stay = [name for name in old if name in self._spared]
        new = [name for name in names if (draft / name).exists() and name not in stay]
        moves = [(draft / name, self.path / name) for name in new]
        if leave := [name for name in old if name not in stay]:
            self.earlier = earlier = self._new_earlier()
            moves[:0] = [(self.path / name, earlier / name) for name in leave]
            for name in stay:
                shutil.copy2(self.path / name, earlier)
        _move_all(moves)
        self.written = new

    def _new_earlier(self) -> Path:
        (earlier := self.path / EARLIER).mkdir(exist_ok=True)
        taken = [int(each.name) for each in earlier.iterdir() if each.name.isdecimal()]
        for number in count(max(taken, default=0) + 1):
            with suppress(FileExistsError):
                (earlier / str(number)).mkdir()
                break
        return earlier / str(number)


def wall_folder(out: Path, given: Collection[Path], written: Collection[str]) -> Folder:
    """A picture.jpg stays if this wall is made from it, or if no earlier wall can have written it."""
    inside = [path for path in given if path.resolve().parent == out.resolve()]
    for file in inside:
        if file.name in written and file.name not in SAVED_WALLS:
            raise BadInput("would-overwrite", "out", file=file)
    used = {file.name for file in inside}
    has_a_wall = (out / "mosaic.json").exists()
    return Folder(out, [name for name in COPIES if name in used or not has_a_wall])


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Moves all the files, or none. A move can fail if a viewer has the file open."""
    made = []
    try:
        for source, target in moves:
            source.rename(target)
            made.append((source, target))
    except BaseException:
        for source, target in reversed(made):
            target.rename(source)
        raise
