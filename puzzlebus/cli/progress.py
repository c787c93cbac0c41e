"""A progress bar on a terminal. It appears only once the work has taken a moment."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from puzzlebus.runtime.events import Event
from puzzlebus.runtime.work import Data

if TYPE_CHECKING:
    from rich.progress import Progress

DELAY_SECONDS, REFRESH_SECONDS = 0.3, 0.1


class _Stage(NamedTuple):
    words: str
    done: int = 0
    total: int | None = None


class Bar:
    def __init__(self) -> None:
        self._stage, self._best = _Stage("waiting"), ""
        self._preparing: _Stage | None = None
        """It hides the job's own stage for as long as it lasts."""

    def show(self, event: Event) -> None:
        if event.type == "part":
            self._stage = self._stage._replace(done=self._stage.done + 1)
        elif event.type == "progress" and "score" in event.data:
            self._best = f" (best so far: {event.data['note']})"
        elif event.type == "progress":
            self.show_stage(event.data)

    def show_stage(self, data: Data) -> None:
        stage = _Stage(data["stage"], data.get("done", 0), data.get("parts", data.get("total")))
        self._preparing = stage if data.get("preparing") else None
        if "preparing" not in data:
            self._stage = stage

    def draw(self, until: threading.Event) -> None:
        if until.wait(DELAY_SECONDS):
            return
        with _rich_progress() as progress:
            shown: tuple[str, int | None] | None = None
            while not until.is_set():
                words, done, total = self._preparing or self._stage
                if (words, total) != shown:  # Rich cannot take a task's total away again.
                    for old in progress.task_ids:
                        progress.remove_task(old)
                    task, shown = progress.add_task(words, total=total), (words, total)
                progress.update(task, description=words + self._best, completed=done, refresh=True)
                until.wait(REFRESH_SECONDS)


def _rich_progress() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, auto_refresh=False)


@contextmanager
def progress_bar() -> Iterator[Bar]:
    bar, over = Bar(), threading.Event()
    if not sys.stderr.isatty():
        yield bar
        return
    drawing = threading.Thread(target=bar.draw, args=[over], name="bar")
    drawing.start()
    try:
        yield bar
    finally:
        over.set()
        drawing.join()
