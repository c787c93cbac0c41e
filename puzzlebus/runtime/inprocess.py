"""Runs a job on threads, with no broker. Kernels release the GIL, so parts use every core."""

import math
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any

from puzzlebus.runtime import machine, services
from puzzlebus.runtime.events import ENDINGS, Event, Job, new_id
from puzzlebus.runtime.problems import NotFound, Problem
from puzzlebus.runtime.work import (
    Call,
    Context,
    Continue,
    Data,
    Done,
    Model,
    Outcome,
    Request,
    Round,
    Step,
    plain,
)


class LocalJob:
    def __init__(self, request: Request, uploads: Mapping[str, bytes] | None = None) -> None:
        self.request, self.uploads = request, uploads or {}
        self.job = Job.for_request(request, new_id())
        self.deadline = time.time() + request.time_limit if request.time_limit else None
        self._events = SimpleQueue[tuple[Any, Data]]()
        self._lock = threading.Lock()
        self._best: tuple[float, Data | None] = -math.inf, None
        self.kept: dict[str, Data] = {}
        self._cancelled = threading.Event()
        self._stop = threading.Event()

    def events(self) -> Iterator[Event]:
        """Start the job and follow it to its end. Leaving early stops it."""
        self.emit("accepted", self.job.event())
        threading.Thread(target=self._run, name="job").start()
        try:
            for seq in count(1):
                type_, data = self._next_event()
                yield Event.model_construct(seq=seq, type=type_, data=data)
                if type_ in ENDINGS:
                    return
        finally:
            self.cancel()

    def _next_event(self) -> tuple[Any, Data]:
        """On Windows, Ctrl-C is noticed only between two waits."""
        while True:
            with suppress(Empty):
                return self._events.get(timeout=0.1)

    def cancel(self) -> None:
        self._cancelled.set()
        self._stop.set()

    def emit(self, type_: str, data: Data) -> None:
        self._events.put((type_, data))

    def offer(self, result: Model, score: float, note: str) -> None:
        with self._lock:
            if score > self._best[0]:
                data = self.job.best(result, score, note)
                self._best = score, data["best"]
                self.emit("progress", data)

    @property
    def best(self) -> Data | None:
        return self._best[1]

    def _run(self) -> None:
        try:
            result = self._lead()
            end = self.job.end("done", result)
        # Every error must end the job, or its caller would wait for ever.
        except Exception as error:
            problem = error if isinstance(error, Problem) else Problem("internal", what=repr(error))
            end = self.job.end("failed", self.best, problem)
        if self._cancelled.is_set():
            end = self.job.end("cancelled", end["result"] or self.best)
        self.emit(end["state"], end)

    def _lead(self) -> Data | None:
        self.emit("progress", self.job.event(stage="started"))
        step: Step = self.request
        parts: Sequence[Data] = ()
        rounds = count(1)
        while True:
            self._stop = threading.Event()
            if self._cancelled.is_set():
                return None
            match self._perform(step, parts):
                case Done(result):
                    return plain(result)
                case Continue(step):
                    pass
                case Round() as round_:
                    parts, step = self._fan_out(next(rounds), round_), round_.join

    def _fan_out(self, number: int, round_: Round) -> list[Data]:
        self.emit("progress", self.job.released(number, round_))
        results: dict[int, Data] = {}
        finished = SimpleQueue[tuple[int, Future[Outcome]]]()
        pool = ThreadPoolExecutor(machine.threads())

        def start(index: int, step: Step) -> None:
            pool.submit(self._perform, step).add_done_callback(lambda f: finished.put((index, f)))

        try:
            for index, step in enumerate(round_.parts):
                start(index, step)
            while len(results) < len(round_.parts) and not self._cancelled.is_set():
                index, future = finished.get()
                match future.result():
                    case Continue(step):
                        start(index, step)
                    case Done(result, decisive, shown):
                        results[index] = plain(result)
                        self.emit("part", self.job.part(number, index, results[index], shown=shown))
                        if decisive:
                            self._stop.set()
                    case Round():
                        raise Problem("internal", what="a part cannot release a round")
        finally:
            self._stop.set()
            pool.shutdown(cancel_futures=True)
        return [results[index] for index in sorted(results)]

    def _perform(self, step: Step, parts: Sequence[Data] = ()) -> Outcome:
        context = _LocalContext(self, parts)
        context.stop, context.abandoned = self._stop, self._cancelled
        with context.off_the_clock():
            service = services.load(step.service)
        outcome = service.steps(step, context)
        # Time spent on preparing has postponed the deadline.
        if self.deadline and context.deadline:
            self.deadline = max(self.deadline, context.deadline)
        return outcome


class _LocalContext(Context):
    def __init__(self, local: LocalJob, parts: Sequence[Data]) -> None:
        super().__init__(local.deadline, parts)
        self._local = local

    def progress(self, stage: str, **facts: Any) -> None:
        self._local.emit("progress", self._local.job.event(stage=stage, **facts))

    def best(self, result: Model, score: float, note: str) -> None:
        self._local.offer(result, score, note)

    def standing(self) -> Data | None:
        return self._local.best

    def upload(self, upload_id: str) -> bytes:
        if upload_id not in self._local.uploads:
            raise NotFound("unknown-id", what="picture", id=upload_id)
        return self._local.uploads[upload_id]

    def keep(self, data: Data) -> str:
        name = new_id()
        self._local.kept[name] = data
        return name

    def kept(self, name: str) -> Data:
        return self._local.kept[name]


def render(
    request: Request, result: Data, name: str, uploads: Mapping[str, bytes] | None = None
) -> bytes:
    services.require_file(request, name)
    context = _LocalContext(LocalJob(request, uploads), ())
    return services.load(request.service).files(request, result, name, context)


class _WithoutAJob(Context):
    def progress(self, stage: str, **facts: Any) -> None:
        """Nobody follows a call."""

    def best(self, result: Model, score: float, note: str) -> None:
        """A call has only its answer."""

    def standing(self) -> None:
        return None

    def upload(self, upload_id: str) -> bytes:
        raise NotFound("unknown-id", what="picture", id=upload_id)

    def keep(self, data: Data) -> str:
        raise Problem("internal", what="a call keeps nothing")

    def kept(self, name: str) -> Data:
        raise Problem("internal", what="a call keeps nothing")


def answer(call: Call) -> Model:
    return services.load(call.service).calls(call, _WithoutAJob())


def draw(call: Call, result: Data, name: str) -> bytes:
    """A file of a call's answer."""
    return services.load(call.service).files(call, result, name, _WithoutAJob())
