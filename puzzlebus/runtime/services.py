"""A service is a set of plain functions, each chosen by the type of its first parameter."""

import logging
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import entry_points
from typing import Any, Generic, TypeVar, get_type_hints

from puzzlebus.runtime.problems import NotFound, Problem
from puzzlebus.runtime.work import Context, Data, Model, Outcome, Request, SelfRunning, Step

GROUP = "puzzlebus.services"

log = logging.getLogger(__name__)
T = TypeVar("T")


class Handlers(Generic[T]):
    def __init__(self, handlers: Iterable[Callable[..., T] | type[SelfRunning]]) -> None:
        self._by_name: dict[str, tuple[type[Step], Callable[..., Any]]] = {}
        for handler in handlers:
            if isinstance(handler, type) and issubclass(handler, SelfRunning):
                self._by_name[handler.__name__] = handler, handler.run
            else:
                model = next(iter(get_type_hints(handler).values()))
                self._by_name[model.__name__] = model, handler

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def parse(self, name: str, payload: Data) -> Step:
        if name not in self:
            raise Problem(f"this worker has no handler for {name!r}")
        return self._by_name[name][0].parse(payload)

    def __call__(self, step: Step, *arguments: Any) -> T:
        """Run a step's handler. Only a `Problem` comes out of it."""
        try:
            outcome: T = self._by_name[type(step).__name__][1](step, *arguments)
            return outcome
        except Problem:
            raise
        except Exception as error:
            log.exception("%s failed", type(step).__name__)
            raise Problem(f"internal error in {type(step).__name__}: {error!r}") from error


class Service:
    """`steps` do jobs, `calls` answer at once, `checks` refuse a bad request before it is queued,
    and `files` render one of a finished job's files from its request, its result and a name.
    """

    def __init__(
        self,
        steps: Iterable[Callable[[Any, Context], Outcome] | type[SelfRunning]],
        calls: Iterable[Callable[[Any, Context], Model]] = (),
        checks: Iterable[Callable[[Any, Context], None]] = (),
        files: Iterable[Callable[[Any, Data, str, Context], bytes]] = (),
    ) -> None:
        self.steps, self.calls = Handlers(steps), Handlers(calls)
        self.checks, self.files = Handlers(checks), Handlers(files)


def names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def load(name: str) -> Service:
    service: Service = entry_points(group=GROUP)[name].load()
    return service


def require_file(request: Request, name: str) -> None:
    if name not in request.offered_files:
        known = ", ".join(request.offered_files) or "none"
        raise NotFound(f"a {request.kind} job has no file {name[:60]!r}; its files are: {known}")
