"""Gives a solving command a flag for each option of its request, from the model alone."""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

import typer

from puzzlebus.cli import running, terminal
from puzzlebus.folders import Folder
from puzzlebus.messages.options import Option, options_of
from puzzlebus.runtime.work import Data, Request, SearchRequest

R = TypeVar("R", bound=Request)
Command = Callable[..., None]

Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write the job's files here.")]
_Server = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Do the work on this server, and not on this computer."),
]


@dataclass(frozen=True)
class Order(Generic[R]):
    """What the flags said. The model holds the defaults, and the rules."""

    model: type[R]
    given: Data
    server: str | None
    as_json: bool

    def request(self, **more: object) -> R:
        return self.model.parse(self.given | more)

    def run(
        self,
        request: R,
        out: Path | Folder | None = None,
        uploads: running.Uploads | None = None,
        when_done: running.WhenDone | None = None,
    ) -> Data:
        """The job's result, which is also printed if `as_json`."""
        folder = Folder(out) if isinstance(out, Path) else out
        result = running.run(request, self.server, folder, uploads or {}, when_done)
        if self.as_json:
            print(json.dumps(result))
        return result


def for_request(model: type[Request]) -> Callable[[Command], Command]:
    """The command takes an `Order`, and then any arguments and flags of its own.

    One of those replaces the option of the same name. `input` is always a FILE of the command's.
    """

    def decorate(command: Command) -> Command:
        _, *own = inspect.signature(command).parameters.values()
        taken = {"input", *(parameter.name for parameter in own)}
        options = [option for option in options_of(model) if option.name not in taken]
        options.sort(key=lambda option: option.name in SearchRequest.model_fields)

        def with_flags(server: str | None, as_json: bool, **values: Any) -> None:
            flags = {option.name: values.pop(option.name) for option in options}
            given = {name: value for name, value in flags.items() if value not in (None, False)}
            command(Order(model, given, server, as_json), **values)

        shared = [
            _parameter("server", _Server, None),
            _parameter("as_json", terminal.AsJson, False),
        ]
        signature = inspect.Signature([*own, *map(_flag, options), *shared])
        with_flags.__signature__ = signature  # type: ignore[attr-defined]
        with_flags.__annotations__ = {}  # Typer would prefer them to the signature's.
        with_flags.__name__, with_flags.__doc__ = command.__name__, command.__doc__
        return with_flags

    return decorate


def _parameter(name: str, annotation: object, default: object) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, annotation=annotation, default=default)


def _flag(option: Option) -> inspect.Parameter:
    """Values stay text, so that the model reads them here just as it does over HTTP."""
    spelling = "--" + (option.flag.each or option.name).replace("_", "-")
    if option.type is bool:
        switch = typer.Option(spelling, help=option.description)
        return _parameter(option.name, Annotated[bool, switch], False)
    flag = typer.Option(spelling, metavar=_example(option), help=_help(option))
    type_ = list[str] | None if option.flag.each else str | None
    return _parameter(option.name, Annotated[type_, flag], None)


def _example(option: Option) -> str:
    by_type = "N" if option.type in (int, float) else "TEXT"
    return option.flag.example or "|".join(map(str, option.choices)) or by_type


def _help(option: Option) -> str:
    if option.flag.is_twin:
        return option.description
    sentences = [option.description]
    if option.least is not None and option.most is not None:
        sentences.append(f"From {option.least:,} to {option.most:,}.")
    if option.flag.each:
        sentences.append("Repeatable.")
    if option.default not in (None, "", [], {}) and "default" not in option.description:
        sentences.append(f"Default: {option.default}.")
    return " ".join(sentences)
