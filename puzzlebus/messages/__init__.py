"""Requests, results and events. Each request's `kind` is its name over HTTP.

`catalogue` lists them. They load on demand, so that a command waits only for its own puzzle's.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puzzlebus.messages.catalogue import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name.isidentifier() and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        if name in __dir__():
            return getattr(import_module(f"{__name__}.catalogue"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return ["__all__", *import_module(f"{__name__}.catalogue").__all__]
