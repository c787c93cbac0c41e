"""A service is a set of plain functions, each chosen by the type of its first parameter."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoints, distribution
from typing import Any, Generic, TypeVar, get_type_hints

from puzzlebus.runtime import preparing
from puzzlebus.runtime.problems import NotFound, Problem
from puzzlebus.runtime.work import Context, Data, Model, Outcome, Request, SelfRunning, Step

log = logging.getLogger(__name__)
T = TypeVar("T")
Handler = Callable[..., T] | type[SelfRunning]
Preparations = Mapping[str, Callable[[Context], object]]


@dataclass(frozen=True)
class Offer:
    """What a service does for one puzzle.

    `steps` do jobs, `calls` answer at once, `checks` refuse a bad request before it is queued,
    and `files` render one of a finished job's files from its request, its result and a name.
    `preparations` run each kernel once, and build the usual tables.
    """

    steps: Sequence[Callable[[Any, Context], Outcome] | type[SelfRunning]] = ()
    calls: Sequence[Callable[[Any, Context], Model]] = ()
    checks: Sequence[Callable[[Any, Context], None]] = ()
    files: Sequence[Callable[[Any, Data, str, Context], bytes]] = ()
    preparations: Preparations = field(default_factory=dict)


def _model_and_function(handler: Handler[T]) -> tuple[type[Step], Callable[..., Any]]:
    if isinstance(handler, type) and issubclass(handler, SelfRunning):
        return handler, handler.run
    return next(iter(get_type_hints(handler).values())), handler


class Handlers(Generic[T]):
    def __init__(self, listed: Callable[[], Iterable[Handler[T]]]) -> None:
        self._listed = listed
        self._by_name: dict[str, tuple[type[Step], Callable[..., Any]]] = {}

    def __contains__(self, name: str) -> bool:
        """Loads modules one by one, until one has a handler for the step."""
        if name not in self._by_name:
            for model, function in map(_model_and_function, self._listed()):
                self._by_name[model.__name__] = model, function
                if model.__name__ == name:
                    break
        return name in self._by_name

    def _find(self, name: str) -> tuple[type[Step], Callable[..., Any]]:
        if name not in self:
            raise Problem("no-handler", name=name)
        return self._by_name[name]

    def parse(self, name: str, payload: Data) -> Step:
        return self._find(name)[0].parse(payload)

    def __call__(self, step: Step, *arguments: Any) -> T:
        """Run a step's handler. Its last argument is the context. Only a `Problem` comes out."""
        try:
            with preparing.on_behalf_of(arguments[-1]):
                with preparing.off_the_clock():
                    _, handler = self._find(type(step).__name__)
                outcome: T = handler(step, *arguments)
            return outcome
        except Problem:
            raise
        except Exception as error:
            log.exception("%s failed", type(step).__name__)
            raise Problem("internal-in-step", step=type(step).__name__, what=repr(error)) from error


class Service:
    """Each offer may be given by the name of a module that has it as `offer`.

    A command loads those only as far as the one that it needs, so the lightest comes first.
    """

    def __init__(self, *offers: Offer | str) -> None:
        self._given = offers
        self.steps = Handlers[Outcome](lambda: (h for o in self._offers() for h in o.steps))
        self.calls = Handlers[Model](lambda: (h for o in self._offers() for h in o.calls))
        self.checks = Handlers[None](lambda: (h for o in self._offers() for h in o.checks))
        self.files = Handlers[bytes](lambda: (h for o in self._offers() for h in o.files))

    def _offers(self) -> Iterator[Offer]:
        return (import_module(o).offer if isinstance(o, str) else o for o in self._given)

    def loaded(self) -> "Service":
        """With every module in memory, as a worker should have them before it takes a task."""
        list(self._offers())
        return self

    def preparations(self) -> Preparations:
        return {what: do for offer in self._offers() for what, do in offer.preparations.items()}


@cache
def _entry_points() -> EntryPoints:
    return distribution("puzzlebus").entry_points.select(group="puzzlebus.services")


def names() -> list[str]:
    return sorted(_entry_points().names)


@cache
def load(name: str) -> Service:
    service: Service = _entry_points()[name].load()
    return service


def require_file(request: Request, name: str) -> None:
    if name not in request.offered_files:
        raise NotFound(
            "no-such-job-file", kind=request.kind, name=name[:60], files=request.offered_files
        )
