"""Cube mosaics and puzzle solvers. `Client`, `solve` and `puzzlebus.messages` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puzzlebus.client import Client
    from puzzlebus.embedded import solve

__all__ = ["Client", "solve"]


def __getattr__(name: str) -> object:
    # On demand, so that a command with no server does not wait for aiohttp to load.
    if name not in __all__:
        raise AttributeError(f"module 'puzzlebus' has no attribute {name!r}")
    module = import_module("puzzlebus.client" if name == "Client" else "puzzlebus.embedded")
    return getattr(module, name)
