"""The two networks' weights: fetched from their publisher once, and checked before they are used."""

import hashlib
import io
import os
import shutil
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from safetensors import safe_open

from puzzlebus.runtime.machine import cache_folder
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Context
from puzzlebus.sentences import Message, message
from puzzlebus_image.subject.layers import Layer

FILE = "model.safetensors"
ANSWER_SECONDS = 4
"""A hub that has not answered by then is taken to be out of reach."""
RETRY_SECONDS = 60
"""After a failure, no wall waits for another try until so much later."""
POLL_SECONDS = 0.25


class Published(NamedTuple):
    repository: str
    revision: str
    sha256: str
    megabytes: int

    @property
    def path(self) -> Path:
        return folder() / self.repository.partition("/")[2] / FILE


DINO = Published(
    "facebook/dinov2-with-registers-small",
    "0d9846e56b43a21fa46d7f3f5070f0506a5795a9",
    "78e7f952c5af83cf6da38f08ff52b062bbe00c1adf39c4c7e0361969f27abae7",
    88,
)
SAM = Published(
    "facebook/sam2.1-hiera-tiny",
    "de431c4043854a71d8101e17995dfe596bf101a5",
    "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
    156,
)


class Missing(Problem):
    """A model is not on this machine, and could not be fetched."""

    name = "missing-model"


_checked: set[Path] = set()
_downloads: dict[Path, "_Download"] = {}
_starting = threading.Lock()


def _own_folder() -> str | None:
    return os.environ.get("PUZZLEBUS_MODELS")


def folder() -> Path:
    return Path(_own_folder() or cache_folder() / "models")


def require(context: Context) -> None:
    """Raises `Missing`. A folder that the user named is for a machine with no internet."""
    if not _own_folder():
        return fetch(context)
    if absent := _unready():
        raise Missing("model-not-in-folder", model=absent[0].repository)


def fetch(context: Context) -> None:
    """Whichever is absent or damaged."""
    for model in _unready():
        with context.off_the_clock():
            _download_of(model).follow(context)


@contextmanager
def opened(model: Published) -> Iterator[Layer]:
    """Each weight is read as it is needed, so a worker holds none of them between pictures."""
    with safe_open(model.path, "np") as file:
        yield Layer(file.get_tensor)


def _unready() -> list[Published]:
    with ThreadPoolExecutor() as pool:  # Each digest takes a tenth of a second.
        ready = list(pool.map(_is_ready, (DINO, SAM)))
    return [model for model, is_ready in zip((DINO, SAM), ready, strict=True) if not is_ready]


def _is_ready(model: Published) -> bool:
    if not model.path.is_file():
        return False
    if model.path not in _checked and _digest(model.path) == model.sha256:
        _checked.add(model.path)
    return model.path in _checked


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download_of(model: Published) -> "_Download":
    with _starting:
        last = _downloads.get(model.path)
        if last is None or not (last.is_alive() or time.monotonic() < last.retry_at):
            _downloads[model.path] = _Download(model)
            _downloads[model.path].start()
        return _downloads[model.path]


class _Download(threading.Thread):
    """On a thread, so that a job can be cancelled, or give up on a network that never answers."""

    def __init__(self, model: Published) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # It is read at the import.
        import huggingface_hub.file_download  # noqa: F401  # Slow, and no part of the hub's time.

        super().__init__(name="download", daemon=True)
        self._model, self._bytes = model, 0
        self._answer_by: float | None = time.monotonic() + ANSWER_SECONDS
        self._fault: Message | str | None = message("hub-unreachable")
        self.retry_at = 0.0

    def follow(self, context: Context) -> None:
        name, size = self._model.repository, self._model.megabytes
        stage = f"preparing: fetching {name}, {size} MB, once"
        while self.is_alive() and not context.abandoned.is_set() and not self._is_unanswered():
            context.progress(stage, preparing=True, done=self._bytes // 10**6, total=size)
            self.join(POLL_SECONDS)
        context.prepared()
        if self._fault:
            raise Missing("model-not-fetched", model=name, reason=self._fault)

    def _is_unanswered(self) -> bool:
        return self._answer_by is not None and time.monotonic() > self._answer_by

    def run(self) -> None:
        try:
            self._fetch()
            self._fault = None
        except Exception as error:  # The hub's client raises those of several libraries.
            if self._answer_by is None:
                self._fault = getattr(error, "strerror", None) or str(error).partition("\n")[0]
            self.retry_at = time.monotonic() + RETRY_SECONDS

    def _fetch(self) -> None:
        import huggingface_hub as hub
        from filelock import FileLock

        model, path = self._model, self._model.path
        address = hub.hf_hub_url(model.repository, FILE, revision=model.revision)
        hub.get_hf_file_metadata(address, token=False, timeout=ANSWER_SECONDS)
        self._answer_by = None
        unfinished = path.with_suffix(".part")
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if _is_ready(model):
                return
            shutil.rmtree(unfinished, ignore_errors=True)
            hub.hf_hub_download(
                model.repository,
                FILE,
                revision=model.revision,
                local_dir=unfinished,
                force_download=True,
                token=False,
                tqdm_class=self._counter(),
            )
            if _digest(unfinished / FILE) == model.sha256:
                (unfinished / FILE).replace(path)
            shutil.rmtree(unfinished)
        if not _is_ready(model):
            raise Missing("model-differs")

    def _counter(self) -> type:
        """The hub's client tells its progress to a tqdm bar. This one draws nothing."""
        from tqdm import tqdm

        download = self

        class Counter(tqdm):  # type: ignore[misc]
            def __init__(self, **options: object) -> None:
                super().__init__(total=options.get("total"), file=io.StringIO())

            def update(self, n: float | None = 1) -> None:
                download._bytes += int(n or 0)

        return Counter
